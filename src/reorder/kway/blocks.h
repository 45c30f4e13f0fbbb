/* A partition in the making. The parts are found by halving: a *block* is a run of them that has
 * not been split yet. */
#ifndef SPRI_REORDER_KWAY_BLOCKS_H
#define SPRI_REORDER_KWAY_BLOCKS_H

#include "core/atomic.h"
#include "core/progress.h"
#include "reorder/multilevel/graph.h"

typedef struct spri_constraint {
    int64_t total;
    int64_t limit; /* of a part */
} spri_constraint;

typedef struct spri_blocks {
    spri_graph g;
    const spri_constraint *constraints;
    int64_t parts;
    int64_t count;     /* a power of two, or `parts` */
    int32_t *of;       /* each vertex's */
    int64_t *loads;    /* a row of constraints for each block */
    uint8_t *is_stale; /* a vertex whose ties to the blocks are not known */
    uint32_t seed;
} spri_blocks;

SPRI_PORTABLE int64_t spri_first_part(int64_t block, int64_t count, int64_t parts) {
    return block * parts / count;
}

SPRI_PORTABLE int64_t spri_parts_in(int64_t block, int64_t count, int64_t parts) {
    return spri_first_part(block + 1, count, parts) - spri_first_part(block, count, parts);
}

SPRI_PORTABLE void spri_add_load(const spri_blocks *b, int64_t block, int64_t v, int sign) {
    for (int c = 0; c < b->g.constraints; c++)
        spri_add_64(b->loads + block * b->g.constraints + c, sign * spri_weight(&b->g, v, c));
}

/* A vertex's best other block, or SPRI_NO_BLOCK, and what going there or anywhere gains. */
typedef struct spri_option {
    int32_t block;
    int32_t gain;
} spri_option;
enum { SPRI_NO_BLOCK = -1 };

/* split.c. Halves every block that has several parts, by the best of some tries. */
spr_status spri_split_blocks(spr_context *context, spri_blocks *blocks, int tries,
                             spr_error *error);

typedef struct spri_refining {
    int steps;
    double bearable;   /* the share of the cut that an overload may cost, before it is put right */
    int64_t counted;   /* on the finest level, the first vertices, of which no part may have none */
    bool is_of_volume; /* and not of the cut; the vertices past `counted` are columns */
    spri_progress progress;
} spri_refining;

/* refine.c. `cost` gets the cut, with a price on any overload. On a coarse level, it leaves stale
 * at least the vertices on a border. */
spr_status spri_refine_blocks(spr_context *context, const spri_blocks *blocks, spri_refining how,
                              double *cost, spr_error *error);

/* repair.c. Balances the first `counted` vertices as far as it can, and leaves no part without
 * one. */
spr_status spri_repair_parts(spr_context *context, const spri_blocks *blocks,
                             const spri_option *options, int64_t counted, spr_error *error);

#endif
