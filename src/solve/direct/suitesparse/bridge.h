/* Handing matrices and vectors to SuiteSparse, whose 64-bit interfaces take them in place. */
#ifndef SPRI_SOLVE_DIRECT_SUITESPARSE_BRIDGE_H
#define SPRI_SOLVE_DIRECT_SUITESPARSE_BRIDGE_H

#include "solve/direct/factors.h"
#include "solve/direct/suitesparse/blas.h"

#include <cholmod.h>

/* `a` in the factors' order, as a CSC of 64-bit indices and their type. Call it before any
 * factorisation, as it also readies the BLAS. */
spr_status spri_wide_csc(const spri_factors *factors, const spr_matrix *a, spr_matrix **csc,
                         spr_error *error);

void spri_cholmod_start(cholmod_common *common);
cholmod_sparse spri_cholmod_matrix(const spr_matrix *csc);
cholmod_dense spri_cholmod_vector(spr_array *vector);
spr_status spri_cholmod_failure(const cholmod_common *common, const char *library,
                                spr_error *error);

/* Copies a result, which is NULL after a failure, to `x`, and frees it. */
spr_status spri_cholmod_take(cholmod_dense *result, cholmod_common *common, spr_array *x,
                             spr_error *error);

#endif
