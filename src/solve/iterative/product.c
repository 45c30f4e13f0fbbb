/* A itself as an operator. */
#include "solve/iterative/operator.h"

typedef struct product {
    spri_operator base;
    spr_plan *plan;
} product;

spr_plan *spri_plan_of(const spri_operator *self) {
    return ((const product *)self)->plan;
}

spr_status spri_load_plan(const spri_space *space, const spr_matrix *matrix,
                          spr_operation operation, spr_type storage, spr_plan **plan,
                          spr_error *error) {
    if (*plan)
        return spr_plan_update(*plan, matrix, NULL, error);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.operation = operation;
    options.type = space->type;
    options.storage = storage;
    options.calls = space->calls;
    const spr_status status = spr_plan_create(matrix, space->ordering, &options, NULL, plan, error);
    spr_plan_trim(*plan);
    return status;
}

static spr_status load(spri_operator *base, const spr_matrix *a, spr_error *error) {
    return spri_load_plan(&base->space, a, SPR_NO_TRANSPOSE, base->storage,
                          &((product *)base)->plan, error);
}

static spr_status apply(spri_operator *base, const spr_array *x, spr_array *y, spr_error *error) {
    return spr_plan_multiply(((product *)base)->plan, SPR_PERMUTED_ORDER, 1, x, 0, y, error);
}

static void release(spri_operator *base) {
    spr_plan_free(((product *)base)->plan);
    ((product *)base)->plan = NULL;
}

const spri_operator_class spri_product_class = {sizeof(product), load, apply, release, release};
