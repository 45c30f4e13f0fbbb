/* CG and BiCGSTAB on a plan. krylov_passes.h has their arithmetic. */
#include "solve/engine.h"

enum { P, Q, INVERSE_DIAGONAL, CG_VECTORS, Z = CG_VECTORS, T, SHADOW, BICGSTAB_VECTORS };

/* A GPU is asked for the outcome this seldom; what it does past the end is a few empty passes. */
enum { MAX_UNCHECKED_ITERATIONS = 64 };

typedef struct krylov {
    spri_engine base;
    bool is_cg;
    spr_plan *plan;
    spr_array *vectors[BICGSTAB_VECTORS];
} krylov;

static spr_status queue(const krylov *self, spri_pass pass, spri_pass_kind kind, spr_error *error) {
    pass.kind = kind;
    return spri_queue_pass(self->base.place, pass, error);
}

static spr_status multiply(const krylov *self, int from, int to, spr_error *error) {
    return spr_plan_multiply(self->plan, SPR_PERMUTED_ORDER, 1, self->vectors[from], 0,
                             self->vectors[to], error);
}

static spr_status queue_iteration(const krylov *self, spri_pass pass, spr_error *error) {
    if (self->is_cg) {
        SPRI_TRY(multiply(self, P, Q, error));
        SPRI_TRY(queue(self, pass, SPRI_CG_CURVATURE, error));
        SPRI_TRY(queue(self, pass, SPRI_CG_RESIDUAL, error));
        return queue(self, pass, SPRI_CG_DIRECTION, error);
    }
    SPRI_TRY(multiply(self, Z, Q, error));
    SPRI_TRY(queue(self, pass, SPRI_BICGSTAB_ALPHA, error));
    SPRI_TRY(queue(self, pass, SPRI_BICGSTAB_HALF_STEP, error));
    SPRI_TRY(multiply(self, Z, T, error));
    SPRI_TRY(queue(self, pass, SPRI_BICGSTAB_OMEGA, error));
    SPRI_TRY(queue(self, pass, SPRI_BICGSTAB_FULL_STEP, error));
    return queue(self, pass, SPRI_BICGSTAB_DIRECTION, error);
}

static spr_status iterate(const krylov *self, spr_array *r, spr_array *x, spri_effort *effort,
                          spr_error *error) {
    const spri_workplace *place = self->base.place;
    const spri_pass pass = {.count = place->view.rows,
                            .type = spr_plan_type(self->plan),
                            .x = spr_array_data(x),
                            .r = spr_array_data(r),
                            .p = spr_array_data(self->vectors[P]),
                            .q = spr_array_data(self->vectors[Q]),
                            .z = spr_array_data(self->vectors[Z]),
                            .t = spr_array_data(self->vectors[T]),
                            .shadow = spr_array_data(self->vectors[SHADOW]),
                            .inverse_diagonal = spr_array_data(self->vectors[INVERSE_DIAGONAL]),
                            .reduction = effort->reduction,
                            .iteration_limit = effort->iteration_limit};
    SPRI_TRY(queue(self, pass, self->is_cg ? SPRI_CG_START : SPRI_BICGSTAB_START, error));
    spri_pass_state state = {.outcome = SPRI_RUNNING};
    while (state.outcome == SPRI_RUNNING) {
        const int64_t batch = spri_is_on_gpu(place)
                                  ? spri_min(8 + state.iterations / 8, MAX_UNCHECKED_ITERATIONS)
                                  : 1;
        for (int64_t i = 0; i < batch; i++)
            SPRI_TRY(queue_iteration(self, pass, error));
        SPRI_TRY(spri_read_state(place, &state, error));
        const double left =
            log(state.squared_target / state.squared_residual) / (2 * log(effort->reduction));
        SPRI_TRY(
            spri_progress_tell(effort->progress, "iterating", fmin(fmax(1 - left, 0), 1), error));
    }
    effort->iterations = state.iterations;
    effort->outcome = state.outcome;
    return SPR_OK;
}

static spr_status apply(spri_engine *base, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error) {
    const krylov *self = (const krylov *)base;
    const spr_type type = spr_plan_type(self->plan);
    spr_array *residual = NULL;
    spr_array *found = NULL;
    spr_status status = spr_array_cast(r, type, &residual, error);
    if (status == SPR_OK)
        status = spri_create_vector(base->place, type, base->place->view.rows, &found, error);
    if (status == SPR_OK)
        status = iterate(self, residual, found, effort, error);
    if (status == SPR_OK)
        status = spr_array_cast(found, SPR_F64, x, error);
    spr_array_free(found);
    spr_array_free(residual);
    return status;
}

static void release(spri_engine *base) {
    krylov *self = (krylov *)base;
    for (int i = 0; i < BICGSTAB_VECTORS; i++)
        spr_array_free(self->vectors[i]);
    spr_plan_free(self->plan);
}

spr_status spri_make_krylov(const spri_engine_request *request, spri_engine **engine,
                            spr_error *error) {
    const spri_workplace *place = request->place;
    SPRI_TRY(spri_engine_create(sizeof(krylov), (spri_engine){apply, release, place, -1}, engine,
                                error));
    krylov *self = (krylov *)*engine;
    self->is_cg = request->kind == SPR_SOLVER_CG;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.storage = request->storage;
    SPRI_TRY(spr_plan_create(request->permuted, NULL, &options, NULL, &self->plan, error));
    spri_pass pass = spri_task(place, SPRI_INVERT_DIAGONAL, place->view.rows);
    pass.a = spr_matrix_get_view(request->permuted);
    pass.type = spr_plan_type(self->plan);
    for (int i = 0; i < (self->is_cg ? CG_VECTORS : BICGSTAB_VECTORS); i++)
        SPRI_TRY(spri_create_vector(place, pass.type, pass.count, &self->vectors[i], error));
    pass.r = spr_array_data(self->vectors[INVERSE_DIAGONAL]);
    spri_totals unused;
    return spri_run_task(place, pass, &unused, error);
}
