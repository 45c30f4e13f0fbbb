// Adding up the chunks of a long row within the kernel that computes them.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/output.cuh"

namespace spri {

template <class T>
struct ChunkSums {
    T *sums;
    unsigned *arrivals; // at each row's first chunk; back at 0 after every product
};

// Whichever warp finishes a row's last chunk adds up all of them, always in the same order.
template <class T>
__device__ void finish_chunk(const Chunk &chunk, int index, T sum, ChunkSums<T> partial,
                             const Output<T> &output) {
    if (chunk.count_of_row > 1) {
        const unsigned last = chunk.count_of_row - 1;
        unsigned arrived = 0;
        if (lane_id() == 0) {
            partial.sums[index] = sum;
            __threadfence();
            arrived = atomicInc(partial.arrivals + chunk.first_of_row, last);
        }
        if (__shfl_sync(all_lanes, arrived, 0) != last)
            return;
        __threadfence();
        sum = T{};
        for (int i = lane_id(); i < chunk.count_of_row; i += warp_size)
            sum = sum + Scalar<T>::fresh(partial.sums + chunk.first_of_row + i);
        sum = warp_sum(sum);
    }
    if (lane_id() == 0)
        output.store(chunk.row, sum);
}

} // namespace spri
