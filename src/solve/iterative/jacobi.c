/* The diagonal preconditioners: the inverse of A's diagonal, and the identity. */
#include "solve/iterative/loops/diagonals.h"
#include "solve/iterative/operator.h"

typedef struct jacobi {
    spri_operator base;
    spr_array *inverse;
} jacobi;

static spr_status load(spri_operator *base, const spr_matrix *a, spr_error *error) {
    jacobi *self = (jacobi *)base;
    const spri_space *space = &base->space;
    if (!self->inverse)
        SPRI_TRY(
            spri_create_vector(space->context, space->type, space->rows, &self->inverse, error));
    base->diagonal = spr_array_data(self->inverse);
    const spri_invert_diagonal_args arguments = {
        .a = spr_matrix_get_view(a),
        .old_of_new = spri_map_in(space->ordering, SPR_ROWS, SPR_OLD_OF_NEW),
        .is_identity = base->class == &spri_identity_class,
        .is_definite = base->is_definite,
        .inverse = spri_vector_of(self->inverse)};
    return spri_queue_invert_diagonal(space->context, space->rows, arguments, error);
}

static spr_status apply(spri_operator *base, const spr_array *x, spr_array *y, spr_error *error) {
    const spr_array_view from = spr_array_get_view(x);
    return spri_queue_multiply_diagonal(
        base->space.context, from.rows,
        (spri_multiply_diagonal_args){from.type, base->diagonal, from.data, spr_array_data(y)},
        error);
}

static void release(spri_operator *base) {
    spr_array_free(((jacobi *)base)->inverse);
}

const spri_operator_class spri_identity_class = {sizeof(jacobi), load, apply, release, NULL};
const spri_operator_class spri_jacobi_class = {sizeof(jacobi), load, apply, release, NULL};
