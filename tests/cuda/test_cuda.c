/* Working with a caller's own CUDA code. */
#include <cuda_runtime_api.h>
#include <spreorder/cusparse.h>

#include "support/model.h"

#define CUDA(call) ck_assert_int_eq(call, 0)

TEST(host_memory_cannot_be_borrowed, ON_GPU, 1) {
    spr_matrix *matrix;
    FAILS(SPR_ERROR_MISMATCH, "`offsets` is host memory",
          spr_matrix_borrow(here, view_of(MODEL(1, 1, {0, 0, 1}), SPR_CSR, SPR_32_32, SPR_F64),
                            &matrix, &error));
}

TEST(device_memory_is_copied_or_adopted, ON_GPU, 1) {
    const double values[] = {4, 5};
    void *data;
    CUDA(cudaMalloc(&data, sizeof values));
    CUDA(cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice));
    spr_array *copy;
    spr_array *adopted;
    OK(spr_array_import(here, spr_vector_view(SPR_F64, 2, data), &copy, &error));
    OK(spr_array_adopt(here, spr_vector_view(SPR_F64, 2, data), NULL, NULL, &adopted, &error));
    spr_array_free(adopted);
    struct cudaPointerAttributes where;
    CUDA(cudaPointerGetAttributes(&where, data));
    ck_assert_int_eq(where.type, cudaMemoryTypeUnregistered);
    assert_values(keep_array(copy), (double complex[]){4, 5});
}

TEST(a_product_can_be_captured_on_the_callers_stream, ON_GPU, 3) {
    seed_random(_i);
    const model a = random_model(900, 700, 20000, SPR_F64);
    const double complex *values = random_values(a.cols, SPR_F64);
    cudaStream_t stream;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const spr_cuda_options on_stream = {.size = sizeof on_stream, .stream = stream};
    spr_context *context;
    OK(spr_context_create_cuda(&on_stream, &context, &error));
    ck_assert_ptr_eq(spr_context_stream(context), stream);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.kernel = (spr_kernel)_i;
    spr_policy policy = SPR_POLICY_INIT;
    policy.contexts = &context;
    policy.context_count = 1;
    spr_plan *plan;
    spr_array *x;
    spr_array *y;
    OK(spr_plan_create(csr_of(a), reordered(csr_of(a), "rcm", NULL), &options, &policy, &plan,
                       &error));
    OK(spr_array_copy(array_of(SPR_F64, SPR_COLUMN_MAJOR, a.cols, 1, values), context, &x, &error));
    OK(spr_array_create(context, spr_vector_view(SPR_F64, a.rows, NULL), &y, &error));

    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    spr_context_reset_peak(context);
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 0.25, x, 1, y, &error));
    CUDA(cudaStreamEndCapture(stream, &graph));
    ck_assert_uint_eq(spr_context_peak_bytes(context), spr_context_bytes_in_use(context));
    CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    for (int replay = 0; replay < 4; replay++)
        CUDA(cudaGraphLaunch(runnable, stream));
    assert_values(y, product_of(a, values, 1));

    CUDA(cudaGraphExecDestroy(runnable));
    CUDA(cudaGraphDestroy(graph));
    spr_context_free(context);
    spr_array_free(y);
    spr_array_free(x);
    spr_plan_free(plan);
    CUDA(cudaStreamDestroy(stream));
}

/* Large matrices take other kernels, which reserve shared memory or sweep in turns. */
TEST(a_captured_large_product_gives_the_same_bits, ON_GPU, 3) {
    spr_generate_options scrambled = SPR_GENERATE_OPTIONS_INIT;
    scrambled.scramble = true;
    spr_matrix *a;
    spr_plan *plan;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    const int64_t k = options.columns = _i == 2 ? 16 : 1;
    OK(spr_generate(here, _i ? "rmat" : "box27", (int[]){64, 19, 16}[_i], &scrambled, &a, &error));
    OK(spr_plan_create(keep_matrix(a), reordered(a, _i ? "degree" : "rcm", NULL), &options, NULL,
                       &plan, &error));
    keep_plan(plan);
    const int64_t n = spr_matrix_get_view(a).rows;
    seed_random(_i);
    const spr_array *x = array_of(SPR_F64, SPR_ROW_MAJOR, n, k, random_values(n * k, SPR_F64));
    spr_array *ys[2];
    for (int i = 0; i < 2; i++)
        ys[i] = array_of(SPR_F64, SPR_ROW_MAJOR, n, k, random_values(n * k, SPR_F64));

    cudaStream_t stream = spr_context_stream(here);
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, ys[0], &error));
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    for (int replay = 0; replay < 2; replay++)
        CUDA(cudaGraphLaunch(runnable, stream));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, ys[1], &error));
    const size_t bytes = (size_t)(n * k) * sizeof(double);
    char *found = temporary(2, bytes);
    OK(spr_array_export(ys[0], found, bytes, &error));
    OK(spr_array_export(ys[1], found + bytes, bytes, &error));
    ck_assert(memcmp(found, found + bytes, bytes) == 0);
    CUDA(cudaGraphExecDestroy(runnable));
    CUDA(cudaGraphDestroy(graph));
}

TEST(descriptors_serve_the_callers_cusparse, ON_GPU, 9) {
    seed_random(_i);
    const model a = random_model(90, 70, 800, SPR_F64);
    const double complex *values = random_values(a.cols, SPR_F64);
    spr_array *y = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, random_values(a.rows, SPR_F64));
    cusparseConstSpMatDescr_t matrix;
    cusparseDnVecDescr_t in;
    cusparseDnVecDescr_t out;
    FAILS(SPR_ERROR_MISMATCH, "mixed widths",
          spr_cusparse_matrix(matrix_of(a, SPR_CSR, SPR_64_32, SPR_F64), &matrix, &error));
    FAILS(SPR_ERROR_MISMATCH, "convert it first",
          spr_cusparse_matrix(converted(csr_of(a), SPR_ELL, here), &matrix, &error));
    const spr_target targets[] = {
        {SPR_CSR, {0}}, {SPR_CSC, {0}}, {SPR_COO, {0}}, {SPR_SLICED_ELL, {0}}, {SPR_BSR, {5}}};
    const spr_matrix *csr =
        matrix_of(a, SPR_CSR, _i < COUNT(targets) ? SPR_32_32 : SPR_64_64, SPR_F64);
    OK(spr_cusparse_matrix(converted_to(csr, targets[_i % COUNT(targets)]), &matrix, &error));
    OK(spr_cusparse_vector(array_of(SPR_F64, SPR_COLUMN_MAJOR, a.cols, 1, values), &in, &error));
    OK(spr_cusparse_vector(y, &out, &error));
    cusparseHandle_t handle;
    const double one = 1;
    const double zero = 0;
    size_t bytes;
    void *workspace;
    CUDA(cusparseCreate(&handle));
    CUDA(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero,
                                 out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    CUDA(cudaMalloc(&workspace, bytes + 1));
    CUDA(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                      CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, workspace));
    assert_values(y, product_of(a, values, 1));
    CUDA(cudaFree(workspace));
    CUDA(cusparseDestroyDnVec(out));
    CUDA(cusparseDestroyDnVec(in));
    CUDA(cusparseDestroySpMat(matrix));
    CUDA(cusparseDestroy(handle));
}

TEST(a_dense_descriptor_matches_its_array, ON_GPU, 2) {
    spr_array *array = array_of(SPR_F32, (spr_storage)_i, 3, 5, random_values(15, SPR_F32));
    const spr_array_view view = spr_array_get_view(array);
    cusparseDnMatDescr_t dense;
    OK(spr_cusparse_dense(array, &dense, &error));
    int64_t rows, cols, leading_dimension;
    void *data;
    cudaDataType type;
    cusparseOrder_t order;
    CUDA(cusparseDnMatGet(dense, &rows, &cols, &leading_dimension, &data, &type, &order));
    CUDA(cusparseDestroyDnMat(dense));
    ck_assert(rows == 3 && cols == 5 && leading_dimension == view.leading_dimension);
    ck_assert(data == view.data && type == CUDA_R_32F);
    ck_assert_int_eq(order, _i == SPR_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    ck_assert(spr_context_device(here) == 0 && spr_context_device(NULL) == -1);
}

static float value_at(const spr_array *vector, int64_t row) {
    float value = 0;
    CUDA(cudaMemcpy(&value, (const float *)spr_array_get_view(vector).data + row, sizeof value,
                    cudaMemcpyDeviceToHost));
    return value;
}

/* y = A x for a tall A, and then x = A^T y, which is wide. */
TEST(rows_and_columns_may_fill_or_pass_32_bits, ON_GPU | NEEDS_LARGE_GPU, 9) {
    enum { COLS = 100 }; /* enough that cuSPARSE is shown some rows of the transpose */
    const int64_t n = (const int64_t[]){(1 << 30) - 1, INT32_MAX, INT32_MAX + INT64_C(100)}[_i / 3];
    const int64_t rows[] = {0, n - 90, n - 1}, cols[] = {0, 1, 2};
    const float values[] = {3, 2, 4}, ones[COLS] = {1, 1, 1};
    spr_context *context = context_like_here(0, (spr_allocator){0});
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.kernel = (spr_kernel)(_i % 3);
    const bool is_refused = options.kernel == SPR_KERNEL_CUSPARSE && n >= 1 << 30;
    spr_matrix *a;
    spr_array *x, *y;
    spr_plan *plan;
    OK(spr_matrix_import(
        context,
        (spr_matrix_view){SPR_COO, SPR_64_64, SPR_F32, n, COLS, 3, NULL, rows, cols, values}, &a,
        &error));
    OK(spr_array_import(context, spr_vector_view(SPR_F32, COLS, ones), &x, &error));
    OK(spr_array_create(context, spr_vector_view(SPR_F32, n, NULL), &y, &error));
    keep_matrix(a), keep_array(x), keep_array(y);
    if (is_refused)
        FAILS(SPR_ERROR_UNSUPPORTED, "under 2^30 rows",
              spr_plan_create(a, NULL, &options, NULL, &plan, &error));
    OK(spr_plan_create(a, NULL, is_refused ? NULL : &options, NULL, &plan, &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    spr_plan_free(plan);
    for (int k = 0; k < 3; k++)
        ck_assert_float_eq(value_at(y, rows[k]), values[k]);

    options.operation = SPR_TRANSPOSE;
    OK(spr_plan_create(a, NULL, &options, NULL, &plan, &error));
    OK(spr_plan_multiply(keep_plan(plan), SPR_ORIGINAL_ORDER, 1, y, 0, x, &error));
    assert_values(x, (double complex[COLS]){9, 4, 16});
}
