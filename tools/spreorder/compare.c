#include "compare.h"

#include "commands.h"
#include "escape.h"
#include "wording.h"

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
    options.rank_by = chosen->rank_by;
    options.ordering = run->given;
    TRY(job_transfer(run));
    return spr_compare(run->results.placed, &options, &run->policy, &run->results.comparison,
                       run->error);
}

static void advise_on_products(FILE *stream, const compared *one) {
    const spr_trial *best = spr_comparison_recommended(one->comparison);
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    if (best == baseline)
        fputs("For products, keep the order as it is.", stream);
    else
        fprintf(stream, "For products, use %s: %.2fx as fast, and repaid after %s of them.",
                best->method, value_of(one, best, SPEED_UP),
                cell_of(REPAID_AFTER, best->payback_calls).text);
    if (best != baseline && is_shown(one, IN_OWN_ORDER) && best->original_order_seconds > 0)
        fprintf(stream, " With x and y in your own order it is %.2fx.",
                baseline->product_seconds / best->original_order_seconds);
    const column fill = fill_column(one);
    const spr_trial *sparsest = best_in(one, fill);
    if (sparsest && value_of(one, sparsest, fill) < value_of(one, baseline, fill))
        fprintf(stream, " For a factorisation%s, %s fills least.",
                fill == FILL ? "" : " by LU or QR", sparsest->method);
}

static void put_advice(FILE *stream, const compared *one) {
    if (one->ranked_by == SPR_AIM_PRODUCT) {
        advise_on_products(stream, one);
        return;
    }
    const spr_trial *best = spr_comparison_recommended(one->comparison);
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    const column aim = ranked_column(one);
    fprintf(stream, "For the least %s, ", column_name(aim));
    if (best == baseline)
        fputs("keep the order as it is.", stream);
    else
        fprintf(stream, "use %s: %s, down from %s.", best->method,
                cell_of(aim, value_of(one, best, aim)).text,
                cell_of(aim, value_of(one, baseline, aim)).text);
}

/* The flags that make the recommended command read and order the file as the comparison did. */
static void put_flags(FILE *stream, const settings *chosen, const char *method,
                      bool is_given_ordering) {
    const unsigned sets = FLAGS_READ | FLAGS_SIDE |
                          (is_given_ordering ? FLAGS_PERMUTATION | FLAGS_PERMUTATION_FORM
                                             : FLAGS_TUNING | FLAGS_METIS | FLAGS_SEED);
    for (const given_flag *each = chosen->given; each < chosen->given + chosen->given_count;
         each++) {
        if (!(each->option->set & sets) || !flag_serves(each->option, method))
            continue;
        fprintf(stream, " --%s%s", each->option->name, each->value ? " " : "");
        if (each->value)
            put_shell_word(stream, each->value);
    }
}

static void put_command(FILE *stream, const settings *chosen, const compared *one) {
    const char *method = spr_comparison_recommended(one->comparison)->method;
    const bool is_given_ordering = strcmp(method, "given") == 0;
    const bool keeps_order = strcmp(method, "none") == 0;
    fprintf(stream, "spreorder %s %s",
            is_given_ordering ? "permute"
            : keeps_order     ? "spmv"
                              : "reorder",
            one->file[0] == '-' && one->file[1] ? "./" : "");
    put_shell_word(stream, one->file);
    if (!is_given_ordering)
        fprintf(stream, " --method %s", method);
    put_flags(stream, chosen, method, is_given_ordering);
    if (!keeps_order)
        fputs(" -o reordered.mtx", stream);
    if (!keeps_order && !is_given_ordering)
        fprintf(stream, " --perm rows.txt%s",
                one->shape.rows == one->shape.cols ? "" : " --column-perm columns.txt");
}

static spr_status conclude(job *run, compared *one) {
    size_t length;
    FILE *stream = open_memstream(&one->advice, &length);
    if (stream) {
        put_advice(stream, one);
        fclose(stream);
    }
    stream = open_memstream(&one->command, &length);
    if (stream) {
        put_command(stream, &run->settings, one);
        fclose(stream);
    }
    one->comments = strdup(spr_metadata_comments(run->metadata));
    stream = open_memstream(&one->notes, &length);
    for (int i = 0; stream && spr_metadata_note(run->metadata, i); i++) {
        spr_error note = *spr_metadata_note(run->metadata, i);
        name_flags(&note, READING);
        fprintf(stream, "%s\n", note.message);
    }
    if (stream)
        fclose(stream);
    return one->advice && one->command && one->comments && one->notes
               ? SPR_OK
               : FAIL(run->error, SPR_ERROR_MEMORY, "out of memory");
}

static spr_status compare_file(job *run, compared *one) {
    job_forget_input(run);
    TRY(job_read_matrix(run, one->file));
    TRY(job_read_ordering(run));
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

/* A file that fails does not stop the others. */
static spr_status compare_all(job *run, compared *all) {
    const settings *chosen = &run->settings;
    const int count = chosen->operand_count;
    int failures = 0;
    for (int i = 0; i < count; i++) {
        all[i].file = chosen->operands[i];
        all[i].ranked_by = chosen->rank_by;
        const spr_status status = with_flags_named(compare_file(run, &all[i]), run->error, READING);
        if (status != SPR_OK && (count == 1 || all[i].comparison))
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
    if (chosen->csv)
        TRY(write_text(run, all, false, chosen->csv));
    if (chosen->html)
        TRY(write_text(run, all, true, chosen->html));
    if (failures > 0)
        set_error(&run->shortfall, SPR_ERROR_DATA, "%d of the %d files could not be compared",
                  failures, count);
    return SPR_OK;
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
        free(all[i].notes);
        free(all[i].advice);
        free(all[i].command);
    }
    free(all);
    return status;
}

const command compare_command = {
    .name = "compare",
    .usage = "A... [--methods M,...] [--rank-by R] [--html FILE] [--csv FILE]",
    .summary = "Tries orderings side by side, and recommends one",
    .example = "mesh.mtx --methods rcm,metis,amd --html report.html",
    .details =
        "Products are ranked by their time; with --calls N, by the time of N and their set-up.\n"
        "--perm adds your own ordering, as the method \"given\".",
    .operands = 1,
    .takes_more = true,
    .flag_sets = FLAGS_READ | FLAGS_COMPARE | FLAGS_METIS | FLAGS_TUNING | FLAGS_SEED | FLAGS_SIDE |
                 FLAGS_REPEAT | FLAGS_PERMUTATION | FLAGS_PERMUTATION_FORM,
    .multiplies = true,
    .picks_methods = true,
    .run = compare};
