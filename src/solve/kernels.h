/* What a device computes for the solvers, apart from loops.
 *
 * This library calls the core through its public functions and a context's tables alone, as a
 * shared core exports nothing else. */
#ifndef SPRI_SOLVE_KERNELS_H
#define SPRI_SOLVE_KERNELS_H

#include "solve/entries.h"

SPR_BEGIN_C

/* A warp has a lane for each entry of a row of G. */
enum { SPRI_FSAI_MAX_ROW = 32 };

/* See iterative/fsai_rows.inc. */
typedef struct spri_fsai_rows {
    spr_matrix_view a;
    spr_matrix_view lower; /* G, whose values are written */
    void *upper;           /* the values of H's transpose, on G's pattern; NULL where H = G^H */
    int longest;           /* of G's rows */
} spri_fsai_rows;

/* Each only queues its work. */
typedef struct spri_solve_kernels {
    /* Turns `count` lengths into offsets, in place, and puts their sum after them. */
    spr_status (*lengths_to_offsets)(spr_context *context, spri_indices numbers, int64_t count,
                                     spr_error *error);
    spr_status (*find_fsai_rows)(spr_context *context, const spri_fsai_rows *rows,
                                 spr_error *error);
    /* Overwrites x with the solution of at least 3 rows, which may be wrong if they are singular.
     * `bands` holds the lower, main and upper diagonals, each of `rows` values. GPU only. */
    spr_status (*solve_tridiagonal)(spr_context *context, spr_type type, int rows,
                                    const void *bands, void *x, spr_error *error);
} spri_solve_kernels;

extern const spri_solve_kernels spri_host_solve_kernels;

static inline const spri_solve_kernels *spri_solve_kernels_of(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_solve_kernels : context->backend->solve;
}

SPR_END_C
#endif
