/* Operations on one value. Host and device share them, so that both give the same bits. */
#ifndef SPRI_FORMATS_SCALAR_H
#define SPRI_FORMATS_SCALAR_H

#include "formats/half.h"

#include <math.h>

SPRI_PORTABLE bool spri_is_integer(spr_type type) {
    return type == SPR_I32 || type == SPR_I64;
}

SPRI_PORTABLE bool spri_is_complex(spr_type type) {
    return type == SPR_COMPLEX_F32 || type == SPR_COMPLEX_F64;
}

SPRI_PORTABLE bool spri_is_single(spr_type type) {
    return type == SPR_F32 || type == SPR_COMPLEX_F32;
}

SPRI_PORTABLE bool spri_is_half(spr_type type) {
    return type == SPR_F16 || type == SPR_BF16;
}

/* The type in which products of this one are summed. */
SPRI_PORTABLE spr_type spri_sum_type(spr_type type) {
    return spri_is_half(type) ? SPR_F32 : type;
}

/* The type of a matrix that holds an array's values exactly. */
SPRI_PORTABLE spr_type spri_matrix_type_for(spr_type type) {
    return type == SPR_I32 ? SPR_I64 : spri_sum_type(type);
}

/* And fit for a matrix, as half precision is not. */
SPRI_PORTABLE bool spri_is_floating(spr_type type) {
    return type == SPR_F32 || type == SPR_F64 || spri_is_complex(type);
}

/* Copies one value of 0, 2, 4, 8 or 16 bytes. */
SPRI_INLINE void spri_move_value(void *to, int64_t to_at, const void *from, int64_t from_at,
                                 size_t size) {
    if (size > 0)
        memcpy((char *)to + (size_t)to_at * size, (const char *)from + (size_t)from_at * size,
               size);
}

/* Exact for all but integers beyond 2^53. */
SPRI_PORTABLE spr_complex spri_load_value(spr_type type, const void *values, int64_t at) {
    spr_complex value = {1, 0};
    switch (type) {
    case SPR_I32: value.real = ((const int32_t *)values)[at]; break;
    case SPR_I64: value.real = (double)((const int64_t *)values)[at]; break;
    case SPR_F16: value.real = spri_widen_f16(((const uint16_t *)values)[at]); break;
    case SPR_BF16: value.real = spri_widen_bf16(((const uint16_t *)values)[at]); break;
    case SPR_F32: value.real = ((const float *)values)[at]; break;
    case SPR_F64: value.real = ((const double *)values)[at]; break;
    case SPR_COMPLEX_F32:
        value.real = ((const float *)values)[2 * at];
        value.imag = ((const float *)values)[2 * at + 1];
        break;
    case SPR_COMPLEX_F64:
        value.real = ((const double *)values)[2 * at];
        value.imag = ((const double *)values)[2 * at + 1];
        break;
    default: break;
    }
    return value;
}

SPRI_PORTABLE bool spri_store_integer(spr_type type, void *values, int64_t at, int64_t value) {
    spri_set(spri_indices_of(values, type == SPR_I64), at, value);
    return type == SPR_I64 || (value >= INT32_MIN && value <= INT32_MAX);
}

SPRI_PORTABLE bool spri_store_part(bool single, void *parts, int64_t at, double part) {
    if (!single) {
        ((double *)parts)[at] = part;
        return true;
    }
    ((float *)parts)[at] = (float)part;
    return isinf(part) || !isinf((float)part);
}

/* False if more is lost than rounding. */
SPRI_PORTABLE bool spri_store_value(spr_type type, void *values, int64_t at, spr_complex value) {
    const bool single = spri_is_single(type);
    if (spri_is_complex(type))
        return spri_store_part(single, values, 2 * at, value.real) &&
               spri_store_part(single, values, 2 * at + 1, value.imag);
    if (value.imag != 0)
        return false;
    if (spri_is_half(type)) {
        ((uint16_t *)values)[at] = type == SPR_F16 ? spri_narrow_f16((float)value.real)
                                                   : spri_narrow_bf16((float)value.real);
        return isinf(value.real) || !isinf(spri_load_value(type, values, at).real);
    }
    if (!spri_is_integer(type))
        return spri_store_part(single, values, at, value.real);
    const double limit = 9223372036854775808.0;
    return value.real >= -limit && value.real < limit && value.real == trunc(value.real) &&
           spri_store_integer(type, values, at, (int64_t)value.real);
}

SPRI_PORTABLE bool spri_cast_value(spr_type to_type, void *to, spr_type from_type, const void *from,
                                   bool conjugate, int64_t at) {
    if (spri_is_integer(from_type) && spri_is_integer(to_type))
        return spri_store_integer(
            to_type, to, at, spri_get(spri_indices_of((void *)from, from_type == SPR_I64), at));
    spr_complex value = spri_load_value(from_type, from, at);
    if (conjugate)
        value.imag = -value.imag;
    return spri_store_value(to_type, to, at, value);
}

SPRI_PORTABLE bool spri_is_zero(spr_type type, const void *values, int64_t at) {
    const spr_complex value = spri_load_value(type, values, at);
    return value.real == 0 && value.imag == 0;
}

SPRI_PORTABLE bool spri_is_finite(spr_complex value) {
    return isfinite(value.real) && isfinite(value.imag);
}

/* Whether adding two finite numbers gave an infinity. */
SPRI_PORTABLE bool spri_overflowed(double first, double second, double sum) {
    return isinf(sum) && !isinf(first) && !isinf(second);
}

/* sums[to] += terms[from]. False if the sum does not fit the type. */
SPRI_PORTABLE bool spri_add_value(spr_type type, void *sums, int64_t to, const void *terms,
                                  int64_t from) {
    if (type == SPR_I64) {
        const int64_t sum = ((int64_t *)sums)[to];
        const int64_t term = ((const int64_t *)terms)[from];
        if (term > 0 ? sum > INT64_MAX - term : sum < INT64_MIN - term)
            return false;
        ((int64_t *)sums)[to] = sum + term;
    } else if (type != SPR_PATTERN) {
        const int parts = spri_is_complex(type) ? 2 : 1;
        for (int part = 0; part < parts; part++) {
            const int64_t at = parts * to + part;
            const bool single = spri_is_single(type);
            const double sum = single ? ((float *)sums)[at] : ((double *)sums)[at];
            const double term = single ? ((const float *)terms)[parts * from + part]
                                       : ((const double *)terms)[parts * from + part];
            const double total =
                single ? (((float *)sums)[at] += (float)term) : (((double *)sums)[at] += term);
            if (spri_overflowed(sum, term, total))
                return false;
        }
    }
    return true;
}

#endif
