// Reductions over a warp, and atomic ones that stay cheap when a whole grid aims at one address.
#pragma once

#include "cuda/core/memory.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace spri {

namespace cg = cooperative_groups;

// What the atomic functions call a signed 64-bit integer.
using Count = long long;

__device__ inline cg::thread_block_tile<warp_size> this_warp() {
    return cg::tiled_partition<warp_size>(cg::this_thread_block());
}

__device__ inline int warp_min(int value) {
    return cg::reduce(this_warp(), value, cg::less<int>());
}

__device__ inline int warp_max(int value) {
    return cg::reduce(this_warp(), value, cg::greater<int>());
}

__device__ inline int warp_total(int value) {
    return cg::reduce(this_warp(), value, cg::plus<int>());
}

// The lanes that are here with the same target. They combine their values and send one atomic.
__device__ inline cg::coalesced_group lanes_sharing(const void *target) {
    return cg::labeled_partition(cg::coalesced_threads(),
                                 static_cast<int>(reinterpret_cast<uintptr_t>(target) >> 2));
}

template <class T>
__device__ void lower_to(T *target, T value) {
    if (value >= __ldcg(target))
        return;
    const auto lanes = lanes_sharing(target);
    value = cg::reduce(lanes, value, cg::less<T>());
    if (lanes.thread_rank() == 0)
        atomicMin(target, value);
}

template <class T>
__device__ void raise_to(T *target, T value) {
    if (value <= __ldcg(target))
        return;
    const auto lanes = lanes_sharing(target);
    value = cg::reduce(lanes, value, cg::greater<T>());
    if (lanes.thread_rank() == 0)
        atomicMax(target, value);
}

__device__ inline void add_to(Count *target, Count value) {
    if (value == 0)
        return;
    const auto lanes = lanes_sharing(target);
    value = cg::reduce(lanes, value, cg::plus<Count>());
    if (lanes.thread_rank() == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(target),
                  static_cast<unsigned long long>(value));
}

// The first position that any thread reports.
class FirstPosition {
public:
    explicit FirstPosition(const Device &device) : first_(device, INT64_MAX) {}
    Count *data() const { return first_.data(); }
    int64_t read() const {
        const Count first = first_.read();
        return first == INT64_MAX ? -1 : first;
    }

private:
    Result<Count> first_;
};

} // namespace spri
