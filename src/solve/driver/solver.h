#ifndef SPRI_SOLVE_DRIVER_SOLVER_H
#define SPRI_SOLVE_DRIVER_SOLVER_H

#include "solve/driver/setup.h"

struct spr_solver {
    spri_problem problem;
    spri_orderings orderings;
    spri_candidates candidates;
    spri_setup
        *setup; /* of the current candidate; NULL after a failed update, until it is needed */
};

/* Sets up the current one of `candidates`, or the next that can be. */
spr_status spri_start_candidate(spr_solver *solver, spri_candidates *candidates,
                                const spr_policy *policy, spri_setup **setup, spr_error *failure);

/* Gives the caller the last failure, with advice. */
spr_status spri_pass_on(const spr_solver *solver, const spr_error *failure, spr_error *error);

#endif
