// The sliced format. docs/gpu-formats.md explains it with pictures.
//
// A warp works on one tile, in which each lane has a list of entries. In a *slice* the lists are 32
// consecutive rows. A row too long for its slice is cut into *chunks*, each dealt out to all 32
// lanes. A tile is stored step by step: the first entry of every lane that has one, then the
// second, and so on. A ballot tells each lane its place, so nothing is padded.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/sliced/dictionary.cuh"

namespace spri {

// How a tile's columns are coded. Each has its file in codings/.
enum class Coding : uint8_t {
    full_diagonals,
    diagonals,
    runs_of_2,
    runs_of_3,
    runs_of_4,
    windows,
    steps,
    columns,
    count
};
constexpr int coding_count = static_cast<int>(Coding::count);

__host__ __device__ inline bool has_runs(Coding coding) {
    return coding == Coding::runs_of_2 || coding == Coding::runs_of_3 ||
           coding == Coding::runs_of_4;
}

constexpr int code_unit = 16;   // bytes to which a tile's codes are aligned
constexpr int value_unit = 8;   // values, likewise
constexpr int code_slack = 128; // bytes after the last tile that a batch of loads may touch

struct alignas(16) TileHeader {
    uint32_t values; // where they start, in value_units
    uint32_t codes;  // where they start, in code_units
    int lowest_col;
    uint16_t steps;
    Coding coding;
    uint8_t windows; // how many, for that coding
};

constexpr int long_row = UINT8_MAX; // in `lengths`: the row is in chunks

struct SlicedView {
    const TileHeader *headers; // the chunks, then the slices
    const Chunk *chunks;
    const uint8_t *lengths; // by row, in whole slices; rows past the end count as long
    const char *codes;
    const void *values;     // null for a pattern
    const void *dictionary; // if set, the values are bytes that index it
    int chunk_count;
    int tile_count;
};

class SlicedMatrix {
public:
    SlicedMatrix(const Device &device, const spr_matrix *csr);

    SlicedView view() const;
    size_t bytes() const;
    double share_of(Coding coding) const; // of the entries
    void describe(char *text, size_t size) const;

    // See spri_multiplier's `open`.
    void open_values(const Device &device, const spr_matrix *positions, size_t value_size,
                     spri_value_slots *slots);

private:
    template <class Move>
    void write_tiles(const Device &device, const spr_matrix *csr, Move move) const;

    Array<TileHeader> headers_;
    Array<Chunk> chunks_;
    Array<uint8_t> lengths_;
    Array<char> codes_;
    Array<char> values_;
    Dictionary dictionary_;
    int64_t slots_ = 0;
    int chunk_count_ = 0;
    int tile_count_ = 0;
    int64_t entries_by_coding_[coding_count] = {};
};

// What a sample of the slices would take.
struct SlicedEstimate {
    double code_bytes; // an entry
    double share_of_runs;
};
SlicedEstimate estimate_sliced(const Device &device, const spr_matrix *csr);

__device__ inline int chunk_lane_length(const Chunk &chunk) {
    return (chunk.entries - lane_id() + warp_size - 1) / warp_size;
}

} // namespace spri
