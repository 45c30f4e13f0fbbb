/* SciPy's .npz: a zip of .npy members that hold a sparse matrix's format, shape and arrays. */
#include "io/npy.h"
#include "io/text/fields.h"

enum { FORMAT, SHAPE, DATA, INDPTR, INDICES, ROW, COL, MEMBER_COUNT };
static const char *const MEMBERS[MEMBER_COUNT] = {
    "format.npy", "shape.npy", "data.npy", "indptr.npy", "indices.npy", "row.npy", "col.npy"};
static const char *const FORMATS[] = {[SPR_CSR] = "csr", [SPR_CSC] = "csc", [SPR_COO] = "coo"};

/* The member that holds a part of a matrix, or -1. */
static int member_of(spr_layout layout, int part) {
    static const int TABLE[][SPRI_PART_COUNT] = {[SPR_CSR] = {INDPTR, -1, INDICES, DATA},
                                                 [SPR_CSC] = {INDPTR, INDICES, -1, DATA},
                                                 [SPR_COO] = {-1, ROW, COL, DATA}};
    return TABLE[layout][part];
}

static spr_status read_members(spri_reader *reader, const char *name, spri_npy *members) {
    while (name) {
        for (int i = 0; i < MEMBER_COUNT; i++) {
            if (strcmp(name, MEMBERS[i]) != 0 || members[i].kind)
                continue;
            spri_text rest; /* reaching a member's end checks its checksum */
            spr_status status = spri_npy_read(reader, &members[i]);
            if (status == SPR_OK)
                status = spri_input_peek(reader->input, 1, &rest, reader->error);
            if (status != SPR_OK) {
                spri_error_prefix(reader->error, "%s", MEMBERS[i]);
                return status;
            }
        }
        SPRI_TRY(spri_next_member(reader->input, &name, reader->error));
    }
    return SPR_OK;
}

static spr_status check_member(const spri_npy *members, int member, int64_t length,
                               spr_error *error) {
    const spr_array *array = members[member].array;
    if (!array || (member != DATA && !spri_is_integer(array->type)))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%s is missing, or of the wrong type",
                         MEMBERS[member]);
    if (array->cols != 1 || (length >= 0 && array->rows != length))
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
    for (int64_t k = 0; all_true && k < data->array->rows; k++)
        all_true = ((const int32_t *)data->array->buffer.data)[k] != 0;
    return all_true ? SPR_PATTERN : data->array->type == SPR_I32 ? SPR_I64 : data->array->type;
}

static spr_status describe(spri_reader *reader, spri_npy *members, spr_matrix *a) {
    spr_error *error = reader->error;
    const char *format = members[FORMAT].word;
    if (!members[FORMAT].kind)
        return SPRI_FAIL(
            error, SPR_ERROR_PARSE,
            "this .npz is not a SciPy sparse matrix; `member` reads one of its arrays");
    int layout = 0;
    while (layout < SPRI_COUNT(FORMATS) && strcmp(format, FORMATS[layout]) != 0)
        layout++;
    if (layout == SPRI_COUNT(FORMATS))
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "SciPy's format '%s' is not read; save it after .tocsr()",
                         spri_excerpt_of((spri_text){format, strchr(format, 0)}).text);
    SPRI_TRY(check_member(members, SHAPE, 2, error));
    SPRI_TRY(check_member(members, DATA, -1, error));
    SPRI_TRY(recast(&members[SHAPE], SPR_I64, error));
    const int64_t *shape = members[SHAPE].array->buffer.data;
    *a = (spr_matrix){.context = reader->context,
                      .layout = (spr_layout)layout,
                      .type = matrix_type_of(&members[DATA]),
                      .rows = shape[0],
                      .cols = shape[1],
                      .nnz = members[DATA].array->rows};
    a->widths = spri_narrowest_widths(a->rows, a->cols, a->nnz);
    if (spri_min(a->rows, a->cols) < 0 || spri_max(a->rows, a->cols) == INT64_MAX)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the shape is impossible");
    const int64_t offsets = members[INDPTR].array ? members[INDPTR].array->rows : 0;
    return spri_check_dimension(reader, (double)spri_max(a->rows, a->cols), a->nnz + offsets, "");
}

static spr_status build(spri_reader *reader, spri_npy *members) {
    spr_matrix a;
    SPRI_TRY(describe(reader, members, &a));
    for (int part = 0; part < SPRI_PART_COUNT; part++) {
        const spri_part_size size = spri_size_of_part(&a, part);
        const int member = member_of(a.layout, part);
        if (size.item_size == 0 || member < 0)
            continue;
        SPRI_TRY(check_member(members, member, size.count, reader->error));
        SPRI_TRY(recast(&members[member],
                        member == DATA        ? a.type
                        : size.item_size == 8 ? SPR_I64
                                              : SPR_I32,
                        reader->error));
        a.parts[part] = members[member].array->buffer;
    }
    SPRI_TRY(spri_matrix_admit(&a, &reader->matrix, reader->error));
    return spri_complete_triangle(reader);
}

spr_status spri_read_npz(spri_reader *reader, const char *name) {
    spri_npy members[MEMBER_COUNT] = {{0}};
    SPRI_TRY(spri_check_given_format(reader, SPR_FORMAT_NPZ));
    SPRI_TRY(spri_begin_format(reader, SPR_FORMAT_NPZ));
    spr_status status = read_members(reader, name, members);
    if (status == SPR_OK)
        status = build(reader, members);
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

spr_status spri_write_npz(spri_writer *writer, const spr_matrix *a) {
    const int64_t shape[] = {a->rows, a->cols};
    SPRI_TRY(spri_npy_write(writer, MEMBERS[FORMAT], "|S3", "()", false, FORMATS[a->layout], 3));
    SPRI_TRY(write_vector(writer, SHAPE, SPR_I64, shape, 2));
    for (int part = 0; part < SPRI_VALUES; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0)
            SPRI_TRY(write_vector(writer, member_of(a->layout, part),
                                  size.item_size == 8 ? SPR_I64 : SPR_I32, a->parts[part].data,
                                  size.count));
    }
    if (a->type != SPR_PATTERN)
        return write_vector(writer, DATA, a->type, spri_values(a), a->nnz);
    spri_scratch scratch = spri_scratch_on(writer->context, writer->error);
    char *all_true = spri_scratch_take(&scratch, a->nnz, 1);
    SPRI_TRY(scratch.status);
    scratch.status =
        write_vector(writer, DATA, SPR_PATTERN, memset(all_true, 1, (size_t)a->nnz), a->nnz);
    return spri_scratch_release(&scratch);
}
