// Counting each patch's values, to find the coding that suits them.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/multiply/patches/stretch.cuh"
#include "cuda/multiply/patches/values.cuh"

namespace spri {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

// Zero for entry -1.
template <class T>
__device__ T value_at(Values values, int64_t entry) {
    if (entry < 0)
        return T{};
    if constexpr (std::is_same_v<T, double>)
        if (values.size == sizeof(float))
            return static_cast<const float *>(values.data)[entry];
    return Scalar<T>::load(static_cast<const typename Scalar<T>::Part *>(values.data), entry);
}

// The set always has zero, for empty rows and padding.
template <class T, class Belongs>
__device__ void collect_values(const Stretch &stretch, BlockSet<BitsOf<T>> &set, Belongs belongs) {
    if (set.insert(0))
        stretch.for_each_entry([&](int entry) {
            const T value = value_at<T>(stretch.items.a.values, entry);
            return !belongs(value) || set.insert(bit_cast<BitsOf<T>>(value));
        });
}

// Leaves out the exponents of denormals and of infinity. Only the first warp's result counts.
__device__ inline void count_exponents(const Stretch &stretch, ValueCensus &census) {
    int *counts = dynamic_shared<int>();
    for (unsigned i = threadIdx.x; i < double_exponents; i += blockDim.x)
        counts[i] = 0;
    __syncthreads();
    bool is_unheld = false;
    stretch.for_each_entry([&](int entry) {
        const auto value = value_at<double>(stretch.items.a.values, entry);
        const auto bits = bit_cast<BitsOf<double>>(value);
        is_unheld |= bits == BlockSet<BitsOf<double>>::vacant;
        if (bits != 0)
            atomicAdd(counts + exponent_of(value), 1);
        return true;
    });
    is_unheld = __syncthreads_or(is_unheld);
    if (threadIdx.x >= warp_size)
        return;
    int all = 0, most = -1, best = 0;
    for (int below = lane_id(); below < double_exponents; below += warp_size) {
        int within = 0;
        for (int i = 1; i <= short_exponents && below + short_exponents + 1 < double_exponents; i++)
            within += counts[below + i];
        all += counts[below];
        best = within > most ? below : best;
        most = max(within, most);
    }
    const int covered = warp_max(most);
    census.exponent = warp_min(most == covered ? best : double_exponents);
    census.outliers = is_unheld ? max_distinct : min(warp_total(all) - covered, max_distinct);
}

template <class T>
__global__ void __launch_bounds__(max_patch_threads)
    count_values_kernel(Items items, const Cut *cuts, int limit, bool counts_exponents,
                        ValueCensus *censuses) {
    __shared__ int counter;
    const Stretch stretch(items, cuts);
    ValueCensus census{max_distinct + 1, std::is_same_v<T, double>, 0, max_distinct};
    if (!items.pairs) {
        BlockSet<BitsOf<T>> set(limit, &counter);
        collect_values<T>(stretch, set, [](T) { return true; });
        if (const int distinct = set.count(); distinct <= limit)
            census.distinct = distinct;
    }
    if constexpr (std::is_same_v<T, double>) {
        stretch.for_each_entry([&](int entry) {
            const T value = value_at<T>(items.a.values, entry);
            return census.fit_singles = static_cast<float>(value) == value;
        });
        census.fit_singles = __syncthreads_and(census.fit_singles);
        if (counts_exponents && !census.fit_singles && census.distinct > UINT8_MAX)
            count_exponents(stretch, census);
    }
    if (threadIdx.x == 0)
        censuses[blockIdx.x] = census;
}

} // namespace spri
