/* Putting bare values into a plan: an array in a known order, or an assembly's sums. */
#include "formats/array.h"
#include "formats/kernels.h"
#include "formats/loops/assembly.h"
#include "multiply/plan.h"
#include "spreorder/assembly.h"
#include "spreorder/convert.h"

static spri_indices sources_of(const spr_plan *plan, const spri_binding *binding) {
    return spri_indices_of(binding->sources.data, spri_max(binding->count, plan->nnz) > INT32_MAX);
}

void spri_release_binding(spri_binding *binding) {
    spri_buffer_release(&binding->sources);
    spri_buffer_release(&binding->assembly);
    spr_matrix_free(binding->entries);
    binding->entries = NULL;
}

/* Sets the binding's `entries`, by converting the values' positions as the plan would. */
static spr_status trace(const spr_plan *plan, const spr_matrix *matrix, const spr_policy *policy,
                        spri_binding *binding, spr_error *error) {
    spr_matrix like = *matrix, *positions;
    like.type = SPR_I64;
    like.parts[SPR_VALUES] = (spri_buffer){0};
    SPRI_TRY(spri_matrix_create(&like, &positions, error));
    spr_status status = spri_formats(like.context)
                            ->shift(like.context, spri_indices_of(spri_values(positions), true),
                                    spri_no_map(), binding->count, 0, error);
    if (status == SPR_OK)
        status = spr_matrix_convert(positions, spri_layout_for(plan->options.operation),
                                    plan->context, policy, &binding->entries, error);
    spr_matrix_free(positions);
    return status;
}

/* The same for values in the plan's order. The caller may take back what the matrix borrows. */
static spr_status keep_pattern(const spr_plan *plan, const spr_matrix *matrix,
                               const spr_policy *policy, spri_binding *binding, spr_error *error) {
    const spr_matrix pattern = spri_pattern_of(matrix);
    SPRI_TRY(spr_matrix_convert(&pattern, spri_layout_for(plan->options.operation), plan->context,
                                policy, &binding->entries, error));
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        spri_buffer *held = &binding->entries->parts[part];
        if (held->data && !held->owner)
            SPRI_TRY(spri_buffer_import(plan->context, held->data,
                                        (int64_t)spri_bytes_of_part(binding->entries, part), 1,
                                        held, error));
    }
    return SPR_OK;
}

static spr_status find_order(const spr_plan *plan, const spr_matrix *matrix,
                             const spr_policy *policy, spri_binding *binding, spr_error *error) {
    const spri_value_slots *slots = &plan->first.slots;
    const spr_layout own = spri_layout_for(plan->options.operation);
    const bool is_in_order =
        matrix->layout == own || (matrix->layout == SPR_COO && own == SPR_CSR) || plan->nnz == 0;
    if (slots->mirrors.data)
        return (is_in_order ? keep_pattern : trace)(plan, matrix, policy, binding, error);
    if (is_in_order) {
        binding->sources = spri_buffer_share(slots->sources);
        return SPR_OK;
    }
    SPRI_TRY(trace(plan, matrix, policy, binding, error));
    SPRI_TRY(spri_buffer_create(plan->context, slots->count,
                                spri_index_size(sources_of(plan, binding).wide), &binding->sources,
                                error));
    const spri_compose_maps_args maps = {
        spri_indices_of(slots->sources.data, plan->nnz > INT32_MAX),
        spri_indices_of(spri_values(binding->entries), true), sources_of(plan, binding)};
    SPRI_TRY(spri_compose_maps(plan->context, slots->count, maps, error));
    spr_matrix_free(binding->entries);
    binding->entries = NULL;
    return SPR_OK;
}

spr_status spr_plan_bind(spr_plan *plan, const spr_matrix *matrix, const spr_policy *policy,
                         spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(matrix, error);
    if (matrix->layout == SPR_DENSE || matrix->layout >= SPR_FIRST_OWN_LAYOUT)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "in %s the values may say where the entries are; use spr_plan_update",
                         spr_layout_name(matrix->layout));
    SPRI_TRY(spr_plan_update(plan, matrix, policy, error));
    spri_binding binding = {true, .count = spri_size_of_part(matrix, SPR_VALUES).count};
    const spr_status status = find_order(plan, matrix, policy, &binding, error);
    spri_release_binding(status == SPR_OK ? &plan->binding : &binding);
    if (status == SPR_OK)
        plan->binding = binding;
    return status;
}

/* Makes `*values` of the type `to`, in the scratch's memory if it must change. */
static spr_status cast(spri_scratch *scratch, int64_t count, spr_type from, spr_type to,
                       bool conjugate, void **values) {
    if (from == to && !(conjugate && spri_is_complex(to)))
        return SPR_OK;
    const void *given = *values;
    *values = spri_scratch_take(scratch, count, spr_type_size(to));
    SPRI_TRY(scratch->status);
    return spri_cast_values(scratch->context, to, *values, from, given, count, conjugate,
                            scratch->error);
}

/* `values` are of the plan's storage type. */
static spr_status store(spr_plan *plan, void *values, spri_scratch *scratch) {
    const spri_binding *binding = &plan->binding;
    if (!binding->entries)
        return spri_store_values(plan, values, binding->count, sources_of(plan, binding),
                                 scratch->error);
    spr_matrix a = *binding->entries;
    a.type = plan->first.storage;
    a.parts[SPR_VALUES] = (spri_buffer){values, NULL};
    if (binding->entries->type != SPR_PATTERN) {
        a.parts[SPR_VALUES].data = spri_scratch_take(scratch, a.nnz, spr_type_size(a.type));
        SPRI_TRY(scratch->status);
        SPRI_TRY(
            spri_formats(a.context)->gather(a.context, spri_row_major(spri_values(&a), a.nnz, 1),
                                            spri_row_major(values, binding->count, 1),
                                            spri_indices_of(spri_values(binding->entries), true),
                                            spr_type_size(a.type), scratch->error));
    }
    return spri_store_matrix(plan, &a, scratch->error);
}

/* `values` are on the plan's context. */
static spr_status refill(spr_plan *plan, spr_type type, void *values, spr_error *error) {
    const int64_t count = plan->binding.count;
    const spr_type rounded = plan->options.storage, stored = plan->first.storage;
    spri_scratch scratch = spri_scratch_on(plan->context, error);
    scratch.status = cast(&scratch, count, type, rounded,
                          plan->options.operation == SPR_CONJUGATE_TRANSPOSE, &values);
    if (scratch.status == SPR_OK)
        scratch.status = cast(&scratch, count, rounded, stored, false, &values);
    if (scratch.status == SPR_OK)
        scratch.status = store(plan, values, &scratch);
    return spri_scratch_release(&scratch);
}

spr_status spr_plan_update_values(spr_plan *plan, const spr_array *values, spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(values, error);
    if (!plan->binding.is_set)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the plan does not know the order of the values; call spr_plan_bind once");
    spr_array *local;
    SPRI_TRY(spri_vector_on(plan->context, values, "`values`", plan->binding.count, &local, error));
    const spr_status status = refill(plan, local->type, local->buffer.data, error);
    spr_array_free(local);
    return status;
}

/* The sums are finished before any is stored, so that one which overflows leaves the plan whole. */
spr_status spr_plan_assemble(spr_plan *plan, const spr_assembly *assembly, const spr_array *values,
                             spr_error *error) {
    SPRI_REQUIRE(plan, error);
    spr_matrix *sums;
    SPRI_TRY(spr_assemble(assembly, values, &sums, error));
    const spri_buffer offsets = sums->parts[SPR_OFFSETS];
    spr_status status;
    if (plan->binding.assembly.data == offsets.data) {
        const spr_array bare = {sums->context,
                                sums->type,
                                SPR_COLUMN_MAJOR,
                                sums->nnz,
                                1,
                                sums->nnz,
                                .buffer = sums->parts[SPR_VALUES]};
        status = spr_plan_update_values(plan, &bare, error);
    } else {
        status = spr_plan_bind(plan, sums, NULL, error);
        if (status == SPR_OK)
            plan->binding.assembly = spri_buffer_share(offsets);
    }
    spr_matrix_free(sums);
    return status;
}
