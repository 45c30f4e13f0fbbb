/* The matrix that a plan makes new encodings from. It is held once, in the first of these that
 * there is:
 *
 *   after an update         the pattern in `plan->matrix`, and the values in the first encoding
 *   the CSR of an encoding  which may be permuted
 *   `plan->matrix`          which shares the caller's arrays where it can */
#include "formats/loops/assembly.h"
#include "multiply/loops/values.h"
#include "multiply/plan.h"
#include "reorder/permute.h"

const spri_encoding *spri_find_holder(const spr_plan *plan) {
    for (const spri_encoding *each = &plan->first; each; each = each->next)
        if (each->multiplier && each->multiplier->csr && each->use.type == plan->options.type &&
            each->use.operation != SPR_CONJUGATE_TRANSPOSE)
            return each;
    return NULL;
}

spr_status spri_locate_slots(const spr_plan *plan, spr_matrix **positions, spr_error *error) {
    const spri_value_slots *slots = &plan->first.slots;
    spr_matrix like = *plan->matrix;
    like.type = spri_type_for_positions(slots->count);
    SPRI_TRY(spri_matrix_create(&like, positions, error));
    const spri_find_slots_args arguments = {
        spri_indices_of(slots->sources.data, plan->nnz > INT32_MAX), slots->mirrors.data,
        slots->mirroring, spri_indices_of(spri_values(*positions), slots->count > INT32_MAX)};
    return spri_matrix_finish(spri_find_slots(plan->context, slots->count, arguments, error),
                              positions);
}

static spr_status recover_from_slots(const spr_plan *plan, spr_matrix **a, spr_error *error) {
    const spri_encoding *first = &plan->first;
    spr_matrix like = *plan->matrix, *positions;
    like.type = first->storage;
    SPRI_TRY(spri_locate_slots(plan, &positions, error));
    spr_status status = spri_matrix_create(&like, a, error);
    if (status == SPR_OK)
        status = spri_convert_slots(
            plan->context, plan->nnz,
            (spri_convert_slots_args){
                first->storage, first->slots.values,
                spri_indices_of(spri_values(positions), first->slots.count > INT32_MAX),
                first->slots.mirroring, first->use.operation == SPR_CONJUGATE_TRANSPOSE, like.type,
                spri_values(*a)},
            error);
    spr_matrix_free(positions);
    return spri_matrix_finish(status, a);
}

static spr_status recover_from_csr(const spr_plan *plan, const spri_encoding *holder,
                                   spr_matrix **a, spr_error *error) {
    const spr_matrix *csr = holder->multiplier->csr;
    const bool has_old_columns = holder->multiplier->csr_has_old_columns;
    spr_matrix like = *csr, *permuted;
    if (has_old_columns)
        like.parts[SPR_COL_INDICES] = (spri_buffer){0};
    SPRI_TRY(spri_matrix_create(&like, &permuted, error));
    spr_status status = SPR_OK;
    if (has_old_columns)
        status = spri_compose_maps(
            plan->context, csr->nnz,
            (spri_compose_maps_args){spri_col_indices(csr),
                                     spri_map_of(holder->ordering,
                                                 spri_side_of_x(holder->use.operation),
                                                 SPR_NEW_OF_OLD),
                                     spri_col_indices(permuted)},
            error);
    const spr_matrix b =
        holder->use.operation == SPR_NO_TRANSPOSE ? *permuted : spri_flipped(permuted);
    if (status == SPR_OK && holder->ordering && !plan->options.already_permuted) {
        spr_ordering inverse = *holder->ordering;
        inverse.found = NULL;
        spri_ordering_reverse(&inverse);
        status = spri_permute(&b, &inverse, SPR_BOTH_SIDES, a, error);
    } else if (status == SPR_OK) {
        status = spri_matrix_create(&b, a, error);
    }
    spr_matrix_free(permuted);
    return status;
}

spr_status spri_recover_matrix(const spr_plan *plan, spr_matrix **a, spr_error *error) {
    *a = NULL;
    if (plan->is_trimmed)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "this needs the plan's matrix, which spr_plan_trim has dropped");
    if (spri_is_open(plan))
        return recover_from_slots(plan, a, error);
    return plan->matrix ? spri_matrix_create(plan->matrix, a, error)
                        : recover_from_csr(plan, spri_find_holder(plan), a, error);
}

spr_status spr_plan_matrix(const spr_plan *plan, spr_matrix **matrix, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_REQUIRE(plan, error);
    return spri_recover_matrix(plan, matrix, error);
}

void spr_plan_trim(spr_plan *plan) {
    if (!plan)
        return;
    spr_matrix_free(plan->matrix);
    plan->matrix = NULL;
    plan->is_trimmed = true;
}
