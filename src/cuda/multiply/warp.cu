// A warp a row: the textbook CSR kernel, kept as a baseline.
#include "cuda/formats/csr.cuh"
#include "cuda/multiply/multiplier.cuh"

#include <cstdio>

namespace spri {
namespace {

template <class T, class Index>
void multiply_rows(const Device &device, const Csr &a, const spri_product &product) {
    const auto *cols = static_cast<const Index *>(a.cols.data);
    const auto *values = static_cast<const T *>(a.values.data);
    const auto *x = static_cast<const T *>(product.x);
    const Output<T> output(product);
    device.for_each(a.rows * warp_size, [=] __device__(int64_t thread) {
        const int64_t row = thread / warp_size;
        const int64_t end = a.end(row);
        T sum{};
        for (int64_t k = a.begin(row) + thread % warp_size; k < end; k += warp_size)
            sum = sum + (values ? values[k] * x[cols[k]] : x[cols[k]]);
        sum = warp_sum(sum);
        if (thread % warp_size == 0)
            output.store(row, sum);
    });
}

template <class T>
class WarpMultiplier : public Multiplier {
public:
    WarpMultiplier(const Device &device, const spr_matrix *csr, spr_type type)
        : Multiplier(device), csr_(device, *csr), type_(type) {
        bytes = spr_matrix_bytes(csr);
        std::snprintf(encoding, sizeof encoding, "CSR, a warp a row");
    }

    void multiply(const Device &device, const spri_product &product) override {
        const Csr a(csr_.get());
        (a.cols.wide ? multiply_rows<T, int64_t> : multiply_rows<T, int32_t>)(device, a, product);
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        Device::require(spri_open_csr_values(csr_.get(), type_, positions, slots, device.error));
        bytes = spr_matrix_bytes(csr_.get());
    }

private:
    Matrix csr_;
    spr_type type_;
};

} // namespace
} // namespace spri

spr_status spri_make_warp(const spr_matrix *csr, const spri_request *request,
                          spri_multiplier **multiplier, spr_error *error) {
    using namespace spri;
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        return std::make_unique<WarpMultiplier<OnlyType<decltype(types)>>>(device, csr,
                                                                           request->types.operand);
    });
}
