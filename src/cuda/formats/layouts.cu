// Conversions that keep the order of the entries: CSR to and from sorted COO and dense.
#include "cuda/core/algorithms.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {
namespace {

// A warp walks each dense row. It counts the nonzeros into `lengths`, or stores them in `csr`.
void collect_rows(const Device &device, const spr_matrix *dense, spri_indices lengths, Csr csr) {
    const Values cells{spri_values(dense), spr_type_size(dense->type)};
    const spr_type type = dense->type;
    const int64_t cols = dense->cols;
    device.for_each(dense->rows * warp_size, [=] __device__(int64_t thread) {
        const int64_t row = thread / warp_size;
        const int lane = static_cast<int>(thread % warp_size);
        int64_t next = lengths.data ? 0 : csr.begin(row);
        for (int64_t col = lane; col - lane < cols; col += warp_size) {
            const bool kept = col < cols && !spri_is_zero(type, cells.data, row * cols + col);
            const unsigned keepers = __ballot_sync(all_lanes, kept);
            if (kept && !lengths.data) {
                const int64_t to = next + __popc(keepers & ((1U << lane) - 1));
                spri_set(csr.cols, to, col);
                csr.values.copy(to, cells, row * cols + col);
            }
            next += __popc(keepers);
        }
        if (lengths.data && lane == 0)
            spri_set(lengths, row, next);
    });
}

} // namespace

Matrix create_csr(const Device &device, const spr_matrix *like, int64_t nnz) {
    spr_matrix shape = spri_shape_of(like, SPR_CSR);
    shape.nnz = nnz;
    shape.widths = std::max(shape.widths, spri_narrowest_widths(shape.rows, shape.cols, nnz));
    return {device, shape};
}

void expand(const Device &device, const spr_matrix *csr, spri_indices rows) {
    for_each_entry(device, Csr(csr),
                   [=] __device__(int64_t row, int64_t k) { spri_set(rows, k, row); });
}

void offsets_of_keys(const Device &device, spri_indices sorted, int64_t count, int64_t limit,
                     spri_indices offsets) {
    device.for_each(limit + 1, [=] __device__(int64_t key) {
        spri_set(offsets, key, spri_lower_bound(sorted, 0, count, key));
    });
}

void compress(const Device &device, const spr_matrix *coo, spri_indices offsets) {
    offsets_of_keys(device, spri_row_indices(coo), coo->nnz, coo->rows, offsets);
}

void scatter(const Device &device, const spr_matrix *csr, void *dense) {
    const Csr a(csr);
    const Values cells{dense, a.values.size};
    for_each_entry(device, a, [=, cols = csr->cols] __device__(int64_t row, int64_t k) {
        cells.copy(row * cols + a.col(k), a.values, k);
    });
}

void sparsify(const Device &device, const spr_matrix *dense, spr_matrix **csr) {
    const IndexArray offsets(device, dense->rows + 1, true);
    collect_rows(device, dense, offsets.view(), Csr(dense));
    lengths_to_offsets(device, offsets.view(), dense->rows);
    Matrix result = create_csr(device, dense, device.read(offsets.view(), dense->rows));
    shift(device, nullptr, spri_offsets(result.get()), offsets.view(), dense->rows + 1, 0);
    collect_rows(device, dense, spri_no_map(), Csr(result.get()));
    result.deliver(device, csr);
}

} // namespace spri
