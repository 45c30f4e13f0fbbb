// An int32 start for each window of columns, then a byte an entry that names a column in them.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

#include <cuda_pipeline_primitives.h>

namespace spri {

constexpr int window_width = 8; // so that a byte names any column of 32 windows, one a lane
constexpr int windowed_columns = warp_size * window_width;

struct Cover {
    int count; // of windows; over 32 if they do not fit
    int start; // of the window that this lane holds; INT32_MAX if none
};

// Covers the tile's columns from the left. No window passes the end of x.
__device__ inline Cover find_windows(const Lane &lane, int cols) {
    Cover cover{cols < window_width ? warp_size + 1 : 0, INT32_MAX};
    for (int k = 0; cover.count <= warp_size; cover.count++) {
        const int lowest = warp_min(k < lane.length ? lane.col(k) : INT32_MAX);
        if (lowest == INT32_MAX)
            break;
        const int start = min(lowest, cols - window_width);
        if (lane_id() == cover.count)
            cover.start = start;
        while (k < lane.length && lane.col(k) - start < window_width)
            k++;
    }
    return cover;
}

__device__ inline uint8_t code_in(Cover cover, int col) {
    int window = 0;
    for (int half = warp_size / 2; half > 0; half /= 2)
        if (__shfl_sync(all_lanes, cover.start, window + half) <= col)
            window += half;
    return static_cast<uint8_t>(window * window_width + col -
                                __shfl_sync(all_lanes, cover.start, window));
}

struct Windows {
    static constexpr Coding coding = Coding::windows;
    static constexpr const char *name = "8-bit windows";

    __device__ static Fit fit(const CsrTile &tile, int to_beat) {
        if (tile.entries >= to_beat)
            return {};
        const int windows = find_windows(tile.lane, tile.cols).count;
        return windows <= warp_size
                   ? Fit{windows * int{sizeof(int)} + tile.entries, tile.longest, windows}
                   : Fit{};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &, void *codes, Move move) {
        const Cover cover = find_windows(tile.lane, tile.cols);
        auto *starts = static_cast<int *>(codes);
        if (lane_id() < cover.count)
            starts[lane_id()] = cover.start;
        write_entries(tile, reinterpret_cast<uint8_t *>(starts + cover.count), move,
                      [cover](int col) { return code_in(cover, col); });
    }

    // Copies the windows of x to shared memory while the first batch loads, so that no load from
    // global memory waits for another.
    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        const auto *starts = static_cast<const int *>(tile.codes);
        const int windows = tile.header.windows;
        const int start = lane_id() < windows ? __ldcs(starts + lane_id()) : 0;
        T *staged = dynamic_shared<T>() + threadIdx.x / warp_size * windowed_columns;
#pragma unroll
        for (int first = 0; first < windowed_columns; first += warp_size) {
            const int window = (first + lane_id()) / window_width;
            const int col = __shfl_sync(all_lanes, start, window) + lane_id() % window_width;
            if (window < windows)
                __pipeline_memcpy_async(staged + first + lane_id(), tile.x + col, sizeof(T));
        }
        __pipeline_commit();
        return sum_entries<Shape::batch, T>(
            reinterpret_cast<const uint8_t *>(starts + windows), tile.header.steps, tile.length,
            source, [staged](unsigned code, bool) { return staged[code]; },
            [] {
                __pipeline_wait_prior(0);
                __syncwarp();
            });
    }
};

} // namespace spri
