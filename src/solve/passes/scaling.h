/* Passes that equilibrate A. scaling.c puts them together. */
#ifndef SPRI_SOLVE_PASSES_SCALING_H
#define SPRI_SOLVE_PASSES_SCALING_H

#include "solve/passes/common.h"

/* All of these take the same arguments. Shifts that a pass only reads may be absent. */
typedef struct spri_shifts {
    spr_matrix_view a;
    int32_t *rows;
    int32_t *cols;
} spri_shifts;
typedef spri_shifts spri_shift_by_diagonal_pass, spri_shift_rows_pass, spri_find_column_peaks_pass,
    spri_shift_columns_pass, spri_average_shifts_pass, spri_measure_shifts_pass;

/* The shift for both a row and its column that brings the diagonal into [1, 4). */
SPRI_PASS(shift_by_diagonal, i) {
    const int exponent = spri_exponent(spri_magnitude(spri_entry_at(&pass->a, i, i)));
    pass->rows[i] = pass->cols[i] = -(exponent - (exponent & 1)) / 2;
}

/* Given the columns' shifts, the one that brings a row's largest entry into [1, 2). */
SPRI_PASS(shift_rows, row) {
    int peak = INT32_MIN;
    for (spri_range k = spri_entries_of_row(&pass->a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(&pass->a, k.begin));
        if (magnitude > 0)
            peak = (int)spri_max(peak,
                                 spri_exponent(magnitude) +
                                     spri_shift_at(pass->cols, spri_column_at(&pass->a, k.begin)));
    }
    pass->rows[row] = peak == INT32_MIN ? 0 : -peak;
}

SPRI_PORTABLE void spri_raise_atomically(int32_t *peak, int32_t value) {
#ifdef __CUDA_ARCH__
    atomicMax(peak, value);
#else
    int32_t seen = __atomic_load_n(peak, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(peak, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
#endif
}

/* The same for columns takes two passes. The first raises `cols`, which start at 0. */
SPRI_PASS(find_column_peaks, row) {
    const int shift = spri_shift_at(pass->rows, row) + SPRI_EXPONENT_OFFSET;
    for (spri_range k = spri_entries_of_row(&pass->a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(&pass->a, k.begin));
        if (magnitude > 0)
            spri_raise_atomically(pass->cols + spri_column_at(&pass->a, k.begin),
                                  spri_exponent(magnitude) + shift);
    }
}

SPRI_PASS(shift_columns, col) {
    pass->cols[col] = pass->cols[col] > 0 ? SPRI_EXPONENT_OFFSET - pass->cols[col] : 0;
}

/* Keeps a symmetric matrix symmetric, and makes none of its entries larger. */
SPRI_PASS(average_shifts, i) {
    pass->rows[i] = pass->cols[i] = (pass->rows[i] + pass->cols[i]) / 2;
}

/* The maxima: exponents of the greatest shift, and of minus the least. */
enum { SPRI_ROWS_UP, SPRI_ROWS_DOWN, SPRI_COLUMNS_UP, SPRI_COLUMNS_DOWN };

/* Over the longer side. */
SPRI_PASS(measure_shifts, i) {
    if (i < pass->a.rows) {
        spri_raise_exponent(totals, SPRI_ROWS_UP, pass->rows[i]);
        spri_raise_exponent(totals, SPRI_ROWS_DOWN, -pass->rows[i]);
    }
    if (i < pass->a.cols) {
        spri_raise_exponent(totals, SPRI_COLUMNS_UP, pass->cols[i]);
        spri_raise_exponent(totals, SPRI_COLUMNS_DOWN, -pass->cols[i]);
    }
}

/* Shifts each entry, and stores it if there is room for `values`. */
typedef struct spri_scale_pass {
    spri_shifts shifts;
    spr_type type;
    void *values;
} spri_scale_pass;

enum { SPRI_SCALE_EXPONENTS, SPRI_SCALE_NONZEROS }; /* the sums */

SPRI_PASS(scale, row) {
    const spr_matrix_view *a = &pass->shifts.a;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        const int shift = pass->shifts.rows[row] + pass->shifts.cols[spri_column_at(a, k.begin)];
        if (pass->values)
            spri_store_value(pass->type, pass->values, k.begin, spri_shifted(value, shift));
        if (spri_magnitude(value) > 0) {
            totals->sums[SPRI_SCALE_EXPONENTS] += spri_exponent(spri_magnitude(value)) + shift;
            totals->sums[SPRI_SCALE_NONZEROS]++;
        }
    }
}

#endif
