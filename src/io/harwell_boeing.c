/* Reading Harwell-Boeing and Rutherford-Boeing: a header, then a CSC in Fortran fields. The first
 * keeps right-hand sides after the matrix, and the second in a file of their own. */
#include "io/reader.h"
#include "io/text/fortran.h"

/* A matrix, or a set of right-hand sides. */
typedef struct header {
    spr_type type;
    spr_symmetry symmetry;
    bool is_dense; /* then it has values alone */
    int64_t rows;
    int64_t cols;
    int64_t entries;
    spri_fortran_format pointers;
    spri_fortran_format indices;
    spri_fortran_format values;
} header;

/* A run of fields that starts on a new line. */
typedef struct section {
    spri_reader *reader;
    const spri_fortran_format *format;
    const char *name;
    int64_t count;
    int64_t taken;
    spri_fortran_line line;
} section;

/* The position of a letter, in either case, among lower-case `letters`, or -1. */
static int position_of(char letter, const char *letters) {
    const char *found = strchr(letters, letter | ' ');
    return found ? (int)(found - letters) : -1;
}

static bool is_type_code(spri_text word) {
    return spri_text_length(word) == 3 && position_of(word.at[0], "rcipq") >= 0 &&
           position_of(word.at[1], "urszh") >= 0 && position_of(word.at[2], "ae") >= 0;
}

/* The second line of a file of right-hand sides, solutions or estimates starts as "rhsrd" does. */
static bool starts_vectors(spri_text line) {
    enum { LEAST_WORDS = 5 };
    return spri_count_words(line) >= LEAST_WORDS &&
           spri_text_is_one_of((spri_text){line.at, line.at + 3}, "rhs sln est") &&
           position_of(line.at[4], "dse") >= 0 && spri_is_blank(line.at[5]);
}

bool spri_looks_like_harwell_boeing(spri_text head) {
    spri_take_line(&head);
    spri_text rest = head;
    if (starts_vectors(spri_take_line(&rest)))
        return spri_skip_blanks(&rest) && *rest.at == '(';
    const int counts = spri_count_words(spri_take_line(&head));
    spri_text sizes = spri_take_line(&head);
    return (counts == 4 || counts == 5) && is_type_code(spri_take_word(&sizes)) &&
           spri_count_words(sizes) >= 3;
}

static spr_status parse_counts(spri_text line, bool *has_right_hand_sides, spr_error *error) {
    const int words = spri_count_words(line);
    int64_t count = 0;
    for (int i = 0; i < (words > 4 ? 5 : 4); i++)
        SPRI_TRY(spri_take_count(&line, "a count of lines", &count, error));
    *has_right_hand_sides = words > 4 && count > 0;
    return SPR_OK;
}

static spr_type type_of_letter(char letter) {
    static const spr_type TYPES[] = {SPR_F64, SPR_COMPLEX_F64, SPR_I64, SPR_PATTERN, SPR_PATTERN};
    return TYPES[spri_max(position_of(letter, "rcipq"), 0)];
}

static spr_status take_sizes(spri_text line, header *file, spr_error *error) {
    SPRI_TRY(spri_take_count(&line, "the number of rows", &file->rows, error));
    SPRI_TRY(spri_take_count(&line, "the number of columns", &file->cols, error));
    return spri_take_count(&line, "the number of entries", &file->entries, error);
}

static spr_status parse_sizes(spri_text line, header *file, spr_error *error) {
    static const spr_symmetry SYMMETRIES[] = {SPR_GENERAL, SPR_GENERAL, SPR_SYMMETRIC,
                                              SPR_SKEW_SYMMETRIC, SPR_HERMITIAN};
    const spri_text code = spri_take_word(&line);
    if (!is_type_code(code))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "'%s' is not a matrix type such as RUA",
                         spri_excerpt_of(code).text);
    if (position_of(code.at[2], "ae") != 0)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "this is an elemental matrix; only assembled ones are read");
    file->type = type_of_letter(code.at[0]);
    if (file->symmetry == SPR_SYMMETRY_AUTO)
        file->symmetry = SYMMETRIES[spri_max(position_of(code.at[1], "urszh"), 0)];
    SPRI_TRY(take_sizes(line, file, error));
    if (file->symmetry != SPR_GENERAL && file->rows != file->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a %s matrix must be square",
                         spr_symmetry_name(file->symmetry));
    return SPR_OK;
}

/* A name for the case may come before the letter of the type, and may hold blanks. */
static spr_status parse_vector_sizes(spri_text line, header *file, spr_error *error) {
    if (position_of(line.at[4], "e") == 0)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "these vectors are elemental; only assembled ones are read");
    file->is_dense = position_of(line.at[4], "d") == 0;
    for (int words = spri_count_words(line); words > 4; words--)
        spri_take_word(&line);
    file->type = type_of_letter(*spri_take_word(&line).at);
    file->symmetry = SPR_GENERAL;
    if (file->is_dense && file->type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "dense vectors cannot be a pattern");
    return take_sizes(line, file, error);
}

static spr_status take_formats(spri_text *line, header *file, spr_error *error) {
    if (!file->is_dense) {
        SPRI_TRY(spri_take_fortran_format(line, &file->pointers, error));
        SPRI_TRY(spri_take_fortran_format(line, &file->indices, error));
    }
    return file->type == SPR_PATTERN ? SPR_OK
                                     : spri_take_fortran_format(line, &file->values, error);
}

/* "F" for full or "M" for like the matrix, the number of columns, and the number of entries. */
static spr_status parse_own_b(spri_text line, const header *a, header *b, spr_error *error) {
    const spri_text kind = spri_take_word(&line);
    *b = (header){.type = a->type == SPR_COMPLEX_F64 ? SPR_COMPLEX_F64 : SPR_F64,
                  .symmetry = SPR_GENERAL,
                  .is_dense = kind.at < kind.end && position_of(*kind.at, "f") == 0,
                  .rows = a->rows,
                  .pointers = a->pointers,
                  .indices = a->indices,
                  .values = b->values};
    /* The letters that announce guesses and solutions may follow a blank, as in "F X". */
    if (spri_skip_blanks(&line) && position_of(*line.at, "gx") >= 0)
        spri_take_word(&line);
    SPRI_TRY(spri_take_count(&line, "the number of right-hand sides", &b->cols, error));
    return b->is_dense ? SPR_OK
                       : spri_take_count(&line, "the number of their entries", &b->entries, error);
}

static spr_status next_line(spri_reader *reader, const char *within, spri_text *line) {
    SPRI_TRY(spri_input_take_line(reader->input, line, reader->error));
    if (!line->at)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the file ends after line %" PRId64 ", within its %s",
                         reader->input->lines_taken, within);
    return SPR_OK;
}

/* Fills `b` too, if that is given and the file is not right-hand sides alone. */
static spr_status read_header(spri_reader *reader, header *file, header *b) {
    spr_error *error = reader->error;
    spri_text line;
    bool has_b = false;
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_keep_comment(reader, line));
    SPRI_TRY(next_line(reader, "header", &line));
    if (starts_vectors(line)) {
        SPRI_TRY(spri_on_line(2, parse_vector_sizes(line, file, error), error));
    } else {
        SPRI_TRY(spri_on_line(2, parse_counts(line, &has_b, error), error));
        SPRI_TRY(next_line(reader, "header", &line));
        SPRI_TRY(spri_on_line(3, parse_sizes(line, file, error), error));
    }
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_on_line(reader->input->lines_taken, take_formats(&line, file, error), error));
    reader->found.is_partial = has_b;
    if (b && !has_b)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the file holds no right-hand side");
    while (b && (b->values.width == 0 || (file->type == SPR_PATTERN && spri_skip_blanks(&line))))
        SPRI_TRY(spri_on_line(4, spri_take_fortran_format(&line, &b->values, error), error));
    if (has_b)
        SPRI_TRY(next_line(reader, "header", &line));
    return b ? spri_on_line(5, parse_own_b(line, file, b, error), error) : SPR_OK;
}

static spr_status take_field(section *from, spr_type type, spri_value *value) {
    spri_reader *reader = from->reader;
    const int per_line = from->format->per_line;
    const int index = (int)(from->taken % per_line);
    if (index == 0) {
        spri_text text;
        SPRI_TRY(next_line(reader, from->name, &text));
        from->line = spri_begin_fortran_line(
            text, from->format, (int)spri_min(per_line, from->count - from->taken), type);
    }
    if (++from->taken % (1 << 16) == 0)
        SPRI_TRY(spri_progress_tell(reader->progress, "reading", spri_input_fraction(reader->input),
                                    reader->error));
    const spr_status status =
        spri_take_fortran_field(&from->line, from->format, index, type,
                                spri_is_single(reader->options.type), value, reader->error);
    return spri_on_line(reader->input->lines_taken, status, reader->error);
}

static spr_status take_bounded(section *from, int64_t low, int64_t high, spri_value *value) {
    SPRI_TRY(take_field(from, SPR_I64, value));
    if (value->integer >= low && value->integer <= high)
        return SPR_OK;
    return SPRI_FAIL(from->reader->error, SPR_ERROR_PARSE,
                     "line %" PRId64 ": %" PRId64 " among the %s is outside %" PRId64
                     " to %" PRId64,
                     from->reader->input->lines_taken, value->integer, from->name, low, high);
}

static spr_status read_structure(spri_reader *reader, const header *file, spri_entries *pointers,
                                 spri_entries *entries) {
    section from = {reader, &file->pointers, "column pointers", .count = file->cols + 1};
    const int64_t end = file->entries + 1;
    spri_value value = {1};
    for (int64_t col = 0; col <= file->cols; col++) {
        SPRI_TRY(take_bounded(&from, col == file->cols ? end : value.integer, col == 0 ? 1 : end,
                              &value));
        SPRI_TRY(spri_entries_push(pointers, 0, 0, value, reader->error));
    }
    from = (section){reader, &file->indices, "row indices", .count = file->entries};
    const int64_t *starts = spri_values(&pointers->coo);
    for (int64_t col = 0; col < file->cols; col++) {
        for (int64_t k = starts[col]; k < starts[col + 1]; k++) {
            SPRI_TRY(take_bounded(&from, 1, file->rows, &value));
            SPRI_TRY(spri_entries_push(entries, value.integer - 1, col, value, reader->error));
        }
    }
    return SPR_OK;
}

/* Fills in the values of the entries listed, and appends any beyond those. */
static spr_status read_values(spri_reader *reader, const header *file, spri_entries *entries) {
    const size_t size = spr_type_size(file->type);
    const int parts = (int)(size / sizeof(double));
    section from = {reader, &file->values, "values", .count = file->entries * parts};
    for (int64_t k = 0; parts > 0 && k < file->entries; k++) {
        spri_value value;
        spri_value imaginary = {0};
        SPRI_TRY(take_field(&from, file->type == SPR_I64 ? SPR_I64 : SPR_F64, &value));
        if (parts == 2)
            SPRI_TRY(take_field(&from, SPR_F64, &imaginary));
        value.parts[1] = imaginary.parts[0];
        if (k < entries->coo.nnz)
            spri_move_value(spri_values(&entries->coo), k, &value, 0, size);
        else
            SPRI_TRY(spri_entries_push(entries, 0, 0, value, reader->error));
    }
    return SPR_OK;
}

static spr_status read_dense(spri_reader *reader, header *file, spri_entries *entries) {
    if ((double)file->rows * (double)file->cols > 0x1p57)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "an array cannot be %" PRId64 " x %" PRId64, file->rows, file->cols);
    entries->expected = file->entries = file->rows * file->cols;
    SPRI_TRY(read_values(reader, file, entries));
    SPRI_TRY(
        spri_check_dimension(reader, (double)spri_max(file->rows, file->cols), file->entries, ""));
    return spri_entries_to_array(entries, SPR_COLUMN_MAJOR, file->rows, file->cols, &reader->array,
                                 reader->error);
}

static spr_status read_sparse(spri_reader *reader, const header *file, spri_entries *entries) {
    entries->expected = file->entries;
    entries->coo.rows = file->rows;
    entries->coo.cols = file->cols;
    spri_entries pointers = spri_entries_of(reader->context, SPR_I64, false, false);
    const spr_status status = read_structure(reader, file, &pointers, entries);
    spri_entries_release(&pointers);
    SPRI_TRY(status);
    SPRI_TRY(read_values(reader, file, entries));
    SPRI_TRY(spri_check_dimension(reader, (double)file->rows, file->entries + file->cols, ""));
    return spri_entries_to_csr(entries, file->symmetry, &reader->matrix, reader->error);
}

static spr_status read_body(spri_reader *reader, header *file) {
    reader->found.symmetry = file->symmetry;
    spri_entries entries = spri_entries_of(reader->context, file->type, !file->is_dense,
                                           spri_max(file->rows, file->cols) > INT32_MAX);
    const spr_status status =
        file->is_dense ? read_dense(reader, file, &entries) : read_sparse(reader, file, &entries);
    spri_entries_release(&entries);
    return status;
}

spr_status spri_read_harwell_boeing(spri_reader *reader) {
    const bool wants_b = spri_wants_own_b(&reader->options);
    if (reader->options.member && !wants_b)
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         "a Harwell-Boeing file has no member '%s'; 'b' is its right-hand side",
                         reader->options.member);
    header a = {.symmetry = reader->options.symmetry};
    header b = {0};
    SPRI_TRY(read_header(reader, &a, wants_b ? &b : NULL));
    SPRI_TRY(read_body(reader, &a));
    if (!wants_b)
        return SPR_OK;
    spr_matrix_free(reader->matrix);
    reader->matrix = NULL;
    return read_body(reader, &b);
}
