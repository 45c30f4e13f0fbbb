/* Updates that many threads of a loop may make to one number. They commute, so the result does not
 * depend on the threads. */
#ifndef SPRI_CORE_ATOMIC_H
#define SPRI_CORE_ATOMIC_H

#include "core/index.h"

SPRI_PORTABLE void spri_add_32(int32_t *target, int32_t amount) {
#ifdef __CUDA_ARCH__
    atomicAdd(target, amount);
#else
    __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

SPRI_PORTABLE void spri_add_64(int64_t *target, int64_t amount) {
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)target, (unsigned long long)amount);
#else
    __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

SPRI_PORTABLE void spri_raise_32(int32_t *target, int32_t value) {
#ifdef __CUDA_ARCH__
    atomicMax(target, value);
#else
    int32_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (value > seen && !__atomic_compare_exchange_n(target, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

SPRI_PORTABLE void spri_raise_64(uint64_t *target, uint64_t value) {
#ifdef __CUDA_ARCH__
    if (value > __ldcg(target))
        atomicMax((unsigned long long *)target, value);
#else
    uint64_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (value > seen && !__atomic_compare_exchange_n(target, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

#endif
