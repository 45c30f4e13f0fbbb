/* SciPy's .npz: a zip of .npy members that hold a sparse matrix's format, shape and arrays. */
#include "formats/layout.h"
#include "io/npy.h"
#include "io/text/fields.h"
#include "spreorder/convert.h"

enum { FORMAT, SHAPE, DATA, INDPTR, INDICES, ROW, COL, OFFSETS, COORDS, MEMBER_COUNT };
static const char *const MEMBERS[MEMBER_COUNT] = {"format.npy", "shape.npy",   "data.npy",
                                                  "indptr.npy", "indices.npy", "row.npy",
                                                  "col.npy",    "offsets.npy", "coords.npy"};

/* SciPy's name for a layout, and the member that holds each of its buffers. */
static const struct {
    const char *name;
    int members[SPR_VALUES];
} FORMATS[] = {[SPR_CSR] = {"csr", {INDPTR, -1, INDICES}},
               [SPR_CSC] = {"csc", {INDPTR, INDICES, -1}},
               [SPR_COO] = {"coo", {-1, ROW, COL}},
               [SPR_BSR] = {"bsr", {INDPTR, -1, INDICES}}};

static spr_status read_members(spri_reader *reader, const char *name, spri_npy *members) {
    while (name) {
        bool is_known = !strcmp(name, "_is_array.npy");
        for (int i = 0; i < MEMBER_COUNT; i++) {
            if (strcmp(name, MEMBERS[i]) != 0 || members[i].kind)
                continue;
            is_known = true;
            spri_text rest; /* reaching a member's end checks its checksum */
            spr_status status = spri_npy_read(reader, i == DATA ? 3 : 2, &members[i]);
            if (status == SPR_OK)
                status = spri_input_peek(reader->input, 1, &rest, reader->error);
            if (status != SPR_OK) {
                spri_error_prefix(reader->error, "%s", MEMBERS[i]);
                return status;
            }
        }
        reader->found.is_partial |= !is_known;
        SPRI_TRY(spri_next_member(reader->input, &name, reader->error));
    }
    return SPR_OK;
}

enum { ANY_LENGTH = -1, ANY_SHAPE = -2 };

static spr_status check_member(const spri_npy *members, int member, int64_t length,
                               spr_error *error) {
    const spr_array *array = members[member].array;
    if (!array || (member != DATA && !spri_is_integer(array->type)))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%s is missing, or of the wrong type",
                         MEMBERS[member]);
    if (length != ANY_SHAPE && (array->cols != 1 || (length >= 0 && array->rows != length)))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "%s has %" PRId64 " x %" PRId64 " values, not %" PRId64, MEMBERS[member],
                         array->rows, array->cols, length < 0 ? array->rows : length);
    return SPR_OK;
}

static spr_status recast(spri_npy *member, spr_type type, spr_error *error) {
    if (member->array->type == type)
        return SPR_OK;
    spr_array *cast;
    SPRI_TRY(spr_array_cast(member->array, type, &cast, error));
    spr_array_free(member->array);
    member->array = cast;
    return SPR_OK;
}

/* A pattern is stored as booleans that are all true. */
static spr_type matrix_type_of(const spri_npy *data) {
    bool all_true = data->kind == 'b';
    for (int64_t k = 0; all_true && k < data->array->rows * data->array->cols; k++)
        all_true = ((const int32_t *)data->array->buffer.data)[k] != 0;
    return all_true ? SPR_PATTERN : data->array->type == SPR_I32 ? SPR_I64 : data->array->type;
}

/* All but the layout and the number of entries. */
static spr_status read_shape(spri_reader *reader, spri_npy *members, spr_matrix *a) {
    spr_error *error = reader->error;
    SPRI_TRY(check_member(members, SHAPE, ANY_LENGTH, error));
    if (members[SHAPE].array->rows != 2)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "this sparse array is %" PRId64 "-D, and a matrix is 2-D",
                         members[SHAPE].array->rows);
    SPRI_TRY(check_member(members, DATA, ANY_SHAPE, error));
    SPRI_TRY(recast(&members[SHAPE], SPR_I64, error));
    const int64_t *shape = members[SHAPE].array->buffer.data;
    *a = (spr_matrix){.context = reader->context,
                      .type = matrix_type_of(&members[DATA]),
                      .rows = shape[0],
                      .cols = shape[1],
                      .nnz = members[DATA].array->rows * members[DATA].array->cols};
    a->widths = spri_narrowest_widths(a->rows, a->cols, a->nnz);
    if (spri_min(a->rows, a->cols) < 0 || spri_max(a->rows, a->cols) > INT64_MAX / 64)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the shape is impossible");
    const int64_t offsets = members[INDPTR].array ? members[INDPTR].array->rows : 0;
    return spri_check_dimension(reader, (double)spri_max(a->rows, a->cols), a->nnz + offsets, "");
}

static spr_status admit(spri_reader *reader, spri_npy *members, spr_matrix a, spr_matrix **matrix) {
    for (int part = 0; part < SPR_VALUES; part++) {
        const spri_part_size size = spri_size_of_part(&a, part);
        const int member = FORMATS[a.layout].members[part];
        if (size.item_size == 0)
            continue;
        SPRI_TRY(check_member(members, member, size.count, reader->error));
        SPRI_TRY(recast(&members[member], size.item_size == 8 ? SPR_I64 : SPR_I32, reader->error));
        a.parts[part] = members[member].array->buffer;
    }
    if (a.type != SPR_PATTERN) {
        SPRI_TRY(recast(&members[DATA], a.type, reader->error));
        a.parts[SPR_VALUES] = members[DATA].array->buffer;
    }
    return spri_matrix_admit(&a, 0, matrix, reader->error);
}

/* In Fortran's order, the blocks vary fastest and their columns slowest. */
static spr_status put_blocks_in_order(spri_npy *data, spr_error *error) {
    const spr_array *given = data->array;
    if (given->storage == SPR_ROW_MAJOR)
        return SPR_OK;
    spr_array_view shape = spr_array_get_view(given);
    shape.storage = SPR_ROW_MAJOR;
    spr_array *ordered;
    SPRI_TRY(spri_array_create(given->context, shape, &ordered, error));
    for (int64_t at = 0; at < given->rows * given->cols; at++) {
        const int64_t i = at % given->cols / data->inner[1], j = at % data->inner[1];
        spri_move_value(ordered->buffer.data, at, given->buffer.data,
                        at / given->cols + given->rows * (i + data->inner[0] * j),
                        spr_type_size(given->type));
    }
    spr_array_free(data->array);
    data->array = ordered;
    return SPR_OK;
}

static spr_status build_from_blocks(spri_reader *reader, spri_npy *members, spr_matrix a) {
    const int64_t *block = members[DATA].inner;
    if (spri_min(block[0], block[1]) < 1 || a.rows % block[0] || a.cols % block[1])
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "%s has blocks of %" PRId64 " x %" PRId64
                         ", which do not divide the shape",
                         MEMBERS[DATA], block[0], block[1]);
    SPRI_TRY(put_blocks_in_order(&members[DATA], reader->error));
    const spr_type type = a.type;
    a.type = type == SPR_PATTERN ? SPR_I64 : type;
    a.parameters[SPR_BLOCK_ROWS] = reader->found.block_size[0] = block[0];
    a.parameters[SPR_BLOCK_COLS] = reader->found.block_size[1] = block[1];
    a.parameters[SPR_BLOCK_COUNT] = members[DATA].array->rows;
    spr_matrix *bsr, *csr = NULL;
    SPRI_TRY(admit(reader, members, a, &bsr));
    spr_status status = spr_matrix_convert(bsr, SPR_CSR, a.context, NULL, &csr, reader->error);
    spr_matrix_free(bsr);
    if (status == SPR_OK)
        status = spri_matrix_cast(csr, type, a.widths, false, &reader->matrix, reader->error);
    spr_matrix_free(csr);
    return status;
}

/* Row d of the data holds A(j - offsets[d], j) at j. Its zeros are padding, as they are to SciPy.
 */
static int64_t list_diagonals(const spri_npy *members, const spr_matrix *shape,
                              const spr_matrix *coo) {
    const spr_array *data = members[DATA].array;
    const spri_dense cells = spri_dense_of(data);
    const int64_t *offsets = members[OFFSETS].array->buffer.data;
    int64_t count = 0;
    for (int64_t d = 0; d < data->rows; d++) {
        const int64_t offset = spri_min(spri_max(offsets[d], -shape->rows), shape->cols);
        const int64_t end = spri_min(spri_min(data->cols, shape->cols), shape->rows + offset);
        for (int64_t col = spri_max(offset, 0); col < end; col++) {
            const int64_t at = d * cells.row_stride + col * cells.col_stride;
            if (spri_is_zero(data->type, cells.data, at))
                continue;
            if (coo) {
                spri_set(spri_row_indices(coo), count, col - offset);
                spri_set(spri_col_indices(coo), count, col);
                spri_move_value(spri_values(coo), count, cells.data, at, spr_type_size(coo->type));
            }
            count++;
        }
    }
    return count;
}

static spr_status build_from_diagonals(spri_reader *reader, spri_npy *members, spr_matrix a) {
    if (members[DATA].inner[1] != 1)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "%s has three dimensions", MEMBERS[DATA]);
    SPRI_TRY(check_member(members, OFFSETS, members[DATA].array->rows, reader->error));
    SPRI_TRY(recast(&members[OFFSETS], SPR_I64, reader->error));
    a.layout = SPR_COO;
    a.type = members[DATA].kind == 'b' ? SPR_PATTERN : a.type;
    if (a.type != SPR_PATTERN)
        SPRI_TRY(recast(&members[DATA], a.type, reader->error));
    a.nnz = list_diagonals(members, &a, NULL);
    spr_matrix *coo;
    SPRI_TRY(spri_matrix_create(&a, &coo, reader->error));
    list_diagonals(members, &a, coo);
    const spr_status status =
        spri_formats(a.context)->assemble(coo, &reader->matrix, reader->error);
    spr_matrix_free(coo);
    return status;
}

/* A COO may hold its rows and its columns as the two rows of one array. */
static spr_status split_coordinates(spri_npy *members, spr_error *error) {
    SPRI_TRY(check_member(members, COORDS, ANY_SHAPE, error));
    const spr_array *both = members[COORDS].array;
    const spri_dense cells = spri_dense_of(both);
    if (both->rows != 2)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%s lacks its two rows", MEMBERS[COORDS]);
    for (int side = 0; side < 2; side++) {
        spr_array **half = &members[ROW + side].array;
        SPRI_TRY(spri_array_create(both->context, spr_vector_view(both->type, both->cols, NULL),
                                   half, error));
        for (int64_t k = 0; k < both->cols; k++)
            spri_move_value((*half)->buffer.data, k, cells.data,
                            side * cells.row_stride + k * cells.col_stride,
                            spr_type_size(both->type));
    }
    return SPR_OK;
}

static spr_status build(spri_reader *reader, spri_npy *members) {
    const char *format = members[FORMAT].word;
    if (!members[FORMAT].kind)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "this .npz is not a SciPy sparse matrix; " SPRI_OPTION(
                             "member") " reads one of its arrays");
    int layout = 0;
    while (layout < SPRI_COUNT(FORMATS) &&
           !(FORMATS[layout].name && !strcmp(format, FORMATS[layout].name)))
        layout++;
    const bool is_diagonals = strcmp(format, "dia") == 0;
    if (layout == SPRI_COUNT(FORMATS) && !is_diagonals)
        return SPRI_FAIL(reader->error, SPR_ERROR_UNSUPPORTED,
                         "SciPy's format '%s' is not read; save it after .tocsr()",
                         spri_excerpt_of((spri_text){format, strchr(format, 0)}).text);
    spr_matrix a;
    SPRI_TRY(read_shape(reader, members, &a));
    if (is_diagonals)
        return build_from_diagonals(reader, members, a);
    a.layout = (spr_layout)layout;
    if (a.layout == SPR_BSR)
        return build_from_blocks(reader, members, a);
    SPRI_TRY(check_member(members, DATA, ANY_LENGTH, reader->error));
    if (members[COORDS].array && !members[ROW].array && !members[COL].array)
        SPRI_TRY(split_coordinates(members, reader->error));
    return admit(reader, members, a, &reader->matrix);
}

spr_status spri_read_npz(spri_reader *reader, const char *name) {
    spri_npy members[MEMBER_COUNT] = {{0}};
    SPRI_TRY(spri_check_given_format(reader, SPR_FORMAT_NPZ));
    SPRI_TRY(spri_begin_format(reader, SPR_FORMAT_NPZ));
    spr_status status = read_members(reader, name, members);
    if (status == SPR_OK)
        status = build(reader, members);
    if (status == SPR_OK)
        status = spri_complete_triangle(reader);
    for (int i = 0; i < MEMBER_COUNT; i++)
        spr_array_free(members[i].array);
    return status;
}

static spr_status write_vector(spri_writer *writer, int member, spr_type type, const void *data,
                               int64_t length) {
    char shape[32];
    snprintf(shape, sizeof shape, "(%" PRId64 ",)", length);
    return spri_npy_write(writer, MEMBERS[member], spri_npy_descriptor(type), shape, false, data,
                          (size_t)length * (type == SPR_PATTERN ? 1 : spr_type_size(type)));
}

static spr_status write_blocks(spri_writer *writer, const spr_matrix *bsr) {
    const int64_t *of = bsr->parameters;
    char shape[64];
    snprintf(shape, sizeof shape, "(%" PRId64 ", %" PRId64 ", %" PRId64 ")", of[SPR_BLOCK_COUNT],
             of[SPR_BLOCK_ROWS], of[SPR_BLOCK_COLS]);
    return spri_npy_write(writer, MEMBERS[DATA], spri_npy_descriptor(bsr->type), shape, false,
                          spri_values(bsr), spri_bytes_of_part(bsr, SPR_VALUES));
}

spr_status spri_write_npz(spri_writer *writer, const spr_matrix *a) {
    const int64_t shape[] = {a->rows, a->cols};
    SPRI_TRY(
        spri_npy_write(writer, MEMBERS[FORMAT], "|S3", "()", false, FORMATS[a->layout].name, 3));
    SPRI_TRY(write_vector(writer, SHAPE, SPR_I64, shape, 2));
    for (int part = 0; part < SPR_VALUES; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0)
            SPRI_TRY(write_vector(writer, FORMATS[a->layout].members[part],
                                  size.item_size == 8 ? SPR_I64 : SPR_I32, a->parts[part].data,
                                  size.count));
    }
    if (a->layout == SPR_BSR)
        return write_blocks(writer, a);
    if (a->type != SPR_PATTERN)
        return write_vector(writer, DATA, a->type, spri_values(a), a->nnz);
    spri_scratch scratch = spri_scratch_on(writer->context, writer->error);
    char *all_true = spri_scratch_take(&scratch, a->nnz, 1);
    SPRI_TRY(scratch.status);
    scratch.status =
        write_vector(writer, DATA, SPR_PATTERN, memset(all_true, 1, (size_t)a->nnz), a->nnz);
    return spri_scratch_release(&scratch);
}
