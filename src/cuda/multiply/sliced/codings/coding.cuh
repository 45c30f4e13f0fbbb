// What a coding of columns consists of, and the loops that several of them share.
//
// A coding is a struct with its `coding`, its `name`, and three functions. A whole warp calls each,
// a lane for each list of the tile.
//
//   fit(tile, to_beat)                 whether it suits the tile, and how many bytes it takes
//   write(tile, header, codes, move)   writes the codes, and calls move(slot, entry) for each value
//   sum<Shape>(tile, source)           the lane's sum
//
// A product waits on memory, so each sum issues the loads of a batch of steps before it uses any.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/multiply/sliced/sources.cuh"

namespace spri {

// One lane's entries in the CSR.
struct Lane {
    const int *cols;
    int64_t first;
    int stride;
    int length;
    int row;

    __device__ int64_t entry(int k) const { return first + int64_t{k} * stride; }
    __device__ int col(int k) const { return cols[entry(k)]; }
};

// A tile to encode.
struct CsrTile {
    Lane lane;
    int entries;
    int longest; // of the lanes' lengths
    int lowest_col;
    int cols; // within which windows must end, so 0 rules them out

    __device__ CsrTile(Lane lane, int cols)
        : lane(lane), entries(warp_total(lane.length)), longest(warp_max(lane.length)),
          lowest_col(warp_min(lane.length > 0 ? lane.col(0) : INT32_MAX)), cols(cols) {}

    __device__ bool is_chunk() const { return lane.stride > 1; }
};

// The default is for a coding that does not suit.
struct Fit {
    int bytes = INT32_MAX;
    int steps = 0;
    int windows = 0;
};

// A tile to multiply.
template <class T>
struct CodedTile {
    const void *codes;
    const TileHeader &header;
    int row;    // the lane's
    int length; // of the lane's list
    const T *x;
};

// How many of `lanes` come before this one.
__device__ inline int rank_among(unsigned lanes) {
    return __popc(lanes & ((1U << lane_id()) - 1));
}

// For the codings with a code an entry. At each step all lanes call code_of(column), those with no
// entry for column 0.
template <class Code, class Move, class CodeOf>
__device__ void write_entries(const CsrTile &tile, Code *codes, Move move, CodeOf code_of) {
    const Lane &lane = tile.lane;
    for (int k = 0, next = 0; k < tile.longest; k++) {
        const unsigned lanes = __ballot_sync(all_lanes, k < lane.length);
        const auto code = static_cast<Code>(code_of(k < lane.length ? lane.col(k) : 0));
        if (k < lane.length) {
            codes[next + rank_among(lanes)] = code;
            move(next + rank_among(lanes), lane.entry(k));
        }
        next += __popc(lanes);
    }
}

struct Nothing {
    __device__ void operator()() const {}
};

// The sum for such a coding. All lanes call fetch(code, mine), which gives x if `mine`,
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

} // namespace spri
