/* Sharing a GPU with the caller: its streams, its threads and its memory. */
#include <cuda_runtime_api.h>

#include "support/model.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#define CUDA(call) ck_assert_int_eq(call, 0)

static const spr_complex ONE = {1, 0}, ZERO = {0, 0};

static void hold_up(void *user) {
    (void)user;
    usleep(30000);
}

typedef struct product {
    model a;
    spr_plan *plan;
    spr_array *x;
    spr_array *y[2];
    const double complex *expected;
} product;

static product prepare(spr_context *context, spr_kernel kernel) {
    seed_random(0);
    product p = {.a = canonical(random_model(900, 700, 20000, SPR_F64), SPR_F64)};
    const double complex *values = random_values(p.a.cols, SPR_F64);
    const spr_matrix *a = converted(csr_of(p.a), SPR_CSR, context);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.kernel = kernel;
    OK(spr_plan_create(a, reordered(a, "rcm", NULL), &options, NULL, &p.plan, &error));
    OK(spr_plan_update(p.plan, a, NULL, &error));
    OK(spr_array_copy(array_of(SPR_F64, SPR_ROW_MAJOR, p.a.cols, 1, values), context, &p.x,
                      &error));
    keep_array(p.x);
    for (int i = 0; i < 2; i++) {
        OK(spr_array_create(context, spr_vector_view(SPR_F64, p.a.rows, NULL), &p.y[i], &error));
        keep_array(p.y[i]);
    }
    p.expected = product_of(p.a, values, 1);
    return p;
}

/* What follows a product on a stream that is held up must wait: another product, new values, or the
 * plan's release. */
TEST(a_plan_orders_its_work_across_streams, ON_GPU, 9) {
    const product p = prepare(here, (spr_kernel)(_i % 3));
    const spr_matrix *other = csr_of(p.a);
    spr_matrix *zeros;
    OK(spr_matrix_add(other, (spr_complex){-1, 0}, other, NULL, &zeros, &error));
    cudaStream_t late, early;
    CUDA(cudaStreamCreateWithFlags(&late, cudaStreamNonBlocking));
    CUDA(cudaStreamCreateWithFlags(&early, cudaStreamNonBlocking));
    OK(spr_plan_multiply_on(p.plan, SPR_ORIGINAL_ORDER, ONE, p.x, ZERO, early, p.y[1], &error));
    CUDA(cudaLaunchHostFunc(late, hold_up, NULL));
    OK(spr_plan_multiply_on(p.plan, SPR_ORIGINAL_ORDER, ONE, p.x, ZERO, late, p.y[0], &error));
    ck_assert_int_eq(cudaStreamQuery(late), cudaErrorNotReady);
    ck_assert_int_eq(cudaStreamQuery(spr_context_stream(here)), cudaSuccess);
    if (_i / 3 == 0)
        OK(spr_plan_multiply_on(p.plan, SPR_ORIGINAL_ORDER, ONE, p.x, ZERO, early, p.y[1], &error));
    else if (_i / 3 == 1)
        OK(spr_plan_update(p.plan, zeros, NULL, &error));
    if (_i / 3 == 2)
        spr_plan_free(p.plan);
    else
        keep_plan(p.plan);
    CUDA(cudaStreamSynchronize(_i / 3 == 0 ? early : spr_context_stream(here)));
    assert_values(p.y[0], p.expected);
    assert_values(p.y[1], p.expected);
    spr_matrix_free(zeros);
    CUDA(cudaStreamDestroy(late));
    CUDA(cudaStreamDestroy(early));
}

static void *multiply_late(void *user) {
    const product *p = user;
    cudaLaunchHostFunc(cudaStreamPerThread, hold_up, NULL);
    spr_plan_multiply(p->plan, SPR_ORIGINAL_ORDER, 1, p->x, 0, p->y[0], NULL);
    return NULL;
}

TEST(per_thread_streams_take_turns_too, ON_GPU, 1) {
    const spr_cuda_options options = {sizeof options, .stream = cudaStreamPerThread};
    spr_context *context;
    OK(spr_context_create_cuda(&options, &context, &error));
    product p = prepare(keep_context(context), SPR_KERNEL_TUNED);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, multiply_late, &p), 0);
    pthread_join(thread, NULL);
    OK(spr_plan_multiply(keep_plan(p.plan), SPR_ORIGINAL_ORDER, -1, p.x, 2, p.y[0], &error));
    assert_values(p.y[0], p.expected);
}

/* Returns the driver's context that the thread is left with. */
static void *multiply_and_look(void *user) {
    const product *p = user;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *current = user;
    int (*get_current)(void **);
    *(void **)&get_current = dlsym(driver, "cuCtxGetCurrent");
    if (spr_plan_multiply(p->plan, SPR_ORIGINAL_ORDER, 1, p->x, 0, p->y[0], NULL) == SPR_OK)
        get_current(&current);
    dlclose(driver);
    return current;
}

TEST(a_thread_without_a_device_is_left_without_one, ON_GPU, 1) {
    product p = prepare(here, SPR_KERNEL_TUNED);
    keep_plan(p.plan);
    pthread_t thread;
    void *current;
    ck_assert_int_eq(pthread_create(&thread, NULL, multiply_and_look, &p), 0);
    pthread_join(thread, &current);
    ck_assert_ptr_null(current);
    assert_values(p.y[0], p.expected);
}

TEST(trimming_gives_memory_back, ON_GPU, 1) {
    enum { BYTES = 1 << 29 };
    spr_array *array;
    size_t before, after, total;
    OK(spr_array_create(here, spr_vector_view(SPR_F64, BYTES / sizeof(double), NULL), &array,
                        &error));
    spr_array_free(array);
    OK(spr_context_synchronize(here, &error));
    CUDA(cudaMemGetInfo(&before, &total));
    OK(spr_context_trim(here, &error));
    CUDA(cudaMemGetInfo(&after, &total));
    ck_assert_uint_ge(after, before + BYTES / 2);
}

/* It gives no more alignment than an allocator must. */
enum { LEAST_ALIGNMENT = 16 };

static void *allocate_in_order(size_t bytes, void *stream) {
    void *data;
    return cudaMallocAsync(&data, bytes + LEAST_ALIGNMENT, stream) == cudaSuccess
               ? (char *)data + LEAST_ALIGNMENT
               : NULL;
}

static void release_in_order(void *data, size_t bytes, void *stream) {
    (void)bytes;
    cudaFreeAsync((char *)data - LEAST_ALIGNMENT, stream);
}

TEST(a_stream_ordered_allocator_is_not_waited_for, ON_GPU, 1) {
    cudaStream_t stream = spr_context_stream(here);
    spr_cuda_options options = {sizeof options, .allocator_is_stream_ordered = true,
                                .allocator = {allocate_in_order, release_in_order, stream}};
    spr_context *context;
    FAILS(SPR_ERROR_ARGUMENT, "`stream`", spr_context_create_cuda(&options, &context, &error));
    options.stream = stream;
    OK(spr_context_create_cuda(&options, &context, &error));
    const product p = prepare(keep_context(context), SPR_KERNEL_TUNED);
    CUDA(cudaLaunchHostFunc(stream, hold_up, NULL));
    OK(spr_plan_multiply(p.plan, SPR_ORIGINAL_ORDER, 1, p.x, 0, p.y[0], &error));
    spr_plan_free(p.plan);
    ck_assert_int_eq(cudaStreamQuery(stream), cudaErrorNotReady);
    assert_values(p.y[0], p.expected);

    enum { N = 3000 };
    model chain = empty_model(N, N, 2 * (int64_t)N);
    for (int64_t k = 1; k < 2 * (int64_t)N; k++)
        add_entry(&chain, k / 2, (k - 1) / 2, k % 2 ? 4 : 1);
    const double complex *x = random_values(N, SPR_F64);
    spr_solve_options how = SPR_SOLVE_OPTIONS_INIT;
    how.kind = SPR_SOLVER_TRIDIAGONAL;
    spr_array *found;
    OK(spr_solve(converted(csr_of(chain), SPR_CSR, context),
                 array_of(SPR_F64, SPR_ROW_MAJOR, N, 1, product_of(chain, x, 1)), &how, NULL,
                 &found, NULL, &error));
    ck_assert_double_eq_tol(creal(values_of(keep_array(found))[N - 1]), creal(x[N - 1]), 1e-9);
}

TEST(a_captured_product_never_replays_old_values, ON_GPU, 4) {
    const bool is_updated_first = _i % 2;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.kernel = _i / 2 ? SPR_KERNEL_WARP : SPR_KERNEL_TUNED;
    const bool is_refused = !is_updated_first && options.kernel == SPR_KERNEL_WARP;
    product p = prepare(here, options.kernel);
    cudaStream_t stream = spr_context_stream(here);
    if (!is_updated_first) {
        spr_plan_free(p.plan);
        OK(spr_plan_create(csr_of(p.a), NULL, &options, NULL, &p.plan, &error));
    }
    keep_plan(p.plan);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(spr_plan_multiply(p.plan, SPR_ORIGINAL_ORDER, 1, p.x, 0, p.y[0], &error));
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&replay, graph, 0));
    for (int64_t k = 0; k < p.a.count; k++)
        p.a.entries[k].value *= 2;
    if (!is_refused)
        OK(spr_plan_update(p.plan, csr_of(p.a), NULL, &error));
    else
        FAILS(SPR_ERROR_ARGUMENT, "before capturing",
              spr_plan_update(p.plan, csr_of(p.a), NULL, &error));
    CUDA(cudaGraphLaunch(replay, stream));
    assert_values(p.y[0], !is_refused ? product_of(p.a, values_of(p.x), 1) : p.expected);
    CUDA(cudaGraphExecDestroy(replay));
    CUDA(cudaGraphDestroy(graph));
}

/* The transpose follows the first encoding's values, which a graph's product cannot ask for. */
TEST(a_captured_transpose_sees_updates, ON_GPU, 2) {
    seed_random(_i);
    const model a = canonical(random_model(300, 200, 3000, SPR_F64), SPR_F64);
    const int64_t columns = _i ? 16 : 1;
    const double complex *values = random_values(a.rows * columns, SPR_F64);
    const spr_array *x = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, columns, values);
    spr_array *y = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.cols, columns, values);
    cudaStream_t stream = spr_context_stream(here);
    const spr_product backward = {sizeof backward, SPR_TRANSPOSE, .alpha = {1, 0}};
    spr_plan *plan;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    OK(spr_plan_create(csr_of(a), NULL, NULL, NULL, &plan, &error));
    OK(spr_plan_update(keep_plan(plan), csr_of(a), NULL, &error));
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    FAILS(SPR_ERROR_ARGUMENT, "run it once before", spr_plan_apply(plan, &backward, x, y, &error));
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphDestroy(graph));
    OK(spr_plan_prepare(plan, &backward, SPR_F64, columns, &error));
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(spr_plan_apply(plan, &backward, x, y, &error));
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&replay, graph, 0));
    for (int round = 0; round < 2; round++) {
        OK(spr_plan_prepare(plan, NULL, SPR_F64, 64 << round, &error)); /* takes more room */
        CUDA(cudaGraphLaunch(replay, stream));
        assert_values(y, product_of(transposed(a), values, columns));
        a.entries[0].value += 1;
        OK(spr_plan_update(plan, csr_of(a), NULL, &error));
    }
    CUDA(cudaGraphExecDestroy(replay));
    CUDA(cudaGraphDestroy(graph));
}
