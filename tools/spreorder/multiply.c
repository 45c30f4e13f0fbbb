#include "commands.h"

static spr_status find_product(job *run) {
    results *made = &run->results;
    spr_matrix_free(made->product);
    return spr_matmul(made->placed, run->factor, &run->policy, &made->product, run->error);
}

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    return job_stage(run, "multiply", find_product);
}

static spr_status check_flags(const settings *chosen, spr_error *error) {
    if (chosen->read.compact)
        return FAIL(error, SPR_ERROR_ARGUMENT,
                    "--compact would number the ids of A and of B apart; convert them with one id "
                    "map first");
    return SPR_OK;
}

static spr_status multiply(job *run) {
    settings *chosen = &run->settings;
    TRY(job_choose_device(run, false));
    TRY(job_read_matrix(run, chosen->operands[1]));
    run->factor = run->matrix;
    run->matrix = NULL;
    TRY(job_read_matrix(run, chosen->operands[0]));
    TRY(job_compute(run, compute));
    chosen->write.comments = NULL; /* these describe A */
    chosen->write.vertex_weights = NULL;
    if (chosen->output)
        TRY(job_write_matrix(run, run->results.product, chosen->output));
    job_report_shape(run, run->results.product);
    report_text(&run->report, "device", spr_context_name(spr_matrix_context(run->results.product)));
    report_text(&run->report, "type",
                spr_type_name(spr_matrix_get_view(run->results.product).type));
    return SPR_OK;
}

const command multiply_command = {.name = "multiply",
                                  .usage = "A B [-o C]",
                                  .summary = "Multiplies two sparse matrices",
                                  .example = "graph.mtx graph.mtx -o two_hops.mtx",
                                  .details = "The flags for reading hold for both files.",
                                  .operands = 2,
                                  .flag_sets =
                                      FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_REPEAT,
                                  .output = MATRIX_FILE,
                                  .check = check_flags,
                                  .run = multiply};
