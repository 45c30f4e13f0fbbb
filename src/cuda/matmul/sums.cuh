// A team's sums for some entries of C, in shared memory. Each term finds its place by bisection.
#pragma once

#include "cuda/matmul/terms.cuh"

namespace spri {

constexpr int most_sums_per_lane = 16; // more would leave a multiprocessor too few warps
constexpr int most_sums = most_sums_per_lane * warp_size;

// A slot is left out after every 32. Without that, the lanes of a bisection would meet in one bank.
__host__ __device__ constexpr unsigned skewed(unsigned slot) {
    return slot + slot / warp_size;
}

// A block's shared memory holds the columns of all its slots, and then their sums.
struct Room {
    Team team;
    int capacity; // of a team, a power of two
    unsigned slots;

    template <class T>
    size_t bytes() const {
        return slots * (sizeof(int) + sizeof(T));
    }
};

inline Room room_for(int lanes, int capacity) {
    constexpr unsigned aligning = sizeof(uint4) / sizeof(int);
    const unsigned slots = skewed(team_block_size / lanes * capacity);
    return {{lanes}, capacity, (slots + aligning - 1) / aligning * aligning};
}

template <class T>
class Sums {
public:
    __device__ explicit Sums(Room room)
        : team_(room.team), first_(skewed(team_.number() * room.capacity)), slots_(room.slots) {}

    // Sums the terms that some `entries` of A give within a window. Their columns should be among
    // C's `own`.
    __device__ void gather(const Filling &in, int row, spri_range own, spri_range entries,
                           Window window) const {
        const int searched = load_columns(in.c, own), first_col = column(place_of(0));
        bool lacks_column = false;
        team_.for_each_term<T>(in.a, in.b, entries, window, [&](const Terms<T> &terms) {
            unsigned places[Terms<T>::count];
            int found[Terms<T>::count];
#pragma unroll
            for (int i = 0; i < terms.count; i++) {
                places[i] = place_of(0);
                found[i] = first_col;
            }
#pragma unroll
            for (int step = most_sums / 2; step > 0; step /= 2)
                if (const unsigned bytes = skewed(step) * sizeof(int); step < searched) {
#pragma unroll
                    for (int i = 0; i < terms.count; i++)
                        if (const int col = column(places[i] + bytes); col <= terms.cols[i]) {
                            places[i] += bytes;
                            found[i] = col;
                        }
                }
#pragma unroll
            for (int i = 0; i < terms.count; i++) {
                const bool is_found = found[i] == terms.cols[i];
                lacks_column |= !is_found && terms.cols[i] != no_column;
                if constexpr (!std::is_empty_v<T>) {
                    if (is_found)
                        sum(places[i]) = sum(places[i]) + terms.factors[i] * terms.values[i];
                    __syncwarp();
                }
            }
            return true;
        });
        if (lacks_column)
            atomicMin(in.stray, Count{row});
    }

    __device__ void store(const Rows &c, spri_range own, bool adds) const {
        if constexpr (!std::is_empty_v<T>) {
            T *const values = static_cast<T *>(c.values) + own.begin;
            for (int i = team_.lane(); i < own.end - own.begin; i += team_.lanes)
                values[i] = adds ? values[i] + sum(place_of(i)) : sum(place_of(i));
        }
    }

private:
    // Clears the sums too. It pads the columns to a power of two, and returns that.
    __device__ int load_columns(const Rows &c, spri_range own) const {
        constexpr int together = Terms<T>::count;
        const int length = static_cast<int>(own.end - own.begin),
                  padded = 1 << spri_bits_below(warp_max(length));
        __syncwarp();
        for (int first = team_.lane(); first < padded; first += together * team_.lanes) {
            int cols[together];
#pragma unroll
            for (int j = 0, i = first; j < together; j++, i += team_.lanes)
                cols[j] = i < length ? __ldcs(c.cols + own.begin + i) : INT_MAX;
#pragma unroll
            for (int j = 0, i = first; j < together; j++, i += team_.lanes)
                if (i < padded) {
                    column(place_of(i)) = cols[j];
                    sum(place_of(i)) = T{};
                }
        }
        __syncwarp();
        return padded;
    }

    // A place is counted in bytes, which spares each step of a bisection a shift.
    __device__ unsigned place_of(int i) const {
        return (first_ + skewed(i)) * sizeof(int);
    }
    __device__ static int &column(unsigned place) {
        return *reinterpret_cast<int *>(dynamic_shared<char>() + place);
    }
    __device__ T &sum(unsigned place) const {
        constexpr unsigned ratio = sizeof(T) / sizeof(int); // NOLINT(bugprone-sizeof-expression)
        const unsigned byte = slots_ * sizeof(int) + place * ratio;
        return *reinterpret_cast<T *>(dynamic_shared<char>() + byte);
    }

    Team team_;
    unsigned first_, slots_;
};

} // namespace spri
