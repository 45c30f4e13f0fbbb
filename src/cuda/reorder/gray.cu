// The Gray ordering as three stable sorts: by length, by key, and by group.
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/reorder/reorder.cuh"
#include "reorder/gray_key.h"

namespace spri {

void gray(const Device &device, const spr_matrix *csr, const spr_reorder_options *options,
          spri_indices row_order) {
    const Csr a(csr);
    const int64_t cols = csr->cols;
    const int64_t threshold = options->gray_threshold;
    const int64_t group_size = options->gray_group_size;
    const int resolution = options->gray_resolution;
    const IndexArray key_storage(device, a.rows, true);
    const IndexArray sorted_keys(device, a.rows, true);
    const IndexArray by_length(device, a.rows, row_order.wide);
    const IndexArray by_key(device, a.rows, row_order.wide);
    const IndexArray rank_storage(device, threshold + 2, true);
    const Result<spri_gray_counts> totals(device, {});
    const spri_indices keys = key_storage.view();
    const spri_indices length_ranks = rank_storage.view(); // among the lengths that occur
    spri_gray_counts *counts = totals.data();

    device.fill_bytes(length_ranks.data, 0, (threshold + 2) * sizeof(int64_t));
    device.for_each(a.rows, [=] __device__(int64_t row) {
        const bool dense = a.length(row) > threshold;
        spri_set(keys, row, dense ? threshold + 1 : a.length(row));
        if (!dense && spri_get(length_ranks, a.length(row)) == 0)
            spri_set(length_ranks, a.length(row), 1);
        add_to(reinterpret_cast<Count *>(&counts->entries[dense]), a.length(row));
        add_to(reinterpret_cast<Count *>(&counts->near_diagonal[dense]),
               spri_gray_near_diagonal(a.cols, {a.begin(row), a.end(row)}, row, cols));
    });
    lengths_to_offsets(device, length_ranks, threshold + 1);
    argsort(device, nullptr, keys, a.rows, threshold + 2, by_length.view());

    const auto group_of = [=] __device__(int64_t row) {
        return a.length(row) > threshold ? threshold + 1
                                         : spri_get(length_ranks, a.length(row)) / group_size;
    };
    const size_t index_size = spri_index_size(row_order.wide);
    device.for_each(a.rows, [=, order = by_length.view()] __device__(int64_t i) {
        const int64_t row = spri_get(order, i);
        spri_set(
            keys, i,
            static_cast<int64_t>(spri_gray_key(a.cols, {a.begin(row), a.end(row)}, cols, resolution,
                                               a.length(row) > threshold, group_of(row), counts)));
    });
    sort_by_key(device, keys, by_length.view().data, index_size, a.rows, resolution,
                sorted_keys.view(), by_key.view().data);
    device.for_each(a.rows, [=, order = by_key.view()] __device__(int64_t i) {
        spri_set(keys, i, group_of(spri_get(order, i)));
    });
    sort_by_key(device, keys, by_key.view().data, index_size, a.rows,
                spri_bits_below(threshold + 2), sorted_keys.view(), row_order.data);
}

} // namespace spri
