#include "cuda/multiply/multiplier.cuh"

namespace spri {

Multiplier::Multiplier(const Device &device) : spri_multiplier{}, context_(device.context) {
    columns = 1;
    run = [](spri_multiplier *base, const spri_product *product, spr_error *error) {
        return guarded(product->context, error, [&](const Device &current) {
            static_cast<Multiplier *>(base)->multiply(current, *product);
        });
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

} // namespace spri
