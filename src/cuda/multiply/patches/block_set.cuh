// A set of integers that a block builds in shared memory.
#pragma once

#include "cuda/core/device.cuh"

namespace spri {

// The whole block calls every member but `insert` and `rank`.
template <class Key>
class BlockSet {
public:
    static constexpr Key vacant = ~Key{0};

    // Probes stay short while a quarter of the slots are vacant.
    __host__ __device__ static constexpr int room_in(int slots) { return slots / 4 * 3; }

    __host__ __device__ static int slots_for(int keys) {
        int slots = warp_size;
        while (room_in(slots) < keys)
            slots *= 2;
        return slots;
    }

    // As many of `keys` as this GPU has room for.
    static int fitting(const Device &device, int keys) {
        int slots = slots_for(keys);
        while (slots * int{sizeof(Key)} > device.limits().dynamic_shared_bytes())
            slots /= 2;
        return std::min(keys, room_in(slots));
    }

    // The set takes up to `limit` keys, and then counts as having more, whatever the timing.
    __device__ BlockSet(int limit, int *counter)
        : keys_(dynamic_shared<Key>()), slots_(slots_for(limit)), limit_(limit), count_(counter) {
        __syncthreads();
        for (unsigned slot = threadIdx.x; slot < slots_; slot += blockDim.x)
            keys_[slot] = vacant;
        if (threadIdx.x == 0)
            *count_ = 0;
        __syncthreads();
    }

    // False once the set has overflowed.
    __device__ bool insert(Key key) {
        if (key == vacant)
            atomicMax(count_, limit_ + 1);
        const auto folded = static_cast<unsigned>(key ^ (key >> 4 * sizeof(Key)) * 0x85ebca6bU);
        for (unsigned slot = __umulhi(folded * 0x9e3779b9U, slots_);;
             slot = (slot + 1) & (slots_ - 1)) {
            if (*static_cast<volatile int *>(count_) > limit_)
                return false;
            Key held = static_cast<volatile Key *>(keys_)[slot];
            if (held == vacant)
                held = atomicCAS(keys_ + slot, vacant, key);
            if (held == vacant)
                return atomicAdd(count_, 1) < limit_;
            if (held == key)
                return true;
        }
    }

    __device__ int count() const {
        __syncthreads();
        return min(*count_, limit_ + 1);
    }

    // Bitonic, in the form whose every exchange rises, so that any number of keys will do. No key
    // may be inserted afterwards.
    __device__ const Key *sort() {
        close_gaps();
        const unsigned count = *count_;
        for (unsigned run = 2; run < 2 * count; run *= 2)
            for (unsigned gap = run / 2; gap > 0; gap /= 2) {
                for (unsigned pair = threadIdx.x, low;
                     (low = 2 * pair - (pair & (gap - 1))) < count; pair += blockDim.x) {
                    const unsigned high = gap == run / 2 ? low ^ (run - 1) : low + gap;
                    if (high < count)
                        put_in_order(keys_[low], keys_[high]);
                }
                __syncthreads();
            }
        slots_ = count;
        return keys_;
    }

    // Of a key of the sorted set.
    __device__ int rank(Key key) const {
        unsigned rank = 0;
        for (unsigned step = 1U << (31 - __clz(static_cast<int>(slots_))); step > 0; step /= 2)
            rank += rank + step < slots_ && keys_[rank + step] <= key ? step : 0;
        return static_cast<int>(rank);
    }

private:
    __device__ static void put_in_order(Key &low, Key &high) {
        if (const Key a = low, b = high; a > b) {
            low = b;
            high = a;
        }
    }

    // Moves the keys to the first slots. Each lands in a slot that has already been read.
    __device__ void close_gaps() {
        __syncthreads();
        if (threadIdx.x == 0)
            *count_ = 0;
        for (unsigned first = 0; first < slots_; first += blockDim.x) {
            const Key key = first + threadIdx.x < slots_ ? keys_[first + threadIdx.x] : vacant;
            __syncthreads();
            if (key != vacant)
                keys_[atomicAdd(count_, 1)] = key;
        }
        __syncthreads();
    }

    Key *keys_;
    unsigned slots_;
    int limit_;
    int *count_;
};

} // namespace spri
