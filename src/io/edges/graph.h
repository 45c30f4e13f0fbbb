/* From a list of edges, wherever it was read, to its matrix. */
#ifndef SPRI_IO_EDGES_GRAPH_H
#define SPRI_IO_EDGES_GRAPH_H

#include "io/declarations.h"
#include "io/edges/vertices.h"

typedef struct spri_edges {
    spri_entries *entries; /* in the file's order; the ends are ids less `base` */
    int64_t base;
    spri_declarations declared;
    const spri_dictionary *dictionary; /* NULL if no end is a token */
    bool is_bare_table;                /* nothing but numbers, which another format might be */
} spri_edges;

/* Sets the reader's matrix, and notes what the list left in doubt. */
spr_status spri_build_graph(spri_reader *reader, spri_edges *edges);

typedef struct spri_extent {
    int64_t least; /* of all the ends */
    int64_t last_row;
    int64_t last_col;
} spri_extent;

/* doubts.c. The first looks at the list as it was read, and the second at its matrix. */
spr_status spri_doubt_ids(spri_reader *reader, const spri_edges *edges, spri_extent extent);
spr_status spri_doubt_matrix(spri_reader *reader, const spri_edges *edges, int64_t listed);

#endif
