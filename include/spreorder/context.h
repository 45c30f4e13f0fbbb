/** @file
 * Contexts: where data lives and work runs. */
#ifndef SPREORDER_CONTEXT_H
#define SPREORDER_CONTEXT_H

#include "spreorder/base.h"

SPR_BEGIN_C

/** The CPU, or one GPU with one stream. Objects keep their context alive, so you may free your
 * handle before them. */
typedef struct spr_context spr_context;

/** The kinds of context. */
typedef enum spr_device_kind {
    SPR_CPU = 0, /**< host memory and OpenMP's threads */
    SPR_CUDA = 1 /**< an NVIDIA GPU */
} spr_device_kind;

/** Your own source of memory for a context. Give both functions or neither. They must be
 * thread-safe and give 16-byte aligned memory. On a CUDA context, `release` is called only once
 * the stream has finished with the memory, unless the allocator is stream-ordered. */
typedef struct spr_allocator {
    void *(*allocate)(size_t bytes, void *user); /**< returns NULL when it fails */
    void (*release)(void *data, size_t bytes,
                    void *user); /**< is told the size that was asked for */
    void *user;                  /**< passed to your functions */
} spr_allocator;

/** Options for spr_context_create_cpu. */
typedef struct spr_cpu_options {
    size_t size;             /**< set by the initial value */
    int threads;             /**< 0: OpenMP's default, within a container's CPU quota */
    size_t memory_limit;     /**< most bytes the context may hold at once; 0: no limit */
    spr_allocator allocator; /**< yours; all NULL: our own */
} spr_cpu_options;
/** The initial value of an spr_cpu_options. */
#define SPR_CPU_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(spr_cpu_options), 0, 0, {                                                           \
            NULL, NULL, NULL                                                                       \
        }                                                                                          \
    }

/** Options for spr_context_create_cuda. */
typedef struct spr_cuda_options {
    size_t size; /**< set by the initial value */
    int device;  /**< CUDA's number for the GPU */
    /** A cudaStream_t of yours, which must outlive the context (cudaStreamLegacy names the default
     * stream, and cudaStreamPerThread that of whichever thread calls). NULL: a stream of the
     * context's own, which synchronises with the legacy default stream but not with per-thread
     * ones. */
    void *stream;
    spr_context *host;       /**< the CPU context for steps that have no GPU implementation */
    size_t memory_limit;     /**< most bytes the context may hold at once; 0: no limit */
    spr_allocator allocator; /**< yours; all NULL: our own */
    /** The allocator orders its memory's reuse on `stream`, as cudaMallocAsync and a framework's
     * caching allocator do. `release` is then called without waiting. */
    bool allocator_is_stream_ordered;
} spr_cuda_options;
/** The initial value of an spr_cuda_options. */
#define SPR_CUDA_OPTIONS_INIT                                                                      \
    { sizeof(spr_cuda_options), 0, NULL, NULL, 0, {NULL, NULL, NULL}, false }

/** Makes a new `context` for the CPU, with the threads and the memory of `options`.
 * @retval SPR_ERROR_ARGUMENT The thread count is out of range, or the allocator lacks a
 * function. */
SPR_API spr_status spr_context_create_cpu(const spr_cpu_options *options, spr_context **context,
                                          spr_error *error);

/** Makes a new `context` for the GPU that `options` names, or for GPU 0.
 * @retval SPR_ERROR_NO_DEVICE That GPU cannot be used. The message says why. */
SPR_API spr_status spr_context_create_cuda(const spr_cuda_options *options, spr_context **context,
                                           spr_error *error);

/** Gives up your handle to `context`. Objects on it keep it alive. */
SPR_API void spr_context_free(spr_context *context);

/** "cpu" or "cuda:N". The string lasts as long as `context`. */
SPR_API const char *spr_context_name(const spr_context *context);

/** CUDA's number for the GPU of `context`, or -1 for the CPU. */
SPR_API int spr_context_device(const spr_context *context);

/** The cudaStream_t on which `context` queues its work, or NULL for the CPU. */
SPR_API void *spr_context_stream(const spr_context *context);

/** The host threads that `context` may use. */
SPR_API int spr_context_threads(const spr_context *context);

/** The CPU context that serves a GPU's `context`, or else that context itself. It is not yours to
 * free. */
SPR_API spr_context *spr_context_host(const spr_context *context);

/** The bytes that `context` has allocated and not yet released. */
SPR_API size_t spr_context_bytes_in_use(const spr_context *context);

/** The most bytes that `context` has held at once, since its creation or the last reset. */
SPR_API size_t spr_context_peak_bytes(const spr_context *context);

/** Lowers the peak of `context` to the bytes now in use. */
SPR_API void spr_context_reset_peak(spr_context *context);

/** A CUDA `context` keeps the memory that it has released, for its next calls. This waits for its
 * stream and gives that memory back to the GPU. On the CPU it does nothing.
 * @retval SPR_ERROR_DEVICE Queued work failed. */
SPR_API spr_status spr_context_trim(spr_context *context, spr_error *error);

/** Waits for the stream of `context`. Only products return before their work is done.
 * @retval SPR_ERROR_DEVICE Queued work failed. */
SPR_API spr_status spr_context_synchronize(spr_context *context, spr_error *error);

/** Work to be timed. After a failure, it leaves a message in `error`. */
typedef spr_status (*spr_work_fn)(void *user, spr_error *error);

/** Calls `work` with `user`, and sets `seconds` to the time that it takes on `context`. A GPU is
 * timed by events on its stream, and the CPU by the monotonic clock.
 * @return The status of `work`. */
SPR_API spr_status spr_context_time(spr_context *context, spr_work_fn work, void *user,
                                    double *seconds, spr_error *error);

/** Calls `work` with `user`, `runs` times, and sets `seconds` to the median of its times on
 * `context`. It does no warming up of its own.
 * @return The first failure of `work`, or SPR_ERROR_ARGUMENT if `runs` is under 1. */
SPR_API spr_status spr_context_time_median(spr_context *context, spr_work_fn work, void *user,
                                           int runs, double *seconds, spr_error *error);

/** What spr_cuda_device_info reports. */
typedef struct spr_device_info {
    size_t size;          /**< set by the initial value */
    char name[256];       /**< such as "NVIDIA H200" */
    size_t memory_bytes;  /**< in all, free or not */
    size_t cache_bytes;   /**< L2 */
    int multiprocessors;  /**< its SMs */
    int capability_major; /**< 9 for compute capability 9.0 */
    int capability_minor; /**< 0 for the same */
} spr_device_info;
/** The initial value of an spr_device_info. */
#define SPR_DEVICE_INFO_INIT                                                                       \
    { sizeof(spr_device_info), "", 0, 0, 0, 0, 0 }

/** Sets `count` to the number of GPUs.
 * @retval SPR_ERROR_NO_DEVICE None can be used, and `count` is 0. The message says why. */
SPR_API spr_status spr_cuda_device_count(int *count, spr_error *error);

/** Fills `info`, whose size must be set, for the GPU numbered `device`.
 * @retval SPR_ERROR_NO_DEVICE There is no such GPU, or no driver. */
SPR_API spr_status spr_cuda_device_info(int device, spr_device_info *info, spr_error *error);

/** Called once for each array that you handed over, when the library has finished with it. */
typedef void (*spr_release_fn)(void *data, void *user);

SPR_END_C
#endif
