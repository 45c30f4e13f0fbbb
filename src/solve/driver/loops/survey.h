/* Loops that find out what kind of matrix A is. */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_SURVEY_H
#define SPRI_SOLVE_DRIVER_LOOPS_SURVEY_H

#include "solve/driver/loops/shifts.h"

typedef struct spri_survey_args {
    spr_matrix_view a;
    double asymmetry; /* the relative difference that computing A may have left in a mirror image */
    double rounding;  /* and the share of a row that it may have left in a sum that should be 0 */
} spri_survey_args;

/* The sums. */
enum {
    SPRI_SURVEY_GOOD_PIVOTS,    /* rows whose diagonal is near their largest entry */
    SPRI_SURVEY_BALANCED,       /* rows whose sum is under a thousandth of it */
    SPRI_SURVEY_SQUARED_DEGREES /* but for the rows that AMD sets aside, from 10 sqrt(n) entries */
};

enum {
    SPRI_SURVEY_NORM,       /* the exponent of a row's sum of magnitudes */
    SPRI_SURVEY_LEAST_NORM, /* the negated exponent of a balanced row */
    SPRI_SURVEY_BANDWIDTH,
    SPRI_SURVEY_OFF_DIAGONAL, /* a row's count of such entries */
    SPRI_SURVEY_DOMINANCE,    /* the sum of their magnitudes, over the diagonal's */
    SPRI_SURVEY_CANCELLATION, /* 1 - a row's sum over its diagonal */
    SPRI_SURVEY_NOT_FINITE,   /* from here on, flags */
    SPRI_SURVEY_UNSYMMETRIC,
    SPRI_SURVEY_NOT_POSITIVE,
    SPRI_SURVEY_ALL_ZERO,
    SPRI_SURVEY_BELOW_DIAGONAL,
    SPRI_SURVEY_ABOVE_DIAGONAL,
    SPRI_SURVEY_NONZERO_SUM
};

/* The size against which rounding in a row and its column is measured. */
SPRI_PORTABLE double spri_size_of_row(const spr_matrix_view *a, int64_t row) {
    const double diagonal = spri_magnitude(spri_entry_at(a, row, row));
    return diagonal > 0 ? diagonal : spri_largest_in_row(a, row);
}

/* Whether an entry is the conjugate of its mirror image. One that should have cancelled to zero is
 * all rounding, so the diagonals give the scale. */
SPRI_PORTABLE bool spri_is_mirrored(const spri_survey_args *in, int64_t row, int64_t col,
                                    spr_complex value) {
    const spr_matrix_view *a = &in->a;
    const spr_complex mirror = spri_entry_at(a, col, row);
    const double distance =
        spri_magnitude(spri_complex_of(value.real - mirror.real, value.imag + mirror.imag));
    return distance <= in->asymmetry * spri_magnitude(value) ||
           distance <=
               in->asymmetry * sqrt(spri_size_of_row(a, row)) * sqrt(spri_size_of_row(a, col));
}

SPRI_REDUCE(survey_rows, spri_survey_args, row, 3, 13) {
    const spr_matrix_view *a = &in->a;
    const double largest = spri_largest_in_row(a, row);
    const int shift = largest > 0 && isfinite(largest) ? -spri_exponent(largest) : 0;
    spr_complex diagonal = {0, 0}, sum = {0, 0}; /* these are shifted, so they cannot overflow */
    double others = 0, off_diagonal = 0;
    bool is_mirrored = a->rows == a->cols;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const int64_t col = spri_column_at(a, k.begin);
        const spr_complex given = spri_value_at(a, k.begin);
        const spr_complex value = spri_shifted(given, shift);
        is_mirrored = is_mirrored && spri_is_mirrored(in, row, col, given);
        spri_flag(totals, SPRI_SURVEY_NOT_FINITE, !spri_is_finite(given), row);
        spri_flag(totals, SPRI_SURVEY_BELOW_DIAGONAL, col < row, row);
        spri_flag(totals, SPRI_SURVEY_ABOVE_DIAGONAL, col > row, row);
        spri_raise(totals, SPRI_SURVEY_BANDWIDTH, fabs((double)(col - row)));
        sum = spri_complex_of(sum.real + value.real, sum.imag + value.imag);
        diagonal = col == row ? value : diagonal;
        others += col == row ? 0 : fabs(value.real) + fabs(value.imag);
        off_diagonal += col != row;
    }
    const double pivot = spri_magnitude(diagonal);
    totals->sums[SPRI_SURVEY_GOOD_PIVOTS] +=
        2 * pivot >= spri_shifted(spri_complex_of(largest, 0), shift).real;
    if (1000 * spri_magnitude(sum) < pivot) {
        totals->sums[SPRI_SURVEY_BALANCED]++;
        spri_raise_exponent(totals, SPRI_SURVEY_LEAST_NORM, shift);
    }
    if (off_diagonal * off_diagonal <= 100 * (double)a->rows)
        totals->sums[SPRI_SURVEY_SQUARED_DEGREES] += off_diagonal * off_diagonal;
    if (largest > 0)
        spri_raise_exponent(totals, SPRI_SURVEY_NORM, log2(pivot + others) - shift);
    spri_raise(totals, SPRI_SURVEY_OFF_DIAGONAL, off_diagonal);
    spri_raise(totals, SPRI_SURVEY_DOMINANCE, pivot > 0 ? others / pivot : (double)INFINITY);
    spri_raise(totals, SPRI_SURVEY_CANCELLATION,
               diagonal.real != 0 ? 1 - sum.real / diagonal.real : (double)INFINITY);
    spri_flag(totals, SPRI_SURVEY_UNSYMMETRIC, !is_mirrored, row);
    spri_flag(totals, SPRI_SURVEY_NOT_POSITIVE,
              row >= a->cols || spri_entry_at(a, row, row).real <= 0, row);
    spri_flag(totals, SPRI_SURVEY_ALL_ZERO, largest == 0, row);
    spri_flag(totals, SPRI_SURVEY_NONZERO_SUM,
              spri_magnitude(sum) > in->rounding * (pivot + others), row);
}

/* Flags the first place at which two lists differ. */
typedef struct spri_compare_args {
    spri_indices one;
    spri_indices other;
} spri_compare_args;

enum { SPRI_COMPARE_DIFFERS };

SPRI_REDUCE(compare_lists, spri_compare_args, i, 0, 1) {
    spri_flag(totals, SPRI_COMPARE_DIFFERS, spri_get(in->one, i) != spri_get(in->other, i), i);
}

#endif
