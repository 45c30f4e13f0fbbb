// Counting what a product would read: a block a window.
#include "cuda/analyze/survey.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"

namespace spri {
namespace {

constexpr int survey_threads = 1024;

// Whether it was new.
__device__ bool mark(unsigned *table, int64_t index) {
    const unsigned bit = spri_window_bit(index);
    return !(atomicOr(table + bit / 32, 1U << bit % 32) >> bit % 32 & 1);
}

// `offsets` are those of the rows in their new order.
__global__ void __launch_bounds__(survey_threads)
    survey_kernel(Csr a, spri_indices offsets, spri_survey survey, spri_reuse *totals) {
    __shared__ unsigned columns[SPRI_WINDOW_WORDS];
    __shared__ unsigned lines[SPRI_WINDOW_WORDS];
    for (unsigned word = threadIdx.x; word < SPRI_WINDOW_WORDS; word += survey_threads)
        columns[word] = lines[word] = 0;
    const spri_range entries = spri_window(a.nnz, static_cast<int>(blockIdx.x), survey.windows);
    const int64_t last = spri_lower_bound(offsets, 0, a.rows, entries.end);
    __syncthreads();
    spri_reuse mine{};
    int64_t row = 0;
    for (int64_t k = entries.begin + threadIdx.x; k < entries.end; k += survey_threads) {
        row = spri_lower_bound(offsets, row, last, k + 1) - 1;
        const int64_t old = spri_mapped(survey.row_old_of_new, row);
        const int64_t col =
            spri_mapped(survey.col_new_of_old, a.col(a.begin(old) + k - spri_get(offsets, row)));
        mine.entries++;
        mine.columns += mark(columns, col);
        mine.lines += mark(lines, col >> survey.line_bits);
        mine.row_lengths += a.length(old);
        if (k == spri_get(offsets, row))
            mine.changes += row == 0 || k - spri_get(offsets, row - 1) != a.length(old);
    }
    add_to(reinterpret_cast<Count *>(&totals->entries), mine.entries);
    add_to(reinterpret_cast<Count *>(&totals->columns), mine.columns);
    add_to(reinterpret_cast<Count *>(&totals->lines), mine.lines);
    add_to(reinterpret_cast<Count *>(&totals->row_lengths), mine.row_lengths);
    add_to(reinterpret_cast<Count *>(&totals->changes), mine.changes);
}

} // namespace

void survey_reads(const Device &device, const spr_matrix *csr, const spri_survey *survey,
                  spri_reuse *reuse) {
    const Csr a(csr);
    const spri_indices order = survey->row_old_of_new;
    const IndexArray moved(device, order.data ? a.rows + 1 : 0, a.offsets.wide);
    const spri_indices offsets = order.data ? moved.view() : a.offsets;
    if (order.data) {
        device.for_each(a.rows, [=] __device__(int64_t row) {
            spri_set(offsets, row, a.length(spri_get(order, row)));
        });
        lengths_to_offsets(device, offsets, a.rows);
    }
    const Result<spri_reuse> totals(device, {});
    device.launch(survey_kernel, {survey->windows, survey_threads}, a, offsets, *survey,
                  totals.data());
    *reuse = totals.read();
}

} // namespace spri
