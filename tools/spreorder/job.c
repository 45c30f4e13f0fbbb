#include "job.h"

#include "memory.h"
#include "terminal.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

spr_status job_begin(job *run) {
    terminal_begin(!run->settings.quiet);
    spr_cpu_options options = SPR_CPU_OPTIONS_INIT;
    options.threads = run->settings.threads;
    const int64_t mebibytes = run->settings.host_mebibytes;
    options.memory_limit = mebibytes == 0          ? usable_memory()
                           : mebibytes < INT32_MAX ? (size_t)mebibytes << 20
                                                   : 0;
    TRY(spr_context_create_cpu(&options, &run->cpu, run->error));
    run->context = run->cpu;
    run->policy = (spr_policy)SPR_POLICY_INIT;
    run->policy.progress = terminal_progress;
    if (run->settings.explain)
        TRY(spr_route_create(false, &run->policy.route, run->error));
    if (!report_begin(&run->report, run->settings.json))
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
    return spr_metadata_create(&run->metadata, run->error);
}

static void drop_results(results *made) {
    spr_solver_free(made->solver);
    spr_comparison_free(made->comparison);
    spr_array_free(made->y);
    spr_array_free(made->permuted_x);
    spr_array_free(made->x);
    spr_plan_free(made->plan);
    spr_matrix_free(made->permuted);
    spr_ordering_free(made->ordering);
    spr_matrix_free(made->placed);
    *made = (results){0};
}

void job_forget_input(job *run) {
    drop_results(&run->results);
    spr_array_free(run->array);
    spr_matrix_free(run->matrix);
    run->array = NULL;
    run->matrix = NULL;
    run->context = run->gpu ? run->gpu : run->cpu;
}

static void explain(const spr_route *route) {
    if (spr_route_length(route) == 0)
        fputs("route: no conversions\n", stderr);
    for (int i = 0; i < spr_route_length(route); i++) {
        const spr_route_step step = spr_route_get_step(route, i);
        fprintf(stderr, "route: %s on %s -> %s on %s\n", spr_layout_name(step.from_layout),
                spr_context_name(step.from_context), spr_layout_name(step.to_layout),
                spr_context_name(step.to_context));
    }
}

void job_end(job *run) {
    terminal_clear_bar();
    if (run->policy.route)
        explain(run->policy.route);
    job_forget_input(run);
    spr_metadata_free(run->metadata);
    spr_route_free(run->policy.route);
    spr_context_free(run->gpu);
    spr_context_free(run->cpu);
}

void job_note(const job *run, const char *format, ...) {
    if (run->settings.quiet)
        return;
    terminal_clear_bar();
    va_list arguments;
    va_start(arguments, format);
    fputs("spreorder: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static bool is_automatic(const job *run) {
    return strcmp(run->settings.device, "auto") == 0;
}

static bool parse_cuda(const char *name, int *device) {
    if (strcmp(name, "cuda") == 0)
        return true;
    if (strncmp(name, "cuda:", 5) != 0 || name[5] < '0' || name[5] > '9')
        return false;
    char *end;
    const long number = strtol(name + 5, &end, 10);
    *device = (int)number;
    return !*end && number <= INT_MAX;
}

spr_status job_choose_device(job *run, bool gpu_helps) {
    const settings *chosen = &run->settings;
    spr_cuda_options options = SPR_CUDA_OPTIONS_INIT;
    options.host = run->cpu;
    if (chosen->device_mebibytes < INT32_MAX)
        options.memory_limit = (size_t)chosen->device_mebibytes << 20;
    if (strcmp(chosen->device, "cpu") == 0 || (is_automatic(run) && !gpu_helps))
        return SPR_OK;
    if (!is_automatic(run) && !parse_cuda(chosen->device, &options.device))
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "--device takes auto, cpu or cuda[:N], not '%s'", chosen->device);
    const spr_status status = spr_context_create_cuda(&options, &run->gpu, run->error);
    if (status == SPR_OK)
        run->context = run->gpu;
    else if (is_automatic(run) && chosen->plan.kernel == SPR_KERNEL_TUNED)
        job_note(run, "running on the CPU: %s", run->error->message);
    else
        return status;
    return SPR_OK;
}

spr_status job_compute(job *run, job_step work) {
    const int stages_before = run->stage_count;
    const spr_status status = work(run);
    if (status != SPR_ERROR_DEVICE_MEMORY || !is_automatic(run) ||
        run->settings.plan.kernel != SPR_KERNEL_TUNED)
        return status;
    job_note(run, "going on on the CPU: %s", run->error->message);
    drop_results(&run->results);
    run->stage_count = stages_before;
    run->context = run->cpu;
    return work(run);
}

void job_add_seconds(job *run, const char *name, double seconds) {
    int at = 0;
    while (at < run->stage_count && strcmp(run->stages[at].name, name) != 0)
        at++;
    if (at == run->stage_count)
        run->stages[run->stage_count++] = (stage_time){name, 0};
    run->stages[at].seconds += seconds;
}

void job_report_seconds(job *run) {
    report_open(&run->report, "seconds", '{');
    for (int i = 0; i < run->stage_count; i++)
        report_real(&run->report, run->stages[i].name, run->stages[i].seconds, 3);
    report_close(&run->report, '}');
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static spr_status time_once(job *run, job_step step, spr_work_fn work, double *seconds) {
    if (!step)
        return spr_context_time(run->context, work, run, seconds, run->error);
    const double start = seconds_now();
    const spr_status status = step(run);
    *seconds = seconds_now() - start;
    return status;
}

static spr_status time_stage(job *run, const char *name, job_step step, spr_work_fn work) {
    const int count = run->settings.repeat > 0 ? run->settings.repeat : work != NULL;
    double *seconds = calloc((size_t)count + 1, sizeof *seconds);
    if (!seconds)
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
    spr_status status = time_once(run, step, work, seconds);
    spr_route *route = run->policy.route;
    run->policy.route = NULL; /* the repeats take the same route */
    for (int i = 0; i < count && status == SPR_OK; i++)
        status = time_once(run, step, work, &seconds[i]);
    run->policy.route = route;
    qsort(seconds, (size_t)count, sizeof *seconds, compare_seconds);
    job_add_seconds(run, name, (seconds[(count - 1) / 2] + seconds[count / 2]) / 2);
    free(seconds);
    return status;
}

spr_status job_stage(job *run, const char *name, job_step step) {
    return time_stage(run, name, step, NULL);
}

spr_status job_queued_stage(job *run, const char *name, spr_work_fn work) {
    return time_stage(run, name, NULL, work);
}

static spr_status transfer(job *run) {
    spr_matrix_free(run->results.placed);
    return spr_matrix_convert(run->matrix, SPR_CSR, run->context, &run->policy,
                              &run->results.placed, run->error);
}

spr_status job_transfer(job *run) {
    return run->context == run->cpu ? transfer(run) : job_stage(run, "transfer", transfer);
}

static spr_status reorder(job *run) {
    const settings *chosen = &run->settings;
    results *made = &run->results;
    spr_ordering_free(made->ordering);
    made->choice = (spr_choice){sizeof made->choice, chosen->method, ""};
    if (strcmp(chosen->method, "auto") == 0 && chosen->reorder.side == SPR_BOTH_SIDES)
        return spr_choose_ordering(made->placed, chosen->order, &chosen->plan, &run->policy,
                                   &made->ordering, &made->choice, run->error);
    return spr_reorder(made->placed, chosen->method, &chosen->reorder, &run->policy,
                       &made->ordering, run->error);
}

void job_report_method(job *run) {
    const spr_choice *choice = &run->results.choice;
    report_text(&run->report, "method", choice->method);
    if (choice->reason[0])
        report_text(&run->report, "reason", choice->reason);
}

spr_status job_reorder(job *run) {
    return job_stage(run, "reorder", reorder);
}

static spr_status permute(job *run) {
    spr_matrix_free(run->results.permuted);
    return spr_matrix_permute(run->results.placed, run->results.ordering, SPR_BOTH_SIDES,
                              &run->policy, &run->results.permuted, run->error);
}

spr_status job_permute(job *run) {
    return job_stage(run, "permute", permute);
}
