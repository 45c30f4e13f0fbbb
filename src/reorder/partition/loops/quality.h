/* Measuring a partition. */
#ifndef SPRI_REORDER_PARTITION_LOOPS_QUALITY_H
#define SPRI_REORDER_PARTITION_LOOPS_QUALITY_H

#include "core/atomic.h"
#include "reorder/multilevel/coarsen.h"
#include "reorder/partition/loops/weights.h"

typedef struct spri_judging {
    spri_graph g;
    const int32_t *part_of;
    spri_arrays a; /* has no offsets if every edge weighs 1 */
    spri_members members;
    int64_t first;    /* of the columns, among the vertices */
    int64_t *sums;    /* for each part */
    int32_t *touches; /* the parts of each column */
} spri_judging;

SPRI_REDUCE_ENTRIES(sum_cut_edges, spri_judging, v, k, 1, 0) {
    const int32_t u = in->g.neighbours[k];
    if (!in->a.offsets.data)
        totals->sums[0] += in->part_of[v] < in->part_of[u];
    else if (in->part_of[v] < in->part_of[u])
        totals->sums[0] += spri_magnitude_of_edge(&in->a, v, u);
}

SPRI_PORTABLE int64_t spri_work_of_part(const spri_judging *in, int64_t part) {
    return 1 + in->members.starts[part + 1] - in->members.starts[part];
}

SPRI_FOR_EACH_TEAM(sum_loads, spri_judging, part, spri_work_of_part, SPRI_PREPARE_NOTHING) {
    for (int c = 0; c < in->g.constraints; c++) {
        int64_t load = 0;
        if (in->g.weights)
            SPRI_SHARE (team, at, in->members.starts[part], in->members.starts[part + 1])
                load += spri_weight(&in->g, in->members.vertices[at], c);
        load = in->g.weights ? spri_team_sum(team, load) : work - 1;
        if (team->lane == 0)
            in->sums[part * in->g.constraints + c] = load;
    }
}

/* The total and the heaviest in the constraint `first`, and the empty parts. */
SPRI_REDUCE(compare_loads, spri_judging, part, 2, 1) {
    const double load = (double)in->sums[part * in->g.constraints + in->first];
    totals->sums[0] += load;
    totals->sums[1] += spri_work_of_part(in, part) == 1;
    spri_raise(totals, 0, load);
}

SPRI_PORTABLE int64_t spri_work_of_column(const spri_judging *in, int64_t col) {
    return spri_work_of(&in->g, in->first + col);
}

SPRI_FOR_EACH_TEAM(tally_columns, spri_judging, col, spri_work_of_column, SPRI_PREPARE_NOTHING) {
    SPRI_SHARE_EDGES (team, k, &in->g, in->first + col)
        spri_tally_add(team, in->part_of[in->g.neighbours[k]], 1);
    const int32_t count = spri_tally_close(team);
    SPRI_SHARE (team, i, 0, count) {
        const int32_t part = spri_tally_take(team, i).key;
        if (in->sums)
            spri_add_64(in->sums + part, 1);
    }
    if (team->lane == 0)
        in->touches[col] = count;
}

SPRI_REDUCE(sum_volume, spri_judging, col, 1, 0) {
    totals->sums[0] += (double)spri_max(in->touches[col] - 1, 0);
}

#endif
