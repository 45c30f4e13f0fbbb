// Adjacent values of a dense row, which one instruction moves.
#pragma once

#include "cuda/multiply/scalar.cuh"
#include "cuda/multiply/streaming.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace spri {

template <class T>
using SumOf = std::conditional_t<sizeof(T) == sizeof(uint16_t), float, T>;

template <class T>
constexpr bool is_real = std::is_floating_point_v<SumOf<T>>;

template <class T>
constexpr int widest_pack = sizeof(uint4) / sizeof(T);

template <class T, int Width>
struct alignas(std::min(Width * sizeof(T), sizeof(uint4))) Pack {
    T at[Width];

    __device__ static Pack load(const void *address) {
        return bit_cast<Pack>(__ldg(static_cast<const WordOf<sizeof(Pack)> *>(address)));
    }

    // A product never reads its result again, so that should leave the cache to x.
    __device__ void store([[maybe_unused]] void *address) const {
#ifdef __CUDA_ARCH__ // the headers that clang-tidy reads lack this store
        __stcs(static_cast<WordOf<sizeof(Pack)> *>(address), bit_cast<WordOf<sizeof(Pack)>>(*this));
#endif
    }

    template <class Other>
    __device__ Pack<Other, Width> as() const {
        Pack<Other, Width> other;
#pragma unroll
        for (int i = 0; i < Width; i++)
            if constexpr (std::is_same_v<T, __nv_bfloat16> && Width > 1) { // one instruction each
                const unsigned pair = bit_cast<Pack<unsigned, Width / 2>>(*this).at[i / 2];
                other.at[i] = __uint_as_float(i % 2 ? pair & 0xffff0000U : pair << 16);
            } else {
                other.at[i] = static_cast<Other>(at[i]);
            }
        return other;
    }
};

// Calls body(T{}) for the type of some dense operands.
template <class Body>
void with_operand(spr_type type, Body body) {
    if (type == SPR_F16)
        body(__half{});
    else if (type == SPR_BF16)
        body(__nv_bfloat16{});
    else
        with_arithmetic(*spri_find_arithmetic(type, type),
                        [&](auto types) { body(OnlyType<decltype(types)>{}); });
}

// Calls body(integral_constant) for the widest pack whose bytes divide `alignment`.
template <class T, int Width = widest_pack<T>, class Body>
void with_pack_width(size_t alignment, Body body) {
    if constexpr (Width > 1)
        if (alignment % (Width * sizeof(T)) != 0)
            return with_pack_width<T, Width / 2>(alignment, body);
    body(std::integral_constant<int, Width>{});
}

// A number that has every power of two by which the rows of an array are aligned.
template <class T>
size_t alignment_of(const void *data, int64_t row_stride) {
    return reinterpret_cast<uintptr_t>(data) | row_stride * sizeof(T);
}

} // namespace spri
