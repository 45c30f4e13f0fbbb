#ifndef SPRI_SOLVE_DRIVER_OPTIONS_H
#define SPRI_SOLVE_DRIVER_OPTIONS_H

#include "core/error.h"
#include "spreorder/solve.h"

/* Checks a caller's options, and fills in those that its release lacks. `method` becomes a static
 * string, or NULL for auto; a preconditioner of the caller's becomes SPR_PRECONDITIONER_OWN. */
spr_status spri_read_solve_options(const spr_solve_options *given, spr_solve_options *options,
                                   spr_error *error);

spr_status spri_read_policy(const spr_policy *given, spr_policy *policy, spr_error *error);

#endif
