// What the solvers' typed code, which is written as C, needs of a scalar.
#pragma once

#include "solve/entries.h"

#include <cuda/std/complex>

#include <type_traits>

namespace spri {

using ComplexFloat = cuda::std::complex<float>;
using ComplexDouble = cuda::std::complex<double>;

#define TYPED [[maybe_unused]] static __device__ __forceinline__

template <class Scalar>
TYPED Scalar from_parts(spr_complex a) {
    if constexpr (std::is_same_v<Scalar, double>)
        return a.real;
    else
        return {a.real, a.imag};
}

// Put inside a class or namespace that names its `scalar`.
#define SPRI_ARITHMETIC                                                                            \
    TYPED double real_part(scalar a) {                                                             \
        return cuda::std::real(a);                                                                 \
    }                                                                                              \
    TYPED spr_complex complex_of(scalar a) {                                                       \
        return {cuda::std::real(a), cuda::std::imag(a)};                                           \
    }                                                                                              \
    TYPED scalar scalar_of(spr_complex a) {                                                        \
        return from_parts<scalar>(a);                                                              \
    }                                                                                              \
    TYPED scalar conjugate(scalar a) {                                                             \
        return scalar_of({real_part(a), -cuda::std::imag(a)});                                     \
    }                                                                                              \
    TYPED double squared(scalar a) {                                                               \
        return cuda::std::norm(a);                                                                 \
    }

} // namespace spri
