/* What a back end computes for C = A B. All three are CSRs on its context, with 32-bit columns. */
#ifndef SPRI_MATMUL_KERNELS_H
#define SPRI_MATMUL_KERNELS_H

#include "core/progress.h"
#include "formats/kernels.h"

SPR_BEGIN_C

typedef struct spri_matmul_kernels {
    /* Finds the length of each row of C. */
    spr_status (*count)(const spr_matrix *a, const spr_matrix *b, int64_t *lengths,
                        spri_progress progress, spr_error *error);
    /* Writes the values of C, which has the type of A and B, and unless it `has_columns` those too.
     * `stray` is the first row that lacks a column, or -1. */
    spr_status (*fill)(const spr_matrix *a, const spr_matrix *b, const spr_matrix *c,
                       bool has_columns, int64_t *stray, spri_progress progress, spr_error *error);
} spri_matmul_kernels;

extern const spri_matmul_kernels spri_host_matmul_kernels;

SPR_END_C
#endif
