// A CSR as kernels see it. Widths are tested at run time: the test is uniform across a warp, and
// these kernels wait on memory.
#pragma once

#include "cuda/core/entries.cuh"
#include "cuda/core/memory.cuh"
#include "formats/kernels.h"

namespace spri {

struct Values {
    void *data;
    size_t size;

    // A caller's complex array may be aligned only to its parts.
    __device__ void copy(int64_t to, Values source, int64_t from) const {
        const uintptr_t alignment =
            reinterpret_cast<uintptr_t>(data) | reinterpret_cast<uintptr_t>(source.data) | size;
        if (alignment % sizeof(uint64_t) == 0)
            copy_words<uint64_t>(to, source, from);
        else if (size != sizeof(uint16_t))
            copy_words<uint32_t>(to, source, from);
        else
            copy_words<uint16_t>(to, source, from);
    }

    __device__ void clear(int64_t at) const {
        const int words = static_cast<int>(size / sizeof(uint32_t));
#pragma unroll 1
        for (int word = 0; word < words; word++)
            static_cast<uint32_t *>(data)[at * words + word] = 0;
    }

private:
    template <class Word>
    __device__ void copy_words(int64_t to, Values source, int64_t from) const {
        const int words = static_cast<int>(size / sizeof(Word));
#pragma unroll 1
        for (int word = 0; word < words; word++)
            static_cast<Word *>(data)[to * words + word] =
                static_cast<const Word *>(source.data)[from * words + word];
    }
};

struct Csr {
    explicit Csr(const spr_matrix *a)
        : offsets(spri_offsets(a)),
          cols(spri_col_indices(a)), values{spri_values(a), spr_type_size(a->type)}, rows(a->rows),
          nnz(a->nnz) {}

    __device__ int64_t begin(int64_t row) const { return spri_get(offsets, row); }
    __device__ int64_t end(int64_t row) const { return spri_get(offsets, row + 1); }
    __device__ int64_t length(int64_t row) const { return end(row) - begin(row); }
    __device__ int64_t col(int64_t k) const { return spri_get(cols, k); }

    // Where `column` is in a row, or would go.
    __device__ int64_t find(int64_t row, int64_t column) const {
        return spri_lower_bound(cols, begin(row), end(row), column);
    }

    __device__ bool has(int64_t row, int64_t column) const {
        return spri_find(cols, begin(row), end(row), column) >= 0;
    }

    __device__ void copy_entry(int64_t to, const Csr &source, int64_t from) const {
        spri_set(cols, to, source.col(from));
        values.copy(to, source.values, from);
    }

    spri_indices offsets;
    spri_indices cols;
    Values values;
    int64_t rows;
    int64_t nnz;
};

template <class Body>
__global__ void __launch_bounds__(block_size) for_each_entry_kernel(Csr a, Body body) {
    visit_entries(a.offsets, a.rows, a.nnz, body);
}

// body(row, k) for each entry k.
template <class Body>
void for_each_entry(const Device &device, const Csr &a, Body body) {
    device.launch(for_each_entry_kernel<Body>, {spri_ceil_div(a.nnz, entries_per_block)}, a, body);
}

} // namespace spri
