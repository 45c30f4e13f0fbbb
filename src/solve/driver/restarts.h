/* Running an iteration until its residual is met and, by default, until x is accurate. */
#ifndef SPRI_SOLVE_DRIVER_RESTARTS_H
#define SPRI_SOLVE_DRIVER_RESTARTS_H

#include "solve/driver/residual.h"

/* What the rows that are not settled must reach together, for a solver of any kind. */
double spri_row_tolerance_of(const spri_setup *setup, spri_column column);

/* The arguments are those of spri_solve_column. */
spr_status spri_iterate(spri_setup *setup, spri_residual *residual, bool is_on_trial,
                        spri_watch watch, spri_accuracy *accuracy, spr_error *error);

#endif
