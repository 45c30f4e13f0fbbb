/* The engine of the iterative solvers: it runs a Krylov method on two operators. */
#include "solve/engine.h"
#include "solve/krylov/method.h"
#include "solve/krylov/pacer.h"

enum { DEFAULT_RESTART = 30, ITERATION_WORDS = sizeof(spri_iteration) / sizeof(double) };

/* The iterations queued on a GPU before it is first asked for the outcome, and the fewest after. */
enum { FIRST_BATCH = 8, SMALLEST_BATCH = 2 };

typedef struct krylov_engine {
    spri_engine base;
    const spri_krylov_method *method;
    spri_krylov run;
    spr_array *iteration;
    spr_array *basis;
    spr_array *small_matrix;
    spri_iteration last; /* as the last run left it */
    spri_pacer pacer;
} krylov_engine;

static spr_status create_vectors(krylov_engine *self, spr_error *error) {
    const spri_system *system = self->base.space.system;
    const spr_type type = spri_iteration_type(system);
    const int64_t n = system->view.rows;
    spri_krylov *run = &self->run;
    run->vectors[0] = self->base.out;
    run->vectors[1] = self->base.in;
    for (int i = 2; i < self->method->vectors; i++)
        SPRI_TRY(spri_create_vector(system, type, n, &run->vectors[i], error));
    SPRI_TRY(spri_create_vector(system, SPR_F64, ITERATION_WORDS, &self->iteration, error));
    run->iteration = spr_array_data(self->iteration);
    if (!self->method->has_basis)
        return SPR_OK;
    const int asked = self->base.space.options->restart;
    run->restart = (int)spri_min(asked > 0 ? asked : DEFAULT_RESTART, n);
    SPRI_TRY(spr_array_create(system->context,
                              (spr_array_view){.type = type, .rows = n, .cols = run->restart},
                              &self->basis, error));
    SPRI_TRY(spri_create_vector(system, SPR_COMPLEX_F64, spri_small_matrix_size(run->restart),
                                &self->small_matrix, error));
    run->basis = spr_array_data(self->basis);
    run->small_matrix = spr_array_data(self->small_matrix);
    return SPR_OK;
}

static spr_status load(spri_engine *base, const spr_matrix *a, spr_error *error) {
    krylov_engine *self = (krylov_engine *)base;
    spri_krylov *run = &self->run;
    run->system = base->space.system;
    self->method = spri_method_for(base->kind, spri_iteration_type(run->system));
    SPRI_TRY(spri_operator_load(&spri_product_class, &base->space, a, &run->a, error));
    SPRI_TRY(spri_operator_load(base->preconditioner, &base->space, a, &run->m, error));
    return self->iteration ? SPR_OK : create_vectors(self, error);
}

static spr_status reset(const krylov_engine *self, spri_iteration *state, spr_error *error) {
    spr_array *on_host;
    SPRI_TRY(spr_array_borrow(spr_context_host(self->run.system->context),
                              spr_vector_view(SPR_F64, ITERATION_WORDS, state), &on_host, error));
    const spr_status status = spr_array_assign(on_host, self->iteration, error);
    spr_array_free(on_host);
    return status;
}

/* The share of the digits wanted that the residual has gained. */
static double share_done(const spri_iteration *state) {
    const double share =
        log(state->squared_residual / state->squared_start) / log(state->squared_reduction);
    return fmin(fmax(share, 0), 1);
}

/* Asking a GPU for the outcome leaves it idle for a moment, and what is queued past the end still
 * runs its products. So batches grow with the run, and shrink as its end comes into sight. The
 * caller's own function is not called past the end. */
static int64_t next_batch(const krylov_engine *self, const spri_iteration *state) {
    if (!spri_is_on_gpu(self->run.system) || self->base.space.options->precondition)
        return 1;
    const double count = (double)state->count, done = share_done(state);
    const double left = done > 0 ? count * (1 - done) / done : INFINITY;
    const double batch = fmin(fmin(left / 2, FIRST_BATCH + count / 4), SPRI_HISTORY);
    return spri_min(spri_max((int64_t)batch, SMALLEST_BATCH), state->limit - state->count);
}

static spr_status tell(const krylov_engine *self, const spri_effort *effort,
                       const spri_iteration *state, int64_t from, spr_error *error) {
    const spr_solve_options *options = self->base.space.options;
    const spri_watch *watch = effort->watch;
    if (!watch)
        return SPR_OK;
    for (int64_t i = from; options->monitor && i < state->count; i++) {
        const double residual =
            watch->residual * sqrt(state->history[i % SPRI_HISTORY] / state->squared_start);
        if (!options->monitor(watch->column, watch->iterations + i + 1, residual,
                              options->monitor_user))
            return SPRI_FAIL(error, SPR_ERROR_CANCELLED,
                             "cancelled by the monitor after %" PRId64 " iterations",
                             watch->iterations + i + 1);
    }
    return spri_progress_tell(watch->progress, "iterating", share_done(state), error);
}

/* Runs start slowly, so one is judged only after a part of its iterations, and then by its best
 * residual. It must have kept a part of the pace that would get it there. */
static bool is_hopeless(const spri_iteration *state, double best_share) {
    const double judged_from = 0.125, least_pace = 0.5;
    const double spent = (double)state->count / (double)state->limit;
    return spent >= judged_from && best_share < least_pace * spent;
}

static spr_status iterate(krylov_engine *self, const spri_effort *effort, spri_iteration *state,
                          spr_error *error) {
    SPRI_TRY(reset(self, state, error));
    SPRI_TRY(self->method->start(&self->run, error));
    for (double best_share = 0; state->outcome == SPRI_RUNNING;) {
        const int64_t first = state->count, end = first + next_batch(self, state);
        for (int64_t i = first; i < end; i++)
            SPRI_TRY(self->method->iterate(&self->run, i, error));
        SPRI_TRY(spr_array_export(self->iteration, state, sizeof *state, error));
        spri_pacer_count_iteration(&self->pacer);
        SPRI_TRY(tell(self, effort, state, first, error));
        best_share = effort->may_give_up ? fmax(best_share, share_done(state)) : 1;
        if (state->outcome == SPRI_RUNNING && is_hopeless(state, best_share))
            state->outcome = SPRI_AT_LIMIT;
    }
    return self->method->finish ? self->method->finish(&self->run, error) : SPR_OK;
}

static spr_status solve(spri_engine *base, spri_effort *effort, spr_error *error) {
    krylov_engine *self = (krylov_engine *)base;
    const spri_system *system = self->run.system;
    spri_iteration state = {.squared_reduction = effort->reduction * effort->reduction,
                            .limit = effort->iteration_limit};
    self->run.attempt = effort->breakdowns;
    self->run.resumed_scale = effort->resumed_scale;
    if (self->run.resumed_scale > 0)
        memcpy(state.scalars, self->last.scalars, sizeof state.scalars);
    spri_pacer_begin(&self->pacer,
                     spri_is_on_gpu(system) ? 1 : spr_context_threads(system->context));
    const spr_status status = iterate(self, effort, &state, error);
    spri_pacer_end(&self->pacer);
    self->last = state;
    effort->iterations = state.count;
    effort->outcome = state.outcome;
    effort->has_gained = state.squared_residual < state.squared_start;
    return status;
}

static void release(spri_engine *base) {
    krylov_engine *self = (krylov_engine *)base;
    for (int i = 2; i < SPRI_MAX_KRYLOV_VECTORS; i++)
        spr_array_free(self->run.vectors[i]);
    spr_array_free(self->small_matrix);
    spr_array_free(self->basis);
    spr_array_free(self->iteration);
    spri_operator_free(self->run.m);
    spri_operator_free(self->run.a);
}

const spri_engine_class spri_krylov_class = {sizeof(krylov_engine), load, solve, release};
