#include "cuda/core/algorithms.cuh"

#include "cuda/core/memory.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>

namespace spri {
namespace {

// CUB is called once to size its workspace, and again to work.
template <class Algorithm>
void run(const Device &device, const char *doing, Algorithm algorithm) {
    cudaGetLastError(); // CUB would report an old error of the caller's as its own
    size_t bytes = 0;
    device.check(algorithm(nullptr, bytes), doing);
    const Array<char> workspace(device, static_cast<int64_t>(bytes));
    device.check(algorithm(workspace.data(), bytes), doing);
}

template <class Key>
void sort_keys_of(const Device &device, const Key *keys, const void *items, size_t item_size,
                  int64_t count, int bits, Key *sorted_keys, void *sorted_items) {
    const auto sort_pairs = [&](auto item) {
        using Item = decltype(item);
        run(device, "sorting", [&](void *workspace, size_t &bytes) {
            return cub::DeviceRadixSort::SortPairs(
                workspace, bytes, keys, sorted_keys, static_cast<const Item *>(items),
                static_cast<Item *>(sorted_items), count, 0, bits, device.stream);
        });
    };
    if (item_size == sizeof(uint32_t))
        sort_pairs(uint32_t{});
    else if (item_size == sizeof(uint64_t))
        sort_pairs(uint64_t{});
    else
        sort_pairs(uint4{});
}

template <class Number>
void scan(const Device &device, Number *numbers, int64_t count) {
#if CUB_VERSION < 200700 // it would cut the count to 32 bits
    if (count >= INT32_MAX)
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_UNSUPPORTED,
                                "%" PRId64 " entries or rows need a build with CUDA 12.8 or newer",
                                count)};
#endif
    device.fill_bytes(numbers + count, 0, sizeof *numbers);
    run(device, "scanning", [&](void *workspace, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(workspace, bytes, numbers, numbers, count + 1,
                                             device.stream);
    });
}

} // namespace

void sort_by_key(const Device &device, spri_indices keys, const void *items, size_t item_size,
                 int64_t count, int bits, spri_indices sorted_keys, void *sorted_items) {
    if (count == 0 || item_size == 0)
        return;
    bits = std::max(bits, 1);
    if (keys.wide)
        sort_keys_of(device, static_cast<const uint64_t *>(keys.data), items, item_size, count,
                     bits, static_cast<uint64_t *>(sorted_keys.data), sorted_items);
    else
        sort_keys_of(device, static_cast<const uint32_t *>(keys.data), items, item_size, count,
                     bits, static_cast<uint32_t *>(sorted_keys.data), sorted_items);
}

void lengths_to_offsets(const Device &device, spri_indices numbers, int64_t count) {
    if (numbers.wide)
        scan(device, static_cast<int64_t *>(numbers.data), count);
    else
        scan(device, static_cast<int32_t *>(numbers.data), count);
}

} // namespace spri
