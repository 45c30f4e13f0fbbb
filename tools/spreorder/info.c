#include "commands.h"

void report_shape(job *run, const spr_matrix *matrix) {
    const spr_matrix_view view = spr_matrix_get_view(matrix);
    report_count(&run->report, "rows", view.rows);
    report_count(&run->report, "cols", view.cols);
    report_count(&run->report, "nnz", view.nnz);
}

static spr_status info(job *run) {
    TRY(job_choose_device(run, false));
    TRY(job_read_matrix(run, run->settings.operands[0]));
    TRY(job_transfer(run));
    spr_features features = SPR_FEATURES_INIT;
    TRY(spr_matrix_analyze(run->results.placed, SPR_FEATURE_BAND | SPR_FEATURE_COMPONENTS,
                           &run->policy, &features, run->error));
    report *out = &run->report;
    report_text(out, "file", run->settings.operands[0]);
    report_text(out, "format", spr_format_name(spr_metadata_format(run->metadata)));
    report_text(out, "stored_as", spr_symmetry_name(spr_metadata_symmetry(run->metadata)));
    report_text(out, "type", spr_type_name(spr_matrix_get_view(run->matrix).type));
    report_shape(run, run->matrix);
    report_count(out, "csr_bytes", (int64_t)spr_matrix_bytes(run->matrix));
    report_count(out, "bandwidth", features.bandwidth);
    report_count(out, "profile", features.profile);
    report_count(out, "components", features.components);
    job_report_seconds(run);
    return SPR_OK;
}

const command info_command = {.name = "info",
                              .usage = "A",
                              .summary = "Describes a matrix",
                              .example = "road.mtx.gz --json",
                              .operands = 1,
                              .flag_sets = FLAGS_READ,
                              .run = info};
