/* What the products of one plan or adjacency share, on whichever streams they run. */
#ifndef SPRI_MULTIPLY_WORKSPACE_H
#define SPRI_MULTIPLY_WORKSPACE_H

#include "multiply/kernels.h"

typedef struct spri_workspace {
    spr_context *context; /* its owner keeps that alive */
    spri_queue *queue;
    bool is_captured; /* by a CUDA graph, so none of its owner's memory may move */
    spri_scratch memory;
    char *data; /* for partial sums, and for copies of x and y */
    size_t bytes;
} spri_workspace;

/* Has `stream` wait for the earlier work. Work that is complete on return needs no end. */
spr_status spri_begin_work(spri_workspace *self, void *stream, bool *is_capturing,
                           spr_error *error);
spr_status spri_end_work(spri_workspace *self, void *stream, spr_error *error);

/* The same for the context's own stream. */
spr_status spri_wait_for_work(spri_workspace *self, spr_error *error);

spr_status spri_reserve_workspace(spri_workspace *self, size_t bytes, spr_error *error);
void spri_release_workspace(spri_workspace *self);

static inline spr_status spri_refuse_capture(spr_error *error) {
    return SPRI_FAIL(
        error, SPR_ERROR_ARGUMENT,
        "a CUDA graph cannot capture the first product of its kind; run it once before");
}

#endif
