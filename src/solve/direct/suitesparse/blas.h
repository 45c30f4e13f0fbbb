/* Guarding against the ways of OpenBLAS, where that is the BLAS under SuiteSparse. */
#ifndef SPRI_SOLVE_DIRECT_SUITESPARSE_BLAS_H
#define SPRI_SOLVE_DIRECT_SUITESPARSE_BLAS_H

#include "core/error.h"

spr_status spri_blas_prepare(spr_error *error);

/* These go round each call that may reach the BLAS. */
void spri_blas_enter(void);
void spri_blas_leave(void);

#endif
