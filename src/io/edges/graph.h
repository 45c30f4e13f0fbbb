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
    bool is_bare;                      /* these two as in spri_edge_layout */
    bool has_real_ids;
} spri_edges;

/* Sets the reader's matrix, and notes what was ambiguous. */
spr_status spri_build_graph(spri_reader *reader, spri_edges *edges);

#endif
