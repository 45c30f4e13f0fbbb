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
    spr_aim ranked_by;
    char *comments;
    char *notes;
    char *advice;
    char *command; /* that applies the recommendation */
} compared;

/* compare_columns.c. What a table for people shows of each trial, after its method. */
typedef enum column {
    TO_ORDER,
    BANDWIDTH,
    PROFILE,
    FILL,
    COLUMN_FILL,
    PRODUCT,
    SPEED_UP,
    IN_OWN_ORDER,
    CUSPARSE,
    REPAID_AFTER,
    COLUMN_COUNT
} column;

typedef struct cell {
    char text[40];
} cell;

const char *column_name(column which);
bool is_a_time(column which);
double value_of(const compared *one, const spr_trial *trial, column which); /* negative: none */
cell cell_of(column which, double value);
cell grouped(int64_t count); /* such as 1,234,567 */

/* Whether any trial has a value that another column does not repeat. */
bool is_shown(const compared *one, column which);

/* The trial with the best value, or NULL if none has one. Of equals, it is the first by rank. */
const spr_trial *best_in(const compared *one, column which);

/* FILL, or COLUMN_FILL for a matrix that is far from symmetric. */
column fill_column(const compared *one);
column ranked_column(const compared *one);

void print_table(FILE *stream, const compared *one);
void report_comparisons(report *out, const compared *all, int count);
void print_csv(FILE *stream, const compared *all, int count);
spr_status print_page(FILE *stream, const compared *all, int count, spr_error *error);

#endif
