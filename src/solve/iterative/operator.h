/* A linear operator on vectors. A and its preconditioners are all of this kind. */
#ifndef SPRI_SOLVE_ITERATIVE_OPERATOR_H
#define SPRI_SOLVE_ITERATIVE_OPERATOR_H

#include "solve/entries.h"

#include <stdlib.h>

/* The vectors that an operator takes and gives. */
typedef struct spri_space {
    spr_context *context;
    spr_type type;
    int64_t rows;
    const spr_ordering *ordering; /* that they are permuted by; may be NULL */
    int64_t calls;                /* that its plans expect; 0: many */
} spri_space;

/* What a multigrid needs to know beside A's entries. Each pointer but the first may be NULL. */
typedef struct spri_hints {
    spr_plan *plan;            /* of A */
    const int32_t *row_shifts; /* that scaled it */
    const int32_t *col_shifts;
    const spr_array *coordinates; /* these two are f64, packed and stored by row */
    const spr_array *near_null;
    int node_rows;
} spri_hints;

typedef struct spri_operator spri_operator;

typedef struct spri_operator_class {
    size_t size; /* of the operator's own state, which starts zeroed, and with an spri_operator */
    /* Takes the values of `a`, a CSR in the original order. Later calls bring the same pattern. */
    spr_status (*load)(spri_operator *self, const spr_matrix *a, spr_error *error);
    /* Only queues y = op x. */
    spr_status (*apply)(spri_operator *self, const spr_array *x, spr_array *y, spr_error *error);
    void (*release)(spri_operator *self); /* all but the state itself */
    /* May be NULL. It frees the plans, so that the next load makes them instead of updating them.
     */
    void (*unload)(spri_operator *self);
} spri_operator_class;

struct spri_operator {
    const spri_operator_class *class;
    spri_space space;
    spr_type storage;     /* of a product's values, as in spr_plan_options */
    bool is_definite;     /* a preconditioner must be Hermitian positive definite */
    const void *diagonal; /* if the operator is no more than this, a method may fuse it in */
    spri_hints hints;
    double condition; /* of A, if a preconditioner has an estimate; else 0 */
};

extern const spri_operator_class spri_product_class, spri_identity_class, spri_jacobi_class,
    spri_block_jacobi_class, spri_fsai_class, spri_multigrid_class;

static inline spr_status spri_operator_create(spri_operator like, spri_operator **op,
                                              spr_error *error) {
    *op = calloc(1, like.class->size);
    if (!*op)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    **op = like;
    return SPR_OK;
}

static inline void spri_operator_free(spri_operator *op) {
    if (op)
        op->class->release(op);
    free(op);
}

/* product.c. That of a loaded spri_product_class. */
spr_plan *spri_plan_of(const spri_operator *self);

/* Makes a plan for products in the space if `*plan` is NULL, or else updates it. */
spr_status spri_load_plan(const spri_space *space, const spr_matrix *matrix,
                          spr_operation operation, spr_type storage, spr_plan **plan,
                          spr_error *error);

#endif
