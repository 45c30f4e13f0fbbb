#include "cuda/core/algorithms.cuh"
#include "cuda/reorder/reorder.cuh"

namespace spri {

void permute(const Device &device, const spr_matrix *csr, spri_indices row_old_of_new,
             spri_indices col_new_of_old, const spr_matrix *result) {
    const Csr from(csr);
    const Csr to(result);
    const auto source_row = [=] __device__(int64_t row) {
        return row_old_of_new.data ? spri_get(row_old_of_new, row) : row;
    };
    device.for_each(to.rows, [=] __device__(int64_t row) {
        spri_set(to.offsets, row, from.length(source_row(row)));
    });
    lengths_to_offsets(device, to.offsets, to.rows);
    if (!col_new_of_old.data) {
        for_each_entry(device, to, [=] __device__(int64_t row, int64_t k) {
            to.copy_entry(k, from, from.begin(source_row(row)) + k - to.begin(row));
        });
        return;
    }
    {
        const IndexArray keys(device, to.nnz, to.cols.wide);
        for_each_entry(device, to, [=, keys = keys.view()] __device__(int64_t row, int64_t k) {
            const int64_t col = from.col(from.begin(source_row(row)) + k - to.begin(row));
            spri_set(keys, k, spri_get(col_new_of_old, col));
        });
        sort_runs(device, keys.view(), from, row_old_of_new, to);
    }
    merge_runs(device, result);
}

} // namespace spri
