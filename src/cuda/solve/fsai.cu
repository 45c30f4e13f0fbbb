// The rows of an approximate inverse: a warp a row, with its small dense system in shared memory.
#include "cuda/solve/arithmetic.cuh"
#include "cuda/solve/solve.cuh"

namespace spri {
namespace {

// With the longest complex rows, this many fill the shared memory that every GPU gives a block.
constexpr int warps_in_a_block = 2;
constexpr int64_t max_blocks = 1 << 16;

#define SYNC_LANES() __syncwarp()

template <class scalar>
struct Rows {
    SPRI_ARITHMETIC
#include "solve/iterative/fsai_rows.inc"
};

template <class Scalar>
__global__ void __launch_bounds__(warps_in_a_block *warp_size)
    fsai_kernel(const __grid_constant__ spri_fsai_rows rows) {
    __shared__ int64_t cols[warps_in_a_block][SPRI_FSAI_MAX_ROW];
    const int warp = static_cast<int>(threadIdx.x / warp_size);
    for (int64_t row = int64_t{blockIdx.x} * warps_in_a_block + warp; row < rows.a.rows;
         row += int64_t{gridDim.x} * warps_in_a_block)
        Rows<Scalar>::fsai_find_row(&rows, row, lane_id(), warp_size, cols[warp],
                                    dynamic_shared<Scalar>() + warp * FSAI_ROOM(rows.longest));
}

template <class Scalar>
void launch_rows(const Device &device, const spri_fsai_rows &rows) {
    device.launch(fsai_kernel<Scalar>,
                  {std::min(spri_ceil_div(rows.a.rows, warps_in_a_block), max_blocks),
                   warps_in_a_block * warp_size,
                   warps_in_a_block * sizeof(Scalar) * FSAI_ROOM(rows.longest)},
                  rows);
}

} // namespace

void find_fsai_rows(const Device &device, spr_context *, const spri_fsai_rows *rows) {
    (spri_is_complex(rows->a.type) ? launch_rows<ComplexDouble> : launch_rows<double>)(device,
                                                                                       *rows);
}

} // namespace spri
