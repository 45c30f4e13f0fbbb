/* One call of spr_partition. Everything is on the context of `a`, and in `memory`. */
#ifndef SPRI_REORDER_PARTITION_PROBLEM_H
#define SPRI_REORDER_PARTITION_PROBLEM_H

#include "formats/match.h"
#include "reorder/multilevel/coarsen.h"
#include "spreorder/partition.h"

typedef struct spri_partition_problem {
    const spri_call *call;
    spr_partition_options options;
    int64_t parts;
    spr_matrix *a;
    spr_matrix *pattern; /* of its graph, whose first vertices are the rows */
    spri_graph graph;    /* with the edge weights */
    spri_graph rows;     /* only their number, and the caller's weights */
    int32_t *part_of;    /* each of the graph's vertices */
    spri_scratch memory;
} spri_partition_problem;

/* weights.c. The caller's vertex weights, of which no column may sum past `limit`. */
spr_status spri_take_vertex_weights(spri_partition_problem *p, int64_t limit);
spr_status spri_weigh_edges(spri_partition_problem *p);

/* Cuts the graph with kway. Any `shares` are one more weight for each row. */
spr_status spri_cut_with_kway(const spri_partition_problem *p, const int64_t *shares);

/* bounds.c. The same, into as many parts as keep the options' bounds. */
spr_status spri_cut_within_bounds(spri_partition_problem *p);

/* quality.c. `members` lists the rows by part. */
spr_status spri_judge_partition(const spri_partition_problem *p, spri_members members,
                                spr_partition_quality *quality);

/* Sums each part's weights, in a row of constraints. */
spr_status spri_sum_by_part(const spri_partition_problem *p, const spri_graph *weighted,
                            spri_members members, int64_t *loads);

/* `columns` has the rows of each column from its vertex `first` on. Adds to `counts`, if they are
 * set, the columns that each part uses. */
spr_status spri_count_touches(const spri_partition_problem *p, const spri_graph *columns,
                              int64_t first, int64_t *counts, int64_t *volume);

#endif
