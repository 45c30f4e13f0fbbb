// A thread for each entry of a CSR, so that a hub costs no more than its entries.
#pragma once

#include "cuda/core/device.cuh"

namespace spri {

constexpr int entries_per_block = 8 * block_size;

// body(row, k) for each entry k. The whole grid calls this.
template <class Body>
__device__ void visit_entries(spri_indices offsets, int64_t rows, int64_t nnz, Body body) {
    __shared__ int64_t row_bounds[2];
    for (int64_t first = int64_t{blockIdx.x} * entries_per_block; first < nnz;
         first += int64_t{gridDim.x} * entries_per_block) {
        const int64_t stop = spri_min(first + entries_per_block, nnz);
        __syncthreads();
        if (threadIdx.x < 2)
            row_bounds[threadIdx.x] =
                spri_lower_bound(offsets, 0, rows, threadIdx.x == 0 ? first + 1 : stop);
        __syncthreads();
        int64_t next_row = row_bounds[0];
        for (int64_t k = first + threadIdx.x; k < stop; k += blockDim.x) {
            next_row = spri_lower_bound(offsets, next_row, row_bounds[1], k + 1);
            body(next_row - 1, k);
        }
    }
}

} // namespace spri
