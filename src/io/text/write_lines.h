/* Formatting with all threads, and writing in order. */
#ifndef SPRI_IO_TEXT_WRITE_LINES_H
#define SPRI_IO_TEXT_WRITE_LINES_H

#include "io/text/number.h"
#include "io/writer.h"

/* Room for two indices and a complex value. */
enum { SPRI_ENTRY_CHARS = 4 * (SPRI_NUMBER_CHARS + 1) };

/* A formatter writes at `to`, and returns the end. */
typedef char *(*spri_items_fn)(const void *format, spri_range items, char *to);

spr_status spri_write_items(spri_writer *writer, int64_t count, size_t chars_per_item,
                            spri_items_fn format_items, const void *format);

/* Formats entry k of a row. Before its entries, each row is announced with k = -1. */
typedef char *(*spri_entry_fn)(const void *format, int64_t row, int64_t k, char *to);

spr_status spri_write_entries(spri_writer *writer, const spr_matrix *csr, size_t chars_per_item,
                              spri_entry_fn format_entry, const void *format);

spr_status spri_write_text(spri_writer *writer, const char *format, ...) SPRI_PRINTF(2);

/* Writes the options' comments, each line behind `marker`, but not one that is false of `csr`,
 * which may be NULL. */
spr_status spri_write_comments(spri_writer *writer, char marker, const spr_matrix *csr);

/* A complex value's parts are separated by a blank. */
char *spri_format_value(char *to, spr_type type, const void *values, int64_t at);

/* A complex value is one word, 1+2j, as NumPy reads it. */
char *spri_format_cell(char *to, spr_type type, const void *values, int64_t at);

static inline char spri_separator_of(spr_format format) {
    return (char)(format == SPR_FORMAT_CSV ? ',' : format == SPR_FORMAT_TSV ? '\t' : ' ');
}

#endif
