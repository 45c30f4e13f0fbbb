#include "solve/suitesparse/bridge.h"

#include <SuiteSparseQR_C.h>

typedef struct qr {
    spri_engine base;
    cholmod_common common;
    SuiteSparseQR_C_factorization *factors;
} qr;

static spr_status apply(spri_engine *base, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error) {
    (void)effort;
    qr *self = (qr *)base;
    cholmod_dense b = spri_cholmod_vector(r);
    spri_blas_enter();
    cholmod_dense *rotated = SuiteSparseQR_C_qmult(SPQR_QTX, self->factors, &b, &self->common);
    spri_blas_leave();
    if (!rotated)
        return spri_cholmod_failure(&self->common, "SPQR", error);
    const spr_status status = spri_cholmod_take(
        base->place,
        SuiteSparseQR_C_solve(SPQR_RETX_EQUALS_B, self->factors, rotated, &self->common),
        &self->common, x, error);
    cholmod_l_free_dense(&rotated, &self->common);
    return status;
}

static void release(spri_engine *base) {
    qr *self = (qr *)base;
    if (self->factors)
        SuiteSparseQR_C_free(&self->factors, &self->common);
    cholmod_l_finish(&self->common);
}

spr_status spri_make_qr(const spri_engine_request *request, spri_engine **engine,
                        spr_error *error) {
    enum { RANK_STATISTIC = 4 };
    SPRI_TRY(spri_engine_create(sizeof(qr), (spri_engine){apply, release, request->place, 0},
                                engine, error));
    qr *self = (qr *)*engine;
    spri_cholmod_start(&self->common);
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(request, &csc, error));
    cholmod_sparse a = spri_cholmod_matrix(csc);
    spri_blas_enter();
    self->factors = SuiteSparseQR_C_factorize(SPQR_ORDERING_FIXED,
                                              request->rank_tolerance < 0 ? SPQR_DEFAULT_TOL
                                                                          : request->rank_tolerance,
                                              &a, &self->common);
    spri_blas_leave();
    spr_matrix_free(csc);
    if (!self->factors)
        return spri_cholmod_failure(&self->common, "SPQR", error);
    self->base.rank = self->common.SPQR_istat[RANK_STATISTIC];
    return SPR_OK;
}
