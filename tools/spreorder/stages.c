/* The stages and reports that several subcommands share. */
#include "job.h"

static spr_status transfer(job *run) {
    spr_matrix_free(run->results.placed);
    return spr_matrix_convert(run->matrix, SPR_CSR, run->context, &run->policy,
                              &run->results.placed, run->error);
}

spr_status job_transfer(job *run) {
    return run->context == run->cpu ? transfer(run) : job_stage(run, "transfer", transfer);
}

static spr_status reorder(job *run) {
    const settings *chosen = &run->settings;
    results *made = &run->results;
    spr_ordering_free(made->ordering);
    made->choice = (spr_choice)SPR_CHOICE_INIT;
    if (run->given) {
        made->choice.method = "given";
        return spr_ordering_copy(run->given, run->context, &made->ordering, run->error);
    }
    spr_reorder_options options = chosen->reorder;
    options.choice = &made->choice;
    return spr_reorder(made->placed, chosen->method, &options, &run->policy, &made->ordering,
                       run->error);
}

void job_report_method(job *run) {
    const spr_choice *choice = &run->results.choice;
    report_text(&run->report, "method", choice->method);
    if (choice->reason[0])
        report_text(&run->report, "reason", choice->reason);
}

spr_status job_reorder(job *run) {
    return job_stage(run, "reorder", reorder);
}

static spr_status permute(job *run) {
    spr_matrix_free(run->results.permuted);
    return spr_matrix_permute(run->results.placed, run->results.ordering, SPR_BOTH_SIDES,
                              &run->policy, &run->results.permuted, run->error);
}

spr_status job_permute(job *run) {
    return job_stage(run, "permute", permute);
}

void job_report_shape(job *run, const spr_matrix *matrix) {
    const spr_matrix_view view = spr_matrix_get_view(matrix);
    report_count(&run->report, "rows", view.rows);
    report_count(&run->report, "cols", view.cols);
    report_count(&run->report, "nnz", view.nnz);
}
