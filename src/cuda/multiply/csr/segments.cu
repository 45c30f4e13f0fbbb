#include "cuda/multiply/csr/segments.cuh"

#include "cuda/core/algorithms.cuh"

namespace spri {
namespace {

void list_with_keys(const Device &device, const CsrItems &items, spri_indices old_of_new,
                    int64_t tile_work, int64_t tiles, int length_bits, Segment *segments,
                    spri_indices keys) {
    device.for_each(items.count(), [=] __device__(int64_t item) {
        const spri_range range = items.entries_of(item);
        const int64_t target = items.target_of(item);
        const int64_t row = target < 0 ? items.chunks[item].row : target;
        const int64_t entries = range.end - range.begin;
        const int64_t original =
            target >= 0 && old_of_new.data ? spri_get(old_of_new, row) : target;
        segments[item] = {static_cast<unsigned>(range.begin), static_cast<int>(entries),
                          static_cast<int>(target), static_cast<int>(original)};
        const int64_t tile = (range.begin + row * Segments::work_of_a_row) / tile_work;
        // A row in chunks is no segment, so it sorts past the last tile.
        spri_set(keys, item,
                 entries < 0 ? tiles << length_bits
                             : tile << length_bits | (items.chunk_entries - entries));
    });
}

void find_tile_starts(const Device &device, spri_indices keys, int64_t count, int length_bits,
                      const Array<int> &starts) {
    device.for_each(starts.size(), [=, starts = starts.data()] __device__(int64_t tile) {
        starts[tile] = static_cast<int>(spri_lower_bound(keys, 0, count, tile << length_bits));
    });
}

} // namespace

Segments::Segments(const Device &device, const CsrItems &items, spri_indices old_of_new,
                   int64_t tile_work)
    : segments_(device, items.count()),
      tile_starts_(device, spri_ceil_div(work_of(items.a), tile_work) + 1) {
    const int length_bits = spri_bits_below(items.chunk_entries + 1);
    const int key_bits = length_bits + spri_bits_below(tiles() + 1);
    const Array<Segment> unsorted(device, items.count());
    const IndexArray keys(device, items.count(), key_bits > 31);
    const IndexArray sorted_keys(device, items.count(), key_bits > 31);
    list_with_keys(device, items, old_of_new, tile_work, tiles(), length_bits, unsorted.data(),
                   keys.view());
    sort_by_key(device, keys.view(), unsorted.data(), sizeof(Segment), items.count(), key_bits,
                sorted_keys.view(), segments_.data());
    find_tile_starts(device, sorted_keys.view(), items.count(), length_bits, tile_starts_);
}

} // namespace spri
