/* What `compare` found for one file, and the forms in which it is shown. */
#ifndef SPREORDER_TOOL_COMPARE_H
#define SPREORDER_TOOL_COMPARE_H

#include "job.h"

enum { PAGE_PICTURE_SIDE = 240 };

typedef struct compared {
    const char *file;
    spr_error failure; /* its message is set if there is no comparison */
    spr_comparison *comparison;
    spr_matrix_view shape;
    const char *device;
    char *comments;
    char *advice;
    char *command; /* that applies the recommendation */
} compared;

/* The cells of a trial's row for people, under COLUMN_NAMES. */
enum { COLUMN_COUNT = 9 };
extern const char *const COLUMN_NAMES[COLUMN_COUNT];
typedef struct table_row {
    char cells[COLUMN_COUNT][40];
} table_row;

table_row row_of(const compared *one, const spr_trial *trial);

/* Such as "1.25 ms"; "-" if negative. */
void format_seconds(char *text, size_t size, double seconds);

void print_table(FILE *stream, const compared *one);
void report_comparisons(report *out, const compared *all, int count);
void print_csv(FILE *stream, const compared *all, int count);
spr_status print_page(FILE *stream, const compared *all, int count, spr_error *error);

#endif
