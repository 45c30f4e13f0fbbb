/* The two 16-bit floating-point types, in plain C that a compiler can vectorise. Narrowing rounds
 * to the nearest, and ties to even. */
#ifndef SPRI_FORMATS_HALF_H
#define SPRI_FORMATS_HALF_H

#include "core/index.h"

SPRI_PORTABLE uint32_t spri_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SPRI_PORTABLE float spri_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

enum { SPRI_F32_INFINITY = 0x7f800000, SPRI_F16_INFINITY = 0x7c00, SPRI_HALF_SIGN = 0x8000 };

/* An f16 has 13 bits less of fraction than a float, and its exponent's bias is 112 less. */
enum { SPRI_F16_SHIFT = 13, SPRI_F16_REBIAS = 112 << 23, SPRI_F16_LEAST_NORMAL = 0x400 };

SPRI_PORTABLE float spri_widen_bf16(uint16_t half) {
    return spri_float_of_bits((uint32_t)half << 16);
}

SPRI_PORTABLE uint16_t spri_narrow_bf16(float value) {
    const uint32_t bits = spri_bits_of_float(value);
    const bool is_nan = (bits & INT32_MAX) > SPRI_F32_INFINITY;
    return (uint16_t)(is_nan ? INT16_MAX : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

SPRI_PORTABLE float spri_widen_f16(uint16_t half) {
    const int32_t size = half & INT16_MAX, is_tiny = -(size < SPRI_F16_LEAST_NORMAL);
    const int32_t tiny = (int32_t)spri_bits_of_float((float)size * 0x1p-24F);
    const int32_t normal =
        (size << SPRI_F16_SHIFT) + SPRI_F16_REBIAS * (size >= SPRI_F16_INFINITY ? 2 : 1);
    return spri_float_of_bits((uint32_t)(half & SPRI_HALF_SIGN) << 16 |
                              (uint32_t)((tiny & is_tiny) | (normal & ~is_tiny)));
}

SPRI_PORTABLE uint16_t spri_narrow_f16(float value) {
    const uint32_t bits = spri_bits_of_float(value), size = bits & INT32_MAX;
    /* The last place of a float from 0.5 up is that of a subnormal f16, so adding rounds it. */
    const uint32_t tiny =
        spri_bits_of_float(spri_float_of_bits(size) + 0.5F) - spri_bits_of_float(0.5F);
    const uint32_t normal =
        (size - SPRI_F16_REBIAS + 0xfff + (size >> SPRI_F16_SHIFT & 1)) >> SPRI_F16_SHIFT;
    const uint32_t half = size > SPRI_F32_INFINITY              ? (uint32_t)INT16_MAX
                          : size < spri_bits_of_float(0x1p-14F) ? tiny
                          : normal < SPRI_F16_INFINITY          ? normal
                                                                : (uint32_t)SPRI_F16_INFINITY;
    return (uint16_t)((bits >> 16 & SPRI_HALF_SIGN) | half);
}

#endif
