// The base of the GPU's product kernels, which gives each the C interface of a spri_multiplier.
#pragma once

#include "cuda/core/entry.cuh"
#include "cuda/multiply/output.cuh"

#include <memory>

namespace spri {

class Multiplier : public spri_multiplier {
public:
    explicit Multiplier(const Device &device);
    virtual ~Multiplier() = default;
    Multiplier(const Multiplier &) = delete;
    Multiplier &operator=(const Multiplier &) = delete;

    virtual void multiply(const Device &device, const spri_product &product) = 0;
    virtual void open_values(const Device &device, const spr_matrix *positions,
                             spri_value_slots *slots) = 0;

private:
    spr_context *context_; // the plan keeps it alive
};

using MultiplierPointer = std::unique_ptr<Multiplier>;

// An spri_make_fn's body. `make` takes the device and the request's Types, and returns a
// multiplier.
template <class Make>
spr_status make_multiplier(const spr_matrix *csr, const spri_request *request,
                           spri_multiplier **multiplier, spr_error *error, Make make) {
    return guarded(csr->context, error, [&](const Device &device) {
        MultiplierPointer made;
        with_arithmetic(request->types, [&](auto types) { made = make(device, types); });
        device.wait();
        *multiplier = made.release();
    });
}

void sample(const Device &device, spr_context *, const spri_sampling *job);

} // namespace spri
