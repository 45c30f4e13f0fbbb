/* Stands in for amd.c in a build without SuiteSparse's AMD and COLAMD. */
#include "reorder/method.h"

const bool spri_has_amd = false;

spr_status spri_order_amd(const spri_call *call, const spr_matrix *graph,
                          const spr_reorder_options *options, spri_indices order) {
    (void)graph, (void)options, (void)order;
    return SPRI_FAIL(call->error, SPR_ERROR_UNSUPPORTED,
                     "this build has no AMD or COLAMD; install libsuitesparse-dev and build again");
}

spr_status spri_order_colamd(const spri_call *call, const spr_matrix *csr,
                             const spr_reorder_options *options, spri_indices row_order,
                             spri_indices col_order) {
    (void)col_order;
    return spri_order_amd(call, csr, options, row_order);
}
