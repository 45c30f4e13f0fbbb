/* Checking a caller's offsets and indices where they live, and saying what is wrong. */
#include "formats/kernels.h"
#include "formats/layouts/plain.h"

static const char *advice_on_base(int index_base) {
    return index_base
               ? "; " SPRI_SET("index_base", "0") " takes indices that count from 0"
               : "; " SPRI_SET("index_base",
                               "1") " in spr_matrix_import_as takes indices that count from 1";
}

static spr_status read_as_given(const spr_matrix *a, spri_indices array, int64_t at, int index_base,
                                int64_t *value, spr_error *error) {
    SPRI_TRY(spri_read_index(a->context, array, at, value, error));
    *value = (int64_t)((uint64_t)*value + (uint64_t)index_base);
    return SPR_OK;
}

static spr_status fail_offset(const spr_matrix *csr, int64_t at, int index_base, spr_error *error) {
    int64_t value, before;
    SPRI_TRY(read_as_given(csr, spri_offsets(csr), at, index_base, &value, error));
    SPRI_TRY(
        read_as_given(csr, spri_offsets(csr), spri_max(at - 1, 0), index_base, &before, error));
    if (at == 0 && value != index_base)
        return SPRI_FAIL(error, SPR_ERROR_DATA, "offsets[0] is %" PRId64 ", not %d%s", value,
                         index_base, value == 1 - index_base ? advice_on_base(index_base) : "");
    if (value < before)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "offsets[%" PRId64 "] falls to %" PRId64 " from %" PRId64, at, value,
                         before);
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "offsets[%" PRId64 "] is %" PRId64 ", but nnz%s is %" PRId64, at, value,
                     index_base ? " + 1" : "", csr->nnz + index_base);
}

static spr_status fail_index(const spr_matrix *a, bool is_row, int64_t at, int index_base,
                             spr_error *error) {
    const int64_t limit = is_row ? a->rows : a->cols;
    int64_t value;
    SPRI_TRY(read_as_given(a, is_row ? spri_row_indices(a) : spri_col_indices(a), at, index_base,
                           &value, error));
    const bool suggests_base = a->layout == SPR_COO && value == (index_base ? 0 : limit);
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "%s[%" PRId64 "] is %" PRId64 ", outside the matrix's %" PRId64 " %s%s",
                     is_row ? "row_indices" : "col_indices", at, value, limit,
                     is_row ? "rows" : "columns", suggests_base ? advice_on_base(index_base) : "");
}

spr_status spri_check_indices(const spr_matrix *a, int index_base, bool *is_sorted,
                              spr_error *error) {
    const spr_matrix by_row = spri_as_csr(a);
    spri_inspection found;
    SPRI_TRY(spri_formats(a->context)->inspect(&by_row, &found, error));
    *is_sorted = found.sorted;
    if (found.bad_offset >= 0)
        return fail_offset(&by_row, found.bad_offset, index_base, error);
    if (found.bad_row_index >= 0)
        return fail_index(a, true, found.bad_row_index, index_base, error);
    if (found.bad_col_index >= 0)
        return fail_index(a, a->layout == SPR_CSC, found.bad_col_index, index_base, error);
    return SPR_OK;
}

spr_status spri_locate_entry(const spr_matrix *csr, int64_t k, int64_t *row, int64_t *col,
                             spr_error *error) {
    *row = 0;
    for (int64_t end = csr->rows, offset; end - *row > 1;) {
        const int64_t middle = *row + (end - *row) / 2;
        SPRI_TRY(spri_read_index(csr->context, spri_offsets(csr), middle, &offset, error));
        *(offset <= k ? row : &end) = middle;
    }
    return spri_read_index(csr->context, spri_col_indices(csr), k, col, error);
}
