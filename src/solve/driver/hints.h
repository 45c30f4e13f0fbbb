/* What a multigrid is told of a problem, or finds out. */
#ifndef SPRI_SOLVE_DRIVER_HINTS_H
#define SPRI_SOLVE_DRIVER_HINTS_H

#include "solve/driver/problem.h"

/* Checks the options' coordinates and near-null vectors, and replaces them with copies. */
spr_status spri_keep_hints(spri_problem *problem, spr_error *error);

/* Sets the problem's `node_rows`, unless it has them. */
spr_status spri_settle_node_rows(spri_problem *problem, spr_error *error);

#endif
