// The GPU's side of core/team.h. Include it before any team loop.
//
// A block asks for the work of a stretch of items, and queues those that have some. A few lanes
// take each small one, and a warp each medium one. Large ones tend to lie together, so they go to
// one queue for the whole grid. A second launch gives each of them a block.
#pragma once

#include "cuda/core/loop.cuh"
#include "cuda/core/memory.cuh"

#define SPRI_DEFINE_TEAM_LOOP(id, name, Arguments, find_work, prepare, body)                       \
    struct id##_on_gpu {                                                                           \
        using In = Arguments;                                                                      \
        __device__ static int64_t work(const In *in, int64_t item) { return find_work(in, item); } \
        __device__ static void at(const In *in, int64_t item, int64_t work,                        \
                                  const spri_team *team) {                                         \
            body(in, item, work, team);                                                            \
        }                                                                                          \
    };                                                                                             \
    static const bool id##_is_known = spri::add_loop(name, spri::launch_teams<id##_on_gpu>);

#include "core/team.h"

namespace spri {

constexpr int cells_per_lane = 8; // in shared memory, which then never limits the resident blocks
constexpr int fewest_lanes = 4;
constexpr int most_lanes = 1024;
constexpr int most_work_per_lane = 16; // beyond which a team would hold up its block

struct Task {
    int64_t item;
    int64_t work;
};

// Tallies that outgrow shared memory are stretches of a ring in global memory. They are taken and
// given back in the same order, and a block waits until its stretch is free. Those that it waits
// for are already running.
struct Ring {
    struct Counters {
        unsigned long long taken, returned; // cells, since the launch
        unsigned long long large;           // the tasks in the queue
    } * counters;
    int64_t size; // the last stretch may run past it
    spri_cell *cells;
    int32_t *used;

    __device__ int64_t take(int64_t count) const {
        const auto at = static_cast<int64_t>(atomicAdd(&counters->taken, count));
        wait_for(at + count - size);
        return at;
    }

    __device__ void give_back(int64_t at, int64_t count) const {
        wait_for(at);
        atomicAdd(&counters->returned, count);
    }

    __device__ void wait_for(int64_t returned) const {
        while (static_cast<int64_t>(atomicAdd(&counters->returned, 0)) < returned)
            __nanosleep(most_lanes);
        __threadfence();
    }
};

struct Teams {
    int64_t items;
    int64_t most_keys;
    int lanes;
    int items_per_block;
    Task *large;
    Ring ring;

    __host__ __device__ bool fits(int64_t work, int team_lanes) const {
        return 2 * spri_min(work, most_keys) <= cells_per_lane * team_lanes &&
               work <= most_work_per_lane * team_lanes;
    }

    __device__ int bits_for(const Task &task) const {
        return spri_tally_bits(spri_max(spri_min(task.work, most_keys), 1));
    }
};

// A team of the block's, with its share of the cells.
__device__ inline spri_team join_team(int lanes, int32_t *counts, uint64_t *of_warps) {
    spri_cell *const cells = dynamic_shared<spri_cell>();
    const int number = threadIdx.x / lanes, first = number * lanes * cells_per_lane;
    return {static_cast<int>(threadIdx.x % lanes),
            lanes,
            0,
            cells + first,
            reinterpret_cast<int32_t *>(cells + blockDim.x * cells_per_lane) + first / 2,
            counts + number * lanes / fewest_lanes,
            of_warps};
}

__device__ inline void clear_cells(const Teams &teams) {
    for (int i = 0; i < cells_per_lane && teams.most_keys > 0; i++)
        dynamic_shared<spri_cell>()[i * blockDim.x + threadIdx.x] = {};
}

template <class Loop>
__global__ void __launch_bounds__(block_size) team_kernel(typename Loop::In in, Teams teams) {
    __shared__ Task queue[block_size]; // the small ones from its front, the medium from its back
    __shared__ int queued[2];
    __shared__ int32_t counts[block_size / fewest_lanes];
    const int thread = static_cast<int>(threadIdx.x);
    if (thread < block_size / fewest_lanes)
        counts[thread] = 0;
    if (thread < 2)
        queued[thread] = 0;
    clear_cells(teams);
    __syncthreads();
    wait_for_earlier_kernels();
    let_later_kernels_start();

    Task task{int64_t{blockIdx.x} * teams.items_per_block + thread, 0};
    if (thread < teams.items_per_block && task.item < teams.items)
        task.work = Loop::work(&in, task.item);
    if (!teams.fits(task.work, warp_size))
        teams.large[atomicAdd(&teams.ring.counters->large, 1)] = task;
    else if (!teams.fits(task.work, teams.lanes))
        queue[block_size - 1 - atomicAdd(queued + 1, 1)] = task;
    else if (task.work > 0)
        queue[atomicAdd(queued, 1)] = task;
    __syncthreads();

#pragma unroll 1
    for (int is_medium = 0; is_medium < 2; is_medium++) {
        spri_team team = join_team(is_medium ? warp_size : teams.lanes, counts, nullptr);
        __builtin_assume(team.lanes <= warp_size);
        for (int i = thread / team.lanes; i < queued[is_medium]; i += block_size / team.lanes) {
            task = queue[is_medium ? block_size - 1 - i : i];
            team.bits = teams.bits_for(task);
            Loop::at(&in, task.item, task.work, &team);
            spri_team_wait(&team);
        }
        __syncwarp();
    }
}

template <class Loop>
__global__ void __launch_bounds__(most_lanes) block_team_kernel(typename Loop::In in, Teams teams) {
    __shared__ int32_t count;
    __shared__ int64_t stretch;
    __shared__ uint64_t of_warps[most_lanes / warp_size];
    const Ring &ring = teams.ring;
    if (threadIdx.x == 0)
        count = 0;
    clear_cells(teams);
    wait_for_earlier_kernels();
    let_later_kernels_start();
    for (uint64_t i = blockIdx.x, end = ring.counters->large; i < end; i += gridDim.x) {
        const Task task = teams.large[i];
        spri_team team = join_team(blockDim.x, &count, of_warps);
        team.bits = teams.bits_for(task);
        const int64_t cells = int64_t{1} << team.bits;
        const bool is_in_ring = cells > cells_per_lane * blockDim.x;
        if (is_in_ring && threadIdx.x == 0)
            stretch = ring.take(cells);
        __syncthreads();
        if (is_in_ring) {
            team.cells = ring.cells + stretch % ring.size;
            team.used = ring.used + stretch % ring.size / 2;
        }
        Loop::at(&in, task.item, task.work, &team);
        if (is_in_ring)
            __threadfence();
        __syncthreads();
        if (is_in_ring && threadIdx.x == 0)
            ring.give_back(stretch, cells);
    }
}

// The grids of a loop's two launches, and the memory of the second.
class TeamLaunch {
public:
    TeamLaunch(const Device &device, const spri_workload &load);
    Teams teams{};
    Grid of_teams{};
    Grid of_blocks{};

private:
    Array<char> memory_;
};

template <class Loop>
void launch_teams(const Device &device, const spri_loop_call &call) {
    const auto &in = *static_cast<const typename Loop::In *>(call.arguments);
    const TeamLaunch launch(device, call.load);
    device.launch(team_kernel<Loop>, launch.of_teams, in, launch.teams);
    device.launch(block_team_kernel<Loop>, launch.of_blocks, in, launch.teams);
}

} // namespace spri
