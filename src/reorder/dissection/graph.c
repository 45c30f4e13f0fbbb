#include "reorder/dissection/graph.h"

#include <stdlib.h>

enum { UNSEEN = -1, ELSEWHERE = -2 };
enum { OFFSET_LOOKAHEAD = 16, ROW_LOOKAHEAD = 8 };

static spr_status reserve(int64_t edges, spri_nd_graph *graph) {
    const int64_t size = graph->size;
    /* The search writes one edge ahead. */
    graph->offsets = spri_scratch_take(&graph->memory, 3 * size + edges + 2, sizeof(int32_t));
    SPRI_TRY(graph->memory.status);
    graph->weights = graph->offsets + size + 1;
    graph->names = graph->weights + size;
    graph->neighbours = graph->names + size;
    graph->offsets[0] = 0;
    return SPR_OK;
}

/* `names` serves as the queue, and holds the parent's numbers until the end. */
static int32_t search(const spri_nd_graph *parent, int32_t *restrict numbers,
                      spri_nd_graph *graph) {
    int32_t *restrict queue = graph->names, *restrict neighbours = graph->neighbours;
    int32_t seen = 0, edges = 0, root = 0, weight = 0, split = 0, best_gap = INT32_MAX;
    for (int32_t next = 0; next < graph->size; next++) {
        if (next == seen) {
            const int32_t gap = abs(graph->total_weight - weight - weight);
            if (next > 0 && gap < best_gap) {
                split = next;
                best_gap = gap;
            }
            while (numbers[root] != UNSEEN)
                root++;
            queue[numbers[root] = seen++] = root;
        }
        const int32_t v = queue[next];
        __builtin_prefetch(parent->offsets + queue[spri_min(next + OFFSET_LOOKAHEAD, seen - 1)]);
        __builtin_prefetch(parent->neighbours +
                           parent->offsets[queue[spri_min(next + ROW_LOOKAHEAD, seen - 1)]]);
        for (int32_t k = parent->offsets[v], end = parent->offsets[v + 1]; k < end; k++) {
            const int32_t u = parent->neighbours[k];
            if (numbers[u] == UNSEEN)
                queue[numbers[u] = seen++] = u;
            neighbours[edges] = numbers[u];
            edges += numbers[u] >= 0 && u != v;
        }
        graph->offsets[next + 1] = edges;
        weight += graph->weights[next] = parent->weights[v];
    }
    for (int32_t v = 0; parent->names && v < graph->size; v++)
        queue[v] = parent->names[queue[v]];
    return split;
}

spr_status spri_nd_take_side(const spri_nd_graph *parent, const uint8_t *sides, int side,
                             spri_nd_graph *graph, int32_t *split, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(parent->memory.context, error);
    int32_t *numbers = spri_scratch_take(&scratch, parent->size, sizeof *numbers);
    SPRI_TRY(scratch.status);
    int32_t size = 0, edges = 0, weight = 0;
    for (int32_t v = 0; v < parent->size; v++) {
        const bool is_in = sides[v] == side;
        numbers[v] = is_in ? UNSEEN : ELSEWHERE;
        size += is_in;
        edges += is_in * (parent->offsets[v + 1] - parent->offsets[v]);
        weight += is_in * parent->weights[v];
    }
    *graph = (spri_nd_graph){size, .total_weight = weight,
                             .memory = spri_scratch_on(scratch.context, error)};
    scratch.status = reserve(edges, graph);
    if (scratch.status == SPR_OK)
        *split = search(parent, numbers, graph);
    return spri_scratch_release(&scratch);
}
