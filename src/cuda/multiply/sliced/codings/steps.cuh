// A uint16 an entry: the distance from the lane's previous column, or from the tile's lowest.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

namespace spri {

struct Steps {
    static constexpr Coding coding = Coding::steps;
    static constexpr const char *name = "16-bit steps";

    __device__ static Fit fit(const CsrTile &tile, int to_beat) {
        const int bytes = tile.entries * int{sizeof(uint16_t)};
        bool fits = bytes < to_beat;
        for (int k = 0, previous = tile.lowest_col; k < tile.lane.length && fits; k++) {
            fits = tile.lane.col(k) - previous <= UINT16_MAX;
            previous = tile.lane.col(k);
        }
        return __all_sync(all_lanes, fits) ? Fit{bytes, tile.longest} : Fit{};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &, void *codes, Move move) {
        write_entries(tile, static_cast<uint16_t *>(codes), move,
                      [previous = tile.lowest_col](int col) mutable {
                          const int step = col - previous;
                          previous = col;
                          return step;
                      });
    }

    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        return sum_entries<Shape::batch, T>(
            static_cast<const uint16_t *>(tile.codes), tile.header.steps, tile.length, source,
            [x = tile.x, col = static_cast<unsigned>(tile.header.lowest_col)](unsigned step,
                                                                              bool mine) mutable {
                col += step;
                return mine ? x_at(x, static_cast<int>(col)) : T{};
            });
    }
};

} // namespace spri
