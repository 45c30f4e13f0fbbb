// The kernel for an x whose rows fill cache lines. The lanes that span a line share a segment, and
// a warp takes a few segments of like length at a time.
#pragma once

#include "cuda/multiply/csr/segments.cuh"

namespace spri {

constexpr int line_lanes = 128 / sizeof(uint4);
constexpr int segments_in_a_warp = warp_size / line_lanes;

struct SegmentsView {
    const Segment *segments;
    const int *tile_starts;
    unsigned strips; // of columns; a block does one of one tile
    bool in_original_order;
};

// The segments that one warp takes from its block's tile. Warps deal them out to and fro, so that
// the one with the longest of one round gets the shortest of the next.
class WarpSegments {
public:
    __device__ explicit WarpSegments(const SegmentsView &view)
        : view_(view), end_(__ldg(view.tile_starts + blockIdx.x / view.strips + 1)),
          at_(__ldg(view.tile_starts + blockIdx.x / view.strips) + threadIdx.x / line_lanes),
          step_((2 * (blockDim.x / warp_size - threadIdx.x / warp_size) - 1) * segments_in_a_warp) {
    }

    // Past the tile's end, a segment has -1 entries.
    __device__ Segment next() {
        Segment segment{0, -1, 0, 0};
        if (at_ < end_)
            segment =
                bit_cast<Segment>(load_once(reinterpret_cast<const uint4 *>(view_.segments + at_)));
        at_ += step_;
        step_ = 2 * blockDim.x / line_lanes - step_;
        return segment;
    }

private:
    const SegmentsView &view_;
    unsigned end_;
    unsigned at_;
    unsigned step_;
};

// Each of a line's lanes loads one entry and passes it round, so that L1 spends its cycles on x.
template <class T>
struct HeldEntry {
    unsigned col = 0;
    T value{};

    __device__ HeldEntry(const Csr &a, unsigned begin, int entries) {
        const int own = lane_id() % line_lanes;
        if (own >= entries)
            return;
        const auto *values = static_cast<const WordOf<sizeof(T)> *>(a.values.data);
        col = load_once(static_cast<const unsigned *>(a.cols.data) + (begin + own));
        value = values ? bit_cast<T>(load_once(values + (begin + own))) : Scalar<T>::one();
    }
};

// Adds the held entries. This lane's segment has `left` more, and the warp's longest `most_left`.
// Past its last entry, a lane adds 0 times 0.
template <int Batch, class Operand, int Packs, int Width, class Sum, class T>
__device__ void add_held(Pack<Sum, Width> (&sums)[Packs], HeldEntry<T> held, int left,
                         int most_left, const char *const (&xs)[Packs], unsigned row_bytes) {
#pragma unroll
    for (int first = 0; first < line_lanes && first < most_left; first += Batch) {
        Pack<Operand, Width> packs[Batch][Packs] = {};
#pragma unroll
        for (int i = 0; i < Batch; i++) {
            const unsigned col = __shfl_sync(all_lanes, held.col, first + i, line_lanes);
#pragma unroll
            for (int p = 0; p < Packs; p++)
                if (first + i < left)
                    packs[i][p] = Pack<Operand, Width>::load(xs[p] + uint64_t{col} * row_bytes);
        }
#pragma unroll
        for (int i = 0; i < Batch; i++) {
            const T value = Scalar<T>::shuffle(held.value, first + i, line_lanes);
#pragma unroll
            for (int p = 0; p < Packs; p++)
                sums[p].add(value, packs[i][p]);
        }
    }
}

// The loads of x that a lane keeps in flight. Only the lightest lanes have registers for more
// than 4.
template <class T, int Packs>
constexpr int batch_entries = (std::is_same_v<T, float> && Packs == 1 ? 8 : 4) / Packs;

// 1,024 threads on a multiprocessor have 64 registers each. Over two packs need a few more.
template <int Threads, int Packs>
constexpr int resident_blocks = (Packs > 2 ? 896 : 1024) / Threads;

// Whatever a step waits for was asked for a step earlier: the next segment, and the next entries.
template <class Types, int Threads, int Packs>
__global__ void __launch_bounds__(Threads, resident_blocks<Threads, Packs>)
    segment_kernel(const CsrProduct<Types> product, const SegmentsView view) {
    using T = typename Types::Operand;
    using Held = HeldEntry<typename Types::Storage>;
    constexpr int width = widest_pack<T>;
    const int first_col =
        (static_cast<int>(blockIdx.x % view.strips) * Packs * line_lanes + lane_id() % line_lanes) *
        width;
    const char *xs[Packs];
#pragma unroll
    for (int p = 0; p < Packs; p++)
        xs[p] = product.template first_pack<width>(first_col + p * line_lanes * width);
    WarpSegments segments(view);
    Segment now = segments.next();
    Segment next = segments.next();
    Held ahead(product.items.a, now.begin, now.entries);
    for (int longest; (longest = __shfl_sync(all_lanes, now.entries, 0)) >= 0;) {
        const int target = view.in_original_order ? now.original_target : now.target;
        const bool exists = now.entries >= 0;
        Pack<typename Types::Sum, width> sums[Packs] = {};
#pragma unroll 1
        do {
            const Held held = ahead;
            const bool is_last = longest <= line_lanes;
            now.begin += line_lanes;
            ahead = Held(product.items.a, is_last ? next.begin : now.begin,
                         is_last ? next.entries : now.entries - line_lanes);
            add_held<batch_entries<T, Packs>, T>(sums, held, now.entries, longest, xs,
                                                 product.width * sizeof(T));
            now.entries -= line_lanes;
        } while ((longest -= line_lanes) > 0);
        now = next;
        next = segments.next();
#pragma unroll
        for (int p = 0; p < Packs; p++)
            if (const int col = first_col + p * line_lanes * width; exists && col < product.width)
                product.store_aligned(target, col, sums[p]);
    }
}

} // namespace spri
