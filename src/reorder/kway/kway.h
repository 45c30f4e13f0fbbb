/* Our own partitioner. Its result is the same on every device and at any thread count. */
#ifndef SPRI_REORDER_KWAY_KWAY_H
#define SPRI_REORDER_KWAY_KWAY_H

#include "formats/match.h"
#include "reorder/multilevel/graph.h"
#include "spreorder/reorder.h"

typedef struct spri_kway_problem {
    spr_context *context;
    spri_graph graph; /* with no scales. Weights that pass a part's share are lowered in place */
    int64_t counted; /* the first vertices, of which each part gets one; the others weigh nothing */
    int64_t parts;   /* from 1 to `counted` */
    double imbalance; /* the share by which a part may pass the mean */
    spr_effort effort;
    uint64_t seed;
} spri_kway_problem;

spr_status spri_check_kway(int64_t parts, int64_t vertices, spr_effort effort, spr_error *error);

/* Only queues its last steps. */
spr_status spri_kway(const spri_call *call, const spri_kway_problem *problem, int32_t *part_of);

#endif
