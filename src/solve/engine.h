/* What each kind of solver implements: an approximate inverse of the permuted matrix. Checking and
 * refining its answers is refine.c's job. */
#ifndef SPRI_SOLVE_ENGINE_H
#define SPRI_SOLVE_ENGINE_H

#include "core/progress.h"
#include "solve/workplace.h"
#include "spreorder/solve.h"

typedef struct spri_engine_request {
    spr_solver_kind kind;
    const spri_workplace *place; /* outlives the engine */
    const spr_matrix *permuted;  /* a CSR there, with at least one row and column */
    bool pivots_on_diagonal;     /* for lu: the ordering was made for that */
    double rank_tolerance;
    spr_type storage; /* of an iteration's copy of the values */
} spri_engine_request;

/* One application of an engine. Only iterative ones use it. */
typedef struct spri_effort {
    double reduction; /* of the residual, to aim at */
    int64_t iteration_limit;
    spri_progress progress;
    int64_t iterations;
    spri_outcome outcome;
} spri_effort;

/* Each engine's own state begins with this. */
typedef struct spri_engine {
    /* r and the new x are vectors of the workplace's type, in the permuted order. */
    spr_status (*apply)(struct spri_engine *self, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error);
    void (*release)(struct spri_engine *self); /* all but the engine itself */
    const spri_workplace *place;
    int64_t rank; /* for qr */
} spri_engine;

/* Once `*engine` is set it must be freed, even after a failure. */
typedef spr_status spri_engine_maker(const spri_engine_request *request, spri_engine **engine,
                                     spr_error *error);

spri_engine_maker spri_make_krylov, spri_make_tridiagonal, spri_make_cholesky, spri_make_lu,
    spri_make_qr;

/* Sets `*engine` to `size` zeroed bytes that begin with `base`. */
spr_status spri_engine_create(size_t size, spri_engine base, spri_engine **engine,
                              spr_error *error);
void spri_engine_free(spri_engine *engine);

/* suitesparse/, or no_suitesparse.c. */
extern const bool spri_has_direct_solvers;

#endif
