#include "io/edges/graph.h"

#include "formats/host/host.h"
#include "io/edges/ambiguity.h"

static spri_extent extent_of(const spr_matrix *coo) {
    spri_extent extent = {INT64_MAX, -1, -1};
    for (int64_t k = 0; k < coo->nnz; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        extent = (spri_extent){spri_min(extent.least, spri_min(row, col)),
                               spri_max(extent.last_row, row), spri_max(extent.last_col, col)};
    }
    return extent;
}

/* Whether the edges are sorted by `major`, and then by `minor`. */
static bool is_sorted(spri_indices major, spri_indices minor, int64_t count) {
    for (int64_t k = 1; k < count; k++) {
        const int64_t step = spri_get(major, k) - spri_get(major, k - 1);
        if (step < 0 || (step == 0 && spri_get(minor, k) < spri_get(minor, k - 1)))
            return false;
    }
    return true;
}

/* Octave counts from 1 and goes column by column. A copy that was written row by row under the
 * same comments is an ordinary list. */
static spr_status apply_octaves(spri_reader *reader, spri_edges *edges) {
    const spr_matrix *coo = &edges->entries->coo;
    const spri_indices rows = spri_row_indices(coo);
    const spri_indices cols = spri_col_indices(coo);
    const bool shifts = !spri_has_base(&reader->options);
    if ((shifts && extent_of(coo).least == 0) ||
        (!is_sorted(cols, rows, coo->nnz) && is_sorted(rows, cols, coo->nnz))) {
        edges->declared = SPRI_NO_DECLARATIONS;
        return SPR_OK;
    }
    if (edges->declared.entries >= 0 && edges->declared.entries != coo->nnz)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "Octave's header gives %" PRId64 " entries, but %" PRId64
                         " follow; the file may be cut short, or hold several variables",
                         edges->declared.entries, coo->nnz);
    for (int64_t k = 0; shifts && !reader->options.compact && k < coo->nnz; k++) {
        spri_set(rows, k, spri_get(rows, k) - 1);
        spri_set(cols, k, spri_get(cols, k) - 1);
    }
    return SPR_OK;
}

static spr_status set_shape(spri_reader *reader, const spri_edges *edges, spri_extent extent) {
    spr_matrix *coo = &edges->entries->coo;
    const spri_declarations *declared = &edges->declared;
    const int64_t *given = reader->options.shape;
    const int64_t last = spri_max(extent.last_row, extent.last_col);
    const bool is_declared = declared->rows >= 0 && declared->cols >= 0;
    coo->rows = spri_min(declared->is_bipartite ? extent.last_row : last, INT64_MAX - 2) + 1;
    coo->cols = spri_min(declared->is_bipartite ? extent.last_col : last, INT64_MAX - 2) + 1;
    if (given[0] || is_declared) {
        coo->rows = given[0] ? given[0] : declared->rows;
        coo->cols = given[0] ? given[1] : declared->cols;
    }
    SPRI_TRY(spri_check_dimension(reader, (double)spri_max(coo->rows, coo->cols), coo->nnz,
                                  SPRI_OPTION("compact") " renumbers the ids, or "));
    if (extent.last_row >= coo->rows || extent.last_col >= coo->cols)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the ids go beyond the %s shape of %" PRId64 " x %" PRId64 "; %s",
                         given[0] ? "given" : "file's", coo->rows, coo->cols,
                         edges->base == 0 && declared->origin <= SPRI_OWN_WRITER
                             ? "do they count from 1 (" SPRI_SET("index_base", "1") ")?"
                             : SPRI_OPTION("shape") " sets another");
    return SPR_OK;
}

static spr_status compact(spri_reader *reader, const spri_edges *edges) {
    if (reader->options.shape[0])
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("compact") " decides the shape, so " SPRI_OPTION(
                             "shape") " cannot be given too");
    if (edges->declared.is_bipartite)
        return SPRI_FAIL(
            reader->error, SPR_ERROR_ARGUMENT,
            SPRI_OPTION("compact") " would join the two sides of this bipartite graph");
    return spri_compact_vertices(reader, edges->dictionary, edges->base, &edges->entries->coo);
}

static spr_status give_unit_weights(spri_reader *reader, spri_entries *entries) {
    spr_matrix *coo = &entries->coo;
    if (coo->type != SPR_PATTERN)
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("count_repeats") " is for edges with no weights; repeated "
                                                      "weights are summed anyway");
    SPRI_TRY(spri_buffer_create(reader->context, entries->capacity, sizeof(int64_t),
                                &coo->parts[SPR_VALUES], reader->error));
    coo->type = SPR_I64;
    for (int64_t k = 0; k < coo->nnz; k++)
        ((int64_t *)spri_values(coo))[k] = 1;
    return SPR_OK;
}

/* An undirected edge may be listed from either end. */
static void move_below_diagonal(const spr_matrix *coo) {
    for (int64_t k = 0; k < coo->nnz; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        spri_set(spri_row_indices(coo), k, spri_max(row, col));
        spri_set(spri_col_indices(coo), k, spri_min(row, col));
    }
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
    if (coo->nnz == listed)
        return SPR_OK;
    spr_matrix_free(reader->matrix);
    reader->matrix = NULL;
    return spri_entries_to_csr(entries, SPR_GENERAL, &reader->matrix, reader->error);
}

spr_status spri_build_graph(spri_reader *reader, spri_edges *edges) {
    const spr_read_options *options = &reader->options;
    spri_entries *entries = edges->entries;
    const int64_t listed = entries->coo.nnz;
    if (listed == 0 && edges->declared.rows < 0 && !options->shape[0])
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the file lists no edges");
    if (edges->declared.origin == SPRI_OCTAVE_SPARSE)
        SPRI_TRY(apply_octaves(reader, edges));
    if (edges->declared.origin == SPRI_OCTAVE_DENSE || edges->declared.origin == SPRI_OWN_DENSE)
        edges->declared = SPRI_NO_DECLARATIONS;
    const spri_extent extent = extent_of(&entries->coo);
    SPRI_TRY(spri_check_edge_ids(reader, edges, extent));
    SPRI_TRY(options->compact ? compact(reader, edges) : set_shape(reader, edges, extent));
    if (options->count_repeats)
        SPRI_TRY(give_unit_weights(reader, entries));
    if (options->symmetry != SPR_SYMMETRY_AUTO) {
        reader->found.symmetry = options->symmetry;
    } else if (edges->declared.is_symmetric) {
        reader->found.symmetry = SPR_SYMMETRIC;
        move_below_diagonal(&entries->coo);
    }
    SPRI_TRY(spri_entries_to_csr(entries, reader->found.symmetry, &reader->matrix, reader->error));
    SPRI_TRY(spri_check_edge_matrix(reader, edges, listed));
    const bool is_undirected = edges->declared.says_undirected && !edges->declared.is_bipartite &&
                               options->symmetry == SPR_SYMMETRY_AUTO &&
                               entries->coo.rows == entries->coo.cols;
    return options->symmetrize || is_undirected ? add_reverse_edges(reader, entries) : SPR_OK;
}
