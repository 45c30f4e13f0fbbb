/* A caller's kernels in a comparison. */
#include "support/model.h"
#include "support/own_layout.h"

#include <stdio.h>

typedef struct counters {
    int prepared;
    int released;
    spr_status outcome; /* of a preparation */
    bool skips_a_row;
} counters;

static spr_status prepare(const spr_matrix *matrix, void *user, void **state, spr_error *failure) {
    counters *self = user;
    ck_assert(*state == user && layout_view_of(matrix).parameters[RECORD_SPARE] == 2);
    snprintf(failure->message, sizeof failure->message, "not today");
    self->prepared += self->outcome == SPR_OK;
    return self->outcome;
}

static void release(void *state, void *user) {
    ((counters *)state)->released += state == user;
}

static spr_status multiply(const spr_matrix *matrix, const spr_array *x, spr_array *y, void *state,
                           spr_error *failure) {
    spr_layout_view a = SPR_LAYOUT_VIEW_INIT;
    const spr_status status = spr_matrix_get_layout_view(matrix, &a, failure);
    const int64_t *pairs = a.buffers[RECORD_PAIRS], columns = spr_array_get_view(x).cols;
    const double complex *values = a.buffers[RECORD_VALUES], *in = spr_array_get_view(x).data;
    double complex *out = spr_array_data(y);
    for (int64_t i = ((counters *)state)->skips_a_row; i < a.rows * columns; i++)
        out[i] = 0;
    for (int64_t k = 0; k < a.nnz * columns; k++)
        out[pairs[2 * (k / columns)] * columns + k % columns] +=
            values[k / columns] * in[pairs[2 * (k / columns) + 1] * columns + k % columns];
    return status;
}

static spr_own_kernel kernel_for(const char *name, counters *state) {
    return (spr_own_kernel){sizeof(spr_own_kernel),
                            name,
                            {record_layout(), {2}},
                            SPR_64_64,
                            SPR_CPU,
                            multiply,
                            prepare,
                            release,
                            state};
}

TEST(own_kernels_are_checked_and_timed, EVERYWHERE, 3) {
    seed_random(_i);
    counters states[] = {{0}, {.skips_a_row = true}, {.outcome = SPR_ERROR_EXTERNAL}};
    const spr_own_kernel right = kernel_for("right", &states[0]),
                         wrong = kernel_for("wrong", &states[1]),
                         unready = kernel_for("unready", &states[2]);
    spr_plan_options plan = SPR_PLAN_OPTIONS_INIT;
    plan.operation = (spr_operation)_i;
    plan.columns = 1 + _i;
    spr_compare_options options = {sizeof options,
                                   (const char *[]){"random"},
                                   1,
                                   1,
                                   (spr_order)(_i % 2),
                                   .plan = &plan,
                                   .kernels = (const spr_own_kernel *[]){&right, &wrong, &unready},
                                   .kernel_count = 3};
    const spr_matrix *a =
        matrix_of(random_model(50, 40, 300, SPR_COMPLEX_F64), SPR_CSR, SPR_32_32, SPR_COMPLEX_F64);
    spr_comparison *comparison;
    OK(spr_compare(a, &options, NULL, &comparison, &error));
    for (int rank = 0; rank < 2; rank++) {
        const spr_trial *trial = spr_comparison_trial(comparison, rank);
        const spr_kernel_trial *found = spr_comparison_kernel(comparison, trial, 0);
        ck_assert_msg(!found->failure, "%s", found->failure);
        ck_assert(!strcmp(found->kernel, "right") && found->relative_error == 0 &&
                  found->product_seconds > 0 && found->prepare_seconds > 0);
        ck_assert(trial == spr_comparison_baseline(comparison) ? found->payback_calls == 0
                                                               : found->payback_calls >= 1);
        found = spr_comparison_kernel(comparison, trial, 1);
        ck_assert(strstr(found->failure, "relative error") && found->product_seconds < 0);
        ck_assert_str_eq(spr_comparison_kernel(comparison, trial, 2)->failure, "not today");
        ck_assert_ptr_null(spr_comparison_kernel(comparison, trial, 3));
    }
    spr_comparison_free(comparison);
    states[2].outcome = SPR_ERROR_CANCELLED;
    FAILS(SPR_ERROR_CANCELLED, "kernel 'unready': not today",
          spr_compare(a, &options, NULL, &comparison, &error));
    for (int i = 0; i < COUNT(states); i++)
        ck_assert(states[i].released == states[i].prepared && (states[i].prepared > 0) == (i < 2));
}

TEST(a_kernel_without_its_device_is_listed_as_failed, ON_CPU, 1) {
    counters state = {0};
    spr_own_kernel kernel = kernel_for("mine", &state);
    kernel.device = SPR_CUDA;
    const spr_compare_options options = {sizeof options,
                                         (const char *[]){"none"},
                                         1,
                                         1,
                                         .kernels = (const spr_own_kernel *[]){&kernel},
                                         .kernel_count = 1};
    const spr_matrix *a = csr_of(MODEL(1, 1, {0, 0, 1}));
    spr_comparison *comparison;
    OK(spr_compare(a, &options, NULL, &comparison, &error));
    ck_assert_ptr_nonnull(
        strstr(spr_comparison_kernel(comparison, spr_comparison_baseline(comparison), 0)->failure,
               "needs a GPU"));
    spr_comparison_free(comparison);
    kernel.multiply = NULL;
    FAILS(SPR_ERROR_ARGUMENT, "multiply` is NULL",
          spr_compare(a, &options, NULL, &comparison, &error));
}
