/* The smoother of a level, and the inverse of the coarsest. In a singular matrix, a row or a pivot
 * comes to nothing but rounding. Such a one counts as being of the finest matrix's size. */
#ifndef SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_LEVELS_H
#define SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_LEVELS_H

#include "solve/entries.h"

typedef struct spri_weights_args {
    spr_matrix_view a;
    spri_indices new_of_old;
    bool is_definite;
    double damping;
    double largest_row; /* 0 on the finest level */
    double negligible;
    spri_vector weights; /* with a real one for each part of a value */
    spri_vector scales;  /* which give A a unit diagonal, or are 0 */
} spri_weights_args;

enum { SPRI_LARGEST_ROW, SPRI_LARGEST_GAIN };

/* Under strong convection they would triple the iterations. */
SPRI_FOR_EACH(find_scales, spri_weights_args, row) {
    const double diagonal = in->is_definite ? fabs(spri_entry_at(&in->a, row, row).real) : 0;
    spri_write(in->scales, row,
               spri_complex_of(diagonal > in->negligible ? 1 / sqrt(diagonal) : 0, 0));
}

/* Jacobi by each row's sum of magnitudes, which converges on any definite matrix. The sum is taken
 * with a unit diagonal, or a stiff inclusion that has become one node would hardly move. */
SPRI_REDUCE(weigh_rows, spri_weights_args, row, 0, 2) {
    double sum = 0, scaled = 0, diagonal = 0;
    for (spri_range k = spri_entries_of_row(&in->a, row); k.begin < k.end; k.begin++) {
        const int64_t col = spri_column_at(&in->a, k.begin);
        const spr_complex value = spri_value_at(&in->a, k.begin);
        const double magnitude = fabs(value.real) + fabs(value.imag);
        sum += magnitude;
        scaled += magnitude * spri_read(in->scales, col).real;
        diagonal = col == row ? value.real : diagonal;
    }
    const double scale = spri_read(in->scales, row).real, bound = scale > 0 ? scaled / scale : sum;
    const double size = sum > in->negligible  ? copysign(bound, diagonal)
                        : in->largest_row > 0 ? in->largest_row
                                              : 1;
    const int parts = spri_is_complex(in->a.type) ? 2 : 1;
    for (int part = 0; part < parts; part++)
        spri_write(in->weights, parts * spri_mapped(in->new_of_old, row) + part,
                   spri_complex_of(in->damping / size, 0));
    spri_raise(totals, SPRI_LARGEST_ROW, sum);
    spri_raise(totals, SPRI_LARGEST_GAIN, sum > 0 ? 1 / spri_larger(bound, in->negligible) : 0);
}

/* x += weights (r - product). With no `product`, x = weights r, and r is copied to `work` too. */
typedef struct spri_relax_args {
    bool is_single;
    const void *weights, *r, *product;
    void *x, *work;
} spri_relax_args;

#define SPRI_RELAX(Real)                                                                           \
    do {                                                                                           \
        const Real weight = ((const Real *)in->weights)[i], r = ((const Real *)in->r)[i];          \
        if (in->product) {                                                                         \
            ((Real *)in->x)[i] += weight * (r - ((const Real *)in->product)[i]);                   \
        } else {                                                                                   \
            ((Real *)in->x)[i] = weight * r;                                                       \
            ((Real *)in->work)[i] = r;                                                             \
        }                                                                                          \
    } while (0)

SPRI_FOR_EACH(relax, spri_relax_args, i) {
    if (in->is_single)
        SPRI_RELAX(float);
    else
        SPRI_RELAX(double);
}

typedef struct spri_inverse_args {
    spr_matrix_view a;
    spri_indices new_of_old;
    double largest_row;
    double negligible;
    spr_complex *inverse; /* by column */
    spri_vector r, x;
    const spr_complex *before; /* a step of the elimination */
    int64_t pivot;
} spri_inverse_args;

SPRI_PORTABLE spr_complex spri_product_of(spr_complex a, spr_complex b) {
    return spri_complex_of(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
}

SPRI_FOR_EACH(spread_densely, spri_inverse_args, at) {
    const int64_t n = in->a.rows, col = spri_quotient(at, n), row = at - col * n;
    in->inverse[spri_mapped(in->new_of_old, col) * n + spri_mapped(in->new_of_old, row)] =
        spri_entry_at(&in->a, row, col);
}

/* A step of Gauss and Jordan's inversion. The matrices that multigrid suits need no pivoting. */
SPRI_FOR_EACH(eliminate, spri_inverse_args, at) {
    const int64_t n = in->a.rows, p = in->pivot, col = spri_quotient(at, n), row = at - col * n;
    const spr_complex pivot = in->before[p * n + p], one = {1, 0}, own = in->before[at];
    const double scale =
        spri_magnitude(pivot) > in->negligible ? 1 / spri_squared_modulus(pivot) : 0;
    const spr_complex through =
        spri_product_of(spri_product_of(row == p ? one : in->before[p * n + row],
                                        spri_complex_of(scale * pivot.real, -scale * pivot.imag)),
                        col == p ? one : in->before[col * n + p]);
    in->inverse[at] =
        row == p   ? (col == p && scale == 0 ? spri_complex_of(1 / in->largest_row, 0) : through)
        : col == p ? spri_complex_of(-through.real, -through.imag)
                   : spri_complex_of(own.real - through.real, own.imag - through.imag);
}

SPRI_REDUCE(measure_inverse, spri_inverse_args, row, 0, 1) {
    double sum = 0;
    for (int64_t col = 0; col < in->a.rows; col++)
        sum += spri_magnitude(in->inverse[col * in->a.rows + row]);
    spri_raise(totals, 0, sum);
}

SPRI_FOR_EACH(apply_inverse, spri_inverse_args, row) {
    spr_complex sum = {0, 0};
    for (int64_t col = 0; col < in->a.rows; col++) {
        const spr_complex term =
            spri_product_of(in->inverse[col * in->a.rows + row], spri_read(in->r, col));
        sum = spri_complex_of(sum.real + term.real, sum.imag + term.imag);
    }
    sum.imag = spri_is_complex(in->x.type) ? sum.imag : 0;
    spri_write(in->x, row, sum);
}

#endif
