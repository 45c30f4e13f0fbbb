/* An adjacency holds its edges sorted by row and, once that is needed, by column.
 *
 *   adjacency.c  sorts them
 *   calls.c      checks a call's arrays, and runs it */
#ifndef SPRI_MULTIPLY_ADJACENCY_ADJACENCY_H
#define SPRI_MULTIPLY_ADJACENCY_ADJACENCY_H

#include "multiply/workspace.h"

/* The edges in one direction. */
typedef struct spri_direction {
    /* A pattern whose rows, but not its columns, are in the ordering. A row is unsorted, and may
     * repeat a column. */
    spr_matrix *csr;
    spri_buffer rows, places;
    spri_edge_list edges; /* a view of those three */
    spri_multiplier *multiplier;
} spri_direction;

struct spr_adjacency {
    spr_context *context;
    int64_t lengths[2]; /* the rows and the columns */
    int64_t edges;
    spr_ordering *ordering; /* may be NULL */
    spri_direction directions[2];
    spri_workspace workspace;
};

/* Makes the second direction. */
spr_status spri_transpose_adjacency(spr_adjacency *self, spr_error *error);

#endif
