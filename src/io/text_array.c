/* Dense arrays as plain text, a row a line. A complex number is written as NumPy reads it, 1+2j. */
#include "io/table_layout.h"
#include "io/text/parse_lines.h"
#include "io/text/write_lines.h"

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
    const spri_table_layout *file = format;
    if (spri_is_empty_value(line))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the value is missing");
    if (spri_is_idle_row(line))
        return SPR_OK;
    spri_text row_name;
    if (file->has_row_names)
        spri_take_cell(&line, file->dialect.separator, &row_name);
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

spr_status spri_read_text_array(spri_reader *reader) {
    spri_table_layout file;
    SPRI_TRY(spri_find_table_layout(reader, &file));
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
