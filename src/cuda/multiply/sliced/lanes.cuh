// One lane's sum over a tile, for each coding of the sliced format.
//
// The product waits on memory, so each loop issues the loads of a batch of steps before it uses
// any.
#pragma once

#include "cuda/multiply/sliced/sources.cuh"

#include <cuda_pipeline_primitives.h>

namespace spri {

// The lanes hold a tile's offsets, one each, and pass them round.
template <int Count, class T, class Source, class X>
__device__ T add_full_diagonals(T sum, int step, int offset, Source &source, X x_at_row) {
    typename Source::Loaded values[Count];
    T xs[Count];
#pragma unroll
    for (int i = 0; i < Count; i++)
        values[i] = source.load(i * warp_size);
    source.skip(Count * warp_size);
#pragma unroll
    for (int i = 0; i < Count; i++)
        xs[i] = x_at_row.at(__shfl_sync(all_lanes, offset, step + i));
#pragma unroll
    for (int i = 0; i < Count; i++)
        sum = sum + source.times(values[i], xs[i]);
    return sum;
}

// One batch of exactly the steps that are left, at most `Most`.
template <int Most, class T, class Source, class X>
__device__ T add_last_diagonals(T sum, int step, int steps, int offset, Source &source,
                                X x_at_row) {
    if constexpr (Most == 0)
        return sum;
    else if (steps - step == Most)
        return add_full_diagonals<Most>(sum, step, offset, source, x_at_row);
    else
        return add_last_diagonals<Most - 1>(sum, step, steps, offset, source, x_at_row);
}

template <int Batch, class T, class Source, class X>
__device__ T sum_full_diagonals(const int *offsets, int steps, Source source, X x_at_row) {
    T sum{};
    source.skip(lane_id());
    if (steps <= Batch) // so short a tile is bound by its instructions
        return add_last_diagonals<Batch>(sum, 0, steps, __ldcs(offsets + min(lane_id(), steps - 1)),
                                         source, x_at_row);
#pragma unroll 1
    for (int first = 0; first < steps; first += warp_size) {
        const int offset = __ldcs(offsets + min(first + lane_id(), steps - 1));
        const int count = min(steps - first, warp_size);
        int step = 0;
#pragma unroll 1
        for (; count - step > Batch; step += Batch)
            sum = add_full_diagonals<Batch>(sum, step, offset, source, x_at_row);
        sum = add_last_diagonals<Batch>(sum, step, count, offset, source, x_at_row);
    }
    return sum;
}

// A lane with no entry at a step adds 0 times 0.
template <int Batch, class T, class Source, class X>
__device__ T sum_diagonals(const Diagonal *diagonals, int steps, Source source, X x_at_row) {
    constexpr int round = warp_size / Batch * Batch;
    const unsigned own_bit = 1U << lane_id();
    T sum{};
    unsigned next = 0;
#pragma unroll 1
    for (; steps > 0; steps -= round, diagonals += round) {
        const int2 held = lane_id() < steps
                              ? __ldcs(reinterpret_cast<const int2 *>(diagonals) + lane_id())
                              : int2{};
#pragma unroll 1
        for (int step = 0; step < min(steps, round); step += Batch) {
            typename Source::Loaded values[Batch] = {};
            T xs[Batch] = {};
#pragma unroll
            for (int i = 0; i < Batch; i++) {
                const int offset = __shfl_sync(all_lanes, held.x, step + i);
                const unsigned lanes = __shfl_sync(all_lanes, held.y, step + i);
                if (lanes & own_bit) {
                    values[i] = source.load(next + __popc(lanes & (own_bit - 1)));
                    xs[i] = x_at_row.at(offset);
                }
                next += __popc(lanes);
            }
#pragma unroll
            for (int i = 0; i < Batch; i++)
                sum = sum + source.times(values[i], xs[i]);
        }
    }
    return sum;
}

struct Nothing {
    __device__ void operator()() const {}
};

// For the codings with a code an entry. All lanes call fetch(code, mine), which gives x if `mine`,
// and before each batch of those, ready().
// A lane with no entry at a step loads its neighbour's and drops it. That takes fewer instructions
// than a branch, and the arrays end in slack for it.
template <int Batch, class T, class Code, class Source, class Fetch, class Ready = Nothing>
__device__ T sum_entries(const Code *codes, int steps, int left, Source source, Fetch fetch,
                         Ready ready = {}) {
    const unsigned earlier_lanes = (1U << lane_id()) - 1;
    T sum{};
    unsigned next = 0;
#pragma unroll 1
    for (; steps > 0; steps -= Batch, left -= Batch) {
        typename Source::Loaded values[Batch];
        unsigned loaded[Batch];
        T xs[Batch];
#pragma unroll
        for (int i = 0; i < Batch; i++) {
            const unsigned lanes = __ballot_sync(all_lanes, i < left);
            const unsigned slot = next + __popc(lanes & earlier_lanes);
            loaded[i] = __ldcs(codes + slot);
            values[i] = source.load(slot);
            next += __popc(lanes);
        }
        ready();
#pragma unroll
        for (int i = 0; i < Batch; i++)
            xs[i] = fetch(loaded[i], i < left);
#pragma unroll
        for (int i = 0; i < Batch; i++)
            if (i < left)
                sum = sum + source.times(values[i], xs[i]);
    }
    return sum;
}

template <int Run, int Batch, class T, class Source, class X>
__device__ T sum_runs(const unsigned *codes, const TileHeader &header, int length, Source source,
                      X x) {
    const unsigned earlier_lanes = (1U << lane_id()) - 1;
    const unsigned leaders = __ldg(codes);
    const auto *steps = reinterpret_cast<const uint16_t *>(codes + 1);
    T sum{};
    unsigned next = 0;
    unsigned col = header.base;
    int left = length / Run;
#pragma unroll 1
    for (int runs = header.steps; runs > 0; runs -= Batch, left -= Batch) {
        typename Source::Loaded values[Batch][Run] = {};
        T xs[Batch][Run] = {};
        unsigned lanes[Batch];
#pragma unroll
        for (int i = 0; i < Batch; i++) {
            lanes[i] = __ballot_sync(all_lanes, i < left);
#pragma unroll
            for (int j = 0; j < Run; j++)
                if (i < left)
                    values[i][j] =
                        source.load(next + j * __popc(lanes[i]) + __popc(lanes[i] & earlier_lanes));
            next += Run * __popc(lanes[i]);
        }
#pragma unroll
        for (int i = 0; i < Batch; i++) {
            const unsigned coded = lanes[i] & leaders;
            col += __ldg(steps + __popc(coded & (2 * earlier_lanes + 1)) - 1);
            steps += __popc(coded);
#pragma unroll
            for (int j = 0; j < Run; j++)
                if (i < left)
                    xs[i][j] = x.from(static_cast<int>(col)).at(j);
        }
#pragma unroll
        for (int i = 0; i < Batch; i++)
#pragma unroll
            for (int j = 0; j < Run; j++)
                sum = sum + source.times(values[i][j], xs[i][j]);
    }
    return sum;
}

constexpr int windowed_columns = warp_size * window_width;

// Copies the windows of x to shared memory while the first batch loads, so that no load from
// global memory waits for another.
template <int Batch, class T, class Source>
__device__ T sum_windows(const uint8_t *codes, int start, const TileHeader &header, int length,
                         Source source, PlainX<T> x) {
    T *staged = dynamic_shared<T>() + threadIdx.x / warp_size * windowed_columns;
#pragma unroll
    for (int first = 0; first < windowed_columns; first += warp_size) {
        const int window = (first + lane_id()) / window_width;
        const int col = __shfl_sync(all_lanes, start, window) + lane_id() % window_width;
        if (window < header.base)
            __pipeline_memcpy_async(staged + first + lane_id(), x.x + col, sizeof(T));
    }
    __pipeline_commit();
    return sum_entries<Batch, T>(
        codes, header.steps, length, source, [staged](unsigned code, bool) { return staged[code]; },
        [] {
            __pipeline_wait_prior(0);
            __syncwarp();
        });
}

// Any coding but full diagonals. `Shape` gives the entries that a lane loads at once.
template <class Shape, class T, class Source, class X>
__device__ T sum_lane(const void *codes, const TileHeader &header, int row, int length,
                      Source source, X x) {
    const auto *numbers = static_cast<const int *>(codes);

    if (header.coding == Coding::windows)
        return sum_windows<Shape::batch, T>(
            reinterpret_cast<const uint8_t *>(numbers + header.base),
            lane_id() < header.base ? __ldcs(numbers + lane_id()) : 0, header, length, source, x);
    if (header.coding == Coding::diagonals)
        return sum_diagonals<Shape::batch, T>(static_cast<const Diagonal *>(codes), header.steps,
                                              source, x.from(row));
    if (header.coding == Coding::steps)
        return sum_entries<Shape::batch, T>(
            static_cast<const uint16_t *>(codes), header.steps, length, source,
            [x, col = static_cast<unsigned>(header.base)](unsigned step, bool mine) mutable {
                col += step;
                return mine ? x.at(static_cast<int>(col)) : T{};
            });
    const auto *words = static_cast<const unsigned *>(codes);
    if (header.coding == Coding::absolute)
        return sum_entries<Shape::batch, T>(
            words, header.steps, length, source,
            [x](unsigned col, bool mine) { return mine ? x.at(static_cast<int>(col)) : T{}; });
    if (header.coding == Coding::runs_of_3)
        return sum_runs<3, Shape::run_batch / 3, T>(words, header, length, source, x);
    if (header.coding == Coding::runs_of_2)
        return sum_runs<2, Shape::run_batch / 2, T>(words, header, length, source, x);
    return sum_runs<4, Shape::run_batch / 4, T>(words, header, length, source, x);
}

} // namespace spri
