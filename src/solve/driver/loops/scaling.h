/* Loops that equilibrate A. scaling.c puts them together. */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_SCALING_H
#define SPRI_SOLVE_DRIVER_LOOPS_SCALING_H

#include "core/atomic.h"
#include "solve/driver/loops/shifts.h"

/* All of these take the same arguments. Shifts that a loop only reads may be absent. */
typedef struct spri_shifts {
    spr_matrix_view a;
    int32_t *rows;
    int32_t *cols;
} spri_shifts;

/* The shift for both a row and its column that brings the diagonal into [1, 4). */
SPRI_FOR_EACH(shift_by_diagonal, spri_shifts, i) {
    const int exponent = spri_exponent(spri_magnitude(spri_entry_at(&in->a, i, i)));
    in->rows[i] = in->cols[i] = -(exponent - (exponent & 1)) / 2;
}

/* Given the columns' shifts, the one that brings a row's largest entry into [1, 2). */
SPRI_FOR_EACH(shift_rows, spri_shifts, row) {
    int peak = INT32_MIN;
    for (spri_range k = spri_entries_of_row(&in->a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(&in->a, k.begin));
        if (magnitude > 0)
            peak =
                (int)spri_max(peak, spri_exponent(magnitude) +
                                        spri_shift_at(in->cols, spri_column_at(&in->a, k.begin)));
    }
    in->rows[row] = peak == INT32_MIN ? 0 : -peak;
}

/* The same for columns takes two loops. The first raises `cols`, which start at 0. */
SPRI_FOR_EACH(find_column_peaks, spri_shifts, row) {
    const int shift = spri_shift_at(in->rows, row) + SPRI_EXPONENT_OFFSET;
    for (spri_range k = spri_entries_of_row(&in->a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(&in->a, k.begin));
        if (magnitude > 0)
            spri_raise_32(in->cols + spri_column_at(&in->a, k.begin),
                          spri_exponent(magnitude) + shift);
    }
}

SPRI_FOR_EACH(shift_columns, spri_shifts, col) {
    in->cols[col] = in->cols[col] > 0 ? SPRI_EXPONENT_OFFSET - in->cols[col] : 0;
}

/* Keeps a symmetric matrix symmetric, and makes none of its entries larger. */
SPRI_FOR_EACH(average_shifts, spri_shifts, i) {
    in->rows[i] = in->cols[i] = (in->rows[i] + in->cols[i]) / 2;
}

/* The maxima: exponents of the greatest shift, and of minus the least. */
enum { SPRI_ROWS_UP, SPRI_ROWS_DOWN, SPRI_COLUMNS_UP, SPRI_COLUMNS_DOWN };

/* Over the longer side. */
SPRI_REDUCE(measure_shifts, spri_shifts, i, 0, 4) {
    if (i < in->a.rows) {
        spri_raise_exponent(totals, SPRI_ROWS_UP, in->rows[i]);
        spri_raise_exponent(totals, SPRI_ROWS_DOWN, -in->rows[i]);
    }
    if (i < in->a.cols) {
        spri_raise_exponent(totals, SPRI_COLUMNS_UP, in->cols[i]);
        spri_raise_exponent(totals, SPRI_COLUMNS_DOWN, -in->cols[i]);
    }
}

/* Shifts each entry, and stores it if there is room for `values`. */
typedef struct spri_scale_args {
    spri_shifts shifts;
    spr_type type;
    void *values;
} spri_scale_args;

enum { SPRI_SCALE_EXPONENTS, SPRI_SCALE_NONZEROS }; /* the sums */

SPRI_REDUCE(shift_entries, spri_scale_args, row, 2, 0) {
    const spr_matrix_view *a = &in->shifts.a;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        const int shift = in->shifts.rows[row] + in->shifts.cols[spri_column_at(a, k.begin)];
        if (in->values)
            spri_store_value(in->type, in->values, k.begin, spri_shifted(value, shift));
        if (spri_magnitude(value) > 0) {
            totals->sums[SPRI_SCALE_EXPONENTS] += spri_exponent(spri_magnitude(value)) + shift;
            totals->sums[SPRI_SCALE_NONZEROS]++;
        }
    }
}

#endif
