/* Edge lists: a line "u v [weight]" is the entry A[u, v]. */
#include "formats/host/sort.h"
#include "io/edge_layout.h"
#include "io/symmetry.h"
#include "io/text/parse_lines.h"
#include "io/text/write_lines.h"

typedef struct edge_format {
    spri_edge_layout layout;
    int64_t base;
    bool single;
} edge_format;

static spr_status parse_id(const edge_format *file, spri_text cell, int64_t *id, spr_error *error) {
    spri_value value;
    /* Between semicolons, 1.000 may well be a thousand. */
    const spri_dialect dialect = {.decimal_mark =
                                      file->layout.dialect.separator == ';' ? ',' : '.'};
    if (spri_parse_cell(cell, dialect, true, false, &value, NULL) != SPR_OK)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "'%s' is not a vertex id, which is an integer",
                         spri_excerpt_of(cell).text);
    if (value.integer < file->base)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the id %" PRId64 " is below the base, %" PRId64,
                         value.integer, file->base);
    *id = value.integer - file->base;
    return SPR_OK;
}

static spr_status parse_edge(const void *format, spri_text line, spri_batch *batch,
                             spr_error *error) {
    const edge_format *file = format;
    const spri_edge_layout *layout = &file->layout;
    if (spri_is_idle_row(line))
        return SPR_OK;
    spri_text cells[SPRI_ROLES];
    if (spri_split_edge(line, layout, cells) > 0 && !layout->ignores_others)
        return SPRI_FAIL(
            error, SPR_ERROR_PARSE,
            "more fields than a source, a target%s; --fields S,T[,W] chooses among them",
            layout->fields[SPRI_WEIGHT] ? " and a weight" : " and, as above, no weight");
    for (int role = 0; role < SPRI_ROLES; role++)
        if (layout->fields[role] && cells[role].at == cells[role].end)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "field %d, the %s, is missing",
                             layout->fields[role], role == SPRI_WEIGHT ? "weight" : "vertex id");
    int64_t source, target;
    spri_value weight = {0};
    SPRI_TRY(parse_id(file, cells[SPRI_SOURCE], &source, error));
    SPRI_TRY(parse_id(file, cells[SPRI_TARGET], &target, error));
    if (layout->fields[SPRI_WEIGHT])
        SPRI_TRY(spri_parse_cell(cells[SPRI_WEIGHT], layout->dialect, layout->integer_weights,
                                 file->single, &weight, error));
    return spri_entries_push(&batch->entries, source, target, weight, error);
}

/* Renumbers the ids that occur from 0, and keeps the old ones as metadata. */
static spr_status compact_ids(spri_reader *reader, spr_matrix *coo, int64_t base) {
    const int64_t count = 2 * coo->nnz;
    const spri_indices ends[] = {spri_row_indices(coo), spri_col_indices(coo)};
    spri_scratch scratch = spri_scratch_on(reader->context, reader->error);
    spri_keyed *items = spri_scratch_take(&scratch, 2 * count, sizeof *items);
    SPRI_TRY(scratch.status);
    for (int64_t i = 0; i < count; i++)
        items[i] = (spri_keyed){(uint64_t)spri_get(ends[i % 2], i / 2), i};
    const spri_keyed *sorted = spri_sort_keyed(items, items + count, count);
    int64_t distinct = 0;
    for (int64_t i = 0; i < count; i++)
        distinct += i == 0 || sorted[i].key != sorted[i - 1].key;
    scratch.status = spri_array_create(reader->context, spr_vector_view(SPR_I64, distinct, NULL),
                                       &reader->found.ids, reader->error);
    for (int64_t i = 0, id = -1; i < count && scratch.status == SPR_OK; i++) {
        id += i == 0 || sorted[i].key != sorted[i - 1].key;
        ((int64_t *)reader->found.ids->buffer.data)[id] = (int64_t)sorted[i].key + base;
        spri_set(ends[sorted[i].item % 2], sorted[i].item / 2, id);
    }
    coo->rows = coo->cols = distinct;
    return spri_scratch_release(&scratch);
}

static spr_status set_shape(const spri_reader *reader, const spri_edge_layout *layout,
                            spr_matrix *coo) {
    int64_t last_row = -1;
    int64_t last_col = -1;
    for (int64_t k = 0; k < coo->nnz; k++) {
        last_row = spri_max(last_row, spri_get(spri_row_indices(coo), k));
        last_col = spri_max(last_col, spri_get(spri_col_indices(coo), k));
    }
    const int64_t last = spri_min(spri_max(last_row, last_col), INT64_MAX - 2);
    coo->rows = layout->rows < 0 ? last + 1 : layout->rows;
    coo->cols = layout->rows < 0 ? last + 1 : layout->cols;
    SPRI_TRY(spri_check_dimension(reader, (double)spri_max(coo->rows, coo->cols), coo->nnz,
                                  "--compact renumbers the ids, or "));
    if (last_row >= coo->rows || last_col >= coo->cols)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the ids go beyond the file's shape of %" PRId64 " x %" PRId64
                         "; do they count from 1 (--base 1)?",
                         coo->rows, coo->cols);
    return SPR_OK;
}

static spr_status add_reverse_edges(spri_reader *reader, spri_entries *entries) {
    const spr_matrix *coo = &entries->coo;
    const int64_t listed = coo->nnz;
    if (coo->rows != coo->cols)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "a rectangular matrix cannot be symmetrized");
    for (int64_t k = 0; k < listed; k++) {
        const int64_t source = spri_get(spri_row_indices(coo), k);
        const int64_t target = spri_get(spri_col_indices(coo), k);
        spri_value weight = {0};
        spri_move_value(&weight, 0, spri_values(coo), k, spr_type_size(coo->type));
        if (spri_find_entry(reader->matrix, target, source) < 0)
            SPRI_TRY(spri_entries_push(entries, target, source, weight, reader->error));
    }
    spr_matrix_free(reader->matrix);
    reader->matrix = NULL;
    return spri_entries_to_csr(entries, SPR_GENERAL, &reader->matrix, reader->error);
}

static spr_status build(spri_reader *reader, const edge_format *file, spri_entries *entries) {
    if (entries->coo.nnz == 0 && file->layout.rows < 0)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the file lists no edges");
    SPRI_TRY(reader->options.compact ? compact_ids(reader, &entries->coo, file->base)
                                     : set_shape(reader, &file->layout, &entries->coo));
    SPRI_TRY(spri_entries_to_csr(entries, SPR_GENERAL, &reader->matrix, reader->error));
    return reader->options.symmetrize ? add_reverse_edges(reader, entries) : SPR_OK;
}

spr_status spri_read_edge_list(spri_reader *reader) {
    edge_format file = {.base = reader->options.index_base,
                        .single = spri_is_single(reader->options.type)};
    SPRI_TRY(spri_find_edge_layout(reader, &file.layout));
    const spr_type type = !file.layout.fields[SPRI_WEIGHT] ? SPR_PATTERN
                          : file.layout.integer_weights    ? SPR_I64
                                                           : SPR_F64;
    spri_batch all = {.entries = spri_entries_of(reader->context, type, true, false),
                      .record_limit = INT64_MAX};
    spri_line_parser parser = {.parse = parse_edge, .format = &file};
    const int *fields = file.layout.fields;
    if (fields[SPRI_SOURCE] == 1 && fields[SPRI_TARGET] == 2 && fields[SPRI_WEIGHT] <= 3 &&
        file.layout.dialect.decimal_mark != ',' && file.layout.dialect.separator != '\t')
        parser.plain = (spri_plain_format){file.layout.dialect.separator, file.single, file.base,
                                           INT64_MAX, INT64_MAX};
    spr_status status = spri_parse_lines(reader, parser, &all);
    if (status == SPR_OK)
        status = build(reader, &file, &all.entries);
    spri_batch_release(&all);
    return status;
}

typedef struct edge_output {
    const spr_matrix *csr;
    int base;
    char separator;
} edge_output;

static char *format_edge(const void *format, int64_t row, int64_t k, char *to) {
    const edge_output *file = format;
    return k < 0 ? to : spri_format_entry(to, file->csr, row, k, file->base, file->separator);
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

spr_status spri_write_edge_list(spri_writer *writer, const spr_matrix *csr) {
    if (spri_is_complex(csr->type))
        return SPRI_FAIL(writer->error, SPR_ERROR_UNSUPPORTED,
                         "an edge list cannot hold complex weights; write .mtx or .npz");
    const edge_output file = {csr, writer->options.index_base,
                              spri_separator_of(writer->options.format)};
    /* A spreadsheet would take a comment's text for cells, perhaps for formulas. */
    if (file.separator == ' ')
        SPRI_TRY(spri_write_comments(writer, '#'));
    if (!edges_imply_shape(csr))
        SPRI_TRY(
            spri_write_text(writer, "# shape: %" PRId64 " %" PRId64 "\n", csr->rows, csr->cols));
    if (csr->type == SPR_I64)
        SPRI_TRY(spri_write_text(writer, "# type: i64\n"));
    const char *weight = file.separator == ',' ? ",weight" : "\tweight";
    if (file.separator != ' ')
        SPRI_TRY(spri_write_text(writer, "source%ctarget%s\n", file.separator,
                                 csr->type == SPR_PATTERN ? "" : weight));
    return spri_write_entries(writer, csr, SPRI_ENTRY_CHARS, format_edge, &file);
}
