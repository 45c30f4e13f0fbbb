/* From a .mat file's variable to a matrix or an array, trusting none of its sizes. */
#include "io/mat/mat.h"

static int64_t integer_at(const spri_mat_part *part, int64_t at) {
    const void *data = part->buffer.data;
    switch (part->storage) {
    case SPRI_MI_INT8: return ((const int8_t *)data)[at]; // NOLINT(bugprone-signed-char-misuse)
    case SPRI_MI_UINT8: return ((const uint8_t *)data)[at];
    case SPRI_MI_INT16: return ((const int16_t *)data)[at];
    case SPRI_MI_UINT16: return ((const uint16_t *)data)[at];
    case SPRI_MI_INT32: return ((const int32_t *)data)[at];
    case SPRI_MI_UINT32: return ((const uint32_t *)data)[at];
    default: return ((const int64_t *)data)[at];
    }
}

static double real_at(const spri_mat_part *part, int64_t at) {
    switch (part->storage) {
    case SPRI_MI_DOUBLE: return ((const double *)part->buffer.data)[at];
    case SPRI_MI_SINGLE: return ((const float *)part->buffer.data)[at];
    case SPRI_MI_UINT64: return (double)((const uint64_t *)part->buffer.data)[at];
    default: return (double)integer_at(part, at);
    }
}

/* A whole number from 0 to `limit`, or -1. */
static int64_t count_at(const spri_mat_part *part, int64_t at, int64_t limit) {
    const double value = real_at(part, at);
    return value >= 0 && value <= (double)limit && value == trunc(value) ? (int64_t)value : -1;
}

static spr_type type_of(const spri_mat_variable *variable) {
    const bool is_single = variable->kind == SPRI_MX_SINGLE;
    if (variable->flags & SPRI_MAT_COMPLEX)
        return is_single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64;
    if (variable->kind <= SPRI_MX_SINGLE)
        return is_single ? SPR_F32 : SPR_F64;
    return variable->kind <= SPRI_MX_INT32 ? SPR_I32 : SPR_I64;
}

static int64_t count_values(const spri_mat_variable *variable) {
    const spri_mat_part *real = &variable->parts[SPRI_MAT_REAL];
    return variable->flags & SPRI_MAT_COMPLEX ? spri_min(real[0].count, real[1].count)
                                              : real->count;
}

static spr_status copy_values(const spri_mat_variable *variable, int64_t count, spr_type type,
                              void *to, spr_error *error) {
    const spri_mat_part *real = &variable->parts[SPRI_MAT_REAL];
    const spri_mat_part *imag = &variable->parts[SPRI_MAT_IMAG];
    const bool has_integers = real->storage != SPRI_MI_DOUBLE && real->storage != SPRI_MI_SINGLE;
    const double bound = type == SPR_I32 ? 0x1p31 : 0x1p63;
    for (int64_t k = 0; k < count; k++) {
        const spr_complex value = {real_at(real, k), spri_is_complex(type) ? real_at(imag, k) : 0};
        if (!spri_is_integer(type))
            spri_store_value(type, to, k, value);
        else if (type == SPR_I64 && has_integers &&
                 (real->storage != SPRI_MI_UINT64 || integer_at(real, k) >= 0))
            spri_store_integer(type, to, k, integer_at(real, k));
        else if (value.real >= -bound && value.real < bound && value.real == trunc(value.real))
            spri_store_integer(type, to, k, (int64_t)value.real);
        else
            return SPRI_FAIL(error, SPR_ERROR_RANGE, "value %" PRId64 " does not fit %s", k + 1,
                             spr_type_name(type));
    }
    return SPR_OK;
}

static spr_status deliver_dense(spri_reader *reader, const spri_mat_variable *variable) {
    const int64_t count = count_values(variable);
    if ((double)variable->rows * (double)variable->cols != (double)count)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "it is %" PRId64 " x %" PRId64 ", but has %" PRId64 " values",
                         variable->rows, variable->cols, count);
    const spr_array_view view = {
        type_of(variable), SPR_COLUMN_MAJOR, variable->rows, variable->cols, 0, NULL};
    SPRI_TRY(spr_array_create(reader->context, view, &reader->array, reader->error));
    return copy_values(variable, count, view.type, reader->array->buffer.data, reader->error);
}

/* One that is out of range becomes negative, and admitting the matrix then names it. */
static void copy_indices(const spri_mat_part *from, int64_t count, int64_t base, int64_t limit,
                         spri_indices to) {
    for (int64_t k = 0; k < count; k++)
        spri_set(to, k, count_at(from, k, limit) - base);
}

/* A logical matrix is a pattern, unless it stores a False. */
static spr_type sparse_type_of(const spri_mat_variable *variable, int64_t nnz) {
    if (!(variable->flags & SPRI_MAT_LOGICAL))
        return type_of(variable);
    for (int64_t k = 0; k < nnz; k++)
        if (real_at(&variable->parts[SPRI_MAT_REAL], k) == 0)
            return SPR_I64;
    return SPR_PATTERN;
}

static spr_status deliver_sparse(spri_reader *reader, const spri_mat_variable *variable,
                                 spr_matrix *a) {
    const spri_mat_part *rows = &variable->parts[SPRI_MAT_ROWS];
    const spri_mat_part *offsets = &variable->parts[SPRI_MAT_OFFSETS];
    const int base = variable->has_triplets;
    if (a->layout == SPR_CSC && offsets->count != a->cols + 1)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "it lacks an offset for each column");
    a->nnz = a->layout == SPR_COO
                 ? rows->count
                 : count_at(offsets, a->cols, spri_min(rows->count, count_values(variable)));
    if (a->nnz < 0)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "it has fewer entries than its offsets promise");
    a->type = sparse_type_of(variable, a->nnz);
    a->widths = spri_narrowest_widths(a->rows, a->cols, a->nnz);
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0)
            SPRI_TRY(spri_buffer_create(a->context, size.count, size.item_size, &a->parts[part],
                                        reader->error));
    }
    copy_indices(rows, a->nnz, base, a->rows, spri_row_indices(a));
    if (a->layout == SPR_COO)
        copy_indices(offsets, a->nnz, base, a->cols, spri_col_indices(a));
    else
        copy_indices(offsets, a->cols + 1, 0, a->nnz, spri_offsets(a));
    if (a->type != SPR_PATTERN)
        SPRI_TRY(copy_values(variable, a->nnz, a->type, spri_values(a), reader->error));
    return spri_matrix_admit(a, base, &reader->matrix, reader->error);
}

/* Version 4 gives a sparse matrix's shape as a last triplet. */
static spr_status take_shape(spri_mat_variable *variable, spr_error *error) {
    spri_mat_part *parts = variable->parts;
    const int64_t last = --parts[SPRI_MAT_ROWS].count;
    variable->rows = last < 0 ? -1 : count_at(&parts[SPRI_MAT_ROWS], last, INT32_MAX);
    variable->cols = last < 0 ? -1 : count_at(&parts[SPRI_MAT_OFFSETS], last, INT32_MAX);
    if (variable->rows < 0 || variable->cols < 0)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "it does not end with its shape");
    return SPR_OK;
}

spr_status spri_mat_deliver(spri_reader *reader, spri_mat_variable *variable) {
    if (variable->has_triplets)
        SPRI_TRY(take_shape(variable, reader->error));
    SPRI_TRY(spri_check_dimension(
        reader, (double)spri_max(variable->rows, variable->cols),
        variable->parts[SPRI_MAT_REAL].count + variable->parts[SPRI_MAT_OFFSETS].count, ""));
    if (variable->kind != SPRI_MX_SPARSE)
        return deliver_dense(reader, variable);
    spr_matrix a = {.context = reader->context,
                    .layout = variable->has_triplets ? SPR_COO : SPR_CSC,
                    .rows = variable->rows,
                    .cols = variable->cols};
    const spr_status status = deliver_sparse(reader, variable, &a);
    spri_release_parts(&a);
    return status;
}
