/* A multilevel vertex separator: coarsen the graph, cut the coarsest, and refine on the way back.
 */
#include "reorder/dissection/refine.h"

#include <math.h>

/* The first level joins several vertices at once, and so do later ones while they are large. That
 * saves a quarter of the time, and fills no more than pairs would. */
enum { FIRST_MEMBERS = 8, LATER_MEMBERS = 4, PAIRED_SIZE = 2000, COARSEST_SIZE = 60 };
static const double LEAST_SHRINKING = 0.9;

/* A large graph's separator is worth more care: more roots to grow from, and several tries of all
 * levels below a share of its size. */
enum { LARGE_SIZE = 5000, SMALL_ROOTS = 2, LARGE_ROOTS = 6, LARGE_TRIES = 3, TRIED_SHARE = 20 };

typedef struct search {
    spri_nd_refiner refiner;
    uint64_t seed;
    int32_t finest_size;
    int tries; /* left to make, of the levels below `tried_size` */
    int32_t tried_size;
    spr_error *error;
} search;

static uint64_t draw(search *self) {
    return self->seed = spri_mix(self->seed + 1);
}

static spr_status separate(search *self, const spri_nd_graph *graph, uint8_t *sides, double *cost);

static spr_status cut_coarsest(search *self, const spri_nd_graph *graph, uint8_t *sides,
                               double *cost) {
    spri_scratch scratch = spri_scratch_on(graph->memory.context, self->error);
    uint8_t *tried = spri_scratch_take(&scratch, graph->size, 1);
    *cost = INFINITY;
    const int roots = self->finest_size > LARGE_SIZE ? LARGE_ROOTS : SMALL_ROOTS;
    for (int i = 0; i < roots && tried; i++) {
        const double found = spri_nd_grow(&self->refiner, graph,
                                          (int32_t)(draw(self) % (uint64_t)graph->size), tried);
        if (found < *cost)
            memcpy(sides, tried, (size_t)graph->size);
        *cost = fmin(*cost, found);
    }
    return spri_scratch_release(&scratch);
}

// NOLINTNEXTLINE(misc-no-recursion): each level is smaller by a fixed share
static spr_status cut_by_coarsening(search *self, const spri_nd_graph *graph, uint8_t *sides,
                                    double *cost) {
    if (graph->size <= COARSEST_SIZE)
        return cut_coarsest(self, graph, sides, cost);
    const int members = graph->size == self->finest_size ? FIRST_MEMBERS
                        : graph->size > PAIRED_SIZE      ? LATER_MEMBERS
                                                         : 2;
    spri_scratch scratch = spri_scratch_on(graph->memory.context, self->error);
    int32_t *groups = spri_scratch_take(&scratch, graph->size, sizeof *groups + 1);
    SPRI_TRY(scratch.status);
    uint8_t *coarse_sides = (uint8_t *)(groups + graph->size);
    spri_nd_graph coarse = {0};
    scratch.status = spri_nd_coarsen(graph, members, draw(self), groups, &coarse, self->error);
    const bool has_shrunk = coarse.size < LEAST_SHRINKING * graph->size;
    if (scratch.status == SPR_OK)
        scratch.status = has_shrunk ? separate(self, &coarse, coarse_sides, cost)
                                    : cut_coarsest(self, graph, sides, cost);
    spri_scratch_release(&coarse.memory);
    if (scratch.status == SPR_OK && has_shrunk) {
        for (int32_t v = 0; v < graph->size; v++)
            sides[v] = coarse_sides[groups[v]];
        *cost = spri_nd_refine(&self->refiner, graph, sides);
    }
    return spri_scratch_release(&scratch);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static spr_status separate(search *self, const spri_nd_graph *graph, uint8_t *sides, double *cost) {
    const int tries = graph->size <= self->tried_size ? self->tries : 0;
    self->tries -= tries;
    SPRI_TRY(cut_by_coarsening(self, graph, sides, cost));
    if (tries <= 1)
        return SPR_OK;
    spri_scratch scratch = spri_scratch_on(graph->memory.context, self->error);
    uint8_t *tried = spri_scratch_take(&scratch, graph->size, 1);
    for (int i = 1; i < tries && scratch.status == SPR_OK; i++) {
        double found = INFINITY;
        scratch.status = cut_by_coarsening(self, graph, tried, &found);
        if (found < *cost)
            memcpy(sides, tried, (size_t)graph->size);
        *cost = fmin(*cost, found);
    }
    return spri_scratch_release(&scratch);
}

spr_status spri_nd_separate(const spri_nd_graph *graph, uint64_t seed, uint8_t *sides,
                            spr_error *error) {
    spri_scratch scratch = spri_scratch_on(graph->memory.context, error);
    search self = {spri_nd_take_refiner(&scratch, graph->size),
                   seed,
                   graph->size,
                   graph->size > LARGE_SIZE ? LARGE_TRIES : 1,
                   graph->size / TRIED_SHARE,
                   error};
    double cost = INFINITY;
    if (scratch.status == SPR_OK)
        scratch.status = separate(&self, graph, sides, &cost);
    return spri_scratch_release(&scratch);
}
