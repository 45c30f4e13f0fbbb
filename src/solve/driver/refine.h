/* Applying an engine until x is right, and judging whether it is. */
#ifndef SPRI_SOLVE_DRIVER_REFINE_H
#define SPRI_SOLVE_DRIVER_REFINE_H

#include "solve/driver/residual.h"

/* `is_on_trial` shortens an iteration's default limit. `watch` need only name the column and the
 * progress. After SPR_ERROR_NOT_CONVERGED, x and the accuracy are those of the last iterate. */
spr_status spri_solve_column(spri_setup *setup, spri_column column, bool is_on_trial,
                             spri_watch watch, spri_accuracy *accuracy, spr_error *error);

#endif
