/* Tables that might be something else than an edge list. What could be misread is refused. */
#ifndef SPRI_IO_EDGES_AMBIGUITY_H
#define SPRI_IO_EDGES_AMBIGUITY_H

#include "io/edges/fields.h"
#include "io/edges/graph.h"

typedef struct spri_extent {
    int64_t least; /* of all the ends */
    int64_t last_row;
    int64_t last_col;
} spri_extent;

/* Fails if a row that is no edge holds only numbers. */
spr_status spri_refuse_dense_row(const spri_reader *reader, spri_text row, int64_t line,
                                 char separator);

/* These look at the first rows of a bare table, at the list as it was read, and at its matrix. */
spr_status spri_check_first_rows(const spri_reader *reader, spri_text sample, int64_t line,
                                 const spri_edge_fields *fields);
spr_status spri_check_edge_ids(spri_reader *reader, const spri_edges *edges, spri_extent extent);
spr_status spri_check_edge_matrix(spri_reader *reader, const spri_edges *edges, int64_t listed);

#endif
