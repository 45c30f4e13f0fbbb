/* Working out how an edge list is laid out, from its first rows. */
#ifndef SPRI_IO_EDGES_LAYOUT_H
#define SPRI_IO_EDGES_LAYOUT_H

#include "io/declarations.h"
#include "io/edges/fields.h"

typedef struct spri_edge_layout {
    spri_edge_fields fields;
    spri_dialect dialect; /* of the weights */
    spr_type type;
    bool has_header;
    bool has_names; /* among the first rows */
    bool may_have_marked_names;
    bool is_bare;      /* nothing but numbers, which another format might be */
    bool has_real_ids; /* the first is written as 1.0 */
    spri_declarations declared;
} spri_edge_layout;

/* Takes the comments, title and header, and leaves the input at the first edge. */
spr_status spri_find_edge_layout(spri_reader *reader, spri_edge_layout *layout);

/* Whether a line holds no edge. Where vertices may have names, "#a",b holds one. */
bool spri_is_idle_edge_row(spri_text line, bool may_have_names);

/* Whether a comment, given without its mark, might be an edge from a name such as #a. */
bool spri_may_be_marked_edge(spri_text comment, const spri_edge_layout *layout);

#define SPRI_MARKED_EDGE                                                                           \
    "may be a comment or an edge; put a blank after a comment's mark, or double quotes around a "  \
    "name"

#endif
