/* The table of methods, and the steps that all of them share. */
#include "reorder/reorder.h"

#include "formats/graph.h"
#include "formats/ordering.h"
#include "reorder/method.h"

typedef struct known_method {
    const char *name;
    int64_t device_vertex_limit; /* 0: host only */
    spri_graph_method *order_graph;
    spri_matrix_method *order_matrix;
} known_method;

static const known_method METHODS[] = {
    {"none", INT64_MAX, NULL, NULL},
    {"rcm", INT32_MAX, spri_order_rcm, NULL},
    {"gray", INT64_MAX, NULL, spri_order_gray},
    {"degree", INT64_MAX, spri_order_degree, NULL},
    {"boba", INT64_MAX, NULL, spri_order_boba},
    {"metis", 0, spri_order_metis, NULL},
    {"metis-nd", 0, spri_order_metis_nd, NULL},
    {"amd", 0, spri_order_amd, NULL},
    {"colamd", 0, NULL, spri_order_colamd},
    {"rabbit", 0, spri_order_rabbit, NULL},
    {"slashburn", 0, spri_order_slashburn, NULL},
    {"random", 0, NULL, spri_order_random},
    {"cluster", INT64_MAX, NULL, spri_order_cluster},
};

const char *spri_built_in_method(int index) {
    return index >= 0 && index < SPRI_COUNT(METHODS) ? METHODS[index].name : NULL;
}

/* Rows and columns each keep the order that they have among the bipartite graph's vertices. */
static spr_status order_bipartite(const spri_call *call, const known_method *chosen,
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

static spr_status fill_orders(const spri_call *call, const known_method *chosen,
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

static spr_status run(const spri_call *call, const known_method *chosen, const spr_matrix *csr,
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
    const known_method *chosen = METHODS;
    while (strcmp(chosen->name, method) != 0)
        chosen++;
    SPRI_TRY(spri_progress_tell(call->progress, "reordering", 0, call->error));
    if (!chosen->order_graph && !chosen->order_matrix)
        return spri_ordering_identity(call->policy.context_count > 0
                                          ? spri_context_or_default(call->policy.contexts[0])
                                          : matrix->context,
                                      matrix, ordering, call->error);

    const int64_t vertices = matrix->rows + (matrix->rows == matrix->cols ? 0 : matrix->cols);
    const spri_implementations available = {
        chosen->name, SPRI_TAKES_CSR, vertices < chosen->device_vertex_limit ? SPRI_TAKES_CSR : 0};
    spr_matrix *csr;
    SPRI_TRY(spri_match_pattern(call, matrix, available, &csr));
    const spr_status status = run(call, chosen, csr, options, ordering);
    spr_matrix_free(csr);
    return status;
}
