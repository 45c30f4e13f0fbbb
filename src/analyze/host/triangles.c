/* Counting triangles. Each edge points to its end of higher degree, so no vertex points to more
 * than the square root of twice the edges, and each triangle is found once. */
#include "analyze/host/host.h"
#include "core/threads.h"

#include <omp.h>

typedef struct arrows {
    spri_indices begins; /* the graph's own offsets */
    int64_t *ends;
    spri_indices targets;
} arrows;

static void point_upwards(const spr_matrix *graph, const arrows *out, int64_t vertex) {
    const int64_t begin = spri_get(out->begins, vertex);
    const int64_t degree = spri_get(out->begins, vertex + 1) - begin;
    int64_t end = begin;
    for (int64_t k = begin; k < begin + degree; k++) {
        const int64_t other = spri_get(spri_col_indices(graph), k);
        const int64_t its_degree = spri_get(out->begins, other + 1) - spri_get(out->begins, other);
        if (its_degree > degree || (its_degree == degree && other > vertex))
            spri_set(out->targets, end++, other);
    }
    out->ends[vertex] = end;
}

static int64_t count_from(const arrows *out, int64_t vertex, bool *marked) {
    const spri_range mine = {spri_get(out->begins, vertex), out->ends[vertex]};
    int64_t count = 0;
    for (int64_t k = mine.begin; k < mine.end; k++)
        marked[spri_get(out->targets, k)] = true;
    for (int64_t k = mine.begin; k < mine.end; k++) {
        const int64_t middle = spri_get(out->targets, k);
        for (int64_t l = spri_get(out->begins, middle); l < out->ends[middle]; l++)
            count += marked[spri_get(out->targets, l)];
    }
    for (int64_t k = mine.begin; k < mine.end; k++)
        marked[spri_get(out->targets, k)] = false;
    return count;
}

spr_status spri_count_triangles(const spr_matrix *graph, int64_t *triangles, spr_error *error) {
    const int threads = spri_threads_for(graph->context, graph->nnz);
    spri_scratch scratch = spri_scratch_on(graph->context, error);
    arrows out = {.begins = spri_offsets(graph)};
    out.ends = spri_scratch_take(&scratch, graph->rows, sizeof *out.ends);
    out.targets = spri_scratch_indices(&scratch, graph->nnz, spri_col_indices(graph).wide);
    bool *marks = spri_scratch_take(&scratch, graph->rows, (size_t)threads);
    if (scratch.status != SPR_OK)
        return spri_scratch_release(&scratch);
    memset(marks, 0, (size_t)graph->rows * (size_t)threads);
    int64_t count = 0;
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, 256))
    for (int64_t vertex = 0; vertex < graph->rows; vertex++)
        point_upwards(graph, &out, vertex);
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, 256) reduction(+ : count))
    for (int64_t vertex = 0; vertex < graph->rows; vertex++)
        count += count_from(&out, vertex, marks + omp_get_thread_num() * graph->rows);
    *triangles = count;
    return spri_scratch_release(&scratch);
}
