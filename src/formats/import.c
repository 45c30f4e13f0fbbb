/* How a caller's arrays become a matrix: checked where they live, and sorted if need be. */
#include "formats/import.h"

#include "core/sized.h"
#include "formats/kernels.h"
#include "formats/layout.h"

/* A view of the caller's arrays. Those with no items may be NULL. */
static spr_status describe(spr_context *context, const spr_layout_view *view, spr_matrix *a,
                           spr_error *error) {
    *a = (spr_matrix){spri_context_or_default(context),
                      view->layout,
                      view->widths,
                      view->type,
                      view->rows,
                      view->cols,
                      .nnz = view->nnz};
    memcpy(a->parameters, view->parameters, sizeof a->parameters);
    if (a->layout == SPR_DENSE && a->widths == SPR_WIDTHS_AUTO)
        a->widths = spri_narrowest_widths(a->rows, a->cols, a->nnz);
    SPRI_TRY(spri_check_shape(a, error));
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        if (spri_bytes_of_part(a, part) > 0 && !view->buffers[part])
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "this %s matrix needs `%s`, which is NULL",
                             spr_layout_name(a->layout),
                             spri_describe(a->layout)->buffers[part].name);
        if (spri_size_of_part(a, part).item_size > 0)
            a->parts[part].data = (void *)view->buffers[part];
    }
    return SPR_OK;
}

static spr_status check_pointers(const spr_matrix *a, spr_error *error) {
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        const spr_buffer_descriptor buffer = spri_describe(a->layout)->buffers[part];
        const size_t size = spri_size_of_part(a, part).item_size;
        const void *data = a->parts[part].data;
        if (spri_bytes_of_part(a, part) == 0)
            continue;
        const bool is_value = buffer.item == SPR_ITEM_VALUE;
        SPRI_TRY(size == 1
                     ? a->context->backend->check_pointer(a->context, data, buffer.name, error)
                     : spri_check_pointer(a->context, data,
                                          is_value    ? a->type
                                          : size == 8 ? SPR_I64
                                                      : SPR_I32,
                                          buffer.name, error));
        if (is_value && !spri_is_host(a->context) && (uintptr_t)data & (size - 1))
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                             "complex `%s` on a GPU must be aligned to %zu bytes", buffer.name,
                             size);
    }
    return SPR_OK;
}

/* One array may serve as two parts (a diagonal's rows and columns), and has one owner. */
static spr_status own_part(spr_matrix *a, int part, spr_error *error) {
    for (int earlier = 0; earlier < part; earlier++) {
        if (a->parts[earlier].data == a->parts[part].data) {
            a->parts[part] = spri_buffer_share(a->parts[earlier]);
            return SPR_OK;
        }
    }
    return spri_buffer_own(a->context, &a->parts[part], error);
}

/* Turns a view into one that holds references, which are to be released even after a failure. */
static spr_status take_parts(spr_matrix *a, spr_ownership ownership, spr_error *error) {
    if (ownership != SPR_COPY)
        SPRI_TRY(check_pointers(a, error));
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (ownership == SPR_COPY && size.item_size > 0)
            SPRI_TRY(spri_buffer_import(a->context, a->parts[part].data, size.count, size.item_size,
                                        &a->parts[part], error));
        if (ownership == SPR_ADOPT && a->parts[part].data)
            SPRI_TRY(own_part(a, part, error));
    }
    return SPR_OK;
}

/* A copy's indices are shifted in place, and the caller's own into new arrays. */
static spr_status count_from_zero(const spr_matrix *a, const spr_import_options *options,
                                  spr_matrix **result, spr_error *error) {
    spr_matrix like = *a;
    for (int part = 0; part < SPR_VALUES && options->index_base; part++)
        if (options->ownership != SPR_COPY)
            like.parts[part] = (spri_buffer){0};
    SPRI_TRY(spri_matrix_create(&like, result, error));
    spr_status status = SPR_OK;
    for (int part = 0; part < SPR_VALUES && options->index_base && status == SPR_OK; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0)
            status = spri_formats(a->context)
                         ->shift(a->context,
                                 spri_indices_of((*result)->parts[part].data, size.item_size == 8),
                                 spri_indices_of(a->parts[part].data, size.item_size == 8),
                                 size.count, -options->index_base, error);
    }
    return spri_matrix_finish(status, result);
}

static spr_status check_options(const spr_matrix *a, const spr_import_options *options,
                                spr_error *error) {
    const char *layout = spr_layout_name(a->layout);
    if ((unsigned)options->ownership > SPR_ADOPT || (unsigned)options->symmetry > SPR_HERMITIAN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the ownership or the symmetry is unknown");
    if (options->index_base != 0 && options->index_base != 1)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "`index_base` is 0 or 1, not %d",
                         options->index_base);
    if (options->index_base && !spri_find_layout(a->layout)->takes_index_base)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "`index_base` is for CSR, CSC, COO and BSR, but this matrix is %s",
                         layout);
    if (options->symmetry > SPR_GENERAL && a->layout > SPR_COO)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "`symmetry` is for CSR, CSC and COO, but this matrix is %s", layout);
    return SPR_OK;
}

static spr_status import_taken(const spr_matrix *a, const spr_import_options *options,
                               spr_matrix **matrix, spr_error *error) {
    spr_matrix *from_zero, *admitted = NULL;
    SPRI_TRY(count_from_zero(a, options, &from_zero, error));
    const bool is_whole = options->symmetry <= SPR_GENERAL;
    spr_status status =
        spri_matrix_admit(from_zero, options->index_base, is_whole ? matrix : &admitted, error);
    spr_matrix_free(from_zero);
    if (status == SPR_OK && !is_whole)
        status = spri_mirror(admitted, options->symmetry, options->index_base, matrix, error);
    spr_matrix_free(admitted);
    return status;
}

spr_status spr_matrix_import_layout(spr_context *context, const spr_layout_view *view,
                                    const spr_import_options *options, spr_matrix **matrix,
                                    spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_REQUIRE(view, error);
    spr_layout_view given = SPR_LAYOUT_VIEW_INIT;
    spr_import_options how = SPR_IMPORT_OPTIONS_INIT;
    spr_matrix a;
    SPRI_TRY(spri_take_options(&given, view, "spr_layout_view", error));
    SPRI_TRY(spri_take_options(&how, options, "spr_import_options", error));
    SPRI_TRY(describe(context, &given, &a, error));
    SPRI_TRY(check_options(&a, &how, error));
    spr_status status = take_parts(&a, how.ownership, error);
    if (status == SPR_OK)
        status = import_taken(&a, &how, matrix, error);
    for (int part = 0; part < SPR_MAX_BUFFERS && status == SPR_OK; part++)
        if (how.ownership == SPR_ADOPT && a.parts[part].owner)
            spri_buffer_arm(a.parts[part], how.release, how.user);
    spri_release_parts(&a);
    return status;
}

static spr_layout_view in_general(spr_matrix_view view) {
    return (spr_layout_view){
        sizeof(spr_layout_view),
        view.layout,
        view.widths,
        view.type,
        view.rows,
        view.cols,
        view.nnz,
        .buffers = {view.offsets, view.row_indices, view.col_indices, view.values}};
}

spr_status spri_copy_unchecked(spr_context *context, spr_matrix_view view, int index_base,
                               spr_matrix **matrix, spr_error *error) {
    const spr_layout_view given = in_general(view);
    const spr_import_options how = {.ownership = SPR_COPY, .index_base = index_base};
    spr_matrix a;
    SPRI_TRY(describe(context, &given, &a, error));
    SPRI_TRY(check_options(&a, &how, error));
    spr_status status = take_parts(&a, SPR_COPY, error);
    if (status == SPR_OK)
        status = count_from_zero(&a, &how, matrix, error);
    spri_release_parts(&a);
    return status;
}

spr_status spri_view_unchecked(spr_context *context, spr_matrix_view view, spr_matrix *matrix,
                               spr_error *error) {
    const spr_layout_view given = in_general(view);
    SPRI_TRY(describe(context, &given, matrix, error));
    return check_pointers(matrix, error);
}

spr_status spr_matrix_import_as(spr_context *context, spr_matrix_view view,
                                const spr_import_options *options, spr_matrix **matrix,
                                spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_TRY(spri_check_layout(view.layout, error));
    if (!spri_is_plain_layout(view.layout))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "an spr_matrix_view cannot describe %s; use spr_matrix_import_layout",
                         spr_layout_name(view.layout));
    const spr_layout_view given = in_general(view);
    return spr_matrix_import_layout(context, &given, options, matrix, error);
}

spr_status spr_matrix_import(spr_context *context, spr_matrix_view view, spr_matrix **matrix,
                             spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    return spr_matrix_import_as(context, view, NULL, matrix, error);
}

spr_status spr_matrix_borrow(spr_context *context, spr_matrix_view view, spr_matrix **matrix,
                             spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    const spr_import_options how = {sizeof how, .ownership = SPR_BORROW};
    return spr_matrix_import_as(context, view, &how, matrix, error);
}

spr_status spr_matrix_adopt(spr_context *context, spr_matrix_view view, spr_release_fn release,
                            void *user, spr_matrix **matrix, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    const spr_import_options how = {sizeof how, SPR_ADOPT, .release = release, .user = user};
    return spr_matrix_import_as(context, view, &how, matrix, error);
}
