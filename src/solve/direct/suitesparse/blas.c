#include "solve/direct/suitesparse/blas.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Null unless the system's BLAS has them. */
__attribute__((weak)) int openblas_get_parallel(void);
__attribute__((weak)) void dpotrf_(const char *triangle, const int *n, double *a,
                                   const int *leading, int *info, size_t length);

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* A build without threads may hand one workspace to two callers, and then gives wrong numbers. */
static bool serves_one_thread(void) {
    return openblas_get_parallel && openblas_get_parallel() == 0;
}

void spri_blas_enter(void) {
    if (serves_one_thread())
        pthread_mutex_lock(&turn);
}

void spri_blas_leave(void) {
    if (serves_one_thread())
        pthread_mutex_unlock(&turn);
}

/* OpenBLAS maps its workspace at its first call, and under a cap on the address space it retries
 * for ever. So that call is made here, when the room is known to be there. */
spr_status spri_blas_prepare(spr_error *error) {
    enum { MEBIBYTES = 160 };
    static atomic_bool is_reserved;
    if (is_reserved || !openblas_get_parallel || !dpotrf_)
        return SPR_OK;
    void *room = mmap(NULL, (size_t)MEBIBYTES << 20, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory: OpenBLAS needs %d MiB to start",
                         MEBIBYTES);
    munmap(room, (size_t)MEBIBYTES << 20);
    spri_blas_enter();
    dpotrf_("L", &(int){1}, &(double){1}, &(int){1}, &(int){0}, 1);
    spri_blas_leave();
    is_reserved = true;
    return SPR_OK;
}
