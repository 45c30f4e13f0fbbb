/* LU by KLU, a column at a time and without the BLAS. Its time follows its flops, whereas UMFPACK
 * reads the whole of a dense row for every front. */
#include "solve/direct/suitesparse/bridge.h"

#include <klu.h>

/* KLU's code for dividing each row by its sum, which keeps a dense row from being a pivot. */
enum { SCALE_BY_ROW_SUMS = 1 };

typedef struct thin_lu {
    spri_factors base;
    klu_l_common common;
    klu_l_symbolic *analysis;
    klu_l_numeric *factors;
} thin_lu;

static bool is_real(const thin_lu *self) {
    return self->base.type == SPR_F64;
}

static spr_status failure_of(const thin_lu *self, spr_error *error) {
    if (self->common.status == KLU_SINGULAR)
        return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                         "the matrix is singular: elimination leaves a zero pivot");
    if (self->common.status == KLU_OUT_OF_MEMORY || self->common.status == KLU_TOO_LARGE)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "KLU ran out of memory for the factors");
    return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "KLU failed with status %d",
                     (int)self->common.status);
}

static void free_factors(thin_lu *self) {
    (is_real(self) ? klu_l_free_numeric : klu_zl_free_numeric)(&self->factors, &self->common);
}

static spr_status factorise(thin_lu *self, spr_matrix_view a, spr_error *error) {
    void *offsets = (void *)a.offsets, *rows = (void *)a.row_indices;
    if (!self->analysis) {
        klu_l_defaults(&self->common);
        self->common.btf = false;
        self->common.scale = SCALE_BY_ROW_SUMS;
        self->analysis = klu_l_analyze_given(a.rows, offsets, rows, NULL, NULL, &self->common);
        if (!self->analysis)
            return failure_of(self, error);
    }
    free_factors(self);
    self->factors = (is_real(self) ? klu_l_factor : klu_zl_factor)(offsets, rows, (void *)a.values,
                                                                   self->analysis, &self->common);
    return self->factors ? SPR_OK : failure_of(self, error);
}

static spr_status load(spri_factors *base, const spr_matrix *a, spr_error *error) {
    spr_matrix *csc;
    SPRI_TRY(spri_wide_csc(base, a, &csc, error));
    const spr_status status = factorise((thin_lu *)base, spr_matrix_get_view(csc), error);
    spr_matrix_free(csc);
    return status;
}

static spr_status solve(spri_factors *base, spr_array *in, spr_array *out, spr_error *error) {
    thin_lu *self = (thin_lu *)base;
    SPRI_TRY(spr_array_assign(in, out, error));
    return (is_real(self) ? klu_l_solve : klu_zl_solve)(self->analysis, self->factors,
                                                        spr_array_get_view(out).rows, 1,
                                                        spr_array_data(out), &self->common)
               ? SPR_OK
               : failure_of(self, error);
}

static void release(spri_factors *base) {
    thin_lu *self = (thin_lu *)base;
    free_factors(self);
    klu_l_free_symbolic(&self->analysis, &self->common);
}

const spri_factors_class spri_thin_lu_class = {sizeof(thin_lu), load, solve, release};
