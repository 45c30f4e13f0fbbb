/* Joining a graph's vertices into clusters, and building the graph of the clusters. The result is
 * the same on every device and at any thread count. */
#ifndef SPRI_REORDER_MULTILEVEL_COARSEN_H
#define SPRI_REORDER_MULTILEVEL_COARSEN_H

#include "formats/matrix.h"
#include "reorder/multilevel/graph.h"

/* A view of a graph from spri_graph_of, with 32-bit indices. The caller adds the weights. */
spr_status spri_view_graph(const spr_matrix *pattern, spri_graph *graph, spr_error *error);

typedef struct spri_coarsening {
    int members; /* a cluster may weigh as much as this many vertices of mean weight */
    int passes;  /* over the edges; a second makes the clusters more compact */
    uint32_t seed;
    /* Keeps a network's dense core apart from its fringe. That halves the cut of some, and adds a
     * quarter to that of others. */
    bool parts_fringe;
} spri_coarsening;

/* Takes `*clusters`, which says where each vertex went, and all of `coarse` from `memory`. */
spr_status spri_coarsen(const spri_graph *graph, spri_coarsening how, spri_scratch *memory,
                        int32_t **clusters, spri_graph *coarse);

/* The vertices with each label, in their order. */
typedef struct spri_members {
    int32_t *starts;
    int32_t *vertices;
} spri_members;

/* Takes the lists from `memory`. The labels are below `count`. */
spr_status spri_list_members(const int32_t *labels, int64_t vertices, int64_t count,
                             spri_scratch *memory, spri_members *members);

/* Clusters that the caller has found in some other way. */
typedef struct spri_clusters {
    int64_t count;
    const int32_t *of; /* each vertex's */
    spri_members members;
} spri_clusters;

/* The second half of spri_coarsen, which here keeps every edge. */
spr_status spri_contract(const spri_graph *graph, spri_clusters clusters, spri_scratch *memory,
                         spri_graph *coarse);

#endif
