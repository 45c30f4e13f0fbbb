// A union-find that all threads share. Parents only ever fall, so a stale read is still an
// ancestor, and only the link of a root needs to be atomic.
#include "cuda/analyze/components.cuh"

#include "cuda/core/algorithms.cuh"

namespace spri {
namespace {

template <class Vertex>
__device__ Vertex find_root(Vertex *parents, Vertex vertex) {
    for (;;) {
        const Vertex parent = __ldcg(parents + vertex);
        // Read through L1: in the end every search passes the same root, which would swamp L2.
        const Vertex above = parents[parent];
        if (above == parent)
            return parent;
        parents[vertex] = above;
        vertex = above;
    }
}

template <class Vertex>
__device__ void join(Vertex *parents, Vertex a, Vertex b) {
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a == b)
            return;
        const Vertex higher = max(a, b);
        b = min(a, b);
        a = atomicCAS(parents + higher, higher, b);
        if (a == higher)
            return;
    }
}

template <class Vertex>
int64_t label(const Device &device, const Csr &a, bool symmetric, spri_indices labels) {
    const Array<Vertex> storage(device, a.rows);
    Vertex *parents = storage.data();
    device.for_each(a.rows, [=] __device__(int64_t row) {
        parents[row] = a.length(row) > 0 ? spri_min(a.col(a.begin(row)), row) : row;
    });
    for_each_entry(device, a, [=] __device__(int64_t row, int64_t k) {
        if (!symmetric || a.col(k) < row)
            join<Vertex>(parents, row, a.col(k));
    });

    const IndexArray root_numbers(device, a.rows + 1, labels.wide);
    const spri_indices numbers = root_numbers.view();
    device.for_each(a.rows, [=] __device__(int64_t row) {
        spri_set(numbers, row, parents[row] == static_cast<Vertex>(row));
    });
    lengths_to_offsets(device, numbers, a.rows);
    device.for_each(a.rows, [=] __device__(int64_t row) {
        spri_set(labels, row, spri_get(numbers, find_root<Vertex>(parents, row)));
    });
    return device.read(numbers, a.rows);
}

} // namespace

int64_t label_components(const Device &device, const Csr &a, bool symmetric, spri_indices labels) {
    return labels.wide ? label<unsigned long long>(device, a, symmetric, labels)
                       : label<unsigned>(device, a, symmetric, labels);
}

} // namespace spri
