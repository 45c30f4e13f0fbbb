// The kernels that write patches: a block a patch.
#pragma once

#include "cuda/multiply/patches/census.cuh"

namespace spri {

// They wait on memory and on barriers, so they take as many threads as a multiprocessor can hold.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int resident_encoders = 2;
#else
constexpr int resident_encoders = 1;
#endif

// The position of the jth element of a slot's `run`, among those of `size` bytes.
__device__ inline int element_at(const Patch &patch, const Slot &slot, int j, int run, int size) {
    return interleaved(patch, slot.thread, slot.batch, slot.i * run + j, patch.batch * run, size);
}

template <class Element>
__device__ Element &element_in(char *array, const Patch &patch, const Slot &slot, int j = 0,
                               int run = 1) {
    return reinterpret_cast<Element *>(array)[element_at(patch, slot, j, run, sizeof(Element))];
}

__device__ inline void store_code(const Patch &patch, const Slot &slot, unsigned code) {
    if (patch.coding != ValueCoding::short_exponents) {
        element_in<ItemCode>(patch.codes, patch, slot) = static_cast<ItemCode>(code);
        return;
    }
    element_in<uint8_t>(patch.codes, patch, slot) = static_cast<uint8_t>(code);
    element_in<uint2>(patch.values, patch, slot) = {0, code << 16 & PatchShortExponents::code_bits};
}

// `lists` may be null.
static __global__ void __launch_bounds__(max_patch_threads, resident_encoders)
    write_codes_kernel(Items items, const Cut *cuts, const Patch *patches, int threads, int *lists,
                       int stride, uint16_t *first_rows) {
    __shared__ int counter;
    const Patch patch = patches[blockIdx.x];
    const Stretch stretch(items, cuts, patch.stretch);
    const int run = items.run;
    BlockSet<unsigned> set(patch.columns, &counter);
    stretch.collect_columns(set);
    const unsigned *sorted = set.sort();
    for (int i = static_cast<int>(threadIdx.x); lists && i < stride * group_columns;
         i += blockDim.x) {
        const int at = min(i, patch.columns * run - 1);
        lists[size_t{blockIdx.x} * stride * group_columns + i] =
            i >= patch.groups * group_columns ? -1

                                              : static_cast<int>(sorted[at / run] + at % run);
    }

    if (const auto thread = static_cast<int>(threadIdx.x); thread < threads) {
        const int row =
            stretch.row_of(stretch.first.item + min(thread, patch.threads) * patch.share);
        first_rows[size_t{blockIdx.x} * threads + thread] =
            static_cast<uint16_t>(row - patch.first_row);
    }
    const SharedLayout layout(patch.groups, patch.rows, run, items.pairs, items.value_size);
    stretch.for_each_slot(patch, [&](const Slot &slot) {
        unsigned index = layout.zeros;
        if (slot.entry >= 0) {
            const unsigned col = items.col(slot.entry);
            index = stretch.owns(col) ? col - patch.first_row : layout.first_listed + set.rank(col);
        }
        index += slot.pair >= 0 ? layout.first_mirror : 0;
        store_code(patch, slot,
                   place_of_x(index, items.value_size, run, items.pairs) << 1 | slot.ends_row);
    });
}

// Calls store(element, value) for each of the patch's values.
template <class Element, class T, class Store>
__device__ void for_each_element(const Stretch &stretch, const Patch &patch, Store store) {
    const int run = stretch.items.run;
    stretch.for_each_slot(patch, [&](const Slot &slot) {
        for (int j = 0; j < run; j++)
            store(element_in<Element>(patch.values, patch, slot, j, run),
                  value_at<T>(stretch.items.a.values, slot.entry < 0 ? -1 : slot.entry + j));
    });
}

template <class Coding, class T>
__device__ void write_with_dictionary(const Stretch &stretch, const Patch &patch, int *counter) {
    using Element = typename Coding::Element;
    const int run = stretch.items.run;
    const auto is_listed = [&](T value) {
        return !lends_bits<Coding> || is_outlier(value, patch.exponent);
    };
    BlockSet<BitsOf<T>> set(patch.distinct, counter);
    collect_values<T>(stretch, set, is_listed);
    const unsigned count = set.count();
    const BitsOf<T> *sorted = set.sort();
    auto *dictionary =
        reinterpret_cast<BitsOf<T> *>(patch.values + patch.items() * run * sizeof(Element));
    for (unsigned index = threadIdx.x; index < patch.distinct; index += blockDim.x)
        dictionary[index] = index < count ? sorted[index] : 0;
    const SharedLayout layout(patch.groups, patch.rows, run, stretch.items.pairs, sizeof(T));
    for_each_element<Element, T>(stretch, patch, [&](Element &element, T value) {
        const unsigned index = is_listed(value) ? set.rank(bit_cast<BitsOf<T>>(value)) : 0;
        if constexpr (lends_bits<Coding>) {
            const auto bits = bit_cast<uint2>(value);
            const unsigned code = element.y & Coding::code_bits;
            element = is_listed(value)
                          ? uint2{(layout.dictionary + index) * unsigned{sizeof(T)}, code}
                          : uint2{bits.x, (bits.y - (patch.exponent << exponent_shift)) | code};
        } else {
            element = static_cast<Element>(index);
        }
    });
}

template <class T>
__global__ void __launch_bounds__(max_patch_threads, resident_encoders)
    write_values_kernel(Items items, const Cut *cuts, const Patch *patches) {
    __shared__ int counter;
    const Patch patch = patches[blockIdx.x];
    const Stretch stretch(items, cuts, patch.stretch);
    for_each_value_coding<T>(1, false, [&](auto coding) {
        using Coding = decltype(coding);
        using Element = typename Coding::Element;
        if (patch.coding != Coding::coding)
            return;
        if constexpr (Coding::has_dictionary)
            write_with_dictionary<Coding, T>(stretch, patch, &counter);
        else if constexpr (element_size<Coding> != 0)
            for_each_element<Element, T>(stretch, patch, [](Element &element, T value) {
                element = static_cast<Element>(value);
            });
    });
}

// `items` has positions for values. Notes the position of each value of `value_size` bytes, and of
// each image. `mirrors` may be null.
static __global__ void __launch_bounds__(max_patch_threads, resident_encoders)
    write_sources_kernel(Items items, const Cut *cuts, const Patch *patches, int value_size,
                         int *sources, int *mirrors) {
    const Patch patch = patches[blockIdx.x];
    const Stretch stretch(items, cuts, patch.stretch);
    const int64_t first = (patch.values - patches->values) / value_size;
    const auto *positions = static_cast<const int *>(items.a.values.data);
    stretch.for_each_slot(patch, [&](const Slot &slot) {
        for (int j = 0; j < items.run && slot.entry >= 0; j++)
            sources[first + element_at(patch, slot, j, items.run, value_size)] =
                positions[slot.entry + j];
        if (slot.pair >= 0)
            mirrors[first + element_at(patch, slot, 0, 1, value_size)] = positions[items.entry_at(
                static_cast<int>(items.col(slot.entry)), stretch.row_of(slot.pair))];
    });
}

} // namespace spri
