/* An approximate inverse of the scaled, permuted matrix: its factors, or a run of a Krylov method.
 * Checking and refining its answers is the job of refine.c and restarts.c. */
#ifndef SPRI_SOLVE_DRIVER_ENGINE_H
#define SPRI_SOLVE_DRIVER_ENGINE_H

#include "core/progress.h"
#include "solve/direct/factors.h"
#include "solve/driver/system.h"
#include "solve/iterative/krylov.h"

/* Zeroed but for the first four, and never moved. */
typedef struct spri_engine {
    const spri_system *system;
    const spr_solve_options *options;
    const spr_ordering *ordering; /* of its vectors; may be NULL */
    int node_rows;
    const int32_t *row_shifts; /* that scaled the matrix; NULL if it is as it was given */
    const int32_t *col_shifts;
    spr_array *in;
    spr_array *out;
    spri_factors *factors; /* either this, or the other three */
    spri_krylov *krylov;
    spri_operator *a;
    spri_operator *preconditioner;
} spri_engine;

/* Close the engine even if these fail. */
spr_status spri_engine_open_factors(spri_engine *engine, const spri_factors_class *class,
                                    spr_solver_kind kind, bool pivots_on_diagonal,
                                    spr_error *error);
spr_status spri_engine_open_iteration(spri_engine *engine,
                                      const spri_operator_class *preconditioner,
                                      spr_solver_kind kind, bool is_definite, spr_error *error);
void spri_engine_close(spri_engine *engine);

/* Takes the values of `a`, the scaled CSR in its original order. */
spr_status spri_engine_load(spri_engine *engine, const spr_matrix *a, spr_error *error);

/* From `in`, which it may overwrite, to `out`. Only an iteration uses `effort`. */
spr_status spri_engine_solve(spri_engine *engine, spri_effort *effort, spr_error *error);

/* z = M r, in the numbering and units of A as it was given. It overwrites `in` and `out`. */
spr_status spri_engine_precondition(spri_engine *engine, spri_vector r, spri_vector z,
                                    spr_error *error);

/* -1 for an iteration. */
static inline int64_t spri_rank_of(const spri_engine *engine) {
    return engine->factors ? engine->factors->rank : -1;
}

/* own_preconditioner.c. It needs the engine's scaling, as the caller knows nothing of that. */
extern const spri_operator_class spri_own_preconditioner_class;
void spri_attach_own_preconditioner(spri_operator *preconditioner, const spri_engine *engine);

/* Where a run of an iteration stands in the whole solve. */
typedef struct spri_watch {
    spri_progress progress;
    int64_t column;
    int64_t iterations; /* before this run */
    double residual;    /* the relative residual that it starts from */
    const spr_solve_options *options;
} spri_watch;

/* An effort's `observe` that tells the caller's monitor. Its `user` is an spri_watch. */
spr_status spri_tell_monitor(const void *user, const spri_iteration *state, int64_t told,
                             double share, spr_error *error);

#endif
