// An int32 a step: every lane has an entry, whose column is its row plus that.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

namespace spri {

// The lanes hold a tile's offsets, one each, and pass them round.
template <int Count, class T, class Source>
__device__ T add_full_diagonals(T sum, int step, int offset, Source &source, const T *x_at_row) {
    typename Source::Loaded values[Count];
    T xs[Count];
#pragma unroll
    for (int i = 0; i < Count; i++)
        values[i] = source.load(i * warp_size);
    source.skip(Count * warp_size);
#pragma unroll
    for (int i = 0; i < Count; i++)
        xs[i] = x_at(x_at_row, __shfl_sync(all_lanes, offset, step + i));
#pragma unroll
    for (int i = 0; i < Count; i++)
        sum = sum + source.times(values[i], xs[i]);
    return sum;
}

// One batch of exactly the steps that are left, at most `Most`.
template <int Most, class T, class Source>
__device__ T add_last_diagonals(T sum, int step, int steps, int offset, Source &source,
                                const T *x_at_row) {
    if constexpr (Most == 0)
        return sum;
    else if (steps - step == Most)
        return add_full_diagonals<Most>(sum, step, offset, source, x_at_row);
    else
        return add_last_diagonals<Most - 1>(sum, step, steps, offset, source, x_at_row);
}

struct FullDiagonals {
    static constexpr Coding coding = Coding::full_diagonals;
    static constexpr const char *name = "full diagonals";

    __device__ static Fit fit(const CsrTile &tile, int) {
        const Lane &lane = tile.lane;
        if (tile.is_chunk() || tile.entries == 0 || tile.entries != tile.longest * warp_size)
            return {};
        for (int k = 0; k < tile.longest; k++) {
            const int offset = lane.col(k) - lane.row;
            if (__any_sync(all_lanes, offset != __shfl_sync(all_lanes, offset, 0)))
                return {};
        }
        return {tile.longest * int{sizeof(int)}, tile.longest};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &, void *codes, Move move) {
        for (int k = 0; k < tile.longest; k++) {
            if (lane_id() == 0)
                static_cast<int *>(codes)[k] = tile.lane.col(k) - tile.lane.row;
            move(k * warp_size + lane_id(), tile.lane.entry(k));
        }
    }

    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        constexpr int batch = Shape::full_batch;
        const auto *offsets = static_cast<const int *>(tile.codes);
        const int steps = tile.header.steps;
        const T *x_at_row = in_register(tile.x + tile.row);
        T sum{};
        source.skip(lane_id());
        if (steps <= batch) // so short a tile is bound by its instructions
            return add_last_diagonals<batch>(
                sum, 0, steps, __ldcs(offsets + min(lane_id(), steps - 1)), source, x_at_row);
#pragma unroll 1
        for (int first = 0; first < steps; first += warp_size) {
            const int offset = __ldcs(offsets + min(first + lane_id(), steps - 1));
            const int count = min(steps - first, warp_size);
            int step = 0;
#pragma unroll 1
            for (; count - step > batch; step += batch)
                sum = add_full_diagonals<batch>(sum, step, offset, source, x_at_row);
            sum = add_last_diagonals<batch>(sum, step, count, offset, source, x_at_row);
        }
        return sum;
    }
};

} // namespace spri
