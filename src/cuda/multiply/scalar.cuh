// Arithmetic on the four floating-point types, and the store that ends every product.
#pragma once

#include "cuda/core/memory.cuh"
#include "multiply/kernels.h"

namespace spri {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real real;
    Real imag;
};

template <class Real>
__device__ Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
    return {a.real + b.real, a.imag + b.imag};
}

template <class Real>
__device__ Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// What differs between real and complex types.
template <class T>
struct Scalar {
    using Part = T;
    static T from(spr_complex z) { return static_cast<T>(z.real); }
    __device__ static T one() { return 1; }
    __device__ static T load(const Part *parts, int64_t at) { return parts[at]; }
    __device__ static void store(Part *parts, int64_t at, T value) { parts[at] = value; }
    __device__ static T stream(const T *address) { return __ldcs(address); }
    __device__ static T read_only(const T *address) { return __ldg(address); }
    __device__ static T fresh(const T *address) { return __ldcg(address); }
    __device__ static T shuffle_xor(T value, int mask) {
        return __shfl_xor_sync(all_lanes, value, mask);
    }
};

template <class Real>
struct Scalar<Complex<Real>> {
    using T = Complex<Real>;
    using Part = Real;
    using Pair = std::conditional_t<sizeof(Real) == sizeof(float), float2, double2>;
    static T from(spr_complex z) { return {static_cast<Real>(z.real), static_cast<Real>(z.imag)}; }
    __device__ static T one() { return {1, 0}; }
    __device__ static T of(Pair pair) { return {pair.x, pair.y}; }
    __device__ static T load(const Part *parts, int64_t at) {
        return {parts[2 * at], parts[2 * at + 1]};
    }
    __device__ static void store(Part *parts, int64_t at, T value) {
        parts[2 * at] = value.real;
        parts[2 * at + 1] = value.imag;
    }
    __device__ static T stream(const T *address) {
        return of(__ldcs(reinterpret_cast<const Pair *>(address)));
    }
    __device__ static T read_only(const T *address) {
        return of(__ldg(reinterpret_cast<const Pair *>(address)));
    }
    __device__ static T fresh(const T *address) {
        return of(__ldcg(reinterpret_cast<const Pair *>(address)));
    }
    __device__ static T shuffle_xor(T value, int mask) {
        return {__shfl_xor_sync(all_lanes, value.real, mask),
                __shfl_xor_sync(all_lanes, value.imag, mask)};
    }
};

// Makes the compiler keep a pointer in registers. Left alone, it rebuilds the 64-bit sum for each
// load, and the kernel becomes bound by integer instructions.
template <class T>
__device__ const T *pinned(const T *pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

// The sum over the lanes that agree in their low bits, below `stride`, in a fixed order.
template <class T>
__device__ T warp_sum(T value, int stride = 1) {
    for (int mask = warp_size / 2; mask >= stride; mask /= 2)
        value = value + Scalar<T>::shuffle_xor(value, mask);
    return value;
}

// Writes alpha * sum + beta * y. It goes by parts, as y may be aligned only to them.
template <class T>
class Output {
public:
    explicit Output(const spri_product &product)
        : alpha_(Scalar<T>::from(product.alpha)), beta_(Scalar<T>::from(product.beta)),
          y_(static_cast<typename Scalar<T>::Part *>(product.y.data)),
          row_stride_(product.y.row_stride), col_stride_(product.y.col_stride), rows_(product.rows),
          scales_(product.alpha.real != 1 || product.alpha.imag != 0),
          adds_(product.beta.real != 0 || product.beta.imag != 0),
          is_plain_(spri_is_plain(&product)) {}

    __device__ void store(int64_t row, T sum, int col = 0) const {
        if (is_plain_)
            return Scalar<T>::store(y_, row, sum);
        store_from(start_of(row), sum, col);
    }

    __device__ int64_t start_of(int64_t row) const {
        return (rows_.data ? spri_get(rows_, row) : row) * row_stride_;
    }

    __device__ void store_from(int64_t row_start, T sum, int col) const {
        const int64_t at = row_start + col * col_stride_;
        if (scales_)
            sum = alpha_ * sum;
        Scalar<T>::store(y_, at, adds_ ? sum + beta_ * Scalar<T>::load(y_, at) : sum);
    }

    // Where a row's sums can be written as they are, if they are aligned to `alignment`; or null.
    __device__ T *plain_row(int64_t row, size_t alignment) const {
        T *start = reinterpret_cast<T *>(y_) + start_of(row);
        const bool aligned = reinterpret_cast<uintptr_t>(start) % alignment == 0;
        return !scales_ && !adds_ && col_stride_ == 1 && aligned ? start : nullptr;
    }

private:
    T alpha_;
    T beta_;
    typename Scalar<T>::Part *y_;
    int64_t row_stride_;
    int64_t col_stride_;
    spri_indices rows_;
    bool scales_;
    bool adds_;
    bool is_plain_;
};

// The same x, with plain sums going to `sums`.
inline spri_product into(void *sums, spri_product product) {
    return {{1, 0},
            {0, 0},
            product.x,
            product.cols,
            spri_row_major(sums, product.y.rows, 1),
            spri_no_map(),
            spri_no_map()};
}

// Finishes such a product, writing y in its own order.
template <class T>
void store_sums(const Device &device, const T *sums, spri_product product) {
    const spri_indices sources = product.inverse_rows;
    product.rows = spri_no_map();
    const Output<T> output(product);
    device.for_each(product.y.rows, [=] __device__(int64_t row) {
        output.store(row, sums[sources.data ? spri_get(sources, row) : row]);
    });
}

// Calls body(T{}) with the C++ type of a floating-point tag.
template <class Body>
auto with_scalar(spr_type type, Body body) {
    switch (type) {
    case SPR_F32: return body(float{});
    case SPR_F64: return body(double{});
    case SPR_COMPLEX_F32: return body(Complex<float>{});
    default: return body(Complex<double>{});
    }
}

} // namespace spri
