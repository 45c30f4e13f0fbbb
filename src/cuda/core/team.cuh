// The GPU's side of core/team.h. Include it before any team loop.
//
// A block asks for the work of a stretch of items, and queues those that have some. Its teams take
// the small ones, and then the whole block takes each large one. An item whose tally would outgrow
// shared memory is left to a second launch, whose blocks have tallies in global memory.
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

// Cells for each lane, so that six blocks share a Hopper multiprocessor.
constexpr int cells_per_lane = 8;
constexpr int shared_cells = cells_per_lane * block_size;
constexpr int fewest_lanes = 4;
constexpr int work_per_lane = 3;       // of a mean item
constexpr int most_work_per_lane = 32; // beyond which a team would hold up its block

struct Task {
    int64_t item;
    int64_t work;
};

// The items whose tallies need global memory, with a tally of 2^bits cells for each block.
struct Giants {
    unsigned *count;
    Task *tasks;
    int bits;
    spri_cell *cells;
    int32_t *used;
};

struct TeamGrid {
    int64_t items;
    int64_t most_keys;
    int lanes;
    int items_per_block;
};

__device__ inline int bits_for(const Task &task, int64_t most_keys) {
    return spri_tally_bits(spri_max(spri_min(task.work, most_keys), 1));
}

template <class Loop>
__global__ void __launch_bounds__(block_size)
    team_kernel(typename Loop::In in, TeamGrid grid, Giants giants) {
    __shared__ Task queue[block_size]; // the small ones from its front, the large from its back
    __shared__ int small, large;
    __shared__ int32_t counts[block_size / fewest_lanes];
    __shared__ uint64_t of_warps[block_size / warp_size];
    spri_cell *const cells = dynamic_shared<spri_cell>();
    int32_t *const used = reinterpret_cast<int32_t *>(cells + shared_cells);
    const int thread = static_cast<int>(threadIdx.x), team_number = thread / grid.lanes;
    const int team_cells = cells_per_lane * grid.lanes;
    if (thread < block_size / fewest_lanes)
        counts[thread] = 0;
    if (thread == 0)
        small = large = 0;
    __syncthreads();
    wait_for_earlier_kernels();
    let_later_kernels_start();

    Task task{int64_t{blockIdx.x} * grid.items_per_block + thread, 0};
    if (thread < grid.items_per_block && task.item < grid.items)
        task.work = Loop::work(&in, task.item);
    const int64_t keys = spri_min(task.work, grid.most_keys);
    if (2 * keys > shared_cells)
        giants.tasks[atomicAdd(giants.count, 1U)] = task;
    else if (2 * keys > team_cells || task.work > most_work_per_lane * grid.lanes)
        queue[block_size - 1 - atomicAdd(&large, 1)] = task;
    else if (task.work > 0)
        queue[atomicAdd(&small, 1)] = task;
    if (!__syncthreads_or(task.work > 0))
        return;
    for (int i = thread; i < shared_cells && grid.most_keys > 0; i += block_size)
        cells[i] = {};
    __syncthreads();

    spri_team team{thread % grid.lanes,
                   grid.lanes,
                   0,
                   cells + team_number * team_cells,
                   used + team_number * team_cells / 2,
                   counts + team_number,
                   of_warps};
    const auto run = [&](const Task &next) {
        team.bits = bits_for(next, grid.most_keys);
        Loop::at(&in, next.item, next.work, &team);
        spri_team_wait(&team);
    };
    for (int i = team_number; i < small; i += block_size / grid.lanes)
        run(queue[i]);
    __syncthreads();
    team = {thread, block_size, 0, cells, used, counts, of_warps};
    for (int i = 0; i < large; i++)
        run(queue[block_size - 1 - i]);
}

template <class Loop>
__global__ void __launch_bounds__(block_size)
    giant_kernel(typename Loop::In in, int64_t most_keys, Giants giants) {
    __shared__ int32_t count;
    __shared__ uint64_t of_warps[block_size / warp_size];
    const int64_t first = int64_t{blockIdx.x} << giants.bits;
    spri_team team{static_cast<int>(threadIdx.x), block_size, 0,       giants.cells + first,
                   giants.used + first / 2,       &count,     of_warps};
    if (threadIdx.x == 0)
        count = 0;
    for (unsigned i = blockIdx.x; i < *giants.count; i += gridDim.x) {
        __syncthreads();
        team.bits = bits_for(giants.tasks[i], most_keys);
        Loop::at(&in, giants.tasks[i].item, giants.tasks[i].work, &team);
    }
}

TeamGrid plan_teams(const Device &device, const spri_loop_call &call);

// The memory of the giants, if a loop can have any.
class GiantRoom {
public:
    GiantRoom(const Device &device, const spri_loop_call &call);
    int64_t blocks = 0;
    Giants giants{};

private:
    Array<spri_cell> zeroed_;
    Array<int32_t> used_;
    Array<Task> tasks_;
};

template <class Loop>
void launch_teams(const Device &device, const spri_loop_call &call) {
    const auto &in = *static_cast<const typename Loop::In *>(call.arguments);
    const TeamGrid teams = plan_teams(device, call);
    const GiantRoom room(device, call);
    Grid grid{spri_ceil_div(call.count, teams.items_per_block), block_size,
              call.load.most_keys > 0 ? shared_cells * (sizeof(spri_cell) + sizeof(int32_t) / 2)
                                      : 0};
    grid.starts_early = true;
    device.launch(team_kernel<Loop>, grid, in, teams, room.giants);
    device.launch(giant_kernel<Loop>, {room.blocks}, in, call.load.most_keys, room.giants);
}

} // namespace spri
