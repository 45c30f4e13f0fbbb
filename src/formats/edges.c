#include "formats/edges.h"

#include "formats/kernels.h"

static spr_status csr_to_coo(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    spr_matrix like = *a;
    like.layout = SPR_COO;
    SPRI_TRY(spri_matrix_create(&like, result, error));
    return spri_matrix_finish(spri_formats(a->context)->expand(a, spri_row_indices(*result), error),
                              result);
}

static spr_status coo_to_csr(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    spr_matrix like = *a;
    like.layout = SPR_CSR;
    SPRI_TRY(spri_matrix_create(&like, result, error));
    return spri_matrix_finish(spri_formats(a->context)->compress(a, spri_offsets(*result), error),
                              result);
}

static spr_status csr_to_csc(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    SPRI_TRY(spri_formats(a->context)->transpose(a, result, error));
    spri_flip(*result);
    return SPR_OK;
}

static spr_status csc_to_csr(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    const spr_matrix flipped = spri_flipped(a);
    return spri_formats(a->context)->transpose(&flipped, result, error);
}

static spr_status dense_to_csr(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    return spri_formats(a->context)->sparsify(a, result, error);
}

static spr_status csr_to_dense(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    spr_matrix like = spri_shape_of(a, SPR_DENSE);
    if (__builtin_mul_overflow(a->rows, a->cols, &like.nnz))
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "a %" PRId64 " x %" PRId64 " matrix is too large to be dense", a->rows,
                         a->cols);
    if (a->type == SPR_PATTERN)
        like.type = SPR_F64;
    spr_matrix *valued = NULL;
    spr_status status = spri_matrix_cast(a, like.type, a->widths, false, &valued, error);
    if (status == SPR_OK)
        status = spri_matrix_create(&like, result, error);
    if (status == SPR_OK)
        status = a->context->backend->zero(a->context, spri_values(*result),
                                           spr_matrix_bytes(*result), error);
    if (status == SPR_OK)
        status = spri_formats(a->context)->scatter(valued, spri_values(*result), error);
    spr_matrix_free(valued);
    return spri_matrix_finish(status, result);
}

/* Costs are rough times. What matters is their order: a device converts faster than the host,
 * and a transfer there and back costs more than any conversion saves. */
static const spri_edge EDGES[] = {
    {SPR_CSR, SPR_COO, 4, 1, csr_to_coo},      {SPR_COO, SPR_CSR, 4, 1, coo_to_csr},
    {SPR_CSR, SPR_CSC, 30, 4, csr_to_csc},     {SPR_CSC, SPR_CSR, 30, 4, csc_to_csr},
    {SPR_CSR, SPR_DENSE, 30, 4, csr_to_dense}, {SPR_DENSE, SPR_CSR, 30, 4, dense_to_csr},
};

const spri_edge *spri_find_edge(spr_layout from, spr_layout to) {
    for (int i = 0; i < SPRI_COUNT(EDGES); i++)
        if (EDGES[i].from == from && EDGES[i].to == to)
            return &EDGES[i];
    return NULL;
}

int spri_transfer_cost(spr_layout layout) {
    switch (layout) {
    case SPR_DENSE: return 120;
    case SPR_COO: return 40;
    default: return 30;
    }
}

spr_status spri_sort_entries(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    const spr_matrix by_row = spri_as_csr(a);
    spr_matrix *coo = NULL;
    spr_matrix *csr = NULL;
    spr_status status = a->layout == SPR_COO ? SPR_OK : csr_to_coo(&by_row, &coo, error);
    if (status == SPR_OK)
        status = spri_formats(a->context)->assemble(coo ? coo : a, &csr, error);
    spr_matrix_free(coo);
    SPRI_TRY(status);
    if (a->layout == SPR_COO) {
        status = csr_to_coo(csr, result, error);
        spr_matrix_free(csr);
        return status;
    }
    if (a->layout == SPR_CSC)
        spri_flip(csr);
    *result = csr;
    return SPR_OK;
}

spr_status spri_transpose_dense(const spr_matrix *a, spr_matrix **result, spr_error *error) {
    spr_matrix like = spri_shape_of(a, SPR_DENSE);
    like.rows = a->cols;
    like.cols = a->rows;
    SPRI_TRY(spri_matrix_create(&like, result, error));
    const spri_dense to = spri_row_major(spri_values(*result), a->cols, a->rows);
    const spri_dense from = {spri_values(a), a->cols, a->rows, 1, a->cols};
    return spri_matrix_finish(
        spri_gather(a->context, to, from, spri_no_map(), spr_type_size(a->type), error), result);
}
