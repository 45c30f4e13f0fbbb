/* The matrix object: its arrays, its views and its lifetime. */
#include "formats/matrix.h"

#include "formats/kernels.h"

#include <stdlib.h>

spri_part_size spri_size_of_part(const spr_matrix *a, int part) {
    const size_t index_size = spri_index_size(a->widths == SPR_64_64);
    const bool coo = a->layout == SPR_COO;
    const bool csr = a->layout == SPR_CSR;
    const bool csc = a->layout == SPR_CSC;
    switch (part) {
    case SPRI_OFFSETS:
        return (spri_part_size){(csr ? a->rows : a->cols) + 1,
                                csr || csc ? spri_index_size(a->widths != SPR_32_32) : 0};
    case SPRI_ROW_INDICES: return (spri_part_size){a->nnz, coo || csc ? index_size : 0};
    case SPRI_COL_INDICES: return (spri_part_size){a->nnz, coo || csr ? index_size : 0};
    default: return (spri_part_size){a->nnz, spr_type_size(a->type)};
    }
}

static size_t bytes_of_part(const spr_matrix *a, int part) {
    const spri_part_size size = spri_size_of_part(a, part);
    return (size_t)size.count * size.item_size;
}

spr_widths spri_narrowest_widths(int64_t rows, int64_t cols, int64_t nnz) {
    if (rows > INT32_MAX || cols > INT32_MAX)
        return SPR_64_64;
    return nnz > INT32_MAX ? SPR_64_32 : SPR_32_32;
}

spr_matrix spri_shape_of(const spr_matrix *a, spr_layout layout) {
    return (spr_matrix){a->context, layout, a->widths, a->type, a->rows, a->cols, a->nnz, {{0}}};
}

spr_matrix spri_pattern_of(const spr_matrix *a) {
    spr_matrix pattern = *a;
    pattern.type = SPR_PATTERN;
    pattern.parts[SPRI_VALUES] = (spri_buffer){0};
    return pattern;
}

spr_matrix spri_flipped(const spr_matrix *a) {
    spr_matrix flipped = *a;
    if (a->layout != SPR_COO)
        flipped.layout = a->layout == SPR_CSR ? SPR_CSC : SPR_CSR;
    flipped.rows = a->cols;
    flipped.cols = a->rows;
    flipped.parts[SPRI_ROW_INDICES] = a->parts[SPRI_COL_INDICES];
    flipped.parts[SPRI_COL_INDICES] = a->parts[SPRI_ROW_INDICES];
    return flipped;
}

spr_status spri_matrix_finish(spr_status status, spr_matrix **result) {
    if (status != SPR_OK) {
        spr_matrix_free(*result);
        *result = NULL;
    }
    return status;
}

spr_status spri_matrix_create(const spr_matrix *like, spr_matrix **result, spr_error *error) {
    spr_matrix *a = *result = spri_new(sizeof *a, error);
    if (!a)
        return SPR_ERROR_MEMORY;
    *a = spri_shape_of(like, like->layout);
    spri_context_retain(a->context);
    spr_status status = SPR_OK;
    for (int part = 0; part < SPRI_PART_COUNT && status == SPR_OK; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0 && like->parts[part].data)
            a->parts[part] = spri_buffer_share(like->parts[part]);
        else if (size.item_size > 0)
            status =
                spri_buffer_create(a->context, size.count, size.item_size, &a->parts[part], error);
    }
    return spri_matrix_finish(status, result);
}

void spri_release_parts(spr_matrix *a) {
    for (int part = 0; part < SPRI_PART_COUNT; part++)
        spri_buffer_release(&a->parts[part]);
}

void spr_matrix_free(spr_matrix *matrix) {
    if (!matrix)
        return;
    spri_release_parts(matrix);
    spr_context_free(matrix->context);
    free(matrix);
}

spr_matrix_view spr_matrix_get_view(const spr_matrix *matrix) {
    if (!matrix)
        return (spr_matrix_view){0};
    return (spr_matrix_view){.layout = matrix->layout,
                             .widths = matrix->widths,
                             .type = matrix->type,
                             .rows = matrix->rows,
                             .cols = matrix->cols,
                             .nnz = matrix->nnz,
                             .offsets = matrix->parts[SPRI_OFFSETS].data,
                             .row_indices = matrix->parts[SPRI_ROW_INDICES].data,
                             .col_indices = matrix->parts[SPRI_COL_INDICES].data,
                             .values = spri_values(matrix)};
}

spr_context *spr_matrix_context(const spr_matrix *matrix) {
    return matrix ? matrix->context : NULL;
}

size_t spr_matrix_bytes(const spr_matrix *matrix) {
    size_t bytes = 0;
    for (int part = 0; matrix && part < SPRI_PART_COUNT; part++)
        bytes += bytes_of_part(matrix, part);
    return bytes;
}

spr_status spri_matrix_move(const spr_matrix *a, spr_context *to, spr_matrix **result,
                            spr_error *error) {
    const bool shared = spri_shares_memory(a->context, to);
    spr_matrix like = shared ? *a : spri_shape_of(a, a->layout);
    like.context = to;
    spr_status status = spri_matrix_create(&like, result, error);
    for (int part = 0; !shared && part < SPRI_PART_COUNT && status == SPR_OK; part++)
        status = spri_copy(to, (*result)->parts[part].data, a->context, a->parts[part].data,
                           bytes_of_part(a, part), error);
    return spri_matrix_finish(status, result);
}

spr_status spri_check_square(const spr_matrix *a, const char *purpose, spr_error *error) {
    if (a->rows != a->cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "a square matrix is needed for %s, but this one is %" PRId64 " x %" PRId64,
                         purpose, a->rows, a->cols);
    return SPR_OK;
}

spr_status spri_check_layout(spr_layout layout, spr_error *error) {
    if ((unsigned)layout > SPR_DENSE)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a layout", (int)layout);
    return SPR_OK;
}

spr_status spri_check_matrix_type(spr_type type, spr_error *error) {
    if (type != SPR_PATTERN && type != SPR_I64 && !spri_is_floating(type))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a matrix cannot have the type %s (%d)",
                         spr_type_name(type), (int)type);
    return SPR_OK;
}

spr_status spri_check_widths(const spr_matrix *a, spr_error *error) {
    if (a->widths < SPR_32_32 || a->widths > SPR_64_64)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the widths must be SPR_32_32, SPR_64_32 or SPR_64_64, not %d",
                         (int)a->widths);
    if (a->layout != SPR_DENSE && a->widths < spri_narrowest_widths(a->rows, a->cols, a->nnz))
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "a %" PRId64 " x %" PRId64 " matrix with %" PRId64
                         " entries does not fit 32-bit %s",
                         a->rows, a->cols, a->nnz,
                         spri_max(a->rows, a->cols) > INT32_MAX ? "indices" : "offsets");
    return SPR_OK;
}
