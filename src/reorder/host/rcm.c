/* RCM on the host, one component after another. A queue gives the order of rcm_search.h, since a
 * vertex is first reached from its earliest neighbour. */
#include "reorder/host/host.h"
#include "reorder/rcm_search.h"

enum { OFFSET_LOOKAHEAD = 12, ROW_LOOKAHEAD = 6, WORD_BITS = 64, FEW_SIBLINGS = 24 };
enum { VERTICES_PER_REPORT = 1 << 16 };

typedef struct sweeper {
    spri_indices offsets;
    spri_indices neighbours;
    spri_indices degrees;
    spri_indices queue;
    uint64_t *reached; /* a bit a vertex, which stays in cache where a word would not */
    spri_keyed *room;  /* to sort siblings */
} sweeper;

typedef struct sweep_result {
    int64_t size;
    int64_t band;
    int64_t depth;
    int64_t last_level; /* where it starts in the queue */
} sweep_result;

SPRI_INLINE bool is_reached(const uint64_t *reached, int64_t vertex) {
    return (reached[(uint64_t)vertex / WORD_BITS] >> ((uint64_t)vertex % WORD_BITS)) & 1;
}

SPRI_INLINE void toggle(uint64_t *reached, int64_t vertex) {
    reached[(uint64_t)vertex / WORD_BITS] ^= UINT64_C(1) << ((uint64_t)vertex % WORD_BITS);
}

/* Siblings arrive by id, so a stable sort by degree ranks them. */
SPRI_INLINE void sort_siblings(spri_indices siblings, int64_t count, spri_indices degrees,
                               spri_keyed *room) {
    if (count > FEW_SIBLINGS) {
        for (int64_t i = 0; i < count; i++)
            room[i] = (spri_keyed){(uint64_t)spri_get(degrees, spri_get(siblings, i)),
                                   spri_get(siblings, i)};
        const spri_keyed *sorted = spri_sort_keyed(room, room + count, count);
        for (int64_t i = 0; i < count; i++)
            spri_set(siblings, i, sorted[i].item);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        const int64_t moving = spri_get(siblings, i);
        int64_t at = i;
        for (; at > 0 && spri_get(degrees, spri_get(siblings, at - 1)) > spri_get(degrees, moving);
             at--)
            spri_set(siblings, at, spri_get(siblings, at - 1));
        spri_set(siblings, at, moving);
    }
}

SPRI_INLINE sweep_result sweep_width(const sweeper *state, int64_t start, bool wide) {
    const spri_indices offsets = state->offsets;
    const spri_indices neighbours = spri_indices_of(state->neighbours.data, wide);
    const spri_indices degrees = spri_indices_of(state->degrees.data, wide);
    const spri_indices queue = spri_indices_of(state->queue.data, wide);
    uint64_t *reached = state->reached;
    sweep_result result = {0};
    int64_t tail = 1;
    spri_set(queue, 0, start);
    toggle(reached, start);
    for (int64_t head = 0, level_end = 1; head < tail; head++) {
        if (head == level_end) {
            result.depth++;
            result.last_level = head;
            level_end = tail;
        }
        const int64_t far = spri_get(queue, spri_min(head + OFFSET_LOOKAHEAD, tail - 1));
        const int64_t near = spri_get(queue, spri_min(head + ROW_LOOKAHEAD, tail - 1));
        __builtin_prefetch(spri_indices_from(offsets, far).data);
        __builtin_prefetch(spri_indices_from(neighbours, spri_get(offsets, near)).data);
        __builtin_prefetch(spri_indices_from(neighbours, spri_get(offsets, near + 1)).data);

        const int64_t vertex = spri_get(queue, head);
        const int64_t first_child = tail;
        const int64_t end = spri_get(offsets, vertex + 1);
        /* Without a branch: every neighbour is written, and only a new one advances the tail. */
        for (int64_t k = spri_get(offsets, vertex); k < end; k++) {
            const int64_t neighbour = spri_get(neighbours, k);
            spri_set(queue, tail, neighbour);
            tail += !is_reached(reached, neighbour);
        }
        for (int64_t child = first_child; child < tail; child++)
            toggle(reached, spri_get(queue, child));
        sort_siblings(spri_indices_from(queue, first_child), tail - first_child, degrees,
                      state->room);
        result.band = spri_max(result.band, tail - 1 - head);
    }
    result.size = tail;
    return result;
}

static sweep_result sweep(const sweeper *state, int64_t start) {
    return state->queue.wide ? sweep_width(state, start, true) : sweep_width(state, start, false);
}

static int64_t lowest_rank(const sweeper *state, int64_t begin, int64_t end) {
    int64_t best = spri_get(state->queue, begin);
    for (int64_t i = begin + 1; i < end; i++) {
        const int64_t vertex = spri_get(state->queue, i);
        const int64_t excess = spri_get(state->degrees, vertex) - spri_get(state->degrees, best);
        if (excess < 0 || (excess == 0 && vertex < best))
            best = vertex;
    }
    return best;
}

/* Fills `order` backwards from `last` with the component of `start`. Returns its size. */
static int64_t order_component(const sweeper *state, int64_t start, spr_effort effort,
                               spri_indices order, int64_t last) {
    spri_rcm_search search = {0};
    for (;;) {
        const sweep_result result = sweep(state, start);
        if (spri_rcm_record(&search, result.band, result.depth, effort))
            for (int64_t i = 0; i < result.size; i++)
                spri_set(order, last - i, spri_get(state->queue, i));
        if (search.next == SPRI_RCM_DONE)
            return result.size;
        start = search.next == SPRI_RCM_FAR_END
                    ? lowest_rank(state, result.last_level, result.size)
                    : spri_get(order, last - spri_rcm_sample(&search, result.size));
        for (int64_t i = 0; i < result.size; i++)
            toggle(state->reached, spri_get(state->queue, i));
    }
}

spr_status spri_host_rcm(const spr_matrix *graph, spr_effort effort, spri_progress progress,
                         spri_indices order, spr_error *error) {
    const int64_t n = graph->rows;
    const int64_t words = spri_ceil_div(n, WORD_BITS);
    spri_scratch scratch = spri_scratch_on(graph->context, error);
    sweeper state = {.offsets = spri_offsets(graph), .neighbours = spri_col_indices(graph)};
    state.degrees = spri_scratch_indices(&scratch, n, order.wide);
    state.queue = spri_scratch_indices(&scratch, n + 1, order.wide);
    state.reached = spri_scratch_take(&scratch, words, sizeof *state.reached);
    const spri_indices by_rank = spri_scratch_indices(&scratch, n, order.wide);
    if (scratch.status == SPR_OK)
        scratch.status = spri_host_degree_keys(graph, false, state.degrees, error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_host_argsort(graph->context, state.degrees, n, n, by_rank, error);
    if (scratch.status == SPR_OK && n > 0) {
        const int64_t top_degree = spri_get(state.degrees, spri_get(by_rank, n - 1));
        state.room = spri_scratch_take(&scratch, 2 * top_degree, sizeof *state.room);
        memset(state.reached, 0, (size_t)words * sizeof *state.reached);
    }
    for (int64_t rank = 0, placed = 0, reported = 0; rank < n && scratch.status == SPR_OK; rank++) {
        if (!is_reached(state.reached, spri_get(by_rank, rank)))
            placed +=
                order_component(&state, spri_get(by_rank, rank), effort, order, n - 1 - placed);
        if (placed - reported >= VERTICES_PER_REPORT) {
            reported = placed;
            scratch.status =
                spri_progress_tell(progress, "reordering", (double)placed / (double)n, error);
        }
    }
    return spri_scratch_release(&scratch);
}
