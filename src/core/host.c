/* The back end for host memory. */
#include "core/loop.h"
#include "core/threads.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, CACHE_LINE = 64, BYTES_PER_COPY_THREAD = 1 << 20 };

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static bool is_mapped(size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    return bytes == SIZE_MAX; /* the sanitizer guards only what malloc gives */
#else
    return bytes >= HUGE_PAGE;
#endif
}

/* Large arrays are mapped directly: huge pages make first touch and scattered access several
 * times cheaper, and the memory goes back to the system when it is released. */
static void *host_allocate(spr_context *context, size_t bytes) {
    (void)context;
    if (!is_mapped(bytes))
        return aligned_alloc(CACHE_LINE, round_up(bytes, CACHE_LINE));
    const size_t length = round_up(bytes, HUGE_PAGE);
    char *mapped =
        mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    const size_t lead = round_up((uintptr_t)mapped, HUGE_PAGE) - (uintptr_t)mapped;
    if (lead > 0)
        munmap(mapped, lead);
    munmap(mapped + lead + length, HUGE_PAGE - lead);
#ifdef MADV_HUGEPAGE
    madvise(mapped + lead, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return mapped + lead;
}

static void host_release(spr_context *context, void *data, size_t bytes) {
    (void)context;
    if (is_mapped(bytes))
        munmap(data, round_up(bytes, HUGE_PAGE));
    else
        free(data);
}

static void host_release_adopted(spr_context *context, void *data) {
    (void)context;
    free(data);
}

static spr_status host_check_pointer(spr_context *context, const void *data, const char *name,
                                     spr_error *error) {
    (void)context, (void)data, (void)name, (void)error;
    return SPR_OK;
}

void spri_parallel_copy(const spr_context *context, void *to, const void *from, size_t bytes) {
    const int parts =
        (int)spri_min(spr_context_threads(context), (int64_t)(bytes / BYTES_PER_COPY_THREAD) + 1);
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        const spri_range range = spri_share((int64_t)bytes, part, parts);
        memcpy((char *)to + range.begin, (const char *)from + range.begin,
               (size_t)(range.end - range.begin));
    }
}

static spr_status host_copy(spr_context *context, spri_copy_kind kind, void *to, const void *from,
                            size_t bytes, spr_error *error) {
    (void)kind, (void)error;
    spri_parallel_copy(context, to, from, bytes);
    return SPR_OK;
}

static spr_status host_zero(spr_context *context, void *data, size_t bytes, spr_error *error) {
    (void)context, (void)error;
    memset(data, 0, bytes);
    return SPR_OK;
}

static spr_status host_synchronize(spr_context *context, spr_error *error) {
    (void)context, (void)error;
    return SPR_OK;
}

static spr_status host_time(spr_context *context, spr_work_fn work, void *user, double *seconds,
                            spr_error *error) {
    (void)context;
    const double start = omp_get_wtime();
    const spr_status status = work(user, error);
    *seconds = omp_get_wtime() - start;
    return status;
}

const spri_backend spri_host_backend = {
    .kind = SPR_CPU,
    .allocate = host_allocate,
    .release = host_release,
    .release_adopted = host_release_adopted,
    .check_pointer = host_check_pointer,
    .copy = host_copy,
    .zero = host_zero,
    .synchronize = host_synchronize,
    .loop = spri_host_loop,
    .time = host_time,
};
