// CUDA contexts: a device's stream and its memory.
#include "cuda/core/device.cuh"
#include "cuda/core/entry.cuh"
#include "cuda/core/loops.cuh"
#include "cuda/core/staging.cuh"

#include <memory>

namespace spri {
namespace {

struct State {
    cudaStream_t own_stream = nullptr;
    cudaMemPool_t pool = nullptr; // null on a device without stream-ordered allocation
    Staging staging;
    Attachment attachment;
    Loops loops;

    ~State() {
        attachment.object.reset();
        if (pool)
            cudaMemPoolDestroy(pool);
        if (own_stream)
            cudaStreamDestroy(own_stream);
    }
};

State &state_of(const spr_context *context) {
    return *static_cast<State *>(context->state);
}

class Event {
public:
    explicit Event(const Device &device) { device.check(cudaEventCreate(&event_), "timing"); }
    ~Event() { cudaEventDestroy(event_); }
    Event(const Event &) = delete;
    Event &operator=(const Event &) = delete;
    cudaEvent_t get() const { return event_; }

private:
    cudaEvent_t event_ = nullptr;
};

void *allocate(spr_context *context, size_t bytes) {
    const Device device(context, nullptr);
    cudaMemPool_t pool = state_of(context).pool;
    void *data = nullptr;
    if ((pool ? cudaMallocFromPoolAsync(&data, bytes, pool, device.stream)
              : cudaMalloc(&data, bytes)) == cudaSuccess)
        return data;
    cudaGetLastError();
    return nullptr;
}

void release_adopted(spr_context *context, void *data) {
    const DeviceScope scope(context->device);
    cudaFree(data);
}

void release(spr_context *context, void *data, size_t) {
    const Device device(context, nullptr);
    if (state_of(context).pool)
        cudaFreeAsync(data, device.stream);
    else
        cudaFree(data);
}

void check_pointer(const Device &device, spr_context *context, const void *data, const char *name) {
    cudaPointerAttributes where{};
    device.check(cudaPointerGetAttributes(&where, data), "looking up a pointer");
    if (where.type == cudaMemoryTypeUnregistered || where.devicePointer != data)
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_MISMATCH,
                                "`%s` is host memory, which %s cannot use in place; import it",
                                name, context->name)};
    if (where.type == cudaMemoryTypeDevice && where.device != context->device)
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_MISMATCH, "`%s` is on cuda:%d, not on %s",
                                name, where.device, context->name)};
}

void copy(const Device &device, spr_context *context, spri_copy_kind kind, void *to,
          const void *from, size_t bytes) {
    if (kind == SPRI_TO_HOST)
        device.download(to, from, bytes);
    else if (kind != SPRI_TO_DEVICE || !state_of(context).staging.upload(device, to, from, bytes))
        device.check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device.stream),
                     "copying to the device");
}

void zero(const Device &device, spr_context *, void *data, size_t bytes) {
    device.fill_bytes(data, 0, bytes);
}

void synchronize(const Device &device, spr_context *) {
    device.wait();
}

void run_loop(const Device &device, spr_context *context, const spri_loop_call *call) {
    state_of(context).loops.run(device, *call);
}

void time_work(const Device &device, spr_context *, spr_work_fn work, void *user, double *seconds) {
    const Event start(device);
    const Event stop(device);
    device.check(cudaEventRecord(start.get(), device.stream), "timing");
    Device::require(work(user, device.error));
    device.check(cudaEventRecord(stop.get(), device.stream), "timing");
    device.wait();
    float milliseconds = 0;
    device.check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing");
    *seconds = milliseconds / 1e3;
}

void trim(const Device &device, spr_context *context) {
    device.wait();
    if (state_of(context).pool)
        device.check(cudaMemPoolTrimTo(state_of(context).pool, 0), "giving memory back");
}

void destroy(spr_context *context) {
    const Device device(context, nullptr);
    cudaStreamSynchronize(device.stream);
    delete &state_of(context);
}

const spri_backend backend = {SPR_CUDA,
                              allocate,
                              release,
                              release_adopted,
                              Entry<check_pointer, false>::call,
                              Entry<copy>::call,
                              Entry<zero>::call,
                              Entry<synchronize, false>::call,
                              Entry<run_loop, false>::call,
                              Entry<time_work, false>::call,
                              Entry<trim, false>::call,
                              destroy,
                              &format_kernels,
                              &analyze_kernels,
                              &reorder_kernels,
                              &multiply_kernels,
                              &matmul_kernels,
                              &solve_kernels};

__global__ void probe_kernel() {}

// The pool keeps what is freed, since mapping memory anew costs more than most operations.
cudaMemPool_t create_pool(const Device &device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device.context->device};
    cudaMemPool_t pool = nullptr;
    device.check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
    uint64_t keep_all = UINT64_MAX;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all);
    return pool;
}

void attach(const Device &device, spr_context *context, void *stream) {
    const auto attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        device.check(cudaDeviceGetAttribute(&value, which, context->device), "querying the GPU");
        return value;
    };
    cudaFuncAttributes compiled{};
    if (const cudaError_t code = cudaFuncGetAttributes(&compiled, probe_kernel);
        code != cudaSuccess) {
        cudaGetLastError();
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_NO_DEVICE,
                                "cuda:%d (compute capability %d.%d) cannot run this build: %s",
                                context->device, attribute(cudaDevAttrComputeCapabilityMajor),
                                attribute(cudaDevAttrComputeCapabilityMinor),
                                cudaGetErrorString(code))};
    }
    auto state = std::make_unique<State>();
    context->card = {attribute(cudaDevAttrMultiProcessorCount),
                     attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
                     attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                     attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                     attribute(cudaDevAttrL2CacheSize),
                     // Code for older GPUs would not wait, and older graphs cannot capture it.
                     compiled.ptxVersion >= 90 && CUDART_VERSION >= 12030};
    if (!stream)
        device.check(cudaStreamCreate(&state->own_stream), "creating a stream");
    if (attribute(cudaDevAttrMemoryPoolsSupported))
        state->pool = create_pool(device);
    context->stream = stream ? stream : state->own_stream;
    context->state = state.release();
    context->backend = &backend;
}

} // namespace

Attachment &Device::attachment() const {
    return state_of(context).attachment;
}

void Device::download(void *host, const void *data, size_t bytes) const {
    __atomic_add_fetch(&context->bytes_downloaded, bytes, __ATOMIC_RELAXED);
    if (state_of(context).staging.download(*this, host, data, bytes))
        return;
    check(cudaMemcpyAsync(host, data, bytes, cudaMemcpyDefault, stream), "copying to the host");
    wait();
}

} // namespace spri

spr_status spri_cuda_attach(spr_context *context, int device, void *stream, spr_error *error) {
    SPRI_TRY(spri::check_exists(device, error));
    // A DeviceScope cannot fail, so one that could not switch would leave the work on another GPU.
    if (const cudaError_t code = cudaInitDevice(device, 0, 0); code != cudaSuccess) {
        cudaGetLastError();
        return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE, "cannot use cuda:%d: %s", device,
                         cudaGetErrorString(code));
    }
    context->device = device;
    return spri::Entry<spri::attach, false>::call(context, stream, error);
}
