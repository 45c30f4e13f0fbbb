#ifndef SPRI_MULTIPLY_PLAN_H
#define SPRI_MULTIPLY_PLAN_H

#include "formats/ordering.h"
#include "multiply/kernels.h"

struct spr_plan {
    spr_context *context;
    spr_plan_options options; /* with the type resolved */
    int64_t rows;             /* of op(A) */
    int64_t cols;
    spr_ordering *ordering; /* A's, on the plan's context; may be NULL */
    spri_multiplier *multiplier;
    spri_buffer packed_x; /* room for x as the multiplier takes it */
};

#endif
