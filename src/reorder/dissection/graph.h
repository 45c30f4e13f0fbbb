/* The weighted graphs that a dissection cuts, coarsens and orders. */
#ifndef SPRI_REORDER_DISSECTION_GRAPH_H
#define SPRI_REORDER_DISSECTION_GRAPH_H

#include "formats/matrix.h"

/* Symmetric, and without loops. */
typedef struct spri_nd_graph {
    int32_t size;
    int32_t *offsets;
    int32_t *neighbours;
    uint32_t *edge_weights; /* NULL: all 1 */
    int32_t *weights;       /* the unknowns that a vertex stands for */
    int32_t *names;         /* in the matrix; NULL in a coarse graph */
    int32_t total_weight;
    spri_scratch memory;
} spri_nd_graph;

/* A vertex is on side 0 or 1, or in the separator. */
enum { SPRI_SEPARATOR = 2 };

/* The subgraph on one side, numbered breadth first. That keeps neighbours near each other in
 * memory, and puts each component together. `split` gets the end of the components that make up the
 * nearest to half its weight, or 0 if it is connected. The parent may have loops, and no names. */
spr_status spri_nd_take_side(const spri_nd_graph *parent, const uint8_t *sides, int side,
                             spri_nd_graph *graph, int32_t *split, spr_error *error);

/* coarsen.c. Joins vertices into groups of at most `most_members`, and says in `groups` which each
 * is in. With 2, they are matched by heavy edges. */
spr_status spri_nd_coarsen(const spri_nd_graph *graph, int most_members, uint64_t seed,
                           int32_t *groups, spri_nd_graph *coarse, spr_error *error);

/* separator.c. Of a connected graph. A side comes out empty if it has no separator. */
spr_status spri_nd_separate(const spri_nd_graph *graph, uint64_t seed, uint8_t *sides,
                            spr_error *error);

/* leaf.c. Puts up to SPRI_ND_LEAF `names` in a good order of elimination. `whole` is the matrix's
 * graph, in which only the vertices of some weight count. */
enum { SPRI_ND_LEAF = 256 }; /* twice as large is a tenth quicker, and fills 1% more */
spr_status spri_nd_order_leaf(const spri_nd_graph *whole, int32_t *names, int32_t count,
                              spr_error *error);

#endif
