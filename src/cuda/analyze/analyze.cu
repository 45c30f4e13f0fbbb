#include "analyze/kernels.h"
#include "cuda/analyze/components.cuh"
#include "cuda/core/atomics.cuh"

namespace spri {
namespace {

void band(const Device &device, const spr_matrix *csr, spri_band *result) {
    struct Totals {
        Count bandwidth;
        Count profile;
    };
    const Csr a(csr);
    const Result<Totals> totals(device, {0, 0});
    device.for_each(a.rows, [=, bandwidth = &totals.data()->bandwidth,
                             profile = &totals.data()->profile] __device__(int64_t row) {
        const spri_band mine = spri_band_of_row(a.offsets, a.cols, row);
        raise_to<Count>(bandwidth, mine.bandwidth);
        add_to(profile, mine.profile);
    });
    const Totals found = totals.read();
    *result = {found.bandwidth, found.profile};
}

void components(const Device &device, const spr_matrix *csr, int64_t *count) {
    const IndexArray labels(device, csr->rows, csr->rows >= INT32_MAX);
    *count = label_components(device, Csr(csr), false, labels.view());
}

} // namespace

const spri_analyze_kernels analyze_kernels = {Entry<band>::call, Entry<components>::call};

} // namespace spri
