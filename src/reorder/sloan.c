/* Sloan's ordering, for a small profile. The *front* is the vertices that are not yet numbered but
 * have a neighbour that is, and the profile is the sum of its sizes. So the next vertex is the one
 * that would add fewest to the front, with a bias towards those far from where the order is to end.
 */
#include "formats/graph.h"
#include "formats/host/host.h"
#include "reorder/heap.h"
#include "reorder/method.h"

#include <math.h>

/* What a vertex added to the front costs, in steps of distance. Each component takes the best. The
 * first two are Reid and Scott's; the last suits graphs with no long axis. */
static const double GROWTH_COSTS[] = {2, 16, 4096};

enum { MOST_SWEEPS = 5, VERTICES_BETWEEN_REPORTS = 1 << 16 };

typedef enum state { UNSEEN, BESIDE_FRONT, IN_FRONT, NUMBERED } state;

typedef struct sloan {
    const spri_call *call;
    const spr_matrix *graph;
    int64_t *distances; /* from the end; -1 in the components that are still to come */
    int64_t *component;
    int64_t size; /* of it */
    int64_t *tried;
    uint8_t *states;
    spri_heap heap;
    double growth_cost;
    int64_t arrivals; /* in the heap */
    int64_t front;
} sloan;

static int64_t degree_of(const sloan *self, int64_t v) {
    return spri_row_entries(self->graph, v).end - spri_row_entries(self->graph, v).begin;
}

/* Lists the component breadth first, and returns the lowest degree's vertex in the last level. */
static int64_t sweep(sloan *self, int64_t root) {
    for (int64_t i = 0; i < self->size; i++)
        self->distances[self->component[i]] = -1;
    self->distances[self->component[0] = root] = 0;
    self->size = 1;
    int64_t far = root;
    for (int64_t i = 0; i < self->size; i++) {
        const int64_t v = self->component[i];
        if (self->distances[v] > self->distances[far] || degree_of(self, v) < degree_of(self, far))
            far = v;
        for (spri_range k = spri_row_entries(self->graph, v); k.begin < k.end; k.begin++) {
            const int64_t u = spri_get(spri_col_indices(self->graph), k.begin);
            if (self->distances[u] < 0)
                self->distances[self->component[self->size++] = u] = self->distances[v] + 1;
        }
    }
    return far;
}

/* One fewer would join the front with `v`. Among equals, the first to be seen goes first. */
static void favour(sloan *self, int64_t v) {
    spri_heap *heap = &self->heap;
    if (self->states[v] == NUMBERED)
        return;
    if (self->states[v] == UNSEEN) {
        self->states[v] = BESIDE_FRONT;
        heap->places[v] = heap->size++;
        heap->keys[v] = self->growth_cost * (double)spri_degree(spri_offsets(self->graph),
                                                                spri_col_indices(self->graph), v) -
                        (double)self->distances[v] + (double)self->arrivals++ / (double)self->size;
    }
    heap->keys[v] -= self->growth_cost;
    spri_heap_raise(heap, v);
}

static void join_front(sloan *self, int64_t v) {
    favour(self, v);
    self->states[v] = self->states[v] == NUMBERED ? NUMBERED : IN_FRONT;
    self->front++;
    for (spri_range k = spri_row_entries(self->graph, v); k.begin < k.end; k.begin++)
        if (spri_get(spri_col_indices(self->graph), k.begin) != v)
            favour(self, spri_get(spri_col_indices(self->graph), k.begin));
}

static spr_status number(sloan *self, int64_t start, double *profile) {
    for (int64_t i = 0; i < self->size; i++)
        self->states[self->component[i]] = UNSEEN;
    *profile = 0;
    self->arrivals = 0;
    favour(self, start);
    for (int64_t i = 1; i <= self->size; i++) {
        if (i % VERTICES_BETWEEN_REPORTS == 0)
            SPRI_TRY(spri_progress_tell(self->call->progress, "reordering", -1, self->call->error));
        const int64_t v = self->tried[i - 1] = spri_heap_pop(&self->heap);
        const bool was_in_front = self->states[v] == IN_FRONT;
        self->states[v] = NUMBERED;
        if (!was_in_front)
            join_front(self, v);
        for (spri_range k = spri_row_entries(self->graph, v); k.begin < k.end; k.begin++)
            if (self->states[spri_get(spri_col_indices(self->graph), k.begin)] == BESIDE_FRONT)
                join_front(self, spri_get(spri_col_indices(self->graph), k.begin));
        *profile += (double)--self->front;
    }
    return SPR_OK;
}

static spr_status order_component(sloan *self, int64_t root, spri_indices order) {
    self->size = 0;
    int64_t start = sweep(self, root);
    for (int64_t sweeps = 1, depth = -1; sweeps < MOST_SWEEPS && self->distances[start] > depth;
         sweeps++) {
        depth = self->distances[start];
        start = sweep(self, start);
    }
    double least = INFINITY, profile;
    for (int i = 0; i < SPRI_COUNT(GROWTH_COSTS); i++) {
        self->growth_cost = GROWTH_COSTS[i];
        SPRI_TRY(number(self, start, &profile));
        for (int64_t at = 0; at < self->size && profile < least; at++)
            spri_set(order, at, self->tried[at]);
        least = fmin(least, profile);
    }
    return SPR_OK;
}

spr_status spri_order_sloan(const spri_call *call, const spr_matrix *graph,
                            const spr_reorder_options *options, spri_indices order) {
    (void)options;
    const int64_t n = graph->rows;
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    int64_t *room = spri_scratch_take(&scratch, 5 * n, sizeof *room);
    double *keys = spri_scratch_take(&scratch, n, sizeof *keys);
    uint8_t *states = spri_scratch_take(&scratch, n, sizeof *states);
    if (scratch.status != SPR_OK)
        return spri_scratch_release(&scratch);
    sloan self = {call,
                  graph,
                  memset(room, 0xff, (size_t)n * sizeof *room),
                  room + n,
                  .tried = room + 2 * n,
                  .states = states,
                  .heap = {keys, room + 3 * n, room + 4 * n, 0}};
    for (int64_t v = 0, done = 0; v < n && scratch.status == SPR_OK; v++)
        if (self.distances[v] < 0) {
            scratch.status = order_component(&self, v, spri_indices_from(order, done));
            done += self.size;
        }
    return spri_scratch_release(&scratch);
}
