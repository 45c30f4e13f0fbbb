#include "cuda/multiply/patches/column_lists.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"

namespace spri {
namespace {

struct PlainLists {
    const int *columns;
    const int *map;

    // The lane's ith column of a group, less its position. 0 in a group that is not used.
    __device__ int shifted(int64_t group, int i) const {
        const int *first = columns + group * group_columns;
        const int position = i * warp_size + lane_id();
        return *first < 0 ? 0 : (map ? map[first[position]] : first[position]) - position;
    }
};

void measure_groups(const Device &device, PlainLists plain, const Array<ColumnGroup> &groups,
                    int *widths) {
    device.for_each(
        groups.size() * warp_size, [=, groups = groups.data()] __device__(int64_t thread) {
            const int64_t group = thread / warp_size;
            int lowest = INT32_MAX;
            int highest = INT32_MIN;
            for (int i = 0; i < columns_in_a_lane; i++) {
                lowest = min(lowest, plain.shifted(group, i));
                highest = max(highest, plain.shifted(group, i));
            }
            lowest = warp_min(lowest);
            const unsigned span = static_cast<unsigned>(warp_max(highest)) - lowest;
            if (lane_id() > 0)
                return;
            groups[group] = {lowest, 0U + (span > 0) + (span > UINT8_MAX) + (span > UINT16_MAX), 0};
            widths[group] = groups[group].width();
        });
}

void write_groups(const Device &device, PlainLists plain, const Array<ColumnGroup> &groups,
                  const int *starts, char *all_gaps) {
    device.for_each(
        groups.size() * warp_size, [=, groups = groups.data()] __device__(int64_t thread) {
            const int64_t index = thread / warp_size;
            ColumnGroup group = groups[index];
            group.gaps = starts[index];
            char *gaps = all_gaps + size_t{group.gaps} * group_columns;
            for (int i = 0; i < columns_in_a_lane && group.width() > 0; i++) {
                const unsigned gap = static_cast<unsigned>(plain.shifted(index, i)) - group.base;
                const int at = lane_id() * columns_in_a_lane + i;
                if (group.width() == 1)
                    reinterpret_cast<uint8_t *>(gaps)[at] = static_cast<uint8_t>(gap);
                else if (group.width() == 2)
                    reinterpret_cast<uint16_t *>(gaps)[at] = static_cast<uint16_t>(gap);
                else
                    reinterpret_cast<unsigned *>(gaps)[at] = gap;
            }
            __syncwarp();
            if (lane_id() == 0)
                groups[index] = group;
        });
}

} // namespace

ColumnLists::ColumnLists(const Device &device, const Array<int> &plain, int stride, const int *map)
    : groups_(device, plain.size() / group_columns), stride_(stride) {
    const Array<int> starts(device, groups_.size() + 1);
    measure_groups(device, {plain.data(), map}, groups_, starts.data());
    lengths_to_offsets(device, spri_indices_of(starts.data(), false), groups_.size());
    gaps_ =
        Array<char>(device, int64_t{device.read(starts.data() + groups_.size())} * group_columns);
    write_groups(device, {plain.data(), map}, groups_, starts.data(), gaps_.data());
}

} // namespace spri
