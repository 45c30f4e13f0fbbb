// The kernels that write patches: a block a patch.
#pragma once

#include "cuda/multiply/patches/block_set.cuh"
#include "cuda/multiply/patches/cut.cuh"
#include "cuda/multiply/patches/values.cuh"

namespace spri {

// The entries and items of the block's patch.
struct Stretch {
    Items items;
    Cut first;
    Cut next;

    __device__ Stretch(const Items &items, const Cut *cuts)
        : items(items), first(cuts[blockIdx.x]), next(cuts[blockIdx.x + 1]) {}

    __device__ int row_of(int item) const {
        return items.row_of(item, first.row, next.row - !next.splits_row);
    }

    // Calls visit(thread, batch, i, entry, ends_row) for the ith item of each thread's part of each
    // batch. `entry` is -1 for an empty row, and in the padding after the last row.
    template <class Visit>
    __device__ void for_each_item(const Patch &patch, Visit visit) const {
        const int count = batch_items(items.run);
        for (int part = static_cast<int>(threadIdx.x); part < patch.threads * patch.batches;
             part += static_cast<int>(blockDim.x)) {
            const int thread = part / patch.batches;
            const int batch = part % patch.batches;
            int item = first.item + part * count;
            int row = row_of(item);
            for (int i = 0; i < count; i++, item++) {
                const bool is_padding = item >= next.item;
                const bool is_empty = is_padding || items.a.length(row) == 0;
                const bool ends = !is_padding && item + 1 == min(items.starts[row + 1], next.item);
                visit(thread, batch, i, is_empty ? -1 : items.entry_of(item, row), ends);
                row += ends;
            }
        }
    }
};

static __global__ void __launch_bounds__(max_patch_threads)
    write_codes_kernel(Items items, const Cut *cuts, const Patch *patches, int threads,
                       size_t value_size, int *lists, int stride, uint16_t *first_rows,
                       char *all_codes) {
    __shared__ int counter;
    const Stretch stretch(items, cuts);
    const Patch patch = patches[blockIdx.x];
    const int run = items.run;
    BlockSet<unsigned> set(patch.columns, &counter);
    for (int64_t k = stretch.first.entry + threadIdx.x * run; k < stretch.next.entry;
         k += blockDim.x * run)
        set.insert(items.col(static_cast<int>(k)));
    const unsigned *sorted = set.sort();
    int *list = lists + size_t{blockIdx.x} * stride * group_columns;
    for (int i = static_cast<int>(threadIdx.x); i < stride * group_columns; i += blockDim.x) {
        if (i >= patch.groups * group_columns) {
            list[i] = -1;
            continue;
        }
        const int at = min(i, patch.columns * run - 1);
        list[i] = static_cast<int>(sorted[at / run] + at % run);
    }

    if (const auto thread = static_cast<int>(threadIdx.x); thread < threads) {
        const int share = patch.batches * batch_items(run);
        const int row = stretch.row_of(stretch.first.item + min(thread, patch.threads) * share);
        first_rows[size_t{blockIdx.x} * threads + thread] =
            static_cast<uint16_t>(row - patch.first_row);
    }
    const unsigned zeros = SharedLayout(patch.groups, patch.rows, run, value_size).zeros;
    auto *codes = reinterpret_cast<ItemCode *>(all_codes + uint64_t{patch.codes} * patch_unit);
    stretch.for_each_item(patch, [&](int thread, int batch, int i, int entry, bool ends_row) {
        const unsigned index = entry < 0 ? zeros : set.rank(items.col(entry));
        codes[interleaved(patch, thread, batch, i, batch_items(run), sizeof(ItemCode))] =
            static_cast<ItemCode>(place_of_x(index, run, value_size) << 1 | ends_row);
    });
}

// Stores element_of(entry) for each entry, and element_of(-1) where there is none. They are laid
// out for elements of `size` bytes.
template <class Element, class ElementOf>
__device__ void write_elements(const Stretch &stretch, const Patch &patch, int size,
                               Element *elements, ElementOf element_of) {
    const int run = stretch.items.run;
    stretch.for_each_item(patch, [&](int thread, int batch, int i, int entry, bool) {
        for (int j = 0; j < run; j++)
            elements[interleaved(patch, thread, batch, i * run + j, batch_items(run) * run, size)] =
                element_of(entry < 0 ? -1 : entry + j);
    });
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

// Zero for entry -1.
template <class T>
__device__ T value_at(Values values, int64_t entry) {
    if (entry < 0)
        return T{};
    if constexpr (std::is_same_v<T, double>)
        if (values.size == sizeof(float))
            return static_cast<const float *>(values.data)[entry];
    return Scalar<T>::load(static_cast<const typename Scalar<T>::Part *>(values.data), entry);
}

// The set always has zero, for empty rows and padding.
template <class T>
__device__ void collect_values(const Stretch &stretch, BlockSet<BitsOf<T>> &set) {
    int64_t k = stretch.first.entry + int64_t{threadIdx.x};
    for (bool fits = set.insert(0); fits && k < stretch.next.entry; k += blockDim.x)
        fits = set.insert(bit_cast<BitsOf<T>>(value_at<T>(stretch.items.a.values, k)));
}

template <class T>
__global__ void __launch_bounds__(max_patch_threads)
    count_values_kernel(Items items, const Cut *cuts, int limit, ValueCensus *censuses) {
    __shared__ int counter;
    const Stretch stretch(items, cuts);
    BlockSet<BitsOf<T>> set(limit, &counter);
    collect_values<T>(stretch, set);
    const int distinct = set.count();
    bool fit_singles = std::is_same_v<T, double>;
    for (int64_t k = stretch.first.entry + int64_t{threadIdx.x};
         fit_singles && k < stretch.next.entry; k += blockDim.x) {
        const T value = value_at<T>(items.a.values, k);
        fit_singles = static_cast<float>(value) == value;
    }
    fit_singles = __syncthreads_and(fit_singles);
    if (threadIdx.x == 0)
        censuses[blockIdx.x] = {distinct > limit ? max_distinct + 1 : distinct, fit_singles};
}

template <class Coding, class T>
__device__ void write_values(const Stretch &stretch, const Patch &patch, char *values,
                             int *counter) {
    using Element = typename Coding::Element;
    const auto write = [&](auto encode) {
        write_elements(
            stretch, patch, sizeof(Element), reinterpret_cast<Element *>(values), [&](int entry) {
                return static_cast<Element>(encode(value_at<T>(stretch.items.a.values, entry)));
            });
    };
    if constexpr (Coding::has_dictionary) {
        BlockSet<BitsOf<T>> set(patch.distinct, counter);
        collect_values<T>(stretch, set);
        const BitsOf<T> *sorted = set.sort();
        auto *dictionary = reinterpret_cast<BitsOf<T> *>(
            values + element_bytes(patch, stretch.items.run, sizeof(Element)));
        for (unsigned index = threadIdx.x; index < patch.distinct; index += blockDim.x)
            dictionary[index] = sorted[index];
        write([&](T value) { return set.rank(bit_cast<BitsOf<T>>(value)); });
    } else if constexpr (element_size<Coding> > 0) {
        write([](T value) { return value; });
    }
}

template <class T>
__global__ void __launch_bounds__(max_patch_threads)
    write_values_kernel(Items items, const Cut *cuts, const Patch *patches, char *values) {
    __shared__ int counter;
    const Stretch stretch(items, cuts);
    const Patch patch = patches[blockIdx.x];
    for_each_value_coding<T>([&](auto coding) {
        if (patch.coding == coding.coding)
            write_values<decltype(coding), T>(
                stretch, patch, values + uint64_t{patch.values} * patch_unit, &counter);
    });
}

// `items` has positions for values. Notes the position of each value of `value_size` bytes.
static __global__ void __launch_bounds__(max_patch_threads)
    write_sources_kernel(Items items, const Cut *cuts, const Patch *patches, int value_size,
                         int *sources) {
    const Patch patch = patches[blockIdx.x];
    const auto *positions = static_cast<const int *>(items.a.values.data);
    write_elements(Stretch(items, cuts), patch, value_size,
                   sources + uint64_t{patch.values} * patch_unit / value_size,
                   [&](int entry) { return entry < 0 ? -1 : positions[entry]; });
}

} // namespace spri
