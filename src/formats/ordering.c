#include "formats/ordering.h"

#include <stdlib.h>

spr_status spri_check_side(spr_side side, spr_error *error) {
    if ((unsigned)side > SPR_COLUMNS)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a side", (int)side);
    return SPR_OK;
}

static spr_status check_direction(spr_direction direction, spr_error *error) {
    if (direction != SPR_OLD_OF_NEW && direction != SPR_NEW_OF_OLD)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the direction must be SPR_OLD_OF_NEW or SPR_NEW_OF_OLD, not %d",
                         (int)direction);
    return SPR_OK;
}

static spri_permutation shared(spri_permutation permutation) {
    spri_buffer_share(permutation.old_of_new);
    spri_buffer_share(permutation.new_of_old);
    return permutation;
}

static void reverse_direction(spri_permutation *permutation) {
    const spri_buffer old_of_new = permutation->old_of_new;
    permutation->old_of_new = permutation->new_of_old;
    permutation->new_of_old = old_of_new;
}

static bool sides_alike(const spr_ordering *ordering) {
    return ordering->rows.old_of_new.data == ordering->cols.old_of_new.data;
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

/* Fails, naming the position, unless `map` is a bijection. */
static spr_status invert(spr_context *context, spri_indices map, int64_t length, const char *side,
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
        return invert(context, spri_indices_of(map.data, ordering->wide), side->length, name,
                      &side->new_of_old, error);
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

/* A caller's map in the ordering's width. It is checked before it is narrowed. */
static spr_status import_map(spr_context *context, spr_ordering_view view, spr_side side,
                             spri_buffer *map, spr_error *error) {
    const void *data = side == SPR_ROWS ? view.row_map : view.col_map;
    const int64_t length = side == SPR_ROWS ? view.rows : view.cols;
    const bool given_wide = view.type == SPR_I64;
    const bool wide = spri_ordering_is_wide(view.rows, view.cols);
    if (!data)
        return SPR_OK;
    if (given_wide == wide)
        return spri_buffer_import(context, data, length, spri_index_size(wide), map, error);

    spri_buffer given = {0};
    spri_buffer inverse = {0};
    spr_status status =
        spri_buffer_import(context, data, length, spri_index_size(given_wide), &given, error);
    const spri_indices from = spri_indices_of(given.data, given_wide);
    if (status == SPR_OK)
        status =
            invert(context, from, length, side == SPR_ROWS ? "row" : "column", &inverse, error);
    spri_buffer_release(&inverse);
    if (status == SPR_OK)
        status = spri_buffer_create(context, length, spri_index_size(wide), map, error);
    if (status == SPR_OK)
        status = spri_formats(context)->shift(context, spri_indices_of(map->data, wide), from,
                                              length, 0, error);
    spri_buffer_release(&given);
    return status;
}

spr_status spr_ordering_import(spr_context *context, spr_ordering_view view,
                               spr_ordering **ordering, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    SPRI_TRY(check_direction(view.direction, error));
    if (!spri_is_integer(view.type))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a permutation is i32 or i64, not %s",
                         spr_type_name(view.type));
    const bool alike = view.row_map && view.row_map == view.col_map;
    if (view.rows < 0 || view.cols < 0 || (alike && view.rows != view.cols))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "%s cannot order %" PRId64 " rows and %" PRId64 " columns",
                         alike ? "one map" : "an ordering", view.rows, view.cols);
    context = spri_context_or_default(context);
    spri_buffer row_map = {0};
    spri_buffer col_map = {0};
    spr_status status = import_map(context, view, SPR_ROWS, &row_map, error);
    if (status == SPR_OK && !alike)
        status = import_map(context, view, SPR_COLUMNS, &col_map, error);
    if (status == SPR_OK)
        status = spri_ordering_create(context, view.rows, row_map, view.cols,
                                      alike ? row_map : col_map, ordering, error);
    if (status == SPR_OK && view.direction == SPR_NEW_OF_OLD) {
        reverse_direction(&(*ordering)->rows);
        reverse_direction(&(*ordering)->cols);
    }
    spri_buffer_release(&col_map);
    spri_buffer_release(&row_map);
    return status;
}

void spr_ordering_free(spr_ordering *ordering) {
    if (!ordering)
        return;
    spri_buffer_release(&ordering->rows.old_of_new);
    spri_buffer_release(&ordering->rows.new_of_old);
    spri_buffer_release(&ordering->cols.old_of_new);
    spri_buffer_release(&ordering->cols.new_of_old);
    spr_context_free(ordering->context);
    free(ordering);
}

static void *data_of(const spri_permutation *side, spr_direction direction) {
    return direction == SPR_NEW_OF_OLD ? side->new_of_old.data : side->old_of_new.data;
}

spri_indices spri_map_of(const spr_ordering *ordering, spr_side side, spr_direction direction) {
    const spri_permutation *chosen = side == SPR_COLUMNS ? &ordering->cols : &ordering->rows;
    return spri_indices_of(chosen->is_identity ? NULL : data_of(chosen, direction), ordering->wide);
}

spr_ordering_view spr_ordering_get_view(const spr_ordering *ordering, spr_direction direction) {
    if (!ordering || check_direction(direction, NULL) != SPR_OK)
        return (spr_ordering_view){0};
    return (spr_ordering_view){.direction = direction,
                               .type = ordering->wide ? SPR_I64 : SPR_I32,
                               .rows = ordering->rows.length,
                               .cols = ordering->cols.length,
                               .row_map = data_of(&ordering->rows, direction),
                               .col_map = data_of(&ordering->cols, direction)};
}

spr_context *spr_ordering_context(const spr_ordering *ordering) {
    return ordering ? ordering->context : NULL;
}

spr_status spr_ordering_export(const spr_ordering *ordering, spr_side side, spr_direction direction,
                               int64_t *host, int64_t length, spr_error *error) {
    SPRI_REQUIRE(ordering, error);
    SPRI_TRY(check_direction(direction, error));
    if (side != SPR_ROWS && side != SPR_COLUMNS)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "export takes SPR_ROWS or SPR_COLUMNS");
    const spri_permutation *chosen = side == SPR_ROWS ? &ordering->rows : &ordering->cols;
    if (length != chosen->length)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the permutation has length %" PRId64 ", not %" PRId64, chosen->length,
                         length);
    if (length > 0)
        SPRI_REQUIRE(host, error);
    spr_context *cpu = spri_host_of(ordering->context);
    spri_buffer map;
    SPRI_TRY(spri_buffer_move((spri_buffer){.data = data_of(chosen, direction)},
                              (size_t)length * spri_index_size(ordering->wide), ordering->context,
                              cpu, &map, error));
    const spr_status status =
        spri_formats(cpu)->shift(cpu, spri_indices_of(host, true),
                                 spri_indices_of(map.data, ordering->wide), length, 0, error);
    spri_buffer_release(&map);
    return status;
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
        return SPR_OK;
    }
    spri_buffer maps[2] = {{0}};
    const int distinct = sides_alike(ordering) ? 1 : 2;
    spr_status status = SPR_OK;
    for (int i = 0; i < distinct && status == SPR_OK; i++)
        if (!sides[i]->is_identity)
            status = spri_buffer_move(sides[i]->old_of_new,
                                      (size_t)sides[i]->length * spri_index_size(ordering->wide),
                                      ordering->context, context, &maps[i], error);
    if (status == SPR_OK)
        status = spri_ordering_create(context, sides[0]->length, maps[0], sides[1]->length,
                                      maps[distinct - 1], result, error);
    spri_buffer_release(&maps[0]);
    spri_buffer_release(&maps[1]);
    return status;
}

spr_status spr_ordering_invert(const spr_ordering *ordering, spr_ordering **result,
                               spr_error *error) {
    SPRI_TRY(spr_ordering_copy(ordering, spr_ordering_context(ordering), result, error));
    reverse_direction(&(*result)->rows);
    reverse_direction(&(*result)->cols);
    return SPR_OK;
}

/* old_of_new[i] = first[second[i]]. */
static spr_status compose_side(const spr_ordering *ordering, const spri_permutation *first,
                               const spri_permutation *second, spri_buffer *map, spr_error *error) {
    const size_t size = spri_index_size(ordering->wide);
    SPRI_TRY(spri_buffer_create(ordering->context, first->length, size, map, error));
    return spri_gather(ordering->context, spri_row_major(map->data, first->length, 1),
                       spri_row_major(first->old_of_new.data, first->length, 1),
                       spri_indices_of(second->old_of_new.data, ordering->wide), size, error);
}

spr_status spr_ordering_compose(const spr_ordering *first, const spr_ordering *second,
                                spr_ordering **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(first, error);
    SPRI_REQUIRE(second, error);
    if (first->rows.length != second->rows.length || first->cols.length != second->cols.length)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "cannot compose a %" PRId64 " x %" PRId64 " ordering with a %" PRId64
                         " x %" PRId64 " one",
                         first->rows.length, first->cols.length, second->rows.length,
                         second->cols.length);
    spr_ordering *then;
    SPRI_TRY(spr_ordering_copy(second, first->context, &then, error));
    const bool alike = sides_alike(first) && sides_alike(then);
    spri_buffer row_map = {0};
    spri_buffer col_map = {0};
    spr_status status = compose_side(first, &first->rows, &then->rows, &row_map, error);
    if (status == SPR_OK && !alike)
        status = compose_side(first, &first->cols, &then->cols, &col_map, error);
    if (status == SPR_OK)
        status = spri_ordering_create(first->context, first->rows.length, row_map,
                                      first->cols.length, alike ? row_map : col_map, result, error);
    spri_buffer_release(&col_map);
    spri_buffer_release(&row_map);
    spr_ordering_free(then);
    return status;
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
