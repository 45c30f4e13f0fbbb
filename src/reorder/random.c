/* A seeded shuffle: the worst case, to measure the others against. */
#include "reorder/method.h"

static void shuffle(spri_indices order, int64_t count, uint64_t seed) {
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = (int64_t)(spri_mix(seed + (uint64_t)i) % (uint64_t)(i + 1));
        spri_set(order, i, other < i ? spri_get(order, other) : i);
        spri_set(order, other, i);
    }
}

spr_status spri_order_random(const spri_call *call, const spr_matrix *csr,
                             const spr_reorder_options *options, spri_indices row_order,
                             spri_indices col_order) {
    (void)call;
    shuffle(row_order, csr->rows, spri_mix(options->seed));
    if (col_order.data)
        shuffle(col_order, csr->cols, spri_mix(~options->seed));
    return SPR_OK;
}
