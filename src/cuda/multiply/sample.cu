// The sampled dense product. A few lanes take one head of a few consecutive edges, which mostly
// share their row of `left`.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/pack.cuh"

namespace spri {
namespace {

// Eight lanes read a cache line at once. More would spend longer on adding up than on reading.
constexpr int most_lane_bits = 3;
constexpr int edges_at_once = 4;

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

template <class T, int Width>
__global__ void __launch_bounds__(block_size)
    sample_kernel(const spri_sampling job, int head_width, int lane_bits) {
    using Sum = SumOf<T>;
    const int64_t thread = int64_t{blockIdx.x} * block_size + threadIdx.x;
    const int lanes = 1 << lane_bits, lane = static_cast<int>(thread) & (lanes - 1);
    const int64_t batch = spri_quotient(thread >> lane_bits, job.values.heads);
    const int head = static_cast<int>((thread >> lane_bits) - batch * job.values.heads);
    const T *lefts[edges_at_once], *rights[edges_at_once];
    int64_t places[edges_at_once];
    Sum sums[edges_at_once];
#pragma unroll
    for (int i = 0; i < edges_at_once; i++) {
        const int64_t k = spri_min(batch * edges_at_once + i, job.edges.count - 1);
        const int64_t row = spri_row_of_edge(&job.edges, k), col = spri_get(job.edges.cols, k);
        const bool is_inside = row >= 0 && row < job.left.rows && col >= 0 && col < job.right.rows;
        lefts[i] =
            static_cast<const T *>(job.left.data) + (is_inside ? row : 0) * job.left.row_stride;
        rights[i] =
            static_cast<const T *>(job.right.data) + (is_inside ? col : 0) * job.right.row_stride;
        places[i] = spri_mapped(job.edges.places, k);
        sums[i] = Sum{is_inside ? 0 : NAN};
    }
    for (int col = head * head_width + lane * Width; col < (head + 1) * head_width;
         col += lanes * Width) {
        Pack<Sum, Width> left[edges_at_once], right[edges_at_once];
#pragma unroll
        for (int i = 0; i < edges_at_once; i++) {
            left[i] = load_from<T, Width>(lefts[i], col, job.left.col_stride);
            right[i] = load_from<T, Width>(rights[i], col, job.right.col_stride);
        }
        if constexpr (is_real<T>) {
#pragma unroll
            for (int i = 0; i < edges_at_once && job.values.winners; i++) {
                const unsigned winners =
                    spri_winners_from(&job.values, places[i], job.left.cols, col);
#pragma unroll
                for (int j = 0; j < Width; j++)
                    left[i].at[j] *= winners >> j & 1;
            }
        }
#pragma unroll
        for (int j = 0; j < edges_at_once * Width; j++)
            sums[j / Width] =
                sums[j / Width] +
                left[j / Width].at[j % Width] * conjugated(right[j / Width].at[j % Width], true);
    }
    for (int mask = 1; mask < lanes; mask *= 2)
#pragma unroll
        for (int i = 0; i < edges_at_once; i++)
            sums[i] = sums[i] + Scalar<Sum>::shuffle_xor(sums[i], mask);
    for (int own = lane; own < edges_at_once && batch * edges_at_once + own < job.edges.count;
         own += lanes) {
        Sum sum = sums[0];
        int64_t place = places[0];
#pragma unroll
        for (int i = 1; i < edges_at_once; i++) { // a constant index keeps them in registers
            sum = i == own ? sums[i] : sum;
            place = i == own ? places[i] : place;
        }
        spri_store_value(job.values.type, job.values.data, place * job.values_stride + head,
                         as_complex(sum));
    }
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
        with_pack_width<T>(alignment, [&](auto found) {
            constexpr int width = decltype(found)::value;
            const int bits = std::min(spri_bits_below(head_width / width), most_lane_bits);
            const int64_t threads =
                spri_ceil_div(job->edges.count, edges_at_once) * job->values.heads << bits;
            device.launch(sample_kernel<T, width>, {spri_ceil_div(threads, block_size)}, *job,
                          head_width, bits);
        });
    });
}

} // namespace spri
