/* BOBA: vertices in the order of their first appearance in the edge list, read row by row. */
#include "reorder/method.h"

spr_status spri_order_boba(const spri_call *call, const spr_matrix *csr,
                           const spr_reorder_options *options, spri_indices row_order,
                           spri_indices col_order) {
    (void)options;
    const spri_reorder_kernels *kernels = spri_reorderers(csr->context);
    const int64_t limit = 2 * csr->nnz + 1;
    spri_scratch scratch = spri_scratch_on(csr->context, call->error);
    int64_t *row_times = spri_scratch_take(&scratch, csr->rows, sizeof *row_times);
    int64_t *col_times =
        col_order.data ? spri_scratch_take(&scratch, csr->cols, sizeof *col_times) : row_times;
    if (scratch.status == SPR_OK)
        scratch.status = kernels->first_appearances(csr, row_times, col_times, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = kernels->argsort(csr->context, spri_indices_of(row_times, true), csr->rows,
                                          limit, row_order, call->error);
    if (scratch.status == SPR_OK && col_order.data)
        scratch.status = kernels->argsort(csr->context, spri_indices_of(col_times, true), csr->cols,
                                          limit, col_order, call->error);
    return spri_scratch_release(&scratch);
}
