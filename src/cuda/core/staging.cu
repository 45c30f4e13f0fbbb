#include "cuda/core/staging.cuh"

namespace spri {

Staging::~Staging() {
    for (cudaEvent_t event : carried_)
        if (event)
            cudaEventDestroy(event);
    if (pinned_)
        cudaFreeHost(pinned_);
}

bool Staging::suits(const void *host, size_t bytes) {
    if (bytes < 2 * slot_bytes)
        return false;
    cudaPointerAttributes attributes{};
    bool ready = cudaPointerGetAttributes(&attributes, host) == cudaSuccess &&
                 attributes.type == cudaMemoryTypeUnregistered;
    for (cudaEvent_t &event : carried_)
        ready = ready &&
                (event || cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess);
    ready = ready && (pinned_ || cudaMallocHost(&pinned_, slots * slot_bytes) == cudaSuccess);
    if (!ready)
        cudaGetLastError();
    return ready;
}

bool Staging::upload(const Device &device, void *to, const void *from, size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!suits(from, bytes))
        return false;
    const char *doing = "copying to the device";
    for (size_t piece = 0, at = 0; at < bytes; piece++, at += slot_bytes) {
        const size_t length = std::min(slot_bytes, bytes - at);
        device.check(cudaEventSynchronize(carried_[piece % slots]), doing);
        spri_parallel_copy(device.context, slot(piece), static_cast<const char *>(from) + at,
                           length);
        device.check(cudaMemcpyAsync(static_cast<char *>(to) + at, slot(piece), length,
                                     cudaMemcpyHostToDevice, device.stream),
                     doing);
        device.check(cudaEventRecord(carried_[piece % slots], device.stream), doing);
    }
    device.wait();
    return true;
}

bool Staging::download(const Device &device, void *to, const void *from, size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!suits(to, bytes))
        return false;
    const char *doing = "copying to the host";
    const size_t pieces = (bytes + slot_bytes - 1) / slot_bytes;
    const auto length_of = [&](size_t piece) {
        return std::min(slot_bytes, bytes - piece * slot_bytes);
    };
    for (size_t piece = 0, asked = 0; piece < pieces; piece++) {
        for (; asked < std::min(piece + slots, pieces); asked++) {
            device.check(cudaMemcpyAsync(slot(asked),
                                         static_cast<const char *>(from) + asked * slot_bytes,
                                         length_of(asked), cudaMemcpyDeviceToHost, device.stream),
                         doing);
            device.check(cudaEventRecord(carried_[asked % slots], device.stream), doing);
        }
        device.check(cudaEventSynchronize(carried_[piece % slots]), doing);
        spri_parallel_copy(device.context, static_cast<char *>(to) + piece * slot_bytes,
                           slot(piece), length_of(piece));
    }
    return true;
}

} // namespace spri
