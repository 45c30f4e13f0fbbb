#include "solve/direct/suitesparse/bridge.h"

#include <SuiteSparseQR_C.h>

enum { RANK_STATISTIC = 4 }; /* its place in SPQR_istat */

typedef struct qr {
    spri_factors base;
    bool has_started;
    cholmod_common common;
    SuiteSparseQR_C_factorization *factors;
} qr;

static spr_status load(spri_factors *base, const spr_matrix *matrix, spr_error *error) {
    qr *self = (qr *)base;
    if (!self->has_started)
        spri_cholmod_start(&self->common);
    self->has_started = true;
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(base, matrix, &csc, error));
    cholmod_sparse a = spri_cholmod_matrix(csc);
    const double asked = base->rank_tolerance;
    const bool allows_lost_rank = true;
    if (!self->factors)
        self->factors =
            SuiteSparseQR_C_symbolic(SPQR_ORDERING_FIXED, allows_lost_rank, &a, &self->common);
    spri_blas_enter();
    const bool succeeded =
        self->factors && SuiteSparseQR_C_numeric(asked < 0 ? SPQR_DEFAULT_TOL : asked, &a,
                                                 self->factors, &self->common);
    spri_blas_leave();
    spr_matrix_free(csc);
    if (!succeeded || self->common.status < CHOLMOD_OK)
        return spri_cholmod_failure(&self->common, "SPQR", error);
    base->rank = self->common.SPQR_istat[RANK_STATISTIC];
    return SPR_OK;
}

static spr_status solve(spri_factors *base, spr_array *in, spr_array *out, spr_error *error) {
    qr *self = (qr *)base;
    cholmod_dense b = spri_cholmod_vector(in);
    spri_blas_enter();
    cholmod_dense *rotated = SuiteSparseQR_C_qmult(SPQR_QTX, self->factors, &b, &self->common);
    spri_blas_leave();
    if (!rotated)
        return spri_cholmod_failure(&self->common, "SPQR", error);
    const spr_status status = spri_cholmod_take(
        SuiteSparseQR_C_solve(SPQR_RETX_EQUALS_B, self->factors, rotated, &self->common),
        &self->common, out, error);
    cholmod_l_free_dense(&rotated, &self->common);
    return status;
}

static void release(spri_factors *base) {
    qr *self = (qr *)base;
    if (self->factors)
        SuiteSparseQR_C_free(&self->factors, &self->common);
    if (self->has_started)
        cholmod_l_finish(&self->common);
}

const spri_factors_class spri_qr_class = {sizeof(qr), load, solve, release};
