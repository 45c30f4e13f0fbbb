/* A matrix on one context. */
#ifndef SPRI_SOLVE_DRIVER_SYSTEM_H
#define SPRI_SOLVE_DRIVER_SYSTEM_H

#include "solve/driver/loops/islands.h"
#include "solve/driver/loops/residual.h"
#include "solve/driver/loops/scaling.h"
#include "solve/driver/loops/survey.h"
#include "solve/driver/loops/vectors.h"

/* Zeroed before spri_system_open. */
typedef struct spri_system {
    spr_context *context; /* kept alive by `a` */
    spr_matrix *a;        /* a CSR */
    spr_matrix_view view;
    spr_type type; /* in which x is checked, and A factorised: f64, or complex f64 */
} spri_system;

/* Close it even if this fails. */
spr_status spri_system_open(const spr_matrix *matrix, spr_context *context,
                            const spr_policy *policy, spri_system *system, spr_error *error);
void spri_system_close(spri_system *system);

/* The type of a plan for this matrix, and so of an iteration's vectors. */
spr_type spri_iteration_type(const spri_system *system);

/* Whether two lists of `count` indices, on the system's context, hold the same. */
spr_status spri_are_equal(const spri_system *system, int64_t count, spri_indices one,
                          spri_indices other, bool *equal, spr_error *error);

#endif
