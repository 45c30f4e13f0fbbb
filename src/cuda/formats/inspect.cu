// Validation of a caller's CSR or COO, where it lives.
#include "cuda/core/atomics.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {
namespace {

int64_t first_bad_offset(const Device &device, const Csr &a) {
    const FirstPosition first(device);
    device.for_each(a.rows + 1, [=, first = first.data()] __device__(int64_t row) {
        const int64_t offset = a.begin(row);
        const bool falls = row == 0 ? offset != 0 : offset < a.begin(row - 1);
        if (falls || offset > a.nnz || (row == a.rows && offset != a.nnz))
            lower_to<Count>(first, row);
    });
    return first.read();
}

int64_t first_bad_index(const Device &device, spri_indices indices, int64_t count, int64_t limit) {
    const FirstPosition first(device);
    device.for_each(count, [=, first = first.data()] __device__(int64_t k) {
        if (static_cast<uint64_t>(spri_get(indices, k)) >= static_cast<uint64_t>(limit))
            lower_to<Count>(first, k);
    });
    return first.read();
}

bool coo_is_sorted(const Device &device, const spr_matrix *a) {
    const spri_indices rows = spri_row_indices(a);
    const spri_indices cols = spri_col_indices(a);
    const Result<int> sorted(device, 1);
    device.for_each(spri_max(a->nnz - 1, 0), [=, sorted = sorted.data()] __device__(int64_t k) {
        const int64_t step = spri_get(rows, k + 1) - spri_get(rows, k);
        if (*sorted && (step < 0 || (step == 0 && spri_get(cols, k) >= spri_get(cols, k + 1))))
            *sorted = 0;
    });
    return sorted.read();
}

} // namespace

bool rows_rise(const Device &device, const Csr &a) {
    const Result<int> rising(device, 1);
    for_each_entry(device, a, [=, rising = rising.data()] __device__(int64_t row, int64_t k) {
        if (k > a.begin(row) && a.col(k - 1) >= a.col(k) && *rising)
            *rising = 0;
    });
    return rising.read();
}

void inspect(const Device &device, const spr_matrix *a, spri_inspection *found) {
    const bool coo = a->layout == SPR_COO;
    *found = {coo ? -1 : first_bad_offset(device, Csr(a)), -1, -1, false};
    if (found->bad_offset >= 0)
        return;
    if (coo)
        found->bad_row_index = first_bad_index(device, spri_row_indices(a), a->nnz, a->rows);
    found->bad_col_index = first_bad_index(device, spri_col_indices(a), a->nnz, a->cols);
    if (found->bad_row_index < 0 && found->bad_col_index < 0)
        found->sorted = coo ? coo_is_sorted(device, a) : rows_rise(device, Csr(a));
}

} // namespace spri
