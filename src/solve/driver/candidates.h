/* Which solvers to try, and in what order. */
#ifndef SPRI_SOLVE_DRIVER_CANDIDATES_H
#define SPRI_SOLVE_DRIVER_CANDIDATES_H

#include "solve/driver/orderings.h"

typedef struct spri_candidate {
    spr_solver_kind kind;
    spr_preconditioner preconditioner;
    bool on_host;
    bool is_for_singular; /* tried once the matrix has proved singular, for any one solution */
} spri_candidate;

enum { SPRI_MAX_CANDIDATES = 12 };

typedef struct spri_candidates {
    spri_candidate list[SPRI_MAX_CANDIDATES];
    int count;
    int current;
    bool tries_multigrid; /* in its first iteration */
    spr_error singular;   /* the failure that proved it */
    char account[sizeof((spr_solve_report *)0)->account];
} spri_candidates;

/* Fails if the solver that was asked for cannot take the matrix. */
spr_status spri_list_candidates(spri_problem *problem, const spr_policy *policy,
                                spri_orderings *orderings, spri_candidates *candidates,
                                spr_error *error);

#endif
