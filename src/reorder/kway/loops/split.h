/* Halving blocks of a few dozen vertices. For each block, several teams grow one side from a random
 * vertex, and improve it by Fiduccia and Mattheyses' passes. The best try is kept. */
#ifndef SPRI_REORDER_KWAY_LOOPS_SPLIT_H
#define SPRI_REORDER_KWAY_LOOPS_SPLIT_H

#include "reorder/kway/blocks.h"
#include "reorder/multilevel/coarsen.h"

#include <stdlib.h>

/* A vertex's whole state is one word, from the top: these three bits, the constraint in which it
 * weighs most, the gain of moving it, and its place in its window. So the greatest word is the next
 * move, and no queue is needed. */
#define SPRI_UNLOCKED (UINT64_C(1) << 63)
#define SPRI_SECOND_SIDE (UINT64_C(1) << 62)
#define SPRI_REACHED (UINT64_C(1) << 61)
#define SPRI_NO_GAIN (INT64_C(1) << 40)

enum {
    SPRI_AXES = 8, /* further constraints are added to these, and left to the refinement */
    SPRI_AXIS_SHIFT = 58,
    SPRI_PLACE_BITS = 10,
    SPRI_SPLIT_WINDOW =
        1 << SPRI_PLACE_BITS, /* a move looks at one, so a huge block takes linear time */
    SPRI_SPLIT_PASSES = 4,    /* at most; a block this small has settled by then */
    SPRI_SLACK_STEPS = 64,    /* an imbalance finer than the slack over this is not worth any cut */
    SPRI_SPLIT_PATIENCE = 30, /* moves without a gain, after which a pass of a large block ends */
    SPRI_SPLIT_SLACK = 100    /* a side may miss its due by the block over this, or half a vertex */
};

typedef struct spri_splitting {
    spri_blocks b;
    int64_t next_count;
    int tries;
    spri_members members;
    int32_t *places;   /* of each vertex, among all members */
    uint64_t *words;   /* for each try and member */
    int32_t *moves;    /* likewise */
    uint64_t *winners; /* of each block: the complement of its cost, and its try */
} spri_splitting;

typedef struct spri_bisection {
    const spri_splitting *in;
    const spri_team *team;
    int32_t block;
    int32_t first; /* of its members */
    int32_t size;
    const int32_t *vertices;
    uint64_t *words;
    int32_t window;
    int axes;
    int64_t surpluses[SPRI_AXES]; /* the first side's bulk over its due */
    int64_t slack;
    double steps_in_bulk; /* SPRI_SLACK_STEPS over the slack */
    int64_t cut;
} spri_bisection;

SPRI_PORTABLE int64_t spri_first_child(const spri_splitting *in, int64_t block) {
    return in->next_count == in->b.parts ? spri_first_part(block, in->b.count, in->b.parts)
                                         : 2 * block;
}

SPRI_FOR_EACH(prepare_split, spri_splitting, at) {
    const int32_t v = in->members.vertices[at];
    in->places[v] = (int32_t)at;
    if (at < in->b.count)
        in->winners[at] = 0;
    for (int c = 0; at < in->next_count && c < in->b.g.constraints; c++)
        in->b.loads[at * in->b.g.constraints + c] = 0;
}

/* The constant bound lets a GPU keep the axes in registers. */
#define SPRI_EACH_AXIS(self) for (int axis = 0; axis < SPRI_AXES && axis < (self)->axes; axis++)

SPRI_PORTABLE int64_t spri_bulk_along(const spri_graph *g, int64_t v, int axis) {
    int64_t bulk = 0;
    for (int c = axis; c < g->constraints; c += SPRI_AXES)
        bulk += spri_to_bulk(g, spri_weight(g, v, c), c);
    return bulk;
}

/* The axis that is furthest from its due, and by how much. */
SPRI_PORTABLE int spri_worst_axis(const spri_bisection *self, int64_t *surplus) {
    int worst = 0;
    *surplus = 0;
    SPRI_EACH_AXIS (self)
        if (llabs(self->surpluses[axis]) > llabs(*surplus)) {
            *surplus = self->surpluses[axis];
            worst = axis;
        }
    return worst;
}

/* The place of the best unlocked vertex on the side that is too heavy, or -1. Where one constraint
 * of several is out of balance, a vertex that weighs most in it comes first. */
SPRI_PORTABLE int32_t spri_best_move(spri_bisection *self, bool is_growing) {
    int64_t surplus;
    const uint64_t axis = (uint64_t)spri_worst_axis(self, &surplus), all_axes = SPRI_AXES - 1;
    const uint64_t flip =
        (is_growing || surplus < 0 ? 0 : SPRI_SECOND_SIDE) | (axis ^ all_axes) << SPRI_AXIS_SHIFT;
    const uint64_t ignored = is_growing || self->axes == 1 || llabs(surplus) <= self->slack
                                 ? all_axes << SPRI_AXIS_SHIFT
                                 : SPRI_REACHED;
    for (int64_t seen = 0; seen < self->size; seen += SPRI_SPLIT_WINDOW) {
        const int64_t end = spri_min((int64_t)self->window + SPRI_SPLIT_WINDOW, self->size);
        uint64_t best = 0;
        SPRI_SHARE (self->team, at, self->window, end) {
            const uint64_t rated = (self->words[at] ^ flip) & ~ignored;
            best = rated > best ? rated : best;
        }
        best = spri_team_max(self->team, best);
        if (best >= (SPRI_UNLOCKED | SPRI_SECOND_SIDE))
            return self->window + (int32_t)(best % SPRI_SPLIT_WINDOW);
        self->window = end < self->size ? (int32_t)end : 0;
    }
    return -1;
}

/* Moves a vertex to the other side, and locks it. */
SPRI_PORTABLE void spri_flip(spri_bisection *self, int32_t place) {
    const spri_splitting *in = self->in;
    const spri_graph *g = &in->b.g;
    const int32_t v = self->vertices[place];
    const uint64_t word = self->words[place], side = word & SPRI_SECOND_SIDE;
    const int64_t gain =
        (int64_t)(word % (UINT64_C(1) << SPRI_AXIS_SHIFT) >> SPRI_PLACE_BITS) - SPRI_NO_GAIN;
    self->cut -= gain;
    SPRI_EACH_AXIS (self)
        self->surpluses[axis] += (side ? 1 : -1) * spri_bulk_along(g, v, axis);
    spri_team_wait(self->team);
    SPRI_SHARE_EDGES (self->team, k, g, v) {
        const int32_t at = in->places[g->neighbours[k]] - self->first;
        if (at == place || (uint32_t)at >= (uint32_t)self->size)
            continue;
        uint64_t *other = self->words + at;
        const uint64_t change = (uint64_t)spri_edge_weight(g, v, k) << (SPRI_PLACE_BITS + 1);
        *other = ((*other & SPRI_SECOND_SIDE) == side ? *other + change : *other - change) |
                 SPRI_REACHED;
    }
    if (self->team->lane == 0)
        self->words[place] = (((word & ~SPRI_UNLOCKED) ^ SPRI_SECOND_SIDE) | SPRI_REACHED) -
                             ((uint64_t)gain << (SPRI_PLACE_BITS + 1));
    spri_team_wait(self->team);
}

/* Balance comes first, in 16 bits above the cut. */
SPRI_PORTABLE uint64_t spri_bisection_cost(const spri_bisection *self) {
    int64_t excess = 0;
    SPRI_EACH_AXIS (self)
        excess += spri_max(llabs(self->surpluses[axis]) - self->slack, 0);
    return (uint64_t)spri_min((int64_t)((double)excess * self->steps_in_bulk), 0xffff) << 32 |
           (uint32_t)self->cut;
}

/* Puts all on the second side. */
SPRI_PORTABLE void spri_start_bisection(spri_bisection *self) {
    const spri_splitting *in = self->in;
    const spri_graph *g = &in->b.g;
    const int64_t first =
        spri_parts_in(spri_first_child(in, self->block), in->next_count, in->b.parts);
    const double share =
        (double)first / (double)spri_parts_in(self->block, in->b.count, in->b.parts);
    int64_t totals[SPRI_AXES] = {0}, mean = 0;
    SPRI_EACH_AXIS (self) {
        SPRI_SHARE (self->team, at, 0, self->size)
            totals[axis] += spri_bulk_along(g, self->vertices[at], axis);
        totals[axis] = spri_team_sum(self->team, totals[axis]);
        self->surpluses[axis] = -(int64_t)((double)totals[axis] * share);
        mean += totals[axis] / self->axes;
    }
    self->slack = spri_max(mean / SPRI_SPLIT_SLACK, mean / self->size / 2);
    self->steps_in_bulk = SPRI_SLACK_STEPS / (double)(self->slack + 1);
    SPRI_SHARE (self->team, at, 0, self->size) {
        const int32_t v = self->vertices[at];
        int64_t gain = 0;
        for (int64_t k = spri_first_edge(g, v); k < spri_first_edge(g, v + 1); k++)
            gain -= in->b.of[g->neighbours[k]] == self->block ? spri_edge_weight(g, v, k) : 0;
        uint64_t heaviest = 0; /* its bulk, above its axis */
        SPRI_EACH_AXIS (self)
            heaviest = (uint64_t)spri_max((int64_t)heaviest,
                                          spri_bulk_along(g, v, axis) * SPRI_AXES + axis);
        self->words[at] =
            SPRI_UNLOCKED | SPRI_SECOND_SIDE | heaviest % SPRI_AXES << SPRI_AXIS_SHIFT |
            (uint64_t)(SPRI_NO_GAIN + gain) << SPRI_PLACE_BITS | (uint64_t)at % SPRI_SPLIT_WINDOW;
    }
    spri_team_wait(self->team);
}

SPRI_PORTABLE void spri_grow_side(spri_bisection *self, uint32_t seed) {
    int32_t place = (int32_t)((uint64_t)seed * (uint32_t)self->size >> 32);
    for (int32_t moved = 1; place >= 0 && moved < self->size; moved++) {
        spri_flip(self, place);
        int64_t surplus = 0;
        SPRI_EACH_AXIS (self)
            surplus += self->surpluses[axis];
        place = surplus < 0 ? spri_best_move(self, true) : -1;
    }
}

/* Moves vertices from the heavier side until that has long brought nothing, and then goes back to
 * the best state, whose cost it puts in `*best`. False if no pass is to follow; only the sides are
 * then put back. */
SPRI_PORTABLE bool spri_improve_bisection(spri_bisection *self, int32_t *moves, bool is_last,
                                          uint64_t *best) {
    SPRI_SHARE (self->team, at, 0, self->size)
        self->words[at] |= SPRI_UNLOCKED;
    spri_team_wait(self->team);
    *best = spri_bisection_cost(self);
    /* Each fruitless move is also undone, so a small block tries only a quarter of its vertices. */
    const int64_t patience = spri_min(self->size / 4 + 2, SPRI_SPLIT_PATIENCE);
    int32_t count = 0, kept = 0;
    while (count < self->size && count < kept + patience) {
        const int32_t place = spri_best_move(self, false);
        if (place < 0)
            break;
        if (self->team->lane == 0)
            moves[count] = place;
        spri_flip(self, place);
        count++;
        const uint64_t cost = spri_bisection_cost(self);
        kept = cost < *best ? count : kept;
        *best = cost < *best ? cost : *best;
    }
    if (is_last || kept == 0) {
        SPRI_SHARE (self->team, at, kept, count)
            self->words[moves[at]] ^= SPRI_SECOND_SIDE;
        return false;
    }
    while (count > kept)
        spri_flip(self, moves[--count]);
    return true;
}

SPRI_PORTABLE int64_t spri_work_if_split(const spri_splitting *in, int64_t item) {
    const int64_t block = item / in->tries;
    return spri_parts_in(block, in->b.count, in->b.parts) > 1 &&
           in->members.starts[block + 1] > in->members.starts[block];
}

SPRI_FOR_EACH_TEAM(bisect, spri_splitting, item, spri_work_if_split, SPRI_PREPARE_NOTHING) {
    const int32_t block = (int32_t)(item / in->tries), first = in->members.starts[block];
    const int64_t attempt = item % in->tries, own = attempt * in->b.g.size + first;
    spri_bisection self = {in,
                           team,
                           block,
                           first,
                           in->members.starts[block + 1] - first,
                           in->members.vertices + first,
                           in->words + own,
                           0,
                           in->b.g.constraints < SPRI_AXES ? in->b.g.constraints : SPRI_AXES,
                           {0},
                           0,
                           0,
                           0};
    spri_start_bisection(&self);
    spri_grow_side(&self, spri_shuffle(item, in->b.seed));
    uint64_t cost;
    for (int pass = 1;
         spri_improve_bisection(&self, in->moves + own, pass == SPRI_SPLIT_PASSES, &cost);)
        pass++;
    if (team->lane == 0)
        spri_raise_64(in->winners + block, ~cost << 16 | (uint64_t)attempt);
}

SPRI_FOR_EACH(take_sides, spri_splitting, v) {
    const int32_t block = in->b.of[v];
    const uint64_t winner = in->winners[block];
    const int64_t at = (int64_t)(winner & 0xffff) * in->b.g.size + in->places[v];
    in->b.of[v] =
        (int32_t)spri_first_child(in, block) + (winner && (in->words[at] & SPRI_SECOND_SIDE));
    in->b.is_stale[v] = true;
    spri_add_load(&in->b, in->b.of[v], v, 1);
}

#endif
