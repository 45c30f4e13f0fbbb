// Cutting long rows into chunks, so that no warp is left with one of them.
#pragma once

#include "cuda/formats/csr.cuh"

namespace spri {

struct alignas(16) Chunk {
    int row;
    int entries;
    int first_of_row; // the row's first chunk
    int count_of_row;
};

// `counts` holds each row's number of chunks, has room for one more, and is overwritten.
Array<Chunk> list_chunks(const Device &device, const Csr &a, spri_indices counts,
                         int chunk_entries);

} // namespace spri
