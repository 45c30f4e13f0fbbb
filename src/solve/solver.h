#ifndef SPRI_SOLVE_SOLVER_H
#define SPRI_SOLVE_SOLVER_H

#include "solve/engine.h"

enum { SPRI_MAX_CANDIDATES = 6 };

typedef struct spri_candidate {
    spr_solver_kind kind;
    bool on_host;
} spri_candidate;

typedef struct spri_named_ordering {
    spr_ordering *ordering; /* NULL leaves the order as it is */
    const char *method;     /* static */
} spri_named_ordering;

/* Of the matrix as given. A row is the first such, or -1. */
typedef struct spri_survey {
    double norm;
    int64_t unsymmetric_row;
    int64_t not_positive_row;
    int64_t zero_row;
    bool may_be_definite; /* symmetric, with a positive diagonal */
    bool is_dominant;     /* strictly, by rows, and so regular */
    bool has_good_pivots; /* on the diagonal, in most rows */
    int64_t bandwidth;
    int64_t most_off_diagonal;
} spri_survey;

struct spr_solver {
    spr_solve_options options; /* its pointers lead into the solver, or are static */
    spr_reorder_options reorder;
    spr_ordering *given;
    spri_workplace home;
    spri_workplace host; /* opened on demand, if home is a device */
    spri_survey survey;

    /* Those in line, from the one in use. */
    spri_candidate candidates[SPRI_MAX_CANDIDATES];
    int candidate_count;
    int current;
    spri_named_ordering straightening; /* that makes the matrix tridiagonal */
    spri_named_ordering for_fill;      /* once found */
    bool pivots_on_diagonal;

    spri_named_ordering in_use; /* one of those, or found for the engine */
    spri_engine *engine;
    char account[1024];
};

static inline bool spri_is_iterative(spr_solver_kind kind) {
    return kind == SPR_SOLVER_CG || kind == SPR_SOLVER_BICGSTAB;
}

/* solver.c. Adds a sentence to the account. */
void spri_recount(spr_solver *solver, const char *format, ...) SPRI_PRINTF(2);
spr_status spri_host_workplace(spr_solver *solver, const spr_policy *policy,
                               const spri_workplace **place, spr_error *error);

spr_status spri_read_policy(const spr_policy *given, spr_policy *policy, spr_error *error);

/* Starts the current candidate, or the next that can be, if none has been. */
spr_status spri_ensure_engine(spr_solver *solver, const spr_policy *policy, spr_error *failure);

/* Moves on from the current candidate, which met `failure`, if another could do better. Else
 * returns that failure. */
spr_status spri_fall_back(spr_solver *solver, const spr_error *failure);

/* Gives the caller the last failure. */
spr_status spri_pass_on(const spr_error *failure, spr_error *error);

/* candidates.c */
spr_status spri_list_candidates(spr_solver *solver, const spr_policy *policy, spr_error *error);

/* orderings.c. Each finds what it can, once. `method` stays NULL if none straightens the matrix. */
spr_status spri_find_straightening(spr_solver *solver, const spr_policy *policy, spr_error *error);
spr_status spri_order_for_fill(spr_solver *solver, const spr_policy *policy, int64_t *fill,
                               spr_error *error);
spr_status spri_order_for(spr_solver *solver, spr_solver_kind kind, const spri_workplace *place,
                          const spr_policy *policy, spr_error *error);

/* refine.c. x = the engine's inverse of r, both in the original order. */
spr_status spri_invert(const spr_solver *solver, spr_array *r, spri_effort *effort, spr_array **x,
                       spr_error *error);

/* condition.c */
spr_status spri_check_regular(const spr_solver *solver, spr_error *error);

/* One column of b and of x, which starts at 0, on the engine's workplace and of its type. */
typedef struct spri_column {
    void *b;
    void *x;
    int64_t stride;
    bool is_single; /* x will be rounded to single precision */
    spri_progress progress;
} spri_column;

/* refine.c. Raises the report's errors and iterations to this column's. */
spr_status spri_solve_column(const spr_solver *solver, spri_column column, spr_solve_report *report,
                             spr_error *error);

#endif
