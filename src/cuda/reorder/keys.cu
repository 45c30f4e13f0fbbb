// Orders that are a sort by one key.
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/reorder/reorder.cuh"
#include "formats/graph.h"

namespace spri {

void argsort(const Device &device, spr_context *, spri_indices keys, int64_t count, int64_t limit,
             spri_indices order) {
    const IndexArray positions(device, count, order.wide);
    const IndexArray sorted_keys(device, count, keys.wide);
    shift(device, nullptr, positions.view(), spri_no_map(), count, 0);
    sort_by_key(device, keys, positions.view().data, spri_index_size(order.wide), count,
                spri_bits_below(limit), sorted_keys.view(), order.data);
}

void degree_keys(const Device &device, const spr_matrix *graph, bool falling, spri_indices keys) {
    const Csr a(graph);
    device.for_each(a.rows, [=] __device__(int64_t vertex) {
        const int64_t degree = spri_degree(a.offsets, a.cols, vertex);
        spri_set(keys, vertex, falling ? a.rows - 1 - degree : degree);
    });
}

void first_appearances(const Device &device, const spr_matrix *csr, int64_t *row_times,
                       int64_t *col_times) {
    const Csr a(csr);
    const int64_t never = 2 * a.nnz;
    device.for_each(csr->cols, [=] __device__(int64_t col) { col_times[col] = never; });
    device.for_each(a.rows, [=] __device__(int64_t row) {
        row_times[row] = a.length(row) > 0 ? 2 * a.begin(row) : never;
    });
    device.for_each(a.nnz, [=] __device__(int64_t k) {
        Count *time = reinterpret_cast<Count *>(col_times) + a.col(k);
        if (2 * k + 1 < __ldcg(time))
            atomicMin(time, Count{2 * k + 1});
    });
}

} // namespace spri
