/* Smoothed aggregation, after Vanek, Mandel and Brezina, as one V-cycle. docs/multigrid.md has the
 * method.
 *
 *   aggregates.c  groups a level's nodes, once
 *   transfer.c    makes the prolongation from them, for each set of values
 *   levels.c      makes each coarser matrix, and the plans
 *   cycle.c       runs through the levels
 *
 * The finest matrix stays in the caller's numbering, and only its plans and vectors are permuted.
 * Aggregates are numbered in the permuted order, so the coarser levels need no ordering. */
#ifndef SPRI_SOLVE_ITERATIVE_MULTIGRID_MULTIGRID_H
#define SPRI_SOLVE_ITERATIVE_MULTIGRID_MULTIGRID_H

#include "solve/iterative/operator.h"
#include "solve/kernels.h"

enum { SPRI_MOST_LEVELS = 16 };

/* The pattern of a CSR that is made here. */
typedef struct spri_pattern {
    spr_array *offsets;
    spr_array *cols;
    spr_matrix_view view;
} spri_pattern;

/* A prolongation comes from A, and a restriction from its transpose, unless A is Hermitian. */
typedef struct spri_side {
    spri_pattern strong; /* the ties of each node, and itself */
    spr_matrix *pattern; /* of the prolongation */
} spri_side;

typedef struct spri_level {
    spri_space space;
    int node_rows;
    /* All but the coarsest have these. */
    spri_pattern aggregates; /* nodes by aggregates */
    spr_matrix *members;     /* its transpose */
    spri_side sides[2];
    spr_matrix *product_patterns[2]; /* of A P and of R A P */
    spr_plan *prolongation;
    spr_plan *restriction;

    spr_plan *a;        /* the finest has the solver's instead */
    spr_array *weights; /* of the smoother */
    spr_array *inverse; /* of a coarsest level that is small enough */
    spr_array *r, *x;   /* the finest has the caller's instead */
    spr_array *work;
} spri_level;

typedef struct spri_multigrid {
    spri_operator base;
    int count;          /* of levels; 0 until they are found */
    int vectors;        /* that are near A's null space */
    double largest_row; /* sum of magnitudes, of the finest matrix */
    spr_ordering *of_fine_rows;
    spri_level levels[SPRI_MOST_LEVELS];
} spri_multigrid;

/* aggregates.c. `a` is the level's matrix or its transpose, and `near_null` has a row for each of
 * its own. */
spr_status spri_find_ties(const spri_level *level, const spr_matrix *a, const spr_array *near_null,
                          spri_pattern *strong, spr_array **ties, spr_error *error);
spr_status spri_find_aggregates(spri_level *level, const spr_array *ties, spr_error *error);
void spri_free_pattern(spri_pattern *pattern);
spr_status spri_transposed(const spr_matrix *a, spr_matrix **csr, spr_error *error);

/* transfer.c. The vectors of the finest level, in the units of its columns or of its rows. */
spr_status spri_start_near_null(spri_multigrid *self, const int32_t *shifts, spr_array **vectors,
                                spr_error *error);

/* Replaces `*near_null` with the coarser level's. */
spr_status spri_make_prolongation(spri_level *level, spri_side *side, const spr_matrix *a,
                                  bool is_hermitian, spr_array **near_null,
                                  spr_matrix **prolongation, spr_error *error);

/* On `*pattern`, which the first call finds. */
spr_status spri_multiply_on(spr_matrix **pattern, const spr_matrix *a, const spr_matrix *b,
                            spr_matrix **product, spr_error *error);

/* levels.c. An operator's `load`. */
spr_status spri_load_levels(spri_operator *base, const spr_matrix *a, spr_error *error);

static inline spr_type spri_real_type(spr_type type) {
    return spri_is_single(type) ? SPR_F32 : SPR_F64;
}

#endif
