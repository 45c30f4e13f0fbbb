/* Running a Krylov method on two operators. */
#ifndef SPRI_SOLVE_ITERATIVE_KRYLOV_H
#define SPRI_SOLVE_ITERATIVE_KRYLOV_H

#include "solve/iterative/iteration.h"
#include "solve/iterative/operator.h"

typedef struct spri_krylov spri_krylov;

/* What one run is asked for, and what came of it. */
typedef struct spri_effort {
    double reduction; /* of the residual, to aim at */
    int64_t iteration_limit;
    bool may_give_up; /* before the limit, if it is far too slow to converge by then */
    int breakdowns;   /* of earlier runs */
    /* If not 0, r is the true residual of the run before, times this, and cg may go on in the
     * direction that it had. */
    double resumed_scale;
    bool waits_each_time; /* so that a device applies no operator past the last iteration */
    /* If set, is told of the iterations after the first `told`, and of the share of the digits
     * wanted that the residual has gained. Its failure ends the run. */
    spr_status (*observe)(const void *user, const spri_iteration *state, int64_t told, double share,
                          spr_error *error);
    const void *user;

    int64_t iterations;
    spri_outcome outcome;
    bool has_gained; /* the iteration's own residual is smaller than it was */
} spri_effort;

/* `a` and its preconditioner `m` share a space, which `r` and `x` are in. All four stay the
 * caller's. `restart` is for gmres, and 0 is its default. Free `*krylov` even if this fails. */
spr_status spri_krylov_create(spr_solver_kind kind, int restart, spri_operator *a, spri_operator *m,
                              spr_array *r, spr_array *x, spri_krylov **krylov, spr_error *error);
void spri_krylov_free(spri_krylov *krylov);

/* Solves A x = r from x = 0, and may overwrite r. */
spr_status spri_krylov_run(spri_krylov *krylov, spri_effort *effort, spr_error *error);

#endif
