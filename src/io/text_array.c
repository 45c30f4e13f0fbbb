/* Dense arrays as plain text, a row a line. A complex number is written as NumPy reads it, 1+2j. */
#include "io/names.h"
#include "io/table_layout.h"
#include "io/text/parse_lines.h"
#include "io/text/write_lines.h"

static spr_status refuse_rounding(spri_text cell, spr_error *error) {
    int64_t integer = 0;
    if (spri_parse_integer(cell.at, cell.end, &integer) != cell.end ||
        spri_is_exact_as_double(integer))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_RANGE,
                     "f64 would round %" PRId64 "; " SPRI_SET("type", "i64") " keeps it exact",
                     integer);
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
        SPRI_TRY(spri_parse_cell(cell, file->dialect, file->type, file->single, &value, error));
        if (file->began_with_integers && file->type == SPR_F64 && fabs(value.parts[0]) >= 0x1p53)
            SPRI_TRY(refuse_rounding(cell, error));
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
    reader->found.verbatim.first = spri_input_position(reader->input);
    reader->found.verbatim.separator = file.dialect.separator;
    reader->found.verbatim.has_row_names = file.has_row_names;
    reader->found.is_partial = file.has_row_names && !reader->options.keep_bytes;
    spri_batch all = {.entries = spri_entries_of(reader->context, file.type, false, false),
                      .record_limit = INT64_MAX};
    spr_status status =
        spri_parse_lines(reader, (spri_line_parser){.parse = parse_row, .format = &file}, &all);
    const spri_declarations *declared = &file.declared;
    const bool is_declared =
        declared->origin == SPRI_OCTAVE_DENSE || declared->origin == SPRI_OWN_DENSE;
    const bool is_empty =
        is_declared && all.records == 0 && spri_min(declared->rows, declared->cols) == 0;
    const int64_t rows = is_empty ? declared->rows : all.records;
    const int64_t cols = is_empty ? declared->cols : file.cols;
    if (status == SPR_OK && is_declared && (declared->rows != rows || declared->cols != cols))
        status = SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                           "the header gives %" PRId64 " x %" PRId64 ", but %" PRId64 " x %" PRId64
                           " follow; the file may be cut short",
                           declared->rows, declared->cols, rows, cols);
    if (status == SPR_OK)
        status =
            spri_check_dimension(reader, (double)spri_max(rows, cols), all.entries.coo.nnz, "");
    if (status == SPR_OK)
        status = spri_entries_to_array(&all.entries, SPR_ROW_MAJOR, rows, cols, &reader->array,
                                       reader->error);
    spri_batch_release(&all);
    return status;
}

typedef struct array_output {
    const spr_array *array;
    const spr_names *names;
    char separator;
} array_output;

static char *format_cells(const void *format, spri_range cells, char *to) {
    const array_output *file = format;
    const spri_dense dense = spri_dense_of(file->array);
    for (int64_t cell = cells.begin; cell < cells.end; cell++) {
        const int64_t col = cell % dense.cols;
        if (file->names && col == 0) {
            to =
                spri_format_name(to, spri_name_at(file->names, cell / dense.cols), file->separator);
            *to++ = file->separator;
        }
        to = spri_format_cell(to, file->array->type, dense.data,
                              cell / dense.cols * dense.row_stride + col * dense.col_stride);
        *to++ = (char)(col + 1 < dense.cols ? file->separator : '\n');
    }
    return to;
}

spr_status spri_write_text_array(spri_writer *writer, const spr_array *array) {
    const array_output file = {array, writer->options.row_names,
                               spri_separator_of(writer->options.format)};
    SPRI_TRY(spri_check_names(file.names, array->rows, "rows", writer->error));
    /* Unmarked, several columns would pass for an edge list, and none for a failed write. */
    if (array->cols != 1 && !file.names && !writer->options.bare_rows)
        SPRI_TRY(spri_write_text(writer, "# dense: %" PRId64 " %" PRId64 "\n%s", array->rows,
                                 array->cols, array->type == SPR_I64 ? "# type: i64\n" : ""));
    else if (array->rows * array->cols == 0)
        return spri_write_text(writer, "# no values\n");
    return spri_write_items(writer, array->rows * array->cols,
                            SPRI_ENTRY_CHARS + spri_name_chars(file.names), format_cells, &file);
}
