#include "choose/trial.h"

#include "core/timing.h"
#include "formats/ordering.h"
#include "spreorder/analyze.h"
#include "spreorder/choose.h"

#include <stdlib.h>

enum { USUAL_RUNS = 7, MAX_RUNS = 999, BATCHES_IN_A_SAMPLE = 4, MAX_BATCH = 1000 };
static const double QUICK_SECONDS = 0.3;      /* what the usual runs of a step may take */
static const double SLOW_SECONDS = 0.9;       /* a step this long gains little from a warm cache */
static const double BATCH_SECONDS = 5e-4;     /* products are timed in batches this long */
static const double SHORTEST_SECONDS = 1e-12; /* keeps a ratio of two times finite */

/* A factorisation pivots on the diagonal, as `fill` assumes, only where at least this share of the
 * entries have a mirror image, and at most this share of the diagonal is missing. */
static const double LEAST_SYMMETRY = 0.5;
static const double MOST_MISSING_DIAGONAL = 0.1;

const char SPRI_GIVEN_METHOD[] = "given";

/* A step replaces what its last run made. */
typedef struct spri_steps {
    const spri_testbed *testbed;
    const char *method;
    spr_plan_options options;
    spr_order order;
    int batch;
    spr_ordering *ordering;
    spr_matrix *permuted;
    spr_plan *plan;
    spr_array *x;
    spr_array *y;
} steps;

static spr_status reorder(void *user, spr_error *error) {
    steps *self = user;
    const spri_testbed *testbed = self->testbed;
    spr_ordering_free(self->ordering);
    if (self->method == SPRI_GIVEN_METHOD)
        return spr_ordering_copy(testbed->options.ordering, testbed->a->context, &self->ordering,
                                 error);
    return spr_reorder_for_products(testbed->a, self->method, testbed->options.reorder,
                                    testbed->options.order, &self->options, &testbed->policy,
                                    &self->ordering, NULL, error);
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
    self->ordering->serves_original_order = self->order == SPR_ORIGINAL_ORDER;
    return spr_plan_create(self->permuted, self->ordering, &self->options, NULL, &self->plan,
                           error);
}

static spr_status multiply(void *user, spr_error *error) {
    const steps *self = user;
    for (int i = 0; i < self->batch; i++)
        SPRI_TRY(spr_plan_multiply(self->plan, self->order, 1, self->x, 0, self->y, error));
    return SPR_OK;
}

/* How often to repeat a step whose first run took `seconds`. */
static int usual_runs(double seconds) {
    if (seconds >= SLOW_SECONDS)
        return 0;
    return (int)fmax(fmin(QUICK_SECONDS / seconds, USUAL_RUNS), 1);
}

static spr_status time_step(steps *self, spr_work_fn step, double *seconds, spr_error *error) {
    spr_context *host = spri_host_of(self->testbed->a->context);
    SPRI_TRY(spr_context_time(host, step, self, seconds, error));
    int runs = (int)spri_min(self->testbed->options.repeat, MAX_RUNS);
    if (runs == 0)
        runs = usual_runs(*seconds);
    return runs > 0 ? spr_context_time_median(host, step, self, runs, seconds, error) : SPR_OK;
}

/* Of one product, in the quickest of a few batches: a cold cache or another process only ever adds
 * time. */
static spr_status time_batch(steps *self, double *seconds, spr_error *error) {
    *seconds = INFINITY;
    for (int i = 0; i < BATCHES_IN_A_SAMPLE; i++) {
        double taken;
        SPRI_TRY(spr_context_time(self->testbed->a->context, multiply, self, &taken, error));
        *seconds = fmin(*seconds, fmax(taken / self->batch, SHORTEST_SECONDS));
    }
    return SPR_OK;
}

/* A machine's speed drifts by more than many orderings gain. So batches alternate with the
 * baseline's, and the result is the baseline's time by the median of their ratios. */
static spr_status time_batches(steps *self, double *seconds, spr_error *error) {
    const spri_testbed *testbed = self->testbed;
    const int runs =
        testbed->options.repeat ? (int)spri_min(testbed->options.repeat, MAX_RUNS) : USUAL_RUNS;
    /* All batches have one size, so that a batch's own cost weighs on each alike. */
    self->batch = testbed->baseline ? testbed->baseline->batch : 1;
    if (!testbed->baseline) {
        SPRI_TRY(time_batch(self, seconds, error));
        self->batch = (int)fmin(ceil(BATCH_SECONDS / *seconds), MAX_BATCH);
    }
    double samples[MAX_RUNS];
    for (int run = 0; run < runs; run++) {
        SPRI_TRY(time_batch(self, &samples[run], error));
        if (testbed->baseline) {
            SPRI_TRY(time_batch(testbed->baseline, seconds, error));
            samples[run] *= testbed->baseline_seconds / *seconds;
        }
    }
    *seconds = spri_median(samples, runs);
    return SPR_OK;
}

/* Starts y as NaN, so that a row left unwritten shows. */
static spr_status poison_y(steps *self, spr_error *error) {
    const spr_array_view shape = {self->options.type,
                                  SPR_ROW_MAJOR,
                                  self->options.operation == SPR_NO_TRANSPOSE
                                      ? self->testbed->a->rows
                                      : self->testbed->a->cols,
                                  self->options.columns,
                                  0,
                                  NULL};
    spr_array *on_host;
    SPRI_TRY(spri_array_create(spri_host_of(self->testbed->a->context), shape, &on_host, error));
    memset(on_host->buffer.data, 0xff, spri_array_span(on_host));
    spr_array_free(self->y);
    const spr_status status = spr_array_copy(on_host, self->testbed->a->context, &self->y, error);
    spr_array_free(on_host);
    return status;
}

/* Fails if y is further off than rounding explains. */
static spr_status check_y(const steps *self, double *relative_error, spr_error *error) {
    const spr_operation operation = self->options.operation;
    spr_array *y = NULL;
    if (self->order != SPR_ORIGINAL_ORDER)
        SPRI_TRY(spr_array_unpermute(self->y, self->ordering,
                                     operation == SPR_NO_TRANSPOSE ? SPR_ROWS : SPR_COLUMNS, &y,
                                     error));
    spr_product_check check = SPR_PRODUCT_CHECK_INIT;
    const spr_status status = spr_check_product(self->testbed->on_host, operation, self->testbed->x,
                                                y ? y : self->y, &check, error);
    spr_array_free(y);
    SPRI_TRY(status);
    *relative_error = check.relative_error;
    if (check.relative_error <= (spri_is_single(self->y->type) ? 1e-3 : 1e-10))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_RANGE, "the product in %s has a relative error of %.2g",
                     spr_type_name(self->y->type), check.relative_error);
}

static spr_status time_product(steps *self, double *seconds, double *relative_error,
                               spr_error *error) {
    const spri_testbed *testbed = self->testbed;
    const spr_side x_side = self->options.operation == SPR_NO_TRANSPOSE ? SPR_COLUMNS : SPR_ROWS;
    SPRI_TRY(self->order == SPR_ORIGINAL_ORDER
                 ? spr_array_copy(testbed->x, testbed->a->context, &self->x, error)
                 : spr_array_permute(testbed->x, self->ordering, x_side, &self->x, error));
    SPRI_TRY(poison_y(self, error));
    SPRI_TRY(time_batches(self, seconds, error));
    return check_y(self, relative_error, error);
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
    SPRI_TRY(time_step(self, reorder, &trial->reorder_seconds, error));
    SPRI_TRY(time_step(self, permute, &trial->permute_seconds, error));
    SPRI_TRY(time_step(self, make_plan, &trial->plan_seconds, error));
    SPRI_TRY(time_product(self, &trial->product_seconds, &trial->relative_error, error));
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
        time_product(&variant, &seconds, &relative_error, NULL) != SPR_OK)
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

spr_status spri_run_trial(spri_testbed *testbed, spr_trial *trial, spr_error *error) {
    steps *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    *self = (steps){.testbed = testbed,
                    .method = trial->method,
                    .options = testbed->plan,
                    .order = testbed->options.order};
    self->options.already_permuted = true;
    const spr_status status = take_steps(self, trial, error);
    if (!testbed->baseline) {
        testbed->baseline = self;
        testbed->baseline_seconds = trial->product_seconds;
    }
    if (status == SPR_OK && spr_context_kind(testbed->a->context) == SPR_CUDA)
        trial->cusparse_seconds = time_variant(self, SPR_KERNEL_CUSPARSE, self->order);
    if (status == SPR_OK)
        trial->original_order_seconds =
            self->order == SPR_ORIGINAL_ORDER || self == testbed->baseline
                ? trial->product_seconds
                : time_variant(self, self->options.kernel, SPR_ORIGINAL_ORDER);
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
