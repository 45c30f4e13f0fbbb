// Running the solvers' passes. The last block to finish adds up all blocks' totals and takes the
// pass's step, so a pass is one launch and needs nothing from the host.
#include "cuda/core/entry.cuh"
#include "cuda/solve/solve.cuh"
#include "solve/krylov_passes.h"
#include "solve/system_passes.h"

namespace spri {
namespace {

constexpr int threads = 512;

// The block's totals, in its first thread.
template <bool WithMaxima>
__device__ void add_over_block(spri_totals &totals) {
    __shared__ spri_totals of_warps[threads / warp_size];
    const auto add_over_warp = [&] {
        for (int mask = warp_size / 2; mask > 0; mask /= 2) {
            spri_totals other{};
            for (int i = 0; i < 2; i++)
                other.sums[i] = __shfl_xor_sync(all_lanes, totals.sums[i], mask);
            for (int i = 0; WithMaxima && i < SPRI_MAXIMA; i++)
                other.maxima[i] = __shfl_xor_sync(all_lanes, totals.maxima[i], mask);
            spri_add_totals(&totals, &other, WithMaxima);
        }
    };
    add_over_warp();
    if (lane_id() == 0)
        of_warps[threadIdx.x / warp_size] = totals;
    __syncthreads();
    if (threadIdx.x >= warp_size)
        return;
    totals = threadIdx.x < threads / warp_size ? of_warps[threadIdx.x] : spri_totals{};
    add_over_warp();
}

template <spri_pass_kind Kind>
__device__ void finish(const spri_pass &pass, spri_totals totals) {
    constexpr bool with_maxima = Kind == SPRI_SYSTEM_PASS;
    add_over_block<with_maxima>(totals);
    bool is_last = false;
    if (threadIdx.x == 0) {
        pass.partials[blockIdx.x] = totals;
        __threadfence();
        is_last = atomicInc(&pass.state->arrivals, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (!__syncthreads_or(is_last))
        return;
    totals = {};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) {
        spri_totals other{};
        for (int i = 0; i < 2; i++)
            other.sums[i] = __ldcg(pass.partials[block].sums + i);
        for (int i = 0; with_maxima && i < SPRI_MAXIMA; i++)
            other.maxima[i] = __ldcg(pass.partials[block].maxima + i);
        spri_add_totals(&totals, &other, with_maxima);
    }
    add_over_block<with_maxima>(totals);
    if (threadIdx.x == 0)
        spri_finish_pass(Kind, &pass, &totals);
}

template <spri_pass_kind Kind, bool Single>
__global__ void __launch_bounds__(threads) pass_kernel(const __grid_constant__ spri_pass pass) {
    const spri_pass_state state = *pass.state;
    if (spri_is_skipped(Kind, &state))
        return;
    spri_totals totals{};
    for (int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x; i < pass.count;
         i += int64_t{gridDim.x} * threads) {
        if constexpr (Kind == SPRI_SYSTEM_PASS)
            spri_system_at(&pass, i, &totals);
        else
            spri_krylov_at(Kind, Single, &pass, &state, i, totals.sums);
    }
    if (spri_has_totals(Kind))
        finish<Kind>(pass, totals);
}

template <int Kind = 0>
auto kernel_for(const spri_pass &pass) {
    constexpr auto kind = static_cast<spri_pass_kind>(Kind);
    if constexpr (kind == SPRI_SYSTEM_PASS)
        return pass_kernel<kind, false>;
    else
        return pass.kind != kind      ? kernel_for<Kind + 1>(pass)
               : pass.type == SPR_F32 ? pass_kernel<kind, true>
                                      : pass_kernel<kind, false>;
}

void run(const Device &device, spr_context *, const spri_pass *pass) {
    const int64_t most = spri_min(device.limits().resident_threads() / threads, SPRI_MAX_PARTS);
    device.launch(kernel_for(*pass),
                  {std::clamp<int64_t>(spri_ceil_div(pass->count, threads), 1, most), threads},
                  *pass);
}

} // namespace

const spri_solve_kernels solve_kernels = {Entry<run, false>::call,
                                          Entry<solve_tridiagonal, false>::call};

} // namespace spri
