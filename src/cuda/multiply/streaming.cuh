// Loads and prefetches for a matrix, which a product reads once, while x and y should stay cached.
#pragma once

#include "cuda/core/device.cuh"

namespace spri {

template <size_t Bytes>
using WordOf = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2, std::conditional_t<Bytes == 4, unsigned, uint16_t>>>;

#if __CUDA_ARCH__ >= 800
#define SPRI_LOAD_ONCE "ld.global.nc.L1::no_allocate.L2::cache_hint"

__device__ inline uint64_t evict_first() {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    return policy;
}

__device__ inline uint4 load_once(const uint4 *at) {
    uint4 word;
    asm volatile(SPRI_LOAD_ONCE ".v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=r"(word.x), "=r"(word.y), "=r"(word.z), "=r"(word.w)
                 : "l"(at), "l"(evict_first()));
    return word;
}

__device__ inline uint2 load_once(const uint2 *at) {
    uint2 word;
    asm volatile(SPRI_LOAD_ONCE ".v2.u32 {%0, %1}, [%2], %3;"
                 : "=r"(word.x), "=r"(word.y)
                 : "l"(at), "l"(evict_first()));
    return word;
}

__device__ inline unsigned load_once(const unsigned *at) {
    unsigned word;
    asm volatile(SPRI_LOAD_ONCE ".u32 %0, [%1], %2;" : "=r"(word) : "l"(at), "l"(evict_first()));
    return word;
}
#else
template <class Word>
__device__ Word load_once(const Word *at) {
    return __ldcs(at);
}
#endif

__device__ inline void prefetch_sector(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// Asks L2 for memory. The address and the size are multiples of 16.
__device__ inline void prefetch([[maybe_unused]] const void *address,
                                [[maybe_unused]] size_t bytes) {
#if __CUDA_ARCH__ >= 900
    if (bytes > 0)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address),
                     "r"(static_cast<unsigned>(bytes)));
#endif
}

// The same, for memory that load_once will read.
__device__ inline void prefetch_once([[maybe_unused]] const void *address,
                                     [[maybe_unused]] size_t bytes) {
#if __CUDA_ARCH__ >= 900
    if (bytes > 0)
        asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;" ::"l"(address),
                     "r"(static_cast<unsigned>(bytes)), "l"(evict_first()));
#endif
}

} // namespace spri
