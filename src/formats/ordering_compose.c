/* Applying one ordering after another. */
#include "formats/ordering.h"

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
    const bool alike = spri_sides_are_alike(first) && spri_sides_are_alike(then);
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
