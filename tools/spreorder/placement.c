/* Where a job runs. */
#include "job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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
    job_confine(run);
    const spr_status status = work(run);
    if (status != SPR_ERROR_DEVICE_MEMORY || !is_automatic(run) ||
        run->settings.plan.kernel != SPR_KERNEL_TUNED)
        return status;
    job_note(run, "going on on the CPU: %s", run->error->message);
    job_drop_results(run);
    run->stage_count = stages_before;
    run->context = run->cpu;
    return work(run);
}
