#include "choose/trial.h"

#include "choose/measure.h"
#include "choose/own_kernel.h"
#include "formats/ordering.h"
#include "spreorder/analyze.h"
#include "spreorder/choose.h"

#include <stdlib.h>

/* A factorisation pivots on the diagonal, as `fill` assumes, only where at least this share of the
 * entries have a mirror image, and at most this share of the diagonal is missing. */
static const double LEAST_SYMMETRY = 0.5;
static const double MOST_MISSING_DIAGONAL = 0.1;

const char SPRI_GIVEN_METHOD[] = "given";

typedef spri_steps steps;

static spr_status reorder(void *user, spr_error *error) {
    steps *self = user;
    const spri_testbed *testbed = self->testbed;
    spr_ordering_free(self->ordering);
    if (self->method == SPRI_GIVEN_METHOD)
        return spr_ordering_copy(testbed->options.ordering, testbed->a->context, &self->ordering,
                                 error);
    spr_reorder_options options = testbed->reorder;
    options.products = &self->options;
    options.choice = NULL;
    return spr_reorder(testbed->a, self->method, &options, &testbed->policy, &self->ordering,
                       error);
}

static spr_status permute(void *user, spr_error *error) {
    steps *self = user;
    spr_matrix_free(self->permuted);
    return spr_matrix_permute(self->testbed->a, self->ordering, SPR_BOTH_SIDES, NULL,
                              &self->permuted, error);
}

static spr_status make_plan(void *user, spr_error *error) {
    steps *self = user;
    spr_plan_free(self->plan);
    self->options.order = self->order;
    return spr_plan_create(self->permuted, self->ordering, &self->options, NULL, &self->plan,
                           error);
}

static spr_status multiply(void *user, spr_error *error) {
    const steps *self = user;
    return spr_plan_multiply(self->plan, self->order, 1, self->x, 0, self->y, error);
}

static spr_status describe(const steps *self, spr_trial *trial, spr_error *error) {
    spr_matrix *b;
    const spr_matrix pattern = spri_pattern_of(self->permuted);
    SPRI_TRY(spri_matrix_move(&pattern, spri_host_of(pattern.context), &b, error));
    spr_features features = SPR_FEATURES_INIT;
    const uint64_t wanted = SPR_FEATURE_BAND | SPR_FEATURE_FILL |
                            (self->testbed->is_unsymmetric ? SPR_FEATURE_COLUMN_FILL : 0);
    spr_status status = spr_matrix_analyze(b, wanted, NULL, &features, error);
    trial->bandwidth = features.bandwidth;
    trial->profile = features.profile;
    trial->fill = features.fill;
    trial->column_fill = features.column_fill;
    const double longer = (double)spri_max(spri_max(b->rows, b->cols), 1);
    const double scale = fmin((double)self->testbed->options.heatmap_side / longer, 1);
    spr_array *heatmap = NULL;
    if (status == SPR_OK && scale > 0)
        status = spr_matrix_heatmap(b, NULL, spri_max(llround((double)b->rows * scale), 1),
                                    spri_max(llround((double)b->cols * scale), 1), NULL, &heatmap,
                                    error);
    trial->heatmap = heatmap;
    spr_matrix_free(b);
    return status;
}

static spr_status take_steps(steps *self, spr_trial *trial, spr_error *error) {
    SPRI_TRY(spri_time_step(self, reorder, &trial->reorder_seconds, error));
    SPRI_TRY(spri_time_step(self, permute, &trial->permute_seconds, error));
    SPRI_TRY(spri_time_step(self, make_plan, &trial->plan_seconds, error));
    SPRI_TRY(spri_time_product(self, &trial->product_seconds, &trial->relative_error, error));
    return describe(self, trial, error);
}

/* The same ordering under another plan. One that cannot be had, as when cuSPARSE is missing or
 * memory is short, leaves the trial good and gives -1. */
static double time_variant(const steps *ours, spr_kernel kernel, spr_order order) {
    steps variant = *ours;
    variant.options.kernel = kernel;
    variant.order = order;
    variant.plan = NULL;
    variant.x = variant.y = NULL;
    double seconds;
    double relative_error;
    if (make_plan(&variant, NULL) != SPR_OK ||
        spri_time_product(&variant, &seconds, &relative_error, NULL) != SPR_OK)
        seconds = -1;
    spr_array_free(variant.y);
    spr_array_free(variant.x);
    spr_plan_free(variant.plan);
    return seconds;
}

static void free_steps(steps *self) {
    if (!self)
        return;
    spr_array_free(self->y);
    spr_array_free(self->x);
    spr_plan_free(self->plan);
    spr_matrix_free(self->permuted);
    spr_ordering_free(self->ordering);
    free(self);
}

spr_status spri_run_trial(spri_testbed *testbed, spr_trial *trial, spri_kernel_result *kernels,
                          spr_error *error) {
    steps *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    *self = (steps){.testbed = testbed,
                    .method = trial->method,
                    .options = testbed->plan,
                    .order = testbed->options.order,
                    .context = testbed->a->context,
                    .multiply = multiply};
    self->options.already_permuted = true;
    self->options.order = self->order;
    spr_status status = take_steps(self, trial, error);
    if (!testbed->baseline) {
        testbed->baseline = self;
        testbed->baseline_seconds = trial->product_seconds;
    }
    if (status == SPR_OK && !spri_is_host(testbed->a->context))
        trial->cusparse_seconds = time_variant(self, SPR_KERNEL_CUSPARSE, self->order);
    if (status == SPR_OK)
        trial->original_order_seconds =
            self->order == SPR_ORIGINAL_ORDER || self == testbed->baseline
                ? trial->product_seconds
                : time_variant(self, self->options.kernel, SPR_ORIGINAL_ORDER);
    for (int i = 0; i < testbed->options.kernel_count && status == SPR_OK; i++)
        status = spri_try_kernel(self, &testbed->kernels[i], &kernels[i], error);
    if (self != testbed->baseline)
        free_steps(self);
    return status;
}

static spr_status create_x(spri_testbed *testbed, spr_error *error) {
    const spr_plan_options *plan = &testbed->plan;
    const int64_t length =
        plan->operation == SPR_NO_TRANSPOSE ? testbed->a->cols : testbed->a->rows;
    const spr_array_view shape = {plan->type, SPR_ROW_MAJOR, length, plan->columns, 0, NULL};
    spr_array *on_host;
    SPRI_TRY(spri_array_create(testbed->on_host->context, shape, &on_host, error));
    for (int64_t at = 0; at < length * plan->columns; at++)
        spri_store_value(plan->type, on_host->buffer.data, at,
                         (spr_complex){(double)(1 + at / plan->columns % 7), 0});
    const spr_status status = spr_array_copy(on_host, testbed->a->context, &testbed->x, error);
    spr_array_free(on_host);
    return status;
}

spr_status spri_open_testbed(spri_testbed *testbed, spr_error *error) {
    const spr_matrix *a = testbed->a;
    SPRI_TRY(spri_matrix_move(a, spri_host_of(a->context), &testbed->on_host, error));
    spr_features found = SPR_FEATURES_INIT;
    SPRI_TRY(spr_matrix_analyze(testbed->on_host, SPR_FEATURE_SYMMETRY | SPR_FEATURE_STRUCTURE,
                                NULL, &found, error));
    const bool lacks_diagonal =
        (double)found.missing_diagonal > MOST_MISSING_DIAGONAL * (double)a->rows;
    testbed->is_unsymmetric = found.pattern_symmetry < (lacks_diagonal ? 1 : LEAST_SYMMETRY);
    return create_x(testbed, error);
}

void spri_close_testbed(spri_testbed *testbed) {
    free_steps(testbed->baseline);
    spr_array_free(testbed->x);
    spr_matrix_free(testbed->on_host);
}
