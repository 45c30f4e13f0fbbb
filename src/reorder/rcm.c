/* Reverse Cuthill-McKee. rcm_search.h defines the order that the back ends compute. */
#include "analyze/kernels.h"
#include "formats/ordering.h"
#include "reorder/method.h"
#include "reorder/permute.h"

spr_status spri_order_rcm(const spri_call *call, const spr_matrix *graph,
                          const spr_reorder_options *options, spri_indices order) {
    if ((unsigned)options->rcm_effort > SPR_EFFORT_QUICK)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT, "%d is not an effort",
                         (int)options->rcm_effort);
    return spri_reorderers(graph->context)
        ->rcm(graph, options->rcm_effort, call->progress, order, call->error);
}

spr_status spri_keep_narrower(const spr_matrix *csr, spr_ordering **ordering, spr_error *error) {
    const spri_analyze_kernels *kernels = spri_analyzers(csr->context);
    spri_band before = {0};
    spri_band after = {0};
    spr_matrix *permuted = NULL;
    spr_status status = spri_permute(csr, *ordering, SPR_BOTH_SIDES, &permuted, error);
    if (status == SPR_OK)
        status = kernels->band(csr, &before, error);
    if (status == SPR_OK)
        status = kernels->band(permuted, &after, error);
    spr_matrix_free(permuted);
    if (status == SPR_OK && after.bandwidth <= before.bandwidth)
        return SPR_OK;
    spr_ordering_free(*ordering);
    *ordering = NULL;
    SPRI_TRY(status);
    return spri_ordering_identity(csr->context, csr, ordering, error);
}
