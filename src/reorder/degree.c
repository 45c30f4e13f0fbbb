/* Vertices by degree, ties in their old order. */
#include "reorder/method.h"

spr_status spri_order_degree(const spri_call *call, const spr_matrix *graph,
                             const spr_reorder_options *options, spri_indices order) {
    const spri_reorder_kernels *kernels = spri_reorderers(graph->context);
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    const spri_indices keys = spri_scratch_indices(&scratch, graph->rows, order.wide);
    if (scratch.status == SPR_OK)
        scratch.status = kernels->degree_keys(graph, !options->degree_rising, keys, call->error);
    if (scratch.status == SPR_OK)
        scratch.status =
            kernels->argsort(graph->context, keys, graph->rows, graph->rows, order, call->error);
    return spri_scratch_release(&scratch);
}
