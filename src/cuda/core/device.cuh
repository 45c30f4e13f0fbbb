// One call's use of a GPU: errors, copies and launches. A function that fails writes the message
// and throws a Failure.
#pragma once

#include "core/context.h"
#include "cuda/core/scope.cuh"

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

namespace spri {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr int block_size = 256;
constexpr int64_t most_grid_blocks = 1 << 20; // of a kernel that strides over its work
constexpr int static_shared_allowance = 1 << 10;
constexpr int default_shared_bytes = (48 << 10) - static_shared_allowance;

__device__ inline int lane_id() {
    return static_cast<int>(threadIdx.x % warp_size);
}

template <class T>
__device__ T *dynamic_shared() {
    extern __shared__ uint4 words[]; // NOLINT(readability-redundant-declaration)
    return reinterpret_cast<T *>(words);
}

__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Once every block has called this, a kernel that starts early may take the room that they leave.
__device__ inline void let_later_kernels_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <class To, class From>
__device__ To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

struct Failure {
    spr_status status;
};

struct Limits : spri_card {
    int dynamic_shared_bytes() const { return shared_bytes_per_block - static_shared_allowance; }
    int64_t resident_threads() const {
        return int64_t{multiprocessors} * threads_per_multiprocessor;
    }
};

// Something made on demand that lasts as long as a context.
struct Attachment {
    std::mutex mutex;
    std::shared_ptr<void> object;
};

// Fails with SPR_ERROR_NO_DEVICE, saying why.
spr_status check_exists(int device, spr_error *error);

template <class Body>
__global__ void __launch_bounds__(block_size) for_each_kernel(int64_t count, Body body) {
    const int64_t stride = int64_t{gridDim.x} * block_size;
    for (int64_t i = int64_t{blockIdx.x} * block_size + threadIdx.x; i < count; i += stride)
        body(i);
}

struct Grid {
    int64_t blocks;
    int threads = block_size;
    size_t shared_bytes = 0;
    bool cooperative = false;
    // May start while the kernel before it is ending, which hides a microsecond or two. It must
    // call wait_for_earlier_kernels before it touches what they might.
    bool starts_early = false;
};

class Device {
public:
    Device(spr_context *context, spr_error *error)
        : context(context), stream(static_cast<cudaStream_t>(context->stream)), error(error),
          scope_(context->device) {}

    spr_context *const context;
    cudaStream_t stream;
    spr_error *const error;

    Limits limits() const { return {context->card}; }
    Attachment &attachment() const;
    void check(cudaError_t code, const char *doing) const;
    void wait() const { check(cudaStreamSynchronize(stream), "running a kernel"); }

    // For a C function that has written its own message.
    static void require(spr_status status) {
        if (status != SPR_OK)
            throw Failure{status};
    }

    void fill_bytes(void *data, int byte, size_t bytes) const {
        check(cudaMemsetAsync(data, byte, bytes, stream), "filling memory");
    }

    // Waits for the stream.
    void download(void *host, const void *data, size_t bytes) const;

    // `host` may be reused on return.
    void upload(void *data, const void *host, size_t bytes) const {
        check(cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, stream),
              "copying to the device");
    }

    template <class T>
    T read(const T *data) const {
        T value;
        download(&value, data, sizeof value);
        return value;
    }

    int64_t read(spri_indices array, int64_t at) const {
        return array.wide ? read(static_cast<const int64_t *>(array.data) + at)
                          : read(static_cast<const int32_t *>(array.data) + at);
    }

    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), Grid grid, Arguments &&...arguments) const {
        if (grid.blocks == 0)
            return;
        if (grid.blocks > INT32_MAX)
            check(cudaErrorInvalidConfiguration, "launching a kernel");
        // Always the same limit, as threads may launch one kernel with different sizes.
        if (grid.shared_bytes > default_shared_bytes)
            check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       limits().dynamic_shared_bytes()),
                  "reserving shared memory");
        cudaLaunchAttribute attribute{};
        if (grid.cooperative) {
            attribute.id = cudaLaunchAttributeCooperative;
            attribute.val.cooperative = 1;
        } else if (grid.starts_early && limits().can_start_early) {
            attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
            attribute.val.programmaticStreamSerializationAllowed = 1;
        }
        const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(grid.blocks)),
                                        dim3(grid.threads),
                                        grid.shared_bytes,
                                        stream,
                                        &attribute,
                                        attribute.id == cudaLaunchAttributeIgnore ? 0U : 1U};
        check(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...),
              "launching a kernel");
    }

    // body(i) for i in [0, count). Whole warps run together where count is a multiple of 32.
    template <class Body>
    void for_each(int64_t count, Body body) const {
        launch(for_each_kernel<Body>,
               {std::min(spri_ceil_div(count, block_size), most_grid_blocks)}, count, body);
    }

private:
    DeviceScope scope_;
};

} // namespace spri
