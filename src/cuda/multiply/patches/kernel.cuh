// The kernel of the patch format: a block a patch.
#pragma once

#include "cuda/multiply/chunk_sums.cuh"
#include "cuda/multiply/patches/packed.cuh"

#include <cuda_pipeline_primitives.h>

namespace spri {

template <class T>
struct PatchProduct {
    PatchView a;
    ColumnListsView columns; // in the numbering that x has
    const T *x;
    const int *x_map; // from which the lists were made; may be null
    ChunkSums<T> partial;
    Output<T> output;
    spri_mirroring mirroring;
    // While the first blocks wait for x, memory would be idle. So each asks L2 for some of its
    // patch.
    unsigned first_blocks;
    int prefetch_bytes;
};

// In three loads; the compiler would fetch each field where it is used.
__device__ inline Patch load_patch(const Patch *address) {
    const auto *thirds = reinterpret_cast<const uint4 *>(address);
    const uint4 words[] = {__ldg(thirds), __ldg(thirds + 1), __ldg(thirds + 2)};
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

// Starts the copy to shared memory of the x in the patch's list.
template <int Run, bool Pairs, class T>
__device__ void stage_x(const PatchProduct<T> &product, const Patch &patch, SharedLayout layout,
                        ColumnGroup held) {
    constexpr int in_flight = 4;
    const int warps = static_cast<int>(blockDim.x / warp_size);
    const int warp = __shfl_sync(all_lanes, threadIdx.x / warp_size, 0);
    T *to = dynamic_shared<T>() + place_of_x(layout.first_listed + warp * group_columns + lane_id(),
                                             sizeof(T), Run, Pairs);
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
                __pipeline_memcpy_async(to + place_of_x(j * warp_size, sizeof(T), Run, Pairs),
                                        product.x + col, sizeof(T));
            });
            to += warps * place_of_x(group_columns, sizeof(T), Run, Pairs);
        }
    }
}

// The same for the x of its own rows.
template <class T>
__device__ void stage_own_x(const PatchProduct<T> &product, const Patch &patch) {
    constexpr int in_flight = 8;
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < patch.rows; first += in_flight * blockDim.x) {
        int cols[in_flight];
#pragma unroll
        for (int i = 0; i < in_flight; i++) {
            cols[i] =
                patch.first_row + static_cast<int>(min(first + i * blockDim.x, patch.rows - 1U));
            if (product.x_map)
                cols[i] = __ldg(product.x_map + cols[i]);
        }
        wait_for_earlier_kernels();
#pragma unroll
        for (int i = 0; i < in_flight && first + i * blockDim.x < patch.rows; i++)
            __pipeline_memcpy_async(dynamic_shared<T>() + first + i * blockDim.x,
                                    product.x + cols[i], sizeof(T));
    }
}

// Where a thread stands in its share.
template <class T>
struct OpenRow {
    unsigned row; // the index of its sum; while pairs are added, its byte offset
    T sum;
    T x; // of the row, with pairs
};

// What a block needs to read its patch's items.
struct Reading {
    SharedLayout layout;
    unsigned exponent;
    bool conjugates; // the images of pairs
};

// A store of a sum might be to x, for all that the compiler knows, so x is read ahead by hand.
template <class Coding, int Run, int Items, class T>
__device__ void add_batch(const Batch<Coding, Run, Items> &batch, const Reading &reading,
                          OpenRow<T> &open) {
    constexpr int ahead = 4;
    T *shared = dynamic_shared<T>();
    const T *dictionary = shared + reading.layout.dictionary;
#pragma unroll
    for (int first = 0; first < Items; first += ahead) {
        T values[ahead];
        T xs[ahead][Run];
#pragma unroll
        for (int i = 0; i < ahead * Run; i++) {
            xs[i / Run][i % Run] = shared[(batch.code(first + i / Run) >> 1) * Run + i % Run];
            if constexpr (element_size<Coding> != 0 && Run == 1)
                values[i] = batch.value(first + i, dictionary, reading.exponent);
        }
#pragma unroll
        for (int i = 0; i < ahead; i++) {
#pragma unroll
            for (int j = 0; j < Run; j++)
                if constexpr (element_size<Coding> == 0)
                    open.sum = open.sum + xs[i][j];
                else if constexpr (Run == 1)
                    open.sum = open.sum + values[i] * xs[i][j];
                else
                    open.sum =
                        open.sum +
                        batch.value((first + i) * Run + j, dictionary, reading.exponent) * xs[i][j];
            const unsigned ends_row = batch.code(first + i) & 1;
            if (ends_row) {
                shared[place_of(open.row, sizeof(T), true)] = open.sum;
                open.sum = T{};
            }
            open.row += ends_row;
        }
    }
}

template <class T>
__device__ T &shared_at(unsigned bytes) {
    return *reinterpret_cast<T *>(dynamic_shared<char>() + bytes);
}

// The same with pairs, a step for each item. The whole block calls it. Integer instructions bound
// it nearly as much as shared memory does, so it counts in bytes.
template <class Coding, int Items, class T>
__device__ void add_paired_batch(const Batch<Coding, 1, Items> &batch, const Reading &reading,
                                 OpenRow<T> &open) {
    const unsigned mirrors = reading.layout.first_mirror * sizeof(T);
    const unsigned sums = reading.layout.first_sum * sizeof(T);
    const auto offset_of = [&](int i) -> unsigned {
        return (batch.code(i) & ~1U) * (sizeof(T) / 2);
    };
    T value, x;
    const auto read = [&](int i) {
        x = shared_at<T>(min(offset_of(i), offset_of(i) - mirrors));
        value = batch.value(i, static_cast<const T *>(nullptr), reading.exponent);
    };
    read(0);
#pragma unroll
    for (int i = 0; i < Items; i++) {
        if (T &mirror = shared_at<T>(offset_of(i)); offset_of(i) >= mirrors)
            mirror = mirror + conjugated(value, reading.conjugates) * open.x;
        open.sum = open.sum + value * x;
        if (i + 1 < Items)
            read(i + 1); // which keeps shared memory busy during the barrier
        if (batch.code(i) & 1) {
            shared_at<T>(open.row) = open.sum;
            open.row += sizeof(T);
            open.sum = T{};
            open.x = shared_at<T>(open.row - sums);
        }
        __syncthreads();
    }
}

// The bytes of matrix that a thread keeps in flight. With 1,024 threads on a multiprocessor that
// covers the latency of memory about three times.
constexpr int bytes_in_flight = 96;
template <int BatchBytes, int Run>
constexpr int depth_for = std::clamp(bytes_in_flight / BatchBytes, 1, Run == 1 ? 3 : 2);

// Runs through the thread's share, and leaves the sum of each row that ends there in shared memory.
template <class Coding, int Run, bool Pairs, class T>
__device__ void sum_share(const Patch &patch, const Reading &reading, OpenRow<T> &open) {
    using Held = Batch<Coding, Run, batch_items(Run, Pairs)>;
    constexpr int depth = depth_for<Held::bytes, Run>;
    T *shared = dynamic_shared<T>();
    if constexpr (Coding::has_dictionary) {
        const auto *dictionary =
            reinterpret_cast<const T *>(patch.values + patch.items() * Run * element_size<Coding>);
        for (unsigned index = threadIdx.x; index < patch.distinct; index += blockDim.x)
            __pipeline_memcpy_async(shared + reading.layout.dictionary + index, dictionary + index,
                                    sizeof(T));
    }
    __pipeline_commit();

    // With pairs, a thread that has no share still takes the steps, on codes of 0 that end no row.
    const bool has_share = threadIdx.x < patch.threads;
    const char *next_codes = Held::Codes::first_of_thread(patch.codes);
    const char *next_values = Held::Elements::first_of_thread(patch.values);
    int left = Pairs || has_share ? patch.batches : 0;
    Held held[depth];
    const auto load = [&](int i) {
        if (Pairs && !has_share)
            return;
        held[i].codes.load(next_codes, patch.threads);
        held[i].elements.load(next_values, patch.threads);
    };
#pragma unroll
    for (int i = 0; i < depth; i++) {
        if constexpr (Pairs)
            held[i] = {};
        if (i < left)
            load(i);
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    if constexpr (Pairs) {
        open.x = shared[open.row - reading.layout.first_sum];
        open.row *= sizeof(T);
    }
#pragma unroll 1
    for (; left > 0; left -= depth) {
#pragma unroll
        for (int i = 0; i < depth && i < left; i++) {
            if constexpr (!Pairs)
                add_batch(held[i], reading, open);
            else if constexpr (element_size<Coding> != 0)
                add_paired_batch(held[i], reading, open);
            if (i + depth < left)
                load(i);
        }
    }
    if constexpr (Pairs)
        open.row /= sizeof(T);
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

template <bool Pairs, class T>
__device__ void store_rows(const PatchProduct<T> &product, const Patch &patch,
                           SharedLayout layout) {
    const auto sum_of = [&](unsigned row) {
        const T *shared = dynamic_shared<T>();
        const T own = shared[place_of(layout.first_sum + row, sizeof(T), !Pairs)];
        if constexpr (!Pairs)
            return own;
        else {
            const T added = shared[layout.first_mirror + row];
            return product.mirroring.negates ? own - added : own + added;
        }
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
__device__ void prefetch_items(const Patch &patch, int bytes) {
    constexpr int unit = 16; // items, so that the bytes are a multiple of that too
    const ItemBytes each = item_bytes<T>(patch, Run);
    const int items =
        min(static_cast<int>(patch.items()), bytes / (each.code + each.values) / unit * unit);
    prefetch_once(patch.codes, items * each.code);
    prefetch_once(patch.values, items * each.values);
}

// A block starts with a chain of loads, each of which would wait for memory. So the block a wave
// before it asks L2 for them.
template <class T>
__device__ void prefetch_successor(const PatchProduct<T> &product) {
    const size_t next = blockIdx.x + product.first_blocks;
    if (next >= gridDim.x)
        return;
    const ColumnListsView &lists = product.columns;
    const ColumnGroup *groups = lists.groups + next * lists.stride;
    prefetch(product.a.patches + next, sizeof(Patch));
    prefetch(product.a.first_rows + next * blockDim.x, blockDim.x * sizeof(uint16_t));
    prefetch(groups, lists.stride * sizeof(ColumnGroup));
    const size_t first = groups->gaps, last = groups[lists.stride - 1].gaps;
    prefetch_once(lists.gaps + first * group_columns, (last - first) * group_columns);
}

template <class T, int Run, bool Pairs>
__global__ void __launch_bounds__(max_patch_threads, 1)
    patch_kernel(const PatchProduct<T> product) {
    T *shared = dynamic_shared<T>();
    const Patch patch = load_patch(product.a.patches + blockIdx.x);
    const ColumnGroup groups = load_groups(product.columns);
    const SharedLayout layout(patch.groups, patch.rows, Run, Pairs, sizeof(T));
    const unsigned first_row =
        layout.first_sum +
        __ldg(product.a.first_rows + size_t{blockIdx.x} * blockDim.x + threadIdx.x);
    if (threadIdx.x == blockDim.x - 1 && blockIdx.x < product.first_blocks)
        prefetch_items<T, Run>(patch, product.prefetch_bytes);
    if constexpr (Pairs) // whose x mostly has the same map
        product.output.prefetch_rows(patch.first_row, patch.rows);
    stage_x<Run, Pairs>(product, patch, layout, groups);
    if constexpr (Pairs)
        stage_own_x(product, patch);
    if (threadIdx.x == blockDim.x - 1)
        prefetch_successor(product);
    if (threadIdx.x < Run)
        shared[place_of_x(layout.zeros * Run, sizeof(T), Run, Pairs) + threadIdx.x] = T{};
    for (unsigned i = layout.first_mirror + threadIdx.x; Pairs && i < layout.first_sum;
         i += blockDim.x)
        shared[i] = T{};
    wait_for_earlier_kernels();
    let_later_kernels_start();
    if constexpr (!Pairs)
        product.output.prefetch_rows(patch.first_row, patch.rows);
    const Reading reading{layout, patch.exponent, product.mirroring.conjugates};
    OpenRow<T> open{first_row, T{}, T{}};
    for_each_value_coding<T>(Run, Pairs, [&](auto coding) {
        if (patch.coding == coding.coding)
            sum_share<decltype(coding), Run, Pairs>(patch, reading, open);
    });
    const T carry = carry_in(open.sum, open.row != first_row);
    if (T *sum = shared + place_of(first_row, sizeof(T), !Pairs); open.row != first_row)
        *sum = carry + *sum;
    __syncthreads();
    store_rows<Pairs>(product, patch, layout);
}

} // namespace spri
