// The values of A B, on a sorted pattern. A team takes a row. Warps share one that is long in C or
// in A, and one that is very long in both is summed by sorting.
#include "cuda/core/entry.cuh"
#include "cuda/matmul/sums.cuh"
#include "matmul/kernels.h"

#include <cuda/atomic>

namespace spri {
namespace {

constexpr int piece_entries = most_sums;
constexpr int resident_blocks = 8;        // more would take registers from the batches
constexpr int most_segments = 128;        // of a row of A, as they add their sums in turn
constexpr unsigned nap_nanoseconds = 200; // about a trip to L2
// Each piece searches each row of B that A's row names. From these sizes on most searches may find
// nothing, and sorting the terms is quicker.
constexpr int64_t fewest_sorted_pieces = 16, fewest_sorted_entries = 1024;

// A task is one piece of C's row, with one segment of A's.
struct SharedRow {
    int64_t first_task;
    int row;
    unsigned tasks_done;
};

// One atomic addition takes both a place in the list and the tasks, so that these ascend together.
constexpr int task_bits = 33;

struct Tally {
    Count stray;
    uint64_t rows_and_tasks;
    uint64_t tasks_taken;
    unsigned sorted_rows;
};

struct Sharing {
    Tally *tally;
    SharedRow *rows;
    Queue sorted;
    int64_t entries_per_team;
    int64_t most_pieces; // of a row that is long in A too

    __device__ static int pieces(spri_range own) {
        return max(1, static_cast<int>(spri_ceil_div(own.end - own.begin, piece_entries)));
    }

    __device__ int segments(spri_range entries) const {
        const int64_t wanted = spri_ceil_div(entries.end - entries.begin, entries_per_team);
        return static_cast<int>(spri_max(1, spri_min(wanted, most_segments)));
    }
};

__device__ inline uint64_t fetch_add(uint64_t &counter, uint64_t amount) {
    return cuda::atomic_ref<uint64_t, cuda::thread_scope_device>(counter).fetch_add(
        amount, cuda::memory_order_relaxed);
}

template <class T>
__device__ void pass_on(const Filling &in, const Sharing &sharing, Team team, int row,
                        spri_range own, spri_range entries) {
    const int pieces = sharing.pieces(own);
    if (pieces > sharing.most_pieces && entries.end - entries.begin > fewest_sorted_entries) {
        if constexpr (!std::is_empty_v<T>)
            for (int64_t at = own.begin + team.lane(); at < own.end; at += team.lanes)
                static_cast<T *>(in.c.values)[at] = T{};
        if (team.lane() == 0)
            sharing.sorted.push(row);
    } else if (team.lane() == 0) {
        const uint64_t one_row = uint64_t{1} << task_bits,
                       before = fetch_add(sharing.tally->rows_and_tasks,
                                          one_row + uint64_t(pieces) * sharing.segments(entries));
        sharing.rows[before / one_row] = {static_cast<int64_t>(before % one_row), row, 0};
    }
}

template <class T>
__global__ void __launch_bounds__(team_block_size, sizeof(T) > sizeof(double) ? 1 : resident_blocks)
    row_kernel(Filling in, Room room, Sharing sharing) {
    const Team team = room.team;
    const int row = static_cast<int>(spri_min(team.first_task(), in.a.count));
    spri_range own{0, 0}, entries{0, 0};
    if (row < in.a.count) {
        own = in.c.entries(row);
        entries = in.a.entries(row);
    }
    if (own.end - own.begin > room.capacity ||
        entries.end - entries.begin > sharing.entries_per_team) {
        pass_on<T>(in, sharing, team, row, own, entries);
        own = entries = {0, 0};
    }
    const Sums<T> sums(room);
    sums.gather(in, row, own, entries, {});
    sums.store(in.c, own, false);
}

// As each row has a task, there is little to search where most have just one.
__device__ SharedRow &owner_of(int64_t task, int64_t tasks, SharedRow *rows, int64_t count) {
    int64_t low = spri_max(0, task - (tasks - count));
    for (int64_t high = spri_min(task, count - 1); low < high;)
        if (const int64_t middle = (low + high + 1) / 2; rows[middle].first_task <= task)
            low = middle;
        else
            high = middle - 1;
    return rows[low];
}

// Warps take the tasks in order, so those that one waits for are already running.
template <class T>
__global__ void __launch_bounds__(team_block_size)
    shared_row_kernel(Filling in, Room room, Sharing sharing) {
    const Team warp{warp_size};
    const Sums<T> sums({warp, piece_entries, room.slots});
    const auto rows = static_cast<int64_t>(sharing.tally->rows_and_tasks >> task_bits),
               tasks = static_cast<int64_t>(sharing.tally->rows_and_tasks) - (rows << task_bits);
    while (tasks > 0) {
        const auto task = static_cast<int64_t>(
            warp.from_lane(lane_id() == 0 ? fetch_add(sharing.tally->tasks_taken, 1) : 0, 0));
        if (task >= tasks)
            return;
        SharedRow &shared = owner_of(task, tasks, sharing.rows, rows);
        spri_range own = in.c.entries(shared.row);
        const spri_range entries = in.a.entries(shared.row);
        const int pieces = sharing.pieces(own), segments = sharing.segments(entries),
                  number = static_cast<int>(task - shared.first_task), piece = number % pieces,
                  segment = number / pieces;
        const spri_range share = spri_share(entries.end - entries.begin, segment, segments);
        Window window;
        own.begin += int64_t{piece} * piece_entries;
        if (piece > 0)
            window.low = in.c.cols[own.begin];
        if (piece + 1 < pieces) {
            own.end = own.begin + piece_entries;
            window.high = in.c.cols[own.end];
        }
        sums.gather(in, shared.row, own, {entries.begin + share.begin, entries.begin + share.end},
                    window);

        const cuda::atomic_ref<unsigned, cuda::thread_scope_device> done(shared.tasks_done);
        while (segment > 0 && done.load(cuda::memory_order_acquire) < unsigned(segment * pieces))
            __nanosleep(nap_nanoseconds);
        sums.store(in.c, own, segment > 0);
        __syncwarp();
        if (segment + 1 < segments && lane_id() == 0)
            done.fetch_add(1, cuda::memory_order_release);
    }
}

template <class T>
int64_t sum_terms(const Device &device, const spr_matrix *a, const spr_matrix *b,
                  const spr_matrix *c) {
    const int64_t wanted = 2 * c->nnz / std::max<int64_t>(c->rows, 1) + 1; // which few rows exceed
    const int capacity = 1 << spri_bits_below(std::min<int64_t>(wanted, most_sums));
    const int lanes = std::max(lanes_for(b), capacity / most_sums_per_lane);
    const int64_t per_team = entries_per_team(a), most_segmented = a->nnz / per_team;
    const Array<SharedRow> shared(device, std::min(c->rows, c->nnz / capacity + most_segmented));
    const Array<int> sorted(device, a->nnz / fewest_sorted_entries);
    const Result<Tally> tally(device, {INT64_MAX, 0, 0, 0});
    const Filling in{Rows(a), Rows(b), Rows(c), &tally.data()->stray};
    const Sharing sharing{tally.data(),
                          shared.data(),
                          {&tally.data()->sorted_rows, sorted.data()},
                          per_team,
                          std::max(fewest_sorted_pieces, b->nnz / std::max<int64_t>(b->rows, 1))};
    const Room of_rows = room_for(lanes, capacity), of_pieces = room_for(warp_size, piece_entries);
    device.launch(
        row_kernel<T>,
        {spri_ceil_div(c->rows * lanes, team_block_size), team_block_size, of_rows.bytes<T>()}, in,
        of_rows, sharing);
    device.launch(
        shared_row_kernel<T>,
        {blocks_for_queue(device, shared.size() + c->nnz / piece_entries + most_segmented),
         team_block_size, of_pieces.bytes<T>()},
        in, of_pieces, sharing);
    Tally found = tally.read();
    if (found.sorted_rows > 0) {
        std::vector<int> rows(found.sorted_rows);
        device.download(rows.data(), sorted.data(), rows.size() * sizeof(int));
        add_by_sorting(device, in, c, std::move(rows));
        found = tally.read();
    }
    return found.stray == INT64_MAX ? -1 : found.stray;
}

void count(const Device &device, const spr_matrix *a, const spr_matrix *b, int64_t *lengths,
           spri_progress) {
    find_pattern(device, a, b, a, lengths);
}

void fill(const Device &device, const spr_matrix *a, const spr_matrix *b, const spr_matrix *c,
          bool has_columns, int64_t *stray, spri_progress progress) {
    Device::require(spri_progress_tell(progress, "multiplying", -1, device.error));
    if (!has_columns)
        find_pattern(device, a, b, c, nullptr);
    *stray = -1;
    if (has_columns || c->type != SPR_PATTERN)
        with_value_type(c->type,
                        [&](auto zero) { *stray = sum_terms<decltype(zero)>(device, a, b, c); });
}

} // namespace

const spri_matmul_kernels matmul_kernels = {Entry<count, false>::call, Entry<fill>::call};

} // namespace spri
