// The product with a sliced matrix: a warp a tile.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/sliced_lanes.cuh"

namespace spri {
namespace {

constexpr int threads = 128;
constexpr int tiles_per_block = threads / warp_size;

// In one load; the compiler would fetch each field where it is used.
__device__ TileHeader load_header(const TileHeader *header) {
    const uint4 words = __ldg(reinterpret_cast<const uint4 *>(header));
    return {words.x, words.y, static_cast<int>(words.z), static_cast<uint16_t>(words.w),
            static_cast<Coding>(words.w >> 16)};
}

template <class T>
struct ChunkSums {
    T *sums;
    unsigned *arrivals; // at each row's first chunk; back at 0 after every product
};

// Whichever warp finishes a row's last chunk adds up all of them, always in the same order.
template <class T>
__device__ void finish_chunk(const Chunk &chunk, int tile, T sum, ChunkSums<T> partial,
                             const Output<T> &output) {
    if (chunk.count_of_row > 1) {
        const unsigned last = chunk.count_of_row - 1;
        unsigned arrived = 0;
        if (lane_id() == 0) {
            partial.sums[tile] = sum;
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

__device__ void prefetch([[maybe_unused]] const void *address, [[maybe_unused]] size_t bytes) {
#if __CUDA_ARCH__ >= 900
    if (bytes > 0)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address),
                     "r"(static_cast<unsigned>(bytes)));
#endif
}

// Asks L2 for the tiles of a block that starts `ahead` tiles later. Without this a warp waits on
// device memory once for each batch. Every eighth block also asks for headers and lengths.
template <class T>
__device__ void prefetch_tiles(const SlicedView &a, int tile, int ahead) {
    constexpr int group = 8 * tiles_per_block;
    if (a.tile_count - tile <= 2 * ahead + group)
        return;
    const TileHeader from = load_header(a.headers + tile + ahead);
    const TileHeader to = load_header(a.headers + tile + ahead + tiles_per_block);
    prefetch(a.codes + size_t{from.codes} * code_unit, size_t{to.codes - from.codes} * code_unit);
    if (a.values)
        prefetch(static_cast<const T *>(a.values) + size_t{from.values} * value_unit,
                 size_t{to.values - from.values} * value_unit * sizeof(T));
    if (tile % group == 0 && tile >= a.chunk_count) {
        prefetch(a.headers + tile + 2 * ahead, group * sizeof(TileHeader));
        prefetch(a.lengths + int64_t{tile + ahead - a.chunk_count} * warp_size,
                 size_t{group} * warp_size);
    }
}

// The longest batches that fit the registers of a multiprocessor three quarters full.
template <class T>
constexpr int unroll = sizeof(T) == sizeof(float)  ? 7
                       : std::is_same_v<T, double> ? 5
                                                   : 4;

template <class T>
constexpr int blocks_per_multiprocessor() {
#if __CUDA_ARCH__ == 750
    return 8;
#else
    return std::is_floating_point_v<T> ? 12 : 8;
#endif
}

template <class T, class Source>
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor<T>())
    sliced_kernel(const SlicedView a, const T *__restrict__ x, const ChunkSums<T> partial,
                  const Output<T> output, int prefetch_ahead) {
    const int tile = static_cast<int>(blockIdx.x * tiles_per_block + threadIdx.x / warp_size);
    if (tile >= a.tile_count)
        return;
    const TileHeader header = load_header(a.headers + tile);
    if (prefetch_ahead > 0 && threadIdx.x == 0)
        prefetch_tiles<T>(a, tile, prefetch_ahead);
    const bool is_chunk = tile < a.chunk_count;
    const int row = is_chunk ? 0 : (tile - a.chunk_count) * warp_size + lane_id();
    const int length = is_chunk ? chunk_lane_length(a.chunks[tile]) : __ldcs(a.lengths + row);
    const T sum =
        sum_lane<T, Source, unroll<T>>(a, header, row, length == long_row ? 0 : length, x);
    if (is_chunk)
        finish_chunk(a.chunks[tile], tile, warp_sum(sum), partial, output);
    else if (length != long_row)
        output.store(row, sum);
}

// Prefetching pays for a matrix beyond the cache that is bound by latency. Runs already keep enough
// loads in flight, and a scattered matrix needs the cache for x.
int choose_prefetch_distance(const Device &device, const SlicedMatrix &matrix) {
    const double cache_share = device.limits().cache_bytes / static_cast<double>(matrix.bytes());
    const double suited = matrix.share_of(Coding::full_diagonals) +
                          matrix.share_of(Coding::diagonals) + matrix.share_of(Coding::steps);
    if (cache_share > 1 || suited < 0.75)
        return 0;
    return static_cast<int>(cache_share / 20 * matrix.view().tile_count) + 1;
}

template <class T>
class SlicedMultiplier : public Multiplier {
public:
    SlicedMultiplier(const Device &device, const spr_matrix *csr)
        : Multiplier(device), matrix_(device, csr), sums_(device, matrix_.view().chunk_count),
          arrivals_(device, matrix_.view().chunk_count),
          prefetch_ahead_(choose_prefetch_distance(device, matrix_)) {
        device.fill_bytes(arrivals_.data(), 0, arrivals_.bytes());
        bytes = matrix_.bytes() + sums_.bytes() + arrivals_.bytes();
        matrix_.describe(encoding, sizeof encoding);
    }

    void multiply(const Device &device, const spri_product &product) override {
        const SlicedView a = matrix_.view();
        device.launch(a.values ? sliced_kernel<T, StoredValues<T>> : sliced_kernel<T, Ones<T>>,
                      {spri_ceil_div(a.tile_count, tiles_per_block), threads}, a,
                      static_cast<const T *>(product.x),
                      ChunkSums<T>{sums_.data(), arrivals_.data()}, Output<T>(product),
                      prefetch_ahead_);
    }

private:
    SlicedMatrix matrix_;
    Array<T> sums_;
    Array<unsigned> arrivals_;
    int prefetch_ahead_;
};

} // namespace

MultiplierPointer make_sliced(const Device &device, const spr_matrix *csr, spr_type type) {
    return with_scalar(type, [&](auto zero) -> MultiplierPointer {
        return std::make_unique<SlicedMultiplier<decltype(zero)>>(device, csr);
    });
}

} // namespace spri
