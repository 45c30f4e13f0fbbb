/* One right-hand side's x, and its residual recomputed from A as it was given. */
#ifndef SPRI_SOLVE_DRIVER_RESIDUAL_H
#define SPRI_SOLVE_DRIVER_RESIDUAL_H

#include "solve/driver/setup.h"

/* A column of b and of x, on the set-up's context and of its system's type. */
typedef struct spri_column {
    spri_vector b;
    spri_vector x; /* starts as the guess, or as 0 */
    bool has_guess;
    bool is_single; /* x is to be rounded to single precision */
} spri_column;

/* Sizes are 2-norms, relative to b's. "Scaled" is in the units of the scaled matrix. */
typedef struct spri_residual {
    const spri_setup *setup;
    spri_column column;
    spr_array *r;
    spri_residual_args args; /* its `settled` and `dropped` are the user's to set */
    double b_norm;
    double scaled_b_norm;
    double b_largest;
    double x_largest;

    double relative;
    double backward_error; /* normwise */
    double scaled;
    double scaled_terms;   /* of |A| |x| */
    double coupled;        /* |r| / (|A| |x| + |b|), without the penalty rows */
    double unsettled;      /* the scaled residual of the rows that are not settled */
    double row_error;      /* the same against those rows' own terms; see residual.c */
    double worst_row;      /* one row against its own terms; 0 for a definite matrix */
    double largest_stored; /* in r; 0 if nothing is left to correct */
    spr_array *kept;       /* an earlier x, or NULL */
} spri_residual;

/* The worst of each over the columns so far. Starts zeroed. */
typedef struct spri_accuracy {
    double relative_residual;
    double backward_error;
    double scaled_residual;
    int64_t iterations;
    bool misses_tolerance; /* but is as near as rounding x allows */
    bool is_undetermined;  /* x is as good as a factorisation's, but its error is unknown */
} spri_accuracy;

/* Row i is "settled" once |r_i| <= SPRI_SETTLED_SHARE * tolerance * (|b_i| + sum |a_ij x_j|). The
 * share leaves room for all rows together to meet the tolerance. Summing a row rounds some tens of
 * times, so the tolerance is never under that many epsilons. */
#define SPRI_SETTLED_SHARE 0.1
enum { SPRI_ROUNDINGS_IN_A_ROW = 40 };

/* By default x is accepted if its estimated error, relative to its largest entry, is under the
 * first of these. Corrections aim for the second, as the estimate may be low. */
static inline double spri_accurate_for(spri_column column) {
    return column.is_single ? 1e-3 : 1e-5;
}

static inline double spri_aim_for(spri_column column) {
    return column.is_single ? 1e-4 : 1e-7;
}

static inline double spri_epsilon_of(spri_column column) {
    return column.is_single ? FLT_EPSILON : DBL_EPSILON;
}

/* Checks b and the guess, and measures. If b is zero, it leaves `b_norm` at 0. Close it even if
 * this fails. */
spr_status spri_residual_open(const spri_setup *setup, spri_column column, double settled,
                              spri_residual *self, spr_error *error);
void spri_residual_close(spri_residual *self);
spr_status spri_measure_residual(spri_residual *self, spr_error *error);

/* The same, but it zeroes r in the settled rows. Their rounding errors would otherwise dominate the
 * next correction. */
spr_status spri_drop_settled_rows(spri_residual *self, spr_error *error);

/* From here on, residuals are exact and x stays in double precision, so that corrections can go
 * below rounding. spri_round_x ends that, and measures the x that the caller gets. */
spr_status spri_unround_x(spri_residual *self, spr_error *error);
spr_status spri_round_x(spri_residual *self, spr_error *error);

/* Keeps a copy of x; and finds how far x has since moved, over x's largest. */
spr_status spri_keep_x(spri_residual *self, spr_error *error);
spr_status spri_measure_change(const spri_residual *self, double *change, spr_error *error);

/* Has the engine solve for r. spri_correct_x then adds its answer to x, and measures again. */
spr_status spri_solve_for_residual(const spri_residual *self, spri_effort *effort,
                                   spr_error *error);
spr_status spri_correct_x(spri_residual *self, spr_error *error);

/* |A^H r| / |A| in the Frobenius norm, scaled and relative as the sizes above are. Host only. */
spr_status spri_measure_gradient(const spri_residual *self, double *gradient, spr_error *error);

#endif
