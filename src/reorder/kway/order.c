/* The ordering "kway": the parts one after another, each in its old order. */
#include "reorder/kway/kway.h"
#include "reorder/kway/loops/levels.h"
#include "reorder/method.h"
#include "reorder/multilevel/coarsen.h"
#include "spreorder/partition.h"

spr_status spri_order_kway(const spri_call *call, const spr_matrix *graph,
                           const spr_reorder_options *options, spri_indices order,
                           spri_findings *found) {
    const spr_partition_options defaults = SPR_PARTITION_OPTIONS_INIT;
    const int64_t parts = options->kway_parts ? options->kway_parts : spri_usual_parts(graph->rows);
    spri_kway_problem problem = {graph->context,
                                 .counted = graph->rows,
                                 .parts = parts,
                                 .imbalance = defaults.imbalance,
                                 .effort = options->kway_effort,
                                 .seed = options->seed};
    SPRI_TRY(spri_check_kway(parts, graph->rows, problem.effort, call->error));
    SPRI_TRY(spri_view_graph(graph, &problem.graph, call->error));
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    int32_t *part_of = spri_scratch_take(&scratch, graph->rows, sizeof *part_of);
    if (options->kway_by_entries)
        problem.graph.weights = spri_scratch_take(&scratch, graph->rows, sizeof(int64_t));
    if (scratch.status == SPR_OK && options->kway_by_entries)
        scratch.status =
            spri_queue_weigh_by_edges(graph->context, graph->rows, problem.graph, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_kway(call, &problem, part_of);
    if (scratch.status == SPR_OK)
        scratch.status =
            spri_group_by_label(graph, spri_indices_of(part_of, false), graph->rows > 0 ? parts : 0,
                                order, found, call->error);
    return spri_scratch_release(&scratch);
}
