// Keeps a plan's work in the order of its calls, on whichever streams they name, since they share
// its values and its workspace. A plan that stays on its context's stream pays nothing.
#pragma once

#include "cuda/core/device.cuh"

namespace spri {

inline bool is_capturing(const Device &device, cudaStream_t stream) {
    cudaStreamCaptureStatus capture{};
    device.check(cudaStreamIsCapturing(stream, &capture), "looking at a stream");
    return capture != cudaStreamCaptureStatusNone;
}

class StreamOrder {
public:
    StreamOrder() = default;
    ~StreamOrder() {
        if (done_)
            cudaEventDestroy(done_);
    }
    StreamOrder(const StreamOrder &) = delete;
    StreamOrder &operator=(const StreamOrder &) = delete;

    // Work that is captured runs when its graph is launched, so ordering it is the caller's job.
    void begin(const Device &device, cudaStream_t stream) {
        const bool is_home = stream == device.stream && stream != cudaStreamPerThread;
        is_away_ = false;
        if (is_home && last_ != Last::away) {
            last_ = Last::home;
            return;
        }
        if (is_capturing(device, stream))
            return;
        if (!done_)
            device.check(cudaEventCreateWithFlags(&done_, cudaEventDisableTiming), doing);
        if (last_ == Last::home)
            device.check(cudaEventRecord(done_, device.stream), doing);
        if (last_ != Last::none)
            device.check(cudaStreamWaitEvent(stream, done_), doing);
        is_away_ = !is_home;
        last_ = is_home ? Last::home : Last::away;
    }

    // The event is recorded at once, as a caller's stream may not outlive the call.
    void end(const Device &device, cudaStream_t stream) const {
        if (is_away_)
            device.check(cudaEventRecord(done_, stream), doing);
    }

private:
    enum class Last : char { none, home, away };
    static constexpr const char *doing = "ordering a plan's streams";

    cudaEvent_t done_ = nullptr;
    Last last_ = Last::none;
    bool is_away_ = false;
};

} // namespace spri
