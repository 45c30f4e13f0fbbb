#include "report.h"

#include "escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, VALUE_COLUMN = 24 };

spr_status report_begin(report *out, bool as_json, spr_error *error) {
    *out = (report){0};
    if (as_json)
        return json_tree_create(&out->tree, error);
    out->stream = open_memstream(&out->text, &out->length);
    return out->stream ? SPR_OK : FAIL(error, SPR_ERROR_MEMORY, "out of memory");
}

bool report_end(report *out, FILE *stream) {
    bool printed = true;
    if (out->tree)
        printed = json_tree_end(out->tree, stream);
    else if (out->stream)
        printed = fclose(out->stream) == 0 && (!stream || fputs(out->text, stream) >= 0);
    free(out->text);
    return printed && (!stream || fflush(stream) == 0);
}

static void put_key(report *out, const char *key) {
    const int indent = INDENT * out->depth;
    fprintf(out->stream, "%*s%-*s ", indent, "", VALUE_COLUMN - indent - 1, key ? key : "");
}

static void put(report *out, const char *key, json_value value, const char *text) {
    if (out->tree) {
        json_tree_add(out->tree, key, value);
        return;
    }
    put_key(out, key);
    put_terminal_text(out->stream, text);
    fputc('\n', out->stream);
}

void report_text(report *out, const char *key, const char *value) {
    put(out, key, (json_value){value ? A_STRING : A_NULL, .text = value}, value ? value : "-");
}

void report_words(report *out, const char *key, const char *const *words, int count) {
    if (out->tree) {
        report_open(out, key, '[');
        for (int i = 0; i < count; i++)
            report_text(out, NULL, words[i]);
        report_close(out);
        return;
    }
    put_key(out, key);
    for (int i = 0; i < count; i++)
        fprintf(out->stream, "%s%s", i > 0 ? ", " : "", words[i]);
    fputs(count == 0 ? "-\n" : "\n", out->stream);
}

void report_count(report *out, const char *key, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    if (value < 0)
        report_text(out, key, NULL);
    else
        put(out, key, (json_value){AN_INTEGER, .integer = value}, text);
}

void report_truth(report *out, const char *key, bool value) {
    put(out, key, (json_value){A_TRUTH, .integer = value}, value ? "true" : "false");
}

void report_real(report *out, const char *key, double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    /* A reader that expects an integer for a count such as edge_cut may refuse 2.0. */
    if (value == trunc(value) && fabs(value) < 0x1p53)
        put(out, key, (json_value){AN_INTEGER, .integer = (int64_t)value}, text);
    else
        put(out, key, (json_value){isfinite(value) ? A_REAL : A_NULL, .real = value}, text);
}

void report_measure(report *out, const char *key, double value, int digits) {
    if (value < 0)
        report_text(out, key, NULL);
    else
        report_real(out, key, value, digits);
}

void report_grid_of_counts(report *out, const char *key, const int64_t *counts, int64_t side) {
    int width = 0;
    for (int64_t cell = 0; cell < side * side && !out->tree; cell++)
        width = (int)fmax(width, snprintf(NULL, 0, "%" PRId64, counts[cell]));
    report_open(out, key, '[');
    for (int64_t row = 0; row < side; row++) {
        report_open(out, NULL, '[');
        for (int64_t col = 0; col < side; col++)
            if (out->tree)
                report_count(out, NULL, counts[row * side + col]);
            else
                fprintf(out->stream, "  %*" PRId64 "%s", width, counts[row * side + col],
                        col + 1 < side ? "" : "\n");
        report_close(out);
    }
    report_close(out);
}

void report_open(report *out, const char *key, char bracket) {
    if (out->tree)
        json_tree_add(out->tree, key, (json_value){.kind = bracket == '{' ? AN_OBJECT : AN_ARRAY});
    else if (key)
        fprintf(out->stream, "%*s%s\n", INDENT * out->depth, "", key);
    out->depth++;
}

void report_close(report *out) {
    if (out->tree)
        json_tree_close(out->tree);
    out->depth--;
}

void report_note(report *out, const char *file, const char *note) {
    if (out->tree)
        json_tree_note(out->tree, file, note);
}
