/* What A's entries show of errors that an iteration would not notice. loops/islands.h explains. */
#ifndef SPRI_SOLVE_DRIVER_ISLANDS_H
#define SPRI_SOLVE_DRIVER_ISLANDS_H

#include "solve/driver/problem.h"

typedef struct spri_weakness {
    /* The ratio of the largest row that sums to about zero to the smallest row; at least 1. */
    double contrast;
    /* A lower bound on the condition: mostly an island's size over its anchoring. It is infinite
     * if an island has no anchoring. */
    double looseness;
} spri_weakness;

/* `is_even` says that the rows are of about one size. */
spr_status spri_find_weakness(const spri_problem *problem, const spri_system *system, bool is_even,
                              spri_weakness *found, spr_error *error);

#endif
