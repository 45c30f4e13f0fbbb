// A CSR's items, listed so that the lanes of a warp finish theirs together.
//
// A block works on a *tile*: a stretch of the matrix that holds a fixed amount of work, and whose
// rows share much of their x. Within a tile the items, here called segments, run from the longest
// to the shortest.
#pragma once

#include "cuda/multiply/csr/operands.cuh"

namespace spri {

struct alignas(16) Segment {
    unsigned begin;
    int entries;
    int target;          // as CsrItems::target_of
    int original_target; // the same, for a y in the original order
};

class Segments {
public:
    static bool can_list(const CsrItems &items) {
        return items.a.nnz <= UINT32_MAX && items.count() <= INT32_MAX;
    }

    // Starting a row and storing its sums cost about as much as this many entries.
    static constexpr int work_of_a_row = 4;
    static int64_t work_of(const Csr &a) { return a.nnz + a.rows * work_of_a_row; }

    Segments() = default;
    // `old_of_new` maps the rows, and may have no data.
    Segments(const Device &device, const CsrItems &items, spri_indices old_of_new,
             int64_t tile_work);

    int64_t tiles() const { return std::max<int64_t>(tile_starts_.size() - 1, 0); }
    const int *tile_starts() const { return tile_starts_.data(); }
    const Segment *data() const { return segments_.data(); }
    size_t bytes() const { return segments_.bytes() + tile_starts_.bytes(); }

private:
    Array<Segment> segments_;
    Array<int> tile_starts_;
};

} // namespace spri
