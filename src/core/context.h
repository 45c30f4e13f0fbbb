#ifndef SPRI_CORE_CONTEXT_H
#define SPRI_CORE_CONTEXT_H

#include "core/backend.h"
#include "core/error.h"
#include "core/index.h"

enum { SPRI_MAX_THREADS = 1024 };

SPR_BEGIN_C

/* What differs between GPUs. */
typedef struct spri_card {
    int multiprocessors;
    int threads_per_multiprocessor;
    int shared_bytes_per_block;
    int shared_bytes_per_multiprocessor;
    int cache_bytes;      /* its last level */
    bool can_start_early; /* a kernel, while the one before it is ending */
} spri_card;

/* The counters are accessed through the __atomic builtins, as C++ includes this header too. */
struct spr_context {
    const spri_backend *backend;
    int64_t references;
    char name[24];
    int device;
    int threads;       /* 0: OpenMP's default */
    spr_context *host; /* a device's CPU context; NULL on the CPU */
    void *stream;
    spri_card card; /* zeros on the CPU */
    void *state;    /* the back end's own */
    spr_allocator allocator;
    bool allocator_is_stream_ordered;
    size_t memory_limit;
    size_t bytes_in_use;
    size_t peak_bytes;
    size_t bytes_downloaded; /* lets tests show that a matrix stays on its device */
};

/* A context on `backend` with one reference, for the caller to finish. */
spr_status spri_context_create(const spri_backend *backend, spr_context **context,
                               spr_error *error);

/* Turns NULL into the default CPU context. */
spr_context *spri_context_or_default(const spr_context *context);

spr_context *spri_context_retain(spr_context *context);

/* A stand-in whose kernels are queued on `stream`, or on the context's if that is NULL. It serves
 * work that allocates nothing. */
spr_context spri_context_on(const spr_context *context, void *stream);

static inline bool spri_is_host(const spr_context *context) {
    return context->backend->kind == SPR_CPU;
}

/* The context itself if it is a CPU's, else the one that serves it. */
spr_context *spri_host_of(const spr_context *context);

/* Whether data on one context can be used on the other as it is. Two GPU contexts never share,
 * even on one device, as their streams are not ordered with each other. */
bool spri_shares_memory(const spr_context *a, const spr_context *b);

/* Threads worth starting for a loop over `items` cheap items. */
int spri_threads_for(const spr_context *context, int64_t items);

void spri_parallel_copy(const spr_context *context, void *to, const void *from, size_t bytes);

SPR_END_C
#endif
