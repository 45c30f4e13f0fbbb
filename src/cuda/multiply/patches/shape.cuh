// How patches fill a GPU.
#pragma once

#include "cuda/multiply/patches/format.cuh"

namespace spri {

struct PatchShape {
    int threads;        // of a block
    int shared_bytes;   // that it may use
    int blocks_at_once; // a wave
    int least_waves;
    bool pairs;
    bool shortens_exponents;
};

PatchShape shape_for(const Limits &limits, const spri_request &request, int run);
PatchShape shape_for_pairs(const Limits &limits, const spri_request &request);

// The first row of each group of the ordering that has any, if those are about the size of patches.
std::vector<int64_t> usable_groups(PatchShape shape, const spri_request &request);

} // namespace spri
