// The patch format. docs/gpu-formats.md explains it with pictures.
//
// A block works on one *patch*: a stretch of the matrix in row order. It first copies the x that
// the patch needs to shared memory, so that an entry names its column in 15 bits and no read of x
// leaves the multiprocessor. The patch's *items*, which are entries or runs of adjacent entries,
// are dealt to the threads in equal, consecutive shares, whatever the rows' lengths.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/patches/column_lists.cuh"
#include "multiply/kernels.h"

namespace spri {

constexpr int max_patch_threads = 1024;
constexpr int max_patch_run = 3; // a batch of longer runs would not fit the registers

// The items that a thread loads at once.
__host__ __device__ constexpr int batch_items(int run) {
    return run == 1 ? 8 : 4;
}

// An item's code: its place in shared memory, then whether it ends its row. An empty row has one
// item, of zeros, whose place holds zeros too.
using ItemCode = uint16_t;
constexpr int max_places = 1 << 15;

// Threads are a fixed number of items apart, and so often a fixed number of rows and columns. A gap
// after each span of shared memory's banks keeps such strides from all meeting in one bank.
__host__ __device__ constexpr unsigned place_of(unsigned index, size_t value_size) {
    return index + index / static_cast<unsigned>(128 / value_size);
}

enum class ValueCoding : uint8_t { ones, stored, singles, byte_indices, short_indices };

constexpr int patch_unit = 16; // bytes to which a patch's codes and values are aligned

struct alignas(16) Patch {
    uint32_t codes;  // where they start, in patch_units
    uint32_t values; // likewise; any dictionary follows them
    int first_row;
    uint16_t rows;
    uint16_t groups;   // in its list of columns
    uint16_t threads;  // that have a share
    uint16_t batches;  // in a share
    uint16_t distinct; // values in its dictionary
    ValueCoding coding;
    // A row that other patches have part of is in chunks, which are numbered in order of patch.
    uint8_t splits_first_row : 1;
    uint8_t splits_last_row : 1;
    int first_chunk;
    int columns; // that are distinct; or runs of them

    __host__ __device__ int64_t items(int run) const {
        return int64_t{threads} * batches * batch_items(run);
    }
};
static_assert(sizeof(Patch) == 32);

// Where things lie in a block's shared memory, counted in values: x, a run of zeros, the rows'
// sums, and the dictionary.
struct SharedLayout {
    unsigned zeros;     // as an index of a column, or of a run
    unsigned first_sum; // as an index for place_of
    unsigned dictionary;

    __host__ __device__ SharedLayout(int groups, int rows, int run, size_t value_size)
        : zeros((groups * group_columns + run - 1) / run), first_sum((zeros + 1) * run),
          dictionary(place_of(first_sum + rows, value_size)) {}
};

__host__ __device__ inline int groups_for(int columns, int run) {
    return (columns * run + group_columns - 1) / group_columns;
}

// Runs are spread over the banks well enough by their length.
__host__ __device__ constexpr unsigned place_of_x(unsigned index, int run, size_t value_size) {
    return run == 1 ? place_of(index, value_size) : index;
}

// A thread's part of a batch is cut into words, and the threads' words alternate, so that a warp
// reads adjacent memory in the widest loads.
__host__ __device__ constexpr int word_bytes(int batch_bytes) {
    return batch_bytes % 16 == 0 ? 16 : batch_bytes % 8 == 0 ? 8 : 4;
}

// The position of element `i` among the `count` in a thread's part of a batch.
__device__ inline int64_t interleaved(const Patch &patch, int thread, int batch, int i, int count,
                                      int element_size) {
    const int in_a_word = word_bytes(count * element_size) / element_size;
    const int word = batch * (count / in_a_word) + i / in_a_word;
    return (int64_t{word} * patch.threads + thread) * in_a_word + i % in_a_word;
}

struct PatchView {
    const Patch *patches;
    const uint16_t *first_rows; // of each thread's share, counted from its patch's
    const char *codes;
    const char *values;
    const Chunk *chunks;
};

} // namespace spri
