/* The orderings that label each vertex and sort by label: colours, and components. */
#include "analyze/kernels.h"
#include "formats/kernels.h"
#include "reorder/method.h"

typedef spr_status label_fn(const spr_matrix *graph, spri_indices labels, int64_t *count,
                            spr_error *error);

static spr_status count_members(spr_context *context, spri_indices labels, int64_t vertices,
                                int64_t count, spr_array **groups, spr_error *error) {
    int64_t *starts;
    SPRI_TRY(spri_create_groups(context, count, vertices, groups, &starts, error));
    spri_buffer on_host;
    SPRI_TRY(spri_buffer_move((spri_buffer){labels.data, NULL},
                              (size_t)vertices * spri_index_size(labels.wide), context,
                              spri_host_of(context), &on_host, error));
    for (int64_t v = 0; v < vertices; v++)
        starts[spri_get(spri_indices_of(on_host.data, labels.wide), v)]++;
    spri_buffer_release(&on_host);
    return spri_host_format_kernels.sum_lengths(NULL, spri_indices_of(starts, true), count,
                                                &vertices, error);
}

spr_status spri_group_by_label(const spr_matrix *graph, spri_indices labels, int64_t count,
                               spri_indices order, spri_findings *found, spr_error *error) {
    spr_context *context = graph->context;
    SPRI_TRY(spri_reorderers(context)->argsort(context, labels, graph->rows, count, order, error));
    return count_members(context, labels, graph->rows, count, &found->groups[0], error);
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
