// Takes a matrix of over 2^31 entries through conversion, partitioning, RCM, permutation and a
// product, and checks every row. Exit status 77 says that there is no GPU with the memory for it.
//
// The matrix is a scrambled band with small whole values, so that each row's product is exact and
// can be computed afresh from its formula.
#include <spreorder/spreorder.h>

#include <cstdlib>

namespace {

constexpr int64_t n = int64_t{1} << 22;
constexpr int reach = 260;
constexpr int arcs = 64; // the best parts of a ring
constexpr int width = 2 * reach + 1;
constexpr size_t needed_bytes = size_t{72} << 30;

// A bijection of [0, n).
__device__ int scrambled(int64_t i) {
    i = (i ^ (i >> 11)) * 2654435761 % n;
    return static_cast<int>((i ^ (i >> 9)) * 40503 % n);
}

// Neighbours lie on a ring, so that every row has the same length.
__device__ int64_t neighbour(int64_t i, int slot) {
    return (i + n + slot - reach) % n;
}

__device__ float value_of(int64_t i, int slot) {
    return static_cast<float>(1 + (3 * i + slot) % 5);
}

__global__ void fill(int64_t *offsets, int *cols, float *values, float *x) {
    const int64_t i = blockIdx.x;
    const int64_t first = int64_t{scrambled(i)} * width;
    cols[first + threadIdx.x] = scrambled(neighbour(i, static_cast<int>(threadIdx.x)));
    values[first + threadIdx.x] = value_of(i, static_cast<int>(threadIdx.x));
    if (threadIdx.x == 0) {
        offsets[i + 1] = (i + 1) * width;
        offsets[0] = 0;
        x[i] = static_cast<float>(1 + i % 7);
    }
}

__global__ void count_wrong_rows(const float *x, const float *y, int *wrong) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int slot = 0; slot < width; slot++)
        sum += value_of(i, slot) * x[scrambled(neighbour(i, slot))];
    if (y[scrambled(i)] != sum)
        atomicAdd(wrong, 1);
}

spr_error error;

void check(spr_status status) {
    if (status != SPR_OK) {
        puts(error.message);
        exit(EXIT_FAILURE);
    }
}

// Replaces `a` by what a step makes of it, so that only two matrices are held at once.
template <class Step, class... Arguments>
void replace(spr_matrix *&a, Step step, Arguments... arguments) {
    spr_matrix *old = a;
    check(step(old, arguments..., nullptr, &a, &error));
    spr_matrix_free(old);
}

template <class T>
T *allocate(int64_t count) {
    T *memory = nullptr;
    cudaMalloc(&memory, count * sizeof(T));
    return memory;
}

} // namespace

int main() {
    size_t free_bytes = 0, total_bytes = 0;
    if (cudaMemGetInfo(&free_bytes, &total_bytes) != cudaSuccess || free_bytes < needed_bytes)
        return 77;
    auto *offsets = allocate<int64_t>(n + 1);
    int *cols = allocate<int>(n * width), *wrong = allocate<int>(1), wrong_rows = -1;
    float *values = allocate<float>(n * width), *x = allocate<float>(n), *y = allocate<float>(n);
    fill<<<n, width>>>(offsets, cols, values, x);
    cudaMemset(wrong, 0, sizeof *wrong);
    cudaDeviceSynchronize();

    spr_context *gpu = nullptr;
    spr_matrix *a = nullptr;
    spr_ordering *rcm = nullptr;
    check(spr_context_create_cuda(nullptr, &gpu, &error));
    check(spr_matrix_borrow(
        gpu, {SPR_CSR, SPR_64_32, SPR_F32, n, n, n * width, offsets, nullptr, cols, values}, &a,
        &error));
    replace(a, spr_matrix_convert, SPR_CSC, gpu);
    cudaFree(values);
    cudaFree(cols);
    replace(a, spr_matrix_convert, SPR_CSR, gpu);
    spr_partition_quality quality = SPR_PARTITION_QUALITY_INIT;
    check(spr_partition(a, arcs, nullptr, nullptr, nullptr, nullptr, &quality, &error));
    const double excess = quality.edge_cut / (arcs * reach * (reach + 1) / 2.0);
    printf("the cut is %.2f times that of arcs, at an imbalance of %.3f\n", excess,
           quality.imbalance);
    check(spr_reorder(a, "rcm", nullptr, nullptr, &rcm, &error));
    replace(a, spr_matrix_permute, rcm, SPR_BOTH_SIDES);

    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.already_permuted = true;
    spr_plan *plan = nullptr;
    spr_array *in = nullptr, *out = nullptr;
    check(spr_plan_create(a, rcm, &options, nullptr, &plan, &error));
    check(spr_array_borrow(gpu, spr_vector_view(SPR_F32, n, x), &in, &error));
    check(spr_array_borrow_writable(gpu, spr_vector_view(SPR_F32, n, y), &out, &error));
    check(spr_plan_apply(plan, nullptr, in, out, &error));
    check(spr_context_synchronize(gpu, &error));
    count_wrong_rows<<<n / 256, 256>>>(x, y, wrong);
    cudaMemcpy(&wrong_rows, wrong, sizeof *wrong, cudaMemcpyDefault);
    printf("%d rows are wrong\n", wrong_rows);
    return wrong_rows != 0 || excess > 1.5 || quality.imbalance > 1.03;
}
