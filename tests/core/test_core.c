#include "support/model.h"

#include <stdlib.h>

TEST(options_need_their_size, ON_CPU, 1) {
    spr_cpu_options options = {0};
    spr_context *context = here;
    FAILS(SPR_ERROR_ARGUMENT, "_INIT", spr_context_create_cpu(&options, &context, &error));
    ck_assert_ptr_null(context);
    /* An older release's struct ends sooner; what lies beyond it is not read. */
    options = (spr_cpu_options){
        .size = offsetof(spr_cpu_options, memory_limit), .threads = 5, .memory_limit = 1};
    OK(spr_context_create_cpu(&options, &context, &error));
    ck_assert_int_eq(spr_context_threads(keep_context(context)), 5);
    spr_array *array;
    OK(spr_array_create(context, spr_vector_view(SPR_F64, 10, NULL), &array, &error));
    keep_array(array);
}

TEST(a_missing_gpu_is_an_error_that_says_why, ON_CPU, 1) {
    spr_cuda_options options = SPR_CUDA_OPTIONS_INIT;
    options.device = 4096;
    spr_context *context;
    ck_assert_int_eq(spr_context_create_cuda(&options, &context, &error), SPR_ERROR_NO_DEVICE);
    ck_assert_ptr_null(context);
    ck_assert_uint_gt(strlen(error.message), 10);
}

TEST(null_arguments_are_named, ON_CPU, 1) {
    spr_matrix *matrix;
    FAILS(SPR_ERROR_ARGUMENT, "`matrix` is NULL", spr_matrix_transpose(NULL, &matrix, &error));
    ck_assert_int_eq(spr_matrix_transpose(NULL, NULL, NULL), SPR_ERROR_ARGUMENT);
}

/* Frees all that it makes, so that a leak on any failing path shows. */
static spr_status pipeline(spr_context *context, spr_matrix_view view, const char *method,
                           double *y_host) {
    spr_matrix *a = NULL;
    spr_ordering *ordering = NULL;
    spr_plan *plan = NULL;
    spr_array *x = NULL;
    spr_array *y = NULL;
    spr_status status = spr_matrix_import(context, view, &a, &error);
    if (status == SPR_OK)
        status = spr_reorder(a, method, NULL, NULL, &ordering, &error);
    if (status == SPR_OK)
        status = spr_plan_create(a, ordering, NULL, NULL, &plan, &error);
    if (status == SPR_OK)
        status =
            spr_array_import(context, spr_vector_view(SPR_F64, view.cols, view.values), &x, &error);
    if (status == SPR_OK)
        status = spr_array_create(context, spr_vector_view(SPR_F64, view.rows, NULL), &y, &error);
    if (status == SPR_OK)
        status = spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error);
    if (status == SPR_OK)
        status = spr_array_export(y, y_host, (size_t)view.rows * sizeof *y_host, &error);
    spr_array_free(y);
    spr_array_free(x);
    spr_plan_free(plan);
    spr_ordering_free(ordering);
    spr_matrix_free(a);
    return status;
}

static void assert_pipeline_result(model a, spr_matrix_view view, const double *y) {
    double *expected = temporary(a.rows, sizeof *expected);
    for (int64_t k = 0; k < a.count; k++)
        expected[a.entries[k].row] +=
            creal(a.entries[k].value) * ((const double *)view.values)[a.entries[k].col];
    for (int64_t row = 0; row < a.rows; row++)
        ck_assert_double_eq(y[row], expected[row]);
}

TEST(running_out_of_memory_is_clean, EVERYWHERE, 1) {
    seed_random(1);
    const model a = random_model(300, 300, 4000, SPR_F64);
    const spr_matrix_view view = view_of(a, SPR_COO, SPR_32_32, SPR_F64);
    double y[300];
    for (size_t limit = 1000;; limit += limit / 3) {
        spr_context *context = context_like_here(limit, (spr_allocator){0});
        const spr_status status = pipeline(context, view, "rcm", y);
        ck_assert_uint_eq(spr_context_bytes_in_use(context), 0);
        ck_assert_uint_le(spr_context_peak_bytes(context), limit);
        if (status == SPR_OK)
            break;
        FAILS(strcmp(spr_context_name(here), "cpu") ? SPR_ERROR_DEVICE_MEMORY : SPR_ERROR_MEMORY,
              "MiB needed", status);
    }
    assert_pipeline_result(a, view, y);
}

static void *allocate_until_zero(size_t bytes, void *countdown) {
    return __atomic_fetch_sub((int *)countdown, 1, __ATOMIC_RELAXED) == 0 ? NULL : malloc(bytes);
}

static void release_plainly(void *data, size_t bytes, void *user) {
    (void)bytes, (void)user;
    free(data);
}

TEST(a_callers_allocator_may_fail, ON_CPU | ON_TEST_DEVICE, 8) {
    static const char *const METHODS[] = {"rcm", "gray", "degree", "boba"};
    seed_random(_i);
    const model a = random_model(40, _i % 2 ? 55 : 40, 500, SPR_F64);
    const spr_matrix_view view = view_of(a, SPR_CSC, SPR_64_64, SPR_F64);
    int countdown;
    spr_context *context =
        context_like_here(0, (spr_allocator){allocate_until_zero, release_plainly, &countdown});
    double y[40];
    int failures = 0;
    for (countdown = 0; pipeline(context, view, METHODS[_i / 2], y) != SPR_OK;
         countdown = ++failures) {
        ck_assert_ptr_nonnull(strstr(error.message, "out of memory"));
        ck_assert_uint_eq(spr_context_bytes_in_use(context), 0);
    }
    ck_assert_int_gt(failures, 20);
    ck_assert_int_ge(countdown, 0);
    assert_pipeline_result(a, view, y);
}

static bool refuse(const char *stage, double fraction, void *user) {
    (void)stage, (void)fraction, (void)user;
    return false;
}

TEST(progress_can_cancel, EVERYWHERE, 1) {
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = refuse;
    spr_ordering *ordering;
    FAILS(SPR_ERROR_CANCELLED, "reordering",
          spr_reorder(generated("star5", 5, true), "rcm", NULL, &policy, &ordering, &error));
}
