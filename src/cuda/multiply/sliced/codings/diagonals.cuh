// A Diagonal a step: the lanes that it names have an entry, at their row plus its offset.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

namespace spri {

struct alignas(8) Diagonal {
    int offset;
    unsigned lanes;
};

// Calls visit(step, diagonal, k) for each diagonal of a slice in rising order, where k is the
// lane's entry on it, or -1. Returns their number, giving up once it is over `limit`.
template <class Visit>
__device__ int walk_diagonals(const Lane &lane, int limit, Visit visit) {
    int step = 0;
    for (int k = 0; step <= limit; step++) {
        const int mine = k < lane.length ? lane.col(k) - lane.row : INT32_MAX;
        const int offset = warp_min(mine);
        if (offset == INT32_MAX)
            break;
        visit(step, Diagonal{offset, __ballot_sync(all_lanes, mine == offset)},
              mine == offset ? k : -1);
        k += mine == offset;
    }
    return step;
}

struct Diagonals {
    static constexpr Coding coding = Coding::diagonals;
    static constexpr const char *name = "diagonals";

    __device__ static Fit fit(const CsrTile &tile, int to_beat) {
        if (tile.is_chunk())
            return {};
        // Diagonals that are half empty would cost more in steps than they save in bytes.
        const int most = min(min(2 * tile.longest, tile.entries / fewest_entries),
                             to_beat / int{sizeof(Diagonal)});
        const int diagonals = walk_diagonals(tile.lane, most, [](int, Diagonal, int) {});
        return diagonals <= most ? Fit{diagonals * int{sizeof(Diagonal)}, diagonals} : Fit{};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &header, void *codes,
                                 Move move) {
        int next = 0;
        walk_diagonals(tile.lane, header.steps, [&](int step, Diagonal diagonal, int k) {
            if (lane_id() == 0)
                static_cast<Diagonal *>(codes)[step] = diagonal;
            if (k >= 0)
                move(next + rank_among(diagonal.lanes), tile.lane.entry(k));
            next += __popc(diagonal.lanes);
        });
    }

    // A lane with no entry at a step adds 0 times 0.
    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        constexpr int batch = Shape::batch;
        const auto *diagonals = static_cast<const Diagonal *>(tile.codes);
        const T *x_at_row = in_register(tile.x + tile.row);
        int steps = tile.header.steps;
        constexpr int round = warp_size / batch * batch;
        const unsigned own_bit = 1U << lane_id();
        T sum{};
        unsigned next = 0;
#pragma unroll 1
        for (; steps > 0; steps -= round, diagonals += round) {
            const int2 held = lane_id() < steps
                                  ? __ldcs(reinterpret_cast<const int2 *>(diagonals) + lane_id())
                                  : int2{};
#pragma unroll 1
            for (int step = 0; step < min(steps, round); step += batch) {
                typename Source::Loaded values[batch] = {};
                T xs[batch] = {};
#pragma unroll
                for (int i = 0; i < batch; i++) {
                    const int offset = __shfl_sync(all_lanes, held.x, step + i);
                    const unsigned lanes = __shfl_sync(all_lanes, held.y, step + i);
                    if (lanes & own_bit) {
                        values[i] = source.load(next + __popc(lanes & (own_bit - 1)));
                        xs[i] = x_at(x_at_row, offset);
                    }
                    next += __popc(lanes);
                }
#pragma unroll
                for (int i = 0; i < batch; i++)
                    sum = sum + source.times(values[i], xs[i]);
            }
        }
        return sum;
    }

private:
    // With fewer on average, a diagonal takes more bytes than 16-bit steps would.
    static constexpr int fewest_entries = sizeof(Diagonal) / sizeof(uint16_t);
};

} // namespace spri
