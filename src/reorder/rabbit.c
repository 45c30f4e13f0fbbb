/* Rabbit order (Arai et al., IPDPS 2016). By rising degree, each vertex, with all that has joined
 * it, joins the neighbouring community that raises modularity most. Every community so formed is a
 * run of the order.
 *
 * A batch of vertices chooses in parallel, and the choices are then applied one by one. One that
 * has gone stale is made again in the next batch, so the threads cannot change the result. */
#include "core/threads.h"
#include "formats/graph.h"
#include "reorder/method.h"

#include <omp.h>

enum { NONE = -1, MAX_BATCH = 4096, PREFETCH_DISTANCE = 8 };

/* A community's edges lie in its members' stretches of the edge arrays, which are chained. */
typedef struct vertex {
    int64_t used; /* of its own stretch */
    int64_t next_stretch;
    int64_t next_member;
    /* Of the community that it heads: */
    int64_t last_stretch;
    int64_t last_member;
} vertex;

typedef struct choice {
    int64_t head;
    int64_t strength; /* the head's, when it chose */
    int64_t target;
    int64_t weight;
} choice;

typedef struct rabbit {
    spri_indices offsets;
    spri_indices targets;
    spri_indices weights;
    spri_indices parents;
    spri_indices strengths; /* the sum of a community's degrees */
    vertex *vertices;
    double total_strength;
} rabbit;

/* Threads shorten paths at once, but every value that they store is an ancestor. */
static int64_t parent_of(const rabbit *self, int64_t v) {
    return self->parents.wide
               ? __atomic_load_n((int64_t *)self->parents.data + v, __ATOMIC_RELAXED)
               : __atomic_load_n((int32_t *)self->parents.data + v, __ATOMIC_RELAXED);
}

static int64_t head_of(const rabbit *self, int64_t v) {
    for (;;) {
        const int64_t parent = parent_of(self, v);
        const int64_t above = parent_of(self, parent);
        if (above == parent)
            return parent;
        if (self->parents.wide)
            __atomic_store_n((int64_t *)self->parents.data + v, above, __ATOMIC_RELAXED);
        else
            __atomic_store_n((int32_t *)self->parents.data + v, (int32_t)above, __ATOMIC_RELAXED);
        v = above;
    }
}

/* The rise in modularity, up to a constant factor. */
static double gain_of(const rabbit *self, choice made) {
    return (double)made.weight - (double)made.strength *
                                     (double)spri_get(self->strengths, made.target) /
                                     self->total_strength;
}

/* Rewrites a community's edges in place, with one for each neighbouring community, and leaves their
 * weights in `sums`. */
static void merge_edges(const rabbit *self, int64_t head, spri_indices sums) {
    vertex *all = self->vertices;
    int64_t filling = head;
    int64_t to = spri_get(self->offsets, head);
    for (int64_t stretch = head; stretch != NONE; stretch = all[stretch].next_stretch) {
        const int64_t begin = spri_get(self->offsets, stretch);
        for (int64_t k = begin, end = begin + all[stretch].used; k < end; k++) {
            if (k + PREFETCH_DISTANCE < end)
                __builtin_prefetch(
                    spri_indices_from(self->parents, spri_get(self->targets, k + PREFETCH_DISTANCE))
                        .data);
            const int64_t target = head_of(self, spri_get(self->targets, k));
            if (target == head)
                continue;
            const int64_t before = spri_get(sums, target);
            spri_set(sums, target, before + spri_get(self->weights, k));
            if (before > 0)
                continue;
            while (to == spri_get(self->offsets, filling + 1)) {
                all[filling].used = to - spri_get(self->offsets, filling);
                filling = all[filling].next_stretch;
                to = spri_get(self->offsets, filling);
            }
            spri_set(self->targets, to++, target);
        }
    }
    all[filling].used = to - spri_get(self->offsets, filling);
    all[filling].next_stretch = NONE;
    all[head].last_stretch = filling;
}

/* `sums` is all 0 before and after. */
static choice choose(const rabbit *self, int64_t head, spri_indices sums) {
    merge_edges(self, head, sums);
    choice best = {head, spri_get(self->strengths, head), NONE, 0};
    double best_gain = 0;
    for (int64_t stretch = head; stretch != NONE; stretch = self->vertices[stretch].next_stretch) {
        const int64_t begin = spri_get(self->offsets, stretch);
        for (int64_t k = begin; k < begin + self->vertices[stretch].used; k++) {
            const int64_t target = spri_get(self->targets, k);
            const choice other = {head, best.strength, target, spri_get(sums, target)};
            spri_set(self->weights, k, other.weight);
            spri_set(sums, target, 0);
            if ((double)other.weight > best_gain && gain_of(self, other) > best_gain) {
                best = other;
                best_gain = gain_of(self, other);
            }
        }
    }
    return best;
}

/* False if the choice is stale. */
static bool apply(const rabbit *self, choice made) {
    if (made.strength != spri_get(self->strengths, made.head))
        return false;
    if (made.target == NONE)
        return true;
    made.target = head_of(self, made.target);
    if (gain_of(self, made) <= 0)
        return false;
    vertex *all = self->vertices;
    vertex *target = &all[made.target];
    all[target->last_stretch].next_stretch = all[target->last_member].next_member = made.head;
    target->last_stretch = all[made.head].last_stretch;
    target->last_member = all[made.head].last_member;
    spri_set(self->strengths, made.target, spri_get(self->strengths, made.target) + made.strength);
    spri_set(self->parents, made.head, made.target);
    return true;
}

static void begin_alone(const spr_matrix *graph, rabbit *self) {
    int64_t total = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(graph->context, graph->nnz), reduction(+ : total))
    for (int64_t v = 0; v < graph->rows; v++) {
        const int64_t begin = spri_get(self->offsets, v);
        const int64_t end = spri_get(self->offsets, v + 1);
        for (int64_t k = begin; k < end; k++) {
            spri_set(self->targets, k, spri_get(spri_col_indices(graph), k));
            spri_set(self->weights, k, 1);
        }
        self->vertices[v] = (vertex){end - begin, NONE, NONE, v, v};
        spri_set(self->parents, v, v);
        spri_set(self->strengths, v, spri_degree(self->offsets, self->targets, v));
        total += spri_get(self->strengths, v);
    }
    self->total_strength = (double)total;
}

/* `queue` is the vertices by rising degree. `sums` has a zeroed table for each thread. */
static spr_status merge_all(const spri_call *call, const rabbit *self, spri_indices queue,
                            int64_t count, spri_indices sums, int threads, choice *choices) {
    for (int64_t done = 0; done < count;) {
        SPRI_TRY(spri_progress_tell(call->progress, "reordering", (double)done / (double)count,
                                    call->error));
        const int64_t batch = spri_min((count - done) / 32 + 1, MAX_BATCH);
        SPRI_PARALLEL_FOR(threads, schedule(dynamic, batch / 256 + 1))
        for (int64_t i = 0; i < batch; i++)
            choices[i] = choose(self, spri_get(queue, done + i),
                                spri_indices_from(sums, omp_get_thread_num() * count));
        int64_t stale = 0;
        for (int64_t i = 0; i < batch; i++)
            if (!apply(self, choices[i]))
                choices[stale++] = choices[i];
        done += batch - stale;
        for (int64_t i = 0; i < stale; i++)
            spri_set(queue, done + i, choices[i].head);
    }
    return SPR_OK;
}

spr_status spri_order_rabbit(const spri_call *call, const spr_matrix *graph,
                             const spr_reorder_options *options, spri_indices order) {
    spr_reorder_options rising = *options;
    rising.degree_rising = true;
    SPRI_TRY(spri_order_degree(call, graph, &rising, order));
    const int64_t n = graph->rows;
    const int threads = spri_threads_for(graph->context, graph->nnz);
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    rabbit self = {.offsets = spri_offsets(graph)};
    self.targets = spri_scratch_indices(&scratch, graph->nnz, order.wide);
    self.weights = spri_scratch_indices(&scratch, graph->nnz, self.offsets.wide);
    self.parents = spri_scratch_indices(&scratch, n, order.wide);
    self.strengths = spri_scratch_indices(&scratch, n, self.offsets.wide);
    self.vertices = spri_scratch_take(&scratch, n, sizeof *self.vertices);
    const spri_indices sums = spri_scratch_indices(&scratch, threads * n, self.offsets.wide);
    choice *choices = spri_scratch_take(&scratch, MAX_BATCH, sizeof *choices);
    if (scratch.status == SPR_OK) {
        memset(sums.data, 0, (size_t)(threads * n) * spri_index_size(sums.wide));
        begin_alone(graph, &self);
        scratch.status = merge_all(call, &self, order, n, sums, threads, choices);
    }
    for (int64_t head = 0, placed = 0; head < n && scratch.status == SPR_OK; head++)
        for (int64_t v = head; v != NONE && spri_get(self.parents, head) == head;
             v = self.vertices[v].next_member)
            spri_set(order, placed++, v);
    return spri_scratch_release(&scratch);
}
