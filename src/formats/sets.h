/* A union-find that threads share, on the host or a GPU. Parents only ever fall, so a set's root is
 * its lowest member, a stale read is still an ancestor, and only the link of a root needs to be
 * atomic. */
#ifndef SPRI_FORMATS_SETS_H
#define SPRI_FORMATS_SETS_H

#include "core/index.h"

SPRI_PORTABLE int64_t spri_parent_of(const int64_t *parents, int64_t vertex) {
#ifdef __CUDA_ARCH__
    return parents[vertex]; /* through L1, as in the end every search passes the same root */
#else
    return __atomic_load_n(&parents[vertex], __ATOMIC_RELAXED);
#endif
}

SPRI_PORTABLE int64_t spri_find_root(int64_t *parents, int64_t vertex) {
    for (;;) {
        const int64_t parent = spri_parent_of(parents, vertex);
        const int64_t above = spri_parent_of(parents, parent);
        if (above == parent)
            return parent;
#ifdef __CUDA_ARCH__
        parents[vertex] = above;
#else
        __atomic_store_n(&parents[vertex], above, __ATOMIC_RELAXED);
#endif
        vertex = above;
    }
}

/* True if the vertices were apart. */
SPRI_PORTABLE bool spri_join(int64_t *parents, int64_t a, int64_t b) {
    for (;;) {
        a = spri_find_root(parents, a);
        b = spri_find_root(parents, b);
        if (a == b)
            return false;
        const int64_t higher = spri_max(a, b);
        b = spri_min(a, b);
#ifdef __CUDA_ARCH__
        a = (int64_t)atomicCAS((unsigned long long *)&parents[higher], higher, b);
#else
        a = __sync_val_compare_and_swap(&parents[higher], higher, b);
#endif
        if (a == higher)
            return true;
    }
}

#endif
