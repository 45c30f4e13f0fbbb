/* Writing a .mat file with one variable: A, or x for a vector. */
#include "io/mat/matio_library.h"
#include "io/writer.h"

#include <errno.h>

/* MATLAB's limit for a variable before version 7.3, less room for its header. */
static const int64_t MAX_OLD_BYTES = INT32_MAX - 1024;

typedef struct variable {
    const char *name;
    enum matio_classes kind;
    enum matio_types type;
    int flags;
    size_t shape[2];
    void *data;
    int64_t bytes;
} variable;

spr_status spri_check_mat_support(spr_error *error) {
    const spri_matio *matio;
    SPRI_TRY(spri_matio_enter(&matio, error));
    spri_matio_leave();
    return SPR_OK;
}

static spr_status save(spri_writer *writer, variable *given, const char *path) {
    const bool is_new = writer->options.mat_7_3 || given->bytes > MAX_OLD_BYTES;
    const spri_matio *matio;
    SPRI_TRY(spri_matio_enter(&matio, writer->error));
    /* matio's own header has the time, so that no two files would be alike. */
    mat_t *file = matio->Mat_CreateVer(
        path,
        is_new ? "MATLAB 7.3 MAT-file, written by spreorder, HDF5 schema 1.00 ."
               : "MATLAB 5.0 MAT-file, written by spreorder",
        is_new ? MAT_FT_MAT73 : MAT_FT_MAT5);
    matvar_t *made = matio->Mat_VarCreate(given->name, given->kind, given->type, 2, given->shape,
                                          given->data, given->flags | MAT_F_DONT_COPY_DATA);
    bool is_saved = file && made && matio->Mat_VarWrite(file, made, MAT_COMPRESSION_NONE) == 0;
    matio->Mat_VarFree(made);
    is_saved &= file && matio->Mat_Close(file) == 0;
    const spr_status status = spri_matio_check(is_saved, SPR_ERROR_IO, "write it", writer->error);
    spri_matio_leave();
    return status;
}

static spr_status copy_out(spri_writer *writer, const spri_spool *spool, int64_t least_bytes) {
    int64_t bytes = 0;
    /* matio does not notice a full disk. */
    if (spri_check_mat_length(spool->path, &bytes, NULL) != SPR_OK || bytes < least_bytes)
        return SPRI_FAIL(writer->error, SPR_ERROR_IO,
                         "cannot write the temporary file %s whole; TMPDIR names another folder",
                         spool->path);
    char block[1 << 16];
    for (int64_t done = 0; done < bytes;) {
        const size_t got = fread(block, 1, sizeof block, spool->stream);
        if (got == 0)
            return SPRI_FAIL(writer->error, SPR_ERROR_IO, "cannot read the temporary file: %s",
                             strerror(errno));
        done += (int64_t)got;
        SPRI_TRY(spri_writer_put(writer, block, got, (double)done / (double)bytes));
    }
    return SPR_OK;
}

static spr_status write_variable(spri_writer *writer, variable *given) {
    spri_spool spool = {0};
    spr_status status = spri_spool_open(&spool, writer->error);
    if (status == SPR_OK)
        status = save(writer, given, spool.path);
    if (status == SPR_OK)
        status = copy_out(writer, &spool, given->bytes);
    spri_spool_remove(&spool);
    return status;
}

/* MATLAB's sparse matrices are of doubles, complex doubles or truth values. */
static spr_status convert_values(spri_writer *writer, const spr_matrix *csc,
                                 const mat_complex_split_t *to) {
    if (csc->type == SPR_PATTERN) {
        memset(to->Re, 1, (size_t)csc->nnz);
        return SPR_OK;
    }
    for (int64_t k = 0; k < csc->nnz; k++) {
        SPRI_TRY(spri_check_exact_as_double(csc->type, spri_values(csc), k, writer->error));
        const spr_complex value = spri_load_value(csc->type, spri_values(csc), k);
        ((double *)to->Re)[k] = value.real;
        if (spri_is_complex(csc->type))
            ((double *)to->Im)[k] = value.imag;
    }
    return SPR_OK;
}

spr_status spri_write_mat(spri_writer *writer, const spr_matrix *csc) {
    if (spri_max(spri_max(csc->rows, csc->cols), csc->nnz) >= INT32_MAX)
        return SPRI_FAIL(writer->error, SPR_ERROR_RANGE,
                         "matio's sparse matrices have 32-bit indices; write .npz or .mtx");
    const bool is_complex = spri_is_complex(csc->type);
    const bool is_logical = csc->type == SPR_PATTERN;
    const size_t size = is_logical ? 1 : sizeof(double);
    const mat_uint32_t nnz = (mat_uint32_t)csc->nnz;
    spri_scratch scratch = spri_scratch_on(writer->context, writer->error);
    mat_complex_split_t parts = {spri_scratch_take(&scratch, nnz, size),
                                 spri_scratch_take(&scratch, is_complex ? nnz : 0, size)};
    mat_sparse_t sparse = {.nzmax = nnz ? nnz : 1, /* MATLAB refuses 0 */
                           .ir = spri_scratch_take(&scratch, nnz, sizeof *sparse.ir),
                           .nir = nnz,
                           .jc = spri_scratch_take(&scratch, csc->cols + 1, sizeof *sparse.jc),
                           .njc = (mat_uint32_t)csc->cols + 1,
                           .ndata = nnz,
                           .data = is_complex ? &parts : parts.Re};
    if (scratch.status == SPR_OK)
        scratch.status = convert_values(writer, csc, &parts);
    if (scratch.status != SPR_OK)
        return spri_scratch_release(&scratch);
    for (int64_t k = 0; k < csc->nnz; k++)
        sparse.ir[k] = (mat_uint32_t)spri_get(spri_row_indices(csc), k);
    for (int64_t col = 0; col <= csc->cols; col++)
        sparse.jc[col] = (mat_uint32_t)spri_get(spri_offsets(csc), col);
    variable a = {"A",
                  MAT_C_SPARSE,
                  is_logical ? MAT_T_UINT8 : MAT_T_DOUBLE,
                  is_logical   ? MAT_F_LOGICAL
                  : is_complex ? MAT_F_COMPLEX
                               : 0,
                  {(size_t)csc->rows, (size_t)csc->cols},
                  &sparse,
                  4 * (csc->cols + csc->nnz) + (1 + is_complex) * (int64_t)size * csc->nnz};
    scratch.status = write_variable(writer, &a);
    return spri_scratch_release(&scratch);
}

spr_status spri_write_mat_array(spri_writer *writer, const spr_array *array) {
    static const struct {
        enum matio_classes kind;
        enum matio_types type;
    } CLASSES[] = {[SPR_I32] = {MAT_C_INT32, MAT_T_INT32},
                   [SPR_I64] = {MAT_C_INT64, MAT_T_INT64},
                   [SPR_F32] = {MAT_C_SINGLE, MAT_T_SINGLE},
                   [SPR_F64] = {MAT_C_DOUBLE, MAT_T_DOUBLE},
                   [SPR_COMPLEX_F32] = {MAT_C_SINGLE, MAT_T_SINGLE},
                   [SPR_COMPLEX_F64] = {MAT_C_DOUBLE, MAT_T_DOUBLE}};
    const spri_dense dense = spri_dense_of(array);
    const int parts = 1 + spri_is_complex(array->type);
    const size_t size = spr_type_size(array->type) / (size_t)parts;
    const int64_t count = array->rows * array->cols;
    spri_scratch scratch = spri_scratch_on(writer->context, writer->error);
    char *values = spri_scratch_take(&scratch, parts * count, size);
    SPRI_TRY(scratch.status);
    for (int64_t k = 0; k < count; k++) {
        const int64_t from =
            k % array->rows * dense.row_stride + k / array->rows * dense.col_stride;
        for (int part = 0; part < parts; part++)
            spri_move_value(values, part * count + k, dense.data, parts * from + part, size);
    }
    mat_complex_split_t split = {values, values + (size_t)count * size};
    variable x = {array->cols == 1 ? "x" : "A",
                  CLASSES[array->type].kind,
                  CLASSES[array->type].type,
                  parts == 2 ? MAT_F_COMPLEX : 0,
                  {(size_t)array->rows, (size_t)array->cols},
                  parts == 2 ? (void *)&split : values,
                  parts * count * (int64_t)size};
    scratch.status = write_variable(writer, &x);
    return spri_scratch_release(&scratch);
}
