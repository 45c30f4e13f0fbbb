// Choosing a tile's coding, and writing it. A whole warp calls each function, a lane for each list.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/multiply/sliced/format.cuh"

namespace spri {

constexpr int max_run = 4;

// One lane's entries in the CSR.
struct Lane {
    const int *cols;
    int64_t first;
    int stride;
    int length;
    int row;

    __device__ int64_t entry(int k) const { return first + int64_t{k} * stride; }
    __device__ int col(int k) const { return cols[entry(k)]; }
};

// Calls visit(step, diagonal, k) for each diagonal of a slice in rising order, where k is the
// lane's entry on it, or -1. Returns their number, giving up once it is over `limit`.
template <class Visit>
__device__ int walk_diagonals(const Lane &lane, int limit, Visit visit) {
    int step = 0;
    for (int k = 0; step <= limit; step++) {
        const int mine = k < lane.length ? lane.col(k) - lane.row : INT32_MAX;
        const int offset = warp_min(mine);
        if (offset == INT32_MAX)
            break;
        visit(step, Diagonal{offset, __ballot_sync(all_lanes, mine == offset)},
              mine == offset ? k : -1);
        k += mine == offset;
    }
    return step;
}

// The longest run length such that all lanes consist of runs of adjacent columns, and every step
// from run to run fits 16 bits. 0 if even single steps do not.
__device__ inline int longest_run(const Lane &lane, int base) {
    unsigned possible = 0;
    for (int run = 1; run <= max_run; run++)
        possible |= static_cast<unsigned>(lane.length % run == 0) << run;
    for (int k = 0, previous = base; k < lane.length && possible; k++) {
        const int step = lane.col(k) - previous;
        previous += step;
#pragma unroll
        for (int run = 1; run <= max_run; run++)
            if (k % run == 0 ? step > UINT16_MAX - (run - 1) : step != 1)
                possible &= ~(1U << run);
    }
    for (int run = max_run; run > 0; run--)
        if (__all_sync(all_lanes, (possible >> run) & 1))
            return run;
    return 0;
}

// The lanes whose columns are not those of the lane before, as a node's first unknown's are.
__device__ inline unsigned find_leaders(const Lane &lane) {
    const int64_t first_before = __shfl_up_sync(all_lanes, lane.first, 1);
    bool repeats = __shfl_up_sync(all_lanes, lane.length, 1) == lane.length && lane_id() > 0;
    for (int k = 0; repeats && k < lane.length; k++)
        repeats = lane.col(k) == lane.cols[first_before + int64_t{k} * lane.stride];
    return __ballot_sync(all_lanes, !repeats);
}

struct Windows {
    int count; // over 32 if they do not fit
    int start; // of the window that this lane holds; INT32_MAX if none
};

// Covers the tile's columns from the left. No window passes the end of x.
__device__ inline Windows find_windows(const Lane &lane, int cols) {
    Windows windows{cols < window_width ? warp_size + 1 : 0, INT32_MAX};
    for (int k = 0; windows.count <= warp_size; windows.count++) {
        const int lowest = warp_min(k < lane.length ? lane.col(k) : INT32_MAX);
        if (lowest == INT32_MAX)
            break;
        const int start = min(lowest, cols - window_width);
        if (lane_id() == windows.count)
            windows.start = start;
        while (k < lane.length && lane.col(k) - start < window_width)
            k++;
    }
    return windows;
}

__device__ inline uint8_t code_in(Windows windows, int col) {
    int window = 0;
    for (int half = warp_size / 2; half > 0; half /= 2)
        if (__shfl_sync(all_lanes, windows.start, window + half) <= col)
            window += half;
    return static_cast<uint8_t>(window * window_width + col -
                                __shfl_sync(all_lanes, windows.start, window));
}

struct Choice {
    TileHeader header;
    int code_bytes;
};

__device__ inline Choice choice_of(Coding coding, int base, int steps, int code_bytes) {
    return {{0, 0, base, static_cast<uint16_t>(steps), coding}, code_bytes};
}

__device__ inline Choice choose_by_entry(const Lane &lane, int entries, int longest, int cols) {
    const int base = warp_min(lane.length > 0 ? lane.col(0) : INT32_MAX);
    const int run = longest_run(lane, base);
    if (run > 1) {
        const int coded = warp_total((find_leaders(lane) >> lane_id()) & 1 ? lane.length / run : 0);
        return choice_of(static_cast<Coding>(static_cast<int>(Coding::runs_of_2) + run - 2), base,
                         longest / run, int{sizeof(unsigned)} + coded * int{sizeof(uint16_t)});
    }
    const Choice plain =
        run == 1 ? choice_of(Coding::steps, base, longest, entries * int{sizeof(uint16_t)})
                 : choice_of(Coding::absolute, base, longest, entries * int{sizeof(int)});
    const int windows = find_windows(lane, cols).count;
    const int bytes = windows * int{sizeof(int)} + entries;
    return windows <= warp_size && bytes < plain.code_bytes
               ? choice_of(Coding::windows, windows, longest, bytes)
               : plain;
}

// The coding that takes the fewest bytes.
__device__ inline Choice choose_coding(const Lane &lane, int entries, int cols) {
    const int longest = warp_max(lane.length);
    // Half-empty diagonals would cost more in steps than they save in bytes.
    const int limit = lane.stride > 1 ? -1 : min(2 * longest, entries / 4);
    const int diagonals = walk_diagonals(lane, limit, [](int, Diagonal, int) {});
    if (diagonals <= limit && entries > 0 && entries == diagonals * warp_size)
        return choice_of(Coding::full_diagonals, 0, diagonals, diagonals * int{sizeof(int)});
    const Choice by_entry = choose_by_entry(lane, entries, longest, cols);
    const int bytes = diagonals * int{sizeof(Diagonal)};
    return diagonals <= limit && bytes <= by_entry.code_bytes
               ? choice_of(Coding::diagonals, 0, diagonals, bytes)
               : by_entry;
}

// The writers call move(slot, entry) for each value, with slots counted from the tile's first.
template <class Move>
__device__ void write_diagonals(const Lane &lane, const TileHeader &header, char *codes,
                                Move move) {
    int next = 0;
    walk_diagonals(lane, header.steps, [&](int step, Diagonal diagonal, int k) {
        if (lane_id() == 0 && header.coding == Coding::diagonals)
            reinterpret_cast<Diagonal *>(codes)[step] = diagonal;
        else if (lane_id() == 0)
            reinterpret_cast<int *>(codes)[step] = diagonal.offset;
        if (k >= 0)
            move(next + rank_among(diagonal.lanes), lane.entry(k));
        next += __popc(diagonal.lanes);
    });
}

template <class Move>
__device__ void write_entries(const Lane &lane, const TileHeader &header, int cols, char *codes,
                              Move move) {
    const bool windowed = header.coding == Coding::windows;
    const Windows windows = windowed ? find_windows(lane, cols) : Windows{0, 0};
    if (lane_id() < windows.count)
        reinterpret_cast<int *>(codes)[lane_id()] = windows.start;
    for (int k = 0, next = 0, previous = header.base; k < header.steps; k++) {
        const unsigned lanes = __ballot_sync(all_lanes, k < lane.length);
        const int slot = next + rank_among(lanes);
        const int col = k < lane.length ? lane.col(k) : 0;
        const uint8_t in_window = windowed ? code_in(windows, col) : 0;
        next += __popc(lanes);
        if (k >= lane.length)
            continue;
        if (windowed)
            reinterpret_cast<uint8_t *>(codes)[windows.count * sizeof(int) + slot] = in_window;
        else if (header.coding == Coding::absolute)
            reinterpret_cast<int *>(codes)[slot] = col;
        else
            reinterpret_cast<uint16_t *>(codes)[slot] = static_cast<uint16_t>(col - previous);
        previous = col;
        move(slot, lane.entry(k));
    }
}

template <class Move>
__device__ void write_runs(const Lane &lane, const TileHeader &header, char *codes, Move move) {
    const int run = static_cast<int>(header.coding) - static_cast<int>(Coding::runs_of_2) + 2;
    const unsigned leaders = find_leaders(lane);
    if (lane_id() == 0)
        *reinterpret_cast<unsigned *>(codes) = leaders;
    auto *steps = reinterpret_cast<uint16_t *>(codes + sizeof leaders);
    for (int k = 0, next = 0, previous = header.base; k < header.steps * run; k += run) {
        const unsigned lanes = __ballot_sync(all_lanes, k < lane.length);
        if (k < lane.length) {
            if ((leaders >> lane_id()) & 1)
                steps[rank_among(lanes & leaders)] = static_cast<uint16_t>(lane.col(k) - previous);
            previous = lane.col(k);
            for (int i = 0; i < run; i++)
                move(next + i * __popc(lanes) + rank_among(lanes), lane.entry(k + i));
        }
        steps += __popc(lanes & leaders);
        next += run * __popc(lanes);
    }
}

template <class Move>
__device__ void write_tile(const Lane &lane, const TileHeader &header, int cols, char *codes,
                           Move move) {
    if (header.coding <= Coding::diagonals)
        write_diagonals(lane, header, codes, move);
    else if (header.coding <= Coding::steps)
        write_entries(lane, header, cols, codes, move);
    else
        write_runs(lane, header, codes, move);
}

} // namespace spri
