/* The caller's preconditioner, a function or a matrix. It is shown vectors in the numbering and
 * units of A as it was given. */
#include "solve/driver/engine.h"

typedef struct own {
    spri_operator base;
    const spri_engine *engine;
    spr_plan *plan; /* of the matrix */
    spr_array *r;
    spr_array *z;
} own;

void spri_attach_own_preconditioner(spri_operator *preconditioner, const spri_engine *engine) {
    ((own *)preconditioner)->engine = engine;
}

static spr_status load(spri_operator *base, const spr_matrix *a, spr_error *error) {
    (void)a;
    own *self = (own *)base;
    const spri_system *system = self->engine->system;
    const spr_matrix *inverse = self->engine->options->approximate_inverse;
    if (self->r)
        return SPR_OK;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = spri_iteration_type(system);
    SPRI_TRY(spri_create_vector(system->context, options.type, system->view.rows, &self->r, error));
    SPRI_TRY(spri_create_vector(system->context, options.type, system->view.rows, &self->z, error));
    return inverse ? spr_choose_plan(inverse, SPR_ORIGINAL_ORDER, &options, NULL, &self->plan, NULL,
                                     error)
                   : SPR_OK;
}

static spr_status call(const own *self, const spr_array *r, spr_array *z, spr_error *error) {
    if (self->plan)
        return spr_plan_multiply(self->plan, SPR_ORIGINAL_ORDER, 1, r, 0, z, error);
    const spr_solve_options *options = self->engine->options;
    spr_error cause = {.message = "it gave no reason"};
    const spr_status status = options->precondition(r, z, options->precondition_user, &cause);
    if (status != SPR_OK)
        return SPRI_FAIL(error, status, "the preconditioner failed: %.900s", cause.message);
    return SPR_OK;
}

/* The inverse of the scaled matrix R A C is inverse(C) inverse(A) inverse(R). */
static spr_status apply(spri_operator *base, const spr_array *x, spr_array *y, spr_error *error) {
    const own *self = (const own *)base;
    const spri_engine *engine = self->engine;
    if (!engine->ordering && !engine->row_shifts)
        return call(self, x, y, error);
    const int64_t n = engine->system->view.rows;
    const spri_indices map = spri_map_in(engine->ordering, SPR_ROWS, SPR_OLD_OF_NEW);
    const spri_transfer_args out = {.original = spri_vector_of(self->r),
                                    .permuted = spri_vector_of(x),
                                    .old_of_new = map,
                                    .undone = engine->row_shifts};
    const spri_transfer_args back = {.original = spri_vector_of(self->z),
                                     .permuted = spri_vector_of(y),
                                     .old_of_new = map,
                                     .permutes = true,
                                     .undone = engine->col_shifts};
    SPRI_TRY(spri_queue_transfer_vector(engine->system->context, n, out, error));
    SPRI_TRY(call(self, self->r, self->z, error));
    return spri_queue_transfer_vector(engine->system->context, n, back, error);
}

static void release(spri_operator *base) {
    own *self = (own *)base;
    spr_array_free(self->z);
    spr_array_free(self->r);
    spr_plan_free(self->plan);
}

const spri_operator_class spri_own_preconditioner_class = {sizeof(own), load, apply, release, NULL};
