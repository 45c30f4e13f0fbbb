/* What each kind of solver implements: an approximate inverse of the scaled, permuted matrix.
 * Checking and refining its answers is refine.c's job. */
#ifndef SPRI_SOLVE_ENGINE_H
#define SPRI_SOLVE_ENGINE_H

#include "core/progress.h"
#include "solve/operator.h"

/* Where a run of an iteration stands in the whole solve, for the caller's monitor. */
typedef struct spri_watch {
    spri_progress progress;
    int64_t column;
    int64_t iterations; /* before this run */
    double residual;    /* the relative residual that it starts from */
} spri_watch;

/* One application of an engine. Only iterative ones use it. */
typedef struct spri_effort {
    double reduction; /* of the residual, to aim at */
    int64_t iteration_limit;
    bool may_give_up; /* before the limit, if it is far too slow to converge by then */
    int breakdowns;   /* of earlier runs */
    /* If not 0, `in` is the true residual of the run before, times this, and cg may go on in the
     * direction that it had. */
    double resumed_scale;
    const spri_watch *watch; /* may be NULL */

    int64_t iterations;
    spri_outcome outcome;
    bool has_gained; /* the iteration's own residual is smaller than it was */
} spri_effort;

typedef struct spri_engine spri_engine;

typedef struct spri_engine_class {
    size_t size; /* of the engine's own state, which starts zeroed, and with an spri_engine */
    /* Takes the values of `a`, a scaled CSR in the original order with at least one row and column.
     * Later calls bring the same pattern, and keep what depends on that alone. After a failure the
     * engine can only be released. */
    spr_status (*load)(spri_engine *self, const spr_matrix *a, spr_error *error);
    /* From `in`, which it may overwrite, to `out`. */
    spr_status (*solve)(spri_engine *self, spri_effort *effort, spr_error *error);
    void (*release)(spri_engine *self); /* what `load` made */
} spri_engine_class;

struct spri_engine {
    const spri_engine_class *class;
    spr_solver_kind kind;
    spri_operand_space space;
    const spri_operator_class *preconditioner; /* for an iteration */
    bool pivots_on_diagonal;                   /* for lu: the ordering was made for that */
    spr_array *in;
    spr_array *out;
    int64_t rank;
};

extern const spri_engine_class spri_krylov_class, spri_tridiagonal_class;

/* suitesparse/, or no_suitesparse.c. */
extern const spri_engine_class spri_cholesky_class, spri_lu_class, spri_thin_lu_class,
    spri_qr_class;
extern const bool spri_has_direct_solvers;

#endif
