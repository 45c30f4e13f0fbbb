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
    // Our tuned kernels number rows and columns in 32 bits.
    const bool is_wide = csr->widths == SPR_64_64;
    if (request.kernel == SPR_KERNEL_CUSPARSE ||
        (request.kernel == SPR_KERNEL_TUNED && is_wide && csr->rows < cusparse_row_limit))
        return make_cusparse(device, csr, request.type);
    if (request.kernel == SPR_KERNEL_WARP || is_wide)
        return make_warp(device, csr, request.type);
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
