// An int32 an entry: its column. This coding suits any tile.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

namespace spri {

struct Columns {
    static constexpr Coding coding = Coding::columns;
    static constexpr const char *name = "32-bit columns";

    __device__ static Fit fit(const CsrTile &tile, int) {
        return {tile.entries * int{sizeof(int)}, tile.longest};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &, void *codes, Move move) {
        write_entries(tile, static_cast<int *>(codes), move, [](int col) { return col; });
    }

    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        return sum_entries<Shape::batch, T>(static_cast<const unsigned *>(tile.codes),
                                            tile.header.steps, tile.length, source,
                                            [x = tile.x](unsigned col, bool mine) {
                                                return mine ? x_at(x, static_cast<int>(col)) : T{};
                                            });
    }
};

} // namespace spri
