/* The interface between the front layer, which validates and routes, and a device, which only
 * holds memory and computes. */
#ifndef SPRI_CORE_BACKEND_H
#define SPRI_CORE_BACKEND_H

#include "spreorder/context.h"

SPR_BEGIN_C

typedef enum spri_copy_kind {
    SPRI_TO_DEVICE, /* from the host, or from memory whose place is unknown */
    SPRI_TO_HOST,
    SPRI_WITHIN_DEVICE
} spri_copy_kind;

struct spri_loop_call;

typedef struct spri_backend {
    spr_device_kind kind;

    void *(*allocate)(spr_context *context, size_t bytes); /* NULL when out of memory */
    void (*release)(spr_context *context, void *data, size_t bytes);
    void (*release_adopted)(spr_context *context, void *data);
    /* Fails unless the device's kernels can read `data`. */
    spr_status (*check_pointer)(spr_context *context, const void *data, const char *name,
                                spr_error *error);
    /* Complete on return. */
    spr_status (*copy)(spr_context *context, spri_copy_kind kind, void *to, const void *from,
                       size_t bytes, spr_error *error);
    spr_status (*zero)(spr_context *context, void *data, size_t bytes, spr_error *error);
    spr_status (*synchronize)(spr_context *context, spr_error *error);
    spr_status (*loop)(spr_context *context, const struct spri_loop_call *call, spr_error *error);
    spr_status (*time)(spr_context *context, spr_work_fn work, void *user, double *seconds,
                       spr_error *error);
    spr_status (*trim)(spr_context *context, spr_error *error); /* these two may be NULL */
    void (*destroy)(spr_context *context);

    /* Each layer defines its table, and holds the host's own. So these are NULL for the host. */
    const struct spri_format_kernels *formats;
    const struct spri_analyze_kernels *analyze;
    const struct spri_reorder_kernels *reorder;
    const struct spri_multiply_kernels *multiply;
    const struct spri_matmul_kernels *matmul;
    const struct spri_solve_kernels *solve;
} spri_backend;

extern const spri_backend spri_host_backend;

/* The CUDA back end's way in: src/cuda defines these, or no_cuda.c where there is no nvcc. */
spr_status spri_cuda_attach(spr_context *context, int device, void *stream, spr_error *error);
spr_status spri_cuda_count(int *count, spr_error *error);
spr_status spri_cuda_describe(int device, spr_device_info *info, spr_error *error);

SPR_END_C
#endif
