#include "commands.h"

#include <inttypes.h>
#include <string.h>

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    TRY(job_reorder(run));
    return job_permute(run);
}

/* The band, and the figure that the method sets out to lower. */
static spr_status report_figures(job *run, const char *key, const spr_matrix *matrix, spr_aim aim,
                                 int64_t *bandwidth) {
    const uint64_t wanted = SPR_FEATURE_BAND | (aim == SPR_AIM_FILL ? SPR_FEATURE_FILL : 0) |
                            (aim == SPR_AIM_COLUMN_FILL ? SPR_FEATURE_COLUMN_FILL : 0);
    spr_features features = SPR_FEATURES_INIT;
    TRY(spr_matrix_analyze(matrix, wanted, &run->policy, &features, run->error));
    report *out = &run->report;
    report_open(out, key, '{');
    report_count(out, "bandwidth", features.bandwidth);
    report_count(out, "profile", features.profile);
    if (aim == SPR_AIM_FILL)
        report_count(out, "fill", features.fill);
    if (aim == SPR_AIM_COLUMN_FILL)
        report_count(out, "column_fill", features.column_fill);
    if (aim == SPR_AIM_OFF_BLOCKS) {
        const int64_t parts = run->settings.reorder.metis_parts;
        int64_t outside;
        TRY(spr_matrix_count_off_blocks(matrix, parts ? parts : USUAL_BLOCKS, &run->policy,
                                        &outside, run->error));
        report_count(out, "blocks", parts ? parts : USUAL_BLOCKS);
        report_count(out, "off_block_nnz", outside);
    }
    report_close(out);
    *bandwidth = features.bandwidth;
    return SPR_OK;
}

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
    TRY(report_figures(run, "before", run->results.placed, facts.aim, &before));
    TRY(report_figures(run, "after", run->results.permuted, facts.aim, &after));
    if (after > before && strcmp(method, "rcm") == 0)
        job_note(run,
                 "rcm made the band wider, from %" PRId64 " to %" PRId64
                 "; --effort high never does",
                 before, after);
    TRY(write_results(run));
    return SPR_OK;
}

const command reorder_command = {
    .name = "reorder",
    .usage = "A --method M [-o OUT] [--perm P]",
    .summary = "Finds an ordering; writes the permuted matrix, the permutation, or both",
    .example = "mesh.mtx --method rcm -o banded.mtx --perm rcm.txt",
    .operands = 1,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_METHOD | FLAGS_METIS |
                 FLAGS_TUNING | FLAGS_SEED | FLAGS_PERMUTATION | FLAGS_SIDE | FLAGS_REPEAT |
                 FLAGS_PERMUTATION_FORM | FLAGS_NAMES,
    .output = MATRIX_FILE,
    .writes_permutation = true,
    .run = reorder};
