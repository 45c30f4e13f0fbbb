#include "formats/ordering.h"

#include <stdlib.h>

spr_status spri_check_side(spr_side side, spr_error *error) {
    if ((unsigned)side > SPR_COLUMNS)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a side", (int)side);
    return SPR_OK;
}

static spri_permutation shared(spri_permutation permutation) {
    spri_buffer_share(permutation.old_of_new);
    spri_buffer_share(permutation.new_of_old);
    return permutation;
}

static spr_status new_handle(spr_context *context, int64_t rows, int64_t cols,
                             spr_ordering **ordering, spr_error *error) {
    *ordering = spri_new(sizeof **ordering, error);
    if (!*ordering)
        return SPR_ERROR_MEMORY;
    **ordering = (spr_ordering){.context = spri_context_retain(context),
                                .wide = spri_ordering_is_wide(rows, cols),
                                .rows.length = rows,
                                .cols.length = cols};
    return SPR_OK;
}

static spr_status finish(spr_status status, spr_ordering **result) {
    if (status != SPR_OK) {
        spr_ordering_free(*result);
        *result = NULL;
    }
    return status;
}

spr_status spri_invert_map(spr_context *context, spri_indices map, int64_t length, const char *side,
                           spri_buffer *inverse, spr_error *error) {
    SPRI_TRY(spri_buffer_create(context, length, spri_index_size(map.wide), inverse, error));
    int64_t at;
    SPRI_TRY(spri_formats(context)->invert(context, map, length,
                                           spri_indices_of(inverse->data, map.wide), &at, error));
    if (at < 0)
        return SPR_OK;
    int64_t value;
    SPRI_TRY(spri_read_index(context, map, at, &value, error));
    if (value >= 0 && value < length)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the %s permutation repeats %" PRId64 " at position %" PRId64, side, value,
                         at);
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "the %s permutation has %" PRId64 " at position %" PRId64
                     ", outside 0 to %" PRId64,
                     side, value, at, length - 1);
}

static spr_status fill_side(const spr_ordering *ordering, spri_buffer map, const char *name,
                            spri_permutation *side, spr_error *error) {
    spr_context *context = ordering->context;
    if (map.data) {
        side->old_of_new = spri_buffer_share(map);
        return spri_invert_map(context, spri_indices_of(map.data, ordering->wide), side->length,
                               name, &side->new_of_old, error);
    }
    side->is_identity = true;
    SPRI_TRY(spri_buffer_create(context, side->length, spri_index_size(ordering->wide),
                                &side->old_of_new, error));
    side->new_of_old = spri_buffer_share(side->old_of_new);
    return spri_formats(context)->shift(context,
                                        spri_indices_of(side->old_of_new.data, ordering->wide),
                                        spri_no_map(), side->length, 0, error);
}

spr_status spri_ordering_create(spr_context *context, int64_t rows, spri_buffer row_map,
                                int64_t cols, spri_buffer col_map, spr_ordering **ordering,
                                spr_error *error) {
    SPRI_TRY(new_handle(context, rows, cols, ordering, error));
    spr_ordering *made = *ordering;
    spr_status status = fill_side(made, row_map, "row", &made->rows, error);
    if (rows == cols && row_map.data == col_map.data)
        made->cols = shared(made->rows);
    else if (status == SPR_OK)
        status = fill_side(made, col_map, "column", &made->cols, error);
    return finish(status, ordering);
}

spr_status spri_ordering_identity(spr_context *context, const spr_matrix *a,
                                  spr_ordering **ordering, spr_error *error) {
    const spri_buffer in_place = {0};
    return spri_ordering_create(context, a->rows, in_place, a->cols, in_place, ordering, error);
}

static void reverse_side(spri_permutation *side) {
    const spri_buffer old_of_new = side->old_of_new;
    side->old_of_new = side->new_of_old;
    side->new_of_old = old_of_new;
}

void spri_ordering_reverse(spr_ordering *ordering) {
    reverse_side(&ordering->rows);
    reverse_side(&ordering->cols);
    spri_findings_release(ordering->found);
    ordering->found = NULL;
}

void spr_ordering_free(spr_ordering *ordering) {
    if (!ordering)
        return;
    spri_buffer_release(&ordering->rows.old_of_new);
    spri_buffer_release(&ordering->rows.new_of_old);
    spri_buffer_release(&ordering->cols.old_of_new);
    spri_buffer_release(&ordering->cols.new_of_old);
    spri_findings_release(ordering->found);
    spr_context_free(ordering->context);
    free(ordering);
}

spri_indices spri_map_of(const spr_ordering *ordering, spr_side side, spr_direction direction) {
    const spri_permutation *chosen = side == SPR_COLUMNS ? &ordering->cols : &ordering->rows;
    return spri_indices_of(chosen->is_identity ? NULL : spri_map_data(chosen, direction),
                           ordering->wide);
}

spr_context *spr_ordering_context(const spr_ordering *ordering) {
    return ordering ? ordering->context : NULL;
}

static void inherit(const spr_ordering *from, spr_ordering *copy) {
    copy->found = spri_findings_share(from->found);
}

spr_status spr_ordering_copy(const spr_ordering *ordering, spr_context *context,
                             spr_ordering **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(ordering, error);
    context = spri_context_or_default(context);
    const spri_permutation *sides[] = {&ordering->rows, &ordering->cols};
    if (spri_shares_memory(context, ordering->context)) {
        SPRI_TRY(new_handle(context, sides[0]->length, sides[1]->length, result, error));
        (*result)->rows = shared(ordering->rows);
        (*result)->cols = shared(ordering->cols);
        inherit(ordering, *result);
        return SPR_OK;
    }
    spri_buffer maps[2] = {{0}};
    const int distinct = spri_sides_are_alike(ordering) ? 1 : 2;
    spr_status status = SPR_OK;
    for (int i = 0; i < distinct && status == SPR_OK; i++)
        if (!sides[i]->is_identity)
            status = spri_buffer_move(sides[i]->old_of_new,
                                      (size_t)sides[i]->length * spri_index_size(ordering->wide),
                                      ordering->context, context, &maps[i], error);
    if (status == SPR_OK)
        status = spri_ordering_create(context, sides[0]->length, maps[0], sides[1]->length,
                                      maps[distinct - 1], result, error);
    if (status == SPR_OK)
        inherit(ordering, *result);
    spri_buffer_release(&maps[0]);
    spri_buffer_release(&maps[1]);
    return status;
}

spr_status spr_ordering_invert(const spr_ordering *ordering, spr_ordering **result,
                               spr_error *error) {
    SPRI_TRY(spr_ordering_copy(ordering, spr_ordering_context(ordering), result, error));
    spri_ordering_reverse(*result);
    return SPR_OK;
}

spr_status spri_check_permutation_length(const spri_permutation *permutation, const char *side,
                                         int64_t length, const char *holder, const char *unit,
                                         spr_error *error) {
    if (permutation->length == length)
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                     "the %s permutation has length %" PRId64 ", but the %s has %" PRId64 " %s",
                     side, permutation->length, holder, length, unit);
}

spr_status spri_check_ordering_fits(const spr_matrix *a, const spr_ordering *ordering,
                                    spr_side side, spr_error *error) {
    SPRI_TRY(spri_check_side(side, error));
    if (side != SPR_COLUMNS)
        SPRI_TRY(spri_check_permutation_length(&ordering->rows, "row", a->rows, "matrix", "rows",
                                               error));
    if (side != SPR_ROWS)
        SPRI_TRY(spri_check_permutation_length(&ordering->cols, "column", a->cols, "matrix",
                                               "columns", error));
    return SPR_OK;
}
