/* SlashBurn (Kang and Faloutsos, ICDM 2011). Each round moves the hubs of the giant component to
 * the front and the pieces that this cuts off to the back, and goes on with what is left. */
#include "core/threads.h"
#include "formats/graph.h"
#include "formats/host/sort.h"
#include "formats/sets.h"
#include "reorder/method.h"

enum { GONE = -1, DEFAULT_HUBS_IN = 200, FIRST_LINKS = 2 };

typedef struct slashburn {
    const spr_matrix *graph;
    spri_indices order;
    int64_t front; /* the positions from here to front + count are still free */
    int64_t count;
    int64_t *giant;   /* its `count` vertices, rising */
    int64_t *degrees; /* within it, or GONE */
    int64_t *sets;
    int64_t *tally;
    spri_keyed *items; /* room for twice the vertices */
} slashburn;

static void drop_gone(slashburn *self) {
    int64_t kept = 0;
    for (int64_t i = 0; i < self->count; i++)
        if (self->degrees[self->giant[i]] != GONE)
            self->giant[kept++] = self->giant[i];
    self->count = kept;
}

/* Places the `hubs` vertices of highest degree. */
static void slash(slashburn *self, int64_t hubs) {
    memset(self->tally, 0, (size_t)self->count * sizeof *self->tally);
    for (int64_t i = 0; i < self->count; i++)
        self->tally[self->degrees[self->giant[i]]]++;
    int64_t least = self->count - 1;
    int64_t at_least = hubs; /* how many of the hubs have exactly that degree */
    for (; self->tally[least] < at_least; least--)
        at_least -= self->tally[least];
    for (int64_t i = 0, taken = 0; taken < hubs; i++) {
        const int64_t degree = self->degrees[self->giant[i]];
        if (degree > least || (degree == least && at_least-- > 0))
            self->items[taken++] = (spri_keyed){(uint64_t)(self->count - degree), self->giant[i]};
    }
    const spri_keyed *sorted = spri_sort_keyed(self->items, self->items + hubs, hubs);
    const spri_indices offsets = spri_offsets(self->graph);
    for (int64_t i = 0; i < hubs; i++) {
        const int64_t hub = sorted[i].item;
        spri_set(self->order, self->front++, hub);
        self->degrees[hub] = GONE;
        for (int64_t k = spri_get(offsets, hub); k < spri_get(offsets, hub + 1); k++) {
            int64_t *degree = &self->degrees[spri_get(spri_col_indices(self->graph), k)];
            *degree -= *degree != GONE;
        }
    }
    drop_gone(self);
}

/* Joins each vertex outside the set of `skipped` to its first `most` neighbours that remain. */
static void link_vertices(const slashburn *self, int64_t skipped, int64_t most) {
    const spri_indices offsets = spri_offsets(self->graph);
    SPRI_PARALLEL_FOR(spri_threads_for(self->graph->context, 4 * self->count),
                      schedule(dynamic, 1024))
    for (int64_t i = 0; i < self->count; i++) {
        const int64_t v = self->giant[i];
        if (skipped != GONE && spri_find_root(self->sets, v) == spri_find_root(self->sets, skipped))
            continue;
        for (int64_t k = spri_get(offsets, v), linked = 0;
             k < spri_get(offsets, v + 1) && linked < most; k++) {
            const int64_t neighbour = spri_get(spri_col_indices(self->graph), k);
            if (neighbour != v && self->degrees[neighbour] != GONE) {
                spri_join(self->sets, v, neighbour);
                linked++;
            }
        }
    }
}

/* Leaves each vertex's root in `sets` and each root's size in `tally`. Returns the largest's. */
static int64_t size_sets(const slashburn *self) {
    int64_t largest = self->giant[0];
    for (int64_t i = 0; i < self->count; i++) {
        const int64_t v = self->giant[i];
        const int64_t root = self->sets[v] = self->sets[self->sets[v]]; /* lower ones are done */
        self->tally[root] = root == v ? 1 : self->tally[root] + 1;
        if (self->tally[root] > self->tally[largest])
            largest = root;
    }
    return largest;
}

/* Places every component but the largest, the smaller ones further back. A few links for each
 * vertex find most of the largest, whose other edges then need no look. */
static void burn(slashburn *self) {
    for (int64_t i = 0; i < self->count; i++)
        self->sets[self->giant[i]] = self->giant[i];
    link_vertices(self, GONE, FIRST_LINKS);
    link_vertices(self, size_sets(self), INT64_MAX);
    const int64_t largest = size_sets(self);
    int64_t pieces = 0;
    for (int64_t i = 0; i < self->count; i++)
        if (self->sets[self->giant[i]] == self->giant[i] && self->giant[i] != largest)
            self->items[pieces++] =
                (spri_keyed){(uint64_t)(self->count - self->tally[self->giant[i]]), self->giant[i]};
    const spri_keyed *sorted = spri_sort_keyed(self->items, self->items + pieces, pieces);
    int64_t next = self->front + self->tally[largest];
    for (int64_t i = 0; i < pieces; i++) {
        const int64_t size = self->tally[sorted[i].item];
        self->tally[sorted[i].item] = next;
        next += size;
    }
    for (int64_t i = 0; i < self->count; i++) {
        const int64_t v = self->giant[i];
        if (self->sets[v] != largest) {
            spri_set(self->order, self->tally[self->sets[v]]++, v);
            self->degrees[v] = GONE;
        }
    }
    drop_gone(self);
}

spr_status spri_order_slashburn(const spri_call *call, const spr_matrix *graph,
                                const spr_reorder_options *options, spri_indices order) {
    if (options->slashburn_hubs < 0)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT, "SlashBurn's hubs cannot be negative");
    const int64_t n = graph->rows;
    const int64_t hubs =
        options->slashburn_hubs ? options->slashburn_hubs : spri_ceil_div(n, DEFAULT_HUBS_IN);
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    int64_t *room = spri_scratch_take(&scratch, n, 4 * sizeof *room);
    spri_keyed *items = spri_scratch_take(&scratch, n, 2 * sizeof *items);
    if (scratch.status != SPR_OK)
        return spri_scratch_release(&scratch);
    slashburn self = {graph, order, 0, n, room, room + n, room + 2 * n, room + 3 * n, items};
    for (int64_t v = 0; v < n; v++) {
        self.giant[v] = v;
        self.degrees[v] = spri_degree(spri_offsets(graph), spri_col_indices(graph), v);
    }
    while (self.count > 0 && scratch.status == SPR_OK) {
        slash(&self, spri_min(hubs, self.count));
        if (self.count > 0)
            burn(&self);
        scratch.status = spri_progress_tell(call->progress, "reordering",
                                            1 - (double)self.count / (double)n, call->error);
    }
    return spri_scratch_release(&scratch);
}
