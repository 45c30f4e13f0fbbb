/* The host's multiplier, whose vectors tests may narrow. */
#ifndef SPRI_MULTIPLY_CSR_HOST_H
#define SPRI_MULTIPLY_CSR_HOST_H

#include "core/threads.h"
#include "multiply/format.h"

typedef struct spri_host_multiplier {
    spri_multiplier base;
    spr_matrix *csr;
    spr_type storage;
    int vector_bytes; /* 16, or 32 with AVX2, or 64 with AVX-512 */
} spri_host_multiplier;

/* Some rows of a product, whose `values` are the matrix's. */
void spri_multiply_rows(const spr_matrix *a, const spri_product *product, spri_range rows,
                        int vector_bytes);

/* For a product straight from a caller's arrays. Four columns take about as long as one. */
static inline int spri_threads_for_view(const spr_matrix *a, int64_t width) {
    const int64_t work = (a->nnz + a->rows) * spri_ceil_div(width, 4);
    return (int)spri_min(spri_min(spr_context_threads(a->context), SPRI_MOST_THREADS_ASIDE),
                         work / SPRI_ITEMS_ASIDE + 1);
}

/* scatter.c. y = A^T x for a CSR with valid offsets. SPR_ERROR_DATA, with no message, if one of its
 * columns is outside. */
spr_status spri_scatter_rows(const spr_matrix *a, const spri_product *product, spr_error *error);

/* aggregate.c. Takes the values from the product alone. */
void spri_aggregate_rows(const spr_matrix *a, const spri_product *product, spri_range rows);

#endif
