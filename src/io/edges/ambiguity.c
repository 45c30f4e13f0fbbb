#include "io/edges/ambiguity.h"

static bool holds_only_numbers(spri_text row, char separator) {
    spri_value unused;
    for (spri_text cell; spri_take_cell(&row, separator, &cell);)
        if (spri_parse_cell(cell, (spri_dialect){0}, SPR_COMPLEX_F64, false, &unused, NULL) !=
            SPR_OK)
            return false;
    return true;
}

spr_status spri_refuse_dense_row(const spri_reader *reader, spri_text row, int64_t line,
                                 char separator) {
    enum { LONGEST_ID = 18 }; /* digits; more may be an id for `compact` */
    if (!holds_only_numbers(row, separator) || reader->options.source_field ||
        (spri_text_length(row) > LONGEST_ID && !memchr(row.at, '.', spri_text_length(row))))
        return SPR_OK;
    return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                     "line %" PRId64 ": '%s' does not start with two integer ids; " SPRI_SET(
                         "format", "text") " reads a dense matrix",
                     line, spri_excerpt_of(row).text);
}

static spr_status refuse_sizes(const spri_reader *reader, int64_t rows, int64_t cols, bool has_id_0,
                               const char *other_readings) {
    char shape[100] = "";
    if (!reader->options.compact)
        snprintf(shape, sizeof shape,
                 " with " SPRI_SET("shape", "%lld,%lld") " and " SPRI_SET("index_base", "%d"),
                 (long long)rows, (long long)cols, !has_id_0);
    return SPRI_FAIL(
        reader->error, SPR_ERROR_PARSE,
        "the first row may give the sizes; " SPRI_SET("header", "yes") "%s reads it so%s", shape,
        other_readings);
}

/* What the rows below the first have in common. */
typedef struct body {
    int64_t rows;
    int64_t lines; /* with the blank ones, which METIS has for vertices with no edges */
    int64_t width; /* -1 if it varies */
    bool has_id_0;
} body;

static body survey_body(spri_text rest, char separator) {
    body found = {0};
    while (rest.at < rest.end) {
        spri_text row = spri_take_line(&rest);
        found.lines++;
        if (spri_is_idle_row(row))
            continue;
        const int64_t width = spri_count_cells(row, separator);
        found.width = found.rows++ == 0 || width == found.width ? width : -1;
        spri_text cell;
        for (int end = 0; end < 2 && spri_take_cell(&row, separator, &cell); end++)
            found.has_id_0 |= spri_text_is(cell, "0");
    }
    return found;
}

spr_status spri_check_first_rows(const spri_reader *reader, spri_text sample, int64_t line,
                                 const spri_edge_fields *fields) {
    const char separator = fields->separator;
    const bool is_whole = reader->input->ended;
    spri_text first = spri_take_line(&sample);
    if (!holds_only_numbers(first, separator))
        return SPR_OK;
    const int64_t width = spri_count_cells(first, separator);
    const body below = survey_body(sample, separator);
    if (width == below.width || below.rows == 0)
        return width <= SPRI_ROLES || fields->ignores_others
                   ? SPR_OK
                   : SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                               "line %" PRId64
                               ": more fields than a source, a target and a weight; " SPRI_SET(
                                   "format", "text") " reads a dense matrix, and for "
                                                     "edges, " SPRI_OPTION("fields") " chooses "
                                                                                     "among them",
                               line);
    int64_t sizes[3] = {0, 0, 0};
    spri_text cell;
    for (int i = 0; i < 3 && spri_take_cell(&first, separator, &cell); i++)
        spri_parse_id(cell, separator, &sizes[i]);
    const int64_t entries = sizes[width > 2 ? 2 : 1];
    if (below.width >= 2 && (is_whole ? entries == below.rows : entries >= below.rows))
        return refuse_sizes(reader, sizes[0], sizes[width > 2], below.has_id_0, "");
    if (!below.has_id_0 && !fields->ignores_others && separator == ' ' && sizes[0] >= below.rows &&
        (!is_whole || sizes[0] <= below.lines + 1))
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "line %" PRId64
                         ": the rows differ in length, as in no edge list; " SPRI_SET(
                             "format", "metis") " reads a METIS graph",
                         line);
    return SPR_OK;
}

typedef struct edge {
    int64_t source; /* as the file has them */
    int64_t target;
    double weight;
} edge;

static edge edge_at(const spri_edges *edges, int64_t k) {
    const spr_matrix *coo = &edges->entries->coo;
    return (edge){spri_get(spri_row_indices(coo), k) + edges->base,
                  spri_get(spri_col_indices(coo), k) + edges->base,
                  coo->type == SPR_PATTERN ? NAN
                                           : spri_load_value(coo->type, spri_values(coo), k).real};
}

/* Our writer lists edges in this order, so a file that it wrote is never ambiguous. */
static bool is_in_row_order(const spri_edges *edges) {
    for (int64_t k = 1; k < edges->entries->coo.nnz; k++) {
        const edge a = edge_at(edges, k - 1), b = edge_at(edges, k);
        if (a.source > b.source || (a.source == b.source && a.target >= b.target))
            return false;
    }
    return !edges->has_real_ids;
}

/* "ROWS COLS ENTRIES" as in Matrix Market, or "VERTICES EDGES". */
static spr_status check_for_size_row(const spri_reader *reader, const spri_edges *edges) {
    const spr_matrix *coo = &edges->entries->coo;
    const edge first = edge_at(edges, 0);
    const int64_t others = coo->nnz - 1;
    const bool is_pattern = coo->type == SPR_PATTERN;
    if (others == 0 || (is_pattern ? (double)first.target : first.weight) != (double)others)
        return SPR_OK;
    const int64_t rows = first.source;
    const int64_t cols = is_pattern ? rows : first.target;
    bool has_id_0 = false;
    int64_t slack = INT64_MAX; /* between the sizes and the largest ids */
    for (int64_t k = 1; k <= others; k++) {
        const edge next = edge_at(edges, k);
        has_id_0 |= next.source == 0 || next.target == 0;
        slack = spri_min(slack, spri_min(rows - next.source, cols - next.target));
    }
    if (slack < has_id_0 || is_in_row_order(edges))
        return SPR_OK;
    return refuse_sizes(reader, rows, cols, has_id_0,
                        is_pattern && rows == others && !has_id_0
                            ? ", " SPRI_SET("header", "no") " as an edge, and " SPRI_SET(
                                  "format", "metis") " as the start of a METIS graph"
                            : ", and " SPRI_SET("header", "no") " as an edge");
}

/* MATLAB's spconvert takes the shape from a last entry of zero. */
static bool ends_with_shape(const spri_edges *edges, spri_extent extent) {
    const edge last = edge_at(edges, edges->entries->coo.nnz - 1);
    return last.weight == 0 && extent.least + edges->base > 0 &&
           last.source == extent.last_row + edges->base &&
           last.target == extent.last_col + edges->base;
}

/* As many edges as fields, and all written alike. */
static bool may_be_dense(const spr_read_options *options, const spri_edges *edges) {
    const spr_matrix *coo = &edges->entries->coo;
    const bool is_meant_as_edges = options->format != SPR_FORMAT_AUTO || spri_has_base(options) ||
                                   options->compact || options->symmetrize || options->shape[0] ||
                                   options->count_repeats || options->source_field ||
                                   options->symmetry != SPR_SYMMETRY_AUTO;
    if (is_meant_as_edges || coo->nnz != (coo->type == SPR_PATTERN ? 2 : 3))
        return false;
    for (int64_t k = 0; k < coo->nnz && !edges->has_real_ids; k++)
        if (edge_at(edges, k).weight != trunc(edge_at(edges, k).weight))
            return false;
    return !is_in_row_order(edges);
}

spr_status spri_check_edge_ids(spri_reader *reader, const spri_edges *edges, spri_extent extent) {
    const spr_read_options *options = &reader->options;
    const spr_matrix *coo = &edges->entries->coo;
    if (coo->nnz == 0 || edges->declared.origin != SPRI_UNKNOWN_ORIGIN || extent.least < 0)
        return SPR_OK;
    if (edges->is_bare && options->header == SPR_HEADER_AUTO) {
        SPRI_TRY(check_for_size_row(reader, edges));
        if (may_be_dense(options, edges))
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "these %" PRId64 " x %" PRId64
                             " numbers may be a dense matrix or edges; " SPRI_SET(
                                 "format", "text") " or " SPRI_SET("format", "edges") " says which",
                             coo->nnz, coo->nnz);
    }
    if (options->compact)
        return SPR_OK;
    const edge last = edge_at(edges, coo->nnz - 1);
    if (!options->shape[0] && last.source != last.target && ends_with_shape(edges, extent))
        return spri_note(reader,
                         "the last row may give the shape, as for MATLAB's spconvert, but was read "
                         "as an edge; " SPRI_SET("index_base", "1") " with " SPRI_SET(
                             "shape", "%" PRId64 ",%" PRId64) " reads it so",
                         last.source, last.target);
    if (extent.least > 0 && !spri_has_base(options))
        return spri_note(
            reader,
            "no id is 0, yet ids were counted from 0, which leaves the first row empty; " SPRI_SET(
                "index_base", "1") " counts them from 1");
    return SPR_OK;
}

spr_status spri_check_edge_matrix(spri_reader *reader, const spri_edges *edges, int64_t listed) {
    const spri_declarations *declared = &edges->declared;
    const spr_matrix *csr = reader->matrix;
    if (declared->origin == SPRI_KONECT && declared->entries >= 0 && declared->entries != listed)
        SPRI_TRY(spri_note(reader, "the header gives %" PRId64 " edges, but %" PRId64 " follow",
                           declared->entries, listed));
    if (csr->type == SPR_PATTERN && csr->nnz < edges->entries->coo.nnz)
        SPRI_TRY(
            spri_note(reader, "edges that are listed more than once were kept once; " SPRI_OPTION(
                                  "count_repeats") " weighs each by how often it is listed"));
    return SPR_OK;
}
