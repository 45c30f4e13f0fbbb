// Arithmetic on the four floating-point types.
#pragma once

#include "cuda/core/memory.cuh"
#include "multiply/kernels.h"

#include <tuple>

namespace spri {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real real;
    Real imag;
};

template <class Real>
__device__ Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
    return {a.real + b.real, a.imag + b.imag};
}

template <class Real>
__device__ Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
    return {a.real - b.real, a.imag - b.imag};
}

template <class T>
__device__ T conjugated(T value, bool conjugates) {
    if constexpr (!std::is_floating_point_v<T>)
        value.imag = conjugates ? -value.imag : value.imag;
    return value;
}

template <class Real>
__device__ Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// What differs between real and complex types.
template <class T>
struct Scalar {
    using Part = T;
    static T from(spr_complex z) { return static_cast<T>(z.real); }
    __device__ static T one() { return 1; }
    __device__ static T load(const Part *parts, int64_t at) { return parts[at]; }
    __device__ static void store(Part *parts, int64_t at, T value) { parts[at] = value; }
    __device__ static T stream(const T *address) { return __ldcs(address); }
    __device__ static T read_only(const T *address) { return __ldg(address); }
    __device__ static T shuffle_xor(T value, int mask) {
        return __shfl_xor_sync(all_lanes, value, mask);
    }
    __device__ static T shuffle_up(T value, int lanes) {
        return __shfl_up_sync(all_lanes, value, lanes);
    }
};

template <class Real>
struct Scalar<Complex<Real>> {
    using T = Complex<Real>;
    using Part = Real;
    using Pair = std::conditional_t<sizeof(Real) == sizeof(float), float2, double2>;
    static T from(spr_complex z) { return {static_cast<Real>(z.real), static_cast<Real>(z.imag)}; }
    __device__ static T one() { return {1, 0}; }
    __device__ static T of(Pair pair) { return {pair.x, pair.y}; }
    __device__ static T load(const Part *parts, int64_t at) {
        return {parts[2 * at], parts[2 * at + 1]};
    }
    __device__ static void store(Part *parts, int64_t at, T value) {
        parts[2 * at] = value.real;
        parts[2 * at + 1] = value.imag;
    }
    __device__ static T stream(const T *address) {
        return of(__ldcs(reinterpret_cast<const Pair *>(address)));
    }
    __device__ static T read_only(const T *address) {
        return of(__ldg(reinterpret_cast<const Pair *>(address)));
    }
    __device__ static T shuffle_xor(T value, int mask) {
        return {__shfl_xor_sync(all_lanes, value.real, mask),
                __shfl_xor_sync(all_lanes, value.imag, mask)};
    }
    __device__ static T shuffle_up(T value, int lanes) {
        return {__shfl_up_sync(all_lanes, value.real, lanes),
                __shfl_up_sync(all_lanes, value.imag, lanes)};
    }
};

// Makes the compiler keep a pointer in registers. Left alone, it rebuilds the 64-bit sum for each
// load, and the kernel becomes bound by integer instructions.
template <class T>
__device__ const T *in_register(const T *pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

__device__ inline int in_register(int number) {
    asm volatile("" : "+r"(number));
    return number;
}

// The sum over the lanes that agree in their low bits, below `stride`, in a fixed order.
template <class T>
__device__ T warp_sum(T value, int stride = 1) {
    for (int mask = warp_size / 2; mask >= stride; mask /= 2)
        value = value + Scalar<T>::shuffle_xor(value, mask);
    return value;
}

// The C++ type of a floating-point tag.
template <spr_type Tag>
using TypeOf =
    std::tuple_element_t<Tag - SPR_F32, std::tuple<float, double, Complex<float>, Complex<double>>>;

template <spr_type StorageTag, spr_type OperandTag, spr_type SumTag>
struct Types {
    using Storage = TypeOf<StorageTag>;
    using Operand = TypeOf<OperandTag>;
    using Sum = TypeOf<SumTag>;
};

// Calls body(Types{}) for a row of multiply/arithmetic.h.
template <class Body>
void with_arithmetic(spri_arithmetic types, Body body) {
#define CALL_FOR(name, storage, operand, sum)                                                      \
    case spri_##name##_arithmetic: return body(Types<storage, operand, sum>{});
    switch (types.index) { SPRI_ARITHMETICS(CALL_FOR) }
#undef CALL_FOR
}

// For a kernel that sums in the type of its operands.
template <class Types>
using OnlyType = std::enable_if_t<std::is_same_v<typename Types::Operand, typename Types::Sum>,
                                  typename Types::Sum>;

} // namespace spri
