/* A single product, through a plan that lasts one call. */
#include "formats/array.h"
#include "multiply/plan.h"

/* Single precision only if neither operand has more. */
static spr_type common_type(spr_type matrix, spr_type x) {
    const bool single =
        spri_is_single(spri_sum_type(x)) && (spri_is_single(matrix) || matrix == SPR_PATTERN);
    if (spri_is_complex(matrix) || spri_is_complex(x))
        return single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64;
    return single ? SPR_F32 : SPR_F64;
}

spr_status spr_multiply(const spr_matrix *matrix, const spr_array *x, const spr_policy *policy,
                        spr_array **y, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(y, error);
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(x, error);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = common_type(matrix->type, x->type);
    options.columns = spri_max(x->cols, 1);
    options.calls = 1;
    const spr_array_view shape = {options.type, x->storage, matrix->rows, x->cols, 0, NULL};
    spr_plan *plan = NULL;
    spr_array *moved = NULL;
    spr_array *typed = NULL;
    spr_array *product = NULL;
    spr_status status =
        spri_plan_create(matrix, NULL, &options, policy, (spri_plan_extras){0}, &plan, error);
    spr_plan_trim(plan);
    if (status == SPR_OK)
        status = spr_array_copy(x, plan->context, &moved, error);
    if (status == SPR_OK && x->type != options.type)
        status = spr_array_cast(moved, options.type, &typed, error);
    if (status == SPR_OK)
        status = spri_array_create(plan->context, shape, &product, error);
    if (status == SPR_OK)
        status = spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, typed ? typed : moved, 0, product,
                                   error);
    if (status == SPR_OK)
        status = spr_array_copy(product, x->context, y, error);
    spr_array_free(product);
    spr_array_free(typed);
    spr_array_free(moved);
    spr_plan_free(plan);
    return status;
}
