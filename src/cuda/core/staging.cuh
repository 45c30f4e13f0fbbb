// Fast copies between a device and ordinary host memory.
//
// The driver copies pageable memory through one thread. Here all of the context's threads fill
// one pinned buffer while the bus carries another.
#pragma once

#include "cuda/core/device.cuh"

#include <mutex>

namespace spri {

class Staging {
public:
    Staging() = default;
    Staging(const Staging &) = delete;
    Staging &operator=(const Staging &) = delete;
    ~Staging();

    // False, having done nothing, where a plain copy is as good or pinned memory is refused.
    bool upload(const Device &device, void *to, const void *from, size_t bytes);
    bool download(const Device &device, void *to, const void *from, size_t bytes);

private:
    static constexpr int slots = 3;
    static constexpr size_t slot_bytes = size_t{8} << 20;

    bool suits(const void *host, size_t bytes);
    char *slot(size_t piece) const { return pinned_ + piece % slots * slot_bytes; }

    std::mutex mutex_;
    char *pinned_ = nullptr;
    cudaEvent_t carried_[slots] = {};
};

} // namespace spri
