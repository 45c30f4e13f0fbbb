#include "choose/own_kernel.h"

#include "core/sized.h"
#include "formats/match.h"

#include <stdio.h>

typedef struct attempt {
    spri_steps steps; /* first, so that a step's argument leads to the rest */
    const spr_own_kernel *kernel;
    spr_matrix *matrix;
    bool is_prepared;
    void *state;
} attempt;

static spr_status read_kernel(const spr_own_kernel *given, spr_own_kernel *kernel,
                              spr_error *error) {
    SPRI_REQUIRE(given, error);
    *kernel = (spr_own_kernel)SPR_OWN_KERNEL_INIT;
    SPRI_TRY(spri_take_options(kernel, given, "spr_own_kernel", error));
    SPRI_REQUIRE(kernel->name, error);
    SPRI_REQUIRE(kernel->multiply, error);
    SPRI_TRY(spri_check_name("a kernel", kernel->name, error));
    if ((unsigned)kernel->device > SPR_CUDA || (unsigned)kernel->widths > SPR_64_64)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "kernel '%s' has an unknown device or widths",
                         kernel->name);
    return spri_check_layout(kernel->target.layout, error);
}

spr_status spri_read_kernels(spri_testbed *testbed, spr_error *error) {
    const spr_compare_options *options = &testbed->options;
    if (options->kernel_count < 0 || options->kernel_count > SPR_MAX_OWN_KERNELS ||
        (options->kernel_count > 0 && !options->kernels))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a comparison takes a list of 0 to %d kernels; its count is %d",
                         SPR_MAX_OWN_KERNELS, options->kernel_count);
    for (int i = 0; i < options->kernel_count; i++)
        SPRI_TRY(read_kernel(options->kernels[i], &testbed->kernels[i], error));
    return SPR_OK;
}

/* The comparison's own context if it is of that kind, or else the first other that is allowed. */
static spr_context *context_for(const spri_testbed *testbed, spr_device_kind device) {
    const spr_policy *policy = &testbed->policy;
    const bool wants_host = device == SPR_CPU;
    if (spri_is_host(testbed->a->context) == wants_host)
        return testbed->a->context;
    for (int i = 0; i < policy->context_count; i++)
        if (spri_is_host(spri_context_or_default(policy->contexts[i])) == wants_host)
            return spri_context_or_default(policy->contexts[i]);
    return wants_host && policy->context_count == 0 ? spri_host_of(testbed->a->context) : NULL;
}

static void unprepare(attempt *self) {
    if (self->is_prepared && self->kernel->release) {
        spr_context_synchronize(self->steps.context, NULL);
        self->kernel->release(self->state, self->kernel->user);
    }
    self->is_prepared = false;
    spr_matrix_free(self->matrix);
    self->matrix = NULL;
}

/* The conversion may run on the host, as a caller's often has to. */
static spr_status convert(attempt *self, spr_error *error) {
    const spri_steps *steps = &self->steps;
    const spr_operation operation = steps->options.operation;
    const spr_matrix op_a =
        operation == SPR_NO_TRANSPOSE ? *steps->permuted : spri_flipped(steps->permuted);
    spr_policy policy = SPR_POLICY_INIT;
    policy.contexts = (spr_context *[]){steps->context, op_a.context, spri_host_of(op_a.context)};
    policy.context_count = 3;
    spr_matrix *typed;
    SPRI_TRY(spri_matrix_cast(&op_a, steps->options.type, self->kernel->widths,
                              operation == SPR_CONJUGATE_TRANSPOSE, &typed, error));
    const spr_status status = spr_matrix_convert_to(typed, self->kernel->target, steps->context,
                                                    &policy, &self->matrix, error);
    spr_matrix_free(typed);
    if (status == SPR_OK && self->kernel->widths && self->matrix->widths != self->kernel->widths)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "the matrix needs other widths in %s",
                         spr_layout_name(self->matrix->layout));
    return status;
}

static spr_status prepare(void *user, spr_error *error) {
    attempt *self = user;
    const spr_own_kernel *kernel = self->kernel;
    unprepare(self);
    SPRI_TRY(convert(self, error));
    self->state = kernel->user;
    if (kernel->prepare)
        SPRI_TRY(kernel->prepare(self->matrix, kernel->user, &self->state, error));
    self->is_prepared = kernel->prepare != NULL;
    return spr_context_synchronize(self->steps.context, error);
}

static spr_status multiply(void *user, spr_error *error) {
    const attempt *self = user;
    return self->kernel->multiply(self->matrix, self->steps.x, self->steps.y, self->state, error);
}

static spr_status measure(attempt *self, spr_kernel_trial *trial, spr_error *error) {
    if (!self->steps.context)
        return SPRI_FAIL(error, SPR_ERROR_NO_ROUTE, "it needs a %s, and the policy allows none",
                         self->kernel->device == SPR_CPU ? "CPU" : "GPU");
    SPRI_TRY(spri_time_step(&self->steps, prepare, &trial->prepare_seconds, error));
    return spri_time_product(&self->steps, &trial->product_seconds, &trial->relative_error, error);
}

spr_status spri_try_kernel(const spri_steps *ours, const spr_own_kernel *kernel,
                           spri_kernel_result *result, spr_error *error) {
    attempt self = {{ours->testbed, ours->method, ours->options, SPR_PERMUTED_ORDER,
                     context_for(ours->testbed, kernel->device), multiply, .is_callers = true,
                     .ordering = ours->ordering, .permuted = ours->permuted},
                    .kernel = kernel};
    snprintf(result->name, sizeof result->name, "%s", kernel->name);
    result->failure = (spr_error){.message = "it failed, and gave no reason"};
    result->trial = (spr_kernel_trial){result->name, NULL, -1, -1, -1, -1};
    const spr_status status = measure(&self, &result->trial, &result->failure);
    unprepare(&self);
    spr_array_free(self.steps.y);
    spr_array_free(self.steps.x);
    if (status != SPR_OK)
        result->trial = (spr_kernel_trial){result->name, result->failure.message, -1, -1, -1, -1};
    if (status == SPR_ERROR_CANCELLED)
        return SPRI_FAIL(error, status, "kernel '%s': %.900s", kernel->name,
                         result->failure.message);
    return SPR_OK;
}
