/* Dense arrays as plain text, a row a line. A complex number is written as NumPy reads it, 1+2j. */
#include "io/text/cells.h"
#include "io/text/parse_lines.h"
#include "io/text/write_lines.h"

typedef struct table {
    spri_dialect dialect;
    spr_type type;
    bool single;
    int64_t cols;
} table;

static bool starts_with_number(spri_text line) {
    double unused;
    spri_skip_blanks(&line);
    line.at += *line.at == '"' || *line.at == '(';
    const char *stop = spri_parse_real(line.at, line.end, false, &unused);
    return stop && (spri_is_digit(stop[-1]) || stop == line.end || strchr("\",; \t\r.", *stop));
}

static int64_t count_cells(spri_text line, char separator) {
    int64_t count = 0;
    for (spri_text cell; spri_take_cell(&line, separator, &cell);)
        count += cell.at < cell.end;
    return count;
}

bool spri_looks_like_vector(spri_text head) {
    int rows = 0;
    while (head.at < head.end && rows < 2) {
        const spri_text line = spri_take_line(&head);
        if (spri_is_idle_row(line) || !starts_with_number(line))
            continue;
        for (const char *separator = " ,;|"; *separator; separator++)
            if (count_cells(line, *separator) > 1)
                return false;
        rows++;
    }
    return rows > 0;
}

static bool parse_complex(spri_text cell, bool single, spri_value *value) {
    const bool bracketed = spri_text_length(cell) > 2 && *cell.at == '(' && cell.end[-1] == ')';
    cell = (spri_text){cell.at + bracketed, cell.end - bracketed};
    if (cell.end[-1] != 'j')
        return false;
    const char *middle = spri_parse_real(cell.at, cell.end, single, &value->parts[0]);
    if (middle == cell.end - 1) {
        *value = (spri_value){.parts = {0, value->parts[0]}};
        return true;
    }
    return middle && (*middle == '+' || *middle == '-') &&
           spri_parse_real(middle, cell.end, single, &value->parts[1]) == cell.end - 1;
}

static spr_status parse_row(const void *format, spri_text line, spri_batch *batch,
                            spr_error *error) {
    const table *file = format;
    if (spri_is_idle_row(line))
        return SPR_OK;
    int64_t count = 0;
    bool after_gap = false;
    for (spri_text cell; spri_take_cell(&line, file->dialect.separator, &cell);) {
        if (cell.at == cell.end) {
            after_gap = true;
            continue;
        }
        if (after_gap)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "field %" PRId64 " is empty", count + 1);
        spri_value value = {.parts = {0, 0}};
        if (file->type != SPR_COMPLEX_F64 || !parse_complex(cell, file->single, &value))
            SPRI_TRY(spri_parse_cell(cell, file->dialect, file->type == SPR_I64, file->single,
                                     &value, error));
        SPRI_TRY(spri_entries_push(&batch->entries, 0, 0, value, error));
        count++;
    }
    batch->records++;
    if (count != file->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "%" PRId64 " numbers, where the first row has %" PRId64, count,
                         file->cols);
    return SPR_OK;
}

/* Takes the comments, and one row of names if there is one. */
static spr_status skip_to_numbers(spri_reader *reader) {
    for (bool may_name = reader->options.header != SPR_HEADER_ABSENT;;) {
        spri_text line;
        SPRI_TRY(spri_input_peek_line(reader->input, &line, reader->error));
        if (!line.at)
            return SPR_OK;
        if (!spri_is_idle_row(line)) {
            if (!may_name ||
                (reader->options.header == SPR_HEADER_AUTO && starts_with_number(line)))
                return SPR_OK;
            may_name = false;
        }
        SPRI_TRY(spri_input_take_line(reader->input, &line, reader->error));
        if (spri_skip_blanks(&line) && (*line.at == '#' || *line.at == '%'))
            SPRI_TRY(spri_keep_comment(reader, (spri_text){line.at + 1, line.end}));
    }
}

static char choose_separator(spri_text line, char decimal_mark) {
    const size_t length = spri_text_length(line);
    if (memchr(line.at, ';', length))
        return ';';
    if (memchr(line.at, '\t', length) || !memchr(line.at, ',', length) || decimal_mark == ',')
        return ' ';
    return ',';
}

static spr_status find_dialect(spri_reader *reader, table *file) {
    const spr_read_options *options = &reader->options;
    spri_text sample;
    SPRI_TRY(spri_peek_sample(reader->input, &sample, reader->error));
    spri_text rest = sample;
    const spri_text first = spri_take_line(&rest);
    file->dialect.separator = choose_separator(first, options->decimal_mark);
    file->cols = spri_max(count_cells(first, file->dialect.separator), 1);
    spri_mark_evidence evidence = {0};
    bool unsigned_seconds = true;
    while (sample.at < sample.end) {
        spri_text line = spri_take_line(&sample);
        if (spri_is_idle_row(line))
            continue;
        if (memchr(line.at, 'j', spri_text_length(line)))
            file->type = SPR_COMPLEX_F64;
        const char *comma = memchr(line.at, ',', spri_text_length(line));
        unsigned_seconds &= !comma || (comma + 1 < line.end && spri_is_digit(comma[1]));
        for (spri_text cell; spri_take_cell(&line, file->dialect.separator, &cell);)
            spri_observe_mark(&evidence, cell);
    }
    if (file->dialect.separator == ',' && file->cols == 2 && unsigned_seconds && !evidence.point &&
        !options->decimal_mark)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "line %" PRId64 ": '%s' may be one number or two; --decimal comma or "
                         "--decimal point says which",
                         reader->input->lines_taken + 1, spri_excerpt_of(first).text);
    return spri_settle_mark(&evidence, options->decimal_mark, &file->dialect, reader->error);
}

spr_status spri_read_text_array(spri_reader *reader) {
    const spr_type wanted = reader->options.type;
    table file = {.type = spri_is_integer(wanted)   ? SPR_I64
                          : spri_is_complex(wanted) ? SPR_COMPLEX_F64
                                                    : SPR_F64,
                  .single = spri_is_single(wanted)};
    SPRI_TRY(skip_to_numbers(reader));
    SPRI_TRY(find_dialect(reader, &file));
    spri_batch all = {.entries = spri_entries_of(reader->context, file.type, false, false),
                      .record_limit = INT64_MAX};
    spr_status status =
        spri_parse_lines(reader, (spri_line_parser){.parse = parse_row, .format = &file}, &all);
    if (status == SPR_OK)
        status = spri_entries_to_array(&all.entries, SPR_ROW_MAJOR, all.records, file.cols,
                                       &reader->array, reader->error);
    spri_batch_release(&all);
    return status;
}

typedef struct array_output {
    const spr_array *array;
    char separator;
} array_output;

static char *format_cell(char *to, spr_type type, const void *values, int64_t at) {
    if (!spri_is_complex(type))
        return spri_format_value(to, type, values, at);
    const spr_complex value = spri_load_value(type, values, at);
    to = spri_format_real(to, value.real, spri_is_single(type));
    if (!signbit(value.imag))
        *to++ = '+';
    to = spri_format_real(to, value.imag, spri_is_single(type));
    *to = 'j';
    return to + 1;
}

static char *format_cells(const void *format, spri_range cells, char *to) {
    const array_output *file = format;
    const spri_dense dense = spri_dense_of(file->array);
    for (int64_t cell = cells.begin; cell < cells.end; cell++) {
        const int64_t col = cell % dense.cols;
        to = format_cell(to, file->array->type, dense.data,
                         cell / dense.cols * dense.row_stride + col * dense.col_stride);
        *to++ = (char)(col + 1 < dense.cols ? file->separator : '\n');
    }
    return to;
}

spr_status spri_write_text_array(spri_writer *writer, const spr_array *array) {
    const array_output file = {array, spri_separator_of(writer->options.format)};
    /* An empty file would look like a failed write. */
    if (array->rows * array->cols == 0)
        return spri_write_text(writer, "# no values\n");
    return spri_write_items(writer, array->rows * array->cols, SPRI_ENTRY_CHARS, format_cells,
                            &file);
}
