/* Orders that are a sort by one key. */
#include "core/threads.h"
#include "formats/graph.h"
#include "reorder/host/host.h"

spr_status spri_host_argsort(spr_context *context, spri_indices keys, int64_t count, int64_t limit,
                             spri_indices order, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(context, error);
    /* A counting sort is quicker and smaller, unless its table would outgrow the data. */
    if (limit <= 2 * count) {
        const spri_indices next = spri_scratch_indices(&scratch, limit + 1, order.wide);
        SPRI_TRY(scratch.status);
        memset(next.data, 0, (size_t)(limit + 1) * spri_index_size(next.wide));
        for (int64_t i = 0; i < count; i++)
            spri_set(next, spri_get(keys, i) + 1, spri_get(next, spri_get(keys, i) + 1) + 1);
        spri_lengths_to_offsets(next, limit);
        for (int64_t i = 0; i < count; i++) {
            const int64_t to = spri_get(next, spri_get(keys, i));
            spri_set(next, spri_get(keys, i), to + 1);
            spri_set(order, to, i);
        }
    } else {
        spri_keyed *items = spri_scratch_take(&scratch, 2 * count, sizeof *items);
        SPRI_TRY(scratch.status);
        for (int64_t i = 0; i < count; i++)
            items[i] = (spri_keyed){(uint64_t)spri_get(keys, i), i};
        const spri_keyed *sorted = spri_sort_keyed(items, items + count, count);
        for (int64_t i = 0; i < count; i++)
            spri_set(order, i, sorted[i].item);
    }
    return spri_scratch_release(&scratch);
}

spr_status spri_host_degree_keys(const spr_matrix *graph, bool falling, spri_indices keys,
                                 spr_error *error) {
    (void)error;
    SPRI_PARALLEL_FOR(spri_threads_for(graph->context, graph->rows))
    for (int64_t vertex = 0; vertex < graph->rows; vertex++) {
        const int64_t degree = spri_degree(spri_offsets(graph), spri_col_indices(graph), vertex);
        spri_set(keys, vertex, falling ? graph->rows - 1 - degree : degree);
    }
    return SPR_OK;
}

static void lower_to(int64_t *time, int64_t candidate) {
    int64_t seen = __atomic_load_n(time, __ATOMIC_RELAXED);
    while (candidate < seen && !__atomic_compare_exchange_n(time, &seen, candidate, true,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

spr_status spri_host_first_appearances(const spr_matrix *csr, int64_t *row_times,
                                       int64_t *col_times, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    const int64_t never = 2 * csr->nnz;
    for (int64_t col = 0; col < csr->cols; col++)
        col_times[col] = never;
    for (int64_t row = 0; row < csr->rows; row++) {
        const int64_t begin = spri_get(offsets, row);
        row_times[row] = begin < spri_get(offsets, row + 1) ? 2 * begin : never;
    }
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->nnz))
    for (int64_t k = 0; k < csr->nnz; k++)
        lower_to(&col_times[spri_get(spri_col_indices(csr), k)], 2 * k + 1);
    return SPR_OK;
}
