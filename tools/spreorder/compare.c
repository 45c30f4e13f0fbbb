#include "compare.h"

#include "commands.h"
#include "escape.h"

#include <stdlib.h>
#include <string.h>

static spr_status compute(job *run) {
    const settings *chosen = &run->settings;
    spr_compare_options options = SPR_COMPARE_OPTIONS_INIT;
    options.methods = chosen->methods;
    options.method_count = chosen->method_count;
    options.repeat = chosen->repeat;
    options.order = chosen->order;
    options.reorder = &chosen->reorder;
    options.plan = &chosen->plan;
    options.heatmap_side = chosen->html ? PAGE_PICTURE_SIDE : 0;
    TRY(job_transfer(run));
    return spr_compare(run->results.placed, &options, &run->policy, &run->results.comparison,
                       run->error);
}

static void put_advice(FILE *stream, const spr_comparison *comparison) {
    const spr_trial *best = spr_comparison_recommended(comparison);
    const spr_trial *baseline = spr_comparison_baseline(comparison);
    const spr_trial *sparsest = baseline;
    for (int i = 0; spr_comparison_trial(comparison, i); i++) {
        const spr_trial *trial = spr_comparison_trial(comparison, i);
        sparsest = trial->fill >= 0 && trial->fill < sparsest->fill ? trial : sparsest;
    }
    if (best == baseline)
        fputs("For products, keep the order as it is.", stream);
    else
        fprintf(stream, "For products, use %s: %.2fx as fast, and repaid after %.0f of them.",
                best->method, baseline->product_seconds / best->product_seconds,
                best->payback_calls);
    if (sparsest != baseline)
        fprintf(stream, " For a factorisation, %s fills least.", sparsest->method);
}

static void put_command(FILE *stream, const settings *chosen, const compared *one) {
    const char *method = spr_comparison_recommended(one->comparison)->method;
    const bool reorders = strcmp(method, "none") != 0;
    fprintf(stream, "spreorder %s %s", reorders ? "reorder" : "spmv",
            one->file[0] == '-' && one->file[1] ? "./" : "");
    put_shell_word(stream, one->file);
    fprintf(stream, " --method %s", method);
    for (int i = 0; i < chosen->shaping_count; i++) {
        fputc(' ', stream);
        put_shell_word(stream, chosen->shaping[i]);
    }
    if (reorders)
        fprintf(stream, " -o reordered.mtx --perm rows.txt%s",
                one->shape.rows == one->shape.cols ? "" : " --column-perm columns.txt");
}

static spr_status conclude(job *run, compared *one) {
    size_t length;
    FILE *stream = open_memstream(&one->advice, &length);
    if (stream) {
        put_advice(stream, one->comparison);
        fclose(stream);
    }
    stream = open_memstream(&one->command, &length);
    if (stream) {
        put_command(stream, &run->settings, one);
        fclose(stream);
    }
    one->comments = strdup(spr_metadata_comments(run->metadata));
    return one->advice && one->command && one->comments
               ? SPR_OK
               : FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
}

static spr_status compare_file(job *run, compared *one) {
    job_forget_input(run);
    TRY(job_read_matrix(run, one->file));
    TRY(job_compute(run, compute));
    one->comparison = run->results.comparison;
    run->results.comparison = NULL;
    one->shape = spr_matrix_get_view(run->matrix);
    one->device = spr_context_name(run->context);
    return conclude(run, one);
}

static spr_status write_text(job *run, const compared *all, bool as_page, const char *path) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
    spr_status status = SPR_OK;
    if (as_page)
        status = print_page(stream, all, run->settings.operand_count, run->error);
    else
        print_csv(stream, all, run->settings.operand_count);
    const bool whole = !ferror(stream);
    if ((fclose(stream) != 0 || !whole) && status == SPR_OK)
        status = FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
    if (status == SPR_OK)
        status = job_write_bytes(run, text, length, path);
    free(text);
    return status;
}

/* A file that fails does not stop the others, and a file that cannot be written loses no result. */
static spr_status compare_all(job *run, compared *all) {
    const settings *chosen = &run->settings;
    const int count = chosen->operand_count;
    int failures = 0;
    for (int i = 0; i < count; i++) {
        all[i].file = chosen->operands[i];
        const spr_status status = compare_file(run, &all[i]);
        if (status != SPR_OK && (count == 1 || status == SPR_ERROR_ARGUMENT || all[i].comparison))
            return status;
        if (status != SPR_OK) {
            all[i].failure = *run->error;
            failures++;
        }
    }
    if (chosen->json)
        report_comparisons(&run->report, all, count);
    for (int i = 0; i < count && !chosen->json; i++) {
        fputs(i > 0 ? "\n" : "", run->report.stream);
        print_table(run->report.stream, &all[i]);
    }
    run->reports_after_failure = true;
    if (chosen->csv)
        TRY(write_text(run, all, false, chosen->csv));
    if (chosen->html)
        TRY(write_text(run, all, true, chosen->html));
    return failures ? FAIL(run->error, SPR_ERROR_DATA, "%d of the %d files could not be compared",
                           failures, count)
                    : SPR_OK;
}

static spr_status compare(job *run) {
    TRY(job_choose_device(run, true));
    compared *all = calloc((size_t)run->settings.operand_count, sizeof *all);
    if (!all)
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
    const spr_status status = compare_all(run, all);
    for (int i = 0; i < run->settings.operand_count; i++) {
        spr_comparison_free(all[i].comparison);
        free(all[i].comments);
        free(all[i].advice);
        free(all[i].command);
    }
    free(all);
    return status;
}

const command compare_command = {.name = "compare",
                                 .usage = "A... [--methods M,...] [--html FILE] [--csv FILE]",
                                 .summary = "Tries orderings side by side, and recommends one",
                                 .example = "mesh.mtx --methods rcm,metis,amd --html report.html",
                                 .details = "The ranking is by a product's time; with --calls N, "
                                            "by the time of N products and their set-up.",
                                 .operands = 1,
                                 .takes_more = true,
                                 .flag_sets = FLAGS_READ | FLAGS_COMPARE | FLAGS_METIS |
                                              FLAGS_TUNING | FLAGS_SEED | FLAGS_SIDE | FLAGS_REPEAT,
                                 .run = compare};
