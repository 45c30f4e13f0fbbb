#include "commands.h"

#include <inttypes.h>
#include <string.h>

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    TRY(job_reorder(run));
    return job_permute(run);
}

static spr_status report_band(job *run, const char *key, const spr_matrix *matrix,
                              int64_t *bandwidth) {
    spr_features features = SPR_FEATURES_INIT;
    TRY(spr_matrix_analyze(matrix, SPR_FEATURE_BAND, &run->policy, &features, run->error));
    report_open(&run->report, key, '{');
    report_count(&run->report, "bandwidth", features.bandwidth);
    report_count(&run->report, "profile", features.profile);
    report_close(&run->report, '}');
    *bandwidth = features.bandwidth;
    return SPR_OK;
}

/* The permutations go first: without them, a permuted matrix that replaced its input is lost. */
static spr_status write_results(job *run) {
    const settings *chosen = &run->settings;
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    if (chosen->permutation)
        TRY(job_write_permutation(run, chosen->reorder.side == SPR_COLUMNS, chosen->permutation));
    if (chosen->column_permutation)
        TRY(job_write_permutation(run, true, chosen->column_permutation));
    else if (chosen->permutation && a.rows != a.cols && chosen->reorder.side == SPR_BOTH_SIDES)
        job_note(run, "the matrix is rectangular, so --perm holds only the rows' permutation; "
                      "--column-perm saves the columns'");
    return chosen->output ? job_write_permuted(run) : SPR_OK;
}

static spr_status reorder(job *run) {
    const char *method = run->settings.method;
    if (!method)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "reorder needs --method, such as rcm");
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    TRY(spr_method_describe(method, &facts, run->error));
    TRY(job_choose_device(run, facts.runs_on_cuda));
    TRY(job_read_matrix(run, run->settings.operands[0]));
    TRY(job_compute(run, compute));
    job_report_method(run);
    report_text(&run->report, "device", spr_context_name(run->context));
    int64_t before, after;
    TRY(report_band(run, "before", run->results.placed, &before));
    TRY(report_band(run, "after", run->results.permuted, &after));
    if (after > before && strcmp(method, "rcm") == 0)
        job_note(run,
                 "rcm made the band wider, from %" PRId64 " to %" PRId64
                 "; --effort high never does",
                 before, after);
    TRY(write_results(run));
    job_report_seconds(run);
    return SPR_OK;
}

const command reorder_command = {
    .name = "reorder",
    .usage = "A --method M [-o OUT] [--perm P]",
    .summary = "Finds an ordering; writes the permuted matrix, the permutation, or both",
    .example = "mesh.mtx --method rcm -o banded.mtx --perm rcm.txt",
    .operands = 1,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_METHOD | FLAGS_METIS |
                 FLAGS_TUNING | FLAGS_SEED | FLAGS_PERMUTATION | FLAGS_SIDE | FLAGS_REPEAT,
    .run = reorder};
