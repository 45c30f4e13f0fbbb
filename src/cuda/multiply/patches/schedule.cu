// The order in which each thread takes the items of its rows, if some of them are pairs.
//
// A pair adds to its partner's row, so no two in one step may have the same partner. A block plays
// its patch through, step by step. Each thread claims a partner for one of its next items, and the
// thread with the least choice gets it. A loser tries its other items, and waits if it has none.
// That is Gale and Shapley's matching, whose result does not depend on the order of the claims.
#include "cuda/multiply/patches/deal.cuh"

namespace spri {
namespace {

constexpr int hand_size = 8; // the items of a row among which a thread chooses
constexpr unsigned unclaimed = ~0U;

// The banks of shared memory that the partners of some adjacent lanes use in one step. Choosing
// free ones saves two fifths of the product's passes through shared memory.
struct Banks {
    unsigned once = 0;
    unsigned twice = 0;
};

// Sets of a hand's items are masks. All loops unroll, so that the hand stays in registers.
class Hand {
public:
    __device__ Hand(Turn *turns, int count, int banks)
        : turns_(turns), count_(count), banks_(banks) {}

    __device__ int size() const { return __popc(held_); }

    // Draws what it has room for, but only from one row.
    __device__ void fill() {
        has_row_end_ &= held_ != 0;
#pragma unroll
        for (int i = 0; i < hand_size; i++) {
            if (held_ >> i & 1 || has_row_end_ || drawn_ == count_)
                continue;
            const Turn turn = turns_[drawn_];
            items_[i] = static_cast<unsigned>(drawn_++) << 16 | turn.partner;
            bank_bits_[i] = turn.partner == no_partner ? 0 : 1U << (turn.partner & (banks_ - 1));
            held_ |= 1U << i;
            singles_ = (singles_ & ~(1U << i)) | (turn.partner == no_partner) << i;
            has_row_end_ = turn.ends_row;
        }
    }

    // An item that is not `refused`, or 0. One with no partner comes before a bank that is taken.
    __device__ unsigned choose(Banks used, unsigned refused) const {
        unsigned first = 0, second = 0;
#pragma unroll
        for (int i = 0; i < hand_size; i++) {
            first |= ((bank_bits_[i] & ~used.once) != 0) << i;
            second |= ((bank_bits_[i] & ~used.twice) != 0) << i;
        }
        const unsigned open = held_ & ~refused;
        const unsigned best = open & first      ? first
                              : open & singles_ ? singles_
                              : open & second   ? second
                                                : open;
        return best & open & -(best & open);
    }

    // Those of its partners.
    __device__ unsigned banks() const {
        unsigned all = 0;
#pragma unroll
        for (int i = 0; i < hand_size; i++)
            all |= held_ >> i & 1 ? bank_bits_[i] : 0;
        return all;
    }

    __device__ bool has_single() const {
        return held_ & singles_;
    }

    __device__ int partner_of(unsigned item) const {
        return item ? select(item) & UINT16_MAX : no_partner;
    }

    __device__ void play(unsigned item, int step) {
        held_ &= ~item;
        Turn &turn = turns_[select(item) >> 16];
        turn.step = step;
        turn.ends_row = has_row_end_ && held_ == 0;
    }

private:
    __device__ unsigned select(unsigned item) const {
        unsigned found = 0;
#pragma unroll
        for (int i = 0; i < hand_size; i++)
            found = item >> i & 1 ? items_[i] : found;
        return found;
    }

    Turn *turns_;
    int count_;
    int banks_;
    int drawn_ = 0;
    bool has_row_end_ = false;
    unsigned held_ = 0;
    unsigned singles_ = 0;           // the items with no partner
    unsigned items_[hand_size] = {}; // each one's place in the share, above its partner
    unsigned bank_bits_[hand_size] = {};
};

// The lanes that share a pass through shared memory pick their banks one by one, by `precedence`.
// Returns the banks that all of them use, and leaves only a lane's own pick free in `before`.
__device__ Banks pick_banks(const Hand &hand, unsigned precedence, int lanes, Banks &before) {
    int rank = 0;
    for (int lane = 0; lane < lanes; lane++)
        rank += __shfl_sync(all_lanes, precedence, lane, lanes) < precedence;
    const unsigned group = all_lanes >> (warp_size - lanes) << (lane_id() & -lanes);
    const unsigned own = hand.banks();
    const bool has_single = hand.has_single();
    Banks used;
    for (int turn = 0; turn < lanes; turn++) {
        const unsigned free = own & ~used.once;
        const unsigned options = free || has_single ? free : own & ~used.twice;
        before = turn == rank ? Banks{~(options & -options), used.twice} : before;
        const int picker = __ffs(__ballot_sync(all_lanes, turn == rank) & group) - 1;
        const unsigned bank = __shfl_sync(all_lanes, options & -options, picker);
        used = {used.once | bank, used.twice | (used.once & bank)};
    }
    return used;
}

__global__ void __launch_bounds__(max_patch_threads)
    schedule_kernel(Turn *turns, const Cut *cuts, const Patch *patches, int banks, int *steps) {
    unsigned *claims = dynamic_shared<unsigned>();
    const Patch patch = patches[blockIdx.x];
    for (unsigned row = threadIdx.x; row < patch.rows; row += blockDim.x)
        claims[row] = unclaimed;
    const int count = cuts[blockIdx.x + 1].item - cuts[blockIdx.x].item;
    const int first = min(static_cast<int>(threadIdx.x) * patch.share, count);
    Hand hand(turns + cuts[blockIdx.x].item + first, min(count - first, int{patch.share}), banks);
    const int most_steps = 2 * patch.batches * patch.batch;
    int step = 0;
    unsigned patience = UINT16_MAX; // so that no thread does all the waiting
    for (hand.fill(); step <= most_steps && __syncthreads_or(hand.size()); step++, hand.fill()) {
        const unsigned precedence =
            (hand.size() << 16 | patience) * max_patch_threads + threadIdx.x;
        Banks before;
        const Banks used = pick_banks(hand, precedence, banks, before);
        unsigned refused = 0, item = hand.choose(before, refused);
        int partner;
        for (bool has_lost = true; has_lost;) {
            partner = hand.partner_of(item);
            if (partner != no_partner)
                atomicMin(claims + partner, precedence);
            __syncthreads();
            has_lost = partner != no_partner && claims[partner] != precedence;
            if (has_lost)
                item = hand.choose(used, refused |= item);
            has_lost = __syncthreads_or(has_lost);
        }
        if (partner != no_partner)
            claims[partner] = unclaimed;
        if (item)
            hand.play(item, step);
        else
            patience--;
    }
    if (threadIdx.x == 0)
        steps[blockIdx.x] = step > most_steps ? -1 : step;
}

} // namespace

std::vector<int> schedule(const Device &device, const Deal &deal, int threads) {
    const Array<Patch> patches(device, deal.patches);
    const Array<int> steps(device, patches.size());
    size_t most_rows = 0;
    for (const Patch &patch : deal.patches)
        most_rows = std::max<size_t>(most_rows, patch.rows);
    device.launch(schedule_kernel, {patches.size(), threads, most_rows * sizeof(unsigned)},
                  deal.items.turns, deal.cuts.data(), patches.data(),
                  banks_for(deal.items.value_size), steps.data());
    return steps.download(device);
}

} // namespace spri
