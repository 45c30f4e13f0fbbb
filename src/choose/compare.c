/* Running a trial for each method, and ranking them. */
#include "choose/own_kernel.h"
#include "core/sized.h"
#include "formats/match.h"
#include "formats/ordering.h"
#include "multiply/plan.h"
#include "reorder/nodes.h"

#include <stdio.h>
#include <stdlib.h>

/* Timings closer than this count as equal. */
static const double NOISE = 0.03;

enum { MAX_TRIALS = 32 + SPR_MAX_OWN_METHODS };

struct spr_comparison {
    int count;
    spr_trial trials[MAX_TRIALS]; /* the baseline first */
    spr_error failures[MAX_TRIALS];
    const spr_trial *ranked[MAX_TRIALS];
    const spr_trial *recommended;
    int kernel_count;
    spri_kernel_result *kernels; /* for each trial in turn */
};

static spri_kernel_result *kernels_of(const spr_comparison *self, const spr_trial *trial) {
    return self->kernels + (trial - self->trials) * self->kernel_count;
}

static spr_trial unmeasured(const char *method) {
    return (spr_trial){method, NULL, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, NULL, -1, -1};
}

static void enter(spr_comparison *self, const char *method) {
    for (int i = 0; i < self->count; i++)
        if (strcmp(self->trials[i].method, method) == 0)
            return;
    self->trials[self->count++] = unmeasured(method);
}

static spr_status enter_methods(spr_comparison *self, const spr_compare_options *options,
                                spr_error *error) {
    enter(self, "none");
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    for (int i = 0; i < options->method_count; i++) {
        SPRI_REQUIRE(options->methods && options->methods[i], error);
        SPRI_TRY(spr_method_describe(options->methods[i], &facts, error));
        enter(self, facts.name);
    }
    for (int i = 0; options->method_count == 0 && spr_method_name(i); i++) {
        SPRI_TRY(spr_method_describe(spr_method_name(i), &facts, error));
        if (facts.is_compared)
            enter(self, facts.name);
    }
    if (options->ordering)
        self->trials[self->count++] = unmeasured(SPRI_GIVEN_METHOD);
    self->kernel_count = options->kernel_count;
    self->kernels =
        spri_new((size_t)self->count * (size_t)self->kernel_count * sizeof *self->kernels, error);
    return self->kernels ? SPR_OK : SPR_ERROR_MEMORY;
}

/* Shows a method's own progress as part of the whole. */
typedef struct overall {
    spri_progress outer;
    char stage[64];
    int done;
    int count;
} overall;

static bool tell_overall(const char *stage, double fraction, void *user) {
    (void)stage;
    const overall *self = user;
    return spri_progress_tell(self->outer, self->stage,
                              (self->done + fmax(fraction, 0)) / self->count, NULL) == SPR_OK;
}

static spr_status run_trials(spr_comparison *self, const spri_call *call, spri_testbed *testbed,
                             overall *progress) {
    *progress = (overall){.outer = call->progress, .count = self->count};
    testbed->policy = (spr_policy)SPR_POLICY_INIT;
    testbed->policy.contexts = call->policy.contexts;
    testbed->policy.context_count = call->policy.context_count;
    testbed->policy.progress = tell_overall;
    testbed->policy.progress_user = progress;
    for (int i = 0; i < self->count; i++, progress->done++) {
        spr_trial *trial = &self->trials[i];
        snprintf(progress->stage, sizeof progress->stage, "trying %s", trial->method);
        const spr_status status =
            spri_run_trial(testbed, trial, kernels_of(self, trial), &self->failures[i]);
        /* Of the default methods, one that the policy rules out is only listed as failed. */
        const bool is_barred = status == SPR_ERROR_NO_ROUTE && testbed->options.method_count > 0;
        if (status != SPR_OK && (i == 0 || status == SPR_ERROR_CANCELLED || is_barred))
            return spri_error_copy(call->error, &self->failures[i]);
        if (status != SPR_OK) {
            *trial = unmeasured(trial->method);
            trial->failure = self->failures[i].message;
        }
    }
    return SPR_OK;
}

static double setup_seconds(const spr_comparison *self, const spr_trial *trial) {
    return trial == self->trials ? 0 : trial->reorder_seconds + trial->permute_seconds;
}

/* The lower the better. */
static double score_of(const spr_comparison *self, const spr_trial *trial,
                       const spri_testbed *testbed) {
    if (trial->failure)
        return INFINITY;
    switch (testbed->options.rank_by) {
    case SPR_AIM_BANDWIDTH: return (double)trial->bandwidth;
    case SPR_AIM_PROFILE: return (double)trial->profile;
    case SPR_AIM_FILL: return (double)(testbed->is_unsymmetric ? trial->column_fill : trial->fill);
    default:
        return trial->product_seconds +
               (setup_seconds(self, trial) + trial->plan_seconds) / (double)testbed->plan.calls;
    }
}

static double payback_of(const spr_comparison *self, const spr_trial *trial, double before,
                         double after) {
    if (trial == self->trials)
        return 0;
    return before - after > NOISE * before ? ceil(setup_seconds(self, trial) / (before - after))
                                           : INFINITY;
}

static void find_paybacks(const spr_comparison *self, spr_trial *trial) {
    trial->payback_calls =
        payback_of(self, trial, self->trials[0].product_seconds, trial->product_seconds);
    for (int i = 0; i < self->kernel_count; i++) {
        const spr_kernel_trial *before = &self->kernels[i].trial;
        spr_kernel_trial *after = &kernels_of(self, trial)[i].trial;
        if (!before->failure && !after->failure)
            after->payback_calls =
                payback_of(self, trial, before->product_seconds, after->product_seconds);
    }
}

static void rank_trials(spr_comparison *self, const spri_testbed *testbed) {
    for (int i = 0; i < self->count; i++) {
        spr_trial *trial = &self->trials[i];
        if (!trial->failure)
            find_paybacks(self, trial);
        int at = i;
        for (; at > 0 &&
               score_of(self, self->ranked[at - 1], testbed) > score_of(self, trial, testbed);
             at--)
            self->ranked[at] = self->ranked[at - 1];
        self->ranked[at] = trial;
    }
}

static const spr_trial *recommend(const spr_comparison *self, const spri_testbed *testbed) {
    const bool for_products = testbed->options.rank_by == SPR_AIM_PRODUCT;
    const double good_enough =
        score_of(self, self->ranked[0], testbed) / (for_products ? 1 - NOISE : 1);
    const spr_trial *best = NULL;
    for (int i = 0; i < self->count; i++) {
        const spr_trial *trial = self->ranked[i];
        const bool is_repaid = !for_products || trial->payback_calls <= (double)testbed->plan.calls;
        if (is_repaid && score_of(self, trial, testbed) <= good_enough &&
            (!best || setup_seconds(self, trial) < setup_seconds(self, best)))
            best = trial;
    }
    return best ? best : self->trials;
}

static spr_status read_options(const spr_matrix *matrix, const spr_compare_options *given,
                               spri_testbed *testbed, spr_error *error) {
    spr_compare_options *options = &testbed->options;
    SPRI_TRY(spri_take_options(options, given, "spr_compare_options", error));
    if (options->method_count < 0 || options->repeat < 0 || options->heatmap_side < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a comparison's counts and sizes cannot be negative");
    if ((unsigned)options->rank_by > SPR_AIM_FILL)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a comparison ranks by products, bandwidth, profile or fill");
    if (options->ordering)
        SPRI_TRY(spri_check_ordering_fits(matrix, options->ordering, SPR_BOTH_SIDES, error));
    SPRI_TRY(spri_check_order(options->order, error));
    SPRI_TRY(spri_read_kernels(testbed, error));
    SPRI_TRY(spri_take_options(&testbed->reorder, options->reorder, "spr_reorder_options", error));
    if (matrix->layout == SPR_BSR && testbed->reorder.block_size == 0) {
        const int64_t size = spri_node_size_of(matrix);
        testbed->reorder.block_size =
            matrix->rows % size == 0 && matrix->cols % size == 0 ? size : 1;
    }
    return spri_resolve_plan_options(matrix, options->plan, &testbed->plan, error);
}

spr_status spr_compare(const spr_matrix *matrix, const spr_compare_options *options,
                       const spr_policy *policy, spr_comparison **comparison, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(comparison, error);
    SPRI_REQUIRE(matrix, error);
    spri_testbed testbed = {.options = SPR_COMPARE_OPTIONS_INIT,
                            .reorder = SPR_REORDER_OPTIONS_INIT};
    spri_call call;
    SPRI_TRY(read_options(matrix, options, &testbed, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    spr_comparison *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    spr_matrix *a = NULL;
    overall progress;
    spr_status status = enter_methods(self, &testbed.options, error);
    if (status == SPR_OK)
        status = spri_match(
            &call, matrix, (spri_implementations){"comparing", SPRI_TAKES_CSR, SPRI_TAKES_CSR}, &a);
    testbed.a = a;
    if (status == SPR_OK)
        status = spri_open_testbed(&testbed, error);
    if (status == SPR_OK)
        status = run_trials(self, &call, &testbed, &progress);
    if (status == SPR_OK) {
        rank_trials(self, &testbed);
        self->recommended = recommend(self, &testbed);
        *comparison = self;
    } else {
        spr_comparison_free(self);
    }
    spri_close_testbed(&testbed);
    spr_matrix_free(a);
    return status;
}

void spr_comparison_free(spr_comparison *comparison) {
    for (int i = 0; comparison && i < comparison->count; i++)
        spr_array_free((spr_array *)comparison->trials[i].heatmap);
    free(comparison ? comparison->kernels : NULL);
    free(comparison);
}

const spr_trial *spr_comparison_trial(const spr_comparison *comparison, int rank) {
    return comparison && rank >= 0 && rank < comparison->count ? comparison->ranked[rank] : NULL;
}

const spr_trial *spr_comparison_baseline(const spr_comparison *comparison) {
    return comparison ? comparison->trials : NULL;
}

const spr_kernel_trial *spr_comparison_kernel(const spr_comparison *comparison,
                                              const spr_trial *trial, int index) {
    for (int i = 0; comparison && i < comparison->count; i++)
        if (trial == &comparison->trials[i] && !trial->failure && index >= 0 &&
            index < comparison->kernel_count)
            return &kernels_of(comparison, trial)[index].trial;
    return NULL;
}

const spr_trial *spr_comparison_recommended(const spr_comparison *comparison) {
    return comparison ? comparison->recommended : NULL;
}
