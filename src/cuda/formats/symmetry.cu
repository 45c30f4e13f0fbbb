// Testing a pattern for symmetry, and uniting it with its transpose.
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {

// If the triangles are equal in size and every entry below the diagonal has a mirror, every
// entry above it has one too.
void is_symmetric(const Device &device, const spr_matrix *csr, bool *symmetric) {
    const Csr a(csr);
    const Result<Count> faults(device, 0);
    device.for_each(a.rows, [=, surplus = faults.data()] __device__(int64_t row) {
        const int64_t diagonal = a.find(row, row);
        const bool stored = diagonal < a.end(row) && a.col(diagonal) == row;
        add_to(surplus, (a.end(row) - diagonal - stored) - (diagonal - a.begin(row)));
    });
    *symmetric = faults.read() == 0;
    if (!*symmetric)
        return;
    for_each_entry(device, a, [=, unmatched = faults.data()] __device__(int64_t row, int64_t k) {
        if (a.col(k) < row && !*unmatched && !a.has(a.col(k), row))
            *unmatched = 1;
    });
    *symmetric = faults.read() == 0;
}

// An entry's place in the union is the number of entries of `a` before it, plus the number of
// those of `b` before it that `a` lacks.
void unite(const Device &device, const spr_matrix *left, const spr_matrix *right,
           spr_matrix **sum) {
    const Csr a(left);
    const Csr b(right);
    const IndexArray storage(device, b.nnz + 1, b.offsets.wide);
    const spri_indices added = storage.view();
    for_each_entry(device, b, [=] __device__(int64_t row, int64_t k) {
        spri_set(added, k, !a.has(row, b.col(k)));
    });
    lengths_to_offsets(device, added, b.nnz);
    Matrix result = create_csr(device, left, a.nnz + device.read(added, b.nnz));
    const Csr c(result.get());
    device.for_each(a.rows + 1, [=] __device__(int64_t row) {
        spri_set(c.offsets, row, a.begin(row) + spri_get(added, b.begin(row)));
    });
    for_each_entry(device, a, [=] __device__(int64_t row, int64_t k) {
        spri_set(c.cols, k + spri_get(added, b.find(row, a.col(k))), a.col(k));
    });
    for_each_entry(device, b, [=] __device__(int64_t row, int64_t k) {
        if (spri_get(added, k + 1) > spri_get(added, k))
            spri_set(c.cols, a.find(row, b.col(k)) + spri_get(added, k), b.col(k));
    });
    result.deliver(device, sum);
}

} // namespace spri
