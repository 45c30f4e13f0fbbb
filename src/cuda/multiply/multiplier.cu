#include "cuda/multiply/multiplier.cuh"

#include "cuda/core/entry.cuh"

namespace spri {

Multiplier::Multiplier(const Device &device) : spri_multiplier{}, context_(device.context) {
    columns = 1;
    run = [](spri_multiplier *base, const spri_product *product, spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(product->context, error, [&](const Device &current) {
            if (self->values_ == Values::encoded && is_capturing(current, current.stream))
                self->values_ = Values::captured;
            self->multiply(current, *product);
        });
    };
    open = [](spri_multiplier *base, const spr_matrix *positions, spri_value_slots *slots,
              spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        if (self->values_ == Values::captured)
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                             "a CUDA graph has captured this plan's values, which its first update "
                             "would move; update a plan once before capturing its products");
        return guarded(self->context_, error, [&](const Device &current) {
            self->open_values(current, positions, slots);
            self->values_ = Values::open;
        });
    };
    begin = [](spri_multiplier *base, void *stream, spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(self->context_, error, [&](const Device &current) {
            self->order_.begin(current, static_cast<cudaStream_t>(stream));
        });
    };
    end = [](spri_multiplier *base, void *stream, spr_error *error) {
        auto *self = static_cast<Multiplier *>(base);
        return guarded(self->context_, error, [&](const Device &current) {
            self->order_.end(current, static_cast<cudaStream_t>(stream));
        });
    };
    destroy = [](spri_multiplier *base) {
        auto *self = static_cast<Multiplier *>(base);
        const DeviceScope scope(self->context_->device);
        base->begin(base, self->context_->stream, nullptr);
        delete self;
    };
}

} // namespace spri
