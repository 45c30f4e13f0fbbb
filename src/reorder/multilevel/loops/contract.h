/* Building the graph of the clusters. A team tallies the edges of a cluster's members, and
 * drafts its list of neighbours. Once all are counted, the drafts are copied into place. Only a
 * list that outgrew its draft is tallied again. */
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
    spri_clusters clusters;
    spri_cell *drafts;
    int32_t draft_size;
    int shift;          /* of the edge weights */
    uint32_t threshold; /* a lighter edge is kept by lot, and then weighs this */
    uint32_t seed;
} spri_contraction;

SPRI_PORTABLE int64_t spri_work_of_members(const spri_contraction *in, int64_t cluster) {
    int64_t work = 0;
    for (int32_t at = in->clusters.members.starts[cluster];
         at < in->clusters.members.starts[cluster + 1]; at++)
        work += 1 + spri_edges_of(&in->fine, in->clusters.members.vertices[at]);
    return work;
}

SPRI_REDUCE(weigh_clusters, spri_contraction, cluster, 0, 1) {
    for (int c = 0; c < in->fine.constraints; c++) {
        int64_t weight = 0;
        for (int32_t at = in->clusters.members.starts[cluster];
             at < in->clusters.members.starts[cluster + 1]; at++)
            weight += spri_weight(&in->fine, in->clusters.members.vertices[at], c);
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
    spri_work_of(&in->fine, in->clusters.members.vertices[at + 4 * (int64_t)SPRI_TEAM_LEAD]);
    spri_prefetch_neighbours(&in->fine, in->clusters.members.vertices[at + SPRI_TEAM_LEAD],
                             in->clusters.of, sizeof *in->clusters.of);
#endif
}

/* The lanes split up into as many as a mean member has edges. */
SPRI_PORTABLE void spri_tally_members(const spri_contraction *in, int64_t cluster, int64_t work,
                                      const spri_team *team) {
    const spri_graph *fine = &in->fine;
    const int32_t first = in->clusters.members.starts[cluster],
                  end = in->clusters.members.starts[cluster + 1];
    int lanes = team->lanes;
    while (lanes > 1 && (int64_t)lanes * (end - first) > work)
        lanes /= 2;
    for (int64_t at = first + team->lane / lanes; at < end; at += team->lanes / lanes) {
        spri_prefetch_member(in, at);
        const int32_t v = in->clusters.members.vertices[at];
        const int64_t last = spri_first_edge(fine, v + 1);
        for (int64_t k = spri_first_edge(fine, v) + team->lane % lanes; k < last; k += lanes)
            spri_tally_add(team, in->clusters.of[fine->neighbours[k]],
                           fine->edge_weights ? fine->edge_weights[k] : 1);
    }
}

SPRI_PORTABLE bool spri_is_drafted(const spri_contraction *in, int64_t cluster) {
    return in->coarse.neighbours && spri_edges_of(&in->coarse, cluster) <= in->draft_size;
}

SPRI_PORTABLE int64_t spri_work_of_list(const spri_contraction *in, int64_t cluster) {
    return spri_is_drafted(in, cluster) ? spri_edges_of(&in->coarse, cluster)
                                        : spri_work_of_members(in, cluster);
}

SPRI_FOR_EACH_TEAM(list_edges, spri_contraction, cluster, spri_work_of_list, SPRI_PREPARE_NOTHING) {
    const spri_graph *coarse = &in->coarse;
    const int64_t first = coarse->neighbours ? spri_first_edge(coarse, cluster) : 0;
    spri_cell *draft = in->drafts + cluster * in->draft_size;
    if (spri_is_drafted(in, cluster)) {
        SPRI_SHARE (team, i, 0, work) {
            coarse->neighbours[first + i] = draft[i].key;
            coarse->edge_weights[first + i] = draft[i].sum;
        }
        return;
    }
    spri_tally_members(in, cluster, work, team);
    const int32_t count = spri_tally_close(team);
    int64_t strength = 0;
    int32_t kept = 0;
    for (int32_t next = 0; next < count; next += team->lanes) {
        const spri_cell none = {(int32_t)cluster, 0};
        spri_cell edge =
            next + team->lane < count ? spri_tally_take(team, next + team->lane) : none;
        edge.sum = ((edge.sum - 1) >> in->shift) + 1;
        bool is_kept = edge.key != cluster;
        if (in->threshold > 1) {
            const uint64_t lot = spri_shuffle(
                (edge.key + INT64_C(2)) * (cluster + 2) + edge.key + cluster, in->seed);
            is_kept &= lot * in->threshold >> 32 < edge.sum;
            edge.sum = edge.sum > in->threshold ? edge.sum : in->threshold;
        }
        const int32_t at = spri_team_place(team, is_kept, &kept);
        strength += is_kept ? edge.sum : 0;
        if (coarse->neighbours && is_kept) {
            coarse->neighbours[first + at] = edge.key;
            coarse->edge_weights[first + at] = edge.sum;
        } else if (is_kept && at < in->draft_size) {
            draft[at] = edge;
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
