/* Finding, adding and dropping a plan's encodings. */
#include "formats/array.h"
#include "multiply/loops/values.h"
#include "multiply/plan.h"
#include "reorder/permute.h"

#include <stdlib.h>

/* Room for the CSR and a tuned copy each of A and its transpose, or for the CSRs of both. */
enum { MOST_CSRS = 3 };

/* Under a memory limit, the copy that only speeds a CPU's plan up leaves most of the room free. */
enum { ROOM_PER_COPY = 4 };

static bool lacks_room_to_copy(const spr_matrix *csr) {
    const spr_context *context = csr->context;
    return spri_is_host(context) && context->memory_limit &&
           spr_context_bytes_in_use(context) + ROOM_PER_COPY * spr_matrix_bytes(csr) >
               context->memory_limit;
}

spri_request spri_request_for(const spr_matrix *csr, const spr_plan_options *options) {
    return (spri_request){.kernel = options->kernel,
                          .types = *spri_find_arithmetic(options->storage, options->type),
                          .columns = options->columns,
                          .calls = lacks_room_to_copy(csr) ? 1 : options->calls,
                          .order = options->order,
                          .rows = csr->rows,
                          .cols = csr->cols,
                          .nnz = csr->nnz,
                          .has_wide_indices = spri_max(csr->rows, csr->cols) > INT32_MAX,
                          .may_pair = csr->rows == csr->cols && csr->type != SPR_PATTERN};
}

static spr_plan_options options_for(const spr_plan *plan, spri_use use) {
    spr_plan_options options = plan->options;
    options.storage = use.type == options.type ? options.storage : use.type;
    options.operation = use.operation;
    options.type = use.type;
    options.order = use.order;
    options.columns = use.columns;
    return options;
}

/* The CSR of op(A), in the encoding's ordering. */
static spr_status arrange(const spr_plan *plan, const spri_encoding *encoding, const spr_matrix *a,
                          spr_matrix **csr, spr_error *error) {
    spri_call call;
    spr_matrix *laid_out;
    SPRI_TRY(spri_call_begin(NULL, error, &call));
    SPRI_TRY(
        spri_convert(&call, a, spri_layout_for(encoding->use.operation), plan->context, &laid_out));
    const spr_status status =
        encoding->ordering && !plan->options.already_permuted
            ? spri_permute(laid_out, encoding->ordering, SPR_BOTH_SIDES, csr, error)
            : spri_matrix_create(laid_out, csr, error);
    spr_matrix_free(laid_out);
    if (status == SPR_OK)
        **csr = spri_as_csr(*csr);
    return status;
}

static spr_status choose_format(const spr_plan *plan, const spr_matrix *csr, spri_request *request,
                                spri_encoding *encoding, spr_error *error) {
    const spri_format *forced = plan->extras.format;
    if (encoding != &plan->first || !forced || !forced->supports(request))
        forced = NULL;
    return spri_survey_formats(csr, spri_multipliers(plan->context)->device, forced, request,
                               &encoding->format, error);
}

static void describe_ordering(const spr_ordering *ordering, spr_operation operation,
                              spri_request *request) {
    const spr_array *groups = ordering->found ? ordering->found->groups[0] : NULL;
    request->row_map = spri_map_of(ordering, spri_side_of_y(operation), SPR_OLD_OF_NEW);
    request->col_map = spri_map_of(ordering, spri_side_of_x(operation), SPR_OLD_OF_NEW);
    request->is_reordered = request->col_map.data;
    request->group_starts = groups ? groups->buffer.data : NULL;
    request->groups = groups ? groups->rows - 1 : 0;
}

static spr_status make_multiplier(const spr_plan *plan, spri_encoding *encoding,
                                  const spr_matrix *csr, spr_error *error) {
    const spri_use use = encoding->use;
    const spr_plan_options options = options_for(plan, use);
    spri_request request = spri_request_for(csr, &options);
    /* After an update the other encodings copy the first's values, with no check of their pairs. */
    request.may_pair &= !spri_is_open(plan);
    if (encoding->ordering)
        describe_ordering(encoding->ordering, use.operation, &request);
    SPRI_TRY(choose_format(plan, csr, &request, encoding, error));
    spri_request single = request;
    single.columns = 1;
    encoding->serves_any_width =
        encoding->format->suits_any_width &&
        encoding->format ==
            spri_choose_format(encoding->format->device, &single, &plan->context->card);
    /* For several columns, a second order would take a second copy of the indices. */
    request.serves_one_order = encoding->serves_one_order =
        encoding->ordering != plan->ordering ||
        (encoding != &plan->first && use.columns > 1 && request.is_reordered &&
         !encoding->format->suits_any_width && encoding->format->device == SPR_CUDA);
    if (!encoding->format->narrows_storage)
        request.types = *spri_find_arithmetic(use.type, use.type);
    encoding->storage = request.types.storage;
    spr_matrix *stored;
    SPRI_TRY(spri_matrix_cast(csr, csr->type == SPR_PATTERN ? SPR_PATTERN : encoding->storage,
                              SPR_WIDTHS_AUTO, false, &stored, error));
    const spr_status status =
        encoding->format->make(stored, &request, &encoding->multiplier, error);
    spr_matrix_free(stored);
    encoding->serves_one_column = status == SPR_OK && encoding->multiplier->columns == 1;
    return status;
}

spr_status spri_encode(spr_plan *plan, spri_encoding *encoding, const spr_matrix *a,
                       spr_error *error) {
    const spr_type storage = options_for(plan, encoding->use).storage;
    spr_matrix *typed, *csr;
    SPRI_TRY(spri_matrix_cast(a, a->type == SPR_PATTERN ? SPR_PATTERN : storage, SPR_WIDTHS_AUTO,
                              encoding->use.operation == SPR_CONJUGATE_TRANSPOSE, &typed, error));
    spr_status status = arrange(plan, encoding, typed, &csr, error);
    spr_matrix_free(typed);
    SPRI_TRY(status);
    status = make_multiplier(plan, encoding, csr, error);
    spr_matrix_free(csr);
    if (!spri_is_open(plan) && spri_find_holder(plan)) {
        spr_matrix_free(plan->matrix);
        plan->matrix = NULL;
    }
    return status;
}

static void release_slots(spri_value_slots *slots) {
    spri_buffer_release(&slots->sources);
    spri_buffer_release(&slots->mirrors);
    *slots = (spri_value_slots){0};
}

spr_status spri_open_slots(const spr_plan *plan, spri_encoding *encoding,
                           const spr_matrix *positions, const void *coming, spr_error *error) {
    spr_matrix *csr;
    spri_value_slots slots = {.coming = coming};
    SPRI_TRY(arrange(plan, encoding, positions, &csr, error));
    const spr_status status = encoding->multiplier->open(encoding->multiplier, csr, &slots, error);
    spr_matrix_free(csr);
    release_slots(status == SPR_OK ? &encoding->slots : &slots);
    if (status == SPR_OK)
        encoding->slots = slots;
    return status;
}

spr_status spri_refresh(const spr_plan *plan, const spri_encoding *encoding, spr_context *context,
                        spr_error *error) {
    const spri_encoding *first = &plan->first;
    const spri_value_slots *slots = &encoding->slots;
    const spri_indices sources =
        spri_indices_of(slots->sources.data, first->slots.count > INT32_MAX);
    const bool conjugates = (first->use.operation == SPR_CONJUGATE_TRANSPOSE) !=
                            (encoding->use.operation == SPR_CONJUGATE_TRANSPOSE);
    if (conjugates || encoding->storage != first->storage || spri_changes(first->slots.mirroring))
        return spri_queue_convert_slots(
            context, slots->count,
            (spri_convert_slots_args){first->storage, first->slots.values, sources,
                                      first->slots.mirroring, conjugates, encoding->storage,
                                      slots->values},
            error);
    return spri_formats(context)->gather(context, spri_row_major(slots->values, slots->count, 1),
                                         spri_row_major(first->slots.values, first->slots.count, 1),
                                         sources, spr_type_size(first->storage), error);
}

static void drop(spri_encoding *encoding) {
    if (encoding->multiplier)
        encoding->multiplier->destroy(encoding->multiplier);
    encoding->multiplier = NULL;
    release_slots(&encoding->slots);
}

void spri_free_encodings(spr_plan *plan) {
    for (spri_encoding *each; (each = plan->first.next); free(each)) {
        plan->first.next = each->next;
        drop(each);
    }
    drop(&plan->first);
}

static void count_matrix(const spr_matrix *a, spr_plan_memory *memory) {
    for (int part = 0; a && part < SPR_MAX_BUFFERS; part++)
        memory->shared += a->parts[part].owner ? 0 : spri_bytes_of_part(a, part);
}

static size_t bytes_of_maps(const spr_ordering *ordering) {
    if (!ordering)
        return 0;
    const spri_permutation *rows = &ordering->rows, *cols = &ordering->cols;
    int64_t indices = rows->length * (rows->is_identity ? 1 : 2);
    if (!spri_sides_are_alike(ordering))
        indices += cols->length * (cols->is_identity ? 1 : 2);
    return (size_t)indices * spri_index_size(ordering->wide);
}

spr_plan_memory spri_memory_of(const spr_plan *plan) {
    const size_t index_size = spri_index_size(plan->nnz > INT32_MAX);
    spr_plan_memory memory = {.shares_values = !plan->is_symmetric};
    memory.workspace = spr_matrix_bytes(plan->matrix) + bytes_of_maps(plan->ordering) +
                       bytes_of_maps(plan->ordering_for_many) + plan->workspace.bytes;
    memory.workspace += spr_matrix_bytes(plan->binding.entries);
    if (plan->binding.sources.data && plan->binding.sources.data != plan->first.slots.sources.data)
        memory.workspace += (size_t)plan->first.slots.count * index_size;
    count_matrix(plan->matrix, &memory);
    for (const spri_encoding *each = &plan->first; each; each = each->next) {
        const spr_matrix *csr = each->multiplier ? each->multiplier->csr : NULL;
        memory.shares_values &= csr && spri_values(csr) && !csr->parts[SPR_VALUES].owner;
        if (!each->multiplier)
            continue;
        count_matrix(csr, &memory);
        memory.encodings += each->multiplier->bytes;
        memory.workspace +=
            each->multiplier->workspace_bytes +
            (size_t)each->slots.count * index_size * (each->slots.mirrors.data ? 2 : 1);
    }
    return memory;
}

static bool is_wide(const spri_encoding *encoding, spri_use use) {
    return encoding->format->device == SPR_CUDA
               ? use.columns > 1
               : use.columns > SPRI_STRAND_ROW_BYTES / (int64_t)spr_type_size(use.type);
}

static bool has_same_operands(const spri_encoding *encoding, spri_use use) {
    return encoding->use.type == use.type &&
           (encoding->serves_any_width ||
            (encoding->serves_one_column
                 ? use.columns == 1
                 : is_wide(encoding, encoding->use) == is_wide(encoding, use)));
}

static bool is_for_others(const spri_encoding *encoding, const spri_encoding *newest) {
    return !has_same_operands(encoding, newest->use) || encoding->ordering != newest->ordering;
}

/* Stays within MOST_CSRS as far as encodings for other operands than `newest`'s can be rebuilt. */
static void make_room(spr_plan *plan, const spri_encoding *newest) {
    for (;;) {
        spri_encoding *oldest = NULL;
        for (spri_encoding *each = spri_is_open(plan) ? plan->first.next : &plan->first; each;
             each = each->next)
            if (each->multiplier && !each->was_dropped && is_for_others(each, newest) &&
                each != spri_find_holder(plan) && (!oldest || each->last_used < oldest->last_used))
                oldest = each;
        const spr_plan_memory held = spri_memory_of(plan);
        if (!oldest || plan->workspace.is_captured ||
            held.encodings + held.workspace <= MOST_CSRS * plan->csr_bytes)
            return;
        drop(oldest);
        oldest->was_dropped = true;
    }
}

static bool wants_own_ordering(const spr_plan *plan, spri_use use) {
    return plan->extras.order_for_many && use.columns > 1 && use.order == SPR_ORIGINAL_ORDER;
}

static bool is_for(const spr_plan *plan, const spri_encoding *encoding, spri_use use) {
    const bool conjugates = use.operation == SPR_CONJUGATE_TRANSPOSE ||
                            encoding->use.operation == SPR_CONJUGATE_TRANSPOSE;
    return (encoding->use.operation == use.operation || (plan->is_symmetric && !conjugates)) &&
           has_same_operands(encoding, use) &&
           wants_own_ordering(plan, use) == (encoding->ordering != plan->ordering) &&
           (!encoding->serves_one_order || encoding->use.order == use.order);
}

spri_encoding *spri_find_encoding(spr_plan *plan, spri_use use) {
    spri_encoding *each = &plan->first;
    while (each && !is_for(plan, each, use))
        each = each->next;
    if (each)
        each->serves_transpose |= each->use.operation != use.operation;
    return each;
}

static spr_status find_symmetry(spr_plan *plan, const spr_matrix *a, spr_error *error) {
    if (plan->knows_symmetry || spri_is_open(plan) || a->rows != a->cols ||
        (plan->ordering && !spri_sides_are_alike(plan->ordering)))
        return SPR_OK;
    const spr_matrix csr = spri_as_csr(a);
    spri_totals totals;
    SPRI_TRY(spri_compare_mirrors(&csr, spri_arrays_of(&csr), &totals, error));
    plan->knows_symmetry = true;
    plan->is_symmetric = spri_first(&totals, 0) < 0;
    return SPR_OK;
}

static spr_status build(spr_plan *plan, spri_encoding *encoding, const spr_matrix *a,
                        spr_error *error) {
    spr_matrix *positions = NULL;
    spr_status status = spri_encode(plan, encoding, a, error);
    if (status == SPR_OK && spri_is_open(plan))
        status = spri_locate_slots(plan, &positions, error);
    if (positions)
        status = spri_open_slots(plan, encoding, positions, NULL, error);
    encoding->is_stale = positions;
    spr_matrix_free(positions);
    if (status != SPR_OK)
        drop(encoding);
    return status;
}

static spr_status add_encoding(spr_plan *plan, spri_use use, const spr_matrix *a,
                               spri_encoding **encoding, spr_error *error) {
    if (use.operation != plan->first.use.operation)
        SPRI_TRY(find_symmetry(plan, a, error));
    if (wants_own_ordering(plan, use) && !plan->ordering_for_many) {
        const spr_plan_options options = options_for(plan, use);
        SPRI_TRY(plan->extras.order_for_many(a, &options, &plan->ordering_for_many, error));
        if (!plan->ordering_for_many)
            plan->extras.order_for_many = NULL;
    }
    *encoding = spri_find_encoding(plan, use);
    if (*encoding)
        return (*encoding)->multiplier ? SPR_OK : build(plan, *encoding, a, error);
    spri_encoding *added = spri_new(sizeof *added, error);
    if (!added)
        return SPR_ERROR_MEMORY;
    *added = (spri_encoding){plan->first.next, .use = use};
    added->ordering = wants_own_ordering(plan, use) ? plan->ordering_for_many : plan->ordering;
    added->use.order = use.columns > 1 ? use.order : plan->options.order;
    plan->first.next = added;
    const spr_status status = build(plan, added, a, error);
    if (status == SPR_OK) {
        *encoding = added;
        return SPR_OK;
    }
    plan->first.next = added->next;
    free(added);
    return status;
}

spr_status spri_require_encoding(spr_plan *plan, spri_use use, spri_encoding **encoding,
                                 spr_error *error) {
    *encoding = spri_find_encoding(plan, use);
    if (*encoding && (*encoding)->multiplier)
        return SPR_OK;
    spr_matrix *a;
    SPRI_TRY(spri_wait_for_work(&plan->workspace, error));
    SPRI_TRY(spri_recover_matrix(plan, &a, error));
    const spr_status status = add_encoding(plan, use, a, encoding, error);
    spr_matrix_free(a);
    if (status == SPR_OK)
        make_room(plan, *encoding);
    return status;
}

bool spri_rebuild_encodings(spr_plan *plan, const spr_matrix *a) {
    plan->is_symmetric = false;
    for (spri_encoding *each = plan->first.next; each; each = each->next) {
        each->is_stale = each->multiplier;
        drop(each);
    }
    bool is_complete = true;
    for (spri_encoding *each = &plan->first, *next, *added; each; each = next) {
        next = each->next;
        if (each->is_stale)
            is_complete &= build(plan, each, a, NULL) == SPR_OK;
        spri_use mirror = each->use;
        mirror.operation = mirror.operation == SPR_TRANSPOSE ? SPR_NO_TRANSPOSE : SPR_TRANSPOSE;
        if (each->multiplier && each->serves_transpose)
            is_complete &= add_encoding(plan, mirror, a, &added, NULL) == SPR_OK;
    }
    return is_complete;
}
