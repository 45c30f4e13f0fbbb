// Kernels on plain arrays.
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {
namespace {

constexpr int tile_bits = 11, most_tile_col_bits = 5;

// Cell `i` of a tile, in the order in which an array stores them.
struct Cell {
    int row, col;

    __device__ Cell(int i, const spri_dense &array, int col_bits)
        : row(array.col_stride == 1 ? i >> col_bits : i & ((1 << (tile_bits - col_bits)) - 1)),
          col(array.col_stride == 1 ? i & ((1 << col_bits) - 1) : i >> (tile_bits - col_bits)) {}

    __device__ int place(int col_bits) const {
        return (row << col_bits) + col + (row << col_bits) / warp_size;
    }
};

// A block turns a tile round in shared memory, so that it reads and writes whole lines.
template <class Item>
__global__ void __launch_bounds__(block_size)
    gather_tile(const spri_dense to, const spri_dense from, spri_indices map, int col_bits) {
    constexpr int cells = 1 << tile_bits;
    __shared__ Item tile[cells + cells / warp_size];
    const auto across = static_cast<unsigned>((to.cols + (1 << col_bits) - 1) >> col_bits);
    const int64_t top = int64_t{blockIdx.x / across} << (tile_bits - col_bits);
    const int64_t left = int64_t{blockIdx.x % across} << col_bits;
    wait_for_earlier_kernels();
    let_later_kernels_start();
#pragma unroll
    for (int i = 0; i < cells; i += block_size) {
        const Cell cell(i + static_cast<int>(threadIdx.x), from, col_bits);
        const int64_t row = spri_mapped(map, spri_min(top + cell.row, to.rows - 1));
        tile[cell.place(col_bits)] = static_cast<const Item *>(
            from.data)[row * from.row_stride +
                       spri_min(left + cell.col, to.cols - 1) * from.col_stride];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < cells; i += block_size) {
        const Cell cell(i + static_cast<int>(threadIdx.x), to, col_bits);
        if (top + cell.row < to.rows && left + cell.col < to.cols)
            static_cast<Item *>(
                to.data)[(top + cell.row) * to.row_stride + (left + cell.col) * to.col_stride] =
                tile[cell.place(col_bits)];
    }
}

// A caller's complex array may be aligned only to its parts.
template <class Part>
struct Parts {
    Part real, imag;
};

void gather_tiles(const Device &device, spri_dense to, spri_dense from, spri_indices map,
                  size_t value_size) {
    const int col_bits = std::min(spri_bits_below(to.cols), most_tile_col_bits);
    Grid grid{spri_ceil_div(to.cols, 1 << col_bits) *
              spri_ceil_div(to.rows, 1 << (tile_bits - col_bits))};
    grid.starts_early = true;
    device.launch(value_size == sizeof(uint16_t)   ? gather_tile<uint16_t>
                  : value_size == sizeof(uint32_t) ? gather_tile<uint32_t>
                  : value_size == sizeof(uint64_t) ? gather_tile<Parts<uint32_t>>
                                                   : gather_tile<Parts<uint64_t>>,
                  grid, to, from, map, col_bits);
}

__device__ void lower_index_to(spri_indices array, int64_t at, int64_t value) {
    if (array.wide)
        atomicMin(static_cast<unsigned long long *>(array.data) + at,
                  static_cast<unsigned long long>(value));
    else
        atomicMin(static_cast<unsigned *>(array.data) + at, static_cast<unsigned>(value));
}

} // namespace

void sum_lengths(const Device &device, spr_context *, spri_indices numbers, int64_t count,
                 int64_t *sum) {
    lengths_to_offsets(device, numbers, count);
    *sum = device.read(numbers, count);
}

void shift(const Device &device, spr_context *, spri_indices to, spri_indices from, int64_t count,
           int64_t amount) {
    device.for_each(count, [=] __device__(int64_t i) {
        spri_set(to, i, (from.data ? spri_get(from, i) : i) + amount);
    });
}

void cast(const Device &device, spr_context *, spr_type to_type, void *to, spr_type from_type,
          const void *from, int64_t count, bool conjugate, int64_t *failed) {
    const FirstPosition first(device);
    device.for_each(count, [=, first = first.data()] __device__(int64_t i) {
        if (!spri_cast_value(to_type, to, from_type, from, conjugate, i))
            lower_to<Count>(first, i);
    });
    *failed = first.read();
}

void gather(const Device &device, spr_context *, spri_dense to, spri_dense from, spri_indices map,
            size_t value_size) {
    if (to.cols != 1)
        return gather_tiles(device, to, from, map, value_size);
    device.for_each(to.rows, [=] __device__(int64_t row) {
        const int64_t source = spri_mapped(map, row);
        const Values values{to.data, value_size};
        if (source < 0)
            values.clear(row * to.row_stride);
        else
            values.copy(row * to.row_stride, {from.data, value_size}, source * from.row_stride);
    });
}

// Each target goes to its earliest position, so a later one that finds another there repeats.
void invert(const Device &device, spr_context *, spri_indices map, int64_t count,
            spri_indices inverse, int64_t *failed) {
    device.fill_bytes(inverse.data, 0xff, count * spri_index_size(inverse.wide));
    device.for_each(count, [=] __device__(int64_t i) {
        const int64_t target = spri_get(map, i);
        if (target >= 0 && target < count)
            lower_index_to(inverse, target, i);
    });
    const FirstPosition first(device);
    device.for_each(count, [=, first = first.data()] __device__(int64_t i) {
        const int64_t target = spri_get(map, i);
        if (target < 0 || target >= count || spri_get(inverse, target) != i)
            lower_to<Count>(first, i);
    });
    *failed = first.read();
}

} // namespace spri
