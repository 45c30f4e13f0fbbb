/* Passes over the system as given, in double precision. They prepare and check every solver. */
#ifndef SPRI_SOLVE_SYSTEM_PASSES_H
#define SPRI_SOLVE_SYSTEM_PASSES_H

#include "solve/kernels.h"

/* The maxima. Those that name a first index i hold count - i, so 0 means that there is none. */
enum {
    SPRI_LARGEST, /* magnitude; in a survey, of a row's sum of magnitudes */
    SPRI_FIRST_NOT_FINITE,
    SPRI_FIRST_UNSYMMETRIC, /* from here on, in a survey only */
    SPRI_FIRST_NOT_POSITIVE,
    SPRI_FIRST_ALL_ZERO,
    SPRI_FIRST_NOT_DOMINANT,
    SPRI_BANDWIDTH,
    SPRI_MOST_OFF_DIAGONAL
};

SPRI_PORTABLE spri_range spri_entries_of_row(const spr_matrix_view *a, int64_t row) {
    const spri_indices offsets = spri_indices_of((void *)a->offsets, a->widths != SPR_32_32);
    const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
    return entries;
}

SPRI_PORTABLE spri_indices spri_columns_of(const spr_matrix_view *a) {
    return spri_indices_of((void *)a->col_indices, a->widths == SPR_64_64);
}

SPRI_PORTABLE spr_complex spri_complex_of(double real, double imag) {
    const spr_complex value = {real, imag};
    return value;
}

/* Within a factor of the square root of 2, which is all that its users need. */
SPRI_PORTABLE double spri_magnitude(spr_complex value) {
    return fabs(value.real) + fabs(value.imag);
}

SPRI_PORTABLE spr_complex spri_entry_at(const spr_matrix_view *a, int64_t row, int64_t col) {
    const spri_range entries = spri_entries_of_row(a, row);
    const int64_t at = spri_find(spri_columns_of(a), entries.begin, entries.end, col);
    return at >= 0 ? spri_load_value(a->type, a->values, at) : spri_complex_of(0, 0);
}

SPRI_PORTABLE void spri_flag(spri_totals *totals, int which, bool holds, const spri_pass *v,
                             int64_t i) {
    spri_raise(totals, which, holds ? (double)(v->count - i) : 0);
}

SPRI_PORTABLE void spri_note_value(spri_totals *totals, spr_complex value, const spri_pass *v,
                                   int64_t i) {
    spri_raise(totals, SPRI_LARGEST, spri_magnitude(value));
    spri_flag(totals, SPRI_FIRST_NOT_FINITE, !isfinite(value.real) || !isfinite(value.imag), v, i);
}

/* Symmetric means Hermitian, up to the rounding that assembling a matrix leaves. The first sum
 * counts the rows whose diagonal would make a good pivot. */
SPRI_PORTABLE void spri_survey_row(const spri_pass *v, int64_t row, spri_totals *totals) {
    const spr_matrix_view *a = &v->a;
    const double rounding = spri_is_single(a->type) ? 1e-6 : 1e-14;
    const spri_range entries = spri_entries_of_row(a, row);
    spr_complex diagonal = {0, 0};
    double sum = 0, largest = 0, off_diagonal = 0;
    for (int64_t k = entries.begin; k < entries.end; k++) {
        const int64_t col = spri_get(spri_columns_of(a), k);
        const spr_complex value = spri_load_value(a->type, a->values, k);
        const spr_complex mirror =
            a->rows == a->cols ? spri_entry_at(a, col, row) : spri_complex_of(0, 0);
        const double distance =
            spri_magnitude(spri_complex_of(value.real - mirror.real, value.imag + mirror.imag));
        spri_flag(totals, SPRI_FIRST_NOT_FINITE, !isfinite(value.real) || !isfinite(value.imag), v,
                  row);
        spri_flag(totals, SPRI_FIRST_UNSYMMETRIC,
                  a->rows != a->cols || distance > rounding * spri_magnitude(value), v, row);
        spri_raise(totals, SPRI_BANDWIDTH, fabs((double)(col - row)));
        diagonal = col == row ? value : diagonal;
        off_diagonal += col != row;
        sum += spri_magnitude(value);
        largest = fmax(largest, spri_magnitude(value));
    }
    const double pivot = fmax(fabs(diagonal.real), fabs(diagonal.imag));
    totals->sums[0] += pivot >= largest / 2;
    spri_raise(totals, SPRI_LARGEST, sum);
    spri_raise(totals, SPRI_MOST_OFF_DIAGONAL, off_diagonal);
    spri_flag(totals, SPRI_FIRST_NOT_POSITIVE, diagonal.real <= 0, v, row);
    spri_flag(totals, SPRI_FIRST_ALL_ZERO, sum == 0, v, row);
    spri_flag(totals, SPRI_FIRST_NOT_DOMINANT, pivot <= (0.5 + 1e-9) * sum, v, row);
}

/* r = scale (b - A x). The first sum is of its squares. */
SPRI_PORTABLE void spri_residual_of_row(const spri_pass *v, int64_t row, spri_totals *totals) {
    const spri_range entries = spri_entries_of_row(&v->a, row);
    spr_complex r = spri_load_value(v->type, v->b, row * v->stride);
    for (int64_t k = entries.begin; v->x && k < entries.end; k++) {
        const spr_complex value = spri_load_value(v->a.type, v->a.values, k);
        const spr_complex x =
            spri_load_value(v->type, v->x, spri_get(spri_columns_of(&v->a), k) * v->stride);
        r.real -= value.real * x.real - value.imag * x.imag;
        r.imag -= spri_is_complex(v->type) ? value.real * x.imag + value.imag * x.real : 0;
    }
    r = spri_complex_of(v->scale * r.real, v->scale * r.imag);
    spri_store_value(v->type, v->r, row, r);
    spri_note_value(totals, r, v, row);
    totals->sums[0] += r.real * r.real + r.imag * r.imag;
}

/* x += r / scale. */
SPRI_PORTABLE void spri_correct(const spri_pass *v, int64_t i, spri_totals *totals) {
    const spr_complex step = spri_load_value(v->type, v->r, i);
    spr_complex x = spri_load_value(v->type, v->x, i * v->stride);
    x = spri_complex_of(x.real + step.real / v->scale, x.imag + step.imag / v->scale);
    if (v->rounds_to_single)
        x = spri_complex_of((float)x.real, (float)x.imag);
    spri_store_value(v->type, v->x, i * v->stride, x);
    spri_note_value(totals, x, v, i);
}

/* r = scale |A| |x|, with x's signs and scattered weights near 1. With no x, it is all ones, and
 * the signs are scattered too. */
SPRI_PORTABLE void spri_probe_row(const spri_pass *v, int64_t row) {
    const spri_range entries = spri_entries_of_row(&v->a, row);
    const uint64_t bits = spri_mix((uint64_t)row + 1);
    const bool negative = v->x ? spri_load_value(v->type, v->x, row).real < 0 : bits & 1;
    double sum = 0;
    for (int64_t k = entries.begin; k < entries.end; k++)
        sum += spri_magnitude(spri_load_value(v->a.type, v->a.values, k)) *
               (v->x ? v->scale * spri_magnitude(spri_load_value(
                                      v->type, v->x, spri_get(spri_columns_of(&v->a), k)))
                     : 1);
    spri_store_value(
        v->type, v->r, row,
        spri_complex_of((negative ? -sum : sum) * (0.5 + (double)(bits >> 11) / 9007199254740992.0),
                        0));
}

SPRI_PORTABLE void spri_system_at(const spri_pass *v, int64_t i, spri_totals *totals) {
    switch (v->task) {
    case SPRI_SURVEY: spri_survey_row(v, i, totals); break;
    case SPRI_MEASURE:
        spri_note_value(totals, spri_load_value(v->type, v->b, i * v->stride), v, i);
        break;
    case SPRI_RESIDUAL: spri_residual_of_row(v, i, totals); break;
    case SPRI_CORRECT: spri_correct(v, i, totals); break;
    case SPRI_PROBE: spri_probe_row(v, i); break;
    case SPRI_INVERT_DIAGONAL: { /* into r; a row without one is left unscaled */
        const double diagonal = spri_entry_at(&v->a, i, i).real;
        spri_store_value(v->type, v->r, i, spri_complex_of(diagonal != 0 ? 1 / diagonal : 1, 0));
        break;
    }
    case SPRI_TAKE_BANDS: /* into r, as solve_tridiagonal takes them */
        for (int band = 0; band < 3; band++)
            spri_store_value(v->type, v->r, band * v->count + i,
                             spri_entry_at(&v->a, i, i + band - 1));
        break;
    }
}

#endif
