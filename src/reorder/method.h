/* What an ordering method implements. reorder.c lists the methods. */
#ifndef SPRI_REORDER_METHOD_H
#define SPRI_REORDER_METHOD_H

#include "formats/findings.h"
#include "formats/match.h"
#include "reorder/kernels.h"

/* Orders the vertices of a graph from spri_graph_of. `order` has the graph's index width. */
typedef spr_status spri_graph_method(const spri_call *call, const spr_matrix *graph,
                                     const spr_reorder_options *options, spri_indices order);

/* Orders a CSR pattern. For a square one there is no `col_order`: `row_order` serves both. */
typedef spr_status spri_matrix_method(const spri_call *call, const spr_matrix *csr,
                                      const spr_reorder_options *options, spri_indices row_order,
                                      spri_indices col_order);

/* The same for a graph, but it also leaves its groups in the first of `found->groups`. */
typedef spr_status spri_grouping_method(const spri_call *call, const spr_matrix *graph,
                                        const spr_reorder_options *options, spri_indices order,
                                        spri_findings *found);

/* Orders the two sides of a square CSR apart, and fills in `found` itself. It leaves the order of a
 * side that it does not move without data. */
typedef spr_status spri_pivoting_method(const spri_call *call, const spr_matrix *csr,
                                        const spr_reorder_options *options, spri_buffer *orders,
                                        spri_findings *found);

spri_grouping_method spri_order_nd, spri_order_kway, spri_order_color, spri_order_components;
spri_pivoting_method spri_order_matching, spri_order_btf;
spri_graph_method spri_order_rcm, spri_order_sloan, spri_order_degree, spri_order_metis,
    spri_order_metis_nd, spri_order_amd, spri_order_rabbit, spri_order_slashburn;
extern const bool spri_has_metis, spri_has_amd;
spri_matrix_method spri_order_gray, spri_order_boba, spri_order_colamd, spri_order_random,
    spri_order_cluster;

/* A part's share of x, at 8 bytes a row, then fits a first-level cache. */
static inline int64_t spri_usual_parts(int64_t rows) {
    return spri_max(spri_ceil_div(rows, 4096), 1);
}

/* Ends a grouping method that has given each vertex one of `count` labels. */
spr_status spri_group_by_label(const spr_matrix *graph, spri_indices labels, int64_t count,
                               spri_indices order, spri_findings *found, spr_error *error);

spr_status spri_check_metis_options(const spr_reorder_options *options, int64_t parts,
                                    int64_t vertices, spr_error *error);

/* Replaces `*ordering` with the identity if it would widen the band of `csr`. */
spr_status spri_keep_narrower(const spr_matrix *csr, spr_ordering **ordering, spr_error *error);

#endif
