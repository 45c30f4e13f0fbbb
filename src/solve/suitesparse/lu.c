#include "solve/suitesparse/bridge.h"

#include <umfpack.h>

typedef struct lu {
    spri_engine base;
    double controls[UMFPACK_CONTROL];
    void *factors;
} lu;

static bool is_real(const lu *self) {
    return self->base.place->type == SPR_F64;
}

static spr_status status_of(int64_t outcome, spr_error *error) {
    if (outcome == UMFPACK_WARNING_singular_matrix)
        return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                         "the matrix is singular: elimination leaves a zero pivot");
    if (outcome == UMFPACK_ERROR_out_of_memory)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "UMFPACK ran out of memory for the factors");
    if (outcome < UMFPACK_OK)
        return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "UMFPACK failed with status %" PRId64, outcome);
    return SPR_OK;
}

static spr_status apply(spri_engine *base, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error) {
    (void)effort;
    const lu *self = (const lu *)base;
    SPRI_TRY(spri_create_vector(base->place, base->place->type, base->place->view.rows, x, error));
    double *to = spr_array_data(*x);
    const double *from = spr_array_data(r);
    return status_of(is_real(self)
                         ? umfpack_dl_solve(UMFPACK_A, NULL, NULL, NULL, to, from, self->factors,
                                            self->controls, NULL)
                         : umfpack_zl_solve(UMFPACK_A, NULL, NULL, NULL, NULL, to, NULL, from, NULL,
                                            self->factors, self->controls, NULL),
                     error);
}

static void release(spri_engine *base) {
    lu *self = (lu *)base;
    (is_real(self) ? umfpack_dl_free_numeric : umfpack_zl_free_numeric)(&self->factors);
}

static spr_status factorise(lu *self, spr_matrix_view a, int64_t *identity, spr_error *error) {
    for (int64_t i = 0; i < a.cols; i++)
        identity[i] = i;
    void *analysis = NULL;
    int64_t outcome = is_real(self)
                          ? umfpack_dl_qsymbolic(a.rows, a.cols, a.offsets, a.row_indices, a.values,
                                                 identity, &analysis, self->controls, NULL)
                          : umfpack_zl_qsymbolic(a.rows, a.cols, a.offsets, a.row_indices, a.values,
                                                 NULL, identity, &analysis, self->controls, NULL);
    spri_blas_enter();
    if (outcome == UMFPACK_OK)
        outcome = is_real(self)
                      ? umfpack_dl_numeric(a.offsets, a.row_indices, a.values, analysis,
                                           &self->factors, self->controls, NULL)
                      : umfpack_zl_numeric(a.offsets, a.row_indices, a.values, NULL, analysis,
                                           &self->factors, self->controls, NULL);
    spri_blas_leave();
    (is_real(self) ? umfpack_dl_free_symbolic : umfpack_zl_free_symbolic)(&analysis);
    return status_of(outcome, error);
}

spr_status spri_make_lu(const spri_engine_request *request, spri_engine **engine,
                        spr_error *error) {
    const int64_t n = request->place->view.rows;
    SPRI_TRY(spri_engine_create(sizeof(lu), (spri_engine){apply, release, request->place, n},
                                engine, error));
    lu *self = (lu *)*engine;
    umfpack_dl_defaults(self->controls);
    self->controls[UMFPACK_STRATEGY] =
        request->pivots_on_diagonal ? UMFPACK_STRATEGY_SYMMETRIC : UMFPACK_STRATEGY_UNSYMMETRIC;
    self->controls[UMFPACK_IRSTEP] = 0; /* refine.c does that */
    spr_matrix *csc = NULL;
    spr_array *identity = NULL;
    spr_status status = spri_wide_csc(request, &csc, error);
    if (status == SPR_OK)
        status = spri_create_vector(request->place, SPR_I64, n, &identity, error);
    if (status == SPR_OK)
        status = factorise(self, spr_matrix_get_view(csc), spr_array_data(identity), error);
    spr_array_free(identity);
    spr_matrix_free(csc);
    return status;
}
