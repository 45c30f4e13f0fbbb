/* SuiteSparse's approximate minimum degree orderings. */
#include "formats/kernels.h"
#include "reorder/method.h"

#include <amd.h>
#include <colamd.h>

const bool spri_has_amd = true;

/* A pattern in the 64-bit arrays that both libraries take. */
typedef struct wide_pattern {
    int64_t *offsets;
    int64_t *indices;
} wide_pattern;

static wide_pattern widen(const spr_matrix *csr, int64_t room, spri_scratch *scratch) {
    const spri_format_kernels *kernels = spri_formats(csr->context);
    wide_pattern wide;
    wide.offsets = spri_scratch_take(scratch, csr->rows + 1, sizeof(int64_t));
    wide.indices = spri_scratch_take(scratch, room, sizeof(int64_t));
    if (scratch->status == SPR_OK)
        scratch->status = kernels->shift(csr->context, spri_indices_of(wide.offsets, true),
                                         spri_offsets(csr), csr->rows + 1, 0, scratch->error);
    if (scratch->status == SPR_OK)
        scratch->status = kernels->shift(csr->context, spri_indices_of(wide.indices, true),
                                         spri_col_indices(csr), csr->nnz, 0, scratch->error);
    return wide;
}

spr_status spri_order_amd(const spri_call *call, const spr_matrix *graph,
                          const spr_reorder_options *options, spri_indices order) {
    double controls[AMD_CONTROL];
    amd_l_defaults(controls);
    controls[AMD_DENSE] = options->amd_dense;
    controls[AMD_AGGRESSIVE] = !options->amd_no_absorption;
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    const wide_pattern a = widen(graph, graph->nnz, &scratch);
    int64_t *found = spri_scratch_take(&scratch, graph->rows, sizeof *found);
    if (scratch.status == SPR_OK &&
        amd_l_order(graph->rows, a.offsets, a.indices, found, controls, NULL) < AMD_OK)
        scratch.status = SPRI_FAIL(call->error, SPR_ERROR_MEMORY, "AMD ran out of memory");
    if (scratch.status == SPR_OK)
        scratch.status = spri_formats(graph->context)
                             ->shift(graph->context, order, spri_indices_of(found, true),
                                     graph->rows, 0, call->error);
    return spri_scratch_release(&scratch);
}

spr_status spri_order_colamd(const spri_call *call, const spr_matrix *csr,
                             const spr_reorder_options *options, spri_indices row_order,
                             spri_indices col_order) {
    const spri_format_kernels *kernels = spri_formats(csr->context);
    double knobs[COLAMD_KNOBS];
    int64_t report[COLAMD_STATS];
    colamd_l_set_defaults(knobs);
    knobs[COLAMD_DENSE_ROW] = knobs[COLAMD_DENSE_COL] = options->amd_dense;
    knobs[COLAMD_AGGRESSIVE] = !options->amd_no_absorption;
    const int64_t room = (int64_t)colamd_l_recommended(csr->nnz, csr->rows, csr->cols);
    spr_matrix *by_column;
    SPRI_TRY(kernels->transpose(csr, &by_column, call->error));
    spri_scratch scratch = spri_scratch_on(csr->context, call->error);
    const wide_pattern a = widen(by_column, spri_max(room, csr->nnz), &scratch);
    spr_matrix_free(by_column);
    if (scratch.status == SPR_OK &&
        !colamd_l(csr->rows, csr->cols, room, a.indices, a.offsets, knobs, report))
        scratch.status = SPRI_FAIL(call->error, SPR_ERROR_EXTERNAL,
                                   "COLAMD failed with status %" PRId64, report[COLAMD_STATUS]);
    if (scratch.status == SPR_OK) /* the order has replaced the offsets */
        scratch.status =
            kernels->shift(csr->context, col_order.data ? col_order : row_order,
                           spri_indices_of(a.offsets, true), csr->cols, 0, call->error);
    if (scratch.status == SPR_OK && col_order.data)
        scratch.status =
            kernels->shift(csr->context, row_order, spri_no_map(), csr->rows, 0, call->error);
    return spri_scratch_release(&scratch);
}
