// The values of A B, on a sorted pattern. A team holds a row's columns and sums in shared memory,
// and finds each term's place by bisection. A longer row goes in pieces, each to a warp of its own.
#include "cuda/core/entry.cuh"
#include "cuda/matmul/terms.cuh"
#include "matmul/kernels.h"

namespace spri {
namespace {

constexpr int most_sums_per_lane = 16; // more would leave a multiprocessor too few warps
constexpr int piece_entries = most_sums_per_lane * warp_size;

struct Piece {
    int row;
    int number;
};

struct Filling {
    Rows a, b, c;
    Count *stray;
};

// `capacity` is a power of two. Each team has one more, which puts the teams into different banks.
template <class T>
__global__ void __launch_bounds__(team_block_size)
    sum_kernel(Filling in, Team team, int capacity, Queue<Piece> pieces, bool takes_pieces) {
    T *const sums = dynamic_shared<T>() + team.number() * (capacity + 1);
    int *const cols = reinterpret_cast<int *>(dynamic_shared<T>() +
                                              team_block_size / team.lanes * (capacity + 1)) +
                      team.number() * (capacity + 1);
    const int64_t tasks = takes_pieces ? *pieces.count : in.a.count;
    for (int64_t task = team.first_task(); __any_sync(all_lanes, task < tasks);
         task += team.stride()) {
        Piece piece{static_cast<int>(task), 0};
        spri_range own{0, 0}, entries{0, 0};
        Window window;
        if (task < tasks) {
            piece = takes_pieces ? pieces.items[task] : piece;
            own = in.c.entries(piece.row);
            entries = in.a.entries(piece.row);
            own.begin += int64_t{piece.number} * piece_entries;
            window.low = piece.number > 0 ? in.c.cols[own.begin] : 0;
        }
        if (own.end - own.begin > capacity && takes_pieces) {
            own.end = own.begin + capacity;
            window.high = in.c.cols[own.end];
        } else if (own.end - own.begin > capacity) {
            for (int i = team.lane(); own.begin + int64_t{i} * piece_entries < own.end;
                 i += team.lanes)
                pieces.push({piece.row, i});
            own = entries = {0, 0};
        }
        const int length = static_cast<int>(own.end - own.begin),
                  searched = 1 << spri_bits_below(warp_max(length));
        for (int i = team.lane(); i < searched; i += team.lanes) {
            cols[i] = i < length ? in.c.cols[own.begin + i] : INT_MAX;
            sums[i] = T{};
        }
        __syncwarp();
        team.for_each_term<T>(in.a, in.b, entries, window, [&](const Terms<T> &terms) {
            int places[Terms<T>::count] = {};
            for (int step = searched / 2; step > 0; step /= 2) {
#pragma unroll
                for (int i = 0; i < terms.count; i++)
                    places[i] += cols[places[i] + step] <= terms.cols[i] ? step : 0;
            }
#pragma unroll
            for (int i = 0; i < terms.count; i++) {
                if (const int at = places[i]; cols[at] == terms.cols[i]) {
                    if constexpr (!std::is_empty_v<T>)
                        sums[at] = sums[at] + terms.factors[i] * terms.values[i];
                } else if (terms.cols[i] != no_column) {
                    atomicMin(in.stray, Count{piece.row});
                }
                __syncwarp();
            }
            return true;
        });
        if constexpr (!std::is_empty_v<T>)
            for (int i = team.lane(); i < length; i += team.lanes)
                static_cast<T *>(in.c.values)[own.begin + i] = sums[i];
        __syncwarp();
    }
}

template <class T>
int64_t sum_terms(const Device &device, const spr_matrix *a, const spr_matrix *b,
                  const spr_matrix *c) {
    const int64_t wanted = 2 * c->nnz / std::max<int64_t>(c->rows, 1) + 1; // which few rows exceed
    const int capacity = 1 << spri_bits_below(std::min<int64_t>(wanted, piece_entries));
    const int lanes = std::max(lanes_for(b), capacity / most_sums_per_lane);
    const int64_t most_pieces = c->nnz / piece_entries + std::min(c->rows, c->nnz / capacity);
    const Array<Piece> memory(device, most_pieces + 1);
    device.fill_bytes(memory.data(), 0, sizeof(Piece));
    const Queue<Piece> pieces{reinterpret_cast<unsigned *>(memory.data()), memory.data() + 1};
    const FirstPosition stray(device);
    const auto launch = [&](int64_t blocks, int team_lanes, int sums, bool takes_pieces) {
        [[maybe_unused]] /* as CUDA 12.0 believes */
        const size_t bytes = team_block_size / team_lanes * (sums + 1) * (sizeof(T) + sizeof(int));
        device.launch(sum_kernel<T>, {blocks, team_block_size, bytes},
                      Filling{Rows(a), Rows(b), Rows(c), stray.data()}, Team{team_lanes}, sums,
                      pieces, takes_pieces);
    };
    launch(spri_ceil_div(c->rows * lanes, team_block_size), lanes, capacity, false);
    launch(blocks_for_queue(device, most_pieces), warp_size, piece_entries, true);
    return stray.read();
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
    if (c->type != SPR_PATTERN)
        with_arithmetic(*spri_find_arithmetic(c->type, c->type), [&](auto types) {
            *stray = sum_terms<OnlyType<decltype(types)>>(device, a, b, c);
        });
    else
        *stray = has_columns ? sum_terms<NoValue>(device, a, b, c) : -1;
}

} // namespace

const spri_matmul_kernels matmul_kernels = {Entry<count, false>::call, Entry<fill>::call};

} // namespace spri
