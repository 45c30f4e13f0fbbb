#include "report.h"

#include "escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, VALUE_COLUMN = 24, JSON_DIGITS = 17 };

bool report_begin(report *out, bool json) {
    *out = (report){.json = json, .is_first = true, .depth = json};
    out->stream = open_memstream(&out->text, &out->length);
    if (out->stream && json)
        fputc('{', out->stream);
    return out->stream != NULL;
}

bool report_end(report *out, FILE *stream) {
    if (!out->stream)
        return true;
    if (out->json)
        fputs("\n}\n", out->stream);
    bool printed = fclose(out->stream) == 0;
    if (stream)
        printed = printed && fputs(out->text, stream) >= 0 && fflush(stream) == 0;
    free(out->text);
    return printed;
}

static void put_key(report *out, const char *key) {
    const int indent = INDENT * out->depth;
    if (!out->json)
        fprintf(out->stream, "%*s%-*s ", indent, "", VALUE_COLUMN - indent - 1, key);
    else
        fprintf(out->stream, "%s\n%*s", out->is_first ? "" : ",", indent, "");
    if (out->json && key)
        fprintf(out->stream, "\"%s\": ", key);
    out->is_first = false;
}

static void put_plain(report *out, const char *key, const char *value) {
    put_key(out, key);
    fprintf(out->stream, out->json ? "%s" : "%s\n", value ? value : out->json ? "null" : "-");
}

void report_text(report *out, const char *key, const char *value) {
    if (!value) {
        put_plain(out, key, NULL);
        return;
    }
    put_key(out, key);
    (out->json ? put_json_string : put_terminal_text)(out->stream, value);
    fputs(out->json ? "" : "\n", out->stream);
}

void report_words(report *out, const char *key, const char *const *words, int count) {
    put_key(out, key);
    fputs(out->json ? "[" : count == 0 ? "-" : "", out->stream);
    for (int i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", out->stream);
        (out->json ? put_json_string : put_terminal_text)(out->stream, words[i]);
    }
    fputs(out->json ? "]" : "\n", out->stream);
}

void report_count(report *out, const char *key, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    put_plain(out, key, value < 0 ? NULL : text);
}

void report_truth(report *out, const char *key, bool value) {
    put_plain(out, key, value ? "true" : "false");
}

void report_real(report *out, const char *key, double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", out->json ? JSON_DIGITS : digits, value);
    put_plain(out, key, out->json && !isfinite(value) ? NULL : text);
}

void report_measure(report *out, const char *key, double value, int digits) {
    if (value < 0)
        put_plain(out, key, NULL);
    else
        report_real(out, key, value, digits);
}

void report_grid_of_counts(report *out, const char *key, const int64_t *counts, int64_t side) {
    int width = 0;
    for (int64_t cell = 0; cell < side * side && !out->json; cell++)
        width = (int)fmax(width, snprintf(NULL, 0, "%" PRId64, counts[cell]));
    report_open(out, key, '[');
    for (int64_t row = 0; row < side; row++) {
        if (out->json)
            put_key(out, NULL);
        for (int64_t col = 0; col < side; col++)
            fprintf(out->stream, "%s%*" PRId64,
                    !out->json ? "  "
                    : col > 0  ? ", "
                               : "[",
                    width, counts[row * side + col]);
        fputs(out->json ? "]" : "\n", out->stream);
    }
    report_close(out, ']');
}

void report_open(report *out, const char *key, char bracket) {
    if (out->json) {
        put_key(out, key);
        fputc(bracket, out->stream);
    } else if (key) {
        fprintf(out->stream, "%*s%s\n", INDENT * out->depth, "", key);
    }
    out->depth++;
    out->is_first = true;
}

void report_close(report *out, char bracket) {
    out->depth--;
    if (out->json)
        fprintf(out->stream, "\n%*s%c", INDENT * out->depth, "", bracket);
    out->is_first = false;
}
