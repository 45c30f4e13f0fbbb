// The lists of columns through which patches copy x to shared memory.
//
// A list is cut into groups, a warp's work each. Most columns of a group follow one another
// closely, so it stores only how far each lies beyond base + its position: in 0, 1, 2 or 4 bytes.
#pragma once

#include "cuda/core/memory.cuh"

namespace spri {

constexpr int columns_in_a_lane = 4;
constexpr int group_columns = columns_in_a_lane * warp_size;

struct alignas(8) ColumnGroup {
    int base;
    uint32_t width_code : 2;
    uint32_t gaps : 30; // where they start, in units of group_columns bytes

    __device__ int width() const { return (1 << width_code) >> 1; }
};

struct ColumnListsView {
    const ColumnGroup *groups; // `stride` for each list, so a block needs no header to find its own
    const char *gaps;
    int stride;
};

// A lane's columns of one group, which are at positions lane, lane + 32 and so on.
class LaneColumns {
public:
    __device__ void load(const char *gaps, ColumnGroup group) {
        const char *start = gaps + size_t{group.gaps} * group_columns;
        if (group.width_code == 1)
            words_.x = __ldg(reinterpret_cast<const unsigned *>(start) + lane_id());
        else if (group.width_code == 2)
            reinterpret_cast<uint2 &>(words_) =
                __ldg(reinterpret_cast<const uint2 *>(start) + lane_id());
        else if (group.width_code == 3)
            words_ = __ldg(reinterpret_cast<const uint4 *>(start) + lane_id());
    }

    // Calls visit(i, column).
    template <class Visit>
    __device__ void for_each(ColumnGroup group, Visit visit) const {
        const uint4 w = words_;
        const auto visit_all = [&](uint4 gaps) {
            const unsigned first = group.base + lane_id();
            visit(0, first + gaps.x);
            visit(1, first + gaps.y + warp_size);
            visit(2, first + gaps.z + 2 * warp_size);
            visit(3, first + gaps.w + 3 * warp_size);
        };
        if (group.width_code == 0)
            visit_all({});
        else if (group.width_code == 1)
            visit_all({w.x & 0xff, w.x >> 8 & 0xff, w.x >> 16 & 0xff, w.x >> 24});
        else if (group.width_code == 2)
            visit_all({w.x & 0xffff, w.x >> 16, w.y & 0xffff, w.y >> 16});
        else
            visit_all(w);
    }

private:
    uint4 words_;
};

class ColumnLists {
public:
    ColumnLists() = default;
    // `plain` has `stride` groups for each list, and those that are not used start with -1. The
    // columns are renumbered by `map`, unless it is null.
    ColumnLists(const Device &device, const Array<int> &plain, int stride, const int *map);

    ColumnListsView view() const { return {groups_.data(), gaps_.data(), stride_}; }
    size_t bytes() const { return groups_.bytes() + gaps_.bytes(); }

private:
    Array<ColumnGroup> groups_;
    Array<char> gaps_;
    int stride_ = 0;
};

} // namespace spri
