/* Joining vertices into groups, in one sweep. A dissection coarsens thousands of graphs, each on
 * one thread, and there label propagation makes it take half as long again for the same fill. */
#include "reorder/multilevel/coarsen.h"
#include "reorder/dissection/graph.h"

enum { ALONE = -1 };

/* No group may outweigh this share of the graph, or the coarsest could not be cut evenly. */
enum { FEWEST_GROUPS = 30 };

typedef struct grouping {
    const spri_nd_graph *graph;
    int32_t heaviest;
    int32_t count;
    int32_t *groups;
    int32_t *weights;
    int32_t *members; /* group by group */
    int32_t *starts;
} grouping;

static void open_group(grouping *self, int32_t v) {
    const int32_t at = self->starts[self->count];
    self->members[at] = v;
    self->weights[self->count] = self->graph->weights[v];
    self->groups[v] = self->count++;
    self->starts[self->count] = at + 1;
}

static void join_last_group(grouping *self, int32_t v) {
    self->members[self->starts[self->count]++] = v;
    self->groups[v] = self->count - 1;
    self->weights[self->count - 1] += self->graph->weights[v];
}

/* Breadth first, which makes a compact group and reads few edges. */
static void gather_around(grouping *self, int most_members) {
    const spri_nd_graph *g = self->graph;
    const int32_t first = self->starts[self->count - 1], end = first + most_members;
    for (int32_t at = first; at < self->starts[self->count]; at++)
        for (int32_t from = self->members[at], k = g->offsets[from]; k < g->offsets[from + 1];
             k++) {
            const int32_t u = g->neighbours[k];
            if (self->groups[u] != ALONE ||
                self->weights[self->count - 1] + g->weights[u] > self->heaviest)
                continue;
            join_last_group(self, u);
            if (self->starts[self->count] == end)
                return;
        }
}

/* Takes the free neighbour with the heaviest edge for its weight. A jitter of an eighth breaks
 * ties, and lets each try find other groups. */
static void match(grouping *self, int32_t v, uint32_t salt) {
    const spri_nd_graph *g = self->graph;
    const int32_t room = self->heaviest - g->weights[v];
    int32_t best = ALONE;
    float best_rating = 0;
    for (int32_t k = g->offsets[v]; k < g->offsets[v + 1]; k++) {
        const int32_t u = g->neighbours[k];
        const float edge = g->edge_weights ? (float)g->edge_weights[k] : 1;
        const float jitter = (float)(8 * 256 + (((uint32_t)u + salt) * 0x9e3779b9U >> 24));
        const float rating = self->groups[u] == ALONE && g->weights[u] <= room
                                 ? edge * edge * jitter / (float)g->weights[u]
                                 : 0;
        best = rating > best_rating ? u : best;
        best_rating = rating > best_rating ? rating : best_rating;
    }
    if (best != ALONE)
        join_last_group(self, best);
}

/* The leaves of a hub have no free neighbour, and would never shrink. Breadth first they are
 * adjacent, so one takes the next if they share their first neighbour. */
static void match_sibling(grouping *self, int32_t v) {
    const spri_nd_graph *g = self->graph;
    const int32_t u = v + 1;
    if (u < g->size && self->groups[u] == ALONE &&
        g->weights[u] + g->weights[v] <= self->heaviest &&
        g->neighbours[g->offsets[u]] == g->neighbours[g->offsets[v]])
        join_last_group(self, u);
}

static void form_groups(grouping *self, int most_members, uint64_t seed) {
    const int32_t size = self->graph->size;
    memset(self->groups, 0xff, (size_t)size * sizeof *self->groups);
    self->starts[0] = 0;
    for (int32_t v = 0; v < size; v++) {
        if (self->groups[v] != ALONE)
            continue;
        open_group(self, v);
        if (most_members > 2)
            gather_around(self, most_members);
        else
            match(self, v, (uint32_t)seed);
        if (self->starts[self->count] - self->starts[self->count - 1] == 1)
            match_sibling(self, v);
    }
}

spr_status spri_nd_coarsen(const spri_nd_graph *graph, int most_members, uint64_t seed,
                           int32_t *groups, spri_nd_graph *coarse, spr_error *error) {
    *coarse = (spri_nd_graph){.memory = spri_scratch_on(graph->memory.context, error)};
    const int64_t size = graph->size, edges = graph->offsets[size];
    int32_t *room = spri_scratch_take(&coarse->memory, 3 * size + 1, sizeof *room);
    SPRI_TRY(coarse->memory.status);
    grouping self = {
        graph, graph->total_weight / FEWEST_GROUPS, 0, groups, room, room + size, room + 2 * size};
    form_groups(&self, most_members, seed);
    const spri_graph fine = {size, edges, .offsets = spri_indices_of(graph->offsets, false),
                             graph->neighbours, graph->edge_weights};
    spri_graph made;
    SPRI_TRY(spri_contract(&fine, (spri_clusters){self.count, groups, {self.starts, self.members}},
                           &coarse->memory, &made));
    *coarse = (spri_nd_graph){self.count,          made.offsets.data, made.neighbours,
                              made.edge_weights,   self.weights,      NULL,
                              graph->total_weight, coarse->memory};
    return SPR_OK;
}
