#include "commands.h"

static spr_status convert(job *run) {
    const char *output = run->settings.operands[1];
    TRY(job_choose_device(run, false));
    TRY(job_read_either(run, run->settings.operands[0]));
    if (run->array) {
        TRY(job_write_array(run, run->array, output));
    } else {
        TRY(job_transfer(run));
        TRY(job_write_matrix(run, run->results.placed, output));
    }
    job_report_shape(run, run->matrix);
    job_report_seconds(run);
    return SPR_OK;
}

const command convert_command = {.name = "convert",
                                 .usage = "A OUT",
                                 .summary = "Changes a file's format",
                                 .example = "edges.csv graph.npz --base 1 --symmetrize",
                                 .operands = 2,
                                 .flag_sets = FLAGS_READ | FLAGS_WRITE,
                                 .run = convert};
