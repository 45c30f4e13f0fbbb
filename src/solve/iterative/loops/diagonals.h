/* The loops of Jacobi's preconditioner. */
#ifndef SPRI_SOLVE_ITERATIVE_LOOPS_DIAGONALS_H
#define SPRI_SOLVE_ITERATIVE_LOOPS_DIAGONALS_H

#include "solve/entries.h"

typedef struct spri_invert_diagonal_args {
    spr_matrix_view a;
    spri_indices old_of_new;
    bool is_identity; /* gives ones */
    bool is_definite; /* inverts magnitudes */
    spri_vector inverse;
} spri_invert_diagonal_args;

SPRI_FOR_EACH(invert_diagonal, spri_invert_diagonal_args, i) {
    spr_complex d = in->is_identity ? spri_complex_of(1, 0)
                                    : spri_safe_diagonal(&in->a, spri_mapped(in->old_of_new, i));
    if (in->is_definite)
        d = spri_complex_of(spri_magnitude(d), 0);
    const double squared = spri_squared_modulus(d);
    spri_write(in->inverse, i,
               d.imag == 0 ? spri_complex_of(1 / d.real, 0)
                           : spri_complex_of(d.real / squared, -d.imag / squared));
}

/* y = diag(d) x. */
typedef struct spri_multiply_diagonal_args {
    spr_type type;
    const void *d;
    const void *x;
    void *y;
} spri_multiply_diagonal_args;

SPRI_FOR_EACH(multiply_diagonal, spri_multiply_diagonal_args, i) {
    const spr_complex d = spri_load_value(in->type, in->d, i);
    const spr_complex x = spri_load_value(in->type, in->x, i);
    spri_store_value(
        in->type, in->y, i,
        spri_complex_of(d.real * x.real - d.imag * x.imag,
                        spri_is_complex(in->type) ? d.real * x.imag + d.imag * x.real : 0));
}

#endif
