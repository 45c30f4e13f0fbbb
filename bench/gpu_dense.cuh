// Dense operands that are made and compared on the device, as they can be too large to move.
#pragma once

#include "gpu_support.cuh"

inline bool is_single(spr_type type) {
    return type == SPR_F32 || type == SPR_COMPLEX_F32;
}

// Calls body(parts, count) with a packed array's real numbers.
template <class Body>
void with_parts(spr_array *array, Body body) {
    const spr_array_view view = spr_array_get_view(array);
    const size_t bytes = view.rows * view.cols * spr_type_size(view.type);
    if (is_single(view.type))
        body(static_cast<float *>(spr_array_data(array)), bytes / sizeof(float));
    else
        body(static_cast<double *>(spr_array_data(array)), bytes / sizeof(double));
}

template <class Real>
__global__ void fill_kernel(Real *parts, size_t count, bool poison) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += size_t{gridDim.x} * blockDim.x)
        parts[i] = poison ? NAN : static_cast<Real>((i * 0x9e3779b97f4a7c15U >> 40) * 0x1p-23 - 1);
}

template <class Real>
__global__ void compare_kernel(const Real *found, const Real *expected, size_t count,
                               double *sums) {
    double difference = 0;
    double norm = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += size_t{gridDim.x} * blockDim.x) {
        difference += (found[i] - expected[i]) * (found[i] - expected[i]);
        norm += expected[i] * expected[i];
    }
    atomicAdd(sums, difference);
    atomicAdd(sums + 1, norm);
}

// Scattered values in (-1, 1), or with `poison` all NaN.
inline Owned<spr_array> dense_on(spr_context *gpu, spr_array_view shape, bool poison) {
    Owned<spr_array> array = make<spr_array>(spr_array_create, gpu, shape);
    with_parts(array.get(), [&](auto *parts, size_t count) {
        fill_kernel<<<1024, 256>>>(parts, count, poison);
    });
    return array;
}

inline void require_close(spr_array *found, spr_array *expected, double within) {
    const Owned<void> memory = upload(std::vector<double>(2));
    with_parts(found, [&](auto *parts, size_t count) {
        compare_kernel<<<1024, 256>>>(parts, static_cast<decltype(parts)>(spr_array_data(expected)),
                                      count, static_cast<double *>(memory.get()));
    });
    const std::vector<double> sums = download<double>(memory.get(), 2);
    require(std::sqrt(sums[0] / sums[1]) < within, "a result is wrong");
}

// Times a plan's product, and checks it against `expected`.
inline double plan_seconds(spr_plan *plan, spr_array *x, spr_array *expected) {
    spr_context *gpu = spr_plan_context(plan);
    const Owned<spr_array> y = dense_on(gpu, spr_array_get_view(expected), true);
    const double seconds = queued_seconds(
        gpu, [&] { check(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1, x, 0, y.get(), &error)); });
    require_close(y.get(), expected, is_single(spr_plan_type(plan)) ? 1e-4 : 1e-12);
    return seconds;
}
