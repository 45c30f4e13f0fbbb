#include "job.h"

#include "memory.h"
#include "signals.h"
#include "terminal.h"

#include <stdarg.h>
#include <stdlib.h>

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
    TRY(report_begin(&run->report, run->settings.json, run->error));
    TRY(spr_staging_create(&run->staging, run->error));
    return spr_metadata_create(&run->metadata, run->error);
}

void job_confine(const job *run) {
    if (run->settings.host_mebibytes == 0)
        confine_allocations(spr_context_threads(run->cpu));
}

void job_drop_results(job *run) {
    results *made = &run->results;
    free(made->history);
    spr_solver_free(made->solver);
    spr_comparison_free(made->comparison);
    spr_array_free(made->y);
    spr_array_free(made->permuted_x);
    spr_array_free(made->x);
    spr_plan_free(made->plan);
    spr_matrix_free(made->product);
    spr_names_free(made->column_names);
    spr_names_free(made->row_names);
    spr_matrix_free(made->permuted);
    spr_ordering_free(made->ordering);
    spr_matrix_free(made->placed);
    *made = (results){0};
}

void job_forget_input(job *run) {
    job_drop_results(run);
    spr_ordering_free(run->given);
    spr_array_free(run->hints[0]);
    spr_array_free(run->hints[1]);
    spr_array_free(run->guess);
    spr_matrix_free(run->factor);
    spr_array_free(run->array);
    spr_matrix_free(run->matrix);
    spr_names_free(run->names);
    run->names = NULL;
    run->stage_count = 0;
    run->given = NULL;
    run->hints[0] = run->hints[1] = run->guess = run->array = NULL;
    run->matrix = run->factor = NULL;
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
    spr_staging_free(run->staging);
    signals_set_writing(false);
    spr_metadata_free(run->metadata);
    spr_route_free(run->policy.route);
    spr_context_free(run->gpu);
    spr_context_free(run->cpu);
}

void job_note(const job *run, const char *format, ...) {
    if (run->settings.quiet)
        return;
    char note[2 * sizeof run->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    terminal_say(note);
}
