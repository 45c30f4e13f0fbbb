// For lists that consist of runs of adjacent columns, as with several unknowns a node. First comes
// a mask of the *leaders*, the lanes whose columns differ from those of the lane before. Then, for
// those lanes only, a uint16 for each run: its distance from the previous one.
#pragma once

#include "cuda/multiply/sliced/codings/coding.cuh"

namespace spri {

__device__ inline unsigned find_leaders(const Lane &lane) {
    const int64_t first_before = __shfl_up_sync(all_lanes, lane.first, 1);
    bool repeats = __shfl_up_sync(all_lanes, lane.length, 1) == lane.length && lane_id() > 0;
    for (int k = 0; repeats && k < lane.length; k++)
        repeats = lane.col(k) == lane.cols[first_before + int64_t{k} * lane.stride];
    return __ballot_sync(all_lanes, !repeats);
}

template <int Run>
struct Runs {
    __device__ static Fit fit(const CsrTile &tile, int) {
        const Lane &lane = tile.lane;
        bool fits = __all_sync(all_lanes, lane.length % Run == 0);
        for (int k = 0, previous = tile.lowest_col; k < lane.length && fits; k += Run) {
            fits = lane.col(k) - previous <= UINT16_MAX &&
                   lane.col(k + Run - 1) - lane.col(k) == Run - 1;
            previous = lane.col(k);
        }
        if (!__all_sync(all_lanes, fits))
            return {};
        const int coded = warp_total((find_leaders(lane) >> lane_id()) & 1 ? lane.length / Run : 0);
        return {int{sizeof(unsigned)} + coded * int{sizeof(uint16_t)}, tile.longest / Run};
    }

    template <class Move>
    __device__ static void write(const CsrTile &tile, const TileHeader &, void *codes, Move move) {
        const Lane &lane = tile.lane;
        const unsigned leaders = find_leaders(lane);
        auto *mask = static_cast<unsigned *>(codes);
        if (lane_id() == 0)
            *mask = leaders;
        auto *steps = reinterpret_cast<uint16_t *>(mask + 1);
        for (int k = 0, next = 0, previous = tile.lowest_col; k < tile.longest; k += Run) {
            const unsigned lanes = __ballot_sync(all_lanes, k < lane.length);
            if (k < lane.length) {
                if ((leaders >> lane_id()) & 1)
                    steps[rank_among(lanes & leaders)] =
                        static_cast<uint16_t>(lane.col(k) - previous);
                previous = lane.col(k);
                for (int i = 0; i < Run; i++)
                    move(next + i * __popc(lanes) + rank_among(lanes), lane.entry(k + i));
            }
            steps += __popc(lanes & leaders);
            next += Run * __popc(lanes);
        }
    }

    template <class Shape, class T, class Source>
    __device__ static T sum(const CodedTile<T> &tile, Source source) {
        constexpr int batch = Shape::run_batch / Run;
        const auto *codes = static_cast<const unsigned *>(tile.codes);
        const unsigned earlier_lanes = (1U << lane_id()) - 1;
        const unsigned leaders = __ldg(codes);
        const auto *steps = reinterpret_cast<const uint16_t *>(codes + 1);
        T sum{};
        unsigned next = 0;
        unsigned col = tile.header.lowest_col;
        int left = tile.length / Run;
#pragma unroll 1
        for (int runs = tile.header.steps; runs > 0; runs -= batch, left -= batch) {
            typename Source::Loaded values[batch][Run] = {};
            T xs[batch][Run] = {};
            unsigned lanes[batch];
#pragma unroll
            for (int i = 0; i < batch; i++) {
                lanes[i] = __ballot_sync(all_lanes, i < left);
#pragma unroll
                for (int j = 0; j < Run; j++)
                    if (i < left)
                        values[i][j] = source.load(next + j * __popc(lanes[i]) +
                                                   __popc(lanes[i] & earlier_lanes));
                next += Run * __popc(lanes[i]);
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                const unsigned coded = lanes[i] & leaders;
                col += __ldg(steps + __popc(coded & (2 * earlier_lanes + 1)) - 1);
                steps += __popc(coded);
#pragma unroll
                for (int j = 0; j < Run; j++)
                    if (i < left)
                        xs[i][j] = x_at(in_register(tile.x + static_cast<int>(col)), j);
            }
#pragma unroll
            for (int i = 0; i < batch; i++)
#pragma unroll
                for (int j = 0; j < Run; j++)
                    sum = sum + source.times(values[i][j], xs[i][j]);
        }
        return sum;
    }
};

struct RunsOf2 : Runs<2> {
    static constexpr Coding coding = Coding::runs_of_2;
    static constexpr const char *name = "runs of 2";
};

struct RunsOf3 : Runs<3> {
    static constexpr Coding coding = Coding::runs_of_3;
    static constexpr const char *name = "runs of 3";
};

struct RunsOf4 : Runs<4> {
    static constexpr Coding coding = Coding::runs_of_4;
    static constexpr const char *name = "runs of 4";
};

} // namespace spri
