/* Comparisons as text, JSON and CSV. */
#include "compare.h"
#include "escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static int width_of(const compared *one, int which) {
    int width = (int)strlen(which < 0 ? "method" : column_name((column)which));
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
        const cell shown =
            which < 0 ? (cell){""} : cell_of((column)which, value_of(one, trial, (column)which));
        width = (int)fmax(width, (double)strlen(which < 0 ? trial->method : shown.text));
    }
    return width;
}

void print_table(FILE *stream, const compared *one) {
    put_terminal_text(stream, one->comparison ? one->file : one->failure.message);
    if (!one->comparison) {
        fputc('\n', stream);
        return;
    }
    fprintf(stream, ": %s x %s, %s entries, on %s\n\n%-*s", grouped(one->shape.rows).text,
            grouped(one->shape.cols).text, grouped(one->shape.nnz).text, one->device,
            width_of(one, -1), "method");
    for (column which = 0; which < COLUMN_COUNT; which++)
        if (is_shown(one, which))
            fprintf(stream, "  %*s", width_of(one, (int)which), column_name(which));
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
        fprintf(stream, "\n%-*s", width_of(one, -1), trial->method);
        for (column which = 0; which < COLUMN_COUNT && !trial->failure; which++)
            if (is_shown(one, which))
                fprintf(stream, "  %*s", width_of(one, (int)which),
                        cell_of(which, value_of(one, trial, which)).text);
        if (trial->failure)
            fprintf(stream, "  %s", trial->failure);
    }
    fprintf(stream, "\n\n%s\n  ", one->advice);
    put_terminal_text(stream, one->command);
    fputc('\n', stream);
}

static void report_trial(report *out, const compared *one, const spr_trial *trial) {
    report_open(out, NULL, '{');
    report_text(out, "file", one->file);
    report_text(out, "method", trial->method);
    report_text(out, "error", trial->failure);
    report_count(out, "bandwidth", trial->bandwidth);
    report_count(out, "profile", trial->profile);
    report_count(out, "fill", trial->fill);
    report_count(out, "column_fill", trial->column_fill);
    report_measure(out, "relative_error", trial->relative_error, 2);
    report_measure(out, "payback_calls", trial->payback_calls, 15);
    const char *const names[] = {"reorder",      "permute", "plan", "spmv", "spmv_original_order",
                                 "spmv_cusparse"};
    const double seconds[] = {trial->reorder_seconds,        trial->permute_seconds,
                              trial->plan_seconds,           trial->product_seconds,
                              trial->original_order_seconds, trial->cusparse_seconds};
    report_open(out, "seconds", '{');
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (seconds[i] >= 0)
            report_real(out, names[i], seconds[i], 3);
    report_close(out);
    report_close(out);
}

void report_comparisons(report *out, const compared *all, int count) {
    report_open(out, "results", '[');
    for (const compared *one = all; one < all + count; one++)
        for (int i = 0; spr_comparison_trial(one->comparison, i); i++)
            report_trial(out, one, spr_comparison_trial(one->comparison, i));
    report_close(out);
    report_open(out, "files", '[');
    for (const compared *one = all; one < all + count; one++) {
        report_open(out, NULL, '{');
        report_text(out, "file", one->file);
        report_text(out, "error", one->comparison ? NULL : one->failure.message);
        if (one->comparison) {
            report_count(out, "rows", one->shape.rows);
            report_count(out, "cols", one->shape.cols);
            report_count(out, "nnz", one->shape.nnz);
            report_text(out, "device", one->device);
            report_text(out, "recommended", spr_comparison_recommended(one->comparison)->method);
            report_text(out, "advice", one->advice);
            report_text(out, "command", one->command);
        }
        report_close(out);
    }
    report_close(out);
}

static void print_csv_row(FILE *stream, const compared *one, const spr_trial *trial) {
    const int64_t counts[] = {trial->bandwidth, trial->profile, trial->fill};
    const double measures[] = {trial->reorder_seconds,  trial->permute_seconds,
                               trial->plan_seconds,     trial->product_seconds,
                               trial->cusparse_seconds, trial->payback_calls};
    put_csv_text(stream, one->file);
    fprintf(stream, ",%s,%s,%s", one->device, trial->method,
            trial == spr_comparison_recommended(one->comparison) ? "yes" : "no");
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (fputc(',', stream) && counts[i] >= 0)
            fprintf(stream, "%" PRId64, counts[i]);
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++)
        if (fputc(',', stream) && measures[i] >= 0 && isfinite(measures[i]))
            fprintf(stream, "%.9g", measures[i]);
    fputc(',', stream);
    put_csv_text(stream, trial->failure ? trial->failure : "");
    if (fputc(',', stream) && trial->column_fill >= 0)
        fprintf(stream, "%" PRId64, trial->column_fill);
    if (fputc(',', stream) && trial->original_order_seconds >= 0)
        fprintf(stream, "%.9g", trial->original_order_seconds);
    fputc('\n', stream);
}

void print_csv(FILE *stream, const compared *all, int count) {
    fputs("file,device,method,recommended,bandwidth,profile,fill,reorder_seconds,permute_seconds,"
          "plan_seconds,spmv_seconds,spmv_cusparse_seconds,payback_calls,error,column_fill,spmv_"
          "original_order_seconds\n",
          stream);
    for (const compared *one = all; one < all + count; one++) {
        for (int i = 0; spr_comparison_trial(one->comparison, i); i++)
            print_csv_row(stream, one, spr_comparison_trial(one->comparison, i));
        if (one->comparison)
            continue;
        put_csv_text(stream, one->file);
        fputs(",,,,,,,,,,,,,", stream);
        put_csv_text(stream, one->failure.message);
        fputs(",,\n", stream);
    }
}
