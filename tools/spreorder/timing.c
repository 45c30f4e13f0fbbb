/* Timing a job's stages. */
#include "job.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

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
    job_confine(run);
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
