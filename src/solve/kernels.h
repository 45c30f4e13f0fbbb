/* What a back end computes for the solvers. Nearly all of it is *passes*: a function of each index,
 * whose results are added up, and then a step on the totals. Host and device compile the same
 * functions, from system_passes.h and krylov_passes.h. */
#ifndef SPRI_SOLVE_KERNELS_H
#define SPRI_SOLVE_KERNELS_H

#include "formats/scalar.h"
#include "spreorder/matrix.h"

SPR_BEGIN_C

typedef enum spri_pass_kind {
    SPRI_CG_START,
    SPRI_CG_CURVATURE,
    SPRI_CG_RESIDUAL,
    SPRI_CG_DIRECTION,
    SPRI_BICGSTAB_START,
    SPRI_BICGSTAB_ALPHA,
    SPRI_BICGSTAB_HALF_STEP,
    SPRI_BICGSTAB_OMEGA,
    SPRI_BICGSTAB_FULL_STEP,
    SPRI_BICGSTAB_DIRECTION,
    SPRI_SYSTEM_PASS /* its `task` says which */
} spri_pass_kind;

typedef enum spri_system_task {
    SPRI_SURVEY,
    SPRI_MEASURE,
    SPRI_RESIDUAL,
    SPRI_CORRECT,
    SPRI_PROBE,
    SPRI_INVERT_DIAGONAL,
    SPRI_TAKE_BANDS
} spri_system_task;

enum { SPRI_MAXIMA = 8, SPRI_MAX_PARTS = 1024 };

/* Krylov passes use only the sums. Maxima start at 0. */
typedef struct spri_totals {
    double sums[2];
    double maxima[SPRI_MAXIMA];
} spri_totals;

typedef enum spri_outcome {
    SPRI_RUNNING,
    SPRI_CONVERGED,
    SPRI_AT_LIMIT,
    SPRI_NOT_POSITIVE,
    SPRI_BROKE_DOWN
} spri_outcome;

/* It lives where the passes run, so that iterations need nothing from the host. */
typedef struct spri_pass_state {
    spri_totals totals; /* of the last system pass */
    double rho;
    double alpha;
    double omega;
    double beta;
    double squared_residual;
    double squared_target;
    int64_t iterations;
    spri_outcome outcome;
    unsigned arrivals; /* 0 between passes */
} spri_pass_state;

typedef struct spri_pass {
    spri_pass_kind kind;
    spri_system_task task;
    int64_t count;
    spr_type type; /* of the vectors */
    spr_matrix_view a;
    /* Each pass says what it reads and writes. Only a system pass's x and b have a stride. */
    void *x, *b, *r, *p, *q, *z, *t, *shadow, *inverse_diagonal;
    int64_t stride;
    double scale;
    bool rounds_to_single;
    double reduction; /* of the residual, at which an iteration stops */
    int64_t iteration_limit;
    spri_pass_state *state;
    spri_totals *partials; /* room for SPRI_MAX_PARTS */
} spri_pass;

typedef struct spri_solve_kernels {
    /* Only queues the work. The totals are added in a fixed order. */
    spr_status (*run)(spr_context *context, const spri_pass *pass, spr_error *error);
    /* Overwrites x with the solution of at least 3 rows, which may be wrong if they are singular.
     * `bands` holds the lower, main and upper diagonals, each of `rows` values. */
    spr_status (*solve_tridiagonal)(spr_context *context, spr_type type, int rows,
                                    const void *bands, void *x, spr_error *error);
} spri_solve_kernels;

SPRI_PORTABLE void spri_raise(spri_totals *totals, int which, double value) {
    totals->maxima[which] = value > totals->maxima[which] ? value : totals->maxima[which];
}

SPRI_PORTABLE void spri_add_totals(spri_totals *totals, const spri_totals *more, bool with_maxima) {
    totals->sums[0] += more->sums[0];
    totals->sums[1] += more->sums[1];
    for (int i = 0; with_maxima && i < SPRI_MAXIMA; i++)
        spri_raise(totals, i, more->maxima[i]);
}

SPR_END_C
#endif
