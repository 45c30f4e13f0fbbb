// Adding up the chunks of a long row within the kernel that computes them.
//
// Whichever warp finishes a row's last chunk adds up all of them, always in the same order. The
// others' sums may still be on their way, so each slot shows by itself whether it is filled. That
// spares two fences, which would be a quarter of a small product's time.
#pragma once

#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/output.cuh"

namespace spri {

// Between products, every slot is vacant and no chunk has arrived.
template <class T>
struct ChunkSums {
    using Word = std::conditional_t<sizeof(typename Scalar<T>::Part) == sizeof(uint32_t), uint32_t,
                                    uint64_t>;
    static constexpr int words = sizeof(T) / sizeof(Word);
    static constexpr Word vacant = ~Word{0}; // a NaN, for which another will do

    volatile Word *slots;
    unsigned *arrivals; // at each row's first chunk

    __device__ void put(int64_t chunk, T sum) const {
        Word parts[words];
        memcpy(parts, &sum, sizeof sum);
        for (int i = 0; i < words; i++)
            slots[chunk * words + i] = parts[i] == vacant ? vacant >> 1 : parts[i];
    }

    __device__ T take(int64_t chunk) const {
        Word parts[words];
        for (int i = 0; i < words; i++) {
            while ((parts[i] = slots[chunk * words + i]) == vacant) {
            }
            slots[chunk * words + i] = vacant;
        }
        T sum;
        memcpy(&sum, parts, sizeof sum);
        return sum;
    }
};

template <class T>
class ChunkMemory {
public:
    ChunkMemory(const Device &device, int64_t chunks)
        : slots_(device, chunks * ChunkSums<T>::words), arrivals_(device, chunks) {
        device.fill_bytes(slots_.data(), UINT8_MAX, slots_.bytes());
        device.fill_bytes(arrivals_.data(), 0, arrivals_.bytes());
    }

    ChunkSums<T> view() const { return {slots_.data(), arrivals_.data()}; }
    size_t bytes() const { return slots_.bytes() + arrivals_.bytes(); }

private:
    Array<typename ChunkSums<T>::Word> slots_;
    Array<unsigned> arrivals_;
};

template <class T>
__device__ void finish_chunk(const Chunk &chunk, int index, T sum, ChunkSums<T> partial,
                             const Output<T> &output) {
    if (chunk.count_of_row > 1) {
        const unsigned last = chunk.count_of_row - 1;
        unsigned arrived = 0;
        if (lane_id() == 0) {
            partial.put(index, sum);
            arrived = atomicInc(partial.arrivals + chunk.first_of_row, last);
        }
        if (__shfl_sync(all_lanes, arrived, 0) != last)
            return;
        sum = T{};
        for (int i = lane_id(); i < chunk.count_of_row; i += warp_size)
            sum = sum + partial.take(chunk.first_of_row + i);
        sum = warp_sum(sum);
    }
    if (lane_id() == 0)
        output.store(chunk.row, sum);
}

} // namespace spri
