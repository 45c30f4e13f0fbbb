#include "solve/direct/suitesparse/bridge.h"

typedef struct cholesky {
    spri_factors base;
    bool has_started;
    cholmod_common common;
    cholmod_factor *factor;
} cholesky;

static void start(cholesky *self) {
    cholmod_common *common = &self->common;
    spri_cholmod_start(common);
    common->nmethods = 1;
    common->method[0].ordering = CHOLMOD_NATURAL;
    common->final_ll = true; /* the default, L D L^T, would accept an indefinite matrix */
    common->quick_return_if_not_posdef = true;
    self->has_started = true;
}

static spr_status load(spri_factors *base, const spr_matrix *matrix, spr_error *error) {
    cholesky *self = (cholesky *)base;
    cholmod_common *common = &self->common;
    if (!self->has_started)
        start(self);
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(base, matrix, &csc, error));
    cholmod_sparse a = spri_cholmod_matrix(csc);
    a.stype = 1; /* reads the upper triangle */
    if (!self->factor)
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
                         "the matrix is not positive definite: pivot %zu of %zu is not positive",
                         self->factor->minor + 1, a.nrow);
    return SPR_OK;
}

static spr_status solve(spri_factors *base, spr_array *in, spr_array *out, spr_error *error) {
    cholesky *self = (cholesky *)base;
    cholmod_dense b = spri_cholmod_vector(in);
    spri_blas_enter();
    cholmod_dense *solved = cholmod_l_solve(CHOLMOD_A, self->factor, &b, &self->common);
    spri_blas_leave();
    return spri_cholmod_take(solved, &self->common, out, error);
}

static void release(spri_factors *base) {
    cholesky *self = (cholesky *)base;
    if (!self->has_started)
        return;
    cholmod_l_free_factor(&self->factor, &self->common);
    cholmod_l_finish(&self->common);
}

const spri_factors_class spri_cholesky_class = {sizeof(cholesky), load, solve, release};
