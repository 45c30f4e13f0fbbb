#include "reorder/dissection/twins.h"
#include "core/threads.h"

enum { ROWS_IN_A_PART = 1024 };

static bool are_twins(const spri_nd_graph *g, int32_t u, int32_t v) {
    int32_t i = g->offsets[u], j = g->offsets[v];
    for (;; i++, j++) {
        while (i < g->offsets[u + 1] && (g->neighbours[i] == u || g->neighbours[i] == v))
            i++;
        while (j < g->offsets[v + 1] && (g->neighbours[j] == u || g->neighbours[j] == v))
            j++;
        if (i == g->offsets[u + 1] || j == g->offsets[v + 1])
            return i == g->offsets[u + 1] && j == g->offsets[v + 1];
        if (g->neighbours[i] != g->neighbours[j])
            return false;
    }
}

/* Of the vertex and its neighbours. */
static uint32_t hash_of(const spri_nd_graph *g, int32_t v) {
    uint32_t hash = 0;
    bool has_loop = false;
    for (int32_t k = g->offsets[v]; k < g->offsets[v + 1]; k++) {
        const uint32_t u = (uint32_t)g->neighbours[k];
        hash += (u * 0x9e3779b9U) ^ (u * u);
        has_loop |= g->neighbours[k] == v;
    }
    return has_loop ? hash : hash + (((uint32_t)v * 0x9e3779b9U) ^ ((uint32_t)v * (uint32_t)v));
}

static int32_t first_twin_of(const spri_nd_graph *g, const uint32_t *hashes, int32_t v) {
    for (int32_t k = g->offsets[v]; k < g->offsets[v + 1] && g->neighbours[k] < v; k++)
        if (hashes[g->neighbours[k]] == hashes[v] && are_twins(g, g->neighbours[k], v))
            return g->neighbours[k];
    return v;
}

spr_status spri_nd_merge_twins(const spr_matrix *graph, spri_nd_graph *whole, int32_t **next_twin,
                               spr_error *error) {
    const int32_t size = (int32_t)graph->rows;
    *whole =
        (spri_nd_graph){size, spri_offsets(graph).data, spri_col_indices(graph).data,
                        .total_weight = size, .memory = spri_scratch_on(graph->context, error)};
    int32_t *weights = whole->weights = spri_scratch_take(&whole->memory, size, sizeof *weights);
    int32_t *twins = *next_twin = spri_scratch_take(&whole->memory, size, sizeof *twins);
    SPRI_TRY(whole->memory.status);
    uint32_t *hashes = (uint32_t *)weights;
    const int threads = spri_threads_for(graph->context, graph->nnz);
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, ROWS_IN_A_PART))
    for (int32_t v = 0; v < size; v++)
        hashes[v] = hash_of(whole, v);
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, ROWS_IN_A_PART))
    for (int32_t v = 0; v < size; v++)
        twins[v] = first_twin_of(whole, hashes, v);
    for (int32_t v = 0; v < size; v++) {
        const int32_t first = twins[v];
        weights[v] = 0;
        weights[first]++;
        twins[v] = first == v ? -1 : twins[first];
        if (first != v)
            twins[first] = v;
    }
    return SPR_OK;
}
