/* Integer helpers, and access to arrays whose width is known only at run time. Host and device
 * code share them. */
#ifndef SPRI_CORE_INDEX_H
#define SPRI_CORE_INDEX_H

#include "spreorder/base.h"

#include <string.h>

/* Called with a constant width, such a function compiles to code for that width alone. */
#define SPRI_INLINE static inline __attribute__((always_inline))

#ifdef __CUDACC__
#define SPRI_PORTABLE __host__ __device__ SPRI_INLINE
#else
#define SPRI_PORTABLE SPRI_INLINE
#endif

#define SPRI_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct spri_indices {
    void *data;
    bool wide; /* int64_t, else int32_t */
} spri_indices;

typedef struct spri_range {
    int64_t begin;
    int64_t end;
} spri_range;

SPRI_PORTABLE int64_t spri_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

SPRI_PORTABLE int64_t spri_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

SPRI_PORTABLE int64_t spri_ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* Of numbers from 0 up. Dividing 64 bits takes several times as long, on a GPU above all. */
SPRI_PORTABLE int64_t spri_quotient(int64_t a, int64_t b) {
    return (a | b) >> 32 ? a / b : (int64_t)((uint32_t)a / (uint32_t)b);
}

/* Bits that hold every number below `limit`. */
SPRI_PORTABLE int spri_bits_below(int64_t limit) {
#ifdef __CUDA_ARCH__
    return limit > 1 ? 64 - __clzll(limit - 1) : 0;
#else
    return limit > 1 ? 64 - __builtin_clzll((uint64_t)limit - 1) : 0;
#endif
}

SPRI_PORTABLE size_t spri_index_size(bool wide) {
    return wide ? sizeof(int64_t) : sizeof(int32_t);
}

SPRI_PORTABLE spri_indices spri_indices_of(void *data, bool wide) {
    const spri_indices indices = {data, wide};
    return indices;
}

SPRI_PORTABLE spri_indices spri_indices_from(spri_indices array, int64_t first) {
    return spri_indices_of((char *)array.data + (size_t)first * spri_index_size(array.wide),
                           array.wide);
}

SPRI_PORTABLE int64_t spri_get(spri_indices array, int64_t at) {
    return array.wide ? ((const int64_t *)array.data)[at] : ((const int32_t *)array.data)[at];
}

SPRI_PORTABLE void spri_set(spri_indices array, int64_t at, int64_t value) {
    if (array.wide)
        ((int64_t *)array.data)[at] = value;
    else
        ((int32_t *)array.data)[at] = (int32_t)value;
}

/* A map with no data is the identity. */
SPRI_PORTABLE int64_t spri_mapped(spri_indices map, int64_t index) {
    return map.data ? spri_get(map, index) : index;
}

/* The first position in [begin, end) of a sorted array that holds at least `value`, or `end`. */
SPRI_PORTABLE int64_t spri_lower_bound(spri_indices sorted, int64_t begin, int64_t end,
                                       int64_t value) {
    while (begin < end) {
        const int64_t middle = begin + ((end - begin) >> 1);
        const bool below = spri_get(sorted, middle) < value;
        begin = below ? middle + 1 : begin;
        end = below ? end : middle;
    }
    return begin;
}

/* Where [begin, end) of a sorted array holds `value`, or -1. */
SPRI_PORTABLE int64_t spri_find(spri_indices sorted, int64_t begin, int64_t end, int64_t value) {
    const int64_t at = spri_lower_bound(sorted, begin, end, value);
    return at < end && spri_get(sorted, at) == value ? at : -1;
}

/* Part `part` of `parts` near-equal parts of [0, count). */
SPRI_PORTABLE spri_range spri_share(int64_t count, int64_t part, int64_t parts) {
    const int64_t each = count / parts;
    const int64_t extra = count % parts;
    const spri_range range = {part * each + spri_min(part, extra),
                              (part + 1) * each + spri_min(part + 1, extra)};
    return range;
}

/* A bijection of 64-bit words in which every input bit affects every output bit (the finaliser
 * of SplitMix64). */
SPRI_PORTABLE uint64_t spri_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

#endif
