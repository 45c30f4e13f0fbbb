/* Passes on a matrix's diagonals, for Jacobi's preconditioner and the tridiagonal solver. */
#ifndef SPRI_SOLVE_PASSES_DIAGONALS_H
#define SPRI_SOLVE_PASSES_DIAGONALS_H

#include "solve/passes/vectors.h"

/* The diagonal entry, or the size of the row where that entry is too small to divide by. */
SPRI_PORTABLE spr_complex spri_safe_diagonal(const spr_matrix_view *a, int64_t row) {
    const double negligible = 1e-6; /* below any that a scaled definite matrix has */
    const spr_complex diagonal = spri_entry_at(a, row, row);
    const double largest = spri_largest_in_row(a, row);
    return spri_magnitude(diagonal) > negligible * largest
               ? diagonal
               : spri_complex_of(largest > 0 ? largest : 1, 0);
}

typedef struct spri_invert_diagonal_pass {
    spr_matrix_view a;
    spri_indices old_of_new;
    bool is_identity; /* gives ones */
    bool is_definite; /* inverts magnitudes */
    spri_vector inverse;
} spri_invert_diagonal_pass;

SPRI_PASS(invert_diagonal, i) {
    spr_complex d = pass->is_identity
                        ? spri_complex_of(1, 0)
                        : spri_safe_diagonal(&pass->a, spri_mapped(pass->old_of_new, i));
    if (pass->is_definite)
        d = spri_complex_of(spri_magnitude(d), 0);
    const double squared = spri_squared_modulus(d);
    spri_write(pass->inverse, i,
               d.imag == 0 ? spri_complex_of(1 / d.real, 0)
                           : spri_complex_of(d.real / squared, -d.imag / squared));
}

/* y = diag(d) x. */
typedef struct spri_multiply_diagonal_pass {
    spr_type type;
    const void *d;
    const void *x;
    void *y;
} spri_multiply_diagonal_pass;

SPRI_PASS(multiply_diagonal, i) {
    const spr_complex d = spri_load_value(pass->type, pass->d, i);
    const spr_complex x = spri_load_value(pass->type, pass->x, i);
    spri_store_value(
        pass->type, pass->y, i,
        spri_complex_of(d.real * x.real - d.imag * x.imag,
                        spri_is_complex(pass->type) ? d.real * x.imag + d.imag * x.real : 0));
}

/* The lower, main and upper diagonals of the permuted matrix, one after another. */
typedef struct spri_take_bands_pass {
    spr_matrix_view a;
    spri_indices old_of_new;
    spri_vector bands;
} spri_take_bands_pass;

SPRI_PASS(take_bands, i) {
    const int64_t n = pass->a.rows;
    for (int64_t j = i - 1; j <= i + 1; j++)
        spri_write(pass->bands, (j - i + 1) * n + i,
                   j < 0 || j >= n ? spri_complex_of(0, 0)
                                   : spri_entry_at(&pass->a, spri_mapped(pass->old_of_new, i),
                                                   spri_mapped(pass->old_of_new, j)));
}

#endif
