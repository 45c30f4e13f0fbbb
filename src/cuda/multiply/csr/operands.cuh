// What the kernels that multiply a CSR by a dense x share: their operands, and how they move rows.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/output.cuh"
#include "cuda/multiply/streaming.cuh"

namespace spri {

// Adjacent columns of x that one instruction loads.
template <class T, int Width>
struct alignas(Width * sizeof(T)) Pack {
    T at[Width];

    __device__ static Pack load(const char *address) {
        return bit_cast<Pack>(__ldg(reinterpret_cast<const WordOf<sizeof(Pack)> *>(address)));
    }

    template <class Factor, class Operand>
    __device__ void add(Factor factor, const Pack<Operand, Width> &other) {
#pragma unroll
        for (int i = 0; i < Width; i++)
            at[i] = at[i] + static_cast<T>(factor) * static_cast<T>(other.at[i]);
    }

    template <class Other>
    __device__ Pack<Other, Width> as() const {
        Pack<Other, Width> other;
#pragma unroll
        for (int i = 0; i < Width; i++)
            other.at[i] = static_cast<Other>(at[i]);
        return other;
    }
};

template <class T>
constexpr int widest_pack = sizeof(uint4) / sizeof(T);

// A CSR as items of work: the chunks of its long rows, and then its rows.
struct CsrItems {
    Csr a;
    const Chunk *chunks;
    int chunk_count;
    int chunk_entries;

    __host__ __device__ int64_t count() const { return chunk_count + a.rows; }

    // A row in chunks, or an item past the last, has begin > end.
    __device__ spri_range entries_of(int64_t item) const {
        if (item < chunk_count) {
            const Chunk chunk = chunks[item];
            const int64_t begin = a.begin(chunk.row) + (item - chunk.first_of_row) * chunk_entries;
            return {begin, begin + chunk.entries};
        }
        const int64_t row = item - chunk_count;
        return row < a.rows && a.length(row) <= chunk_entries ? spri_range{a.begin(row), a.end(row)}
                                                              : spri_range{1, 0};
    }

    // Where an item's sums go: a row of y, or the complement of a chunk's index.
    __device__ int64_t target_of(int64_t item) const {
        return item < chunk_count ? ~item : item - chunk_count;
    }
};

template <class Types>
struct CsrProduct {
    using Storage = typename Types::Storage;
    using Operand = typename Types::Operand;
    using Sum = typename Types::Sum;

    CsrItems items;
    const Operand *x;
    int width;       // of x and y
    Sum *chunk_sums; // a row of `width` for each chunk
    Output<Operand> output;

    // Where a lane's pack starts in x's first row. Lanes past the last column repeat it.
    template <int Width>
    __device__ const char *first_pack(int col) const {
        return in_register(reinterpret_cast<const char *>(x + min(col, width - Width)));
    }

    template <int Width>
    __device__ void store(int64_t target, int col, Pack<Sum, Width> sums) const {
        const auto results = sums.template as<Operand>();
        if (target < 0)
            *reinterpret_cast<Pack<Sum, Width> *>(chunk_sums + ~target * width + col) = sums;
        else if (Operand *plain = output.plain_row(target, sizeof results))
            *reinterpret_cast<Pack<Operand, Width> *>(plain + col) = results;
        else
#pragma unroll
            for (int i = 0; i < Width; i++)
                output.store(target, results.at[i], col + i);
    }

    // The same, where output.has_aligned_rows(). The caller has applied the map of the rows.
    template <int Width>
    __device__ void store_aligned(int target, int col, Pack<Sum, Width> sums) const {
        // A branch between a chunk's store and a row's costs 4% of a product.
        static_assert(std::is_same_v<Sum, Operand>, "one store serves both");
        auto *to = reinterpret_cast<Pack<Sum, Width> *>(
            (target < 0 ? chunk_sums + int64_t{~target} * width : output.unmapped_row(target)) +
            col);
        if (target >= 0 && !output.stores_sums()) {
            const Pack<Sum, Width> old = output.reads_y() ? *to : Pack<Sum, Width>{};
#pragma unroll
            for (int i = 0; i < Width; i++)
                sums.at[i] = output.combine(sums.at[i], old.at[i]);
        }
        *to = sums;
    }
};

} // namespace spri
