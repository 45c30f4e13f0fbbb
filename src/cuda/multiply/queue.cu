// Keeps a plan's work in the order of its calls, on whichever streams they name, since they share
// its values and its workspace. A plan that stays on its context's stream records no event.
#include "cuda/core/entry.cuh"
#include "cuda/multiply/multiplier.cuh"

using spri::Device;

struct spri_queue {
    spri_queue() = default;
    ~spri_queue() {
        if (done_)
            cudaEventDestroy(done_);
    }
    spri_queue(const spri_queue &) = delete;
    spri_queue &operator=(const spri_queue &) = delete;

    // Work that is captured runs when its graph is launched, so ordering it is the caller's job.
    void begin(const Device &device, cudaStream_t stream, bool is_capturing) {
        const bool is_home = stream == device.stream && stream != cudaStreamPerThread;
        is_away_ = false;
        if (is_home && last_ != Last::away) {
            last_ = Last::home;
            return;
        }
        if (is_capturing)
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

namespace spri {
namespace {

void begin(const Device &device, spr_context *, spri_queue **queue, void *stream,
           bool *is_capturing) {
    cudaStreamCaptureStatus capture{};
    device.check(cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &capture),
                 "looking at a stream");
    *is_capturing = capture != cudaStreamCaptureStatusNone;
    if (!*queue)
        *queue = new spri_queue;
    (*queue)->begin(device, static_cast<cudaStream_t>(stream), *is_capturing);
}

void end(const Device &device, spr_context *, spri_queue *queue, void *stream) {
    queue->end(device, static_cast<cudaStream_t>(stream));
}

// The plan's memory is released in the order of the context's stream, so that must wait first.
void free_queue(const Device &device, spr_context *context, spri_queue *queue) {
    const std::unique_ptr<spri_queue> owned(queue);
    bool is_capturing = false;
    begin(device, context, &queue, device.stream, &is_capturing);
}

} // namespace

const spri_multiply_kernels multiply_kernels = {SPR_CUDA, Entry<sample, false>::call,
                                                Entry<begin, false>::call, Entry<end, false>::call,
                                                Entry<free_queue, false>::call};

} // namespace spri
