// The rows of an approximate inverse: a warp a row, with its small dense system in shared memory.
#include "cuda/solve/arithmetic.cuh"
#include "cuda/solve/solve.cuh"

namespace spri {
namespace {

// With the longest complex rows, this many fill the shared memory that every GPU gives a block.
constexpr int warps_in_a_block = 2;
constexpr int64_t max_blocks = 1 << 16;

#define SYNC_LANES() __syncwarp()
#define CLAIM(at, vacant, key) atomicCAS(at, vacant, key)
#define COUNT(at) atomicAdd(at, 1)

template <class scalar>
struct Rows {
    SPRI_ARITHMETIC
#include "solve/iterative/fsai_rows.inc"
#include "solve/iterative/fsai_search.inc"
};

template <class Body>
__device__ void for_each_row(int64_t rows, Body body) {
    const int warp = static_cast<int>(threadIdx.x / warp_size);
    for (int64_t row = int64_t{blockIdx.x} * warps_in_a_block + warp; row < rows;
         row += int64_t{gridDim.x} * warps_in_a_block)
        body(row, warp);
}

Grid grid_for(int64_t rows, size_t bytes_for_a_warp) {
    return {std::min(spri_ceil_div(rows, warps_in_a_block), max_blocks),
            warps_in_a_block * warp_size, warps_in_a_block * bytes_for_a_warp};
}

template <class Scalar>
__global__ void __launch_bounds__(warps_in_a_block *warp_size)
    search_kernel(const __grid_constant__ spri_fsai_search search) {
    auto *rooms = dynamic_shared<typename Rows<Scalar>::fsai_search_room>();
    for_each_row(search.a.rows, [&](int64_t row, int warp) {
        Rows<Scalar>::fsai_search_row(&search, row, lane_id(), warp_size, rooms + warp);
    });
}

template <class Scalar>
__global__ void __launch_bounds__(warps_in_a_block *warp_size)
    fsai_kernel(const __grid_constant__ spri_fsai_rows rows) {
    __shared__ int64_t cols[warps_in_a_block][SPRI_FSAI_MAX_ROW];
    for_each_row(rows.a.rows, [&](int64_t row, int warp) {
        Rows<Scalar>::fsai_find_row(&rows, row, lane_id(), warp_size, cols[warp],
                                    dynamic_shared<Scalar>() + warp * FSAI_ROOM(rows.longest));
    });
}

template <class Scalar>
void launch_search(const Device &device, const spri_fsai_search &search) {
    device.launch(search_kernel<Scalar>,
                  grid_for(search.a.rows, sizeof(typename Rows<Scalar>::fsai_search_room)), search);
}

template <class Scalar>
void launch_rows(const Device &device, const spri_fsai_rows &rows) {
    device.launch(fsai_kernel<Scalar>,
                  grid_for(rows.a.rows, sizeof(Scalar) * FSAI_ROOM(rows.longest)), rows);
}

} // namespace

void search_fsai_rows(const Device &device, spr_context *, const spri_fsai_search *search) {
    (spri_is_complex(search->a.type) ? launch_search<ComplexDouble>
                                     : launch_search<double>)(device, *search);
}

void find_fsai_rows(const Device &device, spr_context *, const spri_fsai_rows *rows) {
    (spri_is_complex(rows->a.type) ? launch_rows<ComplexDouble> : launch_rows<double>)(device,
                                                                                       *rows);
}

} // namespace spri
