/* The table of methods, and the steps that all of them share. */
#include "reorder/reorder.h"

#include "formats/graph.h"
#include "formats/ordering.h"

/* New methods go last, so that the others keep their places in spr_method_name's list. */
static const spri_method METHODS[] = {
    {"none", "keeps the order", .gpu_vertices = INT64_MAX, .is_reserved = true},
    {"rcm", "narrows the band, by reverse Cuthill-McKee", .order_graph = spri_order_rcm,
     .aim = SPR_AIM_BANDWIDTH, .gpu_vertices = INT32_MAX, .is_reserved = true},
    {"gray", "groups rows of like length and pattern", .order_matrix = spri_order_gray,
     .gpu_vertices = INT64_MAX, .is_reserved = true},
    {"degree", "sorts by the number of neighbours", .order_graph = spri_order_degree,
     .gpu_vertices = INT64_MAX, .is_reserved = true},
    {"boba", "numbers columns as the rows first use them", .order_matrix = spri_order_boba,
     .gpu_vertices = INT64_MAX, .is_reserved = true},
    {"metis", "puts each part of a METIS partition together", .order_graph = spri_order_metis,
     .aim = SPR_AIM_OFF_BLOCKS, .is_reserved = true},
    {"metis-nd", "reduces fill, by METIS's nested dissection", .order_graph = spri_order_metis_nd,
     .aim = SPR_AIM_FILL, .is_reserved = true},
    {"amd", "reduces fill, by approximate minimum degree", .order_graph = spri_order_amd,
     .aim = SPR_AIM_FILL, .is_reserved = true},
    {"colamd", "orders columns to reduce the fill of LU and QR", .order_matrix = spri_order_colamd,
     .aim = SPR_AIM_COLUMN_FILL, .is_reserved = true},
    {"rabbit", "puts nested communities together", .order_graph = spri_order_rabbit,
     .is_reserved = true},
    {"slashburn", "puts hubs first, and what they cut off last",
     .order_graph = spri_order_slashburn, .is_reserved = true},
    {"random", "shuffles, as a worst case", .order_matrix = spri_order_random,
     .is_compared_on_request = true, .is_reserved = true},
    {"auto", "chooses another method for the fastest products", .gpu_vertices = INT64_MAX,
     .chooses = true, .is_compared_on_request = true, .is_reserved = true},
    {"cluster", "puts rows that share columns together, in a few passes",
     .order_matrix = spri_order_cluster, .gpu_vertices = INT64_MAX},
};

const spri_method *spri_built_in_method(int index) {
    return index >= 0 && index < SPRI_COUNT(METHODS) ? &METHODS[index] : NULL;
}

const spri_method *spri_find_built_in(const char *name) {
    for (int i = 0; i < SPRI_COUNT(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0)
            return &METHODS[i];
    return NULL;
}

/* Rows and columns each keep the order that they have among the bipartite graph's vertices. */
static spr_status order_bipartite(const spri_call *call, const spri_method *chosen,
                                  const spr_matrix *graph, const spr_matrix *csr,
                                  const spr_reorder_options *options, spri_indices row_order,
                                  spri_indices col_order) {
    spr_context *context = csr->context;
    const spri_reorder_kernels *kernels = spri_reorderers(context);
    spri_scratch scratch = spri_scratch_on(context, call->error);
    const spri_indices order =
        spri_scratch_indices(&scratch, graph->rows, graph->widths == SPR_64_64);
    const spri_indices position = spri_scratch_indices(&scratch, graph->rows, order.wide);
    int64_t unused;
    if (scratch.status == SPR_OK)
        scratch.status = chosen->order_graph(call, graph, options, order);
    if (scratch.status == SPR_OK)
        scratch.status = spri_formats(context)->invert(context, order, graph->rows, position,
                                                       &unused, call->error);
    if (scratch.status == SPR_OK)
        scratch.status =
            kernels->argsort(context, position, csr->rows, graph->rows, row_order, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = kernels->argsort(context, spri_indices_from(position, csr->rows),
                                          csr->cols, graph->rows, col_order, call->error);
    return spri_scratch_release(&scratch);
}

static spr_status fill_orders(const spri_call *call, const spri_method *chosen,
                              const spr_matrix *csr, const spr_reorder_options *options,
                              spri_indices row_order, spri_indices col_order) {
    if (chosen->order_matrix)
        return chosen->order_matrix(call, csr, options, row_order, col_order);
    spr_matrix *graph;
    SPRI_TRY(spri_graph_of(csr, &graph, call->error));
    const spr_status status =
        csr->rows == csr->cols
            ? chosen->order_graph(call, graph, options, row_order)
            : order_bipartite(call, chosen, graph, csr, options, row_order, col_order);
    spr_matrix_free(graph);
    return status;
}

static spr_status run(const spri_call *call, const spri_method *chosen, const spr_matrix *csr,
                      const spr_reorder_options *options, spr_ordering **ordering) {
    const bool square = csr->rows == csr->cols;
    const bool wide = spri_ordering_is_wide(csr->rows, csr->cols);
    const spri_buffer in_place = {0};
    spri_buffer row_map = {0};
    spri_buffer col_map = {0};
    spr_status status =
        spri_buffer_create(csr->context, csr->rows, spri_index_size(wide), &row_map, call->error);
    if (status == SPR_OK && !square)
        status = spri_buffer_create(csr->context, csr->cols, spri_index_size(wide), &col_map,
                                    call->error);
    if (status == SPR_OK)
        status = fill_orders(call, chosen, csr, options, spri_indices_of(row_map.data, wide),
                             spri_indices_of(col_map.data, wide));
    if (status == SPR_OK)
        status = spri_ordering_create(
            csr->context, csr->rows, options->side == SPR_COLUMNS ? in_place : row_map, csr->cols,
            options->side == SPR_ROWS ? in_place : (square ? row_map : col_map), ordering,
            call->error);
    if (status == SPR_OK && chosen->order_graph == spri_order_rcm &&
        options->rcm_effort == SPR_EFFORT_HIGH)
        status = spri_keep_narrower(csr, ordering, call->error);
    spri_buffer_release(&col_map);
    spri_buffer_release(&row_map);
    return status;
}

spr_status spri_reorder(const spri_call *call, const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options, spr_ordering **ordering) {
    const spri_method *chosen = spri_find_built_in(method);
    SPRI_TRY(spri_progress_tell(call->progress, "reordering", 0, call->error));
    if (!chosen->order_graph && !chosen->order_matrix)
        return spri_ordering_identity(call->policy.context_count > 0
                                          ? spri_context_or_default(call->policy.contexts[0])
                                          : matrix->context,
                                      matrix, ordering, call->error);

    const int64_t vertices = matrix->rows + (matrix->rows == matrix->cols ? 0 : matrix->cols);
    const spri_implementations available = {chosen->name, SPRI_TAKES_CSR,
                                            vertices < chosen->gpu_vertices ? SPRI_TAKES_CSR : 0};
    spr_matrix *csr;
    SPRI_TRY(spri_match_pattern(call, matrix, available, &csr));
    const spr_status status = run(call, chosen, csr, options, ordering);
    spr_matrix_free(csr);
    return status;
}
