/* Features of a matrix. */
#ifndef SPREORDER_ANALYZE_H
#define SPREORDER_ANALYZE_H

#include "spreorder/policy.h"

SPR_BEGIN_C

enum {
    SPR_FEATURE_BAND = 1 << 0, /* bandwidth and profile */
    SPR_FEATURE_COMPONENTS = 1 << 1
};

/* A feature that was not asked for, or that the shape rules out, is -1. */
typedef struct spr_features {
    size_t size;
    int64_t bandwidth;  /* max |i - j| */
    int64_t profile;    /* the sum over rows of i - min(i, first column) */
    int64_t components; /* of A + A^T; square matrices only */
} spr_features;
#define SPR_FEATURES_INIT                                                                          \
    { sizeof(spr_features), -1, -1, -1 }

/* `wanted` is a union of SPR_FEATURE_ flags. */
SPR_API spr_status spr_matrix_analyze(const spr_matrix *matrix, uint64_t wanted,
                                      const spr_policy *policy, spr_features *features,
                                      spr_error *error);

SPR_END_C
#endif
