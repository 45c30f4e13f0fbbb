/* The orderings that label each vertex and sort by label: colours, and components. */
#include "reorder/loops/groups.h"
#include "analyze/kernels.h"
#include "reorder/method.h"

typedef spr_status label_fn(const spr_matrix *graph, spri_indices labels, int64_t *count,
                            spr_error *error);

spr_status spri_group_by_label(const spr_matrix *graph, spri_indices labels, int64_t count,
                               spri_indices order, spri_findings *found, spr_error *error) {
    spr_context *context = graph->context;
    SPRI_TRY(spri_reorderers(context)->argsort(context, labels, graph->rows, count, order, error));
    int64_t *starts;
    SPRI_TRY(spri_create_groups(context, count, graph->rows, &found->groups[0], &starts, error));
    spri_scratch scratch = spri_scratch_on(context, error);
    const spri_labelling in = {labels, order, graph->rows, count,
                               spri_scratch_indices(&scratch, count + 1, true)};
    if (scratch.status == SPR_OK)
        scratch.status = spri_queue_find_starts(context, graph->rows + 1, in, error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_copy(spri_host_of(context), starts, context, in.starts.data,
                                   (size_t)(count + 1) * sizeof *starts, error);
    return spri_scratch_release(&scratch);
}

static spr_status sort_by_label(const spr_matrix *graph, label_fn *label, spri_indices order,
                                spri_findings *found, spr_error *error) {
    spr_context *context = graph->context;
    spri_scratch scratch = spri_scratch_on(context, error);
    const spri_indices labels =
        spri_scratch_indices(&scratch, graph->rows, graph->rows >= INT32_MAX);
    int64_t count = 0;
    if (scratch.status == SPR_OK)
        scratch.status = label(graph, labels, &count, error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_group_by_label(graph, labels, count, order, found, error);
    return spri_scratch_release(&scratch);
}

spr_status spri_order_color(const spri_call *call, const spr_matrix *graph,
                            const spr_reorder_options *options, spri_indices order,
                            spri_findings *found) {
    (void)options;
    return sort_by_label(graph, spri_reorderers(graph->context)->color, order, found, call->error);
}

spr_status spri_order_components(const spri_call *call, const spr_matrix *graph,
                                 const spr_reorder_options *options, spri_indices order,
                                 spri_findings *found) {
    (void)options;
    return sort_by_label(graph, spri_analyzers(graph->context)->components, order, found,
                         call->error);
}
