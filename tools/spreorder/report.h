/* A command's result, as aligned text or as JSON. It is printed only once the command succeeds. */
#ifndef SPREORDER_TOOL_REPORT_H
#define SPREORDER_TOOL_REPORT_H

#include "json.h"

typedef struct report {
    FILE *stream; /* for text */
    char *text;
    size_t length;
    int depth;
    json_tree *tree; /* NULL for text */
} report;

spr_status report_begin(report *out, bool as_json, spr_error *error);

/* Prints to `stream`, unless that is NULL, and frees the report. False if printing failed. */
bool report_end(report *out, FILE *stream);

void report_text(report *out, const char *key, const char *value); /* NULL is null */
void report_count(report *out, const char *key, int64_t value);    /* negative is null */
void report_truth(report *out, const char *key, bool value);
void report_real(report *out, const char *key, double value, int digits);

void report_measure(report *out, const char *key, double value, int digits); /* negative is null */
void report_words(report *out, const char *key, const char *const *words, int count);
void report_grid_of_counts(report *out, const char *key, const int64_t *counts, int64_t side);

/* `bracket` is { or [. An item of a list has no key. */
void report_open(report *out, const char *key, char bracket);
void report_close(report *out);

/* Adds to JSON's `notes`. Text has none, as they go to standard error. */
void report_note(report *out, const char *file, const char *note);

#endif
