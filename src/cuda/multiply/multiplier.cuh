// The base of the GPU's product kernels, which gives each the C interface of a spri_multiplier.
#pragma once

#include "cuda/multiply/output.cuh"
#include "cuda/multiply/stream_order.cuh"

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
    StreamOrder order_;
    // Opening moves the values, so it cannot follow a capture.
    enum class Values : char { encoded, captured, open } values_ = Values::encoded;
};

using MultiplierPointer = std::unique_ptr<Multiplier>;

MultiplierPointer make_sliced(const Device &device, const spr_matrix *csr,
                              const spri_multiply_request &request);
MultiplierPointer make_patches(const Device &device, const spr_matrix *csr,
                               const spri_multiply_request &request);
MultiplierPointer make_csr(const Device &device, const spr_matrix *csr,
                           const spri_multiply_request &request);
MultiplierPointer make_warp(const Device &device, const spr_matrix *csr,
                            const spri_multiply_request &request);

void sample(const Device &device, spr_context *, const spri_sampling *job);

// Around 2^31 rows cuSPARSE 13.0 hangs, fails, or adds one row to another, whatever its index
// width. Under this limit, the sum of two row numbers still fits 32 bits.
constexpr int64_t cusparse_row_limit = 1 << 30;
MultiplierPointer make_cusparse(const Device &device, const spr_matrix *csr,
                                const spri_multiply_request &request);

} // namespace spri
