#include "cuda/multiply/multiplier.cuh"

namespace spri {

Multiplier::Multiplier(const Device &device) : spri_multiplier{}, context_(device.context) {
    columns = 1;
    run = [](spri_multiplier *base, const spri_product *product, spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(self->context_, error,
                       [&](const Device &current) { self->multiply(current, *product); });
    };
    destroy = [](spri_multiplier *base) {
        auto *self = static_cast<Multiplier *>(base);
        const DeviceScope scope(self->context_->device);
        delete self;
    };
}

namespace {

MultiplierPointer make(const Device &device, const spr_matrix *csr,
                       const spr_plan_options &options) {
    if (options.kernel == SPR_KERNEL_WARP)
        return make_warp(device, csr, options.type);
    // The sliced format numbers rows and columns in 32 bits.
    if (options.kernel == SPR_KERNEL_CUSPARSE || csr->widths == SPR_64_64)
        return make_cusparse(device, csr, options.type);
    return make_sliced(device, csr, options.type);
}

void prepare(const Device &device, const spr_matrix *csr, const spr_plan_options *options,
             spri_multiplier **multiplier) {
    MultiplierPointer made = make(device, csr, *options);
    device.wait();
    *multiplier = made.release();
}

} // namespace

const spri_multiply_kernels multiply_kernels = {Entry<prepare, false>::call};

} // namespace spri
