/* METIS graphs: a header "vertices edges [format [weights per vertex]]", then a line a vertex. */
#include "formats/graph.h"
#include "formats/host/host.h"
#include "io/symmetry.h"
#include "io/text/parse_lines.h"
#include "io/text/write_lines.h"

enum { MAX_WEIGHTS_PER_VERTEX = 1024, CHARS_PER_NEIGHBOUR = 48 };
static const int64_t MAX_LINE = INT64_C(1) << 31;

typedef struct header {
    int64_t vertices;
    int64_t edges;
    bool has_sizes;
    bool has_edge_weights;
    int64_t weights_per_vertex;
} header;

static spr_status parse_header(spri_text line, header *found, spr_error *error) {
    int64_t flags = 0;
    int64_t weights = 1;
    const int words = spri_count_words(line);
    SPRI_TRY(spri_take_count(&line, "the number of vertices", &found->vertices, error));
    SPRI_TRY(spri_take_count(&line, "the number of edges", &found->edges, error));
    if (words > 2)
        SPRI_TRY(spri_take_count(&line, "a format such as 011", &flags, error));
    if (words > 3)
        SPRI_TRY(spri_take_count(&line, "the number of weights per vertex", &weights, error));
    if (flags > 111 || flags / 10 % 10 > 1 || flags % 10 > 1)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%" PRId64 " is not a format such as 011", flags);
    if (weights > MAX_WEIGHTS_PER_VERTEX)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "more than %d weights per vertex",
                         MAX_WEIGHTS_PER_VERTEX);
    found->has_sizes = flags / 100;
    found->weights_per_vertex = flags / 10 % 10 ? spri_max(weights, 1) : 0;
    found->has_edge_weights = flags % 10;
    return spri_expect_end(line, error);
}

/* An empty line is a vertex with no neighbours, until all vertices have come. */
static spr_status parse_vertex(const void *format, spri_text line, spri_batch *batch,
                               spr_error *error) {
    const header *file = format;
    const bool blank = !spri_skip_blanks(&line);
    if ((!blank && *line.at == '%') || (blank && batch->records == batch->record_limit))
        return SPR_OK;
    if (batch->records == batch->record_limit)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "%" PRId64 " vertices promised, but here is one more", file->vertices);
    spri_value value = {0};
    if (file->has_sizes)
        SPRI_TRY(spri_take_integer(&line, "a vertex size", &value.integer, error));
    for (int64_t i = 0; i < file->weights_per_vertex; i++) {
        SPRI_TRY(spri_take_integer(&line, "a vertex weight", &value.integer, error));
        SPRI_TRY(spri_entries_push(&batch->weights, 0, 0, value, error));
    }
    while (spri_skip_blanks(&line)) {
        int64_t neighbour;
        SPRI_TRY(spri_take_index(&line, "a neighbour", file->vertices, &neighbour, error));
        if (file->has_edge_weights)
            SPRI_TRY(spri_take_integer(&line, "an integer edge weight", &value.integer, error));
        SPRI_TRY(spri_entries_push(&batch->entries, batch->records, neighbour, value, error));
    }
    batch->records++;
    return SPR_OK;
}

static int64_t count_loops(const spr_matrix *csr) {
    int64_t loops = 0;
    for (int64_t row = 0; row < csr->rows; row++)
        loops += spri_find_entry(csr, row, row) >= 0;
    return loops;
}

static spr_status build(spri_reader *reader, const header *file, spri_batch *all) {
    spr_error *error = reader->error;
    /* A last vertex with no neighbours and no line end leaves no trace. */
    const bool last_is_bare = !file->has_sizes && file->weights_per_vertex == 0;
    if (all->records < file->vertices - last_is_bare)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "the file ends early: %" PRId64 " vertices promised, %" PRId64 " found",
                         file->vertices, all->records);
    const int64_t listed = all->entries.coo.nnz;
    all->entries.coo.rows = all->entries.coo.cols = file->vertices;
    SPRI_TRY(spri_entries_to_csr(&all->entries, SPR_GENERAL, &reader->matrix, error));
    if (listed != 2 * file->edges && listed + count_loops(reader->matrix) != 2 * file->edges)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "%" PRId64 " edges promised, which makes %" PRId64
                         " neighbours, but %" PRId64 " found",
                         file->edges, 2 * file->edges, listed);
    int64_t from, to;
    if (spri_find_asymmetry(reader->matrix, SPR_SYMMETRIC, &from, &to))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "vertex %" PRId64 " lists %" PRId64 ", which does not list it back%s",
                         from + 1, to + 1, file->has_edge_weights ? " with the same weight" : "");
    if (file->weights_per_vertex == 0)
        return SPR_OK;
    return spri_entries_to_array(&all->weights, SPR_ROW_MAJOR, file->vertices,
                                 file->weights_per_vertex, &reader->found.vertex_weights, error);
}

spr_status spri_read_metis(spri_reader *reader) {
    header file;
    spri_text line;
    SPRI_TRY(spri_take_header_line(reader, "its header", &line));
    SPRI_TRY(spri_on_line(reader->input->lines_taken, parse_header(line, &file, reader->error),
                          reader->error));
    reader->found.symmetry = SPR_SYMMETRIC;
    reader->found.is_partial = file.has_sizes;
    spri_batch all = {.entries = spri_entries_of(reader->context,
                                                 file.has_edge_weights ? SPR_I64 : SPR_PATTERN,
                                                 true, false),
                      .weights = spri_entries_of(reader->context, SPR_I64, false, false),
                      .record_limit = file.vertices};
    all.entries.expected = 2 * file.edges;
    const int64_t neighbours = spri_min(spri_min(file.vertices, file.edges), MAX_LINE);
    const spri_line_parser parser = {
        .parse = parse_vertex,
        .format = &file,
        .rows_count_records = true,
        .longest_line = spri_min(SPRI_WINDOW + CHARS_PER_NEIGHBOUR * neighbours, MAX_LINE)};
    spr_status status = spri_parse_lines(reader, parser, &all);
    if (status == SPR_OK)
        status = build(reader, &file, &all);
    spri_batch_release(&all);
    return status;
}

typedef struct graph {
    const spr_matrix *csr;
    spri_dense weights;
} graph;

/* Each vertex ends the line before it. */
static char *format_item(const void *format, int64_t row, int64_t k, char *to) {
    const graph *file = format;
    if (k < 0) {
        *to++ = '\n';
        for (int64_t i = 0; i < file->weights.cols; i++) {
            *to = ' ';
            to = spri_format_value(to + (i > 0), SPR_I64, file->weights.data,
                                   row * file->weights.row_stride + i * file->weights.col_stride);
        }
        return to;
    }
    if (spri_get(spri_col_indices(file->csr), k) == row)
        return to;
    if (file->weights.cols > 0 || k > spri_get(spri_offsets(file->csr), row))
        *to++ = ' ';
    to = spri_format_integer(to, spri_get(spri_col_indices(file->csr), k) + 1);
    if (file->csr->type == SPR_PATTERN)
        return to;
    *to++ = ' ';
    return spri_format_value(to, SPR_I64, spri_values(file->csr), k);
}

static spr_status check_is_graph(const spr_matrix *csr, spr_error *error) {
    int64_t row, col;
    if (spri_find_asymmetry(csr, SPR_SYMMETRIC, &row, &col))
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "a METIS graph must be symmetric, but (%" PRId64 ",%" PRId64
                         "), counting from 1, does not match its mirror; " SPRI_OPTION(
                             "as_graph") " makes it so",
                         row + 1, col + 1);
    if (count_loops(csr) > 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "a METIS graph has no diagonal, but this matrix has %" PRId64
                         " entries there; " SPRI_OPTION("as_graph") " drops them",
                         count_loops(csr));
    return SPR_OK;
}

static spr_status check_weights(const spr_matrix *csr, const spr_array *of_vertices,
                                spr_error *error) {
    const int64_t *of_edges = csr->type == SPR_PATTERN ? NULL : spri_values(csr);
    for (int64_t k = 0; of_edges && k < csr->nnz; k++)
        if (of_edges[k] <= 0)
            return SPRI_FAIL(error, SPR_ERROR_DATA,
                             "METIS's edge weights are positive, but (%" PRId64 ",%" PRId64
                             "), counting from 1, has %" PRId64
                             "; " SPRI_OPTION("as_graph") " drops the weights",
                             spri_lower_bound(spri_offsets(csr), 0, csr->rows, k + 1),
                             spri_get(spri_col_indices(csr), k) + 1, of_edges[k]);
    const spri_dense weights = of_vertices ? spri_dense_of(of_vertices) : (spri_dense){0};
    for (int64_t row = 0; row < weights.rows; row++)
        for (int64_t i = 0; i < weights.cols; i++)
            if (((int64_t *)weights.data)[row * weights.row_stride + i * weights.col_stride] < 0)
                return SPRI_FAIL(error, SPR_ERROR_DATA,
                                 "vertex %" PRId64
                                 ", counting from 1, has a negative weight, which METIS rejects",
                                 row + 1);
    return SPR_OK;
}

static spr_status write_graph(spri_writer *writer, const spr_matrix *csr,
                              const spr_array *weights) {
    if (!writer->options.as_graph)
        SPRI_TRY(check_is_graph(csr, writer->error));
    if (weights && (weights->rows != csr->rows || weights->cols > MAX_WEIGHTS_PER_VERTEX))
        return SPRI_FAIL(writer->error, SPR_ERROR_MISMATCH,
                         "the vertex weights are %" PRId64 " x %" PRId64 ", for %" PRId64
                         " vertices",
                         weights->rows, weights->cols, csr->rows);
    SPRI_TRY(check_weights(csr, weights, writer->error));
    const graph file = {csr, weights ? spri_dense_of(weights) : (spri_dense){0}};
    const bool has_edge_weights = csr->type != SPR_PATTERN;
    SPRI_TRY(spri_write_comments(writer, '%', csr));
    SPRI_TRY(spri_write_text(writer, "%" PRId64 " %" PRId64, csr->rows,
                             (csr->nnz - count_loops(csr)) / 2));
    if (file.weights.cols > 0)
        SPRI_TRY(spri_write_text(writer, " 01%d %" PRId64, has_edge_weights, file.weights.cols));
    else if (has_edge_weights)
        SPRI_TRY(spri_write_text(writer, " 001"));
    SPRI_TRY(spri_write_entries(writer, csr,
                                (size_t)(file.weights.cols + 2) * (SPRI_NUMBER_CHARS + 1),
                                format_item, &file));
    return spri_write_text(writer, "\n");
}

spr_status spri_write_metis(spri_writer *writer, const spr_matrix *csr) {
    if (csr->rows != csr->cols)
        return SPRI_FAIL(writer->error, SPR_ERROR_DATA, "a METIS graph must be square");
    spr_matrix *integral = NULL;
    spr_array *on_host = NULL;
    spr_array *weights = NULL;
    spr_status status = writer->options.as_graph
                            ? spri_graph_of(csr, &integral, writer->error)
                            : spr_matrix_cast(csr, csr->type == SPR_PATTERN ? SPR_PATTERN : SPR_I64,
                                              csr->widths, &integral, writer->error);
    if (status == SPR_ERROR_RANGE)
        spri_error_prefix(writer->error,
                          "METIS's weights are integers (" SPRI_OPTION("as_graph") " drops them)");
    if (status == SPR_OK && writer->options.vertex_weights)
        status = spr_array_copy(writer->options.vertex_weights, writer->context, &on_host,
                                writer->error);
    if (on_host)
        status = spr_array_cast(on_host, SPR_I64, &weights, writer->error);
    if (status == SPR_OK)
        status = write_graph(writer, integral, weights);
    spr_array_free(weights);
    spr_array_free(on_host);
    spr_matrix_free(integral);
    return status;
}
