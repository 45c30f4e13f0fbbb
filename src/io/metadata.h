/* What a file holds besides the matrix. */
#ifndef SPRI_IO_METADATA_H
#define SPRI_IO_METADATA_H

#include "spreorder/io.h"

/* A string that grows a line at a time. */
typedef struct spri_lines {
    char *text;
    size_t length;
    size_t capacity;
} spri_lines;

spr_status spri_lines_append(spri_lines *lines, const char *line, size_t length, spr_error *error);

struct spr_metadata {
    spr_format format;
    spr_symmetry symmetry;
    bool is_dense;
    spri_lines comments;
    spri_lines notes;
    spr_array *vertex_weights;
    spr_array *ids;
    spr_names *names; /* in place of ids that are not all 64-bit integers */
};

void spri_metadata_clear(spr_metadata *metadata);

#endif
