#include "cuda/multiply/chunks.cuh"

#include "cuda/core/algorithms.cuh"

namespace spri {

Array<Chunk> list_chunks(const Device &device, const Csr &a, spri_indices counts,
                         int chunk_entries) {
    lengths_to_offsets(device, counts, a.rows);
    const spri_indices firsts = counts;
    Array<Chunk> chunks(device, device.read(firsts, a.rows));
    device.for_each(chunks.size(), [=, chunks = chunks.data()] __device__(int64_t index) {
        const int64_t row = spri_lower_bound(firsts, 0, a.rows, index + 1) - 1;
        const int64_t first = spri_get(firsts, row);
        const int64_t left = a.length(row) - (index - first) * chunk_entries;
        chunks[index] = {static_cast<int>(row), static_cast<int>(spri_min(left, chunk_entries)),
                         static_cast<int>(first),
                         static_cast<int>(spri_get(firsts, row + 1) - first)};
    });
    return chunks;
}

} // namespace spri
