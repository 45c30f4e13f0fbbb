/* What a back end provides for products, apart from its formats. */
#ifndef SPRI_MULTIPLY_KERNELS_H
#define SPRI_MULTIPLY_KERNELS_H

#include "multiply/format.h"

SPR_BEGIN_C

/* As spr_adjacency_sample describes. On a GPU, an edge outside the arrays gets NaN. */
typedef struct spri_sampling {
    spr_type type;
    spri_edge_list edges;
    spri_dense left;
    spri_dense right;
    spri_edge_values values; /* the result */
    int64_t values_stride;   /* from edge to edge */
} spri_sampling;

/* Keeps a plan's work in the order of its calls, on whichever streams they name. */
typedef struct spri_queue spri_queue;

typedef struct spri_multiply_kernels {
    spr_device_kind device; /* whose formats it runs */
    spr_status (*sample)(spr_context *context, const spri_sampling *job, spr_error *error);
    /* These three are NULL where nothing is queued. `begin` makes the queue if that is NULL, has
     * `stream` wait for the earlier work, and says whether a graph is capturing it. Work that is
     * complete on return needs no `end`. */
    spr_status (*begin)(spr_context *context, spri_queue **queue, void *stream, bool *is_capturing,
                        spr_error *error);
    spr_status (*end)(spr_context *context, spri_queue *queue, void *stream, spr_error *error);
    spr_status (*free_queue)(spr_context *context, spri_queue *queue, spr_error *error);
} spri_multiply_kernels;

extern const spri_multiply_kernels spri_host_multiply_kernels;

static inline const spri_multiply_kernels *spri_multipliers(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_multiply_kernels : context->backend->multiply;
}

SPR_END_C
#endif
