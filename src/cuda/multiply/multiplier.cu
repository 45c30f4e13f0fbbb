#include "cuda/multiply/multiplier.cuh"

#include "cuda/core/entry.cuh"

namespace spri {

Multiplier::Multiplier(const Device &device) : spri_multiplier{}, context_(device.context) {
    columns = 1;
    run = [](spri_multiplier *base, const spri_product *product, spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(self->context_, error,
                       [&](const Device &current) { self->multiply(current, *product); });
    };
    open = [](spri_multiplier *base, const spr_matrix *positions, spri_value_slots *slots,
              spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(self->context_, error, [&](const Device &current) {
            self->open_values(current, positions, slots);
        });
    };
    destroy = [](spri_multiplier *base) {
        auto *self = static_cast<Multiplier *>(base);
        const DeviceScope scope(self->context_->device);
        delete self;
    };
}

namespace {

// Encoding takes about as long as this many products save.
constexpr int64_t calls_to_repay_slicing = 10;

MultiplierPointer make(const Device &device, const spr_matrix *csr,
                       const spri_multiply_request &request) {
    // cuSPARSE 13.0 then fails, or with 64-bit indices can add one row to another.
    const bool is_too_tall = csr->rows >= INT32_MAX;
    if (is_too_tall && request.kernel == SPR_KERNEL_CUSPARSE)
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_UNSUPPORTED,
                                "the cusparse kernel takes under 2^31 - 1 rows, not %" PRId64,
                                csr->rows)};
    if (is_too_tall || request.kernel == SPR_KERNEL_WARP)
        return make_warp(device, csr, request.type);
    // Our tuned kernels number columns in 32 bits.
    if (request.kernel == SPR_KERNEL_CUSPARSE || csr->widths == SPR_64_64)
        return make_cusparse(device, csr, request.type);
    if (request.columns > 1 || request.calls < calls_to_repay_slicing)
        return make_grouped(device, csr, request);
    return make_sliced(device, csr, request);
}

void prepare(const Device &device, const spr_matrix *csr, const spri_multiply_request *request,
             spri_multiplier **multiplier) {
    MultiplierPointer made = make(device, csr, *request);
    device.wait();
    *multiplier = made.release();
}

} // namespace

const spri_multiply_kernels multiply_kernels = {Entry<prepare, false>::call};

} // namespace spri
