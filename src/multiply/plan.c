/* Making a plan, and what it tells of itself. */
#include "multiply/plan.h"

#include "analyze/kernels.h"
#include "core/sized.h"

#include <stdlib.h>

spr_status spri_resolve_plan_options(const spr_matrix *a, const spr_plan_options *given,
                                     spr_plan_options *options, spr_error *error) {
    *options = (spr_plan_options)SPR_PLAN_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(options, given, "spr_plan_options", error));
    if ((unsigned)options->kernel > SPR_KERNEL_WARP)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a kernel", (int)options->kernel);
    SPRI_TRY(spri_check_operation(options->operation, error));
    SPRI_TRY(spri_check_order(options->order, error));
    if (options->columns < 1)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a plan needs at least 1 column, not %" PRId64,
                         options->columns);
    if (options->calls < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a plan cannot expect %" PRId64 " calls",
                         options->calls);
    if (options->calls == 0)
        options->calls = INT64_MAX;
    if (options->type == SPR_TYPE_AUTO)
        options->type = spri_is_floating(a->type) ? a->type : SPR_F64;
    if (!spri_is_floating(options->type))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "products are computed in a floating-point type, not in %s",
                         spr_type_name(options->type));
    if (options->storage == SPR_TYPE_AUTO)
        options->storage = options->type;
    if (options->operation == SPR_CONJUGATE_TRANSPOSE && !spri_is_complex(options->type))
        options->operation = SPR_TRANSPOSE;
    if (!spri_find_arithmetic(options->storage, options->type))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a plan of %s cannot store its values in %s; only one of f64 can, in f32",
                         spr_type_name(options->type), spr_type_name(options->storage));
    return SPR_OK;
}

static spr_status build(const spr_matrix *matched, const spr_ordering *ordering,
                        const spr_plan_options *options, spri_plan_extras extras, spr_plan **result,
                        spr_error *error) {
    spr_plan *plan = *result = spri_new(sizeof *plan, error);
    if (!plan)
        return SPR_ERROR_MEMORY;
    spr_context *context = spri_context_retain(matched->context);
    *plan = (spr_plan){
        context,
        *options,
        extras,
        matched->rows,
        matched->cols,
        matched->nnz,
        .first.use = {options->operation, options->type, options->order, options->columns},
        .workspace.context = context};
    const spr_matrix csr = spri_as_csr(matched);
    if (extras.updatable)
        SPRI_TRY(spri_analyzers(context)->fingerprint(&csr, &plan->fingerprint, error));
    if (ordering)
        SPRI_TRY(spr_ordering_copy(ordering, context, &plan->ordering, error));
    plan->first.ordering = plan->ordering;
    SPRI_TRY(spri_matrix_cast(matched,
                              matched->type == SPR_PATTERN ? SPR_PATTERN : options->storage,
                              SPR_WIDTHS_AUTO, false, &plan->matrix, error));
    plan->csr_bytes = spr_matrix_bytes(plan->matrix);
    SPRI_TRY(spri_encode(plan, &plan->first, plan->matrix, error));
    return spri_reserve_scratch(plan, &plan->first, plan->options.type, options->columns, error);
}

spr_status spri_match_for_plan(const spri_call *call, const spr_matrix *matrix,
                               const spr_plan_options *options, spr_matrix **matched) {
    static const char *const OPERATIONS[] = {"the tuned kernel", "the cusparse kernel",
                                             "the warp kernel"};
    const unsigned layout = 1U << spri_layout_for(options->operation);
    const spri_implementations available = {
        OPERATIONS[options->kernel], options->kernel == SPR_KERNEL_TUNED ? layout : 0, layout};
    return spri_match(call, matrix, available, matched);
}

spr_status spri_plan_create(const spr_matrix *matrix, const spr_ordering *ordering,
                            const spr_plan_options *options, const spr_policy *policy,
                            spri_plan_extras extras, spr_plan **plan, spr_error *error) {
    spr_plan_options chosen;
    spri_call call;
    SPRI_TRY(spri_resolve_plan_options(matrix, options, &chosen, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    if (ordering)
        SPRI_TRY(spri_check_ordering_fits(matrix, ordering, SPR_BOTH_SIDES, error));

    spr_matrix *matched;
    SPRI_TRY(spri_match_for_plan(&call, matrix, &chosen, &matched));
    const spr_status status = build(matched, ordering, &chosen, extras, plan, error);
    spr_matrix_free(matched);
    if (status != SPR_OK) {
        spr_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

spr_status spr_plan_create(const spr_matrix *matrix, const spr_ordering *ordering,
                           const spr_plan_options *options, const spr_policy *policy,
                           spr_plan **plan, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(plan, error);
    SPRI_REQUIRE(matrix, error);
    return spri_plan_create(matrix, ordering, options, policy,
                            (spri_plan_extras){.updatable = true}, plan, error);
}

void spr_plan_free(spr_plan *plan) {
    if (!plan)
        return;
    spri_release_workspace(&plan->workspace);
    spri_free_encodings(plan);
    spri_release_binding(&plan->binding);
    spr_matrix_free(plan->matrix);
    spr_ordering_free(plan->ordering_for_many);
    spr_ordering_free(plan->ordering);
    spr_context_free(plan->context);
    free(plan);
}

spr_context *spr_plan_context(const spr_plan *plan) {
    return plan ? plan->context : NULL;
}

const spr_ordering *spr_plan_ordering(const spr_plan *plan) {
    return plan ? plan->ordering : NULL;
}

const char *spr_plan_encoding(const spr_plan *plan) {
    const spri_encoding *each = plan ? &plan->first : NULL;
    while (each && !each->multiplier)
        each = each->next;
    return each ? each->multiplier->encoding : "";
}

spr_plan_memory spr_plan_get_memory(const spr_plan *plan) {
    return plan ? spri_memory_of(plan) : (spr_plan_memory){0};
}
