/* Rows of a table, as scripts and spreadsheets write them. */
#ifndef SPRI_IO_TEXT_CELLS_H
#define SPRI_IO_TEXT_CELLS_H

#include "io/reader.h"
#include "io/text/fields.h"

typedef struct spri_dialect {
    char separator;    /* ' ' stands for any run of blanks */
    char decimal_mark; /* 0: either, as nothing has shown which */
} spri_dialect;

/* Whether a line is empty, a comment, or nothing but separators. */
bool spri_is_idle_row(spri_text line);

/* Takes the next cell, without its quotes and padding. False at the end of the row, which a
 * comment after the cells also marks. `line->at` is then NULL. */
bool spri_take_cell(spri_text *line, char separator, spri_text *cell);

/* The same for a cell that the row must have, which is therefore no comment even as #name. */
bool spri_take_needed_cell(spri_text *line, char separator, spri_text *cell);

spri_text spri_first_cell(spri_text line, char separator);

/* Of those that are not empty. */
int64_t spri_count_cells(spri_text line, char separator);

/* Whether a row starts with a number, or with what stands for a missing or mistyped one. Such a row
 * is data, and must not be skipped as a title. */
bool spri_looks_like_value(spri_text line);

/* Whether a row starts with a name of its own, which the header leaves out. pandas puts an empty
 * name above it, and R quotes it. */
bool spri_starts_with_row_name(spri_text header, spri_text row, char separator);

/* A number of a list's type. A complex one is written 1+2j or 1+2i. */
spr_status spri_parse_cell(spri_text cell, spri_dialect dialect, spr_type type, bool single,
                           spri_value *value, spr_error *error);

bool spri_is_complex_cell(spri_text cell);

/* What sample cells show of a file's numbers. */
typedef struct spri_evidence {
    bool point;
    bool comma;            /* one that cannot separate thousands */
    spri_text ambiguous;   /* a number such as 1,234 */
    spri_text inexact;     /* an integer that f64 cannot hold */
    bool has_other_number; /* than an integer */
    bool is_complex;
} spri_evidence;

void spri_observe_cell(spri_evidence *evidence, spri_text cell);

/* Chooses the decimal mark, and the list's type unless the file has declared it to be i64. Fails if
 * the cells could mean two things. */
spr_status spri_settle_numbers(spri_reader *reader, const spri_evidence *evidence,
                               spri_dialect *dialect, spr_type *type);

/* The whole lines among the bytes ahead. */
spr_status spri_peek_sample(spri_input *input, spri_text *sample, spr_error *error);

#endif
