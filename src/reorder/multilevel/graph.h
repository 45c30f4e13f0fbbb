/* The weighted graphs of a multilevel method, on any device. */
#ifndef SPRI_REORDER_MULTILEVEL_GRAPH_H
#define SPRI_REORDER_MULTILEVEL_GRAPH_H

#include "core/team.h"

/* A vertex's *bulk* is its share of the weight, as a mean over the constraints, times this. */
#define SPRI_WHOLE_BULK 0x1p40

/* Edge weights are scaled to about this total at most, so that any sum of them fits 32 bits. */
#define SPRI_EDGE_BUDGET 0x1p29

/* Symmetric, with under 2^31 vertices. A coarse graph lists a vertex's neighbours in no fixed
 * order, so no result may depend on that. */
typedef struct spri_graph {
    int64_t size;
    int64_t edges; /* each counts twice */
    int64_t most_degree;
    int64_t edge_weight; /* of all */
    spri_indices offsets;
    int32_t *neighbours;
    uint32_t *edge_weights; /* NULL: all 1. A loop weighs 0 either way */
    uint32_t *strengths;    /* the weight of each vertex's edges, in a coarse graph */
    bool is_sampled;        /* it lacks some of the finer graph's edges */
    int constraints;
    int64_t *weights;     /* a row of constraints for each vertex; NULL: all 1 */
    const double *scales; /* from each constraint's weight to bulk */
} spri_graph;

SPRI_PORTABLE int64_t spri_first_edge(const spri_graph *g, int64_t v) {
    return spri_get(g->offsets, v);
}

SPRI_PORTABLE int64_t spri_edges_of(const spri_graph *g, int64_t v) {
    return spri_first_edge(g, v + 1) - spri_first_edge(g, v);
}

#define SPRI_SHARE_EDGES(team, k, g, v)                                                            \
    SPRI_SHARE (team, k, spri_first_edge(g, v), spri_first_edge(g, (v) + 1))

/* Of edge `k`, which starts at `v`. */
SPRI_PORTABLE uint32_t spri_edge_weight(const spri_graph *g, int64_t v, int64_t k) {
    return g->edge_weights ? g->edge_weights[k] : g->neighbours[k] != v;
}

SPRI_PORTABLE int64_t spri_weight(const spri_graph *g, int64_t v, int constraint) {
    return g->weights ? g->weights[v * g->constraints + constraint] : 1;
}

SPRI_PORTABLE int64_t spri_to_bulk(const spri_graph *g, int64_t weight, int constraint) {
    return (int64_t)((double)weight * g->scales[constraint]);
}

SPRI_PORTABLE int64_t spri_bulk(const spri_graph *g, int64_t v) {
    int64_t bulk = 0;
    for (int c = 0; c < g->constraints; c++)
        bulk += spri_to_bulk(g, spri_weight(g, v, c), c);
    return bulk;
}

/* A bijection for each seed, so it breaks ties as well as drawing lots. */
SPRI_PORTABLE uint32_t spri_shuffle(int64_t v, uint32_t seed) {
    uint32_t bits = ((uint32_t)v ^ seed) * 0x9e3779b9U;
    bits ^= bits >> 15;
    return bits * 0x85ebca6bU;
}

/* Whether a lot wins, if `winners` of so many `entrants` are to. */
SPRI_PORTABLE bool spri_wins(uint32_t lot, int64_t winners, int64_t entrants) {
    return (double)lot * (double)entrants < 0x1p32 * (double)winners;
}

/* Teams that take a vertex each, and tally its edges under at most `most_keys` keys. */
static inline spri_workload spri_over_vertices(const spri_graph *g, int64_t most_keys) {
    const spri_workload load = {g->size, g->size + g->edges, 1 + g->most_degree,
                                spri_min(most_keys, g->most_degree), 0};
    return load;
}

/* The work of such a team. */
SPRI_PORTABLE int64_t spri_work_of(const spri_graph *g, int64_t v) {
    spri_prefetch(g->neighbours + spri_first_edge(g, v));
    spri_prefetch(g->neighbours + spri_first_edge(g, v + 1));
    return 1 + spri_edges_of(g, v);
}

/* Fetches the neighbours' items of an array that outgrows a core's cache. A hub has enough of its
 * own reads in flight. */
SPRI_PORTABLE void spri_prefetch_neighbours(const spri_graph *g, int64_t v, const void *array,
                                            size_t item_size) {
    enum { CACHED_BYTES = 1 << 19, MOST_ITEMS = 64 };
    if ((size_t)g->size * item_size <= CACHED_BYTES)
        return;
    const int64_t first = spri_first_edge(g, v), count = spri_min(spri_edges_of(g, v), MOST_ITEMS);
    for (int64_t k = first; k < first + count; k++)
        spri_prefetch((const char *)array + (size_t)g->neighbours[k] * item_size);
}

#endif
