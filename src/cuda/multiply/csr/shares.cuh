// The product with a CSR as it is, for an x of any width. docs/gpu-formats.md has a picture.
//
// A *group* of lanes spans a strip of x's columns, and runs through an equal *share* of consecutive
// entries, whatever the rows' lengths. A block's shares make a *tile*. The first row to end in a
// share may have begun before it. It gets the *tails* that earlier shares leave: from shared memory
// within the tile, and from a second kernel across tiles. A tiny matrix spares that launch: its
// tiles overlap by a *lead* of groups as long as its longest row, which only leave their tails.
#pragma once

#include "cuda/multiply/pack.cuh"

namespace spri {

constexpr int batch_entries = 4; // whose x a lane loads at once; more warps hide more than 8 would
constexpr int marked_entries = 64;
constexpr int empty_rows_in_a_share = 4;
constexpr int seam_batch = 12; // tails of a hub that are loaded at once

// Of the entries from a multiple of `marked_entries` on. An *ordinal* counts the rows with entries.
struct alignas(16) Mark {
    uint64_t ends; // a bit for each entry that ends its row
    int ordinal;   // of the first entry's row

    __device__ static Mark of(const Mark *marks, int64_t entry) {
        Mark mark = bit_cast<Mark>(__ldg(reinterpret_cast<const uint4 *>(marks) + (entry >> 6)));
        const int skipped = static_cast<int>(entry & (marked_entries - 1));
        return {mark.ends >> skipped,
                mark.ordinal + __popcll(mark.ends & ((uint64_t{1} << skipped) - 1))};
    }
};

struct SharesView {
    spri_indices offsets;
    const unsigned *cols; // aligned for a batch
    int64_t nnz;
    const Mark *marks;  // with one for the entry past the last
    const int *rows;    // by ordinal, and then those with no entry
    const int *targets; // their rows of y, and one more
    int filled_rows;
    int all_rows;
    int longest_row; // up to INT_MAX
};

struct Tiling {
    int lanes;  // of a group
    int groups; // of a block
    int share;  // a power of two, from a batch to `marked_entries`
    int lead;
    bool merges_warps; // that lie within one row; only for a power of two of lanes
    unsigned tiles;
    unsigned blocks; // for each strip. Those past the tiles fill the empty rows

    __device__ int group_of(int thread) const { // exact, and quicker than dividing integers
        return static_cast<int>(
            __fdividef(static_cast<float>(thread) + 0.5F, static_cast<float>(lanes)));
    }

    __host__ __device__ int64_t tile_entries() const { return int64_t{groups - lead} * share; }
};

// A minimum is the maximum of the negated terms.
enum class Fold : char { sum, sum_of_padded, sum_of_winners, maximum };

template <Fold How, class Sum>
__device__ Sum fold(Sum a, Sum b) {
    if constexpr (How == Fold::maximum)
        return b > a || isnan(b) ? b : a;
    else
        return a + b;
}

// Where a batch has its values: in one aligned run of sums, or apart as sums or in a narrower type.
enum class Source : char { run, sums, narrow, ones };

template <class T>
struct SharesProduct {
    using Sum = SumOf<T>;
    using Narrow = std::conditional_t<std::is_same_v<T, double>, float, T>;

    SharesView a;
    Tiling tiling;
    spri_edge_values values;
    const unsigned *places; // may be null
    Source source;
    unsigned value_bytes;
    unsigned edge_bytes; // of all heads' values
    const char *x;
    unsigned x_row_bytes;
    int64_t x_col_bytes; // these two are a value's, unless a pack is one value
    int64_t y_col_bytes;
    char *y;
    unsigned y_row_bytes;
    int width;   // with any padding of x
    int y_width; // without
    Sum alpha, beta;
    bool scales, adds, averages, negates;
    Sum *partial; // two rows for each tile: its first row's part, and its tail

    template <bool IsPadded, int Width>
    __device__ void store(int ordinal, int target, int col, Pack<Sum, Width> sums) const {
        char *to = y + uint64_t{y_row_bytes} * static_cast<unsigned>(target) +
                   col * (Width > 1 && !IsPadded ? sizeof(T) : y_col_bytes);
        if (scales) {
            Sum factor = alpha;
            if (averages && ordinal < a.filled_rows) {
                const int64_t row = a.rows[ordinal];
                const int64_t count = spri_get(a.offsets, row + 1) - spri_get(a.offsets, row);
                factor = Sum{1 / static_cast<typename Scalar<Sum>::Part>(count)};
            }
#pragma unroll
            for (int i = 0; i < Width; i++)
                sums.at[i] = factor * sums.at[i];
        }
        if constexpr (IsPadded) {
#pragma unroll
            for (int i = 0; i < Width; i++, to += y_col_bytes)
                if (col + i < y_width)
                    put(to, Pack<Sum, 1>{sums.at[i]});
        } else {
            put(to, sums);
        }
    }

private:
    template <int Width>
    __device__ void put(char *to, Pack<Sum, Width> sums) const {
        if (adds) {
            const auto old = reinterpret_cast<Pack<T, Width> *>(to)->template as<Sum>();
#pragma unroll
            for (int i = 0; i < Width; i++)
                sums.at[i] = sums.at[i] + beta * old.at[i];
        }
        sums.template as<T>().store(to);
    }
};

template <int Count, class Item>
__device__ Pack<Item, Count> load_run(const Item *from) {
    if constexpr (Count == 1) {
        return {*from};
    } else {
        Pack<uint4, Count * sizeof(Item) / sizeof(uint4)> words;
#pragma unroll
        for (size_t i = 0; i < sizeof words / sizeof(uint4); i++)
            words.at[i] = __ldg(reinterpret_cast<const uint4 *>(from) + i);
        return bit_cast<Pack<Item, Count>>(words);
    }
}

template <class Sums>
__device__ Sums shuffle_xor(Sums sums, int mask) {
    auto words = bit_cast<Pack<unsigned, sizeof(Sums) / sizeof(unsigned)>>(sums);
#pragma unroll
    for (unsigned &word : words.at)
        word = __shfl_xor_sync(all_lanes, word, mask);
    return bit_cast<Sums>(words);
}

// Whether a lane has the registers for values that lie apart.
template <class T, int Width, int Packs>
constexpr bool can_gather = Packs == 1 || Width *Packs * sizeof(T) <= sizeof(uint4);

// One lane's columns: `Packs` packs, as far apart as its group has lanes. Several need one head.
template <class T, int Width, int Packs, Fold How>
class Lane {
public:
    using Sum = SumOf<T>;
    using Sums = Pack<Sum, Width>;

    __device__ Lane(const SharesProduct<T> &product, unsigned strip, int lane)
        : product_(product), step_(product.tiling.lanes * Width),
          col_(static_cast<int>(strip) * Packs * step_ + lane * Width) {
        clear();
    }

    __device__ void clear() {
#pragma unroll
        for (int j = 0; j < Packs * Width; j++)
            sums_[j / Width].at[j % Width] = Sum{How == Fold::maximum ? -INFINITY : 0};
    }

    __device__ void store(int ordinal, int target) const {
#pragma unroll
        for (int p = 0; p < Packs; p++)
            if (col_ + p * step_ < product_.width)
                product_.template store<How == Fold::sum_of_padded>(ordinal, target,
                                                                    col_ + p * step_, sums_[p]);
    }

    __device__ void store_partial(unsigned tile, int which) const {
        const int64_t row = 2 * int64_t{tile} + which;
#pragma unroll
        for (int p = 0; p < Packs; p++)
            if (col_ + p * step_ < product_.width)
                *reinterpret_cast<Sums *>(product_.partial + row * product_.width + col_ +
                                          p * step_) = sums_[p];
    }

    __device__ void store_zeros(int ordinal) {
#pragma unroll
        for (int j = 0; j < Packs * Width; j++)
            sums_[j / Width].at[j % Width] = Sum{product_.negates ? -0.0F : 0.0F};
        store(ordinal, __ldg(product_.a.targets + ordinal));
    }

    // Trades the sums for those in the thread's place in shared memory.
    __device__ void swap_with_shared() {
#pragma unroll
        for (int p = 0; p < Packs; p++) {
            const Sums other = shared(threadIdx.x, p);
            shared(threadIdx.x, p) = sums_[p];
            sums_[p] = other;
        }
    }

    // For a warp within one row, all of whose groups then have its whole tail.
    __device__ void merge_warp() {
        for (int mask = product_.tiling.lanes; mask < warp_size; mask *= 2)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                take(p, shuffle_xor(sums_[p], mask));
    }

    __device__ void take_tails(int first_thread, int end_thread, const unsigned *enders) {
        if (Packs > 1 || !product_.tiling.merges_warps)
            return take_tails(first_thread, end_thread);
        const int lane = first_thread & (product_.tiling.lanes - 1);
        for (int thread = first_thread; thread < end_thread;) {
            const int next_warp = (thread | (warp_size - 1)) + 1;
            take_tails(thread,
                       enders[thread / warp_size] ? min(next_warp, end_thread) : thread + 1);
            thread = next_warp + lane;
        }
    }

    // Runs through `count` entries from `entry`. It `stores` the rows that end there, but for the
    // first, which goes to shared memory. Returns whether there was one.
    __device__ bool run(int64_t entry, int count, bool stores) {
        const SharesProduct<T> &in = product_;
        const int col = min(col_, in.width - Width); // lanes past the last column repeat it
        const int head = Packs == 1 && in.values.heads > 1 ? col / (in.width / in.values.heads) : 0;
        const char *values = static_cast<const char *>(in.values.data) + head * in.value_bytes;
        Walk walk{entry, values + (has_places() ? 0 : entry * in.edge_bytes),
                  {},    Mark::of(in.a.marks, entry),
                  0,     false,
                  stores};
        walk.target = __ldg(in.a.targets + walk.mark.ordinal);
        if (can_gather<T, Width, Packs>)
            walk.values = in_register(walk.values);
#pragma unroll
        for (int p = 0; p < Packs; p++)
            walk.xs[p] = in_register(in.x + min(col_ + p * step_, in.width - Width) *
                                                (Width > 1 ? sizeof(T) : in.x_col_bytes));
        const int whole = count / batch_entries * batch_entries;
        take_batches<batch_entries>(walk, 0, whole);
        if (whole < count) // at the matrix's end
            take_batches<1>(walk, whole, count);
        return walk.has_ended;
    }

    // The ordinal and the target of that first row. All of a group's lanes write the same.
    __device__ int2 &first_row() const {
        return reinterpret_cast<int2 *>(&shared(
            0, Packs))[product_.tiling.group_of(in_register(static_cast<int>(threadIdx.x)))];
    }

private:
    struct Walk {
        int64_t first;      // entry of the share
        const char *values; // of this lane's head, in that entry or else in edge 0
        const char *xs[Packs];
        Mark mark;  // of the next entry
        int target; // of its row
        bool has_ended;
        bool stores;
    };

    __device__ void take(int pack, Sums tail) {
#pragma unroll
        for (int i = 0; i < Width; i++)
            sums_[pack].at[i] = fold<How>(sums_[pack].at[i], tail.at[i]);
    }

    __device__ void take_tails(int first_thread, int end_thread) {
#pragma unroll 4
        for (int thread = first_thread; thread < end_thread; thread += product_.tiling.lanes)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                take(p, shared(thread, p));
    }

    __device__ bool has_places() const {
        return can_gather<T, Width, Packs> && product_.places;
    }

    // A run of floats is as small as its places, and is loaded ahead instead of them.
    __device__ bool holds_values() const {
        return How != Fold::sum_of_winners && std::is_same_v<Sum, float> &&
               product_.source == Source::run;
    }

    template <int Count>
    struct Entries {
        Pack<unsigned, Count> cols;
        Pack<unsigned, Count> places; // counted from the walk's values
    };

    __device__ static Sums &shared(unsigned thread, int pack) {
        return dynamic_shared<Sums>()[pack * block_size + thread];
    }

    template <int Count>
    __device__ Pack<unsigned, Count> load_places(const Walk &walk, int k) const {
        if (holds_values())
            return load_run<Count>(static_cast<const unsigned *>(product_.values.data) +
                                   walk.first + k);
        if (has_places())
            return load_run<Count>(product_.places + walk.first + k);
        Pack<unsigned, Count> places;
#pragma unroll
        for (int i = 0; i < Count; i++)
            places.at[i] = k + i;
        return places;
    }

    template <class Value, int Count>
    __device__ Pack<Sum, Count> gather(const Walk &walk, Pack<unsigned, Count> places) const {
        Pack<Sum, Count> found;
#pragma unroll
        for (int i = 0; i < Count; i++)
            found.at[i] = static_cast<Sum>(
                Pack<Value, 1>::load(walk.values + uint64_t{places.at[i]} * product_.edge_bytes)
                    .at[0]);
        return found;
    }

    template <int Count>
    __device__ Pack<Sum, Count> load_values(const Walk &walk, Pack<unsigned, Count> places) const {
        using Narrow = typename SharesProduct<T>::Narrow;
        if constexpr (std::is_same_v<Sum, float>)
            if (holds_values())
                return bit_cast<Pack<Sum, Count>>(places);
        if ((How == Fold::sum_of_winners || !std::is_same_v<Sum, float>)&&product_.source ==
            Source::run)
            return load_run<Count>(reinterpret_cast<const Sum *>(walk.values) + places.at[0]);
        if (can_gather<T, Width, Packs> && product_.source == Source::sums)
            return gather<Sum>(walk, places);
        if (!std::is_same_v<Narrow, Sum> && product_.source == Source::narrow)
            return gather<Narrow>(walk, places);
        Pack<Sum, Count> ones;
#pragma unroll
        for (int i = 0; i < Count; i++)
            ones.at[i] = Sum{1};
        return ones;
    }

    // Whatever a batch needs to find its x was asked for a batch earlier.
    template <int Count>
    __device__ void take_batches(Walk &walk, int k, int end) {
        if (k == end)
            return;
        Entries<Count> next{load_run<Count>(product_.a.cols + walk.first + k), {}};
        wait_for_earlier_kernels();
        let_later_kernels_start();
        next.places = load_places<Count>(walk, k);
#pragma unroll 1
        for (; k < end; k += Count, walk.mark.ends >>= Count) {
            Pack<T, Width> packs[Count][Packs];
#pragma unroll
            for (int j = 0; j < Count * Packs; j++)
                packs[j / Packs][j % Packs] = Pack<T, Width>::load(
                    walk.xs[j % Packs] + uint64_t{next.cols.at[j / Packs]} * product_.x_row_bytes);
            const Pack<Sum, Count> values = load_values(walk, next.places);
            unsigned winners[Count] = {};
            if constexpr (How == Fold::sum_of_winners) {
#pragma unroll
                for (int i = 0; i < Count; i++)
                    winners[i] = spri_winners_from(
                        &product_.values, next.places.at[i] + (product_.places ? 0 : walk.first),
                        product_.width, min(col_, product_.width - Width));
            }
            if (k + Count < end)
                next = {load_run<Count>(product_.a.cols + walk.first + k + Count),
                        load_places<Count>(walk, k + Count)};
#pragma unroll
            for (int i = 0; i < Count; i++) {
                take_terms(values.at[i], packs[i], winners[i]);
                if (static_cast<unsigned>(walk.mark.ends) >> i & 1)
                    end_row(walk);
            }
        }
    }

    __device__ void take_terms(Sum value, const Pack<T, Width> (&packs)[Packs], unsigned winners) {
        if constexpr (How == Fold::maximum)
            value = product_.negates ? -value : value;
#pragma unroll
        for (int p = 0; p < Packs; p++) {
            const Sums x = packs[p].template as<Sum>();
#pragma unroll
            for (int i = 0; i < Width; i++) {
                Sum term = value * x.at[i];
                if constexpr (How == Fold::sum_of_winners)
                    term *= winners >> i & 1;
                sums_[p].at[i] = fold<How>(sums_[p].at[i], term);
            }
        }
    }

    __device__ void end_row(Walk &walk) {
        if (!walk.has_ended) {
            first_row() = {walk.mark.ordinal, walk.target};
#pragma unroll
            for (int p = 0; p < Packs; p++)
                shared(threadIdx.x, p) = sums_[p];
        } else if (walk.stores) {
            store(walk.mark.ordinal, walk.target);
        }
        walk.has_ended = true;
        walk.target = __ldg(product_.a.targets + ++walk.mark.ordinal);
        clear();
    }

    const SharesProduct<T> &product_;
    int step_;
    int col_;
    Sums sums_[Packs];
};

// The first thread of the last group before `thread` in which a row has ended, or else -1.
__device__ inline int last_group_to_end(const unsigned *enders, int thread, int lanes) {
    int warp = thread / warp_size;
    unsigned earlier = thread % warp_size ? enders[warp] & ((1U << thread % warp_size) - 1) : 0;
    while (earlier == 0 && warp > 0)
        earlier = enders[--warp];
    return earlier ? warp * warp_size + warp_size - __clz(earlier) - lanes : -1;
}

// Four blocks on a multiprocessor leave a thread 64 registers, which only the lightest sums fit.
#if __CUDA_ARCH__ >= 1200
template <class T>
constexpr bool is_light = std::is_same_v<T, float>;
#else
template <class T>
constexpr bool is_light = std::is_same_v<T, float> || std::is_same_v<T, __nv_bfloat16>;
#endif
template <class T, int Packs, Fold How>
constexpr int resident_blocks = !is_real<T>                                               ? 2
                                : is_light<T> && Packs == 1 && How <= Fold::sum_of_padded ? 4
                                                                                          : 3;

template <class T, int Width, int Packs, Fold How>
__global__ void __launch_bounds__(block_size, resident_blocks<T, Packs, How>)
    shares_kernel(const __grid_constant__ SharesProduct<T> product) {
    __shared__ unsigned enders[block_size / warp_size];
    const SharesView &a = product.a;
    const Tiling &tiling = product.tiling;
    const int thread = static_cast<int>(threadIdx.x);
    int group = tiling.group_of(thread), lane = thread - group * tiling.lanes;
    const unsigned strip = blockIdx.x < tiling.blocks ? 0 : blockIdx.x / tiling.blocks;
    const unsigned tile = blockIdx.x - strip * tiling.blocks;
    Lane<T, Width, Packs, How> own(product, strip, lane);
    if (tile >= tiling.tiles) {
        const int64_t first =
            a.filled_rows + int64_t{tile - tiling.tiles} * tiling.groups * empty_rows_in_a_share;
        const int64_t end = spri_min(first + tiling.groups * empty_rows_in_a_share, a.all_rows);
        wait_for_earlier_kernels();
        for (int64_t row = first + group; row < end && group < tiling.groups; row += tiling.groups)
            own.store_zeros(static_cast<int>(row));
        return;
    }

    const int64_t entry =
        (int64_t{tile} * (tiling.groups - tiling.lead) + group - tiling.lead) * tiling.share;
    const bool has_ended = group < tiling.groups && entry >= 0 && entry < a.nnz &&
                           own.run(entry, static_cast<int>(spri_min(tiling.share, a.nnz - entry)),
                                   group >= tiling.lead);
    const unsigned votes = __ballot_sync(all_lanes, has_ended);
    if (Packs == 1 && tiling.merges_warps && votes == 0)
        own.merge_warp();
    own.swap_with_shared();
    if (lane_id() == 0)
        enders[thread / warp_size] = votes;
    __syncthreads();

    group = tiling.group_of(in_register(thread)); // anew, which frees the loop's registers
    lane = thread - group * tiling.lanes;
    if (has_ended && group >= tiling.lead) {
        const int first = last_group_to_end(enders, thread - lane, tiling.lanes);
        own.take_tails(max(first, 0) + lane, thread, enders);
        if (first < 0 && tiling.lead == 0)
            own.store_partial(tile, 0);
        else
            own.store(own.first_row().x, own.first_row().y);
    }
    if (group == tiling.groups - 1 && tiling.lead == 0 && tile + 1 < tiling.tiles) {
        own.clear();
        own.take_tails(
            max(last_group_to_end(enders, thread - lane + tiling.lanes, tiling.lanes), 0) + lane,
            thread + 1, enders);
        own.store_partial(tile, 1);
    }
}

// Finishes the first row that ends in each tile, with a thread for each column.
template <class T, Fold How>
__global__ void __launch_bounds__(block_size, 1) seams_kernel(const SharesProduct<T> product) {
    const SharesView &a = product.a;
    const int64_t item = int64_t{blockIdx.x} * block_size + threadIdx.x;
    const int64_t tile = spri_min(spri_quotient(item, product.width), product.tiling.tiles - 1);
    const int64_t col = item - tile * product.width, entries = product.tiling.tile_entries();
    const int ordinal = Mark::of(a.marks, tile * entries).ordinal;
    const int row = __ldg(a.rows + ordinal), target = __ldg(a.targets + ordinal);
    const bool ends = spri_get(a.offsets, row + 1) <= (tile + 1) * entries;
    const int64_t first = spri_quotient(spri_get(a.offsets, row), entries);
    wait_for_earlier_kernels();
    let_later_kernels_start();
    if (!ends || col >= product.y_width)
        return;
    const SumOf<T> *tail = product.partial + (2 * first + 1) * product.width + col;
    Pack<SumOf<T>, 1> sum{product.partial[2 * tile * product.width + col]};
#pragma unroll 1
    for (int left = static_cast<int>(tile - first); left > 0; left -= seam_batch) {
        SumOf<T> tails[seam_batch];
#pragma unroll
        for (int i = 0; i < seam_batch; i++, tail += 2 * product.width)
            if (i < left)
                tails[i] = *tail;
#pragma unroll
        for (int i = 0; i < seam_batch; i++)
            if (i < left)
                sum.at[0] = fold<How>(sum.at[0], tails[i]);
    }
    product.template store<false>(ordinal, target, static_cast<int>(col), sum);
}

} // namespace spri
