/* Building the graph of the clusters. A team tallies the edges of a cluster's members twice: to
 * count its neighbours, and to list them. */
#ifndef SPRI_REORDER_MULTILEVEL_LOOPS_CONTRACT_H
#define SPRI_REORDER_MULTILEVEL_LOOPS_CONTRACT_H

#include "reorder/multilevel/coarsen.h"

SPRI_REDUCE(measure_degrees, spri_graph, v, 1, 1) {
    const int64_t degree = spri_edges_of(in, v);
    totals->sums[0] += in->strengths ? in->strengths[v] : (double)degree;
    spri_raise(totals, 0, (double)degree);
}

typedef struct spri_contraction {
    spri_graph fine;
    spri_graph coarse; /* has no neighbours while they are counted */
    const int32_t *clusters;
    spri_members members;
    int shift;          /* of the edge weights */
    uint32_t threshold; /* a lighter edge is kept by lot, and then weighs this */
    uint32_t seed;
} spri_contraction;

SPRI_PORTABLE int64_t spri_work_of_members(const spri_contraction *in, int64_t cluster) {
    int64_t work = 0;
    for (int32_t at = in->members.starts[cluster]; at < in->members.starts[cluster + 1]; at++)
        work += 1 + spri_edges_of(&in->fine, in->members.vertices[at]);
    return work;
}

SPRI_REDUCE(weigh_clusters, spri_contraction, cluster, 0, 1) {
    for (int c = 0; c < in->fine.constraints; c++) {
        int64_t weight = 0;
        for (int32_t at = in->members.starts[cluster]; at < in->members.starts[cluster + 1]; at++)
            weight += spri_weight(&in->fine, in->members.vertices[at], c);
        in->coarse.weights[cluster * in->fine.constraints + c] = weight;
    }
    spri_raise(totals, 0, (double)spri_work_of_members(in, cluster));
}

/* The host asks for a member's edges, and then for their ends, some members ahead. */
SPRI_PORTABLE void spri_prefetch_member(SPRI_UNUSED const spri_contraction *in,
                                        SPRI_UNUSED int64_t at) {
#ifndef __CUDA_ARCH__
    if (at + 4 * (int64_t)SPRI_TEAM_LEAD >= in->fine.size)
        return;
    spri_work_of(&in->fine, in->members.vertices[at + 4 * (int64_t)SPRI_TEAM_LEAD]);
    spri_prefetch_neighbours(&in->fine, in->members.vertices[at + SPRI_TEAM_LEAD], in->clusters,
                             sizeof *in->clusters);
#endif
}

/* The lanes split up into as many as a mean member has edges. */
SPRI_PORTABLE void spri_tally_members(const spri_contraction *in, int64_t cluster, int64_t work,
                                      const spri_team *team) {
    const spri_graph *fine = &in->fine;
    const int32_t first = in->members.starts[cluster], end = in->members.starts[cluster + 1];
    int lanes = team->lanes;
    while (lanes > 1 && (int64_t)lanes * (end - first) > work)
        lanes /= 2;
    for (int64_t at = first + team->lane / lanes; at < end; at += team->lanes / lanes) {
        spri_prefetch_member(in, at);
        const int32_t v = in->members.vertices[at];
        const int64_t last = spri_first_edge(fine, v + 1);
        for (int64_t k = spri_first_edge(fine, v) + team->lane % lanes; k < last; k += lanes)
            spri_tally_add(team, in->clusters[fine->neighbours[k]],
                           fine->edge_weights ? fine->edge_weights[k] : 1);
    }
}

SPRI_FOR_EACH_TEAM(contract, spri_contraction, cluster, spri_work_of_members,
                   SPRI_PREPARE_NOTHING) {
    const spri_graph *coarse = &in->coarse;
    spri_tally_members(in, cluster, work, team);
    const int32_t count = spri_tally_close(team);
    const int64_t first = coarse->neighbours ? spri_first_edge(coarse, cluster) : 0;
    int64_t strength = 0;
    int32_t kept = 0;
    for (int32_t next = 0; next < count; next += team->lanes) {
        const spri_cell none = {(int32_t)cluster, 0};
        const spri_cell edge =
            next + team->lane < count ? spri_tally_take(team, next + team->lane) : none;
        const uint32_t exact = ((edge.sum - 1) >> in->shift) + 1;
        const uint32_t weight = exact > in->threshold ? exact : in->threshold;
        const uint64_t lot =
            spri_shuffle((edge.key + INT64_C(2)) * (cluster + 2) + edge.key + cluster, in->seed);
        const bool is_kept = (edge.key != cluster) & (lot * in->threshold >> 32 < exact);
        const int64_t at = first + spri_team_place(team, is_kept, &kept);
        strength += is_kept ? weight : 0;
        if (coarse->neighbours && is_kept) {
            coarse->neighbours[at] = edge.key;
            coarse->edge_weights[at] = weight;
        }
    }
    if (coarse->neighbours)
        return;
    strength = spri_team_sum(team, strength);
    if (team->lane == 0) {
        spri_set(coarse->offsets, cluster, kept);
        coarse->strengths[cluster] = (uint32_t)strength;
    }
}

#endif
