// How a patch holds its values. A coding gives the `Element` that it stores for each, and turns
// values into elements and back.
#pragma once

#include "cuda/multiply/patches/format.cuh"
#include "cuda/multiply/scalar.cuh"

namespace spri {

// What a count of a patch's values found.
struct ValueCensus {
    int distinct; // over max_distinct if the count was given up
    bool fit_singles;
};

// Counting more would not fit shared memory, and would seldom save bytes.
constexpr int max_distinct = 4096;

template <class T>
struct PatchStored {
    static constexpr ValueCoding coding = ValueCoding::stored;
    static constexpr const char *name = "whole values";
    static constexpr bool has_dictionary = false;
    using Element = T;
    static bool suits(ValueCensus) { return true; }
    __device__ static T value_of(Element value, const T *) { return value; }
};

template <class T>
struct PatchSingles {
    static constexpr ValueCoding coding = ValueCoding::singles;
    static constexpr const char *name = "f32 values";
    static constexpr bool has_dictionary = false;
    using Element = float;
    static bool suits(ValueCensus census) { return census.fit_singles; }
    __device__ static T value_of(Element value, const T *) { return value; }
};

template <class T, class Index>
struct PatchIndexed {
    static constexpr ValueCoding coding =
        sizeof(Index) == 1 ? ValueCoding::byte_indices : ValueCoding::short_indices;
    static constexpr const char *name = sizeof(Index) == 1 ? "8-bit values" : "16-bit values";
    static constexpr bool has_dictionary = true;
    using Element = Index;
    static bool suits(ValueCensus census) {
        return census.distinct <= std::min(max_distinct, 1 << 8 * sizeof(Index));
    }
    __device__ static T value_of(Element index, const T *dictionary) { return dictionary[index]; }
};

// For a pattern.
template <class T>
struct PatchOnes {
    static constexpr ValueCoding coding = ValueCoding::ones;
    static constexpr const char *name = "no values";
    static constexpr bool has_dictionary = false;
    struct Element {};
    static bool suits(ValueCensus census) { return census.distinct == 0; }
};

template <class Coding>
constexpr int element_size = std::is_empty_v<typename Coding::Element>
                                 ? 0
                                 : sizeof(typename Coding::Element);

// Calls visit(Coding{}) for each coding that T has.
#pragma nv_exec_check_disable
template <class T, class Visit>
__host__ __device__ void for_each_value_coding(Visit visit) {
    visit(PatchStored<T>{});
    visit(PatchOnes<T>{});
    if constexpr (std::is_same_v<T, double>)
        visit(PatchSingles<T>{});
    if constexpr (std::is_floating_point_v<T>) {
        visit(PatchIndexed<T, uint8_t>{});
        visit(PatchIndexed<T, uint16_t>{});
    }
}

// The bytes before a patch's dictionary.
__host__ __device__ inline int64_t element_bytes(const Patch &patch, int run, int element_size) {
    return patch.items(run) * run * element_size;
}

} // namespace spri
