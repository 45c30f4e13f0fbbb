// The GPU's side of core/loop.h. Include it before any loop, which then becomes a kernel.
//
// A reduction takes one launch: the last block to finish adds all blocks' totals, in a fixed order.
#pragma once

#include "cuda/core/entries.cuh"

#define SPRI_FOR_CALLERS(...)
#define SPRI_DEFINE_LOOP(id, name, Arguments, by_entry, sums, maxima, start, body, finish)         \
    struct id##_on_gpu {                                                                           \
        using In = Arguments;                                                                      \
        using Totals = spri::Totals<sums, maxima>;                                                 \
        static constexpr bool is_by_entry = by_entry;                                              \
        static constexpr bool is_plain = std::string_view(#start) == "SPRI_START_ALWAYS";          \
        __device__ static bool begin(In *in) { return start(in); }                                 \
        __device__ static void at(const In *in, int64_t row, int64_t i, spri_totals *totals) {     \
            body(in, row, i, totals);                                                              \
        }                                                                                          \
        __device__ static void end(In *in, const spri_totals *totals) { finish(in, totals); }      \
    };                                                                                             \
    static const bool id##_is_known = spri::add_loop(name, spri::launch_loop<id##_on_gpu>);

#include "core/loop.h"

#include <string_view>

namespace spri {

constexpr int loop_threads = 512;

// The part of an spri_totals that a loop uses.
template <int Sums, int Maxima>
struct Totals {
    static constexpr int count = Sums + Maxima;
    double numbers[count > 0 ? count : 1];

    __device__ static double &place(spri_totals &totals, int i) {
        return i < Sums ? totals.sums[i] : totals.maxima[i - Sums];
    }

    __device__ void combine(int i, double other) {
        numbers[i] = i < Sums ? numbers[i] + other : fmax(numbers[i], other);
    }

    __device__ void combine_over_warp() {
        for (int mask = warp_size / 2; mask > 0; mask /= 2)
#pragma unroll
            for (int i = 0; i < count; i++)
                combine(i, __shfl_xor_sync(all_lanes, numbers[i], mask));
    }

    // Leaves the result in the block's first thread.
    __device__ void combine_over_block() {
        __shared__ Totals of_warps[loop_threads / warp_size];
        combine_over_warp();
        if (lane_id() == 0)
            of_warps[threadIdx.x / warp_size] = *this;
        __syncthreads();
        if (threadIdx.x >= warp_size)
            return;
        *this = threadIdx.x < loop_threads / warp_size ? of_warps[threadIdx.x] : Totals{};
        combine_over_warp();
    }

    // True in one thread, whose `totals` are then the whole grid's. Every other thread has by then
    // finished its indices.
    __device__ bool combine_over_grid(spri_totals &totals, spri_reduction_room &room) {
#pragma unroll
        for (int i = 0; i < count; i++)
            numbers[i] = place(totals, i);
        combine_over_block();
        bool is_last = false;
        if (threadIdx.x == 0) {
#pragma unroll
            for (int i = 0; i < count; i++)
                room.of_blocks[i * gridDim.x + blockIdx.x] = numbers[i];
            __threadfence();
            is_last = atomicInc(&room.arrivals, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        if (!__syncthreads_or(is_last))
            return false;
        *this = {};
        for (unsigned block = threadIdx.x; block < gridDim.x; block += loop_threads)
#pragma unroll
            for (int i = 0; i < count; i++)
                combine(i, __ldcg(&room.of_blocks[i * gridDim.x + block]));
        combine_over_block();
        if (threadIdx.x > 0)
            return false;
#pragma unroll
        for (int i = 0; i < count; i++)
            place(totals, i) = numbers[i];
        return true;
    }
};

// `end` may change what `begin` reads, as it runs only after every block has arrived.
template <class Loop>
__global__ void __launch_bounds__(loop_threads)
    loop_kernel(typename Loop::In in, spri_loop_call call) {
    wait_for_earlier_kernels();
    let_later_kernels_start();
    if (!Loop::begin(&in))
        return;
    spri_totals totals{};
    if constexpr (Loop::is_by_entry)
        visit_entries(call.offsets, call.rows, call.count,
                      [&](int64_t row, int64_t k) { Loop::at(&in, row, k, &totals); });
    else
        for (int64_t i = int64_t{blockIdx.x} * loop_threads + threadIdx.x; i < call.count;
             i += int64_t{gridDim.x} * loop_threads)
            Loop::at(&in, 0, i, &totals);
    if constexpr (Loop::Totals::count > 0)
        if (typename Loop::Totals{}.combine_over_grid(totals, *call.room)) {
            Loop::end(&in, &totals);
            if (call.totals)
                *call.totals = totals;
        }
}

// Blocks that have a start to repay, or totals to leave, are no more than run at once.
template <class Loop>
void launch_loop(const Device &device, const spri_loop_call &call) {
    constexpr int count = Loop::Totals::count;
    constexpr int64_t with_room = SPRI_MOST_BLOCKS * SPRI_SUMS / std::max<int>(count, SPRI_SUMS);
    const int64_t most =
        Loop::is_plain && count == 0
            ? most_grid_blocks
            : std::min(device.limits().resident_threads() / loop_threads, with_room);
    const int64_t wanted =
        spri_ceil_div(call.count, Loop::is_by_entry ? entries_per_block : loop_threads);
    Grid grid{std::clamp<int64_t>(wanted, 1, most), loop_threads};
    grid.starts_early = true;
    device.launch(loop_kernel<Loop>, grid, *static_cast<const typename Loop::In *>(call.arguments),
                  call);
}

bool add_loop(const char *name, void (*launch)(const Device &, const spri_loop_call &)) noexcept;

} // namespace spri
