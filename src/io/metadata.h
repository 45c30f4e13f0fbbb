/* What a file holds besides the matrix. */
#ifndef SPRI_IO_METADATA_H
#define SPRI_IO_METADATA_H

#include "io/names.h"

/* A string that grows a line at a time. */
typedef struct spri_lines {
    char *text;
    size_t length;
    size_t capacity;
} spri_lines;

spr_status spri_lines_append(spri_lines *lines, const char *line, size_t length, spr_error *error);

#define SPRI_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* An array's file as it was, and where its cells lie. */
typedef struct spri_verbatim {
    spr_context *context; /* which the bytes keep alive */
    spri_bytes bytes;
    int64_t rows;
    int64_t cols;
    int64_t first;     /* the offset of the first value, or of the first row's line */
    int64_t item_size; /* 0 for text */
    bool is_column_major;
    bool has_byte_order_mark; /* which is not among the bytes */
    bool has_row_names;
    char separator;
} spri_verbatim;

struct spr_metadata {
    spr_format format;
    spr_symmetry symmetry;
    bool is_dense;
    bool is_partial;
    int64_t block_size[2];
    spri_lines comments;
    spri_lines notes;
    spr_error *each_note; /* the same, with their advice */
    int note_count;
    spr_array *vertex_weights;
    spr_array *ids;
    spr_names *names; /* in place of ids that are not all 64-bit integers */
    spri_verbatim verbatim;
};

void spri_metadata_clear(spr_metadata *metadata);

#endif
