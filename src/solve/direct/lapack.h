/* LAPACK's tridiagonal LU, in f64 or complex f64. `bands` is five arrays of n values: the lower,
 * main and upper diagonals by row, and room for the fill and the pivots. */
#ifndef SPRI_SOLVE_DIRECT_LAPACK_H
#define SPRI_SOLVE_DIRECT_LAPACK_H

#include "core/error.h"

spr_status spri_lapack_factorise(spr_type type, int n, void *bands, spr_error *error);
void spri_lapack_solve(spr_type type, int n, void *bands, void *x);

#endif
