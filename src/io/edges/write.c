/* Writing edge lists. */
#include "io/edges/fields.h"
#include "io/names.h"
#include "io/text/write_lines.h"

typedef struct edge_output {
    const spr_matrix *csr;
    const spr_names *sources; /* NULL: numbers from `base` */
    const spr_names *targets;
    int base;
    char separator;
} edge_output;

static char *format_vertex(char *to, const edge_output *file, const spr_names *names,
                           int64_t vertex) {
    return names ? spri_format_name(to, spri_name_at(names, vertex), file->separator)
                 : spri_format_integer(to, vertex + file->base);
}

static char *format_edge(const void *format, int64_t row, int64_t k, char *to) {
    const edge_output *file = format;
    const spr_matrix *csr = file->csr;
    if (k < 0)
        return to;
    to = format_vertex(to, file, file->sources, row);
    *to++ = file->separator;
    to = format_vertex(to, file, file->targets, spri_get(spri_col_indices(csr), k));
    if (csr->type != SPR_PATTERN) {
        *to++ = file->separator;
        to = spri_format_cell(to, csr->type, spri_values(csr), k);
    }
    *to++ = '\n';
    return to;
}

/* Whether the largest id alone would give a reader the shape. */
static bool edges_imply_shape(const spr_matrix *csr) {
    if (csr->rows != csr->cols || csr->nnz == 0)
        return false;
    bool implied = spri_get(spri_offsets(csr), csr->rows - 1) < csr->nnz;
    for (int64_t k = 0; k < csr->nnz && !implied; k++)
        implied = spri_get(spri_col_indices(csr), k) == csr->cols - 1;
    return implied;
}

/* Whether comments that were handed down describe the rows, as Octave's do or as a header does. A
 * stated shape tells a reader that they no longer hold. */
static bool may_mislead(const char *comments) {
    for (spri_text rest = {comments, strchr(comments, 0)}; rest.at < rest.end;) {
        spri_text line = spri_take_line(&rest);
        if (spri_is_edge_header(line, ' '))
            for (spri_text cell; spri_take_cell(&line, ' ', &cell);)
                if (spri_names_no_weight(cell))
                    return true;
    }
    return strstr(comments, "type: sparse") != NULL;
}

spr_status spri_write_edge_list(spri_writer *writer, const spr_matrix *csr) {
    const spr_write_options *options = &writer->options;
    const edge_output file = {csr, options->row_names,
                              options->column_names ? options->column_names : options->row_names,
                              options->index_base, spri_separator_of(options->format)};
    SPRI_TRY(spri_check_names(file.sources, csr->rows, "rows", writer->error));
    SPRI_TRY(spri_check_names(file.targets, csr->cols, "columns", writer->error));
    /* A spreadsheet would take a comment's text for cells, perhaps for formulas. */
    if (file.separator == ' ')
        SPRI_TRY(spri_write_comments(writer, '#', csr));
    if (!file.targets && (!edges_imply_shape(csr) || (file.separator == ' ' && options->comments &&
                                                      may_mislead(options->comments))))
        SPRI_TRY(
            spri_write_text(writer, "# shape: %" PRId64 " %" PRId64 "\n", csr->rows, csr->cols));
    if (csr->type == SPR_I64)
        SPRI_TRY(spri_write_text(writer, "# type: i64\n"));
    const char *weight = file.separator == ',' ? ",weight" : "\tweight";
    if (file.separator != ' ')
        SPRI_TRY(spri_write_text(writer, "source%ctarget%s\n", file.separator,
                                 csr->type == SPR_PATTERN ? "" : weight));
    return spri_write_entries(writer, csr,
                              SPRI_ENTRY_CHARS + spri_name_chars(file.sources) +
                                  spri_name_chars(file.targets),
                              format_edge, &file);
}
