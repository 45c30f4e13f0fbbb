#include "io/symmetry.h"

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

/* A file may mix the triangles, but with both of a pair its meaning is unclear. */
static spr_status refuse_pairs(const spr_matrix *coo, spr_symmetry symmetry, spr_error *error) {
    const spr_matrix pattern = spri_pattern_of(coo);
    spr_matrix *csr;
    SPRI_TRY(spri_host_assemble(&pattern, &csr, error));
    spr_status status = SPR_OK;
    for (int64_t k = 0; k < coo->nnz && status == SPR_OK; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        if (row != col && spri_find_entry(csr, col, row) >= 0)
            status = SPRI_FAIL(
                error, SPR_ERROR_PARSE,
                "entry %" PRId64 ": this %s file lists both (%" PRId64 ",%" PRId64 ") and (%" PRId64
                ",%" PRId64 "); `symmetry = SPR_GENERAL` reads it as written",
                k + 1, spr_symmetry_name(symmetry), row + 1, col + 1, col + 1, row + 1);
    }
    spr_matrix_free(csr);
    return status;
}

spr_status spri_add_mirror_entries(spri_entries *entries, spr_symmetry symmetry, spr_error *error) {
    const spr_matrix *coo = &entries->coo;
    const bool skew = symmetry == SPR_SKEW_SYMMETRIC;
    if (coo->rows != coo->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a %s matrix cannot be %" PRId64 " x %" PRId64,
                         spr_symmetry_name(symmetry), coo->rows, coo->cols);
    if (skew && coo->type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a pattern cannot be skew-symmetric");
    const int64_t stored = coo->nnz;
    int64_t below = 0;
    int64_t above = 0;
    for (int64_t k = 0; k < stored; k++) {
        const int64_t distance =
            spri_get(spri_row_indices(coo), k) - spri_get(spri_col_indices(coo), k);
        if (skew && distance == 0 && !spri_is_zero(coo->type, spri_values(coo), k))
            return SPRI_FAIL(
                error, SPR_ERROR_PARSE,
                "entry %" PRId64 ": a skew-symmetric matrix has only zeros on its diagonal", k + 1);
        below += distance > 0;
        above += distance < 0;
    }
    if (below > 0 && above > 0)
        SPRI_TRY(refuse_pairs(coo, symmetry, error));
    entries->expected = stored + below + above;
    SPRI_TRY(spri_entries_reserve(entries, entries->expected, error));
    for (int64_t k = 0; k < stored; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        if (row == col)
            continue;
        spri_value value;
        SPRI_TRY(spri_mirror_value(coo->type, spri_values(coo), k, symmetry, &value, error));
        SPRI_TRY(spri_entries_push(entries, col, row, value, error));
    }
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
#pragma omp parallel for reduction(min                                                             \
                                   : first) num_threads(spri_threads_for(csr->context, csr->nnz))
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
