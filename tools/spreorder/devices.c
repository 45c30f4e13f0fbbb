#include "commands.h"

static spr_status report_gpu(job *run, int device) {
    spr_device_info info = SPR_DEVICE_INFO_INIT;
    TRY(spr_cuda_device_info(device, &info, run->error));
    report *out = &run->report;
    char text[32];
    report_open(out, NULL, '{');
    snprintf(text, sizeof text, "cuda:%d", device);
    report_text(out, "device", text);
    report_text(out, "name", info.name);
    snprintf(text, sizeof text, "%d.%d", info.capability_major, info.capability_minor);
    report_text(out, "capability", text);
    report_count(out, "multiprocessors", info.multiprocessors);
    report_count(out, "memory_bytes", (int64_t)info.memory_bytes);
    report_count(out, "cache_bytes", (int64_t)info.cache_bytes);
    report_close(out);
    return SPR_OK;
}

static spr_status devices(job *run) {
    report *out = &run->report;
    report_open(out, "cpu", '{');
    report_count(out, "threads", spr_context_threads(run->cpu));
    report_close(out);
    int count;
    spr_error absence;
    const bool found = spr_cuda_device_count(&count, &absence) == SPR_OK;
    if (found || run->settings.json) {
        report_open(out, "gpus", '[');
        for (int device = 0; device < count; device++)
            TRY(report_gpu(run, device));
        report_close(out);
    }
    if (!found)
        report_text(out, "no_gpu_because", absence.message);
    return SPR_OK;
}

const command devices_command = {.name = "devices",
                                 .usage = "",
                                 .summary = "Lists the CPU and the GPUs, or why there is no GPU",
                                 .example = "--json",
                                 .run = devices};
