/* What a back end computes for this layer, under the rules of formats/kernels.h. A `graph` comes
 * from spri_graph_of. Each `order` is an old_of_new map. */
#ifndef SPRI_REORDER_KERNELS_H
#define SPRI_REORDER_KERNELS_H

#include "core/progress.h"
#include "formats/matrix.h"
#include "spreorder/reorder.h"

SPR_BEGIN_C

typedef struct spri_reorder_kernels {
    /* Fills `result`, a CSR shaped like `csr`. A map with no data leaves its side in place. */
    spr_status (*permute)(const spr_matrix *csr, spri_indices row_old_of_new,
                          spri_indices col_new_of_old, const spr_matrix *result, spr_error *error);
    /* The positions of `keys`, which lie in [0, limit), by rising key and then position. */
    spr_status (*argsort)(spr_context *context, spri_indices keys, int64_t count, int64_t limit,
                          spri_indices order, spr_error *error);
    /* Each vertex's degree or, if `falling`, rows - 1 - degree. */
    spr_status (*degree_keys)(const spr_matrix *graph, bool falling, spri_indices keys,
                              spr_error *error);
    /* Entry k names its row at time 2k and its column at 2k + 1. Gives the first time for each
     * row and column, or 2 nnz. A square matrix passes one array twice. */
    spr_status (*first_appearances)(const spr_matrix *csr, int64_t *row_times, int64_t *col_times,
                                    spr_error *error);
    spr_status (*gray)(const spr_matrix *csr, const spr_reorder_options *options,
                       spri_indices row_order, spr_error *error);
    /* On a device, for 32-bit indices only. */
    spr_status (*rcm)(const spr_matrix *graph, spr_effort effort, spri_progress progress,
                      spri_indices order, spr_error *error);
    /* Each vertex in turn takes the lowest colour that no earlier neighbour has. On a device, for
     * 32-bit colours only. */
    spr_status (*color)(const spr_matrix *graph, spri_indices colors, int64_t *count,
                        spr_error *error);
} spri_reorder_kernels;

extern const spri_reorder_kernels spri_host_reorder_kernels;

static inline const spri_reorder_kernels *spri_reorderers(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_reorder_kernels : context->backend->reorder;
}

SPR_END_C
#endif
