// The kernels of the sliced format: a warp a tile.
#pragma once

#include "cuda/multiply/chunk_sums.cuh"
#include "cuda/multiply/sliced/codings.cuh"
#include "cuda/multiply/streaming.cuh"

namespace spri {

// A kernel's shape trades resident warps for loads in flight in each. Batches are the longest that
// fit the registers, since a spill costs more than a batch gains.
template <int Warps, int FullBatch, int Batch, int RunBatch>
struct ShapeOf {
    // The largest block that divides the resident warps.
    static constexpr int block_warps = Warps % 8 == 0 ? 8 : 4;
    static constexpr int full_batch = FullBatch;
    static constexpr int batch = Batch;
    static constexpr int run_batch = RunBatch;
#if __CUDA_ARCH__ == 750
    static constexpr int warps = Warps < 32 ? Warps : 32;
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    static constexpr int warps = Warps;
#else
    static constexpr int warps = Warps < 48 ? Warps : 48;
#endif
};

template <class T>
using UsualShape = std::conditional_t<
    std::is_same_v<T, float>, ShapeOf<64, 5, 4, 4>,
    std::conditional_t<std::is_same_v<T, double>, ShapeOf<40, 5, 5, 4>, ShapeOf<32, 5, 4, 4>>>;
using WindowShape = ShapeOf<48, 5, 5, 4>; // for doubles
using RunShape = ShapeOf<28, 8, 8, 12>;

// In one load; the compiler would fetch each field where it is used.
__device__ inline TileHeader load_header(const TileHeader *header) {
    const uint4 words = __ldg(reinterpret_cast<const uint4 *>(header));
    return {words.x,
            words.y,
            static_cast<int>(words.z),
            static_cast<uint16_t>(words.w),
            static_cast<Coding>(words.w >> 16),
            static_cast<uint8_t>(words.w >> 24)};
}

template <class T>
struct SlicedProduct {
    SlicedView a;
    const T *x;
    ChunkSums<T> partial;
    Output<T> output;
};

template <class Shape, class Source, class T>
__device__ void multiply_tile(const SlicedProduct<T> &product, int tile, const TileHeader &header) {
    const SlicedView &a = product.a;
    const void *codes = in_register(a.codes + uint64_t{header.codes} * code_unit);
    const int row = max(tile - a.chunk_count, 0) * warp_size + lane_id();
    T sum;
    if (header.coding == Coding::full_diagonals) { // the lengths need not be loaded
        sum = FullDiagonals::sum<Shape>(CodedTile<T>{codes, header, row, header.steps, product.x},
                                        Source(a, header));
    } else {
        const bool is_chunk = tile < a.chunk_count;
        const int length = is_chunk ? chunk_lane_length(a.chunks[tile]) : __ldcs(a.lengths + row);
        const CodedTile<T> coded{codes, header, row, length == long_row ? 0 : length, product.x};
        sum = RaggedCodings::with(header.coding, [&](auto coding) {
            return coding.template sum<Shape>(coded, Source(a, header));
        });
        if (is_chunk)
            return finish_chunk(a.chunks[tile], tile, warp_sum(sum), product.partial,
                                product.output);
        if (length == long_row)
            return;
    }
    product.output.store(row, sum);
}

// Asks L2 for the start of a later tile, and now and then for the headers and lengths beyond it.
// Whole tiles would be pushed out again before their turn.
template <class T>
__device__ void prefetch_tile(const SlicedView &a, int tile, int ahead) {
    constexpr unsigned code_units = 512 / code_unit;
    constexpr unsigned value_units = 7 * warp_size / value_unit;
    const int beyond = tile + 2 * ahead;
    if (beyond < a.chunk_count || beyond >= a.tile_count - warp_size)
        return;
    if (tile % warp_size == 0) {
        prefetch(a.headers + beyond, warp_size * sizeof(TileHeader));
        prefetch(a.lengths + int64_t{beyond - a.chunk_count} * warp_size,
                 size_t{warp_size} * warp_size);
    }
    const uint2 from = __ldg(reinterpret_cast<const uint2 *>(a.headers + tile + ahead));
    const uint2 to = __ldg(reinterpret_cast<const uint2 *>(a.headers + tile + ahead + 1));
    prefetch(a.codes + size_t{from.y} * code_unit,
             size_t{min(to.y - from.y, code_units)} * code_unit);
    if (a.values && !a.dictionary)
        prefetch(static_cast<const T *>(a.values) + size_t{from.x} * value_unit,
                 sizeof(T) * min(to.x - from.x, value_units) * value_unit);
}

// The order in which one product takes the slices.
struct Traversal {
    bool backwards;
    int prefetch_ahead; // in tiles, and negative when going backwards; 0 for none
};

template <class Shape, class Source, class T>
__global__ void __launch_bounds__(Shape::block_warps *warp_size, Shape::warps / Shape::block_warps)
    sliced_kernel(const SlicedProduct<T> product, const Traversal traversal) {
    const SlicedView &a = product.a;
    // The shuffle tells the compiler that the lanes agree. It then keeps the tile's state in
    // uniform registers, which is what lets the batches fit.
    int tile = static_cast<int>(blockIdx.x * (blockDim.x / warp_size) +
                                __shfl_sync(all_lanes, threadIdx.x / warp_size, 0));
    if (tile >= a.tile_count)
        return;
    if (traversal.backwards && tile >= a.chunk_count)
        tile = a.tile_count - 1 - (tile - a.chunk_count);
    const TileHeader header = load_header(a.headers + tile);
    if (traversal.prefetch_ahead != 0 && lane_id() == 0)
        prefetch_tile<T>(a, tile, traversal.prefetch_ahead);
    multiply_tile<Shape, Source>(product, tile, header);
}

} // namespace spri
