/* The types of a product. */
#ifndef SPRI_MULTIPLY_ARITHMETIC_H
#define SPRI_MULTIPLY_ARITHMETIC_H

#include "spreorder/base.h"

/* X(name, the type of the stored values, that of x and y, that of the sums) */
// clang-format off
#define SPRI_ARITHMETICS(X) \
    X(f32, SPR_F32, SPR_F32, SPR_F32) \
    X(f64, SPR_F64, SPR_F64, SPR_F64) \
    X(f64_of_f32, SPR_F32, SPR_F64, SPR_F64) \
    X(cf32, SPR_COMPLEX_F32, SPR_COMPLEX_F32, SPR_COMPLEX_F32) \
    X(cf64, SPR_COMPLEX_F64, SPR_COMPLEX_F64, SPR_COMPLEX_F64)
// clang-format on

#define SPRI_NUMBER_ARITHMETIC(name, storage, operand, sum) spri_##name##_arithmetic,
typedef enum spri_arithmetic_index {
    SPRI_ARITHMETICS(SPRI_NUMBER_ARITHMETIC)
} spri_arithmetic_index;

typedef struct spri_arithmetic {
    spri_arithmetic_index index;
    spr_type storage;
    spr_type operand;
    spr_type sum;
} spri_arithmetic;

SPR_BEGIN_C

/* NULL if there is none. */
const spri_arithmetic *spri_find_arithmetic(spr_type storage, spr_type operand);

SPR_END_C

#endif
