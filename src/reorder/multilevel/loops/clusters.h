/* Clustering by label propagation under a size limit, after Meyerhenke, Sanders and Schulz.
 *
 * A cluster is named by its leader, who stays once another has joined. A pass has several rounds,
 * and each vertex has its turn in one of them. It then asks for the cluster that it is most tied
 * to. All of a round's vertices see the same state, so their order changes nothing. */
#ifndef SPRI_REORDER_MULTILEVEL_LOOPS_CLUSTERS_H
#define SPRI_REORDER_MULTILEVEL_LOOPS_CLUSTERS_H

#include "core/atomic.h"
#include "reorder/multilevel/graph.h"

enum {
    SPRI_ROUNDS = 8,     /* with 4, cuts are about 1% larger */
    SPRI_MEAN_SIZE = 32, /* of a vertex */
    SPRI_LEAST_SIZE = 8, /* so that weightless vertices fill a cluster too */
    /* A vertex whose best cluster is full joins none that it is this many times less tied to. That
     * would bury the small cuts. */
    SPRI_WEAK_TIE = 10,
    /* On request, nor one whose leader's density, its edge weight over its size, differs by more
     * bits. */
    SPRI_DENSITY_GAP = 2,
    SPRI_NO_CLUSTER = -1
};

/* The fields of a vertex's `state`, from the bottom: its turn, whether another has joined it, the
 * bits of its density, and the size of the cluster that it leads. */
enum { SPRI_IS_JOINED = SPRI_ROUNDS, SPRI_DENSITY_SHIFT = 4, SPRI_SIZE_SHIFT = 10 };

typedef struct spri_member {
    int32_t leader;
    int32_t state;
    int32_t demand; /* its size, with all that have asked to join it */
} spri_member;

typedef struct spri_propagation {
    spri_graph g;
    double size_of_bulk;
    int32_t most_size;
    uint32_t seed;
    int round;
    bool parts_fringe;
    spri_member *members;
    int32_t *wishes;   /* of a round's vertices; later each vertex's host, and then its cluster */
    int32_t *seen;     /* the state of the cluster that each wished for */
    int64_t *guests;   /* the size that hangs on each host, and on one more for the isolated */
    uint64_t *ballots; /* a hash table */
    int32_t *numbers;  /* of the leaders' clusters */
} spri_propagation;

SPRI_PORTABLE int32_t spri_own_size(const spri_propagation *in, int64_t v) {
    const int64_t twice = (int64_t)((double)spri_bulk(&in->g, v) * in->size_of_bulk * 2);
    return (int32_t)spri_min(spri_max((twice + 1) / 2, SPRI_LEAST_SIZE), in->most_size);
}

SPRI_PORTABLE int spri_density_in(int32_t state) {
    return (state & ((1 << SPRI_SIZE_SHIFT) - 1)) >> SPRI_DENSITY_SHIFT;
}

/* Each run of as many vertices as there are rounds has one for each round. */
SPRI_PORTABLE int64_t spri_in_turn(const spri_propagation *in, int64_t run, int round) {
    return run * SPRI_ROUNDS +
           ((spri_shuffle(run, in->seed) >> 24 ^ (uint32_t)round) % SPRI_ROUNDS);
}

SPRI_FOR_EACH(start_propagation, spri_propagation, v) {
    const int32_t size = spri_own_size(in, v);
    const int64_t strength = in->g.strengths ? in->g.strengths[v] : spri_edges_of(&in->g, v);
    const int density =
        in->parts_fringe ? spri_bits_below((strength + 1) * in->most_size / size) : 0;
    const int turn = (int)((spri_in_turn(in, v / SPRI_ROUNDS, 0) ^ v) % SPRI_ROUNDS);
    const spri_member member = {
        (int32_t)v, size << SPRI_SIZE_SHIFT | density << SPRI_DENSITY_SHIFT | turn, size};
    in->members[v] = member;
    in->wishes[v] = SPRI_NO_CLUSTER;
}

SPRI_PORTABLE int64_t spri_work_in_turn(const spri_propagation *in, int64_t run) {
    const int64_t v = spri_in_turn(in, run, in->round);
    return v < in->g.size && !(in->members[v].state & SPRI_IS_JOINED) ? spri_work_of(&in->g, v) : 0;
}

SPRI_PORTABLE void spri_prefetch_members(const spri_propagation *in, int64_t run) {
    spri_prefetch_neighbours(&in->g, spri_in_turn(in, run, in->round), in->members,
                             sizeof *in->members);
}

/* A tie's weight counts far more than the cluster's size, which only evens the clusters out. */
SPRI_PORTABLE uint64_t spri_rate_tie(uint32_t weight, int32_t size) {
    const float square = (float)weight * (float)weight, rating = square / (float)size * square;
    uint32_t bits;
    memcpy(&bits, &rating, sizeof bits);
    return (uint64_t)bits << 32;
}

SPRI_FOR_EACH_TEAM(choose_cluster, spri_propagation, run, spri_work_in_turn,
                   spri_prefetch_members) {
    const spri_graph *g = &in->g;
    const int64_t v = spri_in_turn(in, run, in->round);
    SPRI_SHARE_EDGES (team, k, g, v)
        spri_tally_add(team, in->members[g->neighbours[k]].leader, spri_edge_weight(g, v, k));
    const int32_t own_size = spri_own_size(in, v), own = in->members[v].leader;
    const int density = spri_density_in(in->members[v].state);
    const uint32_t salt = spri_shuffle(v, ~in->seed);
    uint64_t best = 0, strongest = 0;
    spri_cell chosen = {own, 0};
    SPRI_SHARE (team, i, 0, spri_tally_close(team)) {
        const spri_cell tie = spri_tally_take(team, i);
        const int32_t state = in->members[tie.key].state;
        const int32_t size = (state >> SPRI_SIZE_SHIFT) + (tie.key == own ? 0 : own_size);
        const bool may_leave = state % (2 * SPRI_IS_JOINED) == in->round;
        const bool is_alike =
            (unsigned)(spri_density_in(state) - density + SPRI_DENSITY_GAP) <= 2 * SPRI_DENSITY_GAP;
        const bool is_open = ((size <= in->most_size) | (tie.key == own)) & is_alike & !may_leave;
        const uint64_t rated =
            (spri_rate_tie(tie.sum, size) | ((uint32_t)tie.key ^ salt)) * is_open;
        strongest = tie.sum > strongest ? tie.sum : strongest;
        chosen = rated > best ? tie : chosen;
        best = rated > best ? rated : best;
    }
    strongest = spri_team_max(team, strongest);
    if (spri_team_max(team, best) == best && chosen.key != own &&
        (uint64_t)chosen.sum * SPRI_WEAK_TIE >= strongest) {
        in->wishes[run] = chosen.key;
        in->seen[run] = in->members[chosen.key].state;
        spri_add_32(&in->members[chosen.key].demand, own_size);
    }
}

/* A cluster that too many ask for admits them by lot, so it keeps its limit only on average. It is
 * then full. All that asked write the same state. */
SPRI_FOR_EACH(join_clusters, spri_propagation, run) {
    const int32_t wish = in->wishes[run];
    if (wish == SPRI_NO_CLUSTER)
        return;
    in->wishes[run] = SPRI_NO_CLUSTER;
    const int64_t before = in->seen[run] >> SPRI_SIZE_SHIFT,
                  after = (uint32_t)in->members[wish].demand;
    in->members[wish].state = (int32_t)spri_min(after, in->most_size) << SPRI_SIZE_SHIFT |
                              in->seen[run] % (1 << SPRI_SIZE_SHIFT) | SPRI_IS_JOINED;
    if (spri_wins(spri_shuffle(run, in->seed + 1 + (uint32_t)in->round), in->most_size - before,
                  after - before))
        in->members[spri_in_turn(in, run, in->round)].leader = wish;
}

/* The leaves of a hub find no room, and isolated vertices no neighbour. Those that hang on the same
 * cluster, their *host*, form groups by lot, and each group elects a leader. */
SPRI_PORTABLE int64_t spri_work_if_alone(const spri_propagation *in, int64_t v) {
    const spri_member self = in->members[v];
    const bool is_alone = self.leader == v && !(self.state & SPRI_IS_JOINED);
    return is_alone && 2 * (self.state >> SPRI_SIZE_SHIFT) <= in->most_size
               ? spri_work_of(&in->g, v)
               : 0;
}

SPRI_FOR_EACH_TEAM(find_hosts, spri_propagation, v, spri_work_if_alone, SPRI_PREPARE_NOTHING) {
    const spri_graph *g = &in->g;
    uint64_t best = 0;
    SPRI_SHARE_EDGES (team, k, g, v) {
        const uint64_t rated = (uint64_t)spri_edge_weight(g, v, k) << 32 |
                               (uint32_t)in->members[g->neighbours[k]].leader;
        best = rated > best ? rated : best;
    }
    best = spri_team_max(team, best);
    if (team->lane == 0) {
        in->wishes[v] = best >> 32 ? (int32_t)best : (int32_t)g->size;
        spri_add_64(in->guests + in->wishes[v], spri_own_size(in, v));
    }
}

SPRI_PORTABLE uint64_t *spri_ballot_box(const spri_propagation *in, int64_t v) {
    const int32_t host = in->wishes[v];
    const uint64_t groups = (uint64_t)spri_ceil_div(in->guests[host], in->most_size);
    const uint64_t group = spri_shuffle(v, ~in->seed) * groups >> 32;
    return in->ballots + spri_mix(group << 32 | (uint32_t)host) % (uint64_t)in->g.size;
}

SPRI_FOR_EACH(elect_leaders, spri_propagation, v) {
    if (in->wishes[v] != SPRI_NO_CLUSTER)
        spri_raise_64(spri_ballot_box(in, v), (uint64_t)in->wishes[v] << 32 | (uint32_t)v);
}

/* Where two hosts' groups share a box, one of them stays apart. */
SPRI_FOR_EACH(follow_leaders, spri_propagation, v) {
    if (in->wishes[v] == SPRI_NO_CLUSTER)
        return;
    const uint64_t elected = *spri_ballot_box(in, v);
    if ((int32_t)(elected >> 32) == in->wishes[v])
        in->members[v].leader = (int32_t)elected;
}

SPRI_FOR_EACH(mark_clusters, spri_propagation, v) {
    in->numbers[v] = in->members[v].leader == v;
}

SPRI_FOR_EACH(number_clusters, spri_propagation, v) {
    in->wishes[v] = in->numbers[in->members[v].leader];
}

#endif
