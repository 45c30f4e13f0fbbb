#include "solve/suitesparse/bridge.h"

typedef struct cholesky {
    spri_engine base;
    cholmod_common common;
    cholmod_factor *factor;
} cholesky;

static spr_status apply(spri_engine *base, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error) {
    (void)effort;
    cholesky *self = (cholesky *)base;
    cholmod_dense b = spri_cholmod_vector(r);
    spri_blas_enter();
    cholmod_dense *solved = cholmod_l_solve(CHOLMOD_A, self->factor, &b, &self->common);
    spri_blas_leave();
    return spri_cholmod_take(base->place, solved, &self->common, x, error);
}

static void release(spri_engine *base) {
    cholesky *self = (cholesky *)base;
    cholmod_l_free_factor(&self->factor, &self->common);
    cholmod_l_finish(&self->common);
}

spr_status spri_make_cholesky(const spri_engine_request *request, spri_engine **engine,
                              spr_error *error) {
    const int64_t n = request->place->view.rows;
    SPRI_TRY(spri_engine_create(sizeof(cholesky), (spri_engine){apply, release, request->place, n},
                                engine, error));
    cholesky *self = (cholesky *)*engine;
    cholmod_common *common = &self->common;
    spri_cholmod_start(common);
    common->nmethods = 1;
    common->method[0].ordering = CHOLMOD_NATURAL;
    common->final_ll = true; /* the default, L D L^T, would accept an indefinite matrix */
    common->quick_return_if_not_posdef = true;
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(request, &csc, error));
    cholmod_sparse a = spri_cholmod_matrix(csc);
    a.stype = 1; /* reads the upper triangle */
    self->factor = cholmod_l_analyze(&a, common);
    spri_blas_enter();
    if (self->factor)
        cholmod_l_factorize(&a, self->factor, common);
    spri_blas_leave();
    spr_matrix_free(csc);
    if (!self->factor || common->status < CHOLMOD_OK)
        return spri_cholmod_failure(common, "CHOLMOD", error);
    if (common->status == CHOLMOD_NOT_POSDEF)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the matrix is not positive definite: pivot %zu of %" PRId64
                         " is not positive",
                         self->factor->minor + 1, n);
    return SPR_OK;
}
