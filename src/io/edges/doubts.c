/* Notes on edge lists that could mean something else. None changes how a list is read. */
#include "io/edges/graph.h"
#include "io/symmetry.h"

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

/* "ROWS COLS ENTRIES" as in Matrix Market, or "VERTICES EDGES". */
static bool starts_with_sizes(const spri_edges *edges, spri_extent extent) {
    const spr_matrix *coo = &edges->entries->coo;
    const edge first = edge_at(edges, 0);
    const int64_t others = coo->nnz - 1;
    if (others < 2 || first.source != extent.last_row + edges->base)
        return false;
    if (coo->type != SPR_PATTERN)
        return first.weight == (double)others && first.target == extent.last_col + edges->base;
    for (int64_t k = 1; first.target == others && k <= others; k++)
        if (edge_at(edges, k).target > first.source)
            return false;
    return first.target == others;
}

/* MATLAB's spconvert takes the shape from a last entry of zero. */
static bool ends_with_shape(const spri_edges *edges, spri_extent extent) {
    const edge last = edge_at(edges, edges->entries->coo.nnz - 1);
    return last.weight == 0 && extent.least + edges->base > 0 &&
           last.source == extent.last_row + edges->base &&
           last.target == extent.last_col + edges->base;
}

static bool is_square_of_integers(const spri_edges *edges) {
    const int64_t count = edges->entries->coo.nnz;
    for (int64_t k = 0; count == 3 && k < count; k++)
        if (edge_at(edges, k).weight != trunc(edge_at(edges, k).weight))
            return false;
    return count == 3;
}

spr_status spri_doubt_ids(spri_reader *reader, const spri_edges *edges, spri_extent extent) {
    const spr_read_options *options = &reader->options;
    const spr_matrix *coo = &edges->entries->coo;
    if (coo->nnz == 0 || edges->declared.origin != SPRI_UNKNOWN_ORIGIN)
        return SPR_OK;
    const bool has_base = spri_has_base(options);
    if (edges->is_bare_table && options->header == SPR_HEADER_AUTO &&
        starts_with_sizes(edges, extent))
        return spri_note(reader,
                         "the first row may give the sizes, but was read as an edge; "
                         "`header = SPR_HEADER_PRESENT` skips it%s",
                         extent.least > 0 && !has_base ? ", and `index_base = 1` counts ids from 1"
                                                       : "");
    const edge last = edge_at(edges, coo->nnz - 1);
    if (!options->shape[0] && last.source != last.target && ends_with_shape(edges, extent))
        return spri_note(reader,
                         "the last row may give the shape, as for MATLAB's spconvert, but was read "
                         "as an edge; `index_base = 1` with `shape = {%" PRId64 ", %" PRId64
                         "}` reads it so",
                         last.source, last.target);
    if (edges->is_bare_table && options->format == SPR_FORMAT_AUTO && !has_base &&
        is_square_of_integers(edges))
        return spri_note(reader, "these 3 x 3 numbers were read as three edges; "
                                 "`format = SPR_FORMAT_TEXT` reads them as a dense matrix");
    if (extent.least > 0 && !has_base)
        return spri_note(reader, "no id is 0, yet ids were counted from 0, which leaves the first "
                                 "row empty; `index_base = 1` counts them from 1");
    return SPR_OK;
}

spr_status spri_doubt_matrix(spri_reader *reader, const spri_edges *edges, int64_t listed) {
    const spr_read_options *options = &reader->options;
    const spri_declarations *declared = &edges->declared;
    const spr_matrix *csr = reader->matrix;
    if (declared->origin == SPRI_KONECT && declared->entries >= 0 && declared->entries != listed)
        SPRI_TRY(spri_note(reader, "the header gives %" PRId64 " edges, but %" PRId64 " follow",
                           declared->entries, listed));
    if (csr->type == SPR_PATTERN && csr->nnz < edges->entries->coo.nnz)
        SPRI_TRY(spri_note(reader, "edges that are listed more than once were kept once; "
                                   "`count_repeats` weighs each by how often it is listed"));
    const spr_matrix pattern = spri_pattern_of(csr);
    int64_t row;
    int64_t col;
    if (declared->says_undirected && !options->symmetrize &&
        options->symmetry == SPR_SYMMETRY_AUTO && csr->rows == csr->cols &&
        spri_find_asymmetry(&pattern, SPR_SYMMETRIC, &row, &col))
        return spri_note(reader, "a comment calls the graph undirected, but each edge was read in "
                                 "the direction listed; `symmetrize` adds the reverse edges");
    return SPR_OK;
}
