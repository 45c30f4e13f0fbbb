/* Finding out that a matrix is singular, or nearly so, whatever its scaling. */
#ifndef SPRI_SOLVE_DRIVER_CONDITION_H
#define SPRI_SOLVE_DRIVER_CONDITION_H

#include "solve/driver/setup.h"

/* Past the first, x may have under five good digits. Past the second, rounding in A's entries could
 * make it singular. */
#define SPRI_ILL_CONDITION 1e11
#define SPRI_SINGULAR_CONDITION 1e15

/* For a square matrix. An iterative engine needs the `effort` to spend on each of a few solves, and
 * if that is not enough the estimate is infinite. */
spr_status spri_estimate_condition(spri_engine *engine, const spri_effort *effort,
                                   double *condition, spr_error *error);

/* Sets the condition of a small matrix's iteration, which has just taken `iterations`, once. */
spr_status spri_probe_iteration(spri_setup *setup, int64_t iterations, spr_error *error);

#endif
