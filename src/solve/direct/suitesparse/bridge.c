#include "solve/direct/suitesparse/bridge.h"

const bool spri_has_direct_solvers = true;

spr_status spri_wide_csc(const spri_factors *factors, const spr_matrix *a, spr_matrix **csc,
                         spr_error *error) {
    SPRI_TRY(spri_blas_prepare(error));
    spr_matrix *permuted = NULL;
    spr_matrix *narrow = NULL;
    if (factors->ordering)
        SPRI_TRY(spr_matrix_permute(a, factors->ordering, SPR_BOTH_SIDES, NULL, &permuted, error));
    spr_status status = spr_matrix_convert(permuted ? permuted : a, SPR_CSC, factors->context, NULL,
                                           &narrow, error);
    spr_matrix_free(permuted);
    if (status == SPR_OK)
        status = spr_matrix_cast(narrow, factors->type, SPR_64_64, csc, error);
    spr_matrix_free(narrow);
    return status;
}

void spri_cholmod_start(cholmod_common *common) {
    cholmod_l_start(common);
    common->print = 0;
    common->useGPU = 0;
}

static int xtype_of(spr_type type) {
    return type == SPR_F64 ? CHOLMOD_REAL : CHOLMOD_COMPLEX;
}

cholmod_sparse spri_cholmod_matrix(const spr_matrix *csc) {
    const spr_matrix_view a = spr_matrix_get_view(csc);
    return (cholmod_sparse){.nrow = (size_t)a.rows,
                            .ncol = (size_t)a.cols,
                            .nzmax = (size_t)a.nnz,
                            .p = (void *)a.offsets,
                            .i = (void *)a.row_indices,
                            .x = (void *)a.values,
                            .itype = CHOLMOD_LONG,
                            .xtype = xtype_of(a.type),
                            .dtype = CHOLMOD_DOUBLE,
                            .sorted = true,
                            .packed = true};
}

cholmod_dense spri_cholmod_vector(spr_array *vector) {
    const spr_array_view view = spr_array_get_view(vector);
    const size_t rows = (size_t)view.rows;
    return (cholmod_dense){.nrow = rows,
                           .ncol = 1,
                           .nzmax = rows,
                           .d = rows,
                           .x = spr_array_data(vector),
                           .xtype = xtype_of(view.type),
                           .dtype = CHOLMOD_DOUBLE};
}

spr_status spri_cholmod_failure(const cholmod_common *common, const char *library,
                                spr_error *error) {
    if (common->status == CHOLMOD_OUT_OF_MEMORY || common->status == CHOLMOD_TOO_LARGE)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "%s ran out of memory for the factors", library);
    return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "%s failed with status %d", library,
                     common->status);
}

spr_status spri_cholmod_take(cholmod_dense *result, cholmod_common *common, spr_array *x,
                             spr_error *error) {
    if (!result)
        return spri_cholmod_failure(common, "SuiteSparse", error);
    memcpy(spr_array_data(x), result->x, result->nrow * spr_type_size(spr_array_get_view(x).type));
    cholmod_l_free_dense(&result, common);
    return SPR_OK;
}
