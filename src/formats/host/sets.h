/* A union-find that threads share. Parents only ever fall, so a set's root is its lowest member, a
 * stale read is still an ancestor, and only the link of a root needs to be atomic. */
#ifndef SPRI_FORMATS_HOST_SETS_H
#define SPRI_FORMATS_HOST_SETS_H

#include "core/index.h"

static inline int64_t spri_find_root(int64_t *parents, int64_t vertex) {
    for (;;) {
        const int64_t parent = __atomic_load_n(&parents[vertex], __ATOMIC_RELAXED);
        const int64_t above = __atomic_load_n(&parents[parent], __ATOMIC_RELAXED);
        if (above == parent)
            return parent;
        __atomic_store_n(&parents[vertex], above, __ATOMIC_RELAXED);
        vertex = above;
    }
}

/* True if the vertices were apart. */
static inline bool spri_join(int64_t *parents, int64_t a, int64_t b) {
    for (;;) {
        a = spri_find_root(parents, a);
        b = spri_find_root(parents, b);
        if (a == b)
            return false;
        int64_t higher = spri_max(a, b);
        if (__atomic_compare_exchange_n(&parents[higher], &higher, spri_min(a, b), false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    }
}

#endif
