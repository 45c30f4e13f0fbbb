/* What a back end provides for products. */
#ifndef SPRI_MULTIPLY_KERNELS_H
#define SPRI_MULTIPLY_KERNELS_H

#include "formats/kernels.h"
#include "spreorder/plan.h"

SPR_BEGIN_C

/* For each row i of the matrix: y[rows[i], :] = alpha (A x)[i, :] + beta y[rows[i], :]. */
typedef struct spri_product {
    spr_complex alpha;
    spr_complex beta;
    const void *x; /* packed by row, with y.cols columns, at most the multiplier's `columns` */
    spri_dense y;
    spri_indices rows; /* no data: the identity */
} spri_product;

/* A matrix encoded for one kernel. Each kernel's own state begins with this. */
typedef struct spri_multiplier {
    /* Only queues the work, and allocates nothing. */
    spr_status (*run)(struct spri_multiplier *self, const spri_product *product, spr_error *error);
    void (*destroy)(struct spri_multiplier *self);
    int64_t columns;
    size_t bytes;
    char encoding[200];
} spri_multiplier;

typedef struct spri_multiply_kernels {
    /* `csr` is a pattern or has the options' type, which is never SPR_TYPE_AUTO. */
    spr_status (*prepare)(const spr_matrix *csr, const spr_plan_options *options,
                          spri_multiplier **multiplier, spr_error *error);
} spri_multiply_kernels;

extern const spri_multiply_kernels spri_host_multiply_kernels;

static inline const spri_multiply_kernels *spri_multipliers(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_multiply_kernels : context->backend->multiply;
}

SPR_END_C
#endif
