/* The host's kernels for this layer. See reorder/kernels.h. */
#ifndef SPRI_REORDER_HOST_HOST_H
#define SPRI_REORDER_HOST_HOST_H

#include "formats/host/sort.h"
#include "reorder/kernels.h"

spr_status spri_host_permute(const spr_matrix *csr, spri_indices row_old_of_new,
                             spri_indices col_new_of_old, const spr_matrix *result,
                             spr_error *error);
spr_status spri_host_gray(const spr_matrix *csr, const spr_reorder_options *options,
                          spri_indices row_order, spr_error *error);
spr_status spri_host_rcm(const spr_matrix *graph, spr_effort effort, spri_progress progress,
                         spri_indices order, spr_error *error);
spr_status spri_host_argsort(spr_context *context, spri_indices keys, int64_t count, int64_t limit,
                             spri_indices order, spr_error *error);
spr_status spri_host_degree_keys(const spr_matrix *graph, bool falling, spri_indices keys,
                                 spr_error *error);
spr_status spri_host_first_appearances(const spr_matrix *csr, int64_t *row_times,
                                       int64_t *col_times, spr_error *error);
spr_status spri_host_color(const spr_matrix *graph, spri_indices colors, int64_t *count,
                           spr_error *error);

#endif
