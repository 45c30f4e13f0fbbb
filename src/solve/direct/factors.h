/* What a direct solver implements. */
#ifndef SPRI_SOLVE_DIRECT_FACTORS_H
#define SPRI_SOLVE_DIRECT_FACTORS_H

#include "solve/entries.h"

typedef struct spri_factors spri_factors;

typedef struct spri_factors_class {
    size_t size; /* of the solver's own state, which starts zeroed, and with an spri_factors */
    /* Factorises `a`, a CSR in the original order with at least one row and column. Later calls
     * bring the same pattern, and keep what depends on that alone. After a failure the factors can
     * only be released. */
    spr_status (*load)(spri_factors *self, const spr_matrix *a, spr_error *error);
    /* Both vectors are permuted. `b` may be overwritten. */
    spr_status (*solve)(spri_factors *self, spr_array *b, spr_array *x, spr_error *error);
    void (*release)(spri_factors *self); /* what `load` made */
} spri_factors_class;

struct spri_factors {
    const spri_factors_class *class;
    spr_solver_kind kind;
    spr_context *context;
    spr_type type;                /* of the factors and the vectors: f64, or complex f64 */
    const spr_ordering *ordering; /* may be NULL */
    bool pivots_on_diagonal;      /* for lu: the ordering was made for that */
    double rank_tolerance;        /* for qr, as in spr_solve_options */
    int64_t rank;                 /* which qr finds */
};

extern const spri_factors_class spri_tridiagonal_class;

/* suitesparse/, or no_suitesparse.c. */
extern const spri_factors_class spri_cholesky_class, spri_lu_class, spri_thin_lu_class,
    spri_qr_class;
extern const bool spri_has_direct_solvers;

#endif
