// The kernels of all `loops` folders, and running one by its name.
#include "cuda/core/loops.cuh"

#include "cuda/core/entry.cuh"
#include "cuda/core/team.cuh"

#include <unordered_map>

#include "all_loops.h"

namespace spri {
namespace {

// Never destroyed, as a program's own destructors may still run loops.
auto &launchers() {
    static auto *all =
        new std::unordered_map<std::string_view, void (*)(const Device &, const spri_loop_call &)>;
    return *all;
}

} // namespace

bool add_loop(const char *name, void (*launch)(const Device &, const spri_loop_call &)) noexcept {
    return launchers().emplace(name, launch).second;
}

Loops::~Loops() {
    cudaFree(room_);
    cudaFreeHost(totals_);
}

void Loops::run(const Device &device, const spri_loop_call &given) {
    const auto found = launchers().find(given.loop->name);
    device.check(found == launchers().end() ? cudaErrorSymbolNotFound : cudaSuccess,
                 given.loop->name);
    if ((given.room && !given.totals) || given.loop->sums + given.loop->maxima == 0) {
        found->second(device, given);
        if (given.totals)
            device.wait();
        return;
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!totals_)
        device.check(cudaMallocHost(&totals_, sizeof *totals_), "pinning memory");
    if (!room_) {
        device.check(cudaMalloc(&room_, sizeof *room_), "allocating memory");
        device.fill_bytes(room_, 0, sizeof *room_);
    }
    spri_loop_call call = given;
    call.room = room_;
    call.totals = &(*totals_ = {});
    found->second(device, call);
    device.wait();
    if (given.totals)
        *given.totals = *totals_;
}

} // namespace spri
