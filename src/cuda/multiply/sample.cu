// The sampled dense product: a few lanes for each pair, which read its two rows side by side.
#include "cuda/multiply/csr/operands.cuh"
#include "cuda/multiply/multiplier.cuh"

namespace spri {
namespace {

// Eight lanes read a cache line at once. More would spend longer on adding up than on reading.
constexpr int most_lane_bits = 3;

template <class Real>
__device__ Real conjugate(Real value) {
    return value;
}

template <class Real>
__device__ Complex<Real> conjugate(Complex<Real> value) {
    return {value.real, -value.imag};
}

template <class T, int Width>
__device__ Pack<T, Width> pack_at(const spri_dense &from, int64_t row, int64_t col) {
    return Pack<T, Width>::load(reinterpret_cast<const char *>(
        static_cast<const T *>(from.data) + row * from.row_stride + col * from.col_stride));
}

template <class T, int Width>
void sample_in_packs(const Device &device, const spri_sampling &job) {
    const int bits = std::min(spri_bits_below(spri_max(job.left.cols / Width, 1)), most_lane_bits);
    const int64_t threads = spri_ceil_div(job.values.rows << bits, warp_size) * warp_size;
    const T not_a_number = Scalar<T>::from({NAN, NAN});
    device.for_each(threads, [=] __device__(int64_t thread) {
        const int64_t pair = spri_min(thread >> bits, job.values.rows - 1);
        const int lane = static_cast<int>(thread & ((1 << bits) - 1));
        const int64_t row = spri_get(job.rows, pair), col = spri_get(job.cols, pair);
        const bool is_inside = row >= 0 && row < job.left.rows && col >= 0 && col < job.right.rows;
        T sum = is_inside ? T{} : not_a_number;
#pragma unroll 2
        for (int64_t at = lane * Width; is_inside && at < job.left.cols; at += Width << bits) {
            const Pack<T, Width> left = pack_at<T, Width>(job.left, row, at);
            const Pack<T, Width> right = pack_at<T, Width>(job.right, col, at);
#pragma unroll
            for (int i = 0; i < Width; i++)
                sum = sum + left.at[i] * conjugate(right.at[i]);
        }
        for (int mask = 1; mask < 1 << bits; mask *= 2)
            sum = sum + Scalar<T>::shuffle_xor(sum, mask);
        if (lane == 0 && pair == thread >> bits)
            static_cast<T *>(job.values.data)[pair * job.values.row_stride] = sum;
    });
}

bool has_packs(const spri_dense &array, int width) {
    return array.col_stride == 1 && array.cols % width == 0 && array.row_stride % width == 0 &&
           reinterpret_cast<uintptr_t>(array.data) % sizeof(uint4) == 0;
}

} // namespace

void sample(const Device &device, spr_context *, const spri_sampling *job) {
    with_arithmetic(*spri_find_arithmetic(job->type, job->type), [&](auto types) {
        using T = OnlyType<decltype(types)>;
        if (has_packs(job->left, widest_pack<T>) && has_packs(job->right, widest_pack<T>))
            sample_in_packs<T, widest_pack<T>>(device, *job);
        else
            sample_in_packs<T, 1>(device, *job);
    });
}

} // namespace spri
