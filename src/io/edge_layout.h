/* Working out how an edge list is laid out, from its first rows. */
#ifndef SPRI_IO_EDGE_LAYOUT_H
#define SPRI_IO_EDGE_LAYOUT_H

#include "io/reader.h"
#include "io/text/cells.h"

enum { SPRI_SOURCE, SPRI_TARGET, SPRI_WEIGHT, SPRI_ROLES };

typedef struct spri_edge_layout {
    spri_dialect dialect;
    int fields[SPRI_ROLES]; /* counted from 1; 0 if there is none */
    bool ignores_others;    /* the fields were chosen, so the rest may hold anything */
    bool integer_weights;
    int64_t rows; /* from a "# shape:" comment; else -1 */
    int64_t cols;
} spri_edge_layout;

/* Takes the comments, title and header, and leaves the input at the first edge. */
spr_status spri_find_edge_layout(spri_reader *reader, spri_edge_layout *layout);

/* A row's cell for each role, empty if missing. Returns how many fields hold something else. */
int spri_split_edge(spri_text line, const spri_edge_layout *layout, spri_text cells[SPRI_ROLES]);

#endif
