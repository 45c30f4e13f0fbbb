/* A factorised sparse approximate inverse: M = H G, with G lower and H upper triangular, applied as
 * two products. FSAI gives G the pattern of A's lower triangle.
 * On the pattern of A's diagonal blocks it is their exact inverse, which is block Jacobi.
 *
 * The triangles are those of the original numbering, so no ordering changes M. */
#include "solve/iterative/loops/fsai_pattern.h"
#include "solve/iterative/operator.h"

typedef struct fsai {
    spri_operator base;
    spri_fsai_rows rows;
    spr_array *offsets;
    spr_array *cols;
    spr_array *lower_values;
    spr_array *upper_values; /* NULL where H = G^H */
    spr_plan *lower;
    spr_plan *upper;
    spr_array *between; /* G x */
} fsai;

static spr_status create_indices(spr_context *context, bool wide, int64_t count, spr_array **array,
                                 spri_indices *indices, spr_error *error) {
    SPRI_TRY(spri_create_vector(context, wide ? SPR_I64 : SPR_I32, count, array, error));
    *indices = spri_indices_of(spr_array_data(*array), wide);
    return SPR_OK;
}

static spr_status find_pattern(fsai *self, spr_matrix_view a, spr_error *error) {
    spri_fsai_pattern_args pattern = {a, .within_blocks =
                                             self->base.class == &spri_block_jacobi_class};
    spr_context *context = self->base.space.context;
    spr_matrix_view *g = &self->rows.lower;
    *g = (spr_matrix_view){.layout = SPR_CSR, .rows = a.rows, .cols = a.cols};
    g->widths = a.rows > INT32_MAX                       ? SPR_64_64
                : a.rows > INT32_MAX / SPRI_FSAI_MAX_ROW ? SPR_64_32
                                                         : SPR_32_32;
    SPRI_TRY(create_indices(context, g->widths != SPR_32_32, a.rows + 1, &self->offsets,
                            &pattern.offsets, error));
    spri_totals totals;
    SPRI_TRY(spri_list_fsai_pattern(context, a.rows, pattern, &totals, error));
    self->rows.longest = (int)totals.maxima[SPRI_FSAI_LONGEST];
    g->nnz = (int64_t)totals.sums[SPRI_FSAI_ENTRIES];
    SPRI_TRY(spri_solve_kernels_of(context)->lengths_to_offsets(context, pattern.offsets, a.rows,
                                                                error));
    SPRI_TRY(
        create_indices(context, g->widths == SPR_64_64, g->nnz, &self->cols, &pattern.cols, error));
    g->offsets = pattern.offsets.data;
    g->col_indices = pattern.cols.data;
    return spri_list_fsai_pattern(context, a.rows, pattern, NULL, error);
}

/* An approximation loses nothing in single precision, and its products gain a third. Only a real
 * plan can hold values narrower than its vectors. */
static spr_status create_arrays(fsai *self, spr_error *error) {
    spr_context *context = self->base.space.context;
    const spr_type type = self->base.space.type;
    spr_matrix_view *g = &self->rows.lower;
    g->type = type == SPR_F64 ? SPR_F32 : type;
    SPRI_TRY(spri_create_vector(context, g->type, g->nnz, &self->lower_values, error));
    if (!self->base.is_definite)
        SPRI_TRY(spri_create_vector(context, g->type, g->nnz, &self->upper_values, error));
    g->values = spr_array_data(self->lower_values);
    self->rows.upper = spr_array_data(self->upper_values);
    return spri_create_vector(context, type, g->rows, &self->between, error);
}

static spr_status load_factor(const fsai *self, const void *values, spr_operation operation,
                              spr_plan **plan, spr_error *error) {
    spr_matrix_view view = self->rows.lower;
    view.values = values;
    spr_matrix *factor;
    SPRI_TRY(spr_matrix_borrow(self->base.space.context, view, &factor, error));
    const spr_status status =
        spri_load_plan(&self->base.space, factor, operation, view.type, plan, error);
    spr_matrix_free(factor);
    return status;
}

static spr_status load(spri_operator *base, const spr_matrix *a, spr_error *error) {
    fsai *self = (fsai *)base;
    spr_context *context = base->space.context;
    spri_fsai_rows *rows = &self->rows;
    rows->a = spr_matrix_get_view(a);
    if (!self->offsets) {
        SPRI_TRY(find_pattern(self, rows->a, error));
        SPRI_TRY(create_arrays(self, error));
    }
    SPRI_TRY(spri_solve_kernels_of(context)->find_fsai_rows(context, rows, error));
    SPRI_TRY(load_factor(self, rows->upper ? rows->upper : rows->lower.values,
                         rows->upper ? SPR_TRANSPOSE : SPR_CONJUGATE_TRANSPOSE, &self->upper,
                         error));
    return load_factor(self, rows->lower.values, SPR_NO_TRANSPOSE, &self->lower, error);
}

static spr_status apply(spri_operator *base, const spr_array *x, spr_array *y, spr_error *error) {
    const fsai *self = (const fsai *)base;
    SPRI_TRY(spr_plan_multiply(self->lower, SPR_PERMUTED_ORDER, 1, x, 0, self->between, error));
    return spr_plan_multiply(self->upper, SPR_PERMUTED_ORDER, 1, self->between, 0, y, error);
}

static void release(spri_operator *base) {
    fsai *self = (fsai *)base;
    spr_plan_free(self->upper);
    spr_plan_free(self->lower);
    spr_array_free(self->between);
    spr_array_free(self->upper_values);
    spr_array_free(self->lower_values);
    spr_array_free(self->cols);
    spr_array_free(self->offsets);
}

const spri_operator_class spri_block_jacobi_class = {sizeof(fsai), load, apply, release, NULL};
const spri_operator_class spri_fsai_class = {sizeof(fsai), load, apply, release, NULL};
