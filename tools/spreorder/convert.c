#include "commands.h"

static spr_status convert(job *run) {
    const char *output = run->settings.output;
    TRY(job_choose_device(run, false));
    TRY(job_read_either(run, run->settings.operands[0]));
    if (run->array) {
        TRY(job_write_array(run, run->array, output));
    } else {
        TRY(job_transfer(run));
        TRY(job_write_matrix(run, run->results.placed, output));
    }
    job_report_shape(run, run->matrix);
    return SPR_OK;
}

const command convert_command = {.name = "convert",
                                 .usage = "A OUT",
                                 .summary = "Changes a file's format",
                                 .example = "edges.csv graph.npz --base 1 --symmetrize",
                                 .operands = 2,
                                 .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_NAMES,
                                 .output = MATRIX_OR_ARRAY_FILE,
                                 .ends_with_output = true,
                                 .run = convert};
