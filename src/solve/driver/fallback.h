/* Going down the list of candidates. */
#ifndef SPRI_SOLVE_DRIVER_FALLBACK_H
#define SPRI_SOLVE_DRIVER_FALLBACK_H

#include "solve/driver/candidates.h"

/* Moves on from the current candidate, which met `failure`, if another could do better. Else it
 * returns the failure, which it may reword. */
spr_status spri_fall_back(const spri_problem *problem, spri_candidates *candidates,
                          spr_error *failure);

/* Whether an iteration should give up early, as a factorisation follows or has gone before. */
bool spri_is_on_trial(const spri_candidates *candidates);

#endif
