#include "reorder/partition/loops/quality.h"

#include "reorder/partition/problem.h"

spr_status spri_sum_by_part(const spri_partition_problem *p, const spri_graph *weighted,
                            spri_members members, int64_t *loads) {
    return spri_queue_sum_loads(
        p->a->context,
        (spri_workload){p->parts, p->parts + weighted->size, .most_work = 1 + weighted->size},
        (spri_judging){*weighted, .members = members, .sums = loads}, p->call->error);
}

spr_status spri_count_touches(const spri_partition_problem *p, const spri_graph *columns,
                              int64_t first, int64_t *counts, int64_t *volume) {
    spr_context *context = p->a->context;
    spri_scratch scratch = spri_scratch_on(context, p->call->error);
    spri_workload load = spri_over_vertices(columns, p->parts);
    load.items = p->a->cols;
    const spri_judging in = {*columns, p->part_of, .first = first, .sums = counts,
                             .touches =
                                 spri_scratch_take(&scratch, load.items, sizeof *in.touches)};
    spri_totals totals = {{0}, {0}};
    if (scratch.status == SPR_OK)
        scratch.status = spri_queue_tally_columns(context, load, in, scratch.error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_sum_volume(context, load.items, in, &totals, scratch.error);
    *volume = (int64_t)totals.sums[0];
    return spri_scratch_release(&scratch);
}

static spr_status judge(const spri_partition_problem *p, spri_judging in,
                        spr_partition_quality *quality) {
    spr_error *error = p->call->error;
    spri_totals totals;
    SPRI_TRY(spri_sum_by_part(p, &p->rows, in.members, in.sums));
    quality->parts = p->parts;
    quality->imbalance = 1;
    for (in.first = 0; in.first < p->rows.constraints; in.first++) {
        SPRI_TRY(spri_compare_loads(p->a->context, p->parts, in, &totals, error));
        quality->empty_parts = (int64_t)totals.sums[1];
        quality->imbalance =
            fmax(quality->imbalance, totals.maxima[0] * (double)p->parts / fmax(totals.sums[0], 1));
    }
    if (p->a->rows != p->a->cols)
        return spri_count_touches(p, &p->graph, p->a->rows, NULL, &quality->volume);
    in.g = p->graph;
    if (p->options.edge_weights)
        in.a = spri_arrays_of(p->a);
    SPRI_TRY(spri_sum_cut_edges(p->pattern, in, &totals, error));
    quality->edge_cut = totals.sums[0];
    return SPR_OK;
}

spr_status spri_judge_partition(const spri_partition_problem *p, spri_members members,
                                spr_partition_quality *quality) {
    spri_scratch scratch = spri_scratch_on(p->a->context, p->call->error);
    int64_t *loads = spri_scratch_take(&scratch, p->parts * p->rows.constraints, sizeof *loads);
    if (scratch.status == SPR_OK)
        scratch.status = judge(
            p, (spri_judging){p->rows, p->part_of, .members = members, .sums = loads}, quality);
    return spri_scratch_release(&scratch);
}
