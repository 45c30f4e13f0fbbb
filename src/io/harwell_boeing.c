/* Reading Harwell-Boeing and Rutherford-Boeing: a header, then a CSC in Fortran fields. */
#include "io/reader.h"
#include "io/text/fortran.h"

typedef struct header {
    spr_type type;
    spr_symmetry symmetry;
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
    spri_text line;
    int64_t taken;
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

bool spri_looks_like_harwell_boeing(spri_text head) {
    spri_take_line(&head);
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

static spr_status parse_sizes(spri_text line, header *file, spr_error *error) {
    static const spr_type TYPES[] = {SPR_F64, SPR_COMPLEX_F64, SPR_I64, SPR_PATTERN, SPR_PATTERN};
    static const spr_symmetry SYMMETRIES[] = {SPR_GENERAL, SPR_GENERAL, SPR_SYMMETRIC,
                                              SPR_SKEW_SYMMETRIC, SPR_HERMITIAN};
    const spri_text code = spri_take_word(&line);
    if (!is_type_code(code))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "'%s' is not a matrix type such as RUA",
                         spri_excerpt_of(code).text);
    if (position_of(code.at[2], "ae") != 0)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "this is an elemental matrix; only assembled ones are read");
    file->type = TYPES[spri_max(position_of(code.at[0], "rcipq"), 0)];
    if (file->symmetry == SPR_SYMMETRY_AUTO)
        file->symmetry = SYMMETRIES[spri_max(position_of(code.at[1], "urszh"), 0)];
    SPRI_TRY(spri_take_count(&line, "the number of rows", &file->rows, error));
    SPRI_TRY(spri_take_count(&line, "the number of columns", &file->cols, error));
    SPRI_TRY(spri_take_count(&line, "the number of entries", &file->entries, error));
    if (file->symmetry != SPR_GENERAL && file->rows != file->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a %s matrix must be square",
                         spr_symmetry_name(file->symmetry));
    return SPR_OK;
}

static spr_status parse_formats(spri_text line, header *file, spr_error *error) {
    SPRI_TRY(spri_take_fortran_format(&line, &file->pointers, error));
    SPRI_TRY(spri_take_fortran_format(&line, &file->indices, error));
    return file->type == SPR_PATTERN ? SPR_OK
                                     : spri_take_fortran_format(&line, &file->values, error);
}

static spr_status next_line(spri_reader *reader, const char *within, spri_text *line) {
    SPRI_TRY(spri_input_take_line(reader->input, line, reader->error));
    if (!line->at)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the file ends after line %" PRId64 ", within its %s",
                         reader->input->lines_taken, within);
    return SPR_OK;
}

static spr_status read_header(spri_reader *reader, header *file) {
    spr_error *error = reader->error;
    spri_text line;
    bool has_right_hand_sides = false;
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_keep_comment(reader, line));
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_on_line(2, parse_counts(line, &has_right_hand_sides, error), error));
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_on_line(3, parse_sizes(line, file, error), error));
    SPRI_TRY(next_line(reader, "header", &line));
    SPRI_TRY(spri_on_line(4, parse_formats(line, file, error), error));
    return has_right_hand_sides ? next_line(reader, "header", &line) : SPR_OK;
}

static spr_status take_field(section *from, spr_type type, spri_value *value) {
    spri_reader *reader = from->reader;
    const int index = (int)(from->taken++ % from->format->per_line);
    if (index == 0)
        SPRI_TRY(next_line(reader, from->name, &from->line));
    if (from->taken % (1 << 16) == 0)
        SPRI_TRY(spri_progress_tell(reader->progress, "reading", spri_input_fraction(reader->input),
                                    reader->error));
    const spr_status status =
        spri_fortran_field(from->line, from->format, index, type,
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
    section from = {.reader = reader, .format = &file->pointers, .name = "column pointers"};
    const int64_t end = file->entries + 1;
    spri_value value = {1};
    for (int64_t col = 0; col <= file->cols; col++) {
        SPRI_TRY(take_bounded(&from, col == file->cols ? end : value.integer, col == 0 ? 1 : end,
                              &value));
        SPRI_TRY(spri_entries_push(pointers, 0, 0, value, reader->error));
    }
    from = (section){.reader = reader, .format = &file->indices, .name = "row indices"};
    const int64_t *starts = spri_values(&pointers->coo);
    for (int64_t col = 0; col < file->cols; col++) {
        for (int64_t k = starts[col]; k < starts[col + 1]; k++) {
            SPRI_TRY(take_bounded(&from, 1, file->rows, &value));
            SPRI_TRY(spri_entries_push(entries, value.integer - 1, col, value, reader->error));
        }
    }
    return SPR_OK;
}

static spr_status read_values(spri_reader *reader, const header *file, void *values) {
    section from = {.reader = reader, .format = &file->values, .name = "values"};
    const int64_t numbers = file->entries * (int64_t)(spr_type_size(file->type) / sizeof(double));
    for (int64_t i = 0; i < numbers; i++) {
        spri_value value;
        SPRI_TRY(take_field(&from, file->type == SPR_I64 ? SPR_I64 : SPR_F64, &value));
        spri_move_value(values, i, &value, 0, sizeof(double));
    }
    return SPR_OK;
}

spr_status spri_read_harwell_boeing(spri_reader *reader) {
    header file = {.symmetry = reader->options.symmetry};
    SPRI_TRY(read_header(reader, &file));
    reader->found.symmetry = file.symmetry;
    spri_entries pointers = spri_entries_of(reader->context, SPR_I64, false, false);
    spri_entries entries = spri_entries_of(reader->context, file.type, true,
                                           spri_max(file.rows, file.cols) > INT32_MAX);
    entries.expected = file.entries;
    entries.coo.rows = file.rows;
    entries.coo.cols = file.cols;
    spr_status status = read_structure(reader, &file, &pointers, &entries);
    if (status == SPR_OK)
        status = read_values(reader, &file, spri_values(&entries.coo));
    if (status == SPR_OK)
        status = spri_check_dimension(reader, (double)file.rows, file.entries + file.cols, "");
    if (status == SPR_OK)
        status = spri_entries_to_csr(&entries, file.symmetry, &reader->matrix, reader->error);
    spri_entries_release(&entries);
    spri_entries_release(&pointers);
    return status;
}
