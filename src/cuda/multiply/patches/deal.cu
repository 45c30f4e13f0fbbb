#include "cuda/multiply/patches/deal.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"

namespace spri {
namespace {

// A patch's threads come in eights, so that each of a warp's loads takes whole sectors.
constexpr int thread_multiple = 8;

// The steps that a thread with pairs may spend waiting. Four patches in five need no more.
constexpr int waiting_steps = 2;

// In place of a partner, for an entry that is not stored.
constexpr int is_image = no_partner - 1;

constexpr int lanes_in_a_row = 16;

// The rows that lie wholly in a patch, which alone have pairs.
struct WholeRows {
    int first;
    int end;
    int longest_partner;

    __device__ bool has(int row) const { return row >= first && row < end; }
};

// A Turn's partner, or is_image. Both entries of a pair come to the same verdict.
__device__ int partner_of(const Items &entries, const Mirrors &mirrors, WholeRows whole,
                          int first_row, int row, int entry) {
    const Csr &a = entries.a;
    const auto col = static_cast<int>(entries.col(entry));
    if (!mirrors.values || col == row || !whole.has(row) || !whole.has(col))
        return no_partner;
    const auto own = static_cast<int>(a.length(row)), other = static_cast<int>(a.length(col));
    const bool stores = stores_pair(row, own, col, other);
    if ((stores ? other : own) > whole.longest_partner)
        return no_partner;
    const int mirror = entries.entry_at(col, row);
    if (mirror < 0 || !mirrors.match(entry, mirror))
        return no_partner;
    return stores ? col - first_row : is_image;
}

// Calls visit(lanes, row, begin, end) with each row's entries in the block's patch.
template <class Visit>
__device__ void for_each_row(const Csr &a, Cut first, Cut next, Visit visit) {
    const auto lanes = cg::tiled_partition<lanes_in_a_row>(cg::this_thread_block());
    for (int64_t row = first.row + int64_t{lanes.meta_group_rank()};
         row < next.row + next.splits_row; row += lanes.meta_group_size())
        visit(lanes, static_cast<int>(row), spri_max(a.begin(row), first.entry),
              spri_min(a.end(row), next.entry));
}

// Also counts the turns of each row.
__global__ void __launch_bounds__(max_patch_threads)
    find_partners_kernel(Items entries, const Cut *cuts, Mirrors mirrors, int threads,
                         uint16_t *partners, int *counts) {
    const Cut first = cuts[blockIdx.x], next = cuts[blockIdx.x + 1];
    const WholeRows whole{first.row + first.splits_row, next.row,
                          longest_partner(next.entry - first.entry, threads)};
    for_each_row(entries.a, first, next, [&](auto lanes, int row, int64_t begin, int64_t end) {
        int images = 0;
        for (int64_t entry = begin + lanes.thread_rank(); entry < end; entry += lanes_in_a_row) {
            const int partner =
                partner_of(entries, mirrors, whole, first.row, row, static_cast<int>(entry));
            partners[entry] = static_cast<uint16_t>(partner);
            images += partner == is_image;
        }
        images = cg::reduce(lanes, images, cg::plus<int>());
        if (lanes.thread_rank() == 0)
            counts[row] = max(static_cast<int>(entries.a.length(row)) - images, 1);
    });
}

__global__ void __launch_bounds__(max_patch_threads)
    list_turns_kernel(Items items, const Cut *cuts, const uint16_t *partners) {
    const Cut first = cuts[blockIdx.x], next = cuts[blockIdx.x + 1];
    for_each_row(items.a, first, next, [&](auto lanes, int row, int64_t begin, int64_t end) {
        const int start = max(items.starts[row], first.item),
                  last = min(items.starts[row + 1], next.item) - 1;
        int item = start;
        for (int64_t entry = begin + lanes.thread_rank(); entry < end + lanes.thread_rank();
             entry += lanes_in_a_row) {
            const uint16_t partner = entry < end ? partners[entry] : is_image;
            const unsigned stored = lanes.ballot(partner != is_image);
            const int own = item + __popc(stored & ((1U << lanes.thread_rank()) - 1));
            if (partner != is_image)
                items.turns[own] = {static_cast<int>(entry), partner, 0, own == last};
            item += __popc(stored);
        }
        if (item == start && lanes.thread_rank() == 0)
            items.turns[start] = {-1, no_partner, 0, true};
    });
}

void renumber(const Device &device, const Items &items, const Array<Cut> &cuts) {
    device.for_each(cuts.size(), [=, cuts = cuts.data()] __device__(int64_t i) {
        Cut &cut = cuts[i];
        cut.item = items.starts[cut.row] + cut.entry - static_cast<int>(items.a.begin(cut.row));
    });
}

Patch share_of(Cut first, Cut next, const Items &items, int threads) {
    const int count = next.item - first.item, batch = batch_items(items.run, items.pairs);
    const int waiting = items.pairs ? waiting_steps : 0;
    Patch patch{};
    patch.first_row = first.row;
    patch.rows = static_cast<uint16_t>(rows_between(first, next));
    patch.batch = static_cast<uint8_t>(batch);
    patch.batches =
        static_cast<uint16_t>(spri_ceil_div(spri_ceil_div(count, threads) + waiting, batch));
    patch.share = static_cast<uint16_t>(patch.batches * batch - waiting);
    patch.threads = static_cast<uint16_t>(
        spri_ceil_div(count, int64_t{patch.share} * thread_multiple) * thread_multiple);
    patch.splits_first_row = first.splits_row;
    patch.splits_last_row = next.splits_row && (patch.rows > 1 || !first.splits_row);
    return patch;
}

} // namespace

Deal::Deal(const Device &device, const Items &entries, const std::vector<Cut> &cuts, int threads,
           Mirrors mirrors)
    : items(entries) {
    if (!entries.pairs) {
        this->cuts = Array<Cut>(device, cuts);
        share_out(cuts, threads);
        return;
    }
    while (!pair_up(device, entries, cuts, threads, mirrors))
        mirrors.values = nullptr; // with no pairs, no thread waits
}

void Deal::share_out(const std::vector<Cut> &placed, int threads) {
    patches.clear();
    for (size_t i = 1; i < placed.size(); i++)
        patches.push_back(share_of(placed[i - 1], placed[i], items, threads));
}

// False if some patch's threads would mostly wait.
bool Deal::pair_up(const Device &device, Items entries, const std::vector<Cut> &given, int threads,
                   const Mirrors &mirrors) {
    const Grid grid{static_cast<int64_t>(given.size()) - 1, max_patch_threads};
    cuts = Array<Cut>(device, given);
    starts_ = Array<int>(device, entries.a.rows + 1);
    items.starts = starts_.data();
    const Array<uint16_t> partners(device, entries.a.nnz);
    device.launch(find_partners_kernel, grid, entries, cuts.data(), mirrors, threads,
                  partners.data(), starts_.data());
    lengths_to_offsets(device, spri_indices_of(starts_.data(), false), entries.a.rows);
    renumber(device, items, cuts);
    const std::vector<Cut> placed = cuts.download(device);
    turns_ = Array<Turn>(device, placed.back().item);
    items.turns = turns_.data();
    device.launch(list_turns_kernel, grid, items, cuts.data(), partners.data());
    share_out(placed, threads);
    images = given.back().item - placed.back().item;
    const std::vector<int> steps = schedule(device, *this, threads);
    for (size_t i = 0; i < steps.size(); i++)
        patches[i].batches = static_cast<uint16_t>(spri_ceil_div(steps[i], patches[i].batch));
    return std::find(steps.begin(), steps.end(), -1) == steps.end();
}

} // namespace spri
