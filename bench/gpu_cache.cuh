// Plain reads of memory: to measure its bandwidth, and to empty the cache before a product.
#pragma once

#include "gpu_support.cuh"

class Filler {
public:
    explicit Filler(size_t bytes) : memory_(device_bytes(bytes)), words_(bytes / sizeof(uint4)) {
        check(cudaMemset(memory_.get(), 0x5a, bytes));
    }

    void queue_read() const;

private:
    Owned<void> memory_;
    size_t words_;
};

template <class Word>
__global__ void read_all(Word *data, size_t count) {
    unsigned bits = 0;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
         i += size_t{gridDim.x} * blockDim.x) {
        const Word word = data[i];
        bits |= word.x | word.y | word.z | word.w;
    }
    if (bits == 1) // never, but it keeps the loads
        data->x = bits;
}

inline void Filler::queue_read() const {
    read_all<<<words_ / 2048, 256>>>(static_cast<uint4 *>(memory_.get()), words_);
}

inline double read_bandwidth(spr_context *gpu) {
    constexpr size_t bytes = size_t{1} << 30;
    const Filler filler(bytes);
    return bytes / queued_seconds(gpu, [&] { filler.queue_read(); });
}

// Of one call after 256 MiB of other data has been read: the median of 15.
template <class Work>
double cold_seconds(Work work) {
    const Filler filler(size_t{256} << 20);
    cudaEvent_t events[2];
    for (cudaEvent_t &event : events)
        check(cudaEventCreate(&event));
    std::vector<double> samples(15);
    for (double &seconds : samples) {
        filler.queue_read();
        check(cudaEventRecord(events[0]));
        work();
        check(cudaEventRecord(events[1]));
        check(cudaEventSynchronize(events[1]));
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
        seconds = 1e-3 * milliseconds;
    }
    for (cudaEvent_t event : events)
        check(cudaEventDestroy(event));
    return median(samples);
}

enum class Cache { warm, cold };

template <class Work>
double product_seconds(spr_context *gpu, Cache cache, Work work) {
    return cache == Cache::cold ? cold_seconds(work) : queued_seconds(gpu, work);
}
