/* Calling METIS, for metis_guards.c. A `graph` comes from spri_graph_of, and is on the host. */
#ifndef SPRI_REORDER_METIS_CALL_H
#define SPRI_REORDER_METIS_CALL_H

#include "formats/matrix.h"
#include "spreorder/reorder.h"

/* The most that a column of vertex weights may sum to. METIS doubles such sums in 32 bits. */
enum { SPRI_METIS_WEIGHT_LIMIT = INT32_MAX / 2 };

typedef struct spri_metis_weights {
    const int64_t *of_vertices; /* a row of `constraints` for each; NULL: all 1 */
    int64_t constraints;
    const uint32_t *of_edges; /* from 1, and summing to under the same limit; NULL: all 1 */
} spri_metis_weights;

/* Each vertex's part, of 2 to graph->rows parts. Only with 2 may `first_share` be set, to the share
 * of the weight that part 0 is to get. */
spr_status spri_metis_partition(const spr_matrix *graph, int64_t parts, double first_share,
                                spri_metis_weights weights, const spr_reorder_options *options,
                                spri_indices part_of, spr_error *error);

/* Nested dissection of a graph with at least one vertex. */
spr_status spri_metis_dissect(const spr_matrix *graph, const spr_reorder_options *options,
                              spri_indices old_of_new, spr_error *error);

#endif
