// One Cuthill-McKee sweep of many components at once, in a single kernel.
#pragma once

#include "cuda/formats/csr.cuh"

namespace spri {

class Sweep {
public:
    // The graph's vertices are numbered by rank, so siblings are in order as they are stored.
    Sweep(const Device &device, const Csr &graph);

    // Starts from the first `seeds` vertices of the queue, which lie in different components.
    // Returns how many vertices were reached. The components' levels interleave in the queue.
    int run(int seeds) const;

    int *queue() const { return queue_.data(); }
    const int *parent_positions() const { return claims_.data(); } // by vertex; -1 for a seed
    const int *levels() const { return levels_.data(); }           // by vertex

    struct Frontier {
        int begin;
        int end;
        int level;
    };

private:
    const Device &device_;
    Csr graph_;
    Array<int> queue_;
    Array<int> claims_;
    Array<int> levels_;
    Array<int> tile_counts_;
    Array<Frontier> frontier_;
};

} // namespace spri
