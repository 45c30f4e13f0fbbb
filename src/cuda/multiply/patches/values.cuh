// How a patch holds its values. A coding gives the `Element` that it stores for each, and turns
// elements back into values.
#pragma once

#include "cuda/multiply/patches/format.cuh"
#include "cuda/multiply/scalar.cuh"

namespace spri {

// What a count of a patch's values found.
struct ValueCensus {
    int distinct; // over max_distinct if the count was given up
    bool fit_singles;
    int exponent; // the one below the commonest short_exponents in a row
    int outliers; // the values outside those, but for zeros; max_distinct if they cannot be held
};

// Counting more would not fit shared memory, and would seldom save bytes.
constexpr int max_distinct = 4096;

// What most codings have in common.
struct PlainCoding {
    using Code = ItemCode; // the part of it that is stored apart from the value
    static constexpr bool has_dictionary = false;
    static int dictionary_size(ValueCensus) { return 0; }
};

template <class T>
struct PatchStored : PlainCoding {
    static constexpr ValueCoding coding = ValueCoding::stored;
    static constexpr const char *name = "whole values";
    using Element = T;
    static bool suits(ValueCensus) { return true; }
    __device__ static T value_of(Element value, const T *) { return value; }
};

template <class T>
struct PatchSingles : PlainCoding {
    static constexpr ValueCoding coding = ValueCoding::singles;
    static constexpr const char *name = "f32 values";
    using Element = float;
    static bool suits(ValueCensus census) { return census.fit_singles; }
    __device__ static T value_of(Element value, const T *) { return value; }
};

template <class T, class Index>
struct PatchIndexed : PlainCoding {
    static constexpr ValueCoding coding =
        sizeof(Index) == 1 ? ValueCoding::byte_indices : ValueCoding::short_indices;
    static constexpr const char *name = sizeof(Index) == 1 ? "8-bit values" : "16-bit values";
    static constexpr bool has_dictionary = true;
    using Element = Index;
    static bool suits(ValueCensus census) {
        return census.distinct <= std::min(max_distinct, 1 << 8 * sizeof(Index));
    }
    static int dictionary_size(ValueCensus census) { return census.distinct; }
    __device__ static T value_of(Element index, const T *dictionary) { return dictionary[index]; }
};

constexpr int short_exponents = 15;
constexpr int exponent_shift = 20; // in a double's high word
constexpr int double_exponents = 1 << 11;

__device__ inline int exponent_of(double value) {
    return __double2hiint(value) >> exponent_shift & (double_exponents - 1);
}

__device__ inline bool is_outlier(double value, int exponent) {
    return static_cast<unsigned>(exponent_of(value) - exponent - 1) >= short_exponents;
}

// A double keeps 4 bits of its exponent, and lends the other 7 to the item's code, which then needs
// one byte more. Where the 4 are 0, the low word is a byte offset in shared memory, in the
// dictionary.
struct PatchShortExponents {
    static constexpr ValueCoding coding = ValueCoding::short_exponents;
    static constexpr const char *name = "short exponents";
    static constexpr bool has_dictionary = true;
    using Code = uint8_t;
    using Element = uint2;
    static constexpr unsigned code_bits = 0x7f000000, exponent_bits = 0x00f00000;
    static constexpr int most_places = max_places / 2;

    static bool suits(ValueCensus census) { return census.outliers < max_distinct; }
    static int dictionary_size(ValueCensus census) { return census.outliers + 1; }

    __device__ static double value_of(Element stored, unsigned exponent) {
        if ((stored.y & exponent_bits) == 0)
            return *reinterpret_cast<const double *>(dynamic_shared<char>() + stored.x);
        return __hiloint2double(
            static_cast<int>((stored.y & ~code_bits) + (exponent << exponent_shift)),
            static_cast<int>(stored.x));
    }
};

template <class Coding>
constexpr bool lends_bits = std::is_same_v<Coding, PatchShortExponents>;

// For a pattern.
template <class T>
struct PatchOnes : PlainCoding {
    static constexpr ValueCoding coding = ValueCoding::ones;
    static constexpr const char *name = "no values";
    struct Element {};
    static bool suits(ValueCensus census) { return census.distinct == 0; }
};

template <class Coding>
constexpr int element_size = std::is_empty_v<typename Coding::Element>
                                 ? 0
                                 : sizeof(typename Coding::Element);

// Calls visit(Coding{}) for each coding that T has. With pairs, shared memory is too busy to look
// every value up.
#pragma nv_exec_check_disable
template <class T, class Visit>
__host__ __device__ void for_each_value_coding(int run, bool pairs, Visit visit) {
    visit(PatchStored<T>{});
    if constexpr (std::is_same_v<T, double>) {
        visit(PatchSingles<T>{});
        if (run == 1)
            visit(PatchShortExponents{});
    }
    if (pairs)
        return;
    visit(PatchOnes<T>{});
    if constexpr (std::is_floating_point_v<T>) {
        visit(PatchIndexed<T, uint8_t>{});
        visit(PatchIndexed<T, uint16_t>{});
    }
}

// The bytes that each of a patch's items takes in its two arrays.
struct ItemBytes {
    int code;
    int values;
};

template <class T>
__host__ __device__ ItemBytes item_bytes(const Patch &patch, int run) {
    ItemBytes bytes{};
    for_each_value_coding<T>(1, false, [&](auto coding) {
        using Coding = decltype(coding);
        if (patch.coding == Coding::coding)
            bytes = {sizeof(typename Coding::Code), element_size<Coding> * run};
    });
    return bytes;
}

} // namespace spri
