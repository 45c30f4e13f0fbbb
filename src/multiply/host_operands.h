/* The types and the vectors in which the host computes with dense operands. */
#ifndef SPRI_MULTIPLY_HOST_OPERANDS_H
#define SPRI_MULTIPLY_HOST_OPERANDS_H

#include "formats/half.h"

/* X(name, its tag, its type, that of its sums, the conversions to that and back) */
#define SPRI_HOST_OPERANDS(X)                                                                      \
    X(f16, SPR_F16, uint16_t, float, spri_widen_f16, spri_narrow_f16)                              \
    X(bf16, SPR_BF16, uint16_t, float, spri_widen_bf16, spri_narrow_bf16)                          \
    X(f32, SPR_F32, float, float, +, +)                                                            \
    X(f64, SPR_F64, double, double, +, +)                                                          \
    X(cf32, SPR_COMPLEX_F32, float _Complex, float _Complex, +, +)                                 \
    X(cf64, SPR_COMPLEX_F64, double _Complex, double _Complex, +, +)

SPRI_INLINE double _Complex spri_native(spr_complex z) {
    return __builtin_complex(z.real, z.imag);
}

/* An spr_complex in a type of sums. A real one drops the imaginary part. */
#define SPRI_AS(Sum, z) ((Sum)spri_native(z))

#ifdef __x86_64__
#define SPRI_FOR_X86(extension) __attribute__((target(extension)))
#else
#define SPRI_FOR_X86(extension)
#endif

/* Every size gives the same bits, as each column is summed in order and nothing is fused. */
static inline int spri_widest_vector(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16;
#else
    return 16;
#endif
}

#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")

#endif
