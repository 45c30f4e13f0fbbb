// Times the steps that prepare one f64 matrix on the GPU, ours beside cuSPARSE's, and checks ours
// against the CPU's.
//
//   bench_gpu_steps FILE
#include "cusparse_peer.cuh"

#include <numeric>

namespace {

void require_equal(const spr_matrix *found, const spr_matrix *expected) {
    const spr_matrix_view b = spr_matrix_get_view(expected);
    const Owned<spr_matrix> host = convert(found, b.layout, nullptr);
    const spr_matrix_view a = spr_matrix_get_view(host.get());
    const bool csr = b.layout == SPR_CSR;
    require(a.nnz == b.nnz &&
                memcmp(a.offsets, b.offsets, ((csr ? b.rows : b.cols) + 1) * sizeof(int)) == 0 &&
                memcmp(csr ? a.col_indices : a.row_indices, csr ? b.col_indices : b.row_indices,
                       b.nnz * sizeof(int)) == 0 &&
                memcmp(a.values, b.values, b.nnz * sizeof(double)) == 0,
            "the GPU's matrix differs from the CPU's");
}

int *ints(const Owned<void> &memory) {
    return static_cast<int *>(memory.get());
}

// out[k] = in[k * stride mod count]: a bijection, as the stride is coprime to the count.
template <class T>
__global__ void shuffle(const T *in, T *out, int64_t count, int64_t stride) {
    const int64_t k = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (k < count)
        out[k] = in[k * stride % count];
}

template <class T>
void shuffle_into(const Owned<void> &out, const void *in, int64_t count) {
    auto stride = static_cast<int64_t>(0.6180339887 * static_cast<double>(count));
    while (std::gcd(stride, count) != 1)
        stride++;
    shuffle<<<count / 256 + 1, 256>>>(static_cast<const T *>(in), static_cast<T *>(out.get()),
                                      count, stride);
}

__global__ void renumber(const int *cols, const int *new_of_old, int *renumbered, int *positions,
                         int count) {
    const int64_t k = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (k < count) {
        renumbered[k] = new_of_old[cols[k]];
        positions[k] = static_cast<int>(k);
    }
}

void time_upload(const Record &record, const spr_matrix *host, spr_context *gpu) {
    const spr_matrix_view a = spr_matrix_get_view(host);
    const Owned<void> target = device_bytes(spr_matrix_bytes(host));
    record.add("upload", wall_seconds([&] { convert(host, SPR_CSR, gpu); }));
    record.add(
        "upload_peer", wall_seconds([&] {
            check(
                cudaMemcpy(target.get(), a.offsets, (a.rows + 1) * sizeof(int), cudaMemcpyDefault));
            check(cudaMemcpy(target.get(), a.col_indices, a.nnz * sizeof(int), cudaMemcpyDefault));
            check(cudaMemcpy(target.get(), a.values, a.nnz * sizeof(double), cudaMemcpyDefault));
        }));
}

// The peer is given the rows already moved and renumbered, and sorts the indices alone.
void time_permute(const Record &record, const spr_matrix *host, const spr_matrix *a,
                  const spr_ordering *rcm) {
    const auto permute = [&](const spr_matrix *matrix, spr_side side) {
        return make<spr_matrix>(spr_matrix_permute, matrix, rcm, side, nullptr);
    };
    record.add("permute", wall_seconds([&] { permute(a, SPR_BOTH_SIDES); }));
    require_equal(permute(a, SPR_BOTH_SIDES).get(), permute(host, SPR_BOTH_SIDES).get());

    const Owned<spr_matrix> moved = permute(a, SPR_ROWS);
    const spr_matrix_view b = spr_matrix_get_view(moved.get());
    const int n = static_cast<int>(b.rows);
    const int nnz = static_cast<int>(b.nnz);
    const auto *offsets = static_cast<const int *>(b.offsets);
    const Owned<void> cols = device_bytes(b.nnz * sizeof(int));
    const Owned<void> positions = device_bytes(b.nnz * sizeof(int));
    cusparseMatDescr_t description = nullptr;
    size_t bytes = 0;
    check(cusparseCreateMatDescr(&description));
    check(cusparseXcsrsort_bufferSizeExt(cusparse(), n, n, nnz, offsets, ints(cols), &bytes));
    const Owned<void> workspace = device_bytes(bytes);
    record.add(
        "permute_peer",
        wall_seconds(
            [&] {
                check(cusparseXcsrsort(cusparse(), n, n, nnz, description, offsets, ints(cols),
                                       ints(positions), workspace.get()));
            },
            [&] {
                renumber<<<nnz / 256 + 1, 256>>>(
                    static_cast<const int *>(b.col_indices),
                    static_cast<const int *>(spr_ordering_get_view(rcm, SPR_NEW_OF_OLD).col_map),
                    ints(cols), ints(positions), nnz);
            }));
    check(cusparseDestroyMatDescr(description));
}

// Ours includes validation and the values; the peer's, neither.
void time_assembly(const Record &record, const spr_matrix *host, const spr_matrix *a) {
    spr_context *gpu = spr_matrix_context(a);
    const Owned<spr_matrix> sorted = convert(a, SPR_COO, gpu);
    const spr_matrix_view from = spr_matrix_get_view(sorted.get());
    const int n = static_cast<int>(from.rows);
    const int nnz = static_cast<int>(from.nnz);
    const Owned<void> rows = device_bytes(from.nnz * sizeof(int));
    const Owned<void> cols = device_bytes(from.nnz * sizeof(int));
    const Owned<void> values = device_bytes(from.nnz * sizeof(double));
    const auto reshuffle = [&] {
        shuffle_into<int>(rows, from.row_indices, nnz);
        shuffle_into<int>(cols, from.col_indices, nnz);
        shuffle_into<double>(values, from.values, nnz);
    };
    const spr_matrix_view shuffled{SPR_COO, SPR_32_32, SPR_F64,    n,          n,
                                   nnz,     nullptr,   rows.get(), cols.get(), values.get()};
    const auto assemble = [&] {
        return convert(make<spr_matrix>(spr_matrix_borrow, gpu, shuffled).get(), SPR_CSR, gpu);
    };
    record.add("assemble", wall_seconds(assemble, reshuffle));
    require_equal(assemble().get(), host);

    size_t bytes = 0;
    check(cusparseXcoosort_bufferSizeExt(cusparse(), n, n, nnz, ints(rows), ints(cols), &bytes));
    const Owned<void> workspace = device_bytes(bytes);
    const Owned<void> offsets = device_bytes((from.rows + 1) * sizeof(int));
    std::vector<int> identity(nnz);
    std::iota(identity.begin(), identity.end(), 0);
    const Owned<void> positions = upload(identity);
    record.add("assemble_peer",
               wall_seconds(
                   [&] {
                       check(cusparseXcoosortByRow(cusparse(), n, n, nnz, ints(rows), ints(cols),
                                                   ints(positions), workspace.get()));
                       check(cusparseXcoo2csr(cusparse(), ints(rows), nnz, n, ints(offsets),
                                              CUSPARSE_INDEX_BASE_ZERO));
                   },
                   reshuffle));
}

void time_transpose(const Record &record, const spr_matrix *host, const spr_matrix *a) {
    spr_context *gpu = spr_matrix_context(a);
    record.add("transpose", wall_seconds([&] { convert(a, SPR_CSC, gpu); }));
    require_equal(convert(a, SPR_CSC, gpu).get(), convert(host, SPR_CSC, nullptr).get());

    const spr_matrix_view csr = spr_matrix_get_view(a);
    const Owned<void> offsets = device_bytes((csr.cols + 1) * sizeof(int));
    const Owned<void> rows = device_bytes(csr.nnz * sizeof(int));
    const Owned<void> values = device_bytes(csr.nnz * sizeof(double));
    const auto call = [&](auto function, auto last) {
        check(function(cusparse(), static_cast<int>(csr.rows), static_cast<int>(csr.cols),
                       static_cast<int>(csr.nnz), csr.values, static_cast<const int *>(csr.offsets),
                       static_cast<const int *>(csr.col_indices), values.get(), ints(offsets),
                       ints(rows), CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                       CUSPARSE_CSR2CSC_ALG1, last));
    };
    size_t bytes = 0;
    call(cusparseCsr2cscEx2_bufferSize, &bytes);
    const Owned<void> workspace = device_bytes(bytes);
    record.add("transpose_peer", wall_seconds([&] { call(cusparseCsr2cscEx2, workspace.get()); }));
}

Owned<spr_ordering> rcm_of(const spr_matrix *a) {
    return make<spr_ordering>(spr_reorder, a, "rcm", nullptr, nullptr);
}

void time_pipeline(const Record &record, const spr_matrix *a) {
    spr_context *gpu = spr_matrix_context(a);
    const auto prepare = [&] {
        return make<spr_plan>(spr_plan_create, a, rcm_of(a).get(), nullptr, nullptr);
    };
    spr_context_reset_peak(gpu);
    record.add("prepare_first", wall_seconds_once(prepare));
    record.add("peak_over_csr", static_cast<double>(spr_context_peak_bytes(gpu)) /
                                    static_cast<double>(spr_matrix_bytes(a)));
    record.add("prepare", wall_seconds(prepare));
    const Owned<spr_plan> plan = prepare();
    const int64_t n = spr_matrix_get_view(a).rows;
    const Owned<spr_array> x = vector_on(gpu, SPR_F64, n, false);
    const Owned<spr_array> y = vector_on(gpu, SPR_F64, n, true);
    record.add("product", queued_seconds(gpu, [&] {
                   check(spr_plan_multiply(plan.get(), SPR_PERMUTED_ORDER, 1, x.get(), 0, y.get(),
                                           &error));
               }));
    record.add("product_peer", cusparse_csr_seconds(a, x.get(), y.get()));
}

} // namespace

int main(int count, char **words) {
    require(count == 2, "usage: bench_gpu_steps FILE");
    const Owned<spr_context> gpu = open_gpu();
    const auto host = make<spr_matrix>(spr_matrix_read, nullptr, spr_from_path(words[1]), nullptr);
    const Owned<spr_matrix> a = convert(host.get(), SPR_CSR, gpu.get());
    const Record record("f64");
    time_pipeline(record, a.get());
    record.add("rcm", wall_seconds([&] { rcm_of(a.get()); }));
    const Owned<spr_ordering> rcm = rcm_of(a.get());
    const auto map_of = [](const spr_ordering *ordering) {
        const spr_ordering_view view = spr_ordering_get_view(ordering, SPR_OLD_OF_NEW);
        return download<int>(view.row_map, view.rows);
    };
    require(map_of(rcm.get()) == map_of(rcm_of(host.get()).get()),
            "the GPU's RCM differs from the CPU's");
    time_upload(record, host.get(), gpu.get());
    time_permute(record, host.get(), a.get(), rcm.get());
    time_assembly(record, host.get(), a.get());
    time_transpose(record, host.get(), a.get());
}
