/* The names of the formats, and the endings of their files. */
#ifndef SPRI_IO_NAMES_H
#define SPRI_IO_NAMES_H

#include "spreorder/io.h"

/* SPR_FORMAT_AUTO if the name's ending means nothing. */
spr_format spri_format_of_name(const char *name);

/* Whether the format is one of the three that separate an edge list's fields differently. */
static inline bool spri_is_edge_list(spr_format format) {
    return format == SPR_FORMAT_EDGE_LIST || format == SPR_FORMAT_CSV || format == SPR_FORMAT_TSV;
}

#endif
