/* The fast path for the lines that make up nearly every large file: "row col value". It takes only
 * what it is sure of, and leaves any other line to the format's own parser. */
#ifndef SPRI_IO_TEXT_PLAIN_ENTRIES_H
#define SPRI_IO_TEXT_PLAIN_ENTRIES_H

#include "io/entries.h"
#include "io/stream/input.h"

/* Zero bytes that must follow the text, since it is read a word at a time. */
enum { SPRI_TEXT_SLACK = 32 };

typedef struct spri_plain_format {
    char separator; /* ' ' stands for any run of blanks; 0 turns the fast path off */
    bool single;
    int64_t base;
    int64_t rows;
    int64_t cols;
    bool leaves_padded_ids; /* such as 007, which may be a name */
} spri_plain_format;

/* Takes lines into a wide list while they are plain and it has room. Returns how many. */
int64_t spri_take_plain_entries(const spri_plain_format *format, spri_text *text,
                                spri_entries *entries);

#endif
