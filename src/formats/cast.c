/* Changing a matrix's type or widths. */
#include "formats/kernels.h"

static spr_status cast_parts(const spr_matrix *a, bool conjugate, const spr_matrix *b,
                             spr_error *error) {
    for (int part = 0; part < SPRI_VALUES; part++) {
        const spri_part_size from = spri_size_of_part(a, part);
        const spri_part_size to = spri_size_of_part(b, part);
        if (from.item_size != to.item_size)
            SPRI_TRY(spri_formats(a->context)
                         ->shift(a->context,
                                 spri_indices_of(b->parts[part].data, to.item_size == 8),
                                 spri_indices_of(a->parts[part].data, from.item_size == 8),
                                 from.count, 0, error));
    }
    if (b->type == SPR_PATTERN || spri_values(a) == spri_values(b))
        return SPR_OK;
    return spri_cast_values(a->context, b->type, spri_values(b), a->type, spri_values(a), a->nnz,
                            conjugate, error);
}

spr_status spri_matrix_cast(const spr_matrix *a, spr_type type, spr_widths widths, bool conjugate,
                            spr_matrix **result, spr_error *error) {
    spr_matrix like = *a;
    like.type = type == SPR_TYPE_AUTO ? a->type : type;
    like.widths =
        widths == SPR_WIDTHS_AUTO ? spri_narrowest_widths(a->rows, a->cols, a->nnz) : widths;
    SPRI_TRY(spri_check_matrix_type(like.type, error));
    SPRI_TRY(spri_check_widths(&like, error));
    if (like.layout == SPR_DENSE && like.type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a dense matrix has no pattern; convert it to a sparse layout first");
    for (int part = 0; part < SPRI_VALUES; part++)
        if (spri_size_of_part(a, part).item_size != spri_size_of_part(&like, part).item_size)
            like.parts[part] = (spri_buffer){0};
    conjugate = conjugate && spri_is_complex(a->type);
    if (like.type != a->type || conjugate)
        like.parts[SPRI_VALUES] = (spri_buffer){0};
    SPRI_TRY(spri_matrix_create(&like, result, error));
    return spri_matrix_finish(cast_parts(a, conjugate, *result, error), result);
}

spr_status spr_matrix_cast(const spr_matrix *matrix, spr_type type, spr_widths widths,
                           spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    return spri_matrix_cast(matrix, type, widths, false, result, error);
}
