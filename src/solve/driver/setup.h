/* One candidate, made ready to solve: its ordering, its scaling and its engine. */
#ifndef SPRI_SOLVE_DRIVER_SETUP_H
#define SPRI_SOLVE_DRIVER_SETUP_H

#include "solve/driver/candidates.h"
#include "solve/driver/engine.h"
#include "solve/driver/islands.h"
#include "solve/driver/scaling.h"

typedef struct spri_setup {
    const spri_problem *problem;
    spri_candidate candidate;
    const spri_system *system;
    spri_named_ordering order;
    spri_scaling scaling;
    spri_engine *engine;    /* NULL for a matrix with no rows or no columns */
    double condition;       /* an estimate, or 0 if there is none */
    spri_weakness weakness; /* for an iteration */
} spri_setup;

/* `*setup` is NULL after a failure. */
spr_status spri_setup_create(spri_problem *problem, spri_candidate candidate,
                             const spr_policy *policy, spri_orderings *orderings,
                             spri_setup **setup, spr_error *error);
void spri_setup_free(spri_setup *setup);

/* Takes the problem's new values. After a failure the set-up can only be freed. */
spr_status spri_setup_load(spri_setup *setup, const spr_policy *policy, spr_error *error);

/* Whether an iteration's matrix has an island that nothing anchors, and so is singular. */
static inline bool spri_floats(const spri_setup *setup) {
    return isinf(setup->weakness.looseness);
}

/* Whether x need only make the residual as small as it can be. */
static inline bool spri_is_least_squares(const spri_setup *setup) {
    return setup->candidate.kind == SPR_SOLVER_QR && !setup->candidate.is_for_singular &&
           (!setup->engine || spri_rank_of(setup->engine) < setup->system->view.rows);
}

#endif
