// Loading codes and values, in the layout of `interleaved`.
#pragma once

#include "cuda/multiply/patches/values.cuh"
#include "cuda/multiply/streaming.cuh"

namespace spri {

// A thread's part of a batch of codes or values, as it was loaded.
template <class Element, int Count, bool = std::is_empty_v<Element>>
struct Packed {
    static constexpr int bytes = Count * sizeof(Element);
    using Word = WordOf<word_bytes(bytes)>;
    Word words[bytes / sizeof(Word)];

    // Moves `next` on to the following batch.
    __device__ void load(const char *&next, int threads) {
#pragma unroll
        for (Word &word : words) {
            word = load_once(reinterpret_cast<const Word *>(next));
            next += threads * sizeof(Word);
        }
    }

    __device__ static const char *first_of_thread(const char *start) {
        return start + threadIdx.x * sizeof(Word);
    }

    __device__ Element operator[](int i) const {
        if constexpr (sizeof(Element) < sizeof(unsigned)) {
            unsigned parts[bytes / sizeof(unsigned)];
            memcpy(parts, words, bytes);
            constexpr int in_a_part = sizeof(unsigned) / sizeof(Element);
            return static_cast<Element>(parts[i / in_a_part] >>
                                        i % in_a_part * 8 * sizeof(Element));
        } else {
            Element elements[Count];
            memcpy(elements, words, bytes);
            return elements[i];
        }
    }
};

template <class Element, int Count>
struct Packed<Element, Count, true> {
    static constexpr int bytes = 0;
    __device__ void load(const char *&, int) {}
    __device__ static const char *first_of_thread(const char *) { return nullptr; }
    __device__ Element operator[](int) const { return {}; }
};

// A thread's codes and values of one batch.
template <class Coding, int Run, int Items>
struct Batch {
    using Codes = Packed<typename Coding::Code, Items>;
    using Elements = Packed<typename Coding::Element, Items * Run>;
    static constexpr int bytes = Codes::bytes + Elements::bytes;
    Codes codes;
    Elements elements;

    __device__ unsigned code(int i) const {
        if constexpr (lends_bits<Coding>) {
            unsigned quads[Items / 4];
            memcpy(quads, codes.words, Items);
            constexpr unsigned top_byte_second = 0x70;
            return __byte_perm(quads[i / 4], elements[i].y, top_byte_second | i % 4) & INT16_MAX;
        } else {
            return codes[i];
        }
    }

    template <class T>
    __device__ T value(int i, const T *dictionary, unsigned exponent) const {
        if constexpr (lends_bits<Coding>)
            return Coding::value_of(elements[i], exponent);
        else
            return Coding::value_of(elements[i], dictionary);
    }
};

} // namespace spri
