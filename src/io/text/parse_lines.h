/* Parsing the rest of an input's lines with all threads. */
#ifndef SPRI_IO_TEXT_PARSE_LINES_H
#define SPRI_IO_TEXT_PARSE_LINES_H

#include "io/reader.h"
#include "io/text/fields.h"
#include "io/text/plain_entries.h"

/* What a run of lines held. A record is what the header counts: an entry, or a vertex. */
typedef struct spri_batch {
    spri_entries entries;
    spri_entries weights; /* of a graph's vertices */
    int64_t records;
    int64_t record_limit; /* the parser deals with a line that comes after this many */
} spri_batch;

typedef spr_status (*spri_line_fn)(const void *format, spri_text line, spri_batch *batch,
                                   spr_error *error);

typedef struct spri_line_parser {
    spri_line_fn parse;
    const void *format;
    bool rows_count_records; /* rows are given as batch->records, and so need shifting */
    int64_t longest_line;    /* 0: SPRI_WINDOW */
    spri_plain_format plain; /* each such line is one record */
} spri_line_parser;

/* Appends to `all`, whose lists and limit are set. Release them even if this fails. */
spr_status spri_parse_lines(const spri_reader *reader, spri_line_parser parser, spri_batch *all);

void spri_batch_release(spri_batch *batch);

#endif
