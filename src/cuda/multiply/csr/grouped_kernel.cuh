// The kernel that gives each row of a CSR a group of lanes, spread over its entries and x's
// columns. It needs no set-up, and takes any width and either storage order of y.
#pragma once

#include "cuda/multiply/csr/operands.cuh"

namespace spri {

struct Groups {
    int lane_bits;        // log2 of the lanes in a group
    int column_lane_bits; // of those that share an entry
    unsigned strips;      // of columns; a group does one
};

// The loads of x that a lane keeps in flight. More warps hide more latency than longer batches do.
constexpr int grouped_loads_in_flight = 4;

// Adds every `stride`th of `count` entries to the sums of a lane's packs, which start at xs[] in
// x's first row. Past the last entry, a batch adds 0 times 0.
template <class Operand, int Packs, int Width, class Sum, class Storage>
__device__ void add_entries(Pack<Sum, Width> (&sums)[Packs], const unsigned *cols,
                            const Storage *values, int count, int stride,
                            const char *const (&xs)[Packs], unsigned row_bytes) {
    constexpr int batch = (grouped_loads_in_flight + Packs - 1) / Packs;
#pragma unroll 1
    for (int first = 0; first < count; first += batch * stride) {
        unsigned rows[batch] = {};
        Sum factors[batch] = {};
        Pack<Operand, Width> packs[batch][Packs] = {};
#pragma unroll
        for (int i = 0; i < batch; i++) {
            if (const int k = first + i * stride; i == 0 || k < count) {
                rows[i] = __ldg(cols + k);
                factors[i] =
                    values ? Scalar<Storage>::read_only(values + k) : Scalar<Storage>::one();
            }
        }
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                if (i == 0 || first + i * stride < count)
                    packs[i][p] = Pack<Operand, Width>::load(xs[p] + uint64_t{rows[i]} * row_bytes);
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                sums[p].add(factors[i], packs[i][p]);
    }
}

// For a y stored by column. The block turns its strip of sums round in shared memory, so that
// neighbouring threads write neighbouring rows.
template <int Packs, int Width, class Types, class T>
__device__ void store_by_column(const CsrProduct<Types> &product, Groups groups,
                                const Pack<T, Width> (&sums)[Packs], int64_t first_item,
                                int first_col) {
    const int items = block_size >> groups.lane_bits;
    const int column_lanes = 1 << groups.column_lane_bits;
    const int lane = lane_id() & ((1 << groups.lane_bits) - 1);
    T *turned = dynamic_shared<T>();
    if (lane < column_lanes)
#pragma unroll
        for (int j = 0; j < Packs * Width; j++)
            turned[((j / Width * column_lanes + lane) * Width + j % Width) * (items + 1) +
                   (threadIdx.x >> groups.lane_bits)] = sums[j / Width].at[j % Width];
    __syncthreads();
    const int mine = static_cast<int>(threadIdx.x) & (items - 1);
    const spri_range entries = product.items.entries_of(first_item + mine);
    const int64_t target = product.items.target_of(first_item + mine);
    const int cols = entries.begin > entries.end
                         ? 0
                         : min(Packs * column_lanes * Width, product.width - first_col);
    const int64_t start = target < 0 || cols == 0 ? 0 : product.output.start_of(target);
    const int lanes = 1 << groups.lane_bits;
#pragma unroll 4
    for (int col = static_cast<int>(threadIdx.x) * lanes / block_size; col < cols; col += lanes) {
        const T sum = turned[col * (items + 1) + mine];
        if (target < 0)
            product.chunk_sums[~target * product.width + first_col + col] = sum;
        else
            product.output.store_from(start, static_cast<typename Types::Operand>(sum),
                                      first_col + col);
    }
}

template <class Types, int Width, int Packs, bool ByColumn>
__global__ void __launch_bounds__(block_size)
    grouped_kernel(const CsrProduct<Types> product, const Groups groups) {
    using Operand = typename Types::Operand;
    using T = typename Types::Sum;
    const int lanes = 1 << groups.lane_bits;
    const int column_lanes = 1 << groups.column_lane_bits;
    const int entry_lane = (lane_id() & (lanes - 1)) >> groups.column_lane_bits;
    const int strip_col =
        static_cast<int>(blockIdx.x % groups.strips) * Packs * column_lanes * Width;
    const int first_col = strip_col + (lane_id() & (column_lanes - 1)) * Width;
    const int64_t first_item =
        int64_t{blockIdx.x / groups.strips} * (block_size >> groups.lane_bits);
    const int64_t item = first_item + (threadIdx.x >> groups.lane_bits);
    const spri_range entries = product.items.entries_of(item);
    const char *xs[Packs];
#pragma unroll
    for (int p = 0; p < Packs; p++)
        xs[p] = product.template first_pack<Width>(first_col + p * column_lanes * Width);
    const int64_t first = entries.begin + entry_lane;
    const Csr &a = product.items.a;
    const auto *values = static_cast<const typename Types::Storage *>(a.values.data);
    Pack<T, Width> sums[Packs] = {};
    add_entries<Operand>(sums, in_register(static_cast<const unsigned *>(a.cols.data) + first),
                         in_register(values ? values + first : nullptr),
                         static_cast<int>(entries.end - first), lanes / column_lanes, xs,
                         product.width * sizeof(Operand));
    for (int mask = column_lanes; mask < lanes; mask *= 2)
#pragma unroll
        for (int j = 0; j < Packs * Width; j++) {
            T &sum = sums[j / Width].at[j % Width];
            sum = sum + Scalar<T>::shuffle_xor(sum, mask);
        }
    if constexpr (ByColumn)
        store_by_column(product, groups, sums, first_item, strip_col);
    else if (entries.begin <= entries.end && entry_lane == 0)
#pragma unroll
        for (int p = 0; p < Packs; p++)
            if (const int col = first_col + p * column_lanes * Width; col < product.width)
                product.store(product.items.target_of(item), col, sums[p]);
}

} // namespace spri
