/* Loops over A as it was given, which check what an engine does. */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_RESIDUAL_H
#define SPRI_SOLVE_DRIVER_LOOPS_RESIDUAL_H

#include "solve/driver/loops/vectors.h"

#include <float.h>

/* r = b - A x, with row i shifted by shift + row_shifts[i]. A row's *terms* are the magnitudes of
 * its products a_ij x_j, and it is *settled* if its residual is a small share of them and b_i. */
typedef struct spri_residual_args {
    spr_matrix_view a;
    spri_vector b;
    spri_vector x; /* zero if it has no data */
    spri_vector r;
    int shift;
    const int32_t *row_shifts;
    int plain_shift;   /* for the totals that leave the rows' units as they were given */
    double settled;    /* that share */
    double dropped;    /* up to this share, a row's residual is stored as 0 */
    double least_size; /* that a row's terms and b_i are taken to have, for the worst share */
    /* Sums as if in twice the precision. A penalty row that is right to rounding then stores 0, as
     * that rounding would drown the other rows. */
    bool is_exact;
} spri_residual_args;

/* The sums, all of squares. */
enum {
    SPRI_RESIDUAL_PLAIN,
    SPRI_RESIDUAL_SCALED,
    SPRI_RESIDUAL_TERMS,
    SPRI_RESIDUAL_UNSETTLED,
    /* The unsettled rows' terms but for their largest, which in a penalty row is all that counts.
     */
    SPRI_RESIDUAL_UNSETTLED_TERMS,
    SPRI_RESIDUAL_COUPLED, /* these two leave out the penalty rows */
    SPRI_RESIDUAL_COUPLED_TERMS
};

enum {
    SPRI_RESIDUAL_LARGEST_PLAIN,
    SPRI_RESIDUAL_LARGEST_STORED,
    SPRI_RESIDUAL_WORST_SHARE,
    SPRI_RESIDUAL_NOT_FINITE
};

/* In a penalty row, the other terms are under this share of the largest. */
#define SPRI_PENALTY_SHARE 1e-6

/* sum + lost -= a b. The product comes from fma, which no compiler fuses with the subtraction. */
SPRI_PORTABLE void spri_subtract_exactly(double a, double b, double *sum, double *lost) {
    const double product = fma(a, b, 0.0);
    const double difference = *sum - product;
    const double taken = *sum - difference;
    *lost += (*sum - (difference + taken)) + (taken - product) - fma(a, b, -product);
    *sum = difference;
}

SPRI_PORTABLE spr_complex spri_exact_residual(const spri_residual_args *in, int64_t row, int shift,
                                              spr_complex r) {
    spr_complex lost = {0, 0};
    for (spri_range k = spri_entries_of_row(&in->a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_shifted(spri_value_at(&in->a, k.begin), shift);
        const spr_complex x = spri_read(in->x, spri_column_at(&in->a, k.begin));
        spri_subtract_exactly(value.real, x.real, &r.real, &lost.real);
        if (!spri_is_complex(in->x.type))
            continue;
        spri_subtract_exactly(-value.imag, x.imag, &r.real, &lost.real);
        spri_subtract_exactly(value.real, x.imag, &r.imag, &lost.imag);
        spri_subtract_exactly(value.imag, x.real, &r.imag, &lost.imag);
    }
    return spri_complex_of(r.real + lost.real, r.imag + lost.imag);
}

SPRI_REDUCE(form_residual, spri_residual_args, row, 7, 4) {
    const spr_matrix_view *a = &in->a;
    const int shift = in->shift + spri_shift_at(in->row_shifts, row);
    const spr_complex b = spri_shifted(spri_read(in->b, row), shift);
    spr_complex r = b;
    double largest_term = 0, other_terms = 0;
    for (spri_range k = spri_entries_of_row(a, row); in->x.data && k.begin < k.end; k.begin++) {
        const spr_complex value = spri_shifted(spri_value_at(a, k.begin), shift);
        const spr_complex x = spri_read(in->x, spri_column_at(a, k.begin));
        const spr_complex product = spri_complex_of(value.real * x.real - value.imag * x.imag,
                                                    value.real * x.imag + value.imag * x.real);
        const double term = spri_magnitude(product);
        r = spri_complex_of(r.real - product.real, r.imag - product.imag);
        other_terms += term < largest_term ? term : largest_term;
        largest_term = spri_larger(term, largest_term);
    }
    if (in->is_exact && in->x.data)
        r = spri_exact_residual(in, row, shift, b);
    const bool is_penalty = other_terms < SPRI_PENALTY_SHARE * largest_term;
    const double dropped = spri_larger(in->dropped, in->is_exact && is_penalty ? DBL_EPSILON : 0);
    const double terms = largest_term + other_terms;
    const double size = terms + spri_magnitude(b);
    const spr_complex plain = spri_shifted(r, in->plain_shift - shift);
    const spr_complex stored = spri_magnitude(r) > dropped * size ? r : spri_complex_of(0, 0);
    spri_write(in->r, row, stored);
    totals->sums[SPRI_RESIDUAL_PLAIN] += spri_squared_modulus(plain);
    totals->sums[SPRI_RESIDUAL_SCALED] += spri_squared_modulus(r);
    totals->sums[SPRI_RESIDUAL_TERMS] += terms * terms;
    totals->sums[SPRI_RESIDUAL_COUPLED] += is_penalty ? 0 : spri_squared_modulus(r);
    totals->sums[SPRI_RESIDUAL_COUPLED_TERMS] += is_penalty ? 0 : size * size;
    if (spri_magnitude(r) > in->settled * size) {
        totals->sums[SPRI_RESIDUAL_UNSETTLED] += spri_squared_modulus(r);
        totals->sums[SPRI_RESIDUAL_UNSETTLED_TERMS] += other_terms * other_terms;
    }
    spri_raise(totals, SPRI_RESIDUAL_LARGEST_PLAIN, spri_magnitude(plain));
    spri_raise(totals, SPRI_RESIDUAL_LARGEST_STORED, spri_magnitude(stored));
    spri_raise(totals, SPRI_RESIDUAL_WORST_SHARE,
               spri_magnitude(r) / spri_larger(size, in->least_size));
    spri_flag(totals, SPRI_RESIDUAL_NOT_FINITE, !spri_is_finite(r), row);
}

/* r = |B| |y| / y_largest, with y's signs and scattered weights, where B is A as an engine has it:
 * scaled and permuted. With no y, it is all ones, and the signs are scattered too. */
typedef struct spri_probe_args {
    spr_matrix_view a;
    const int32_t *row_shifts;
    const int32_t *col_shifts;
    spri_indices old_of_new_row;
    spri_indices new_of_old_col;
    spri_vector y;
    double y_largest;
    spri_vector r;
    int seed;
} spri_probe_args;

SPRI_FOR_EACH(form_probe, spri_probe_args, i) {
    const spr_matrix_view *a = &in->a;
    const int64_t row = spri_mapped(in->old_of_new_row, i);
    double sum = 0;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const int64_t col = spri_column_at(a, k.begin);
        const int shift = spri_shift_at(in->row_shifts, row) + spri_shift_at(in->col_shifts, col);
        const double weight =
            in->y.data ? spri_magnitude(spri_read(in->y, spri_mapped(in->new_of_old_col, col))) /
                             in->y_largest
                       : 1;
        sum += weight * spri_magnitude(spri_shifted(spri_value_at(a, k.begin), shift));
    }
    const double weight = spri_scattered(i, in->seed);
    const double sign = in->y.data ? spri_read(in->y, i).real : weight;
    spri_write(in->r, i, spri_complex_of(copysign(sum * weight, sign), 0));
}

#endif
