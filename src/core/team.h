/* Loops in which a *team* takes each item, such as a vertex with its edges. On the host a team is
 * one thread. On a GPU it is a few lanes of a warp, or a whole block for a large item.
 *
 *     SPRI_PORTABLE int64_t length(const my_arguments *in, int64_t row) { ... }
 *     SPRI_FOR_EACH_TEAM(add_rows, my_arguments, row, length, SPRI_PREPARE_NOTHING) {
 *         int64_t sum = 0;
 *         SPRI_SHARE(team, k, in->offsets[row], in->offsets[row + 1]) sum += in->values[k];
 *         sum = spri_team_sum(team, sum);
 *         if (team->lane == 0)
 *             in->sums[row] = sum;
 *     }
 *
 * This defines spri_queue_add_rows(context, workload, arguments, error). One thread first asks
 * `length`, once, for an item's `work`, and an item with none is skipped. The host calls the last
 * argument a few items ahead, to prefetch. All lanes must reach each function that takes the team,
 * but for the tally's add and take.
 *
 * A team also has a *tally*, which adds up weights by key. It lists its sums in no fixed order. */
#ifndef SPRI_CORE_TEAM_H
#define SPRI_CORE_TEAM_H

#include "core/buffer.h"
#include "core/loop.h"

SPR_BEGIN_C

typedef struct spri_cell {
    int32_t key; /* in the table it is one higher, so that zeroed memory is empty */
    uint32_t sum;
} spri_cell;

typedef struct spri_team {
    int lane;
    int lanes;
    int bits; /* the tally has 2^bits cells, and at most half are used */
    spri_cell *cells;
    int32_t *used;    /* their places */
    int32_t *count;   /* of those */
    uint64_t *shared; /* for a block: a word for each warp */
} spri_team;

SPRI_PORTABLE int spri_tally_bits(int64_t keys) {
    return spri_bits_below(2 * keys);
}

#define SPRI_SHARE(team, k, begin, end)                                                            \
    for (int64_t k = (begin) + (team)->lane, k##_end = (end); (k) < k##_end; (k) += (team)->lanes)

/* Before a loop that seldom runs, whose unrolling would take a GPU's registers. */
#ifdef __CUDA_ARCH__
#define SPRI_ROLLED _Pragma("unroll 1")
#else
#define SPRI_ROLLED
#endif

#ifdef __CUDA_ARCH__
SPRI_PORTABLE unsigned spri_team_mask(const spri_team *team) {
    return team->lanes >= 32 ? ~0U : ((1U << team->lanes) - 1) << (threadIdx.x % 32 - team->lane);
}

SPRI_PORTABLE void spri_share_warps(const spri_team *team, uint64_t of_warp) {
    __syncthreads();
    if (team->lane % 32 == 0)
        team->shared[team->lane / 32] = of_warp;
    __syncthreads();
}
#endif

/* Afterwards each lane sees what the others have written. */
SPRI_PORTABLE void spri_team_wait(SPRI_UNUSED const spri_team *team) {
#ifdef __CUDA_ARCH__
    if (team->lanes > 32)
        __syncthreads();
    else
        __syncwarp(spri_team_mask(team));
#endif
}

SPRI_PORTABLE uint64_t spri_team_combine(SPRI_UNUSED const spri_team *team, uint64_t own,
                                         SPRI_UNUSED bool adds) {
#ifdef __CUDA_ARCH__
#if __CUDA_ARCH__ >= 800
    if (team->lanes == 32 && !adds) {
        const unsigned high = __reduce_max_sync(~0U, (unsigned)(own >> 32));
        return (uint64_t)high << 32 | __reduce_max_sync(~0U, own >> 32 == high ? (unsigned)own : 0);
    }
#endif
    for (int step = min(team->lanes, 32) / 2; step > 0; step /= 2) {
        const uint64_t other = __shfl_xor_sync(spri_team_mask(team), own, step);
        own = adds ? own + other : max(own, other);
    }
    if (team->lanes > 32) {
        spri_share_warps(team, own);
        own = 0;
        for (int warp = 0; warp < team->lanes / 32; warp++)
            own = adds ? own + team->shared[warp] : max(own, team->shared[warp]);
    }
#endif
    return own;
}

SPRI_PORTABLE int64_t spri_team_sum(const spri_team *team, int64_t own) {
    return (int64_t)spri_team_combine(team, (uint64_t)own, true);
}

SPRI_PORTABLE uint64_t spri_team_max(const spri_team *team, uint64_t own) {
    return spri_team_combine(team, own, false);
}

/* Numbers the lanes for which something holds, from `*count`, and adds them to that. */
SPRI_PORTABLE int32_t spri_team_place(SPRI_UNUSED const spri_team *team, bool holds,
                                      int32_t *count) {
    int32_t place = *count;
#ifdef __CUDA_ARCH__
    const unsigned votes = __ballot_sync(spri_team_mask(team), holds) & spri_team_mask(team);
    place += __popc(votes & ((1U << threadIdx.x % 32) - 1));
    if (team->lanes <= 32) {
        *count += __popc(votes);
        return place;
    }
    spri_share_warps(team, __popc(votes));
    for (int warp = 0; warp < team->lanes / 32; warp++) {
        place += warp < team->lane / 32 ? (int32_t)team->shared[warp] : 0;
        *count += (int32_t)team->shared[warp];
    }
#else
    *count += holds;
#endif
    return place;
}

/* `key` is at least 0. */
SPRI_PORTABLE void spri_tally_add(const spri_team *team, int32_t key, uint32_t weight) {
    const uint32_t last = ~0U >> (32 - team->bits);
    uint32_t at = (uint32_t)key * 0x9e3779b9U >> (32 - team->bits);
    int32_t seen;
#ifdef __CUDA_ARCH__
    while ((seen = atomicCAS(&team->cells[at].key, 0, key + 1)) != 0 && seen != key + 1)
        at = (at + 1) & last;
    if (seen == 0)
        team->used[atomicAdd(team->count, 1)] = (int32_t)at;
    atomicAdd(&team->cells[at].sum, weight);
#else /* only a collision branches */
    while (seen = team->cells[at].key, (uint64_t)seen * (uint32_t)(seen ^ (key + 1)) != 0)
        at = (at + 1) & last;
    team->used[*team->count] = (int32_t)at;
    *team->count += seen == 0;
    team->cells[at].key = key + 1;
    team->cells[at].sum += weight;
#endif
}

/* Ends the adding, and gives the number of keys. Take each of them once. */
SPRI_PORTABLE int32_t spri_tally_close(const spri_team *team) {
    spri_team_wait(team);
    const int32_t count = *team->count;
    spri_team_wait(team);
    if (team->lane == 0)
        *team->count = 0;
    return count;
}

SPRI_PORTABLE spri_cell spri_tally_take(const spri_team *team, int64_t i) {
    spri_cell *cell = team->cells + team->used[i];
    const spri_cell taken = {cell->key - 1, cell->sum};
    cell->key = 0;
    cell->sum = 0;
    return taken;
}

/* Asks the host for memory that an item's team will soon read. */
SPRI_PORTABLE void spri_prefetch(SPRI_UNUSED const void *data) {
#ifndef __CUDA_ARCH__
    __builtin_prefetch(data);
#endif
}

/* What one of the host's threads keeps for its tallies. */
typedef struct spri_tally_room {
    int bits;
    spri_cell *cells;
    int32_t *used;
    spri_scratch memory;
} spri_tally_room;

bool spri_grow_tally(spri_tally_room *room, int bits);
spr_status spri_host_team_loop(spr_context *context, const spri_loop_call *call, spr_error *error);

enum {
    SPRI_TEAM_LEAD = 3,    /* items by which prefetching runs ahead: about a trip to memory */
    SPRI_TEAM_BATCH = 128, /* items whose work the host asks for before it starts on them */
    SPRI_ROOMY_TALLY = 256 /* keys: collisions cost the host more than a sparse table does */
};

SPR_END_C

/* cuda/core/team.cuh has the GPU's definition. */
#ifndef SPRI_DEFINE_TEAM_LOOP
#define SPRI_DEFINE_TEAM_LOOP(id, name, Arguments, find_work, prepare, body)                       \
    static inline void id##_batch(const spri_loop_call *call, spri_range batch,                    \
                                  spri_tally_room *room) {                                         \
        const Arguments in = *(const Arguments *)call->arguments;                                  \
        int64_t items[SPRI_TEAM_BATCH], works[SPRI_TEAM_BATCH];                                    \
        int32_t busy = 0, count = 0;                                                               \
        for (int64_t i = batch.begin; i < batch.end; i++)                                          \
            busy += (works[busy] = find_work(&in, items[busy] = i)) > 0;                           \
        for (int i = 0; i < busy && i < SPRI_TEAM_LEAD; i++)                                       \
            prepare(&in, items[i]);                                                                \
        for (int i = 0; i < busy; i++) {                                                           \
            if (i + SPRI_TEAM_LEAD < busy)                                                         \
                prepare(&in, items[i + SPRI_TEAM_LEAD]);                                           \
            const int bits =                                                                       \
                spri_tally_bits(spri_min(works[i], call->load.most_keys) + SPRI_ROOMY_TALLY);      \
            if (bits > room->bits && !spri_grow_tally(room, bits))                                 \
                return;                                                                            \
            body(&in, items[i], works[i],                                                          \
                 &(spri_team){0, 1, bits, room->cells, room->used, &count, NULL});                 \
        }                                                                                          \
    }                                                                                              \
    SPRI_UNUSED static const spri_loop id##_loop = {name, .run_batch = id##_batch};
#endif

#define SPRI_PREPARE_NOTHING(in, item) ((void)0)

#define SPRI_TEAM_BODY(name, Arguments, item)                                                      \
    SPRI_PORTABLE void spri_##name##_body(const Arguments *in, int64_t item,                       \
                                          SPRI_UNUSED int64_t work, const spri_team *team)

#define SPRI_FOR_EACH_TEAM(name, Arguments, item, find_work, prepare)                              \
    SPRI_TEAM_BODY(name, Arguments, item);                                                         \
    SPRI_DEFINE_TEAM_LOOP(spri_##name, #name, Arguments, find_work, prepare, spri_##name##_body)   \
    SPRI_FOR_CALLERS(static inline spr_status spri_queue_##name(                                   \
        spr_context *context, spri_workload load, Arguments in, spr_error *error) {                \
        return SPRI_CALL(context, name, load.items, .load = load);                                 \
    })                                                                                             \
    SPRI_TEAM_BODY(name, Arguments, item)

#endif
