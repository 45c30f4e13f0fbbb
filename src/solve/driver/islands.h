/* What A's entries show of errors that an iteration would not notice. loops/islands.h explains. */
#ifndef SPRI_SOLVE_DRIVER_ISLANDS_H
#define SPRI_SOLVE_DRIVER_ISLANDS_H

#include "solve/driver/problem.h"

typedef struct spri_weakness {
    double contrast; /* between the stiffest rows that can float and the softest; at least 1 */
    double
        looseness; /* a least condition, mostly 1 over an anchoring; infinite if an island floats */
} spri_weakness;

/* `is_even` says that the rows are of about one size. */
spr_status spri_find_weakness(const spri_problem *problem, const spri_system *system, bool is_even,
                              spri_weakness *found, spr_error *error);

#endif
