// One lane's sum over a tile, for each coding of the sliced format.
//
// The product waits on memory, so each loop issues the loads of several steps before it uses any.
#pragma once

#include "cuda/multiply/scalar.cuh"
#include "cuda/multiply/sliced_format.cuh"

namespace spri {

// Makes the compiler keep a pointer in registers. Left alone, it rebuilds the 64-bit sum for each
// load, and the kernel becomes bound by integer instructions.
template <class T>
__device__ const T *pinned(const T *pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

// Where a tile's values come from.
template <class T>
struct StoredValues {
    using Loaded = T;
    const T *values;

    __device__ StoredValues(const SlicedView &a, const TileHeader &header)
        : values(pinned(static_cast<const T *>(a.values) + uint64_t{header.values} * value_unit)) {}
    __device__ Loaded load(unsigned at) const { return Scalar<T>::stream(values + at); }
    __device__ void skip(unsigned count) { values += count; }
    __device__ T times(Loaded value, T x) const { return value * x; }
};

template <class T>
struct Ones {
    struct Loaded {};

    __device__ Ones(const SlicedView &, const TileHeader &) {}
    __device__ Loaded load(unsigned) const { return {}; }
    __device__ void skip(unsigned) {}
    __device__ T times(Loaded, T x) const { return x; }
};

// The lanes hold a tile's offsets, one each, and pass them round.
template <int Count, class T, class Source>
__device__ T add_full_diagonals(T sum, int step, int offset, Source &source, const T *x_at_row) {
    typename Source::Loaded values[Count];
    T xs[Count];
#pragma unroll
    for (int i = 0; i < Count; i++)
        values[i] = source.load(i * warp_size);
#pragma unroll
    for (int i = 0; i < Count; i++)
        xs[i] = Scalar<T>::read_only(x_at_row + __shfl_sync(all_lanes, offset, step + i));
#pragma unroll
    for (int i = 0; i < Count; i++)
        sum = sum + source.times(values[i], xs[i]);
    source.skip(Count * warp_size);
    return sum;
}

// Whole batches of `Unroll` steps, and then one batch of exactly the rest.
template <int Unroll, class T, class Source>
__device__ T add_full_batches(T sum, int step, int steps, int offset, Source &source,
                              const T *x_at_row) {
#pragma unroll 1
    for (; steps - step >= Unroll; step += Unroll)
        sum = add_full_diagonals<Unroll>(sum, step, offset, source, x_at_row);
    if constexpr (Unroll > 1)
        if (step < steps)
            return add_full_batches<Unroll - 1>(sum, step, steps, offset, source, x_at_row);
    return sum;
}

template <int Unroll, class T, class Source>
__device__ T sum_full_diagonals(const int *offsets, int steps, Source source, const T *x_at_row) {
    T sum{};
    source.skip(lane_id());
#pragma unroll 1
    for (int first = 0; first < steps; first += warp_size)
        sum = add_full_batches<Unroll>(sum, 0, min(steps - first, warp_size),
                                       __ldcs(offsets + min(first + lane_id(), steps - 1)), source,
                                       x_at_row);
    return sum;
}

// In the loops below, a lane with no entry at a step loads its neighbour's and drops it. That
// takes fewer instructions than a branch, and the arrays end in slack for it.
template <int Unroll, class T, class Source>
__device__ T sum_diagonals(const Diagonal *diagonals, int steps, Source source, const T *x_at_row) {
    const unsigned own_bit = 1U << lane_id();
    T sum{};
    unsigned next = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step += Unroll) {
        typename Source::Loaded values[Unroll];
        T xs[Unroll];
        bool mine[Unroll];
#pragma unroll
        for (int i = 0; i < Unroll; i++) {
            const int2 diagonal = __ldg(reinterpret_cast<const int2 *>(diagonals + step) + i);
            const unsigned lanes = step + i < steps ? diagonal.y : 0;
            mine[i] = lanes & own_bit;
            values[i] = source.load(next + __popc(lanes & (own_bit - 1)));
            next += __popc(lanes);
            if (mine[i])
                xs[i] = Scalar<T>::read_only(x_at_row + diagonal.x);
        }
#pragma unroll
        for (int i = 0; i < Unroll; i++)
            if (mine[i])
                sum = sum + source.times(values[i], xs[i]);
    }
    return sum;
}

template <int Run, int Unroll, class Code, class T, class Source>
__device__ T sum_entries(const Code *codes, const TileHeader &header, int length, Source source,
                         const T *x) {
    const unsigned earlier_lanes = (1U << lane_id()) - 1;
    T sum{};
    unsigned next = 0;
    unsigned col = header.base;
    int left = length / Run;
#pragma unroll 1
    for (int steps = header.steps; steps > 0; steps -= Unroll, left -= Unroll) {
        typename Source::Loaded values[Unroll][Run] = {};
        T xs[Unroll][Run] = {};
        unsigned loaded[Unroll];
#pragma unroll
        for (int i = 0; i < Unroll; i++) {
            const unsigned lanes = __ballot_sync(all_lanes, i < left);
            const unsigned rank = __popc(lanes & earlier_lanes);
            loaded[i] = __ldcs(codes + (next + rank));
#pragma unroll
            for (int j = 0; j < Run; j++)
                if (Run == 1 || i < left)
                    values[i][j] = source.load(next * Run + j * __popc(lanes) + rank);
            next += __popc(lanes);
        }
#pragma unroll
        for (int i = 0; i < Unroll; i++) {
            col = sizeof(Code) == sizeof(int) ? loaded[i] : col + loaded[i];
#pragma unroll
            for (int j = 0; j < Run; j++)
                if (i < left)
                    xs[i][j] = Scalar<T>::read_only(x + col + j);
        }
#pragma unroll
        for (int i = 0; i < Unroll; i++)
#pragma unroll
            for (int j = 0; j < Run; j++)
                if (Run > 1 || i < left)
                    sum = sum + source.times(values[i][j], xs[i][j]);
    }
    return sum;
}

template <class T, class Source, int Unroll>
__device__ T sum_lane(const SlicedView &a, const TileHeader &header, int row, int length,
                      const T *x) {
    const void *codes = pinned(a.codes + uint64_t{header.codes} * code_unit);
    const auto *steps = static_cast<const uint16_t *>(codes);
    const Source source(a, header);
    if (header.coding == Coding::full_diagonals)
        return sum_full_diagonals<Unroll>(static_cast<const int *>(codes), header.steps, source,
                                          pinned(x + row));
    if (header.coding == Coding::steps)
        return sum_entries<1, Unroll>(steps, header, length, source, x);
    if (header.coding == Coding::diagonals)
        return sum_diagonals<Unroll>(static_cast<const Diagonal *>(codes), header.steps, source,
                                     pinned(x + row));
    if (header.coding == Coding::absolute)
        return sum_entries<1, Unroll>(static_cast<const unsigned *>(codes), header, length, source,
                                      x);
    if (header.coding == Coding::steps_of_2)
        return sum_entries<2, Unroll / 2>(steps, header, length, source, x);
    if (header.coding == Coding::steps_of_3)
        return sum_entries<3, (Unroll + 2) / 3>(steps, header, length, source, x);
    return sum_entries<4, (Unroll + 1) / 4>(steps, header, length, source, x);
}

} // namespace spri
