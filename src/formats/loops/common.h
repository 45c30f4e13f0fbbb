/* What this layer's loops share. One that can fail flags its first failure in maximum 0. */
#ifndef SPRI_FORMATS_LOOPS_COMMON_H
#define SPRI_FORMATS_LOOPS_COMMON_H

#include "core/loop.h"
#include "formats/matrix.h"
#include "formats/scalar.h"

/* The arrays of a CSR, or those that another layout has in the same places. */
typedef struct spri_arrays {
    spri_indices offsets;
    spri_indices cols;
    void *values;
    spr_type type;
} spri_arrays;

static inline spri_arrays spri_arrays_of(const spr_matrix *a) {
    const spri_arrays arrays = {spri_offsets(a), spri_col_indices(a), spri_values(a), a->type};
    return arrays;
}

SPRI_PORTABLE spri_range spri_row_of(const spri_arrays *a, int64_t row) {
    const spri_range entries = {spri_get(a->offsets, row), spri_get(a->offsets, row + 1)};
    return entries;
}

/* Where `col` is in a row, or would go. */
SPRI_PORTABLE int64_t spri_place_in_row(const spri_arrays *a, int64_t row, int64_t col) {
    const spri_range entries = spri_row_of(a, row);
    return spri_lower_bound(a->cols, entries.begin, entries.end, col);
}

/* Where the entry is, or -1. */
SPRI_PORTABLE int64_t spri_place_of(const spri_arrays *a, int64_t row, int64_t col) {
    const spri_range entries = spri_row_of(a, row);
    return spri_find(a->cols, entries.begin, entries.end, col);
}

SPRI_PORTABLE void spri_copy_part(bool single, void *to, int64_t to_at, const void *from,
                                  int64_t from_at) {
    if (single)
        ((float *)to)[to_at] = ((const float *)from)[from_at];
    else
        ((double *)to)[to_at] = ((const double *)from)[from_at];
}

/* Copies a value of a matrix's type, bit for bit. */
SPRI_PORTABLE void spri_copy_value(spr_type type, void *to, int64_t to_at, const void *from,
                                   int64_t from_at) {
    if (spri_is_complex(type)) {
        spri_copy_part(spri_is_single(type), to, 2 * to_at, from, 2 * from_at);
        spri_copy_part(spri_is_single(type), to, 2 * to_at + 1, from, 2 * from_at + 1);
    } else if (type == SPR_I64) {
        ((int64_t *)to)[to_at] = ((const int64_t *)from)[from_at];
    } else if (type != SPR_PATTERN) {
        spri_copy_part(spri_is_single(type), to, to_at, from, from_at);
    }
}

SPRI_PORTABLE void spri_clear_value(spr_type type, void *values, int64_t at) {
    const spr_complex zero = {0, 0};
    spri_store_value(type, values, at, zero);
}

#endif
