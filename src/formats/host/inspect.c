/* Validation of a caller's CSR or COO. */
#include "core/threads.h"
#include "formats/host/host.h"

static int64_t position_or_none(int64_t first) {
    return first == INT64_MAX ? -1 : first;
}

static int64_t first_bad_offset(const spr_matrix *a) {
    const spri_indices offsets = spri_offsets(a);
    int64_t first = INT64_MAX;
    SPRI_PARALLEL_FOR(spri_threads_for(a->context, a->rows), reduction(min : first))
    for (int64_t row = 0; row <= a->rows; row++) {
        const int64_t offset = spri_get(offsets, row);
        const bool falls = row == 0 ? offset != 0 : offset < spri_get(offsets, row - 1);
        if (falls || offset > a->nnz || (row == a->rows && offset != a->nnz))
            first = spri_min(first, row);
    }
    return position_or_none(first);
}

static int64_t first_bad_index(const spr_matrix *a, spri_indices indices, int64_t limit) {
    int64_t first = INT64_MAX;
    SPRI_PARALLEL_FOR(spri_threads_for(a->context, a->nnz), reduction(min : first))
    for (int64_t k = 0; k < a->nnz; k++)
        if ((uint64_t)spri_get(indices, k) >= (uint64_t)limit)
            first = spri_min(first, k);
    return position_or_none(first);
}

static bool csr_is_sorted(const spr_matrix *a) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_col_indices(a);
    bool sorted = true;
    SPRI_PARALLEL_FOR(spri_threads_for(a->context, a->nnz), reduction(&& : sorted))
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t k = spri_get(offsets, row) + 1; sorted && k < spri_get(offsets, row + 1); k++)
            sorted = spri_get(cols, k - 1) < spri_get(cols, k);
    return sorted;
}

static bool coo_is_sorted(const spr_matrix *a) {
    const spri_indices rows = spri_row_indices(a);
    const spri_indices cols = spri_col_indices(a);
    bool sorted = true;
    SPRI_PARALLEL_FOR(spri_threads_for(a->context, a->nnz), reduction(&& : sorted))
    for (int64_t k = 1; k < a->nnz; k++)
        if (sorted)
            sorted = spri_get(rows, k - 1) == spri_get(rows, k)
                         ? spri_get(cols, k - 1) < spri_get(cols, k)
                         : spri_get(rows, k - 1) < spri_get(rows, k);
    return sorted;
}

spr_status spri_host_inspect(const spr_matrix *a, spri_inspection *found, spr_error *error) {
    (void)error;
    const bool coo = a->layout == SPR_COO;
    *found = (spri_inspection){coo ? -1 : first_bad_offset(a), -1, -1, false};
    if (found->bad_offset >= 0)
        return SPR_OK;
    if (coo)
        found->bad_row_index = first_bad_index(a, spri_row_indices(a), a->rows);
    found->bad_col_index = first_bad_index(a, spri_col_indices(a), a->cols);
    found->sorted = coo ? coo_is_sorted(a) : csr_is_sorted(a);
    return SPR_OK;
}
