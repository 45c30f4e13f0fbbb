// The sampled dense product. A thread has one head of one edge. Where that is wide, adjacent lanes
// read each other's rows side by side.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/pack.cuh"

namespace spri {
namespace {

// They read a cache line at once. Fewer packs than half of them are read by one lane.
constexpr int line_lanes = 8;

template <class T>
__device__ spr_complex as_complex(T value) {
    if constexpr (is_real<T>)
        return {value, 0};
    else
        return {value.real, value.imag};
}

// A caller's complex array may be aligned only to its parts.
template <class T, int Width>
__device__ Pack<SumOf<T>, Width> load_from(const T *row, int64_t col, int64_t col_stride) {
    if constexpr (Width == 1 && !is_real<T>)
        return {Scalar<T>::load(&row->real, col * col_stride)};
    else
        return Pack<T, Width>::load(row + (Width > 1 ? col : col * col_stride))
            .template as<SumOf<T>>();
}

template <class T>
struct alignas(16) Rows { // from their head's first column
    const T *left, *right;
};

// Each lane has a term for each of them, and gets the sum of its own.
template <class Sum, int Lanes>
__device__ Sum exchange_sums(Sum (&sums)[Lanes]) {
#pragma unroll
    for (int half = Lanes / 2; half > 0; half /= 2) {
        const bool is_high = threadIdx.x & half;
#pragma unroll
        for (int i = 0; i < half; i++)
            sums[i] = (is_high ? sums[i + half] : sums[i]) +
                      Scalar<Sum>::shuffle_xor(is_high ? sums[i] : sums[i + half], half);
    }
    return sums[0];
}

template <class T, int Width, int Lanes, bool Wins>
__global__ void __launch_bounds__(block_size)
    sample_kernel(const spri_sampling job, int head_width) {
    using Sum = SumOf<T>;
    __shared__ Rows<T> rows[block_size];
    __shared__ int64_t first_bits[Wins ? block_size : 1];
    const int64_t item = int64_t{blockIdx.x} * block_size + threadIdx.x;
    const int64_t edge = spri_quotient(item, job.values.heads),
                  head = item - edge * job.values.heads;
    const int64_t k = spri_min(edge, job.edges.count - 1), place = spri_mapped(job.edges.places, k);
    const int64_t row = spri_row_of_edge(&job.edges, k), col = spri_get(job.edges.cols, k);
    const bool is_inside = row >= 0 && row < job.left.rows && col >= 0 && col < job.right.rows;
    rows[threadIdx.x] = {static_cast<const T *>(job.left.data) +
                             (is_inside ? row : 0) * job.left.row_stride + head * head_width,
                         static_cast<const T *>(job.right.data) +
                             (is_inside ? col : 0) * job.right.row_stride + head * head_width};
    if constexpr (Wins)
        first_bits[threadIdx.x] =
            32 * spri_word_of_winner(place, job.left.cols, 0) + head * head_width;
    __syncwarp();
    const unsigned first = threadIdx.x / Lanes * Lanes;
    Sum sums[Lanes] = {};
    for (int at = static_cast<int>(threadIdx.x - first) * Width; at < head_width;
         at += Lanes * Width) {
#pragma unroll
        for (int i = 0; i < Lanes; i++) {
            const Rows<T> own = rows[first + i];
            auto left = load_from<T, Width>(own.left, at, job.left.col_stride);
            const auto right = load_from<T, Width>(own.right, at, job.right.col_stride);
#pragma unroll
            for (int j = 0; j < Width; j++) {
                if constexpr (Wins)
                    left.at[j] *= job.values.winners[(first_bits[first + i] + at) >> 5] >>
                                      (((first_bits[first + i] + at) & 31) + j) &
                                  1;
                sums[i] = sums[i] + left.at[j] * conjugated(right.at[j], true);
            }
        }
    }
    const Sum sum = exchange_sums(sums);
    if (edge < job.edges.count)
        spri_store_value(job.values.type, job.values.data, place * job.values_stride + head,
                         as_complex(is_inside ? sum : Sum{NAN}));
}

template <class T, int Width>
auto kernel_for(const spri_sampling &job, int head_width) {
    if constexpr (is_real<T>)
        if (job.values.winners)
            return sample_kernel<T, Width, line_lanes, true>;
    return 2 * head_width >= line_lanes * Width ? sample_kernel<T, Width, line_lanes, false>
                                                : sample_kernel<T, Width, 1, false>;
}

template <class T>
size_t alignment_of(const spri_dense &array) {
    return array.col_stride == 1 ? spri::alignment_of<T>(array.data, array.row_stride) : 1;
}

} // namespace

void sample(const Device &device, spr_context *, const spri_sampling *job) {
    // Where every edge is outside, there may be no row to read in its place.
    const bool has_rows = job->left.rows > 0 && job->right.rows > 0;
    const int head_width = has_rows ? static_cast<int>(job->left.cols / job->values.heads) : 0;
    with_operand(job->type, [&](auto zero) {
        using T = decltype(zero);
        const size_t alignment =
            alignment_of<T>(job->left) | alignment_of<T>(job->right) | head_width * sizeof(T);
        device.launch(
            alignment % sizeof(uint4) == 0 ? kernel_for<T, widest_pack<T>>(*job, head_width)
                                           : kernel_for<T, 1>(*job, head_width),
            {spri_ceil_div(job->edges.count * job->values.heads, block_size)}, *job, head_width);
    });
}

} // namespace spri
