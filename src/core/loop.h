/* Loops whose iterations may run in any order, written once for the host and the GPU.
 *
 *     SPRI_FOR_EACH(negate, my_arguments, i) { in->y[i] = -in->x[i]; }
 *     SPRI_REDUCE(add_up, my_arguments, i, 1, 0) { totals->sums[0] += in->x[i]; }
 *
 * These define spri_negate(context, count, arguments, error), which is complete on return,
 * spri_queue_negate, which is not, and spri_add_up(context, count, arguments, &totals, error). A
 * reduction states how many sums and maxima it has. The order of its additions depends on the count
 * and the device alone, so its bits repeat. The forms for entries take a CSR in place of the
 * context and the count, and share out a long row like any other entries.
 *
 * Put loops into a header of a folder named `loops`. The build compiles those for the GPU too. */
#ifndef SPRI_CORE_LOOP_H
#define SPRI_CORE_LOOP_H

#include "core/context.h"

#include <stdalign.h>

SPR_BEGIN_C

enum { SPRI_SUMS = 8, SPRI_MAXIMA = 14 };

/* All start at 0. */
typedef struct spri_totals {
    alignas(16) double sums[SPRI_SUMS]; /* or half as many complex ones */
    double maxima[SPRI_MAXIMA];
} spri_totals;

SPRI_PORTABLE void spri_raise(spri_totals *totals, int which, double value) {
    totals->maxima[which] = value > totals->maxima[which] ? value : totals->maxima[which];
}

/* A maximum can also find the first index at which something holds. */
SPRI_PORTABLE void spri_flag(spri_totals *totals, int which, bool holds, int64_t i) {
    spri_raise(totals, which, holds ? 0x1p52 - (double)i : 0);
}

/* That index, or -1. */
static inline int64_t spri_first(const spri_totals *totals, int which) {
    return totals->maxima[which] > 0 ? (int64_t)(0x1p52 - totals->maxima[which]) : -1;
}

/* Where a GPU adds up a reduction. */
enum { SPRI_MOST_BLOCKS = 1024 };
typedef struct spri_reduction_room {
    unsigned arrivals; /* of the blocks; 0 between loops */
    double of_blocks[SPRI_MOST_BLOCKS * SPRI_SUMS];
} spri_reduction_room;

/* The size of a loop of teams, as core/team.h has them. */
typedef struct spri_workload {
    int64_t items;
    int64_t work;      /* at least that of all items together */
    int64_t most_work; /* of any item */
    int64_t most_keys; /* in any tally; nor may a tally have more keys than its item has work */
    int excess;        /* if set, `work` is probably this many times too high */
} spri_workload;

SPRI_PORTABLE int64_t spri_likely_work(spri_workload load) {
    return load.work / spri_max(load.excess, 1);
}

typedef struct spri_loop_call spri_loop_call;
struct spri_tally_room;

typedef struct spri_loop {
    const char *name; /* by which a GPU finds its kernel */
    int sums;
    int maxima;
    void (*run_part)(const spri_loop_call *call, spri_range part, spri_totals *totals);
    void (*finish)(const void *arguments, const spri_totals *totals);
    /* In place of those two, for a loop of core/team.h. */
    void (*run_batch)(const spri_loop_call *call, spri_range batch, struct spri_tally_room *room);
} spri_loop;

struct spri_loop_call {
    const spri_loop *loop;
    const void *arguments; /* in host memory */
    int64_t count;
    spri_indices offsets; /* of the rows, for a loop over entries */
    int64_t rows;
    spri_totals *totals;       /* on the host; with none, the loop is only queued */
    spri_reduction_room *room; /* zeroed, on the device, for a reduction that is only queued */
    spri_workload load;        /* for a loop of teams */
};

/* The host's `loop`. */
spr_status spri_host_loop(spr_context *context, const spri_loop_call *call, spr_error *error);

SPR_END_C

#define SPRI_UNUSED __attribute__((unused))

/* The general form, which defines `id`_loop. Each thread passes its own copy of the arguments to
 * `start`, and does nothing if that returns false. `finish` runs once, where the loop ran, with the
 * totals. cuda/core/loop.cuh has the GPU's definition. */
#ifndef SPRI_DEFINE_LOOP
#define SPRI_DEFINE_LOOP(id, name, Arguments, by_entry, sums, maxima, start, body, finish)         \
    static inline void id##_part(const spri_loop_call *call, spri_range part,                      \
                                 spri_totals *totals) {                                            \
        Arguments in = *(const Arguments *)call->arguments; /* so that no store can change them */ \
        const spri_indices offsets = call->offsets;                                                \
        spri_totals own = {{0}, {0}};                                                              \
        int64_t row =                                                                              \
            (by_entry) ? spri_lower_bound(offsets, 1, call->rows, part.begin + 1) - 1 : 0;         \
        for (int64_t i = start(&in) ? part.begin : part.end; i < part.end; row++)                  \
            for (int64_t end = (by_entry) ? spri_min(spri_get(offsets, row + 1), part.end)         \
                                          : part.end;                                              \
                 i < end; i++)                                                                     \
                body(&in, row, i, &own);                                                           \
        *totals = own;                                                                             \
    }                                                                                              \
    static inline void id##_finish(const void *arguments, const spri_totals *totals) {             \
        Arguments in = *(const Arguments *)arguments;                                              \
        if (start(&in))                                                                            \
            finish(&in, totals);                                                                   \
    }                                                                                              \
    SPRI_UNUSED static const spri_loop id##_loop = {name,      sums,        maxima,                \
                                                    id##_part, id##_finish, NULL};
#define SPRI_FOR_CALLERS(...) __VA_ARGS__
#endif

#define SPRI_START_ALWAYS(in) ((void)(in), true)
#define SPRI_FINISH_NOTHING(in, totals) ((void)(in), (void)(totals))

#define SPRI_BODY(name, Arguments, row, i)                                                         \
    SPRI_PORTABLE void spri_##name##_body(const Arguments *in, SPRI_UNUSED int64_t row, int64_t i, \
                                          SPRI_UNUSED spri_totals *totals)

#define SPRI_PLAIN_LOOP(name, Arguments, by_entry, sums, maxima, row, i, ...)                      \
    SPRI_BODY(name, Arguments, row, i);                                                            \
    SPRI_DEFINE_LOOP(spri_##name, #name, Arguments, by_entry, sums, maxima, SPRI_START_ALWAYS,     \
                     spri_##name##_body, SPRI_FINISH_NOTHING)                                      \
    SPRI_FOR_CALLERS(__VA_ARGS__)                                                                  \
    SPRI_BODY(name, Arguments, row, i)

#define SPRI_CALL(context, name, ...)                                                              \
    (context)->backend->loop(context, &(spri_loop_call){&spri_##name##_loop, &in, __VA_ARGS__},    \
                             error)

#define SPRI_FOR_EACH(name, Arguments, i)                                                          \
    SPRI_PLAIN_LOOP(                                                                               \
        name, Arguments, false, 0, 0, no_row, i,                                                   \
        static inline spr_status spri_queue_##name(spr_context *context, int64_t count,            \
                                                   Arguments in, spr_error *error) {               \
            return SPRI_CALL(context, name, .count = count);                                       \
        } static inline spr_status spri_##name(spr_context *context, int64_t count, Arguments in,  \
                                               spr_error *error) {                                 \
            return SPRI_CALL(context, name, count, .totals = &(spri_totals){{0}, {0}});            \
        })

#define SPRI_REDUCE(name, Arguments, i, sums, maxima)                                              \
    SPRI_PLAIN_LOOP(                                                                               \
        name, Arguments, false, sums, maxima, no_row, i,                                           \
        static inline spr_status spri_##name(spr_context *context, int64_t count, Arguments in,    \
                                             spri_totals *totals, spr_error *error) {              \
            return SPRI_CALL(context, name, count, .totals = totals);                              \
        })

#define SPRI_FOR_EACH_ENTRY(name, Arguments, row, k)                                               \
    SPRI_PLAIN_LOOP(                                                                               \
        name, Arguments, true, 0, 0, row, k,                                                       \
        static inline spr_status spri_##name(const spr_matrix *csr, Arguments in,                  \
                                             spr_error *error) {                                   \
            return SPRI_CALL(csr->context, name, csr->nnz, spri_offsets(csr), csr->rows,           \
                             .totals = &(spri_totals){{0}, {0}});                                  \
        })

#define SPRI_REDUCE_ENTRIES(name, Arguments, row, k, sums, maxima)                                 \
    SPRI_PLAIN_LOOP(                                                                               \
        name, Arguments, true, sums, maxima, row, k,                                               \
        static inline spr_status spri_##name(const spr_matrix *csr, Arguments in,                  \
                                             spri_totals *totals, spr_error *error) {              \
            return SPRI_CALL(csr->context, name, csr->nnz, spri_offsets(csr), csr->rows,           \
                             .totals = totals);                                                    \
        })

#endif
