// One call's use of a GPU: errors, launches and temporary memory.
//
// Back-end functions throw a Failure, having written the message. `guarded` turns it into a
// status, so nothing is thrown through C.
#pragma once

#include "core/buffer.h"
#include "formats/matrix.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

namespace spri {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr int block_size = 256;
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

struct Failure {
    spr_status status;
};

struct Limits {
    int multiprocessors;
    int threads_per_multiprocessor;
    int shared_bytes_per_block;
    int cache_bytes;

    int64_t resident_threads() const {
        return int64_t{multiprocessors} * threads_per_multiprocessor;
    }
};

// Something made on demand that lasts as long as a context.
struct Attachment {
    std::mutex mutex;
    std::shared_ptr<void> object;
};

// Makes a device current, and puts the caller's back afterwards.
class DeviceScope {
public:
    explicit DeviceScope(int device) {
        if (cudaGetDevice(&previous_) == cudaSuccess && previous_ != device)
            switched_ = cudaSetDevice(device) == cudaSuccess;
    }
    ~DeviceScope() {
        if (switched_)
            cudaSetDevice(previous_);
    }
    DeviceScope(const DeviceScope &) = delete;
    DeviceScope &operator=(const DeviceScope &) = delete;

private:
    int previous_ = 0;
    bool switched_ = false;
};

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
};

class Device {
public:
    Device(spr_context *context, spr_error *error)
        : context(context), stream(static_cast<cudaStream_t>(context->stream)), error(error),
          scope_(context->device) {}

    spr_context *const context;
    cudaStream_t stream;
    spr_error *const error;

    const Limits &limits() const;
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
                                       limits().shared_bytes_per_block - static_shared_allowance),
                  "reserving shared memory");
        cudaLaunchAttribute cooperative{};
        cooperative.id = cudaLaunchAttributeCooperative;
        cooperative.val.cooperative = 1;
        const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(grid.blocks)),
                                        dim3(grid.threads),
                                        grid.shared_bytes,
                                        stream,
                                        &cooperative,
                                        grid.cooperative ? 1U : 0U};
        check(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...),
              "launching a kernel");
    }

    // body(i) for i in [0, count). Whole warps run together where count is a multiple of 32.
    template <class Body>
    void for_each(int64_t count, Body body) const {
        constexpr int64_t max_blocks = 1 << 20;
        launch(for_each_kernel<Body>, {std::min(spri_ceil_div(count, block_size), max_blocks)},
               count, body);
    }

private:
    DeviceScope scope_;
};

// An owned, uninitialised device array. Release is ordered on the stream.
template <class T>
class Array {
public:
    Array() = default;
    Array(const Device &device, int64_t count) : bytes_(static_cast<size_t>(count) * sizeof(T)) {
        Device::require(
            spri_buffer_create(device.context, count, sizeof(T), &buffer_, device.error));
    }
    Array(Array &&other) noexcept { *this = std::move(other); }
    Array &operator=(Array &&other) noexcept {
        std::swap(buffer_, other.buffer_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Array() { spri_buffer_release(&buffer_); }

    T *data() const { return static_cast<T *>(buffer_.data); }
    size_t bytes() const { return bytes_; }
    int64_t size() const { return static_cast<int64_t>(bytes_ / sizeof(T)); }

private:
    spri_buffer buffer_{};
    size_t bytes_ = 0;
};

class IndexArray {
public:
    IndexArray(const Device &device, int64_t count, bool wide)
        : words_(device, wide ? 2 * count : count), wide_(wide) {}
    spri_indices view() const { return spri_indices_of(words_.data(), wide_); }

private:
    Array<int32_t> words_;
    bool wide_;
};

// One device value, for kernels to reduce into.
template <class T>
class Result {
public:
    Result(const Device &device, const T &initial) : device_(device), value_(device, 1) {
        device.check(cudaMemcpyAsync(data(), &initial, sizeof initial, cudaMemcpyHostToDevice,
                                     device.stream),
                     "copying to the device");
    }
    T *data() const { return value_.data(); }
    T read() const { return device_.read(data()); }

private:
    const Device &device_;
    Array<T> value_;
};

// An owned matrix handle.
class Matrix {
public:
    Matrix() = default;
    Matrix(const Device &device, const spr_matrix &like) {
        Device::require(spri_matrix_create(&like, &matrix_, device.error));
    }
    explicit Matrix(spr_matrix *matrix) : matrix_(matrix) {}
    Matrix(Matrix &&other) noexcept { *this = std::move(other); }
    Matrix &operator=(Matrix &&other) noexcept {
        std::swap(matrix_, other.matrix_);
        return *this;
    }
    ~Matrix() { spr_matrix_free(matrix_); }

    spr_matrix *get() const { return matrix_; }
    spr_matrix *operator->() const { return matrix_; }

    // Hands the matrix to C once its kernels have succeeded.
    void deliver(const Device &device, spr_matrix **result) {
        device.wait();
        *result = std::exchange(matrix_, nullptr);
    }

private:
    spr_matrix *matrix_ = nullptr;
};

template <class Body>
spr_status guarded(spr_context *context, spr_error *error, Body body) noexcept {
    try {
        body(Device(context, error));
        return SPR_OK;
    } catch (const Failure &failure) {
        return failure.status;
    } catch (const std::bad_alloc &) {
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of host memory");
    }
}

inline spr_context *context_of(spr_context *context) {
    return context;
}

inline spr_context *context_of(const spr_matrix *matrix) {
    return matrix->context;
}

// Entry<f>::call is the C table's version of f(device, first, ...): it takes an error last, and
// returns once the work is done.
template <auto Function, bool Wait = true, class Signature = decltype(Function)>
struct Entry;

template <auto Function, bool Wait, class First, class... Rest>
struct Entry<Function, Wait, void (*)(const Device &, First, Rest...)> {
    static spr_status call(First first, Rest... rest, spr_error *error) {
        return guarded(context_of(first), error, [&](const Device &device) {
            Function(device, first, rest...);
            if (Wait)
                device.wait();
        });
    }
};

extern const spri_format_kernels format_kernels;
extern const spri_analyze_kernels analyze_kernels;
extern const spri_reorder_kernels reorder_kernels;
extern const spri_multiply_kernels multiply_kernels;
extern const spri_solve_kernels solve_kernels;

} // namespace spri
