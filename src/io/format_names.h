/* The names of the formats, and the endings of their files. */
#ifndef SPRI_IO_FORMAT_NAMES_H
#define SPRI_IO_FORMAT_NAMES_H

#include "spreorder/io.h"

/* Whether the format is one of the three that separate an edge list's fields differently. */
static inline bool spri_is_edge_list(spr_format format) {
    return format == SPR_FORMAT_EDGE_LIST || format == SPR_FORMAT_CSV || format == SPR_FORMAT_TSV;
}

/* Sets of formats, a bit for each. */
#define SPRI_IN(format) (1U << SPR_FORMAT_##format)
enum { SPRI_IN_EDGE_LISTS = SPRI_IN(EDGE_LIST) | SPRI_IN(CSV) | SPRI_IN(TSV) };

/* An option as messages name it, and the formats on which it has an effect. */
typedef struct spri_option_scope {
    const char *name;
    bool is_set;
    unsigned formats;
    const char *formats_in_words;
} spri_option_scope;

/* Refuses the first option that is set and would have no effect on `format`. */
spr_status spri_check_scopes(const spri_option_scope *options, int count, spr_format format,
                             spr_error *error);

#endif
