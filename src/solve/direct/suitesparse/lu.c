#include "solve/direct/suitesparse/bridge.h"

#include <umfpack.h>

typedef struct lu {
    spri_factors base;
    double controls[UMFPACK_CONTROL];
    void *analysis;
    void *factors;
} lu;

static bool is_real(const lu *self) {
    return self->base.type == SPR_F64;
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

static spr_status analyse(lu *self, spr_matrix_view a, spr_error *error) {
    umfpack_dl_defaults(self->controls);
    self->controls[UMFPACK_STRATEGY] =
        self->base.pivots_on_diagonal ? UMFPACK_STRATEGY_SYMMETRIC : UMFPACK_STRATEGY_UNSYMMETRIC;
    self->controls[UMFPACK_IRSTEP] = 0; /* the driver does that */
    spr_array *order;
    SPRI_TRY(spri_create_vector(self->base.context, SPR_I64, a.cols, &order, error));
    int64_t *identity = spr_array_data(order);
    for (int64_t i = 0; i < a.cols; i++)
        identity[i] = i;
    const int64_t outcome =
        is_real(self) ? umfpack_dl_qsymbolic(a.rows, a.cols, a.offsets, a.row_indices, a.values,
                                             identity, &self->analysis, self->controls, NULL)
                      : umfpack_zl_qsymbolic(a.rows, a.cols, a.offsets, a.row_indices, a.values,
                                             NULL, identity, &self->analysis, self->controls, NULL);
    spr_array_free(order);
    return status_of(outcome, error);
}

static void free_factors(lu *self) {
    (is_real(self) ? umfpack_dl_free_numeric : umfpack_zl_free_numeric)(&self->factors);
}

static spr_status factorise(lu *self, spr_matrix_view a, spr_error *error) {
    free_factors(self);
    spri_blas_enter();
    const int64_t outcome =
        is_real(self) ? umfpack_dl_numeric(a.offsets, a.row_indices, a.values, self->analysis,
                                           &self->factors, self->controls, NULL)
                      : umfpack_zl_numeric(a.offsets, a.row_indices, a.values, NULL, self->analysis,
                                           &self->factors, self->controls, NULL);
    spri_blas_leave();
    return status_of(outcome, error);
}

static spr_status load(spri_factors *base, const spr_matrix *a, spr_error *error) {
    lu *self = (lu *)base;
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(base, a, &csc, error));
    spr_status status = self->analysis ? SPR_OK : analyse(self, spr_matrix_get_view(csc), error);
    if (status == SPR_OK)
        status = factorise(self, spr_matrix_get_view(csc), error);
    spr_matrix_free(csc);
    return status;
}

static spr_status solve(spri_factors *base, spr_array *in, spr_array *out, spr_error *error) {
    const lu *self = (const lu *)base;
    double *to = spr_array_data(out);
    const double *from = spr_array_data(in);
    return status_of(is_real(self)
                         ? umfpack_dl_solve(UMFPACK_A, NULL, NULL, NULL, to, from, self->factors,
                                            self->controls, NULL)
                         : umfpack_zl_solve(UMFPACK_A, NULL, NULL, NULL, NULL, to, NULL, from, NULL,
                                            self->factors, self->controls, NULL),
                     error);
}

static void release(spri_factors *base) {
    lu *self = (lu *)base;
    free_factors(self);
    (is_real(self) ? umfpack_dl_free_symbolic : umfpack_zl_free_symbolic)(&self->analysis);
}

const spri_factors_class spri_lu_class = {sizeof(lu), load, solve, release};
