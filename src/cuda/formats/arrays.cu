// Kernels on plain arrays.
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {
namespace {

// Copies between storage orders. A block takes 32 rows, and each warp 4 by 8 cells at a time, so
// that reads and writes both touch whole sectors.
void gather_across(const Device &device, spri_dense to, spri_dense from, spri_indices map,
                   size_t value_size) {
    const int64_t threads = spri_ceil_div(to.rows, warp_size) * block_size;
    device.for_each(threads, [=] __device__(int64_t thread) {
        const int64_t row = thread / warp_size * 4 + thread % 4;
        if (row >= to.rows)
            return;
        const int64_t source = map.data ? spri_get(map, row) : row;
        for (int64_t col = thread % warp_size / 4; col < to.cols; col += 8)
            Values{to.data, value_size}.copy(row * to.row_stride + col * to.col_stride,
                                             {from.data, value_size},
                                             source * from.row_stride + col * from.col_stride);
    });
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
    if (to.cols > 8)
        return gather_across(device, to, from, map, value_size);
    const int bits = spri_bits_below(to.cols);
    device.for_each(to.rows << bits, [=] __device__(int64_t cell) {
        const int64_t row = cell >> bits;
        const int64_t col = cell - (row << bits);
        const int64_t source = map.data ? spri_get(map, row) : row;
        const Values values{to.data, value_size};
        if (source < 0)
            values.clear(row * to.row_stride);
        else if (col < to.cols)
            values.copy(row * to.row_stride + col * to.col_stride, {from.data, value_size},
                        source * from.row_stride + col * from.col_stride);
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
