// Adding up a pass in one launch: the last block to finish adds all blocks' totals, in a fixed
// order, so a pass needs nothing from the host.
#pragma once

#include "cuda/core/device.cuh"
#include "solve/kernels.h"

namespace spri {

constexpr int pass_threads = 512;

// No more blocks than run at once, as each leaves totals to add.
inline Grid grid_for_pass(const Device &device, int64_t count) {
    const int64_t most =
        spri_min(device.limits().resident_threads() / pass_threads, SPRI_MAX_PARTS);
    return {std::clamp<int64_t>(spri_ceil_div(count, pass_threads), 1, most), pass_threads};
}

template <class Body>
__device__ void for_each_index(int64_t count, Body body) {
    for (int64_t i = int64_t{blockIdx.x} * pass_threads + threadIdx.x; i < count;
         i += int64_t{gridDim.x} * pass_threads)
        body(i);
}

// The first `Sums` sums and `Maxima` maxima of an spri_totals.
template <int Sums, int Maxima>
struct Totals {
    static constexpr int count = Sums + Maxima;
    double numbers[count];

    __device__ void combine(int i, double other) {
        numbers[i] = i < Sums ? numbers[i] + other : fmax(numbers[i], other);
    }

    __device__ static double *place(spri_totals &totals, int i) {
        return i < Sums ? totals.sums + i : totals.maxima + (i - Sums);
    }

    __device__ void combine_over_warp() {
        for (int mask = warp_size / 2; mask > 0; mask /= 2)
#pragma unroll
            for (int i = 0; i < count; i++)
                combine(i, __shfl_xor_sync(all_lanes, numbers[i], mask));
    }

    // Leaves the result in the block's first thread.
    __device__ void combine_over_block() {
        __shared__ Totals of_warps[pass_threads / warp_size];
        combine_over_warp();
        if (lane_id() == 0)
            of_warps[threadIdx.x / warp_size] = *this;
        __syncthreads();
        if (threadIdx.x >= warp_size)
            return;
        *this = threadIdx.x < pass_threads / warp_size ? of_warps[threadIdx.x] : Totals{};
        combine_over_warp();
    }

    // True in one thread, which then holds the whole grid's totals. Every other thread has by then
    // finished its indices.
    __device__ bool combine_over_grid(spri_reduction &reduction) {
        combine_over_block();
        bool is_last = false;
        if (threadIdx.x == 0) {
#pragma unroll
            for (int i = 0; i < count; i++)
                *place(reduction.parts[blockIdx.x], i) = numbers[i];
            __threadfence();
            is_last = atomicInc(&reduction.arrivals, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        if (!__syncthreads_or(is_last))
            return false;
        *this = {};
        for (unsigned block = threadIdx.x; block < gridDim.x; block += pass_threads)
#pragma unroll
            for (int i = 0; i < count; i++)
                combine(i, __ldcg(place(reduction.parts[block], i)));
        combine_over_block();
        return threadIdx.x == 0;
    }
};

} // namespace spri
