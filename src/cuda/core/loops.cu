// The kernels of all `loops` folders, and running one by its name.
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

void prepare(const Device &device, Reductions &kept) {
    if (!kept.totals)
        device.check(cudaMallocHost(&kept.totals, sizeof *kept.totals), "pinning memory");
    if (kept.room)
        return;
    device.check(cudaMalloc(&kept.room, sizeof *kept.room), "allocating memory");
    device.fill_bytes(kept.room, 0, sizeof *kept.room);
}

} // namespace

bool add_loop(const char *name, void (*launch)(const Device &, const spri_loop_call &)) noexcept {
    return launchers().emplace(name, launch).second;
}

void run_loop(const Device &device, spr_context *, const spri_loop_call *given) {
    const auto found = launchers().find(given->loop->name);
    device.check(found == launchers().end() ? cudaErrorSymbolNotFound : cudaSuccess,
                 given->loop->name);
    spri_loop_call call = *given;
    if ((call.room && !call.totals) || call.loop->sums + call.loop->maxima == 0) {
        found->second(device, call);
        if (call.totals)
            device.wait();
        return;
    }
    Reductions &kept = device.reductions();
    const std::lock_guard<std::mutex> lock(kept.mutex);
    prepare(device, kept);
    call.room = kept.room;
    call.totals = &(*kept.totals = {});
    found->second(device, call);
    device.wait();
    if (given->totals)
        *given->totals = *kept.totals;
}

} // namespace spri
