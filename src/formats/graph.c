#include "formats/graph.h"

#include "formats/kernels.h"

/* [0 A; A^T 0] is the rows of A, with shifted columns, followed by the rows of A^T. */
static spr_status join_sides(const spr_matrix *a, const spr_matrix *transposed,
                             const spr_matrix *graph, spr_error *error) {
    spr_context *context = a->context;
    const spri_format_kernels *kernels = spri_formats(context);
    const spri_indices offsets = spri_offsets(graph);
    const spri_indices neighbours = spri_col_indices(graph);
    SPRI_TRY(kernels->shift(context, offsets, spri_offsets(a), a->rows, 0, error));
    SPRI_TRY(kernels->shift(context, spri_indices_from(offsets, a->rows), spri_offsets(transposed),
                            a->cols + 1, a->nnz, error));
    SPRI_TRY(kernels->shift(context, neighbours, spri_col_indices(a), a->nnz, a->rows, error));
    return kernels->shift(context, spri_indices_from(neighbours, a->nnz),
                          spri_col_indices(transposed), a->nnz, 0, error);
}

static spr_status bipartite(const spr_matrix *a, const spr_matrix *transposed, spr_matrix **graph,
                            spr_error *error) {
    spr_matrix like = spri_shape_of(a, SPR_CSR);
    like.rows = like.cols = a->rows + a->cols;
    like.nnz = 2 * a->nnz;
    like.widths = spri_narrowest_widths(like.rows, like.cols, like.nnz);
    SPRI_TRY(spri_matrix_create(&like, graph, error));
    return spri_matrix_finish(join_sides(a, transposed, *graph, error), graph);
}

spr_status spri_graph_of(const spr_matrix *csr, spr_matrix **graph, spr_error *error) {
    const spri_format_kernels *kernels = spri_formats(csr->context);
    const bool square = csr->rows == csr->cols;
    spr_matrix *a = NULL;
    spr_matrix *transposed = NULL;
    bool symmetric = false;
    spr_status status = spri_matrix_cast(csr, SPR_PATTERN, SPR_WIDTHS_AUTO, false, &a, error);
    if (status == SPR_OK && square)
        status = kernels->is_symmetric(a, &symmetric, error);
    if (status == SPR_OK && symmetric) {
        *graph = a;
        return SPR_OK;
    }
    if (status == SPR_OK)
        status = kernels->transpose(a, &transposed, error);
    if (status == SPR_OK)
        status = square ? kernels->unite(a, transposed, graph, error)
                        : bipartite(a, transposed, graph, error);
    spr_matrix_free(transposed);
    spr_matrix_free(a);
    return status;
}
