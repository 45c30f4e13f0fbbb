/* PETSc's binary files: a run of big-endian objects, each starting with its class. A matrix goes on
 * with rows, columns and entries, then each row's length, the column indices and the values. The
 * file does not say how wide its integers and scalars are, as the build that wrote it knows. */
#include "io/binary.h"
#include "io/text/fields.h"
#include "io/writer.h"

enum { VECTOR = 1211214, MATRIX = 1211216, INDEX_SET = 1211218 };
enum { FIRST_CLASS = 1211200, LAST_CLASS = 1211299 };
enum { DENSE = -1 }; /* in place of the entries; the values then follow row by row */

static int64_t integer_at(const char *at, int64_t width) {
    int64_t value = 0;
    memcpy((char *)&value + sizeof value - width, at, (size_t)width);
    spri_swap_bytes((char *)&value + sizeof value - width, width, width);
    return value >> (64 - 8 * width);
}

/* The class of the object that `ahead` starts, or 0. */
static int class_at(spri_text ahead, int64_t width) {
    const int64_t id = ahead.end - ahead.at >= width ? integer_at(ahead.at, width) : 0;
    return id >= FIRST_CLASS && id <= LAST_CLASS ? (int)id : 0;
}

bool spri_looks_like_petsc(spri_text head) {
    return class_at(head, 4) || class_at(head, 8);
}

typedef struct object {
    int64_t width; /* of an integer */
    int kind;
    spr_matrix matrix; /* SPR_DENSE for anything but a sparse matrix */
} object;

static spr_status read_header(spri_reader *reader, object *found) {
    spri_text ahead;
    SPRI_TRY(spri_input_peek(reader->input, 4 * sizeof(int64_t), &ahead, reader->error));
    const int64_t width = found->width = class_at(ahead, 4) ? 4 : 8;
    const int kind = found->kind = class_at(ahead, width);
    if (kind != MATRIX && kind != VECTOR && kind != INDEX_SET)
        return SPRI_FAIL(reader->error, SPR_ERROR_UNSUPPORTED,
                         "PETSc's class %d is no matrix, vector or index set", kind);
    const int64_t bytes = (kind == MATRIX ? 4 : 2) * width;
    if (ahead.end - ahead.at < bytes)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the PETSc header is cut short");
    reader->input->begin += (size_t)bytes;
    spr_matrix *a = &found->matrix;
    a->rows = integer_at(ahead.at + width, width);
    a->cols = kind == MATRIX ? integer_at(ahead.at + 2 * width, width) : 1;
    a->nnz = kind == MATRIX ? integer_at(ahead.at + 3 * width, width) : DENSE;
    a->layout = a->nnz == DENSE ? SPR_DENSE : SPR_CSR;
    a->widths = width == 4 ? SPR_32_32 : SPR_64_64;
    SPRI_TRY(spri_check_count(a->rows, "a number of rows", reader->error));
    SPRI_TRY(spri_check_count(a->cols, "a number of columns", reader->error));
    if (a->layout == SPR_DENSE && __builtin_mul_overflow(a->rows, a->cols, &a->nnz))
        a->nnz = INT64_MAX;
    SPRI_TRY(spri_check_count(a->nnz, "a number of entries", reader->error));
    return spri_check_dimension(reader, (double)spri_max(a->rows, a->cols),
                                a->nnz + (a->layout == SPR_CSR ? a->rows : 0), "");
}

static spr_status read_integers(spri_reader *reader, int64_t count, int64_t width,
                                spri_buffer *to) {
    SPRI_TRY(spri_read_bytes(reader, 0, count * width, to));
    spri_swap_bytes(to->data, count * width, width);
    return SPR_OK;
}

static spr_status sum_lengths(spri_reader *reader, spri_indices lengths, spr_matrix *a) {
    SPRI_TRY(spri_buffer_create(a->context, a->rows + 1, lengths.wide ? 8 : 4,
                                &a->parts[SPR_OFFSETS], reader->error));
    int64_t sum = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        const int64_t length = spri_get(lengths, row);
        if (length < 0 || length > a->nnz - sum)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "row %" PRId64 " cannot have %" PRId64 " of the %" PRId64 " entries",
                             row, length, a->nnz);
        spri_set(spri_offsets(a), row, sum);
        sum += length;
    }
    spri_set(spri_offsets(a), a->rows, sum);
    if (sum != a->nnz)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the rows have %" PRId64 " entries, but the header gives %" PRId64, sum,
                         a->nnz);
    return SPR_OK;
}

static spr_status read_pattern(spri_reader *reader, object *found) {
    spr_matrix *a = &found->matrix;
    spri_buffer lengths = {0};
    spr_status status = read_integers(reader, a->rows, found->width, &lengths);
    if (status == SPR_OK)
        status = sum_lengths(reader, spri_indices_of(lengths.data, found->width == 8), a);
    spri_buffer_release(&lengths);
    SPRI_TRY(status);
    return read_integers(reader, a->nnz, found->width, &a->parts[SPR_COL_INDICES]);
}

static bool is_about_one(double value, double factor) {
    return fabs(value) >= 1 / factor && fabs(value) < factor;
}

/* A pair of floats is as long as a double. It shows in a low half that is an ordinary float, which
 * one double in four has, and more so if both halves end in zeros, as a double's digits do not
 * pause. Adds up those odds, as bits, over the first distinct values. */
static bool look_like_pairs_of_floats(const uint64_t *words, int64_t count) {
    enum { LOOKED_AT = 4096, SAMPLE = 64, FOR = 2, AGAINST = 8, MOST_ROUND = 12, ENOUGH = 16 };
    uint64_t seen[SAMPLE];
    int found = 0;
    int bits = 0;
    for (int64_t k = 0; k < spri_min(count, LOOKED_AT) && found < SAMPLE; k++) {
        float low;
        memcpy(&low, &words[k], sizeof low);
        seen[found] = words[k] << 1;
        int at = 0;
        while (seen[at] != seen[found])
            at++;
        if (at < found || low == 0)
            continue;
        found++;
        if (!is_about_one(low, 0x1p32))
            bits -= AGAINST;
        else
            bits += FOR + __builtin_ctzll(words[k] >> 32 | words[k] | 1 << MOST_ROUND);
    }
    return bits >= ENOUGH;
}

/* A quad is as long as a complex double. Its exponent is four bits longer, so as one it has a real
 * part near 2, and an imaginary part that is zero or absurd. */
static bool look_like_quads(const spr_complex *values, int64_t count) {
    bool has_absurd_part = false;
    bool are_all_near_two = true;
    bool are_all_two = true;
    for (int64_t k = 0; k < count; k++) {
        const double size = fabs(values[k].real);
        if (size != 0 && !is_about_one(size / 2, 16))
            return false;
        has_absurd_part |= values[k].imag != 0 && !is_about_one(values[k].imag, 1e100);
        are_all_near_two &= values[k].imag == 0 && (size == 0 || (size >= 1.5 && size < 2.75));
        are_all_two &= size == 0 || size == 2;
    }
    return has_absurd_part || (are_all_near_two && !are_all_two);
}

static spr_status check_scalar_type(spri_reader *reader, const spr_matrix *a) {
    const spr_type given = reader->options.type;
    if (a->type == SPR_F64 && given != SPR_F64 && look_like_pairs_of_floats(spri_values(a), a->nnz))
        return SPRI_FAIL(
            reader->error, SPR_ERROR_PARSE,
            "the values look like single-precision complex numbers; " SPRI_SET(
                "type", "cf32") " reads them so, and " SPRI_SET("type", "f64") " as doubles");
    if (a->type == SPR_COMPLEX_F64 && given != a->type && look_like_quads(spri_values(a), a->nnz))
        return SPRI_FAIL(reader->error, SPR_ERROR_UNSUPPORTED,
                         "the values look like quad precision, which is not read; " SPRI_SET(
                             "type", "cf64") " reads them as complex doubles");
    return SPR_OK;
}

/* The scalars are of the first size that ends where the file does, or the next object starts. A
 * file of doubles could pass for either kind of floats, so those must be asked for. */
static spr_status read_scalars(spri_reader *reader, object *found) {
    const spr_type given = reader->options.type;
    const spr_type types[] = {SPR_F32, given == SPR_COMPLEX_F32 ? given : SPR_F64, SPR_COMPLEX_F64};
    spr_matrix *a = &found->matrix;
    int64_t have = 0;
    for (int i = given != SPR_F32 || a->nnz == 0; i < SPRI_COUNT(types); i++) {
        a->type = types[i];
        const int64_t bytes = a->nnz * (int64_t)spr_type_size(a->type);
        const spr_status status = spri_read_bytes(reader, have, bytes, &a->parts[SPR_VALUES]);
        if (status == SPR_ERROR_PARSE)
            spri_error_prefix(reader->error, "as %s%s", spr_type_name(a->type),
                              have ? "" : " (" SPRI_SET("type", "f32") " reads single precision)");
        SPRI_TRY(status);
        have = bytes;
        spri_text ahead;
        SPRI_TRY(spri_input_peek(reader->input, sizeof(int64_t), &ahead, reader->error));
        if (ahead.at == ahead.end || class_at(ahead, found->width)) {
            spri_swap_bytes(spri_values(a), bytes, spri_is_single(a->type) ? 4 : 8);
            return check_scalar_type(reader, a);
        }
    }
    return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                     "the values are followed by bytes that start no PETSc object");
}

static spr_status deliver(spri_reader *reader, object *found) {
    spr_matrix *a = &found->matrix;
    SPRI_TRY(read_header(reader, found));
    if (a->layout == SPR_CSR)
        SPRI_TRY(read_pattern(reader, found));
    a->type = found->width == 4 ? SPR_I32 : SPR_I64;
    SPRI_TRY(found->kind == INDEX_SET
                 ? read_integers(reader, a->nnz, found->width, &a->parts[SPR_VALUES])
                 : read_scalars(reader, found));
    if (a->layout == SPR_CSR)
        return spri_matrix_admit(a, 0, &reader->matrix, reader->error);
    const spr_array_view view = {a->type, SPR_ROW_MAJOR, a->rows, a->cols, 0, spri_values(a)};
    SPRI_TRY(spr_array_borrow_writable(a->context, view, &reader->array, reader->error));
    reader->array->buffer = spri_buffer_share(a->parts[SPR_VALUES]);
    return SPR_OK;
}

/* Also finds the class of the object after it, or 0. */
static spr_status read_object(spri_reader *reader, int *next) {
    object found = {.matrix.context = reader->context};
    const spr_status status = deliver(reader, &found);
    spri_release_parts(&found.matrix);
    SPRI_TRY(status);
    spri_text ahead;
    SPRI_TRY(spri_input_peek(reader->input, sizeof(int64_t), &ahead, reader->error));
    *next = class_at(ahead, found.width);
    if (ahead.at < ahead.end && !*next)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "what follows the object is not PETSc's");
    return SPR_OK;
}

spr_status spri_read_petsc(spri_reader *reader) {
    const bool wants_b = spri_wants_own_b(&reader->options);
    if (reader->options.member && !wants_b)
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         "a PETSc file has no member '%s'; 'b' is the vector after its matrix",
                         reader->options.member);
    int next;
    SPRI_TRY(read_object(reader, &next));
    const bool has_more = next != 0;
    if (wants_b) {
        if (next != VECTOR)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "no right-hand side follows the matrix");
        spri_discard_result(reader);
        reader->found.format = SPR_FORMAT_PETSC;
        SPRI_TRY(read_object(reader, &next));
    } else if (next && !(reader->matrix && next == VECTOR)) {
        SPRI_TRY(spri_note(reader, "the file holds further objects; only the first was read"));
    }
    reader->found.is_partial = has_more;
    return spri_complete_triangle(reader);
}

/* Gathers big-endian words, to write them a block at a time. The first failure sticks. */
typedef struct word_stream {
    spri_writer *writer;
    spr_status status;
    int64_t width;
    double words; /* in all, for the progress */
    int64_t done;
    size_t used;
    char block[1 << 16];
} word_stream;

static void flush(word_stream *out) {
    if (out->status == SPR_OK)
        out->status = spri_writer_put(out->writer, out->block, out->used,
                                      fmin((double)out->done / out->words, 1));
    out->used = 0;
}

static void put_word(word_stream *out, uint64_t bits, int64_t width) {
    if (out->used + sizeof bits > sizeof out->block)
        flush(out);
    bits = __builtin_bswap64(bits << (64 - 8 * width));
    memcpy(out->block + out->used, &bits, sizeof bits);
    out->used += (size_t)width;
    out->done++;
}

static void put_integer(word_stream *out, int64_t value) {
    if (out->width == 4 && value > INT32_MAX && out->status == SPR_OK)
        out->status = SPRI_FAIL(out->writer->error, SPR_ERROR_RANGE,
                                "%" PRId64 " does not fit PETSc's 32-bit indices; " SPRI_OPTION(
                                    "wide_indices") " writes for a build with 64",
                                value);
    put_word(out, (uint64_t)value, out->width);
}

static void put_scalar(word_stream *out, spr_type type, const void *values, int64_t at) {
    if (out->status == SPR_OK)
        out->status = spri_check_exact_as_double(type, values, at, out->writer->error);
    const spr_complex value = spri_load_value(type, values, at);
    uint64_t parts[2];
    memcpy(parts, &value, sizeof parts);
    for (int part = 0; part < 1 + spri_is_complex(type); part++)
        put_word(out, parts[part], sizeof *parts);
}

static void put_header(word_stream *out, spri_writer *writer, const int64_t *numbers, int count) {
    out->writer = writer;
    out->width = writer->options.wide_indices ? 8 : 4;
    for (int i = 0; i < count; i++)
        put_integer(out, numbers[i]);
}

spr_status spri_write_petsc(spri_writer *writer, const spr_matrix *csr) {
    word_stream out = {.words =
                           (double)(1 + csr->rows + (2 + spri_is_complex(csr->type)) * csr->nnz)};
    put_header(&out, writer, (int64_t[]){MATRIX, csr->rows, csr->cols, csr->nnz}, 4);
    for (int64_t row = 0; row < csr->rows && out.status == SPR_OK; row++)
        put_integer(&out, spri_get(spri_offsets(csr), row + 1) - spri_get(spri_offsets(csr), row));
    for (int64_t k = 0; k < csr->nnz && out.status == SPR_OK; k++)
        put_integer(&out, spri_get(spri_col_indices(csr), k));
    for (int64_t k = 0; k < csr->nnz && out.status == SPR_OK; k++)
        put_scalar(&out, csr->type, spri_values(csr), k);
    flush(&out);
    return out.status;
}

spr_status spri_write_petsc_array(spri_writer *writer, const spr_array *array) {
    const spri_dense dense = spri_dense_of(array);
    const bool is_vector = array->cols == 1;
    word_stream out = {
        .words = (double)(1 + (1 + spri_is_complex(array->type)) * array->rows * array->cols)};
    put_header(&out, writer,
               (int64_t[]){is_vector ? VECTOR : MATRIX, array->rows, array->cols, DENSE},
               is_vector ? 2 : 4);
    for (int64_t row = 0; row < array->rows && out.status == SPR_OK; row++)
        for (int64_t col = 0; col < array->cols; col++)
            put_scalar(&out, array->type, dense.data,
                       row * dense.row_stride + col * dense.col_stride);
    flush(&out);
    return out.status;
}
