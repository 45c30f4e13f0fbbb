// The kernel of the patch format: a block a patch.
#pragma once

#include "cuda/multiply/chunk_sums.cuh"
#include "cuda/multiply/patches/values.cuh"
#include "cuda/multiply/streaming.cuh"

#include <cuda_pipeline_primitives.h>

namespace spri {

template <class T>
struct PatchProduct {
    PatchView a;
    ColumnListsView columns; // in the numbering that x has
    const T *x;
    ChunkSums<T> partial;
    Output<T> output;
    // While the first blocks wait for x, memory would be idle. So each asks L2 for some of its
    // patch.
    unsigned first_blocks;
    int prefetch_bytes;
};

// A thread's part of a batch of codes or values, as it was loaded.
template <class Element, int Count, bool = std::is_empty_v<Element>>
struct Packed {
    static constexpr int bytes = Count * sizeof(Element);
    using Word = WordOf<word_bytes(bytes)>;
    Word words[bytes / sizeof(Word)];

    // Moves `next` on to the following batch.
    __device__ void load(const char *&next, int threads) {
#pragma unroll
        for (Word &word : words) {
            word = load_once(reinterpret_cast<const Word *>(next));
            next += threads * sizeof(Word);
        }
    }

    __device__ static const char *first_of_thread(const char *start) {
        return start + threadIdx.x * sizeof(Word);
    }

    __device__ Element operator[](int i) const {
        if constexpr (sizeof(Element) < sizeof(unsigned)) {
            unsigned parts[bytes / sizeof(unsigned)];
            memcpy(parts, words, bytes);
            constexpr int in_a_part = sizeof(unsigned) / sizeof(Element);
            return static_cast<Element>(parts[i / in_a_part] >>
                                        i % in_a_part * 8 * sizeof(Element));
        } else {
            Element elements[Count];
            memcpy(elements, words, bytes);
            return elements[i];
        }
    }
};

template <class Element, int Count>
struct Packed<Element, Count, true> {
    static constexpr int bytes = 0;
    __device__ void load(const char *&, int) {}
    __device__ static const char *first_of_thread(const char *) { return nullptr; }
    __device__ Element operator[](int) const { return {}; }
};

// In two loads; the compiler would fetch each field where it is used.
__device__ inline Patch load_patch(const Patch *address) {
    const auto *halves = reinterpret_cast<const uint4 *>(address);
    const uint4 words[] = {__ldg(halves), __ldg(halves + 1)};
    Patch patch;
    memcpy(&patch, words, sizeof patch);
    return patch;
}

// Warp w copies groups w, w + warps and so on, and each lane holds the header of one of them.
__device__ inline ColumnGroup load_groups(const ColumnListsView &lists) {
    const unsigned group = threadIdx.x / warp_size + lane_id() * (blockDim.x / warp_size);
    uint2 words{};
    if (group < lists.stride)
        words = __ldg(reinterpret_cast<const uint2 *>(lists.groups) +
                      size_t{blockIdx.x} * lists.stride + group);
    return bit_cast<ColumnGroup>(words);
}

// Starts the copy of the patch's x to shared memory.
template <int Run, class T>
__device__ void stage_x(const PatchProduct<T> &product, const Patch &patch, ColumnGroup held) {
    constexpr int in_flight = 4;
    const int warps = static_cast<int>(blockDim.x / warp_size);
    const int warp = __shfl_sync(all_lanes, threadIdx.x / warp_size, 0);
    T *to = dynamic_shared<T>() + place_of_x(warp * group_columns + lane_id(), Run, sizeof(T));
    const auto words = bit_cast<uint2>(held);
#pragma unroll 1
    for (int first = 0, left = patch.groups - warp; left > 0;
         first += in_flight, left -= in_flight * warps) {
        ColumnGroup groups[in_flight];
        LaneColumns columns[in_flight];
#pragma unroll
        for (int i = 0; i < in_flight && i * warps < left; i++) {
            groups[i] = bit_cast<ColumnGroup>(uint2{__shfl_sync(all_lanes, words.x, first + i),
                                                    __shfl_sync(all_lanes, words.y, first + i)});
            columns[i].load(product.columns.gaps, groups[i]);
        }
        wait_for_earlier_kernels();
#pragma unroll
        for (int i = 0; i < in_flight && i * warps < left; i++) {
            columns[i].for_each(groups[i], [&](int j, unsigned col) {
                __pipeline_memcpy_async(to + place_of_x(j * warp_size, Run, sizeof(T)),
                                        product.x + col, sizeof(T));
            });
            to += warps * place_of_x(group_columns, Run, sizeof(T));
        }
    }
}

// Where a thread stands in its share.
template <class T>
struct OpenRow {
    unsigned row;
    T sum;
};

// A store of a sum might be to x, for all that the compiler knows, so x is read ahead by hand.
template <class Coding, int Run, class Codes, class Elements, class T>
__device__ void add_batch(const Codes &codes, const Elements &elements, SharedLayout layout,
                          OpenRow<T> &open) {
    constexpr int ahead = 4;
    T *shared = dynamic_shared<T>();
#pragma unroll
    for (int first = 0; first < batch_items(Run); first += ahead) {
        T values[ahead][Run];
        T xs[ahead][Run];
#pragma unroll
        for (int i = 0; i < ahead * Run; i++) {
            xs[i / Run][i % Run] = shared[(codes[first + i / Run] >> 1) * Run + i % Run];
            if constexpr (element_size < Coding >> 0 && Run == 1)
                values[i][0] = Coding::value_of(elements[first + i], shared + layout.dictionary);
        }
#pragma unroll
        for (int i = 0; i < ahead; i++) {
#pragma unroll
            for (int j = 0; j < Run; j++)
                if constexpr (element_size<Coding> == 0)
                    open.sum = open.sum + xs[i][j];
                else if constexpr (Run == 1)
                    open.sum = open.sum + values[i][j] * xs[i][j];
                else
                    open.sum = open.sum + Coding::value_of(elements[(first + i) * Run + j],
                                                           shared + layout.dictionary) *
                                              xs[i][j];
            const unsigned ends_row = codes[first + i] & 1;
            if (ends_row) {
                shared[place_of(open.row, sizeof(T))] = open.sum;
                open.sum = T{};
            }
            open.row += ends_row;
        }
    }
}

// The bytes of matrix that a thread keeps in flight. With 1,024 threads on a multiprocessor that
// covers the latency of memory about three times.
constexpr int bytes_in_flight = 96;
template <int BatchBytes, int Run>
constexpr int depth_for = std::clamp(bytes_in_flight / BatchBytes, 1, Run == 1 ? 3 : 2);

// Runs through the thread's share, and leaves the sum of each row that ends there in shared memory.
template <class Coding, int Run, class T>
__device__ void sum_share(const PatchView &a, const Patch &patch, SharedLayout layout,
                          OpenRow<T> &open) {
    constexpr int items = batch_items(Run);
    using Codes = Packed<ItemCode, items>;
    using Elements = Packed<typename Coding::Element, items * Run>;
    constexpr int depth = depth_for<Codes::bytes + Elements::bytes, Run>;
    T *shared = dynamic_shared<T>();
    const char *values = a.values + uint64_t{patch.values} * patch_unit;
    if constexpr (Coding::has_dictionary) {
        const auto *dictionary =
            reinterpret_cast<const T *>(values + element_bytes(patch, Run, element_size<Coding>));
        for (unsigned index = threadIdx.x; index < patch.distinct; index += blockDim.x)
            __pipeline_memcpy_async(shared + layout.dictionary + index, dictionary + index,
                                    sizeof(T));
    }
    __pipeline_commit();

    const char *next_codes = Codes::first_of_thread(a.codes + uint64_t{patch.codes} * patch_unit);
    const char *next_values = Elements::first_of_thread(values);
    int left = threadIdx.x < patch.threads ? patch.batches : 0;
    Codes codes[depth];
    Elements elements[depth];
    const auto load = [&](int i) {
        codes[i].load(next_codes, patch.threads);
        elements[i].load(next_values, patch.threads);
    };
#pragma unroll
    for (int i = 0; i < depth; i++)
        if (i < left)
            load(i);
    __pipeline_wait_prior(0);
    __syncthreads();

#pragma unroll 1
    for (; left > 0; left -= depth) {
#pragma unroll
        for (int i = 0; i < depth && i < left; i++) {
            add_batch<Coding, Run>(codes[i], elements[i], layout, open);
            if (i + depth < left)
                load(i);
        }
    }
}

// What the threads before this one summed of the row in which its share starts. Only a thread in
// whose share a row `ended` gets it.
template <class T>
__device__ T carry_in(T open_sum, bool ended) {
    __shared__ T warp_sums[max_patch_threads / warp_size];
    __shared__ bool warp_ended[max_patch_threads / warp_size];
    const unsigned enders = __ballot_sync(all_lanes, ended);
    const int first_of_row = 31 - __clz((enders | 1) & (all_lanes >> (31 - lane_id())));
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        const T before = Scalar<T>::shuffle_up(open_sum, distance);
        if (lane_id() - distance >= first_of_row)
            open_sum = before + open_sum;
    }
    int warp = static_cast<int>(threadIdx.x / warp_size);
    if (lane_id() == warp_size - 1) {
        warp_sums[warp] = open_sum;
        warp_ended[warp] = enders != 0;
    }
    const T before = Scalar<T>::shuffle_up(open_sum, 1);
    T carry = lane_id() > 0 ? before : T{};
    __syncthreads();
    if (lane_id() == __ffs(enders) - 1)
        while (warp-- > 0) {
            carry = warp_sums[warp] + carry;
            if (warp_ended[warp])
                break;
        }
    return carry;
}

template <class T>
__device__ void store_rows(const PatchProduct<T> &product, const Patch &patch, unsigned first_sum) {
    const auto sum_of = [=](unsigned row) {
        return dynamic_shared<T>()[place_of(first_sum + row, sizeof(T))];
    };
    const unsigned end = patch.rows - patch.splits_last_row;
    product.output.store_range(patch.first_row, threadIdx.x + patch.splits_first_row, end, sum_of);
    const unsigned warp = threadIdx.x / warp_size;
    if (warp == 0 ? patch.splits_first_row : warp == 1 && patch.splits_last_row) {
        const int chunk = patch.first_chunk + (warp == 1 && patch.splits_first_row);
        finish_chunk(product.a.chunks[chunk], chunk, sum_of(warp * end), product.partial,
                     product.output);
    }
}

template <class T, int Run>
__device__ void prefetch_patch(const PatchProduct<T> &product, const Patch &patch) {
    int size = 0;
    for_each_value_coding<T>([&](auto coding) {
        if (patch.coding == coding.coding)
            size = element_size<decltype(coding)> * Run;
    });
    const int items =
        min(static_cast<int>(patch.items(Run)),
            product.prefetch_bytes / (size + int{sizeof(ItemCode)}) / patch_unit * patch_unit);
    prefetch_once(product.a.codes + uint64_t{patch.codes} * patch_unit, items * sizeof(ItemCode));
    prefetch_once(product.a.values + uint64_t{patch.values} * patch_unit, items * size);
}

template <class T, int Run>
__global__ void __launch_bounds__(max_patch_threads, 1)
    patch_kernel(const PatchProduct<T> product) {
    const Patch patch = load_patch(product.a.patches + blockIdx.x);
    const ColumnGroup groups = load_groups(product.columns);
    const SharedLayout layout(patch.groups, patch.rows, Run, sizeof(T));
    const unsigned first_row =
        layout.first_sum +
        __ldg(product.a.first_rows + size_t{blockIdx.x} * blockDim.x + threadIdx.x);
    if (threadIdx.x == blockDim.x - 1 && blockIdx.x < product.first_blocks)
        prefetch_patch<T, Run>(product, patch);
    stage_x<Run>(product, patch, groups);
    if (threadIdx.x < Run)
        dynamic_shared<T>()[place_of_x(layout.zeros * Run, Run, sizeof(T)) + threadIdx.x] = T{};
    wait_for_earlier_kernels();
    let_later_kernels_start();
    product.output.prefetch_rows(patch.first_row, patch.rows);
    OpenRow<T> open{first_row, T{}};
    for_each_value_coding<T>([&](auto coding) {
        if (patch.coding == coding.coding)
            sum_share<decltype(coding), Run>(product.a, patch, layout, open);
    });
    const T carry = carry_in(open.sum, open.row != first_row);
    if (T *sum = dynamic_shared<T>() + place_of(first_row, sizeof(T)); open.row != first_row)
        *sum = carry + *sum;
    __syncthreads();
    store_rows(product, patch, layout.first_sum);
}

} // namespace spri
