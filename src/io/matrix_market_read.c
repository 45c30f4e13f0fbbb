/* Reading Matrix Market: matrices and vectors, coordinate and array, every field and symmetry. */
#include "io/symmetry.h"
#include "io/text/cells.h"
#include "io/text/parse_lines.h"

typedef struct header {
    bool is_vector;
    bool is_array;
    bool single;
    spri_dialect dialect;
    int64_t base;
    spr_type type;
    spr_symmetry symmetry;
    int64_t rows;
    int64_t cols;
    int64_t entries;
} header;

/* Takes "%%MatrixMarket" from the start of a line, if it is there. */
static bool take_banner_word(spri_text *line) {
    spri_text rest = *line;
    if (!spri_skip_blanks(&rest) || *rest.at != '%')
        return false;
    while (rest.at < rest.end && *rest.at == '%')
        rest.at++;
    if (!spri_text_is(spri_take_word(&rest), "matrixmarket"))
        return false;
    *line = rest;
    return true;
}

bool spri_looks_like_matrix_market(spri_text head) {
    while (head.at < head.end) {
        spri_text line = spri_take_line(&head);
        if (take_banner_word(&line))
            return true;
        if (spri_skip_blanks(&line) && *line.at != '%')
            break;
    }
    return false;
}

static spr_status take_choice(spri_text *line, const char *what, const char *const *words,
                              int count, int *choice, spr_error *error) {
    const spri_text before = *line;
    const spri_text word = spri_take_word(line);
    for (*choice = 0; *choice < count; ++*choice)
        if (spri_text_is(word, words[*choice]))
            return SPR_OK;
    spri_explain_word(before, what, error);
    return SPR_ERROR_PARSE;
}

static spr_status parse_banner(spri_text line, header *found, spr_error *error) {
    static const char *const OBJECTS[] = {"matrix", "vector"};
    static const char *const FORMS[] = {"coordinate", "array"};
    static const char *const FIELDS[] = {
        "real", "double", "float", "integer", "unsigned-integer", "complex", "pattern"};
    static const spr_type TYPES[] = {SPR_F64, SPR_F64,         SPR_F64,    SPR_I64,
                                     SPR_I64, SPR_COMPLEX_F64, SPR_PATTERN};
    static const char *const SYMMETRIES[] = {"general", "symmetric", "skew-symmetric", "hermitian"};
    int object, form, field;
    int symmetry = 0;
    SPRI_TRY(take_choice(&line, "matrix or vector", OBJECTS, 2, &object, error));
    SPRI_TRY(take_choice(&line, "coordinate or array", FORMS, 2, &form, error));
    SPRI_TRY(take_choice(&line, "real, integer, complex or pattern", FIELDS, SPRI_COUNT(FIELDS),
                         &field, error));
    /* A vector has no symmetry to state, and the options can stand in for a matrix's. */
    if (spri_skip_blanks(&line) || (object == 0 && found->symmetry == SPR_SYMMETRY_AUTO))
        SPRI_TRY(take_choice(&line, "general, symmetric, skew-symmetric or hermitian", SYMMETRIES,
                             SPRI_COUNT(SYMMETRIES), &symmetry, error));
    found->is_vector = object == 1;
    found->is_array = form == 1;
    found->type = TYPES[field];
    if (found->symmetry == SPR_SYMMETRY_AUTO)
        found->symmetry = (spr_symmetry)(SPR_GENERAL + symmetry);
    if (found->is_array && found->type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "an array cannot be a pattern");
    return SPR_OK;
}

/* MATLAB and R write a whole number as 3.0 or 1e+05. */
static spr_status take_whole(spri_text *line, const char *what, int64_t *whole, spr_error *error) {
    if (spri_take_integer(line, what, whole, NULL) == SPR_OK)
        return SPR_OK;
    const spri_text before = *line;
    spri_value value;
    if (spri_parse_cell(spri_take_word(line), (spri_dialect){' ', '.'}, SPR_I64, false, &value,
                        NULL) != SPR_OK) {
        spri_explain_word(before, what, error);
        return SPR_ERROR_PARSE;
    }
    *whole = value.integer;
    return SPR_OK;
}

static spr_status take_size(spri_text *line, const char *what, int64_t *size, spr_error *error) {
    SPRI_TRY(take_whole(line, what, size, error));
    return spri_check_count(*size, what, error);
}

static spr_status parse_sizes(spri_text line, header *found, spr_error *error) {
    found->cols = 1;
    SPRI_TRY(take_size(&line, "the number of rows", &found->rows, error));
    if (!found->is_vector)
        SPRI_TRY(take_size(&line, "the number of columns", &found->cols, error));
    if (!found->is_array)
        SPRI_TRY(take_size(&line, "the number of entries", &found->entries, error));
    SPRI_TRY(spri_expect_end(line, error));
    if (found->symmetry != SPR_GENERAL && found->rows != found->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a %s matrix cannot be %" PRId64 " x %" PRId64,
                         spr_symmetry_name(found->symmetry), found->rows, found->cols);
    if (!found->is_array)
        return SPR_OK;
    if (__builtin_mul_overflow(found->rows, found->cols, &found->entries))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "an array cannot be %" PRId64 " x %" PRId64,
                         found->rows, found->cols);
    if (found->symmetry != SPR_GENERAL)
        found->entries = (found->entries - found->rows) / 2 +
                         (found->symmetry == SPR_SKEW_SYMMETRIC ? 0 : found->rows);
    return SPR_OK;
}

/* The first entry's fields show the type where there is no banner, or where the caller's choice of
 * a type says that the banner may understate it. */
static spr_status infer_type(spri_reader *reader, header *found) {
    const spr_type wanted = reader->options.type;
    spri_text text;
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &text, reader->error));
    int words = 0;
    while (text.at < text.end && words == 0) {
        spri_text line = spri_take_line(&text);
        words = spri_take_comment_mark(&line) ? 0 : spri_count_words(line);
    }
    const int parts = words == 0 ? found->type != SPR_PATTERN
                                 : words - (found->is_array ? 0 : 2 - found->is_vector);
    if (found->type == SPR_COMPLEX_F64 || (found->type == SPR_F64 && !spri_is_complex(wanted)))
        return SPR_OK;
    if (parts == 2 && (found->type == SPR_TYPE_AUTO || spri_is_complex(wanted)))
        found->type = SPR_COMPLEX_F64;
    else if (parts > 0 || found->type > SPR_PATTERN)
        found->type = spri_is_integer(wanted) && found->type != SPR_TYPE_AUTO ? SPR_I64 : SPR_F64;
    else
        found->type = SPR_PATTERN;
    return SPR_OK;
}

static spr_status read_header(spri_reader *reader, header *found) {
    spri_input *input = reader->input;
    spr_error *error = reader->error;
    spri_text line;
    SPRI_TRY(spri_input_peek(input, SPRI_WINDOW, &line, error));
    const bool has_banner = spri_looks_like_matrix_market(line);
    while (has_banner) {
        SPRI_TRY(spri_input_take_line(input, &line, error));
        if (take_banner_word(&line)) {
            SPRI_TRY(spri_on_line(input->lines_taken, parse_banner(line, found, error), error));
            break;
        }
        if (spri_skip_blanks(&line))
            SPRI_TRY(spri_keep_comment(reader, (spri_text){line.at + 1, line.end}));
    }
    SPRI_TRY(spri_take_header_line(reader, "its line of sizes", &line));
    if (!has_banner)
        found->is_array = spri_count_words(line) == 2;
    if (!has_banner && found->symmetry == SPR_SYMMETRY_AUTO) {
        found->symmetry = SPR_GENERAL;
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "line 1: there is no %%%%MatrixMarket banner%s",
                         parse_sizes(line, found, NULL) != SPR_OK
                             ? ", and no line of sizes, so this is another format"
                             : "; " SPRI_SET("symmetry", "general") " or " SPRI_SET(
                                   "symmetry", "symmetric") " reads the file without one");
    }
    SPRI_TRY(spri_on_line(input->lines_taken, parse_sizes(line, found, error), error));
    if (!has_banner || reader->options.type != SPR_TYPE_AUTO)
        SPRI_TRY(infer_type(reader, found));
    if (found->type == SPR_PATTERN && found->symmetry == SPR_SKEW_SYMMETRIC)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "line 1: a pattern cannot be skew-symmetric");
    return SPR_OK;
}

static spr_status take_index(spri_text *line, const char *what, int64_t base, int64_t count,
                             int64_t *index, spr_error *error) {
    SPRI_TRY(take_whole(line, what, index, error));
    if (*index < base || *index - base >= count)
        return SPRI_FAIL(
            error, SPR_ERROR_PARSE, "%" PRId64 " is %s outside %" PRId64 " to %" PRId64 "%s",
            *index, what, base, base + count - 1,
            *index == 0 ? "; " SPRI_SET("index_base", "0") " reads a file that counts from 0" : "");
    *index -= base;
    return SPR_OK;
}

/* What the standard allows is tried first, as it is nearly every line. */
static spr_status take_value(spri_text *line, const header *file, spri_value *value,
                             spr_error *error) {
    const spri_text before = *line;
    if (spri_take_value(line, file->type, file->single, value, NULL) == SPR_OK)
        return SPR_OK;
    *line = before;
    const spri_text word = spri_take_word(line);
    const bool in_two_words = file->type == SPR_COMPLEX_F64 && !spri_is_complex_cell(word);
    if (word.at == word.end || (in_two_words && !spri_skip_blanks(line))) {
        *line = before;
        return spri_take_value(line, file->type, file->single, value, error);
    }
    SPRI_TRY(spri_parse_cell(word, file->dialect, file->type, file->single, value, error));
    spri_value second;
    if (in_two_words) {
        SPRI_TRY(spri_parse_cell(spri_take_word(line), file->dialect, SPR_F64, file->single,
                                 &second, error));
        value->parts[1] = second.parts[0];
    }
    return SPR_OK;
}

static spr_status expect_end(spri_text line, spr_type type, spr_error *error) {
    if (spri_expect_end(line, NULL) == SPR_OK)
        return SPR_OK;
    const char *remedy = type == SPR_PATTERN
                             ? "; " SPRI_SET("type", "f64") " reads the values of a pattern"
                         : type == SPR_F64 ? "; " SPRI_SET("type", "cf64") " reads imaginary parts"
                                           : "";
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "one field too many: '%s'%s",
                     spri_excerpt_of(spri_take_word(&line)).text, remedy);
}

static spr_status parse_entry(const void *format, spri_text line, spri_batch *batch,
                              spr_error *error) {
    const header *file = format;
    /* DOS tools end a file with a Ctrl-Z. */
    if (!spri_skip_blanks(&line) || *line.at == '%' || *line.at == '#' || *line.at == '\x1a')
        return SPR_OK;
    if (batch->records++ == batch->record_limit)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "%" PRId64 " entries promised, but here is one more", file->entries);
    int64_t row = 0;
    int64_t col = 0;
    spri_value value = {.parts = {0, 0}};
    if (!file->is_array)
        SPRI_TRY(take_index(&line, "a row index", file->base, file->rows, &row, error));
    if (!file->is_array && !file->is_vector)
        SPRI_TRY(take_index(&line, "a column index", file->base, file->cols, &col, error));
    SPRI_TRY(take_value(&line, file, &value, error));
    SPRI_TRY(expect_end(line, file->type, error));
    if (file->symmetry == SPR_SKEW_SYMMETRIC && !file->is_array && row == col &&
        !spri_is_zero(file->type, &value, 0))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "a skew-symmetric matrix has only zeros on its diagonal");
    return spri_entries_push(&batch->entries, row, col, value, error);
}

/* A symmetric array lists its lower triangle by column; a skew one leaves out the diagonal. */
static spr_status unfold_triangle(spri_reader *reader, const header *file, const void *values) {
    const int64_t n = file->rows;
    const size_t size = spr_type_size(file->type);
    const spr_array_view shape = {.type = file->type, .rows = n, .cols = n};
    SPRI_TRY(spr_array_create(reader->context, shape, &reader->array, reader->error));
    void *cells = reader->array->buffer.data;
    for (int64_t col = 0, k = 0; col < n; col++) {
        for (int64_t row = col + (file->symmetry == SPR_SKEW_SYMMETRIC); row < n; row++, k++) {
            spri_value mirrored;
            SPRI_TRY(
                spri_mirror_value(file->type, values, k, file->symmetry, &mirrored, reader->error));
            spri_move_value(cells, row * n + col, &mirrored, 0, size);
            spri_move_value(cells, col * n + row, values, k, size);
        }
    }
    return SPR_OK;
}

static spr_status build(spri_reader *reader, const header *file, spri_entries *entries) {
    if (entries->coo.nnz < file->entries)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the file ends early: %" PRId64 " entries promised, %" PRId64 " found",
                         file->entries, entries->coo.nnz);
    SPRI_TRY(
        spri_check_dimension(reader, (double)spri_max(file->rows, file->cols), file->entries, ""));
    if (file->is_array && file->symmetry != SPR_GENERAL)
        return unfold_triangle(reader, file, spri_values(&entries->coo));
    if (file->is_array)
        return spri_entries_to_array(entries, SPR_COLUMN_MAJOR, file->rows, file->cols,
                                     &reader->array, reader->error);
    entries->coo.rows = file->rows;
    entries->coo.cols = file->cols;
    return spri_entries_to_csr(entries, file->symmetry, &reader->matrix, reader->error);
}

spr_status spri_read_matrix_market(spri_reader *reader) {
    const spr_read_options *options = &reader->options;
    /* No mark groups thousands here, so a file with decimal commas may have points as well. */
    header file = {.symmetry = options->symmetry,
                   .single = spri_is_single(options->type),
                   .dialect = {' ', options->decimal_mark == ',' ? 0 : '.'},
                   .base = spri_has_base(options) ? options->index_base : 1};
    SPRI_TRY(read_header(reader, &file));
    if (file.is_array && spri_has_base(options))
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("index_base") " is for indices, and a dense array has none");
    reader->found.symmetry = file.symmetry;
    spri_batch all = {.entries = spri_entries_of(reader->context, file.type, !file.is_array, false),
                      .record_limit = file.entries};
    all.entries.expected = file.entries;
    spri_line_parser parser = {.parse = parse_entry, .format = &file};
    if (!file.is_array && !file.is_vector && file.symmetry != SPR_SKEW_SYMMETRIC)
        parser.plain =
            (spri_plain_format){' ', file.single, file.base, file.rows, file.cols, false};
    spr_status status = spri_parse_lines(reader, parser, &all);
    if (status == SPR_OK)
        status = build(reader, &file, &all.entries);
    spri_batch_release(&all);
    return status;
}
