/* The diagonal, the band and dense blocks, in one pass over the rows. */
#include "analyze/host/host.h"
#include "core/threads.h"

enum { MAX_BLOCK = 16 };

/* Whether a row is made of aligned runs of `size`, in the same places as its block's first row. */
static bool fits_blocks(const spr_matrix *a, int64_t row, int64_t size) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_col_indices(a);
    const int64_t begin = spri_get(offsets, row);
    const int64_t length = spri_get(offsets, row + 1) - begin;
    const int64_t model = spri_get(offsets, row - row % size);
    if (length % size != 0 || length != spri_get(offsets, row - row % size + 1) - model)
        return false;
    for (int64_t k = 0; k < length; k += size) {
        const int64_t col = spri_get(cols, begin + k);
        if (col % size != 0 || col != spri_get(cols, model + k) ||
            spri_get(cols, begin + k + size - 1) != col + size - 1)
            return false;
    }
    return true;
}

static int64_t flags_of(const spr_matrix *a, const spr_features *found) {
    const int64_t bandwidth = spri_max(found->lower_bandwidth, found->upper_bandwidth);
    return (bandwidth == 0 ? SPR_STRUCTURE_DIAGONAL : 0) |
           (bandwidth <= 1 ? SPR_STRUCTURE_TRIDIAGONAL : 0) |
           (found->upper_bandwidth == 0 ? SPR_STRUCTURE_LOWER_TRIANGULAR : 0) |
           (found->lower_bandwidth == 0 ? SPR_STRUCTURE_UPPER_TRIANGULAR : 0) |
           (bandwidth <= spri_min(a->rows, a->cols) / 10 ? SPR_STRUCTURE_BANDED : 0) |
           (found->block_size > 1 ? SPR_STRUCTURE_DENSE_BLOCKS : 0);
}

void spri_measure_structure(const spr_matrix *csr, spr_features *features) {
    const spri_indices offsets = spri_offsets(csr);
    const spri_indices cols = spri_col_indices(csr);
    int64_t lower = 0, upper = 0, diagonal = 0;
    unsigned possible = 0; /* a bit for each block size */
    for (int size = 2; size <= MAX_BLOCK && csr->nnz > 0; size++)
        possible |= (unsigned)(csr->rows % size == 0 && csr->cols % size == 0) << size;
    unsigned refuted = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->rows), reduction(max : lower, upper) reduction(+ : diagonal) reduction(| : refuted))
    for (int64_t row = 0; row < csr->rows; row++) {
        const int64_t begin = spri_get(offsets, row);
        const int64_t end = spri_get(offsets, row + 1);
        for (int size = 2; (possible & ~refuted) >> size; size++)
            if ((((possible & ~refuted) >> size) & 1) && !fits_blocks(csr, row, size))
                refuted |= 1U << size;
        if (begin == end)
            continue;
        lower = spri_max(lower, row - spri_get(cols, begin));
        upper = spri_max(upper, spri_get(cols, end - 1) - row);
        diagonal += spri_find(cols, begin, end, row) >= 0;
    }
    features->missing_diagonal = spri_min(csr->rows, csr->cols) - diagonal;
    features->lower_bandwidth = lower;
    features->upper_bandwidth = upper;
    features->block_size = 1;
    for (int size = 2; size <= MAX_BLOCK; size++)
        if (((possible & ~refuted) >> size) & 1)
            features->block_size = size;
    features->structure = flags_of(csr, features);
}
