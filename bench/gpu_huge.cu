// Takes a matrix of over 2^31 entries through conversion, RCM, permutation and a product, and
// checks every row. It needs about 70 GB of device memory.
//
// The matrix is a scrambled band with small whole values, so that each row's product is exact and
// can be computed afresh from its formula.
#include "gpu_support.cuh"

namespace {

constexpr int64_t n = int64_t{1} << 22;
constexpr int reach = 260;
constexpr int width = 2 * reach + 1;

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

} // namespace

int main() {
    const Owned<spr_context> gpu = open_gpu();
    const auto x =
        make<spr_array>(spr_array_create, gpu.get(), spr_vector_view(SPR_F32, n, nullptr));
    const auto y =
        make<spr_array>(spr_array_create, gpu.get(), spr_vector_view(SPR_F32, n, nullptr));
    auto *x_data = static_cast<float *>(spr_array_data(x.get()));
    const Record record("f32");
    record.add("entries", static_cast<double>(n * width));

    Owned<spr_matrix> a;
    {
        const Owned<void> offsets = device_bytes((n + 1) * sizeof(int64_t));
        const Owned<void> cols = device_bytes(n * width * sizeof(int));
        const Owned<void> values = device_bytes(n * width * sizeof(float));
        fill<<<n, width>>>(static_cast<int64_t *>(offsets.get()), static_cast<int *>(cols.get()),
                           static_cast<float *>(values.get()), x_data);
        const spr_matrix_view unsorted{SPR_CSR,   SPR_64_32,     SPR_F32, n,          n,
                                       n * width, offsets.get(), nullptr, cols.get(), values.get()};
        record.add("validate_and_sort", wall_seconds_once([&] {
                       a = make<spr_matrix>(spr_matrix_borrow, gpu.get(), unsorted);
                   }));
    }
    record.add("to_csc", wall_seconds_once([&] { a = convert(a.get(), SPR_CSC, gpu.get()); }));
    record.add("to_csr", wall_seconds_once([&] { a = convert(a.get(), SPR_CSR, gpu.get()); }));
    Owned<spr_ordering> rcm;
    record.add("rcm", wall_seconds_once([&] {
                   rcm = make<spr_ordering>(spr_reorder, a.get(), "rcm", nullptr, nullptr);
               }));
    record.add("permute", wall_seconds_once([&] {
                   a = make<spr_matrix>(spr_matrix_permute, a.get(), rcm.get(), SPR_BOTH_SIDES,
                                        nullptr);
               }));
    spr_features features = SPR_FEATURES_INIT;
    check(spr_matrix_analyze(a.get(), SPR_FEATURE_BAND, nullptr, &features, &error));
    record.add("bandwidth", static_cast<double>(features.bandwidth));

    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.already_permuted = true;
    Owned<spr_plan> plan;
    record.add("plan", wall_seconds_once([&] {
                   plan = make<spr_plan>(spr_plan_create, a.get(), rcm.get(), &options, nullptr);
               }));
    record.add("product", queued_seconds(gpu.get(), [&] {
                   check(spr_plan_multiply(plan.get(), SPR_ORIGINAL_ORDER, 1, x.get(), 0, y.get(),
                                           &error));
               }));
    const Owned<void> wrong = upload(std::vector<int>{0});
    count_wrong_rows<<<n / 256, 256>>>(x_data, static_cast<const float *>(spr_array_data(y.get())),
                                       static_cast<int *>(wrong.get()));
    require(download<int>(wrong.get(), 1)[0] == 0, "the product is wrong");
    record.add("rows_checked", static_cast<double>(n));
}
