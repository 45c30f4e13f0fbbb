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

// The columns from `low` up to, but not with, `high`.
struct Window {
    int low = 0;
    int high = INT_MAX;
};

struct Rows {
    explicit Rows(const spr_matrix *csr)
        : offsets(spri_offsets(csr)), cols(static_cast<int *>(spri_col_indices(csr).data)),
          values(spri_values(csr)), count(csr->rows), width(static_cast<int>(csr->cols)) {}

    __device__ spri_range entries(int64_t row) const {
        return {spri_get(offsets, row), spri_get(offsets, row + 1)};
    }

    __device__ spri_range entries(int64_t row, Window window) const {
        spri_range within = entries(row);
        if (window.low > 0)
            within.begin = first_from(within, window.low);
        if (window.high < width)
            within.end = first_from(within, window.high);
        return within;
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

// Rows that one kernel leaves for the next, in no fixed order. One with no items is every row.
struct Queue {
    unsigned *count;
    int *items;

    __device__ void push(int row) const { items[atomicAdd(count, 1)] = row; }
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

    // A bit for each of its lanes, where the warp has it.
    __device__ unsigned ballot(bool holds) const {
        return __ballot_sync(all_lanes, holds) & all_lanes >> (warp_size - lanes)
                                                                  << (lane_id() - lane());
    }

    __device__ unsigned inclusive_sum(unsigned own) const {
        for (int distance = 1; distance < lanes; distance *= 2)
            if (const unsigned earlier = __shfl_up_sync(all_lanes, own, distance, lanes);
                lane() >= distance)
                own += earlier;
        return own;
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
        const int shift = __ffs(lanes) - 1;
        bool goes_on = true;
        for (int64_t k = entries.begin + lane(); __any_sync(all_lanes, goes_on && k < entries.end);
             k += lanes) {
            spri_range terms{0, 0};
            T scale{};
            if (goes_on && k < entries.end) {
                terms = b.entries(__ldg(a.cols + k), window);
                if constexpr (has_values)
                    scale = Scalar<T>::read_only(static_cast<const T *>(a.values) + k);
            }
            const auto steps =
                           static_cast<unsigned>((terms.end - terms.begin + lanes - 1) >> shift),
                       end_step = inclusive_sum(steps);
            const int64_t origin = terms.begin - (int64_t{end_step - steps} << shift);
            for (unsigned step = 0; __any_sync(all_lanes, goes_on && step < end_step);) {
                Terms<T> batch;
#pragma unroll
                for (int i = 0; i < batch.count; i++, step++) {
                    // After the last row this wraps to the first, whose end is long past.
                    const int source = __popc(ballot(end_step <= step));
                    const int64_t at =
                        from_lane(origin, source) + (int64_t{step} << shift) + lane();
                    const bool has_term = at < from_lane(terms.end, source) && goes_on;
                    batch.cols[i] = has_term ? __ldg(b.cols + at) : no_column;
                    batch.factors[i] = from_lane(scale, source);
                    if constexpr (has_values)
                        batch.values[i] = has_term ? Scalar<T>::read_only(values + at) : T{};
                }
                goes_on &= visit(batch);
            }
        }
    }
};

// Calls body(T{}) for the type of a product's values.
template <class Body>
void with_value_type(spr_type type, Body body) {
    if (type == SPR_PATTERN)
        return body(NoValue{});
    with_arithmetic(*spri_find_arithmetic(type, type),
                    [&](auto types) { body(OnlyType<decltype(types)>{}); });
}

// As many as a mean row of B has entries.
inline int lanes_for(const spr_matrix *b) {
    const int bits = spri_bits_below(spri_ceil_div(b->nnz, std::max<int64_t>(b->rows, 1)));
    return std::max(fewest_team_lanes, 1 << std::min(bits, spri_bits_below(warp_size)));
}

// The most entries of A that one team should take. A longer row is a hub's, which would hold
// everything up.
inline int64_t entries_per_team(const spr_matrix *a) {
    constexpr int64_t teams = 8192; // about as many warps as a large GPU runs at once
    constexpr int64_t fewest = 128; // which outweigh the cost of sharing a row
    return std::max(fewest, a->nnz / teams);
}

// For a kernel that strides over a queue whose length only the GPU knows.
inline int64_t blocks_for_queue(const Device &device, int64_t most) {
    return std::min(most, device.limits().resident_threads() / team_block_size);
}

struct Filling {
    Rows a, b, c;
    Count *stray; // the first row of C that lacks a column
};

// sorting.cu. Adds the terms of some `rows` to their values in C.
void add_by_sorting(const Device &device, Filling in, const spr_matrix *c, std::vector<int> rows);

// pattern.cu. Writes either the `lengths` of C's rows, or else their columns.
void find_pattern(const Device &device, const spr_matrix *a, const spr_matrix *b,
                  const spr_matrix *c, int64_t *lengths);

} // namespace spri
