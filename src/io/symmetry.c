#include "io/symmetry.h"

#include "core/threads.h"
#include "formats/host/host.h"

spr_status spri_mirror_value(spr_type type, const void *values, int64_t from, spr_symmetry symmetry,
                             spri_value *mirrored, spr_error *error) {
    const bool skew = symmetry == SPR_SKEW_SYMMETRIC;
    if (type == SPR_I64) {
        const int64_t value = ((const int64_t *)values)[from];
        if (skew && value == INT64_MIN)
            return SPRI_FAIL(error, SPR_ERROR_RANGE, "the negative of %" PRId64 " does not fit i64",
                             value);
        mirrored->integer = skew ? -value : value;
        return SPR_OK;
    }
    const spr_complex value = spri_load_value(type, values, from);
    mirrored->parts[0] = skew ? -value.real : value.real;
    mirrored->parts[1] = skew || symmetry == SPR_HERMITIAN ? -value.imag : value.imag;
    return SPR_OK;
}

static bool same_part(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static bool mirrors(const spr_matrix *csr, int64_t k, int64_t other, spr_symmetry symmetry) {
    spri_value wanted;
    if (other < 0 ||
        spri_mirror_value(csr->type, spri_values(csr), k, symmetry, &wanted, NULL) != SPR_OK)
        return false;
    if (csr->type == SPR_I64)
        return wanted.integer == ((const int64_t *)spri_values(csr))[other];
    const spr_complex found = spri_load_value(csr->type, spri_values(csr), other);
    /* A NaN on the diagonal would pass for its own negative. */
    if (k == other && symmetry == SPR_SKEW_SYMMETRIC)
        return found.real == 0 && found.imag == 0;
    return same_part(wanted.parts[0], found.real) && same_part(wanted.parts[1], found.imag);
}

bool spri_find_asymmetry(const spr_matrix *csr, spr_symmetry symmetry, int64_t *row, int64_t *col) {
    const spri_indices offsets = spri_offsets(csr);
    const spri_indices cols = spri_col_indices(csr);
    int64_t first = INT64_MAX;
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->nnz), reduction(min : first))
    for (int64_t i = 0; i < csr->rows; i++)
        for (int64_t k = spri_get(offsets, i); k < spri_min(spri_get(offsets, i + 1), first); k++)
            if (!mirrors(csr, k, spri_find_entry(csr, spri_get(cols, k), i), symmetry))
                first = k;
    if (first == INT64_MAX)
        return false;
    *row = spri_lower_bound(offsets, 0, csr->rows, first + 1) - 1;
    *col = spri_get(cols, first);
    return true;
}

void spri_drop_mirrors(const spr_matrix *csr, spr_symmetry symmetry, spri_entries *entries) {
    spr_matrix *coo = &entries->coo;
    coo->nnz = 0;
    for (int64_t k = 0; k < csr->nnz; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        if (row > col && row < csr->cols &&
            mirrors(csr, k, spri_find_entry(csr, col, row), symmetry))
            continue;
        spri_set(spri_row_indices(coo), coo->nnz, row);
        spri_set(spri_col_indices(coo), coo->nnz, col);
        spri_value value;
        spri_move_value(&value, 0, spri_values(coo), k, spr_type_size(coo->type));
        spri_move_value(spri_values(coo), coo->nnz++, &value, 0, spr_type_size(coo->type));
    }
}
