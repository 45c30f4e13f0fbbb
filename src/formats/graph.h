/* The undirected graph of a matrix. */
#ifndef SPRI_FORMATS_GRAPH_H
#define SPRI_FORMATS_GRAPH_H

#include "formats/matrix.h"

/* A symmetric CSR pattern in the narrowest widths: A + A^T for a square CSR, with any diagonal
 * entries kept; else the bipartite graph, in which column j is vertex rows + j. */
spr_status spri_graph_of(const spr_matrix *csr, spr_matrix **graph, spr_error *error);

/* The vertex's neighbours other than itself. */
SPRI_PORTABLE int64_t spri_degree(spri_indices offsets, spri_indices neighbours, int64_t vertex) {
    const int64_t begin = spri_get(offsets, vertex);
    const int64_t end = spri_get(offsets, vertex + 1);
    return end - begin - (spri_find(neighbours, begin, end, vertex) >= 0);
}

#endif
