/* Nested dissection: a separator goes last, after the two sides that it parts, and each side is
 * dissected in a task of its own. A task's work depends on its graph alone, so the threads change
 * nothing. */
#include "reorder/dissection/twins.h"
#include "reorder/method.h"

#include <math.h>
#include <stdlib.h>

/* A separator is not worth having if a side keeps this share of the graph, or is this small a share
 * of the separator. One vertex in so many is then set aside. */
static const double LARGEST_SIDE = 0.9, SMALLEST_SIDE = 0.5;
enum { VERTICES_TO_A_HUB = 8 };

/* A vertex of this many times the root of the size in neighbours is dense, as AMD counts. */
static const double DENSE_DEGREE = 10;

/* Of the separator tree. Its own vertices come after its children's. */
typedef struct node {
    int32_t first; /* in the order, of the whole subtree */
    int32_t begin; /* of its own */
    int32_t end;
    struct node *children[2];
    /* Its graph and the sides last until the children have taken theirs. No task waits for another,
     * as its thread would then take no other work. */
    spri_nd_graph graph;
    uint8_t *sides;
    int readers;
} node;

typedef struct dissection {
    const spri_call *call;
    const spri_nd_graph *whole;
    int32_t *next_twin;
    int32_t *order;
    uint64_t seed;
    int32_t ordered;
    spr_status status;
} dissection;

static void place(const dissection *self, int32_t name, int32_t *at) {
    for (int32_t v = name; v >= 0; v = self->next_twin[v])
        self->order[(*at)++] = v;
}

/* Takes the first failure, or else tells the caller how far the work has come. */
static void report(dissection *self, spr_status status, const spr_error *error, int32_t ordered) {
#pragma omp critical(spri_dissect)
    if (self->status == SPR_OK) {
        self->ordered += ordered;
        if (status != SPR_OK)
            spri_error_copy(self->call->error, error);
        else
            status =
                spri_progress_tell(self->call->progress, "dissecting",
                                   (double)self->ordered / self->whole->size, self->call->error);
        __atomic_store_n(&self->status, status, __ATOMIC_RELAXED);
    }
}

static void weigh(const node *here, int32_t *loads) {
    loads[0] = loads[1] = loads[SPRI_SEPARATOR] = 0;
    for (int32_t v = 0; v < here->graph.size; v++)
        loads[here->sides[v]] += here->graph.weights[v];
}

/* The vertices of highest degree go last, as minimum degree would put them, and what is left may
 * then fall apart. */
static spr_status set_hubs_aside(spri_nd_graph *graph, uint8_t *sides) {
    int32_t *counts = spri_scratch_take(&graph->memory, graph->size, sizeof *counts);
    SPRI_TRY(graph->memory.status);
    memset(counts, 0, (size_t)graph->size * sizeof *counts);
    for (int32_t v = 0; v < graph->size; v++)
        counts[graph->offsets[v + 1] - graph->offsets[v]]++;
    int32_t least = graph->size - 1, ties = graph->size / VERTICES_TO_A_HUB;
    for (; counts[least] < ties; least--)
        ties -= counts[least];
    for (int32_t v = 0; v < graph->size; v++) {
        const int32_t degree = graph->offsets[v + 1] - graph->offsets[v];
        sides[v] = degree > least || (degree == least && ties-- > 0) ? SPRI_SEPARATOR : 0;
    }
    return SPR_OK;
}

/* `split` is as spri_nd_take_side gives it. */
static spr_status find_sides(const dissection *self, node *here, int32_t split, int32_t *loads,
                             spr_error *error) {
    spri_nd_graph *graph = &here->graph;
    here->sides = spri_scratch_take(&graph->memory, graph->size, 1);
    SPRI_TRY(graph->memory.status);
    memset(here->sides, 0, (size_t)split);
    memset(here->sides + split, 1, (size_t)(graph->size - split));
    if (split == 0)
        SPRI_TRY(spri_nd_separate(graph, self->seed + (uint64_t)here->first, here->sides, error));
    weigh(here, loads);
    if (split > 0 ||
        ((double)spri_min(loads[0], loads[1]) > SMALLEST_SIDE * loads[SPRI_SEPARATOR] &&
         (double)spri_max(loads[0], loads[1]) <= LARGEST_SIDE * graph->total_weight))
        return SPR_OK;
    SPRI_TRY(set_hubs_aside(graph, here->sides));
    weigh(here, loads);
    return SPR_OK;
}

/* Places the node's own vertices, and gives it its children. */
static spr_status cut(const dissection *self, node *here, int32_t split, spr_error *error) {
    const spri_nd_graph *graph = &here->graph;
    const bool is_leaf = graph->size <= SPRI_ND_LEAF;
    int32_t loads[3] = {0};
    SPRI_TRY(is_leaf ? spri_nd_order_leaf(self->whole, graph->names, graph->size, error)
                     : find_sides(self, here, split, loads, error));
    int32_t at = here->begin = here->first + loads[0] + loads[1];
    for (int32_t v = 0; v < graph->size; v++)
        if (is_leaf || here->sides[v] == SPRI_SEPARATOR)
            place(self, graph->names[v], &at);
    for (int side = 0; side < 2 && loads[side] > 0; side++) {
        node *child = here->children[side] = spri_new(sizeof *child, error);
        if (!child)
            return SPR_ERROR_MEMORY;
        child->first = here->first + side * loads[0];
        child->end = child->first + loads[side];
    }
    return SPR_OK;
}

static void stop_reading(node *here) {
    if (__atomic_sub_fetch(&here->readers, 1, __ATOMIC_ACQ_REL) == 0)
        spri_scratch_release(&here->graph.memory);
}

static void dissect(dissection *self, node *parent, int side) {
    node *here = parent->children[side];
    spr_error error = {0};
    int32_t split = 0;
    spr_status status = __atomic_load_n(&self->status, __ATOMIC_RELAXED);
    if (status == SPR_OK)
        status =
            spri_nd_take_side(&parent->graph, parent->sides, side, &here->graph, &split, &error);
    stop_reading(parent);
    if (status == SPR_OK)
        status = cut(self, here, split, &error);
    report(self, status, &error, here->end - here->begin);
    const int children = status != SPR_OK ? 0 : !!here->children[0] + !!here->children[1];
    here->readers = 1 + children;
    for (int child = 0; child < children; child++) {
#pragma omp task firstprivate(self, here, child)
        dissect(self, here, child);
    }
    stop_reading(here);
}

/* `top` has the whole graph, and the root as its child. Dense vertices join the root's separator.
 */
static spr_status dissect_whole(dissection *self, node *top) {
    spri_nd_graph *whole = &top->graph;
    node *root = top->children[0];
    top->sides = spri_scratch_take(&whole->memory, whole->size, 1);
    SPRI_TRY(whole->memory.status);
    const double dense = DENSE_DEGREE * sqrt(whole->size);
    for (int32_t v = 0; v < whole->size; v++) {
        const bool is_dense = whole->offsets[v + 1] - whole->offsets[v] > dense;
        top->sides[v] = whole->weights[v] == 0 || is_dense;
        root->end += is_dense ? 0 : whole->weights[v];
    }
    for (int32_t v = 0, at = root->end; v < whole->size; v++)
        if (top->sides[v] && whole->weights[v] > 0)
            place(self, v, &at);
    const int threads =
        (int)spri_min(spr_context_threads(whole->memory.context), whole->size / SPRI_ND_LEAF + 1);
#pragma omp parallel num_threads(threads)
#pragma omp single
    dissect(self, top, 0);
    root->end = whole->size;
    return self->status;
}

/* Numbers the subtree in postorder from `*count`, and returns its root's number. With no `starts`
 * it only counts. */
// NOLINTNEXTLINE(misc-no-recursion): each side is smaller by a fixed share
static int64_t list_nodes(const node *here, int64_t *count, int64_t *starts, int64_t *parents) {
    int64_t children[2] = {-1, -1};
    for (int side = 0; side < 2 && here->children[side]; side++)
        children[side] = list_nodes(here->children[side], count, starts, parents);
    const int64_t number = (*count)++;
    if (!starts)
        return number;
    starts[number] = here->begin;
    parents[number] = -1;
    for (int side = 0; side < 2 && children[side] >= 0; side++)
        parents[children[side]] = number;
    return number;
}

static spr_status keep_tree(const node *root, spr_context *context, spri_findings *found,
                            spr_error *error) {
    int64_t count = 0, *starts;
    if (root->end > 0)
        list_nodes(root, &count, NULL, NULL);
    SPRI_TRY(spri_create_groups(context, count, root->end, &found->groups[0], &starts, error));
    SPRI_TRY(
        spr_array_create(context, spr_vector_view(SPR_I64, count, NULL), &found->parents, error));
    if (root->end > 0)
        list_nodes(root, &(int64_t){0}, starts, spr_array_data(found->parents));
    return SPR_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static void free_children(const node *here) {
    for (int side = 0; side < 2 && here->children[side]; side++) {
        free_children(here->children[side]);
        free(here->children[side]);
    }
}

spr_status spri_order_nd(const spri_call *call, const spr_matrix *graph,
                         const spr_reorder_options *options, spri_indices order,
                         spri_findings *found) {
    if (graph->widths != SPR_32_32 || graph->nnz == INT32_MAX)
        return SPRI_FAIL(
            call->error, SPR_ERROR_RANGE,
            "nd takes graphs of under 2^31 vertices and entries, but this one has %" PRId64
            " and %" PRId64,
            graph->rows, graph->nnz);
    node root = {0};
    node top = {.children = {&root}, .readers = 2}; /* the leaves read it to the end */
    dissection self = {call, &top.graph, .order = order.data, .seed = spri_mix(options->seed)};
    spr_status status = spri_nd_merge_twins(graph, &top.graph, &self.next_twin, call->error);
    if (status == SPR_OK && graph->rows > 0)
        status = dissect_whole(&self, &top);
    spri_scratch_release(&top.graph.memory);
    if (status == SPR_OK)
        status = keep_tree(&root, graph->context, found, call->error);
    free_children(&root);
    return status;
}
