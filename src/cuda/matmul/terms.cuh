// The terms of a row of A B, as a team of lanes meets them. docs/matmul.md has the method.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/multiply/scalar.cuh"
#include "cuda/multiply/streaming.cuh"

#include <climits>

namespace spri {

constexpr int no_column = -1;
constexpr int fewest_team_lanes = 4;
constexpr int team_block_size = 128; // small, as a block holds its memory until its last row ends

struct Rows {
    explicit Rows(const spr_matrix *csr)
        : offsets(spri_offsets(csr)), cols(static_cast<int *>(spri_col_indices(csr).data)),
          values(spri_values(csr)), count(csr->rows), width(static_cast<int>(csr->cols)) {}

    __device__ spri_range entries(int64_t row) const {
        return {spri_get(offsets, row), spri_get(offsets, row + 1)};
    }

    __device__ int64_t first_from(spri_range among, int col) const {
        return spri_lower_bound(spri_indices_of(cols, false), among.begin, among.end, col);
    }

    spri_indices offsets;
    int *cols;
    void *values;
    int64_t count;
    int width;
};

// Work that one kernel leaves for the next, in no fixed order. One with no items is every row.
template <class Item>
struct Queue {
    unsigned *count;
    Item *items;

    __device__ void push(Item item) const { items[atomicAdd(count, 1)] = item; }
};

// The columns from `low` up to, but not with, `high`.
struct Window {
    int low = 0;
    int high = INT_MAX;
};

struct alignas(int) NoValue {};

// A lane's terms of some steps in a row. They are loaded and looked up together, as each would
// otherwise wait for memory in turn.
template <class T>
struct Terms {
    static constexpr int count = 4;
    int cols[count]; // or no_column
    T factors[count], values[count];
};

// A power of two of a warp's lanes. All teams of a warp move in step, as they would otherwise drift
// apart and take turns.
struct Team {
    int lanes;

    __device__ int lane() const { return static_cast<int>(threadIdx.x) & (lanes - 1); }
    __device__ int number() const { return static_cast<int>(threadIdx.x) >> (__ffs(lanes) - 1); }
    __device__ int64_t first_task() const {
        return int64_t{blockIdx.x} * (blockDim.x / lanes) + number();
    }
    __device__ int64_t stride() const { return int64_t{gridDim.x} * (blockDim.x / lanes); }

    // A bit for each of its lanes.
    __device__ unsigned ballot(bool holds) const {
        return __ballot_sync(all_lanes, holds) >> (lane_id() - lane()) &
               all_lanes >> (warp_size - lanes);
    }

    template <class T>
    __device__ T from_lane(T own, int source) const {
        if constexpr (!std::is_empty_v<T>) {
            int words[sizeof(T) / sizeof(int)]; // NOLINT(bugprone-sizeof-expression)
            memcpy(words, &own, sizeof own);
#pragma unroll
            for (int &word : words)
                word = __shfl_sync(all_lanes, word, source, lanes);
            memcpy(&own, words, sizeof own);
        }
        return own;
    }

    // Calls visit(terms) in every lane, for some `entries` of A in their order. In each step
    // the lanes share one row of B, so their columns differ. A team whose visit returns
    // false gets no more terms.
    template <class T, class Visit>
    __device__ void for_each_term(const Rows &a, const Rows &b, spri_range entries, Window window,
                                  Visit visit) const {
        constexpr bool has_values = !std::is_empty_v<T>;
        const T *const values = static_cast<const T *>(b.values);
        bool goes_on = true;
        for (int64_t k = entries.begin + lane(); __any_sync(all_lanes, goes_on && k < entries.end);
             k += lanes) {
            spri_range terms{0, 0};
            T scale{};
            if (goes_on && k < entries.end) {
                terms = b.entries(__ldg(a.cols + k));
                if (window.low > 0)
                    terms.begin = b.first_from(terms, window.low);
                if (window.high < b.width)
                    terms.end = b.first_from(terms, window.high);
                if constexpr (has_values)
                    scale = Scalar<T>::read_only(static_cast<const T *>(a.values) + k);
            }
            const int length = static_cast<int>(terms.end - terms.begin);
            if (length > 0) { // so that the rows' trips to memory overlap
                prefetch_sector(b.cols + terms.begin);
                prefetch_sector(b.cols + terms.end - 1);
                if constexpr (has_values) {
                    prefetch_sector(values + terms.begin);
                    prefetch_sector(values + terms.end - 1);
                }
            }
            unsigned steps = __ballot_sync(all_lanes, length > 0);
            for (int half = warp_size / 2; half >= lanes; half /= 2)
                steps = (steps | steps >> half) & ((1U << half) - 1);
            int64_t at = 0;
            int left = 0;
            T factor{};
            for (bool is_amid_row = false; steps || is_amid_row;) {
                Terms<T> batch{};
#pragma unroll
                for (int i = 0; i < batch.count; i++) {
                    if (steps && !is_amid_row) {
                        const int step = __ffs(static_cast<int>(steps)) - 1;
                        steps &= steps - 1;
                        at = from_lane(terms.begin, step) + lane();
                        left = from_lane(length, step) - lane();
                        factor = from_lane(scale, step);
                    }
                    const bool has_term = goes_on && left > 0;
                    batch.cols[i] = has_term ? __ldg(b.cols + at) : no_column;
                    batch.factors[i] = factor;
                    if constexpr (has_values)
                        if (has_term)
                            batch.values[i] = Scalar<T>::read_only(values + at);
                    at += lanes;
                    left -= lanes;
                    is_amid_row = __any_sync(all_lanes, goes_on && left > 0);
                }
                goes_on &= visit(batch);
            }
        }
    }
};

// As many as a mean row of B has entries.
inline int lanes_for(const spr_matrix *b) {
    const int bits = spri_bits_below(spri_ceil_div(b->nnz, std::max<int64_t>(b->rows, 1)));
    return std::max(fewest_team_lanes, 1 << std::min(bits, spri_bits_below(warp_size)));
}

// For a kernel that strides over a queue whose length only the GPU knows.
inline int64_t blocks_for_queue(const Device &device, int64_t most) {
    return std::min(most, device.limits().resident_threads() / team_block_size);
}

// pattern.cu. Writes either the `lengths` of C's rows, or else their columns.
void find_pattern(const Device &device, const spr_matrix *a, const spr_matrix *b,
                  const spr_matrix *c, int64_t *lengths);

} // namespace spri
