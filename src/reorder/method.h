/* What an ordering method implements. reorder.c lists the methods. */
#ifndef SPRI_REORDER_METHOD_H
#define SPRI_REORDER_METHOD_H

#include "formats/match.h"
#include "reorder/kernels.h"

/* Orders the vertices of a graph from spri_graph_of. `order` has the graph's index width. */
typedef spr_status (*spri_order_graph_fn)(const spri_call *call, const spr_matrix *graph,
                                          const spr_reorder_options *options, spri_indices order);

/* Orders a CSR pattern. For a square one there is no `col_order`: `row_order` serves both. */
typedef spr_status (*spri_order_matrix_fn)(const spri_call *call, const spr_matrix *csr,
                                           const spr_reorder_options *options,
                                           spri_indices row_order, spri_indices col_order);

spr_status spri_order_rcm(const spri_call *call, const spr_matrix *graph,
                          const spr_reorder_options *options, spri_indices order);
spr_status spri_order_degree(const spri_call *call, const spr_matrix *graph,
                             const spr_reorder_options *options, spri_indices order);
spr_status spri_order_metis(const spri_call *call, const spr_matrix *graph,
                            const spr_reorder_options *options, spri_indices order);
spr_status spri_order_metis_nd(const spri_call *call, const spr_matrix *graph,
                               const spr_reorder_options *options, spri_indices order);
spr_status spri_order_gray(const spri_call *call, const spr_matrix *csr,
                           const spr_reorder_options *options, spri_indices row_order,
                           spri_indices col_order);
spr_status spri_order_boba(const spri_call *call, const spr_matrix *csr,
                           const spr_reorder_options *options, spri_indices row_order,
                           spri_indices col_order);

/* Replaces `*ordering` with the identity if it would widen the band of `csr`. */
spr_status spri_keep_narrower(const spr_matrix *csr, spr_ordering **ordering, spr_error *error);

#endif
