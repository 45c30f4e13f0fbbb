/* Putting new values into a plan. */
#include "analyze/kernels.h"
#include "formats/match.h"
#include "multiply/loops/values.h"
#include "multiply/plan.h"

/* Where other pairs break at each update, as by rounding, finding them anew would never repay. */
enum { MOST_PAIRINGS = 3 };

static spr_status check_pattern(const spr_plan *plan, const spr_matrix *a, spr_error *error) {
    const spr_matrix csr = spri_as_csr(a);
    if (a->rows != plan->rows || a->cols != plan->cols || a->nnz != plan->nnz)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the plan multiplies by %" PRId64 " x %" PRId64 " with %" PRId64
                         " entries, but the new matrix gives %" PRId64 " x %" PRId64
                         " with %" PRId64,
                         plan->rows, plan->cols, plan->nnz, a->rows, a->cols, a->nnz);
    uint64_t fingerprint;
    SPRI_TRY(spri_analyzers(plan->context)->fingerprint(&csr, &fingerprint, error));
    if (fingerprint != plan->fingerprint)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the new matrix has its entries in other places; it needs a new plan");
    return SPR_OK;
}

/* Finds where each entry ends up, by sending its position along the way that its value went. */
static spr_status open_plan(spr_plan *plan, const spr_matrix *a, spr_error *error) {
    const spri_encoding *first = &plan->first;
    if (plan->workspace.is_captured &&
        (!first->format->opens_in_place || first->next || first->serves_transpose))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a CUDA graph has captured this plan's values, which %s before capturing "
                         "its products",
                         spri_is_open(plan)
                             ? "a loss of symmetry would move; make a plan of the new values"
                             : "its first update would move; update a plan once");
    SPRI_TRY(spri_wait_for_work(&plan->workspace, error));
    if (!plan->first.multiplier) {
        spr_matrix *old;
        SPRI_TRY(spri_recover_matrix(plan, &old, error));
        const spr_status status = spri_encode(plan, &plan->first, old, error);
        spr_matrix_free(old);
        SPRI_TRY(status);
    }
    spr_matrix like = spri_pattern_of(a);
    spr_matrix *pattern, *positions = NULL;
    SPRI_TRY(spri_matrix_create(&like, &pattern, error));
    like.type = spri_type_for_positions(a->nnz);
    spr_status status = spri_matrix_create(&like, &positions, error);
    if (status == SPR_OK)
        status =
            spri_formats(a->context)
                ->shift(a->context, spri_indices_of(spri_values(positions), a->nnz > INT32_MAX),
                        spri_no_map(), a->nnz, 0, error);
    if (status == SPR_OK)
        status = spri_open_slots(plan, &plan->first, positions,
                                 plan->openings < MOST_PAIRINGS ? spri_values(a) : NULL, error);
    spr_matrix_free(positions);
    if (status != SPR_OK) {
        spr_matrix_free(pattern);
        return status;
    }
    plan->openings++;
    spr_matrix_free(plan->matrix);
    plan->matrix = pattern;
    plan->is_trimmed &= spri_rebuild_encodings(plan, a);
    if (plan->is_trimmed)
        spr_plan_trim(plan);
    return SPR_OK;
}

/* Other encodings take the values at their next product. A graph's products do not pass here. */
spr_status spri_store_values(spr_plan *plan, void *values, int64_t count, spri_indices sources,
                             spr_error *error) {
    const spri_value_slots *slots = &plan->first.slots;
    if (plan->nnz == 0)
        return SPR_OK;
    SPRI_TRY(spri_wait_for_work(&plan->workspace, error));
    SPRI_TRY(spri_formats(plan->context)
                 ->gather(plan->context, spri_row_major(slots->values, slots->count, 1),
                          spri_row_major(values, count, 1), sources,
                          spr_type_size(plan->first.storage), error));
    for (spri_encoding *each = plan->first.next; each; each = each->next) {
        each->is_stale = !plan->workspace.is_captured;
        if (plan->workspace.is_captured && each->multiplier)
            SPRI_TRY(spri_refresh(plan, each, plan->context, error));
    }
    return spr_context_synchronize(plan->context, error);
}

spr_status spri_store_matrix(spr_plan *plan, const spr_matrix *a, spr_error *error) {
    const spri_value_slots *slots = &plan->first.slots;
    spri_totals broken = {{plan->nnz > 0 && !spri_is_open(plan)}, {0}};
    if (slots->mirrors.data)
        SPRI_TRY(
            spri_check_pairs(plan->context, slots->count,
                             (spri_check_pairs_args){slots->sources.data, slots->mirrors.data,
                                                     slots->mirroring, a->type, spri_values(a)},
                             &broken, error));
    if (broken.sums[0] > 0)
        SPRI_TRY(open_plan(plan, a, error));
    return spri_store_values(plan, spri_values(a), a->nnz,
                             spri_indices_of(slots->sources.data, a->nnz > INT32_MAX), error);
}

spr_status spr_plan_update(spr_plan *plan, const spr_matrix *matrix, const spr_policy *policy,
                           spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    spr_matrix *matched;
    spr_matrix *rounded = NULL;
    spr_matrix *typed = NULL;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    SPRI_TRY(spri_convert(&call, matrix, spri_layout_for(plan->options.operation), plan->context,
                          &matched));
    spr_status status = check_pattern(plan, matched, error);
    if (status == SPR_OK)
        status =
            spri_matrix_cast(matched, plan->options.storage, SPR_WIDTHS_AUTO,
                             plan->options.operation == SPR_CONJUGATE_TRANSPOSE, &rounded, error);
    if (status == SPR_OK)
        status =
            spri_matrix_cast(rounded, plan->first.storage, SPR_WIDTHS_AUTO, false, &typed, error);
    if (status == SPR_OK)
        status = spri_store_matrix(plan, typed, error);
    spr_matrix_free(typed);
    spr_matrix_free(rounded);
    spr_matrix_free(matched);
    return status;
}
