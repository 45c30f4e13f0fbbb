/* What a file holds besides the matrix. */
#ifndef SPRI_IO_METADATA_H
#define SPRI_IO_METADATA_H

#include "spreorder/io.h"

struct spr_metadata {
    spr_format format;
    spr_symmetry symmetry;
    bool is_dense;
    char *comments;
    size_t comments_length;
    size_t comments_capacity;
    spr_array *vertex_weights;
    spr_array *ids;
};

/* Appends one line to the comments. */
spr_status spri_metadata_add_comment(spr_metadata *metadata, const char *line, size_t length,
                                     spr_error *error);

void spri_metadata_clear(spr_metadata *metadata);

#endif
