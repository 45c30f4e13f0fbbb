// Times our solvers against the usual calls of cuSPARSE, cuBLAS and cuSOLVER, in f64.
#define DISABLE_CUSOLVER_DEPRECATED
#include "cusparse_peer.cuh"
#include "gpu_dense.cuh"

#include <cublas_v2.h>
#include <cusolverSp.h>

namespace {

constexpr double tolerance = 1e-8;

void check(cublasStatus_t status) {
    require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS failed");
}

using ::check;

__global__ void invert_diagonal(int n, const int *offsets, const int *cols, const double *values,
                                double *inverse) {
    const int row = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    for (int k = row < n ? offsets[row] : 0; row < n && k < offsets[row + 1]; k++)
        if (cols[k] == row)
            inverse[row] = 1 / values[k];
}

__global__ void scale_each(int n, const double *scales, const double *from, double *to) {
    if (const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); i < n)
        to[i] = scales[i] * from[i];
}

// Jacobi-preconditioned CG as the textbooks and NVIDIA's samples write it, on the matrix as given.
// Returns its iterations.
int usual_cg(cublasHandle_t blas, const spr_matrix *matrix, cusparseSpMVAlg_t algorithm,
             const spr_array *b, double *x) {
    spr_context *gpu = spr_matrix_context(matrix);
    const spr_matrix_view a = spr_matrix_get_view(matrix);
    const auto n = static_cast<int>(a.rows);
    Owned<spr_array> vectors[5];
    for (Owned<spr_array> &vector : vectors)
        vector = make<spr_array>(spr_array_copy, b, gpu);
    const auto data = [&](int i) {
        return static_cast<double *>(spr_array_data(vectors[i].get()));
    };
    double *p = data(0), *q = data(1), *r = data(2), *z = data(3), *inverse = data(4);
    cusparseConstSpMatDescr_t descriptor = nullptr;
    cusparseDnVecDescr_t in = nullptr, out = nullptr;
    check(spr_cusparse_matrix(matrix, &descriptor, &error));
    check(spr_cusparse_vector(vectors[0].get(), &in, &error));
    check(spr_cusparse_vector(vectors[1].get(), &out, &error));
    const double one = 1, zero = 0;
    const auto call = [&](auto function, auto last) {
        check(function(cusparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, descriptor, in, &zero,
                       out, CUDA_R_64F, algorithm, last));
    };
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const auto room =
        make<spr_array>(spr_array_create, gpu,
                        spr_vector_view(SPR_F64, static_cast<int64_t>(bytes / 8 + 1), nullptr));
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, spr_array_data(room.get()));
#endif
    invert_diagonal<<<n / 256 + 1, 256>>>(n, static_cast<const int *>(a.offsets),
                                          static_cast<const int *>(a.col_indices),
                                          static_cast<const double *>(a.values), inverse);
    check(cudaMemset(x, 0, n * sizeof *x));
    double b_norm = 0, rho = INFINITY;
    check(cublasDnrm2(blas, n, r, 1, &b_norm));
    int iterations = 0;
    for (double r_norm = b_norm; r_norm > tolerance * b_norm; iterations++) {
        const double rho_before = rho;
        double curvature = 0;
        scale_each<<<n / 256 + 1, 256>>>(n, inverse, r, z);
        check(cublasDdot(blas, n, r, 1, z, 1, &rho));
        const double beta = rho / rho_before;
        check(cublasDscal(blas, n, &beta, p, 1));
        check(cublasDaxpy(blas, n, &one, z, 1, p, 1));
        call(cusparseSpMV, spr_array_data(room.get()));
        check(cublasDdot(blas, n, p, 1, q, 1, &curvature));
        const double alpha = rho / curvature, minus_alpha = -alpha;
        check(cublasDaxpy(blas, n, &alpha, p, 1, x, 1));
        check(cublasDaxpy(blas, n, &minus_alpha, q, 1, r, 1));
        check(cublasDnrm2(blas, n, r, 1, &r_norm));
    }
    check(cusparseDestroyDnVec(out));
    check(cusparseDestroyDnVec(in));
    check(cusparseDestroySpMat(descriptor));
    return iterations;
}

void require_solves(const spr_matrix *a, const spr_array *x, spr_array *b, double within) {
    require_close(make<spr_array>(spr_multiply, a, x, nullptr).get(), b, within);
}

void time_cg(spr_context *gpu, const char *name, const char *family, int side, bool scramble) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    how.scramble = scramble;
    const auto a = make<spr_matrix>(spr_generate, gpu, family, side, &how);
    const spr_array_view shape =
        spr_vector_view(SPR_F64, spr_matrix_get_view(a.get()).rows, nullptr);
    const auto b = dense_on(gpu, shape, false);
    Owned<spr_array> x = dense_on(gpu, shape, true);
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas));
    const Record record(name);
    int iterations = 0;
    double peer = INFINITY;
    for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2})
        peer = std::min(peer, wall_seconds([&] {
                            iterations = usual_cg(blas, a.get(), algorithm, b.get(),
                                                  static_cast<double *>(spr_array_data(x.get())));
                        }));
    require_solves(a.get(), x.get(), b.get(), 2 * tolerance);
    record.add("peer", peer);
    record.add("peer_iterations", iterations);
    check(cublasDestroy(blas));

    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = SPR_SOLVER_CG;
    options.tolerance = tolerance;
    Owned<spr_solver> solver;
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    record.add("prepare", wall_seconds([&] {
                   solver = make<spr_solver>(spr_solver_create, a.get(), &options, nullptr);
               }));
    record.add("solve", wall_seconds([&] {
                   spr_array *found = nullptr;
                   check(spr_solver_solve(solver.get(), b.get(), nullptr, &found, &report, &error));
                   x.reset(found);
               }));
    require_solves(a.get(), x.get(), b.get(), tolerance);
    record.add("iterations", static_cast<double>(report.iterations));
}

Owned<spr_matrix> tridiagonal(spr_context *gpu, int n, double diagonal) {
    std::vector<int> offsets{0}, cols;
    std::vector<double> values;
    for (int row = 0; row < n; row++) {
        for (int col = std::max(row - 1, 0); col < std::min(row + 2, n); col++) {
            cols.push_back(col);
            values.push_back(col == row ? diagonal : -1);
        }
        offsets.push_back(static_cast<int>(cols.size()));
    }
    return make<spr_matrix>(spr_matrix_import, gpu,
                            spr_matrix_view{SPR_CSR, SPR_32_32, SPR_F64, n, n, offsets.back(),
                                            offsets.data(), nullptr, cols.data(), values.data()});
}

// Without a dominant diagonal, ours also checks that the matrix is not singular.
void time_tridiagonal(spr_context *gpu, const char *name, double diagonal) {
    constexpr int n = 1 << 14;
    const Owned<spr_matrix> matrix = tridiagonal(gpu, n, diagonal);
    const spr_matrix_view a = spr_matrix_get_view(matrix.get());
    const auto b = dense_on(gpu, spr_vector_view(SPR_F64, n, nullptr), false);
    Owned<spr_array> x = dense_on(gpu, spr_vector_view(SPR_F64, n, nullptr), true);
    cusolverSpHandle_t handle = nullptr;
    cusparseMatDescr_t general = nullptr;
    require(cusolverSpCreate(&handle) == CUSOLVER_STATUS_SUCCESS, "cuSOLVER failed");
    check(cusparseCreateMatDescr(&general));
    const Record record(name);
    record.add("peer", wall_seconds([&] {
                   int singular_at = 0;
                   cusolverSpDcsrlsvqr(
                       handle, n, static_cast<int>(a.nnz), general,
                       static_cast<const double *>(a.values), static_cast<const int *>(a.offsets),
                       static_cast<const int *>(a.col_indices),
                       static_cast<const double *>(spr_array_data(b.get())), 1e-12, 0,
                       static_cast<double *>(spr_array_data(x.get())), &singular_at);
               }));
    require_solves(matrix.get(), x.get(), b.get(), tolerance);
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    record.add("solve", wall_seconds([&] {
                   spr_array *found = nullptr;
                   check(
                       spr_solve(matrix.get(), b.get(), nullptr, nullptr, &found, &report, &error));
                   x.reset(found);
               }));
    require_solves(matrix.get(), x.get(), b.get(), tolerance);
    require(report.solver == SPR_SOLVER_TRIDIAGONAL && report.device == SPR_CUDA, report.account);
    check(cusparseDestroyMatDescr(general));
    cusolverSpDestroy(handle);
}

} // namespace

int main() {
    const Owned<spr_context> gpu = open_gpu();
    time_cg(gpu.get(), "CG, Laplacian on 800^2", "star5", 800, false);
    time_cg(gpu.get(), "CG, scrambled Laplacian on 130^3", "star7", 130, true);
    time_tridiagonal(gpu.get(), "Tridiagonal (-1, 4, -1)", 4);
    time_tridiagonal(gpu.get(), "Tridiagonal (-1, 2, -1)", 2);
}
