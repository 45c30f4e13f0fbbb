/* A linear operator on an engine's vectors. A and its preconditioners are all of this kind. */
#ifndef SPRI_SOLVE_OPERATOR_H
#define SPRI_SOLVE_OPERATOR_H

#include "solve/system.h"

#include <stdlib.h>

/* What an operator is made for. It outlives the operator. */
typedef struct spri_operand_space {
    const spri_system *system;
    const spr_solve_options *options;
    const spr_ordering *ordering; /* of the vectors; NULL leaves the order as it is */
    const int32_t *row_shifts;    /* that scaled the matrix; NULL if it is as it was given */
    const int32_t *col_shifts;
    bool is_definite; /* a preconditioner must be Hermitian positive definite */
} spri_operand_space;

typedef struct spri_operator spri_operator;

typedef struct spri_operator_class {
    size_t size; /* of the operator's own state, which starts zeroed, and with an spri_operator */
    /* Takes the values of `a`, a scaled CSR in the original order. Later calls bring the same
     * pattern. */
    spr_status (*load)(spri_operator *self, const spr_matrix *a, spr_error *error);
    /* Only queues y = op x. */
    spr_status (*apply)(spri_operator *self, const spr_array *x, spr_array *y, spr_error *error);
    void (*release)(spri_operator *self); /* all but the state itself */
} spri_operator_class;

struct spri_operator {
    const spri_operator_class *class;
    const spri_operand_space *space;
    const void *diagonal; /* if the operator is no more than this, a method may fuse it in */
};

extern const spri_operator_class spri_product_class, spri_identity_class, spri_jacobi_class,
    spri_block_jacobi_class, spri_fsai_class, spri_own_preconditioner_class;

/* Makes `*op` if it is NULL, and loads it. Free it even if this fails. */
static inline spr_status spri_operator_load(const spri_operator_class *class,
                                            const spri_operand_space *space, const spr_matrix *a,
                                            spri_operator **op, spr_error *error) {
    if (!*op) {
        *op = calloc(1, class->size);
        if (!*op)
            return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
        **op = (spri_operator){class, space, NULL};
    }
    return class->load(*op, a, error);
}

static inline void spri_operator_free(spri_operator *op) {
    if (op)
        op->class->release(op);
    free(op);
}

/* product.c. Makes a plan for products in the space's order if `*plan` is NULL, or else updates it.
 */
spr_status spri_load_plan(const spri_operand_space *space, const spr_matrix *matrix,
                          spr_operation operation, spr_type storage, spr_plan **plan,
                          spr_error *error);

#endif
