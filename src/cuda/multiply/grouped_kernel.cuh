// The kernel that gives each row of a CSR a group of lanes, spread over its entries and x's
// columns.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/output.cuh"
#include "cuda/multiply/streaming.cuh"

namespace spri {

// Adjacent columns of x that one instruction loads.
template <class T, int Width>
struct alignas(Width * sizeof(T)) Pack {
    T at[Width];
};

template <class T, int Width>
__device__ Pack<T, Width> load_pack(const char *address) {
    return bit_cast<Pack<T, Width>>(
        __ldg(reinterpret_cast<const WordOf<sizeof(T) * Width> *>(address)));
}

template <class T>
__device__ T load_value_once(const T *address) {
    return bit_cast<T>(load_once(reinterpret_cast<const WordOf<sizeof(T)> *>(address)));
}

struct Groups {
    int lane_bits;        // log2 of the lanes in a group
    int column_lane_bits; // of those that share an entry
    unsigned strips;      // of columns; a group does one
    bool slow = false;
    int tiles = 1;
    bool stream = false;
};

template <class T>
struct GroupedProduct {
    Csr a;
    const Chunk *chunks;
    int chunk_count;
    int chunk_entries;
    const T *x;
    int width;
    T *chunk_sums;
    Output<T> output;
    Groups groups;

    // Work items are the chunks and then the rows. A row in chunks is an item with begin > end.
    __device__ spri_range entries_of(int64_t item) const {
        if (item < chunk_count) {
            const Chunk chunk = chunks[item];
            const int64_t begin = a.begin(chunk.row) + (item - chunk.first_of_row) * chunk_entries;
            return {begin, begin + chunk.entries};
        }
        const int64_t row = item - chunk_count;
        return row < a.rows && a.length(row) <= chunk_entries ? spri_range{a.begin(row), a.end(row)}
                                                              : spri_range{1, 0};
    }

    template <int Width>
    __device__ void store(int64_t item, int col, Pack<T, Width> sums) const {
        T *plain = item < chunk_count ? chunk_sums + item * width
                                      : output.plain_row(item - chunk_count, sizeof sums);
        if (plain && groups.stream)
            __stcs(reinterpret_cast<WordOf<sizeof sums> *>(plain + col),
                   bit_cast<WordOf<sizeof sums>>(sums));
        else if (plain)
            *reinterpret_cast<Pack<T, Width> *>(plain + col) = sums;
        else
#pragma unroll
            for (int i = 0; i < Width; i++)
                output.store(item - chunk_count, sums.at[i], col + i);
    }
};

// Adds every `stride`th of `count` entries to the sums of a lane's packs, which start at xs[] in
// x's first row. Past the last entry, a batch adds 0 times 0.
template <int Packs, int Width, class T>
__device__ void add_entries(Pack<T, Width> (&sums)[Packs], const unsigned *cols, const T *values,
                            int count, int stride, const char *const (&xs)[Packs],
                            unsigned row_bytes) {
    constexpr int batch = Packs == 1   ? 4
                          : Packs <= 3 ? 2
                                       : 1; // more warps hide more than longer batches do
#pragma unroll 1
    for (int first = 0; first < count; first += batch * stride) {
        unsigned rows[batch] = {};
        T factors[batch] = {};
        Pack<T, Width> packs[batch][Packs] = {};
#pragma unroll
        for (int i = 0; i < batch; i++) {
            if (const int k = first + i * stride; i == 0 || k < count) {
                rows[i] = __ldg(cols + k);
                factors[i] = values ? Scalar<T>::read_only(values + k) : Scalar<T>::one();
            }
        }
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                if (i == 0 || first + i * stride < count)
                    packs[i][p] = load_pack<T, Width>(xs[p] + uint64_t{rows[i]} * row_bytes);
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int j = 0; j < Packs * Width; j++) {
                T &sum = sums[j / Width].at[j % Width];
                sum = sum + factors[i] * packs[i][j / Width].at[j % Width];
            }
    }
}

// The lanes that span a cache line of x.
constexpr int line_lanes = 128 / sizeof(uint4);

// As add_entries, for the whole warp, where each entry is shared by the lanes of a line. They load
// an entry each and pass them round, so that L1 spends its cycles on x.
template <int Deep, int Packs, int Width, class T>
__device__ void add_passed_entries(Pack<T, Width> (&sums)[Packs], const unsigned *cols,
                                   const T *values, int count, int stride,
                                   const char *const (&xs)[Packs], unsigned row_bytes) {
    constexpr int batch = Packs == 1 ? 4 * Deep : Packs == 2 ? 2 * Deep : Deep;
    const int own = lane_id() % line_lanes * stride;
    const auto load = [&](int k, unsigned &row, T &factor) {
        row = k < count ? load_once(cols + k) : 0;
        factor = k >= count ? T{} : values ? load_value_once(values + k) : Scalar<T>::one();
    };
    unsigned next_row;
    T next_factor;
    load(own, next_row, next_factor);
    const int longest = warp_max(count);
#pragma unroll 1
    for (int first = 0; first < longest; first += line_lanes * stride) {
        const unsigned held_row = next_row;
        const T held_factor = next_factor;
        load(first + line_lanes * stride + own, next_row, next_factor);
#pragma unroll
        for (int turn = 0; turn < line_lanes && first + turn * stride < longest; turn += batch) {
            Pack<T, Width> packs[batch][Packs] = {};
#pragma unroll
            for (int i = 0; i < batch; i++) {
                const unsigned row = __shfl_sync(all_lanes, held_row, turn + i, line_lanes);
#pragma unroll
                for (int p = 0; p < Packs; p++)
                    if (first + (turn + i) * stride < count)
                        packs[i][p] = load_pack<T, Width>(xs[p] + uint64_t{row} * row_bytes);
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                const T factor = Scalar<T>::shuffle(held_factor, turn + i, line_lanes);
#pragma unroll
                for (int j = 0; j < Packs * Width; j++) {
                    T &sum = sums[j / Width].at[j % Width];
                    sum = sum + factor * packs[i][j / Width].at[j % Width];
                }
            }
        }
    }
}

// For a y stored by column. The block turns its strip of sums round in shared memory, so that
// neighbouring threads write neighbouring rows.
template <int Packs, int Width, class T>
__device__ void store_by_column(const GroupedProduct<T> &product,
                                const Pack<T, Width> (&sums)[Packs], int64_t first_item,
                                int first_col) {
    const Groups groups = product.groups;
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
    const int64_t item = first_item + mine;
    const spri_range entries = product.entries_of(item);
    const int cols = entries.begin > entries.end
                         ? 0
                         : min(Packs * column_lanes * Width, product.width - first_col);
    const int64_t start = item < product.chunk_count || cols == 0
                              ? 0
                              : product.output.start_of(item - product.chunk_count);
    const int lanes = 1 << groups.lane_bits;
#pragma unroll 4
    for (int col = static_cast<int>(threadIdx.x) * lanes / block_size; col < cols; col += lanes) {
        const T sum = turned[col * (items + 1) + mine];
        if (item < product.chunk_count)
            product.chunk_sums[item * product.width + first_col + col] = sum;
        else
            product.output.store_from(start, sum, first_col + col);
    }
}

template <class T, int Width, int Packs, bool ByColumn, int Deep = 0>
__global__ void __launch_bounds__(Packs == 4 && sizeof(T) == 8 ? 512 : 1024)
    grouped_kernel(const GroupedProduct<T> product) {
    const Groups groups = product.groups;
    const int lanes = 1 << groups.lane_bits;
    const int column_lanes = 1 << groups.column_lane_bits;
    const int entry_lane = (lane_id() & (lanes - 1)) >> groups.column_lane_bits;
    const unsigned blocks = gridDim.x / groups.strips;
    const unsigned strip = groups.slow ? blockIdx.x / blocks : blockIdx.x % groups.strips;
    const unsigned block = groups.slow ? blockIdx.x % blocks : blockIdx.x / groups.strips;
    const int strip_col = static_cast<int>(strip) * Packs * column_lanes * Width;
    const int first_col = strip_col + (lane_id() & (column_lanes - 1)) * Width;
    const char *xs[Packs];
#pragma unroll
    for (int p = 0; p < Packs; p++) // lanes past the last column repeat it
        xs[p] = in_register(reinterpret_cast<const char *>(
            product.x + min(first_col + p * column_lanes * Width, product.width - Width)));
#pragma unroll 1
    for (int tile = 0; tile < (Deep > 0 ? groups.tiles : 1); tile++) {
        const int64_t first_item =
            (int64_t{block} * groups.tiles + tile) * (blockDim.x >> groups.lane_bits);
        const int64_t item = first_item + (threadIdx.x >> groups.lane_bits);
        const spri_range entries = product.entries_of(item);
        const int64_t first = entries.begin + entry_lane;
        const auto *values = static_cast<const T *>(product.a.values.data);
        Pack<T, Width> sums[Packs] = {};
        if constexpr (Deep > 0)
            add_passed_entries<Deep>(
                sums, in_register(static_cast<const unsigned *>(product.a.cols.data) + first),
                in_register(values ? values + first : nullptr),
                static_cast<int>(entries.end - first), lanes / column_lanes, xs,
                product.width * sizeof(T));
        else
            add_entries(sums,
                        in_register(static_cast<const unsigned *>(product.a.cols.data) + first),
                        in_register(values ? values + first : nullptr),
                        static_cast<int>(entries.end - first), lanes / column_lanes, xs,
                        product.width * sizeof(T));
        for (int mask = column_lanes; mask < lanes; mask *= 2)
#pragma unroll
            for (int j = 0; j < Packs * Width; j++) {
                T &sum = sums[j / Width].at[j % Width];
                sum = sum + Scalar<T>::shuffle_xor(sum, mask);
            }
        if constexpr (ByColumn)
            store_by_column(product, sums, first_item, strip_col);
        else if (entries.begin <= entries.end && entry_lane == 0)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                if (const int col = first_col + p * column_lanes * Width; col < product.width)
                    product.store(item, col, sums[p]);
    }
}

} // namespace spri
