// The pattern of A B. A row tries a small hash table and then a large one, both in shared memory.
// If it outgrows those too, a block marks its columns in a bitmap, one window after another.
#include "cuda/matmul/terms.cuh"

namespace spri {
namespace {

constexpr int small_slots_per_lane = 32; // more would leave a multiprocessor too few warps
static_assert(Terms<NoValue>::count < small_slots_per_lane / 4, "a table could fill up");
constexpr int large_slots_per_lane = 64;
constexpr int bitmap_warps = block_size / warp_size;
constexpr int most_bitmap_words = default_shared_bytes / sizeof(unsigned);

struct Search {
    Rows a, b, c;
    int64_t *lengths; // null once they are known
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
    hash_kernel(Search in, Team team, int slots, Queue<int> rows, Queue<int> too_long) {
    int *const table = dynamic_shared<int>() + team.number() * slots;
    const int most = slots / 4 * 3, shift = __clz(slots) + 1;
    const int64_t tasks = rows.items ? *rows.count : in.a.count;
    for (int64_t task = team.first_task(); __any_sync(all_lanes, task < tasks);
         task += team.stride()) {
        const int row = task >= tasks ? -1 : rows.items ? rows.items[task] : static_cast<int>(task);
        const spri_range own = row >= 0 && !in.lengths ? in.c.entries(row) : spri_range{0, 0};
        const bool may_fit = row >= 0 && own.end - own.begin <= most;
        for (int i = team.lane(); i < slots / 4; i += team.lanes)
            reinterpret_cast<int4 *>(table)[i] = {no_column, no_column, no_column, no_column};
        __syncwarp();
        int count = 0;
        team.for_each_term<NoValue>(
            in.a, in.b, may_fit ? in.a.entries(row) : spri_range{0, 0}, {},
            [&](const Terms<NoValue> &terms) {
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
                        in.c.cols[own.begin + count + __popc(fresh & ((1U << team.lane()) - 1))] =
                            col;
                    count += __popc(fresh);
                }
                return count <= most;
            });
        if (row >= 0 && team.lane() == 0) {
            if (!may_fit || count > most)
                too_long.push(row);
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
    for (int64_t k = entries.begin + threadIdx.x; k < entries.end; k += block_size) {
        const spri_range terms = in.b.entries(in.a.cols[k]);
        if (const int64_t at = in.b.first_from(terms, low); at < terms.end)
            first = min(first, in.b.cols[at]);
    }
    first = warp_min(first);
    if (lane_id() == 0)
        of_warps[threadIdx.x / warp_size] = first;
    __syncthreads();
    first = warp_min(of_warps[lane_id() % bitmap_warps]);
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
        int end = __popc(bits);
        for (int distance = 1; distance < warp_size; distance *= 2)
            if (const int earlier = __shfl_up_sync(all_lanes, end, distance); lane_id() >= distance)
                end += earlier;
        for (int at = end - __popc(bits); bits; bits &= bits - 1)
            to[at++] = low + word * 32 + __ffs(static_cast<int>(bits)) - 1;
        to += __shfl_sync(all_lanes, end, warp_size - 1);
    }
}

__global__ void __launch_bounds__(block_size) bitmap_kernel(Search in, int words, Queue<int> rows) {
    __shared__ int of_warps[bitmap_warps];
    unsigned *const bitmap = dynamic_shared<unsigned>();
    const int warp = static_cast<int>(threadIdx.x) / warp_size, span = words * 32;
    const spri_range own_words = spri_share(words, warp, bitmap_warps);
    for (unsigned task = blockIdx.x; task < *rows.count; task += gridDim.x) {
        const int row = rows.items[task];
        const spri_range entries = in.a.entries(row),
                         share = spri_share(entries.end - entries.begin, warp, bitmap_warps);
        int count = 0;
        for (Window window{0, 0}; window.high < in.b.width;) {
            window.low = span < in.b.width ? next_column(in, entries, window.high, of_warps) : 0;
            if (window.low == INT_MAX)
                break;
            window.high = window.low + min(span, in.b.width - window.low);
            for (int word = static_cast<int>(threadIdx.x); word < words; word += block_size)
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
            marked = lane_id() < bitmap_warps ? of_warps[lane_id()] : 0;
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
    const Search in{Rows(a), Rows(b), Rows(c), lengths};
    const Array<int> memory(device, 2 + 2 * a->rows);
    device.fill_bytes(memory.data(), 0, 2 * sizeof(int));
    auto *const counts = reinterpret_cast<unsigned *>(memory.data());
    const Queue<int> longer{counts, memory.data() + 2},
        longest{counts + 1, memory.data() + 2 + a->rows};
    const int lanes = lanes_for(b);
    device.launch(hash_kernel,
                  {spri_ceil_div(a->rows * lanes, team_block_size), team_block_size,
                   team_block_size * small_slots_per_lane * sizeof(int)},
                  in, Team{lanes}, lanes * small_slots_per_lane, Queue<int>{}, longer);
    const int64_t blocks = blocks_for_queue(device, a->rows);
    device.launch(hash_kernel,
                  {blocks, team_block_size, team_block_size * large_slots_per_lane * sizeof(int)},
                  in, Team{warp_size}, warp_size * large_slots_per_lane, longer, longest);
    const int words =
        static_cast<int>(std::min<int64_t>(spri_ceil_div(b->cols, 32), most_bitmap_words));
    device.launch(bitmap_kernel, {blocks, block_size, words * sizeof(unsigned)}, in, words,
                  longest);
}

} // namespace spri
