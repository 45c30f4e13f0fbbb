// The patch format. docs/gpu-formats.md explains it with pictures.
//
// A block works on one *patch*: a stretch of the matrix in row order. It first copies the x that
// the patch needs to shared memory, so that an entry names its column in 15 bits and no read of x
// leaves the multiprocessor. The patch's *items*, which are entries or runs of adjacent entries,
// are dealt to the threads in equal, consecutive shares, whatever the rows' lengths.
//
// With *pairs*, an item may also stand for its mirror image in the same patch, and then adds to
// that row too. The threads take their items in steps, with a barrier after each. A schedule gives
// no two of them the same row in one step.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/patches/column_lists.cuh"
#include "multiply/kernels.h"

namespace spri {

constexpr int max_patch_threads = 1024;
constexpr int max_patch_run = 3; // a batch of longer runs would not fit the registers

// The items that a thread loads at once. Threads that move in steps would all wait for a batch
// together, so they hold several small ones.
__host__ __device__ constexpr int batch_items(int run, bool pairs) {
    return run == 1 && !pairs ? 8 : 4;
}

// An item's code: its place in shared memory, then whether it ends its row. An empty row has one
// item, of zeros, whose place holds zeros too. A pair has the place of the sum that it adds to.
using ItemCode = uint16_t;
constexpr int max_places = 1 << 15;

// The values that fill shared memory's banks once, and so the lanes that it serves in one pass.
__host__ __device__ constexpr int banks_for(size_t value_size) {
    return static_cast<int>(128 / value_size);
}

// Threads are a fixed number of items apart, and so often a fixed number of rows and columns. A gap
// after each span of shared memory's banks keeps such strides from all meeting in one bank. Pairs
// have their banks from their schedule instead, and runs of x are spread by their length.
__host__ __device__ constexpr unsigned place_of(unsigned index, size_t value_size, bool has_gaps) {
    return has_gaps ? index + index / banks_for(value_size) : index;
}

__host__ __device__ constexpr unsigned place_of_x(unsigned index, size_t value_size, int run,
                                                  bool pairs) {
    return place_of(index, value_size, run == 1 && !pairs);
}

enum class ValueCoding : uint8_t {
    ones,
    stored,
    singles,
    short_exponents,
    byte_indices,
    short_indices
};

// It has its own pointers, so that an update can move what they point to under a CUDA graph.
struct alignas(16) Patch {
    char *codes;
    char *values; // any dictionary follows them
    int first_row;
    uint16_t rows;
    uint16_t groups;   // in its list of columns
    uint16_t threads;  // that have a share
    uint16_t batches;  // for each
    uint16_t distinct; // values in its dictionary
    ValueCoding coding;
    // A row that other patches have part of is in chunks, which are numbered in order of row.
    uint8_t splits_first_row : 1;
    uint8_t splits_last_row : 1;
    int first_chunk;
    int stretch;       // its number in the order of the rows
    uint16_t exponent; // from which the short ones count
    uint16_t columns;  // in its list; or runs of them
    uint16_t share;    // its items, without the steps in which a thread waits
    uint8_t batch;

    __host__ __device__ int64_t items() const { return int64_t{threads} * batches * batch; }
};
static_assert(sizeof(Patch) == 48);

// Where things lie in a block's shared memory, counted in values: x, a run of zeros, what pairs add
// to each row, the rows' own sums, and the dictionary. With pairs, the x of the patch's own rows
// comes before that of its list of columns.
struct SharedLayout {
    unsigned first_listed; // these two as indices of columns, or of runs
    unsigned zeros;
    unsigned first_mirror; // these two as indices for place_of
    unsigned first_sum;
    unsigned dictionary;
    unsigned places; // a bound on those in the codes

    __host__ __device__ SharedLayout(int groups, int rows, int run, bool pairs, size_t value_size)
        : first_listed(pairs ? (rows + warp_size - 1) / warp_size * warp_size : 0),
          zeros(first_listed + (groups * group_columns + run - 1) / run),
          // A whole span on, so that a row's sum is in the bank of its x.
          first_mirror(pairs ? zeros + warp_size : (zeros + 1) * run),
          first_sum(first_mirror + (pairs ? rows : 0)),
          dictionary(place_of(first_sum + rows, value_size, !pairs)),
          places(run == 1 ? place_of(first_sum, value_size, !pairs) : zeros + 1) {}
};

__host__ __device__ inline int groups_for(int columns, int run) {
    return (columns * run + group_columns - 1) / group_columns;
}

// A thread's part of a batch is cut into words, and the threads' words alternate, so that a warp
// reads adjacent memory in the widest loads.
__host__ __device__ constexpr int word_bytes(int batch_bytes) {
    return batch_bytes % 16 == 0 ? 16 : batch_bytes % 8 == 0 ? 8 : 4;
}

// The position of element `i` among the `count` in a thread's part of a batch.
__device__ inline int interleaved(const Patch &patch, int thread, int batch, int i, int count,
                                  int element_size) {
    const int bits =
        __ffs(word_bytes(count * element_size)) - __ffs(element_size); // of a word's count
    const int word = (batch * count + i) >> bits;
    return ((word * patch.threads + thread) << bits) + (i & ((1 << bits) - 1));
}

struct PatchView {
    const Patch *patches;
    const uint16_t *first_rows; // of each thread's share, counted from its patch's
    const Chunk *chunks;
};

} // namespace spri
