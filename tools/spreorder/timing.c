/* Timing a job's stages. */
#include "job.h"

#include <string.h>

static void add_seconds(job *run, const char *name, double seconds) {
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
    report_close(&run->report);
    run->stage_count = 0;
}

/* The time of a first run, or with `repeat` the median of that many more. */
static spr_status time_stage(job *run, const char *name, spr_context *clock, spr_work_fn work,
                             void *user, int repeat) {
    double seconds = 0;
    TRY(spr_context_time(clock, work, user, &seconds, run->error));
    spr_route *route = run->policy.route;
    run->policy.route = NULL; /* the repeats take the same route */
    const spr_status status =
        repeat > 0 ? spr_context_time_median(clock, work, user, repeat, &seconds, run->error)
                   : SPR_OK;
    run->policy.route = route;
    add_seconds(run, name, seconds);
    return status;
}

spr_status job_time(job *run, const char *name, spr_work_fn work, void *user) {
    return time_stage(run, name, run->cpu, work, user, 0);
}

typedef struct bound_step {
    job *run;
    job_step step;
} bound_step;

static spr_status take_step(void *user, spr_error *error) {
    (void)error; /* it is the job's */
    const bound_step *bound = user;
    return bound->step(bound->run);
}

spr_status job_stage(job *run, const char *name, job_step step) {
    job_confine(run);
    return time_stage(run, name, run->cpu, take_step, &(bound_step){run, step},
                      run->settings.repeat);
}

spr_status job_queued_stage(job *run, const char *name, spr_work_fn work) {
    job_confine(run);
    return time_stage(run, name, run->context, work, run,
                      run->settings.repeat > 0 ? run->settings.repeat : 1);
}
