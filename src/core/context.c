#include "core/context.h"

#include "core/sized.h"
#include "core/threads.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

enum { ITEMS_PER_THREAD = 8192 };

/* Its first reference is never dropped. */
static spr_context default_context = {
    .backend = &spri_host_backend, .references = 1, .name = "cpu", .device = -1};

static void stop_idle_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

/* A forked child has none of its parent's OpenMP threads, yet libgomp would wait for them for ever.
 * Once they are stopped, both processes start new ones as they need them. */
__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(stop_idle_threads, NULL, NULL);
}

spr_context *spri_context_or_default(const spr_context *context) {
    return context ? (spr_context *)context : &default_context;
}

spr_context *spri_context_retain(spr_context *context) {
    __atomic_add_fetch(&context->references, 1, __ATOMIC_RELAXED);
    return context;
}

spr_context spri_context_on(const spr_context *context, void *stream) {
    spr_context lent = {context->backend,
                        .device = context->device,
                        .threads = context->threads,
                        .host = context->host,
                        .stream = stream ? stream : context->stream,
                        .card = context->card,
                        .state = context->state};
    memcpy(lent.name, context->name, sizeof lent.name);
    return lent;
}

spr_context *spri_host_of(const spr_context *context) {
    return spri_context_or_default(spri_is_host(context) ? context : context->host);
}

bool spri_shares_memory(const spr_context *a, const spr_context *b) {
    return a == b || (spri_is_host(a) && spri_is_host(b));
}

int spri_threads_for(const spr_context *context, int64_t items) {
    return (int)spri_min(spr_context_threads(context), items / ITEMS_PER_THREAD + 1);
}

spr_status spri_context_create(const spri_backend *backend, spr_context **context,
                               spr_error *error) {
    *context = malloc(sizeof **context);
    if (!*context)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a context");
    **context = (spr_context){.backend = backend, .references = 1, .name = "cpu", .device = -1};
    return SPR_OK;
}

void spr_context_free(spr_context *context) {
    while (context && __atomic_sub_fetch(&context->references, 1, __ATOMIC_ACQ_REL) == 0) {
        spr_context *host = context->host;
        if (context->backend->destroy)
            context->backend->destroy(context);
        free(context);
        context = host;
    }
}

const char *spr_context_name(const spr_context *context) {
    return spri_context_or_default(context)->name;
}

int spr_context_device(const spr_context *context) {
    return spri_context_or_default(context)->device;
}

void *spr_context_stream(const spr_context *context) {
    return spri_context_or_default(context)->stream;
}

int spr_context_threads(const spr_context *context) {
    const int threads = spri_host_of(spri_context_or_default(context))->threads;
    return threads > 0 ? threads : (int)spri_min(spri_default_threads(), SPRI_MAX_THREADS);
}

spr_context *spr_context_host(const spr_context *context) {
    return spri_host_of(spri_context_or_default(context));
}

size_t spr_context_bytes_in_use(const spr_context *context) {
    return __atomic_load_n(&spri_context_or_default(context)->bytes_in_use, __ATOMIC_RELAXED);
}

size_t spr_context_peak_bytes(const spr_context *context) {
    return __atomic_load_n(&spri_context_or_default(context)->peak_bytes, __ATOMIC_RELAXED);
}

void spr_context_reset_peak(spr_context *context) {
    __atomic_store_n(&spri_context_or_default(context)->peak_bytes,
                     spr_context_bytes_in_use(context), __ATOMIC_RELAXED);
}

spr_status spr_context_trim(spr_context *context, spr_error *error) {
    context = spri_context_or_default(context);
    return context->backend->trim ? context->backend->trim(context, error) : SPR_OK;
}

spr_status spr_context_synchronize(spr_context *context, spr_error *error) {
    context = spri_context_or_default(context);
    return context->backend->synchronize(context, error);
}

spr_status spr_cuda_device_count(int *count, spr_error *error) {
    SPRI_REQUIRE(count, error);
    return spri_cuda_count(count, error);
}

spr_status spr_cuda_device_info(int device, spr_device_info *info, spr_error *error) {
    SPRI_REQUIRE(info, error);
    spr_device_info found = SPR_DEVICE_INFO_INIT;
    SPRI_TRY(spri_cuda_describe(device, &found, error));
    return spri_give_results(info, &found, "spr_device_info", error);
}
