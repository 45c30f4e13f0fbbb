// Dealing a patch's items to its threads, and the steps in which they take them.
#pragma once

#include "cuda/multiply/patches/cut.cuh"

namespace spri {

// The values that decide which entries pair up. With no data, none do.
struct Mirrors {
    spr_type type;
    const void *values;
    const int *positions; // of each entry's value; null if they are in order
    spri_mirroring how;

    __device__ bool match(int one, int other) const {
        return positions ? spri_are_mirrored(type, values, positions[one], positions[other], how)
                         : spri_are_mirrored(type, values, one, other, how);
    }
};

// Whether a row of length `own` stores the pair that it has with one of length `other`. A step adds
// only once to any row, so a hub stores its own. The others split evenly.
__device__ inline bool stores_pair(int row, int own, int col, int other) {
    return own / 2 > other || (other / 2 <= own && ((row ^ col) & 1) == (row < col));
}

// The longest row that others may add to. About half of its entries then take a step each, and its
// patch has a little over half as many steps as a thread has entries.
__host__ __device__ inline int longest_partner(int64_t patch_entries, int threads) {
    return static_cast<int>(patch_entries * 2 / 3 / threads);
}

class Deal {
public:
    Deal(const Device &device, const Items &entries, const std::vector<Cut> &cuts, int threads,
         Mirrors mirrors);

    Items items; // without the entries that are another's image
    Array<Cut> cuts;
    std::vector<Patch> patches; // with their rows and shares
    int images = 0; // the entries that were left out, less the rows that they left empty

private:
    void share_out(const std::vector<Cut> &placed, int threads);
    bool pair_up(const Device &device, Items entries, const std::vector<Cut> &given, int threads,
                 const Mirrors &mirrors);

    Array<int> starts_;
    Array<Turn> turns_;
};

// schedule.cu. Gives each turn its step, and returns each patch's count of them. That is -1 where
// it would be over twice the share.
std::vector<int> schedule(const Device &device, const Deal &deal, int threads);

} // namespace spri
