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

} // namespace

bool add_loop(const char *name, void (*launch)(const Device &, const spri_loop_call &)) noexcept {
    return launchers().emplace(name, launch).second;
}

void run_loop(const Device &device, spr_context *context, const spri_loop_call *given) {
    spri_loop_call call = *given;
    const bool reduces = call.loop->sums + call.loop->maxima > 0;
    Array<spri_reduction_room> room;
    if (reduces && !call.room) {
        room = Array<spri_reduction_room>(device, 1);
        device.fill_bytes(call.room = room.data(), 0, offsetof(spri_reduction_room, of_blocks));
    }
    const auto found = launchers().find(call.loop->name);
    device.check(found == launchers().end() ? cudaErrorSymbolNotFound : cudaSuccess,
                 call.loop->name);
    found->second(device, call);
    if (call.totals && reduces)
        Device::require(context->backend->copy(context, SPRI_TO_HOST, call.totals,
                                               &call.room->totals, sizeof *call.totals,
                                               device.error));
    else if (call.totals)
        device.wait();
}

} // namespace spri
