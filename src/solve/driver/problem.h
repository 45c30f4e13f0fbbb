/* What a solver was asked: the options, the matrix where it is needed, and what kind it is. */
#ifndef SPRI_SOLVE_DRIVER_PROBLEM_H
#define SPRI_SOLVE_DRIVER_PROBLEM_H

#include "solve/driver/system.h"

/* Of the matrix as given. A row is the first such, or -1. */
typedef struct spri_survey {
    double norm_exponent; /* log2 of the maximum norm, which may be past the range of a double */
    int64_t unsymmetric_row;
    int64_t not_positive_row;
    int64_t zero_row;
    bool may_be_definite; /* Hermitian, with a positive diagonal */
    bool has_lower;       /* entries below the diagonal */
    bool has_upper;
    bool has_good_pivots;     /* on the diagonal, in most rows */
    bool rows_sum_to_zero;    /* to rounding, so that it is singular */
    double dominance;         /* the most that a row's other entries weigh against its diagonal */
    double least_row_sum;     /* over the row's diagonal */
    double balanced_share;    /* of the rows, whose sum is small beside their diagonal */
    double contrast_exponent; /* log2 of the norm over the smallest of those */
    double squared_degrees;
    int64_t bandwidth;
    int64_t most_off_diagonal;
} spri_survey;

/* Zeroed before spri_problem_open, and never moved. */
typedef struct spri_problem {
    spr_solve_options options;   /* its pointers lead to what follows, or are static */
    spr_reorder_options reorder; /* less its pointers */
    int64_t calls;               /* that those expected */
    spr_ordering *given;
    spr_matrix *inverse;
    spr_array *coordinates, *near_null;
    bool expects_multigrid; /* so that its ordering is for few products */
    int node_rows;          /* the unknowns of a node; 0 until a multigrid may need them */
    spri_system home;
    spri_system host; /* opened on demand, if home is a GPU */
    spri_survey survey;
} spri_problem;

/* Close it even if this fails. */
spr_status spri_problem_open(const spr_matrix *matrix, const spr_solve_options *options,
                             const spr_policy *policy, spri_problem *problem, spr_error *error);
void spri_problem_close(spri_problem *problem);

/* The CPU context that the policy allows, or NULL. */
spr_context *spri_allowed_host(const spri_problem *problem, const spr_policy *policy);
spr_status spri_host_system(spri_problem *problem, const spr_policy *policy,
                            const spri_system **system, spr_error *error);

/* Other values for a problem's pattern. */
typedef struct spri_values {
    spr_matrix *home;
    spr_matrix *host; /* NULL if the host's system is not open */
    spri_survey survey;
} spri_values;

/* Checks and surveys `matrix`. Free the values even if this fails. */
spr_status spri_prepare_values(const spri_problem *problem, const spr_matrix *matrix,
                               const spr_policy *policy, spri_values *values, spr_error *error);

/* A second call undoes the first. It closes a host system that was opened in between. */
void spri_swap_values(spri_problem *problem, spri_values *values);
void spri_free_values(spri_values *values);

/* The share of a row that computing A may have left in a sum that should be 0. */
double spri_rounding_in_a_sum(spr_type type);

/* Strictly, by rows, and so regular. */
static inline bool spri_is_dominant(const spri_survey *survey) {
    return survey->dominance < 1 - 1e-6;
}

#endif
