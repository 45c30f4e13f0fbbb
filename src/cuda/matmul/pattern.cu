// The pattern of A B. A row tries a small hash table and then a large one, both in shared memory.
// If it outgrows those too, a block marks its columns in a bitmap, one window after another. A hub
// goes straight to a large block.
#include "cuda/matmul/terms.cuh"

namespace spri {
namespace {

constexpr int small_slots_per_lane = 32; // more would leave a multiprocessor too few warps
static_assert(Terms<NoValue>::count < small_slots_per_lane / 4, "a table could fill up");
constexpr int large_slots_per_lane = 64;
// So narrow a bitmap takes less time to scan than a row that outgrew the small table takes to sort.
constexpr int quick_columns_per_lane = 8192;
constexpr int hub_block_size = 1024;

struct Search {
    Rows a, b, c;
    int64_t *lengths; // null once they are known
    int64_t entries_per_team;
    Queue hubs;
};

// A bitonic network whose comparisons all point one way, so that it needs no padding.
__device__ void sort_columns(Team team, int *cols, int count) {
    const int longest = warp_max(count);
    for (int size = 2; size < 2 * longest; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            for (int pair = team.lane(), low; (low = pair + (pair & -gap)) < count;
                 pair += team.lanes) {
                const int high = 2 * gap == size ? low ^ (size - 1) : low + gap;
                if (high < count && cols[low] > cols[high]) {
                    const int larger = cols[low];
                    cols[low] = cols[high];
                    cols[high] = larger;
                }
            }
            __syncwarp();
        }
}

__global__ void __launch_bounds__(team_block_size)
    hash_kernel(Search in, Team team, int slots, Queue rows, Queue too_long) {
    int *const table = dynamic_shared<int>() + team.number() * slots;
    const int most = slots / 4 * 3, shift = __clz(slots) + 1;
    const int64_t tasks = rows.items ? *rows.count : in.a.count;
    for (int64_t task = team.first_task(); __any_sync(all_lanes, task < tasks);
         task += team.stride()) {
        const int row = task >= tasks ? -1 : rows.items ? rows.items[task] : static_cast<int>(task);
        const spri_range own = row >= 0 && !in.lengths ? in.c.entries(row) : spri_range{0, 0};
        const spri_range entries = row >= 0 ? in.a.entries(row) : spri_range{0, 0};
        const bool is_hub = entries.end - entries.begin > in.entries_per_team,
                   may_fit = !is_hub && own.end - own.begin <= most;
        for (int i = team.lane(); i < slots / 4; i += team.lanes)
            reinterpret_cast<int4 *>(table)[i] = {no_column, no_column, no_column, no_column};
        __syncwarp();
        int count = 0;
        team.for_each_term<NoValue>(
            in.a, in.b, may_fit ? entries : spri_range{0, 0}, {}, [&](const Terms<NoValue> &terms) {
#pragma unroll
                for (const int col : terms.cols) {
                    int seen = 0;
                    for (unsigned at = col * 0x9e3779b9U >> shift;
                         col != no_column &&
                         (seen = atomicCAS(table + at, no_column, col)) != col &&
                         seen != no_column;)
                        at = (at + 1) & (slots - 1);
                    const unsigned fresh = team.ballot(seen == no_column);
                    if (seen == no_column && !in.lengths)
                        in.c.cols[own.begin + count + __popc(fresh & ((1U << lane_id()) - 1))] =
                            col;
                    count += __popc(fresh);
                }
                return count <= most;
            });
        if (row >= 0 && team.lane() == 0) {
            if (!may_fit || count > most)
                (is_hub ? in.hubs : too_long).push(row);
            else if (in.lengths)
                in.lengths[row] = count;
        }
        if (in.lengths)
            continue;
        for (int i = team.lane(); i < count; i += team.lanes)
            table[i] = in.c.cols[own.begin + i];
        __syncwarp();
        sort_columns(team, table, count);
        for (int i = team.lane(); i < count; i += team.lanes)
            in.c.cols[own.begin + i] = table[i];
        __syncwarp();
    }
}

// The row's first column from `low` on, or INT_MAX.
__device__ int next_column(const Search &in, spri_range entries, int low, int *of_warps) {
    int first = INT_MAX;
    for (int64_t k = entries.begin + threadIdx.x; k < entries.end; k += blockDim.x) {
        const spri_range terms = in.b.entries(in.a.cols[k]);
        if (const int64_t at = in.b.first_from(terms, low); at < terms.end)
            first = min(first, in.b.cols[at]);
    }
    first = warp_min(first);
    if (lane_id() == 0)
        of_warps[threadIdx.x / warp_size] = first;
    __syncthreads();
    first = warp_min(of_warps[lane_id() % (blockDim.x / warp_size)]);
    __syncthreads();
    return first;
}

// A warp writes the columns of some words, from `to` on.
__device__ void list_columns(const unsigned *bitmap, spri_range words, int low, int *to) {
    for (int first = static_cast<int>(words.begin); first < words.end; first += warp_size) {
        const int word = first + lane_id();
        unsigned bits = word < words.end ? bitmap[word] : 0;
        if (!__any_sync(all_lanes, bits))
            continue;
        const unsigned end = Team{warp_size}.inclusive_sum(__popc(bits));
        for (unsigned at = end - __popc(bits); bits; bits &= bits - 1)
            to[at++] = low + word * 32 + __ffs(static_cast<int>(bits)) - 1;
        to += __shfl_sync(all_lanes, end, warp_size - 1);
    }
}

__global__ void __launch_bounds__(hub_block_size) bitmap_kernel(Search in, int words, Queue rows) {
    __shared__ int of_warps[hub_block_size / warp_size];
    const int threads = static_cast<int>(blockDim.x), warps = threads / warp_size;
    unsigned *const bitmap = dynamic_shared<unsigned>();
    const int warp = static_cast<int>(threadIdx.x) / warp_size, span = words * 32;
    const spri_range own_words = spri_share(words, warp, warps);
    for (unsigned task = blockIdx.x; task < *rows.count; task += gridDim.x) {
        const int row = rows.items[task];
        const spri_range entries = in.a.entries(row),
                         share = spri_share(entries.end - entries.begin, warp, warps);
        int count = 0;
        for (Window window{0, 0}; window.high < in.b.width;) {
            window.low = span < in.b.width ? next_column(in, entries, window.high, of_warps) : 0;
            if (window.low == INT_MAX)
                break;
            window.high = window.low + min(span, in.b.width - window.low);
            for (int word = static_cast<int>(threadIdx.x); word < words; word += threads)
                bitmap[word] = 0;
            __syncthreads();
            Team{warp_size}.for_each_term<NoValue>(
                in.a, in.b, {entries.begin + share.begin, entries.begin + share.end}, window,
                [&](const Terms<NoValue> &terms) {
#pragma unroll
                    for (const int col : terms.cols)
                        if (const unsigned bit = col - window.low; col != no_column)
                            atomicOr(bitmap + bit / 32, 1U << bit % 32);
                    return true;
                });
            __syncthreads();
            int marked = 0;
            for (int word = static_cast<int>(own_words.begin) + lane_id(); word < own_words.end;
                 word += warp_size)
                marked += __popc(bitmap[word]);
            marked = warp_total(marked);
            if (lane_id() == 0)
                of_warps[warp] = marked;
            __syncthreads();
            marked = lane_id() < warps ? of_warps[lane_id()] : 0;
            const int before = warp_total(lane_id() < warp ? marked : 0);
            if (!in.lengths)
                list_columns(bitmap, own_words, window.low,
                             in.c.cols + in.c.entries(row).begin + count + before);
            count += warp_total(marked);
            __syncthreads();
        }
        if (in.lengths && threadIdx.x == 0)
            in.lengths[row] = count;
    }
}

} // namespace

void find_pattern(const Device &device, const spr_matrix *a, const spr_matrix *b,
                  const spr_matrix *c, int64_t *lengths) {
    enum { LONGER, LONGEST, HUBS, QUEUES };
    const Array<int> memory(device, QUEUES * (1 + a->rows));
    device.fill_bytes(memory.data(), 0, QUEUES * sizeof(int));
    const auto queue = [&](int which) {
        return Queue{reinterpret_cast<unsigned *>(memory.data()) + which,
                     memory.data() + QUEUES + which * a->rows};
    };
    const Search in{Rows(a), Rows(b), Rows(c), lengths, entries_per_team(a), queue(HUBS)};
    const auto hash = [&](int64_t blocks, int lanes, int slots_per_lane, Queue from, Queue to) {
        device.launch(hash_kernel,
                      {blocks, team_block_size, team_block_size * slots_per_lane * sizeof(int)}, in,
                      Team{lanes}, lanes * slots_per_lane, from, to);
    };
    const auto mark = [&](int64_t blocks, int threads, int most_bytes, Queue from) {
        const int words = std::min(static_cast<int>(spri_ceil_div(b->cols, 32)), most_bytes / 4);
        device.launch(bitmap_kernel, {blocks, threads, words * sizeof(unsigned)}, in, words, from);
    };
    const int lanes = lanes_for(b);
    const int64_t blocks = blocks_for_queue(device, a->rows);
    const bool is_narrow = b->cols <= int64_t{lanes} * quick_columns_per_lane;
    hash(spri_ceil_div(a->rows * lanes, team_block_size), lanes, small_slots_per_lane, {},
         queue(is_narrow ? LONGEST : LONGER));
    if (!is_narrow)
        hash(blocks, warp_size, large_slots_per_lane, queue(LONGER), queue(LONGEST));
    mark(blocks, block_size, default_shared_bytes, queue(LONGEST));
    mark(spri_ceil_div(blocks * team_block_size, hub_block_size), hub_block_size,
         device.limits().dynamic_shared_bytes(), queue(HUBS));
}

} // namespace spri
