/* Stable sorting on the host. */
#ifndef SPRI_FORMATS_HOST_SORT_H
#define SPRI_FORMATS_HOST_SORT_H

#include "formats/host/host.h"

typedef struct spri_keyed {
    uint64_t key;
    int64_t item;
} spri_keyed;

/* Sorts by key, stably. `spare` has room for `count` too. Returns whichever holds the result. */
spri_keyed *spri_sort_keyed(spri_keyed *items, spri_keyed *spare, int64_t count);

/* Up to this length, counting the smaller keys beats sorting: it has no branches to mispredict,
 * and it vectorises. */
enum { SPRI_RANK_LIMIT = 192 };

/* rank[i] = where keys[i] goes in a stable sort. `count` is at most SPRI_RANK_LIMIT. */
void spri_rank_keys(const int32_t *keys, int count, int32_t *rank);

/* Writes one row of `length` entries, sorted stably by column, at `to`. `room` has space for
 * 2 * length items. */
SPRI_INLINE void spri_sort_row(const void *from_cols, const void *from_values, int64_t length,
                               void *to_cols, void *to_values, int64_t to, spri_keyed *room,
                               bool wide, size_t value_size) {
    const spri_indices keys = spri_indices_of((void *)from_cols, wide);
    const spri_indices cols = spri_indices_of(to_cols, wide);
    if (!wide && length <= SPRI_RANK_LIMIT) {
        int32_t *rank = (int32_t *)(void *)room;
        spri_rank_keys(from_cols, (int)length, rank);
        for (int64_t k = 0; k < length; k++) {
            spri_set(cols, to + rank[k], spri_get(keys, k));
            spri_move_value(to_values, to + rank[k], from_values, k, value_size);
        }
        return;
    }
    for (int64_t k = 0; k < length; k++)
        room[k] = (spri_keyed){(uint64_t)spri_get(keys, k), k};
    const spri_keyed *sorted = spri_sort_keyed(room, room + length, length);
    for (int64_t k = 0; k < length; k++) {
        spri_set(cols, to + k, (int64_t)sorted[k].key);
        spri_move_value(to_values, to + k, from_values, sorted[k].item, value_size);
    }
}

#endif
