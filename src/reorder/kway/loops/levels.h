/* Preparing the weights, and passing a partition from level to level. */
#ifndef SPRI_REORDER_KWAY_LOOPS_LEVELS_H
#define SPRI_REORDER_KWAY_LOOPS_LEVELS_H

#include "reorder/kway/blocks.h"

SPRI_FOR_EACH(weigh_by_edges, spri_graph, v) {
    in->weights[v] = 1 + spri_edges_of(in, v);
}

typedef struct spri_capping {
    spri_graph g;
    int constraint;
    int64_t cap;
} spri_capping;

/* Sums the weights up to the cap, and counts the others, which it lowers to it. */
SPRI_REDUCE(cap_weights, spri_capping, v, 2, 0) {
    const int64_t weight = spri_weight(&in->g, v, in->constraint);
    totals->sums[0] += weight <= in->cap ? (double)weight : 0;
    totals->sums[1] += weight > in->cap;
    if (weight > in->cap)
        in->g.weights[v * in->g.constraints + in->constraint] = in->cap;
}

typedef struct spri_projection {
    spri_blocks to;
    spri_blocks from;
    const int32_t *clusters; /* NULL: the levels are the same, and the loads come along */
} spri_projection;

SPRI_FOR_EACH(project_blocks, spri_projection, v) {
    const int64_t source = in->clusters ? in->clusters[v] : v;
    in->to.of[v] = in->from.of[source];
    in->to.is_stale[v] = in->from.is_stale[source] || (in->clusters && in->from.g.is_sampled);
    for (int c = 0; !in->clusters && v < in->from.count && c < in->to.g.constraints; c++)
        in->to.loads[v * in->to.g.constraints + c] = in->from.loads[v * in->to.g.constraints + c];
}

#endif
