/* Comparisons as text, JSON and CSV. */
#include "compare.h"
#include "escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const COLUMN_NAMES[COLUMN_COUNT] = {"method",   "to order", "bandwidth",
                                                "profile",  "fill",     "product",
                                                "speed-up", "cuSPARSE", "repaid after"};

void format_seconds(char *text, size_t size, double seconds) {
    if (seconds < 0)
        snprintf(text, size, "-");
    else if (seconds < 0.9995e-3)
        snprintf(text, size, "%.3g us", 1e6 * seconds);
    else if (seconds < 0.9995)
        snprintf(text, size, "%.3g ms", 1e3 * seconds);
    else
        snprintf(text, size, "%.1f s", seconds);
}

static void format_count(char *text, size_t size, int64_t count) {
    if (count < 0)
        snprintf(text, size, "-");
    else
        snprintf(text, size, "%" PRId64, count);
}

table_row row_of(const compared *one, const spr_trial *trial) {
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    table_row row;
    const size_t size = sizeof row.cells[0];
    snprintf(row.cells[0], size, "%s", trial->method);
    format_seconds(row.cells[1], size, trial == baseline ? -1 : trial->reorder_seconds);
    format_count(row.cells[2], size, trial->bandwidth);
    format_count(row.cells[3], size, trial->profile);
    format_count(row.cells[4], size, trial->fill);
    format_seconds(row.cells[5], size, trial->product_seconds);
    snprintf(row.cells[6], size, "%.2fx",
             trial->product_seconds > 0 ? baseline->product_seconds / trial->product_seconds : 1);
    format_seconds(row.cells[7], size, trial->cusparse_seconds);
    if (isinf(trial->payback_calls))
        snprintf(row.cells[8], size, "never");
    else
        format_count(row.cells[8], size, trial == baseline ? -1 : (int64_t)trial->payback_calls);
    return row;
}

void print_table(FILE *stream, const compared *one) {
    put_terminal_text(stream, one->comparison ? one->file : one->failure.message);
    if (!one->comparison) {
        fputc('\n', stream);
        return;
    }
    fprintf(stream, ": %" PRId64 " x %" PRId64 ", %" PRId64 " entries, on %s\n\n", one->shape.rows,
            one->shape.cols, one->shape.nnz, one->device);
    int widths[COLUMN_COUNT];
    const spr_trial *trial;
    for (int col = 0; col < COLUMN_COUNT; col++) {
        widths[col] = (int)strlen(COLUMN_NAMES[col]);
        for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
            const table_row row = row_of(one, trial);
            widths[col] = (int)fmax(widths[col], (double)strlen(row.cells[col]));
        }
        widths[col] = col == 0 ? -widths[col] : widths[col] + 2;
        fprintf(stream, "%*s", widths[col], COLUMN_NAMES[col]);
    }
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
        const table_row row = row_of(one, trial);
        fputc('\n', stream);
        for (int col = 0; col < (trial->failure ? 1 : COLUMN_COUNT); col++)
            fprintf(stream, "%*s", widths[col], row.cells[col]);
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
    report_measure(out, "relative_error", trial->relative_error, 2);
    report_measure(out, "payback_calls", trial->payback_calls, 15);
    const char *const names[] = {"reorder", "permute", "plan", "spmv", "spmv_cusparse"};
    const double seconds[] = {trial->reorder_seconds, trial->permute_seconds, trial->plan_seconds,
                              trial->product_seconds, trial->cusparse_seconds};
    report_open(out, "seconds", '{');
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (seconds[i] >= 0)
            report_real(out, names[i], seconds[i], 3);
    report_close(out, '}');
    report_close(out, '}');
}

void report_comparisons(report *out, const compared *all, int count) {
    report_open(out, "results", '[');
    for (const compared *one = all; one < all + count; one++)
        for (int i = 0; spr_comparison_trial(one->comparison, i); i++)
            report_trial(out, one, spr_comparison_trial(one->comparison, i));
    report_close(out, ']');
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
        report_close(out, '}');
    }
    report_close(out, ']');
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
    fputc('\n', stream);
}

void print_csv(FILE *stream, const compared *all, int count) {
    fputs("file,device,method,recommended,bandwidth,profile,fill,reorder_seconds,permute_seconds,"
          "plan_seconds,spmv_seconds,spmv_cusparse_seconds,payback_calls,error\n",
          stream);
    for (const compared *one = all; one < all + count; one++) {
        for (int i = 0; spr_comparison_trial(one->comparison, i); i++)
            print_csv_row(stream, one, spr_comparison_trial(one->comparison, i));
        if (one->comparison)
            continue;
        put_csv_text(stream, one->file);
        fputs(",,,,,,,,,,,,,", stream);
        put_csv_text(stream, one->failure.message);
        fputc('\n', stream);
    }
}
