/* Loops that pick entries from a CSR, or compute its values. */
#ifndef SPRI_FORMATS_LOOPS_ENTRIES_H
#define SPRI_FORMATS_LOOPS_ENTRIES_H

#include "formats/loops/common.h"

/* Row i of the result is the part of row picked[i] of A, or of row i, in which column - row lies
 * between `lowest` and `highest`. */
typedef struct spri_picking {
    spri_arrays a;
    int64_t rows;
    spri_indices picked;
    int64_t lowest;
    int64_t highest;
    int64_t *starts; /* in A, of each row of the result */
    spri_arrays result;
} spri_picking;

/* Leaves the lengths in the result's offsets. Fails at a row that A lacks. */
SPRI_REDUCE(measure_picks, spri_picking, i, 0, 1) {
    const int64_t row = in->picked.data ? spri_get(in->picked, i) : i;
    if (row < 0 || row >= in->rows) {
        spri_flag(totals, 0, true, i);
        return;
    }
    in->starts[i] = spri_place_in_row(&in->a, row, row + in->lowest);
    spri_set(in->result.offsets, i,
             spri_place_in_row(&in->a, row, row + in->highest + 1) - in->starts[i]);
}

SPRI_FOR_EACH_ENTRY(copy_picks, spri_picking, row, k) {
    const int64_t from = in->starts[row] + k - spri_get(in->result.offsets, row);
    spri_set(in->result.cols, k, spri_get(in->a.cols, from));
    spri_copy_value(in->a.type, in->result.values, k, in->a.values, from);
}

typedef struct spri_take_diagonal_args {
    spri_arrays a;
    spr_type type;
    void *diagonal;
} spri_take_diagonal_args;

SPRI_FOR_EACH(take_diagonal, spri_take_diagonal_args, i) {
    const int64_t k = spri_place_of(&in->a, i, i);
    const spr_complex constant = {k < 0 ? 0.0 : 1.0, 0};
    if (k < 0 || in->a.type == SPR_PATTERN)
        spri_store_value(in->type, in->diagonal, i, constant);
    else
        spri_copy_value(in->type, in->diagonal, i, in->a.values, k);
}

/* A real factor has no imaginary part, so that infinity times it is not NaN. */
SPRI_PORTABLE spr_complex spri_times(spr_complex a, spr_complex b) {
    const spr_complex product = {
        a.real * b.real - (a.imag != 0 && b.imag != 0 ? a.imag * b.imag : 0),
        (b.imag != 0 ? a.real * b.imag : 0) + (a.imag != 0 ? a.imag * b.real : 0)};
    return product;
}

/* Stores what was computed from three numbers. Fails at `k` if they were finite and it is not. */
SPRI_PORTABLE void spri_store_result(spri_totals *totals, const spri_arrays *to, int64_t k,
                                     spr_complex result, spr_complex a, spr_complex b,
                                     spr_complex c) {
    const bool fits = spri_store_value(to->type, to->values, k, result) && spri_is_finite(result);
    spri_flag(totals, 0, !fits && spri_is_finite(a) && spri_is_finite(b) && spri_is_finite(c), k);
}

/* A factor that is absent has the type of a pattern, whose values are 1. */
typedef struct spri_scale_entries_args {
    spri_arrays a;
    spr_type row_type;
    const void *row_factors;
    spr_type col_type;
    const void *col_factors;
    spri_arrays result;
} spri_scale_entries_args;

SPRI_REDUCE_ENTRIES(scale_entries, spri_scale_entries_args, row, k, 0, 1) {
    const spr_complex left = spri_load_value(in->row_type, in->row_factors, row);
    const spr_complex value = spri_load_value(in->a.type, in->a.values, k);
    const spr_complex right =
        spri_load_value(in->col_type, in->col_factors, spri_get(in->a.cols, k));
    spri_store_result(totals, &in->result, k, spri_times(spri_times(left, value), right), left,
                      value, right);
}

/* Over the result, which has the entries of both. */
typedef struct spri_add_entries_args {
    spri_arrays a;
    spr_complex sigma;
    spri_arrays b;
    spri_arrays result;
} spri_add_entries_args;

SPRI_REDUCE_ENTRIES(add_entries, spri_add_entries_args, row, k, 0, 1) {
    const spr_complex zero = {0, 0};
    const int64_t col = spri_get(in->result.cols, k);
    const int64_t in_a = spri_place_of(&in->a, row, col), in_b = spri_place_of(&in->b, row, col);
    const spr_complex a = in_a < 0 ? zero : spri_load_value(in->a.type, in->a.values, in_a);
    const spr_complex b = in_b < 0 ? zero : spri_load_value(in->b.type, in->b.values, in_b);
    const spr_complex term = in_b < 0 ? zero : spri_times(in->sigma, b);
    const spr_complex sum = {a.real + term.real, a.imag + term.imag};
    spri_store_result(totals, &in->result, k, sum, a, b, in->sigma);
}

/* Over the result, which has the triangle's entries and their mirror images. Fails at one that is
 * both, at a diagonal that the symmetry rules out, or at an integer with no negative. */
typedef struct spri_mirror_entries_args {
    spri_arrays triangle;
    spr_symmetry symmetry;
    spri_arrays result;
} spri_mirror_entries_args;

SPRI_REDUCE_ENTRIES(mirror_entries, spri_mirror_entries_args, row, k, 0, 1) {
    const spri_arrays *a = &in->triangle;
    const bool skew = in->symmetry == SPR_SKEW_SYMMETRIC;
    const int64_t col = spri_get(in->result.cols, k);
    const int64_t own = spri_place_of(a, row, col), mirror = spri_place_of(a, col, row);
    spri_copy_value(a->type, in->result.values, k, a->values, own >= 0 ? own : mirror);
    spr_complex value = spri_load_value(a->type, in->result.values, k);
    if (row == col) {
        spri_flag(totals, 0,
                  (skew && value.real != 0) || (in->symmetry != SPR_SYMMETRIC && value.imag != 0),
                  k);
        return;
    }
    if (own >= 0) {
        spri_flag(totals, 0, mirror >= 0, k);
        return;
    }
    if (a->type == SPR_I64 && skew) {
        int64_t *integer = (int64_t *)in->result.values + k;
        if (*integer == INT64_MIN) {
            spri_flag(totals, 0, true, k);
            return;
        }
        *integer = -*integer;
    } else if (skew || (in->symmetry == SPR_HERMITIAN && spri_is_complex(a->type))) {
        value.real = skew ? -value.real : value.real;
        value.imag = -value.imag;
        spri_store_value(a->type, in->result.values, k, value);
    }
}

#endif
