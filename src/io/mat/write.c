/* Writing a .mat file with one variable: A, or x for a vector. */
#include "io/mat/mat.h"

enum { TAG = 8 };
enum { HEAD = 7 * TAG }; /* a variable's tag, flags, sizes, and a name of one letter */

/* MATLAB's limit for a variable before version 7.3, less room for its header. */
static const int64_t MAX_OLD_BYTES = INT32_MAX - 1024;

static int64_t bytes_of(const spri_mat_part *part) {
    return part->count * spri_mat_size_of(part->storage);
}

static int64_t padding_of(const spri_mat_part *part) {
    return -bytes_of(part) & (TAG - 1);
}

static spr_status save_5(spri_writer *writer, const spri_mat_variable *variable, int64_t bytes) {
    char header[SPRI_MAT_HEADER + 1];
    snprintf(header, sizeof header, "%-124s..IM", "MATLAB 5.0 MAT-file, written by spreorder");
    header[SPRI_MAT_HEADER - 4] = 0;
    header[SPRI_MAT_HEADER - 3] = 1;
    /* MATLAB refuses a sparse matrix with room for no entry. */
    const int64_t room = spri_max(variable->parts[SPRI_MAT_ROWS].count, 1);
    const uint32_t head[HEAD / sizeof(uint32_t)] = {// clang-format off
        SPRI_MI_MATRIX, (uint32_t)(HEAD - TAG + bytes),
        SPRI_MI_UINT32, 8, variable->kind | variable->flags, (uint32_t)room,
        SPRI_MI_INT32, 8, (uint32_t)variable->rows, (uint32_t)variable->cols,
        SPRI_MI_INT8, 1, (uint32_t)variable->name[0]};
    // clang-format on
    SPRI_TRY(spri_writer_put(writer, header, SPRI_MAT_HEADER, 0));
    SPRI_TRY(spri_writer_put(writer, head, sizeof head, 0));
    for (int i = 0; i < SPRI_MAT_PARTS; i++) {
        const spri_mat_part *part = &variable->parts[i];
        const uint32_t tag[] = {part->storage, (uint32_t)bytes_of(part)};
        const double done = (i + 1.0) / SPRI_MAT_PARTS;
        if (!part->storage)
            continue;
        SPRI_TRY(spri_output_write(&writer->output, tag, TAG, writer->error));
        SPRI_TRY(spri_writer_put(writer, part->buffer.data, (size_t)bytes_of(part), done));
        SPRI_TRY(spri_writer_put(writer, (char[TAG]){0}, (size_t)padding_of(part), done));
    }
    return SPR_OK;
}

static spr_status save(spri_writer *writer, const spri_mat_variable *variable) {
    int64_t bytes = 0;
    for (const spri_mat_part *part = variable->parts; part < variable->parts + SPRI_MAT_PARTS;
         part++)
        bytes += part->storage ? TAG + bytes_of(part) + padding_of(part) : 0;
    const bool is_large = spri_max(bytes, spri_max(variable->rows, variable->cols)) > MAX_OLD_BYTES;
    return writer->options.mat_7_3 || is_large ? spri_mat_save_7_3(writer, variable)
                                               : save_5(writer, variable, bytes);
}

static spr_status create_part(spri_writer *writer, uint32_t storage, int64_t count,
                              spri_mat_part *part) {
    *part = (spri_mat_part){.storage = storage, .count = count};
    return spri_buffer_create(writer->context, count, (size_t)spri_mat_size_of(storage),
                              &part->buffer, writer->error);
}

static spr_status copy_indices(spri_writer *writer, spri_indices from, int64_t count,
                               spri_mat_part *part) {
    SPRI_TRY(create_part(writer, SPRI_MI_INT32, count, part));
    for (int64_t k = 0; k < count; k++)
        ((int32_t *)part->buffer.data)[k] = (int32_t)spri_get(from, k);
    return SPR_OK;
}

/* MATLAB's sparse matrices are of doubles, complex doubles or truth values. */
static spr_status save_sparse(spri_writer *writer, const spr_matrix *csc, spri_mat_variable *a) {
    spri_mat_part *real = &a->parts[SPRI_MAT_REAL];
    spri_mat_part *imag = &a->parts[SPRI_MAT_IMAG];
    SPRI_TRY(copy_indices(writer, spri_row_indices(csc), csc->nnz, &a->parts[SPRI_MAT_ROWS]));
    SPRI_TRY(copy_indices(writer, spri_offsets(csc), csc->cols + 1, &a->parts[SPRI_MAT_OFFSETS]));
    if (csc->type == SPR_PATTERN) {
        a->flags = SPRI_MAT_LOGICAL;
        SPRI_TRY(create_part(writer, SPRI_MI_UINT8, csc->nnz, real));
        memset(real->buffer.data, 1, (size_t)csc->nnz);
        return save(writer, a);
    }
    a->flags = spri_is_complex(csc->type) ? SPRI_MAT_COMPLEX : 0;
    SPRI_TRY(create_part(writer, SPRI_MI_DOUBLE, csc->nnz, real));
    if (a->flags)
        SPRI_TRY(create_part(writer, SPRI_MI_DOUBLE, csc->nnz, imag));
    for (int64_t k = 0; k < csc->nnz; k++) {
        SPRI_TRY(spri_check_exact_as_double(csc->type, spri_values(csc), k, writer->error));
        const spr_complex value = spri_load_value(csc->type, spri_values(csc), k);
        ((double *)real->buffer.data)[k] = value.real;
        if (a->flags)
            ((double *)imag->buffer.data)[k] = value.imag;
    }
    return save(writer, a);
}

spr_status spri_write_mat(spri_writer *writer, const spr_matrix *csc) {
    if (spri_max(spri_max(csc->rows, csc->cols), csc->nnz) >= INT32_MAX)
        return SPRI_FAIL(writer->error, SPR_ERROR_RANGE,
                         "a sparse .mat is written with 32-bit indices; write .npz or .mtx");
    spri_mat_variable a = {"A", SPRI_MX_SPARSE, .rows = csc->rows, .cols = csc->cols};
    const spr_status status = save_sparse(writer, csc, &a);
    spri_mat_release(&a);
    return status;
}

static spr_status save_dense(spri_writer *writer, const spr_array *array, spri_mat_variable *x) {
    static const struct {
        uint32_t kind;
        uint32_t storage;
    } CLASSES[] = {[SPR_I32] = {SPRI_MX_INT32, SPRI_MI_INT32},
                   [SPR_I64] = {SPRI_MX_INT64, SPRI_MI_INT64},
                   [SPR_F32] = {SPRI_MX_SINGLE, SPRI_MI_SINGLE},
                   [SPR_F64] = {SPRI_MX_DOUBLE, SPRI_MI_DOUBLE},
                   [SPR_COMPLEX_F32] = {SPRI_MX_SINGLE, SPRI_MI_SINGLE},
                   [SPR_COMPLEX_F64] = {SPRI_MX_DOUBLE, SPRI_MI_DOUBLE}};
    const spri_dense dense = spri_dense_of(array);
    const int parts = 1 + spri_is_complex(array->type);
    const size_t size = spr_type_size(array->type) / (size_t)parts;
    x->kind = CLASSES[array->type].kind;
    x->flags = parts == 2 ? SPRI_MAT_COMPLEX : 0;
    for (int i = 0; i < parts; i++) {
        spri_mat_part *part = &x->parts[SPRI_MAT_REAL + i];
        SPRI_TRY(create_part(writer, CLASSES[array->type].storage, x->rows * x->cols, part));
        for (int64_t k = 0; k < part->count; k++) {
            const int64_t from = k % x->rows * dense.row_stride + k / x->rows * dense.col_stride;
            spri_move_value(part->buffer.data, k, dense.data, parts * from + i, size);
        }
    }
    return save(writer, x);
}

spr_status spri_write_mat_array(spri_writer *writer, const spr_array *array) {
    spri_mat_variable x = {
        {array->cols == 1 ? 'x' : 'A'}, .rows = array->rows, .cols = array->cols};
    const spr_status status = save_dense(writer, array, &x);
    spri_mat_release(&x);
    return status;
}
