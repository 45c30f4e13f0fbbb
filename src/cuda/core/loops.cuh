// Running a loop of core/loop.h by its name.
#pragma once

#include "cuda/core/device.cuh"

struct spri_reduction_room;
struct spri_totals;

namespace spri {

// What a context keeps for the reductions that it waits for, which then need no copy.
class Loops {
public:
    Loops() = default;
    Loops(const Loops &) = delete;
    Loops &operator=(const Loops &) = delete;
    ~Loops();

    void run(const Device &device, const spri_loop_call &given);

private:
    std::mutex mutex_;
    spri_reduction_room *room_ = nullptr;
    spri_totals *totals_ = nullptr; // pinned, and written by the kernel
};

} // namespace spri
