// Device-wide sorts and scans. CUB is slow to compile, so one file instantiates it for all.
#pragma once

#include "cuda/core/device.cuh"

namespace spri {

// Sorts items of 4, 8 or 16 bytes, stably, by the low `bits` bits of their keys. With items of 0
// bytes it does nothing.
void sort_by_key(const Device &device, spri_indices keys, const void *items, size_t item_size,
                 int64_t count, int bits, spri_indices sorted_keys, void *sorted_items);

// Turns `count` lengths into offsets, in place, and puts their sum in numbers[count].
void lengths_to_offsets(const Device &device, spri_indices numbers, int64_t count);

} // namespace spri
