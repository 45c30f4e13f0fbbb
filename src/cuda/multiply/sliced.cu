// The product with a sliced matrix: a warp a tile.
//
// The product waits on memory, so each loop issues the loads of several steps before it uses any.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/sliced_format.cuh"

namespace spri {
namespace {

constexpr int threads = 128;

// Where a tile's values come from.
template <class T>
struct StoredValues {
    using Loaded = T;
    const T *values;

    __device__ StoredValues(const SlicedView &a, const TileHeader &header)
        : values(static_cast<const T *>(a.values) + int64_t{header.values} * value_unit) {}
    __device__ Loaded load(int at) const { return Scalar<T>::stream(values + at); }
    __device__ T times(Loaded value, T x) const { return value * x; }
};

template <class T>
struct Ones {
    struct Loaded {};

    __device__ Ones(const SlicedView &, const TileHeader &) {}
    __device__ Loaded load(int) const { return {}; }
    __device__ T times(Loaded, T x) const { return x; }
};

// A lane's pending products. Those it does not have stay 0 * 0, so no NaN in x can spread.
template <class T, class Source, int Size>
struct Batch {
    typename Source::Loaded values[Size] = {};
    T xs[Size] = {};

    __device__ T add_to(T sum, const Source &source) const {
#pragma unroll
        for (int i = 0; i < Size; i++)
            sum = sum + source.times(values[i], xs[i]);
        return sum;
    }
};

// The lanes load 32 steps' codes at once, and pass them round.
template <bool Full, int Unroll, class T, class Source>
__device__ T sum_diagonals(const char *codes, int steps, const Source &source, const T *x_at_row) {
    T sum{};
    for (int first = 0, next = 0; first < steps; first += warp_size) {
        const int count = min(steps - first, warp_size);
        int2 code{0, 0};
        if (lane_id() < count && Full)
            code.x = __ldcs(reinterpret_cast<const int *>(codes) + first + lane_id());
        else if (lane_id() < count)
            code = __ldcs(reinterpret_cast<const int2 *>(codes) + first + lane_id());
        for (int step = 0; step < count; step += Unroll) {
            Batch<T, Source, Unroll> batch;
            bool mine[Unroll];
#pragma unroll
            for (int i = 0; i < Unroll; i++) {
                const unsigned lanes = Full ? all_lanes : __shfl_sync(all_lanes, code.y, step + i);
                const bool exists = step + i < count;
                mine[i] = exists && (Full || ((lanes >> lane_id()) & 1));
                if (mine[i])
                    batch.values[i] = source.load(next + (Full ? lane_id() : rank_among(lanes)));
                next += exists ? __popc(lanes) : 0;
            }
#pragma unroll
            for (int i = 0; i < Unroll; i++) {
                const int offset = __shfl_sync(all_lanes, code.x, step + i);
                if (mine[i])
                    batch.xs[i] = Scalar<T>::read_only(x_at_row + offset);
            }
            sum = batch.add_to(sum, source);
        }
    }
    return sum;
}

template <class Code, int Run, int Unroll, class T, class Source>
__device__ T sum_entries(const char *code_bytes, const TileHeader &header, int length,
                         const Source &source, const T *x) {
    const auto *codes = reinterpret_cast<const Code *>(code_bytes);
    T sum{};
    for (int step = 0, next = 0, col = header.base; step < header.steps; step += Unroll) {
        Batch<T, Source, Unroll * Run> batch;
        Code loaded[Unroll] = {};
#pragma unroll
        for (int i = 0; i < Unroll; i++) {
            const bool mine = (step + i) * Run < length;
            const unsigned lanes = __ballot_sync(all_lanes, mine);
            if (mine) {
                loaded[i] = __ldcs(codes + next + rank_among(lanes));
#pragma unroll
                for (int j = 0; j < Run; j++)
                    batch.values[i * Run + j] =
                        source.load(next * Run + j * __popc(lanes) + rank_among(lanes));
            }
            next += __popc(lanes);
        }
#pragma unroll
        for (int i = 0; i < Unroll; i++) {
            col = sizeof(Code) == sizeof(int) ? loaded[i] : col + loaded[i];
            if ((step + i) * Run < length) {
#pragma unroll
                for (int j = 0; j < Run; j++)
                    batch.xs[i * Run + j] = Scalar<T>::read_only(x + col + j);
            }
        }
        sum = batch.add_to(sum, source);
    }
    return sum;
}

template <class T, class Source, int Unroll>
__device__ T sum_lane(const SlicedView &a, const TileHeader &header, int row, int length,
                      const T *x) {
    const char *codes = a.codes + int64_t{header.codes} * code_unit;
    const Source source(a, header);
    constexpr auto of_runs = [](int run) { return (Unroll + run - 1) / run; };
    switch (header.coding) {
    case Coding::full_diagonals:
        return sum_diagonals<true, Unroll>(codes, header.steps, source, x + row);
    case Coding::diagonals:
        return sum_diagonals<false, Unroll>(codes, header.steps, source, x + row);
    case Coding::absolute: return sum_entries<int, 1, Unroll>(codes, header, length, source, x);
    case Coding::steps: return sum_entries<uint16_t, 1, Unroll>(codes, header, length, source, x);
    case Coding::steps_of_2:
        return sum_entries<uint16_t, 2, of_runs(2)>(codes, header, length, source, x);
    case Coding::steps_of_3:
        return sum_entries<uint16_t, 3, of_runs(3)>(codes, header, length, source, x);
    default: return sum_entries<uint16_t, 4, 1>(codes, header, length, source, x);
    }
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

template <class T, class Source, int Unroll>
__global__ void __launch_bounds__(threads)
    sliced_kernel(const SlicedView a, const T *__restrict__ x, const ChunkSums<T> partial,
                  const Output<T> output) {
    const int tile = static_cast<int>(blockIdx.x * (threads / warp_size) + threadIdx.x / warp_size);
    if (tile >= a.tile_count)
        return;
    const TileHeader header = a.headers[tile];
    const bool is_chunk = tile < a.chunk_count;
    const int row = (tile - a.chunk_count) * warp_size + lane_id();
    const int length = is_chunk ? chunk_lane_length(a.chunks[tile]) : __ldcs(a.lengths + row);
    const T sum = sum_lane<T, Source, Unroll>(a, header, row, length == long_row ? 0 : length, x);
    if (is_chunk)
        finish_chunk(a.chunks[tile], tile, warp_sum(sum), partial, output);
    else if (length != long_row)
        output.store(row, sum);
}

template <class T>
class SlicedMultiplier : public Multiplier {
public:
    SlicedMultiplier(const Device &device, const spr_matrix *csr)
        : Multiplier(device), matrix_(device, csr), sums_(device, matrix_.view().chunk_count),
          arrivals_(device, matrix_.view().chunk_count) {
        device.fill_bytes(arrivals_.data(), 0, arrivals_.bytes());
        bytes = matrix_.bytes() + sums_.bytes() + arrivals_.bytes();
        matrix_.describe(encoding, sizeof encoding);
    }

    void multiply(const Device &device, const spri_product &product) override {
        const SlicedView a = matrix_.view();
        constexpr int unroll = sizeof(T) > sizeof(double) ? 4 : 6;
        device.launch(a.values ? sliced_kernel<T, StoredValues<T>, unroll>
                               : sliced_kernel<T, Ones<T>, unroll>,
                      {spri_ceil_div(a.tile_count, threads / warp_size), threads}, a,
                      static_cast<const T *>(product.x),
                      ChunkSums<T>{sums_.data(), arrivals_.data()}, Output<T>(product));
    }

private:
    SlicedMatrix matrix_;
    Array<T> sums_;
    Array<unsigned> arrivals_;
};

} // namespace

MultiplierPointer make_sliced(const Device &device, const spr_matrix *csr, spr_type type) {
    return with_scalar(type, [&](auto zero) -> MultiplierPointer {
        return std::make_unique<SlicedMultiplier<decltype(zero)>>(device, csr);
    });
}

} // namespace spri
