/* Calling METIS safely. A `graph` comes from spri_graph_of, and is on the host. */
#ifndef SPRI_REORDER_METIS_CALL_H
#define SPRI_REORDER_METIS_CALL_H

#include "formats/matrix.h"
#include "spreorder/reorder.h"

/* Each vertex's part, of 2 to graph->rows parts. */
spr_status spri_metis_partition(const spr_matrix *graph, int64_t parts,
                                const spr_reorder_options *options, spri_indices part_of,
                                spr_error *error);

/* Nested dissection of a graph with at least one vertex. */
spr_status spri_metis_dissect(const spr_matrix *graph, const spr_reorder_options *options,
                              spri_indices old_of_new, spr_error *error);

#endif
