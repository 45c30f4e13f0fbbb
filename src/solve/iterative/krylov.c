#include "solve/iterative/method.h"

enum { DEFAULT_RESTART = 30, ITERATION_WORDS = sizeof(spri_iteration) / sizeof(double) };

/* The iterations queued on a GPU before it is first asked for the outcome, and the fewest after. */
enum { FIRST_BATCH = 8, SMALLEST_BATCH = 2 };

static spr_status create_arrays(spri_krylov *self, int restart, spr_error *error) {
    const spri_space *space = &self->a->space;
    spr_context *context = space->context;
    for (int i = 2; i < self->method->vectors; i++)
        SPRI_TRY(spri_create_vector(context, space->type, space->rows, &self->vectors[i], error));
    SPRI_TRY(spri_create_vector(context, SPR_F64, ITERATION_WORDS, &self->iteration, error));
    if (!spri_is_host(context))
        SPRI_TRY(spri_create_vector(context, SPR_F64, sizeof(spri_reduction_room) / sizeof(double),
                                    &self->room, error));
    if (!self->method->has_basis)
        return SPR_OK;
    self->restart = (int)spri_min(restart > 0 ? restart : DEFAULT_RESTART, space->rows);
    SPRI_TRY(
        spri_create_vector(context, space->type, space->rows * self->restart, &self->basis, error));
    return spri_create_vector(context, SPR_COMPLEX_F64, spri_small_matrix_size(self->restart),
                              &self->small_matrix, error);
}

spr_status spri_krylov_create(spr_solver_kind kind, int restart, spri_operator *a, spri_operator *m,
                              spr_array *r, spr_array *x, spri_krylov **krylov, spr_error *error) {
    *krylov = malloc(sizeof **krylov);
    if (!*krylov)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    **krylov = (spri_krylov){spri_code_for(a->space.type)->methods[kind], a, m, .vectors = {x, r}};
    return create_arrays(*krylov, restart, error);
}

void spri_krylov_free(spri_krylov *krylov) {
    if (!krylov)
        return;
    for (int i = 2; i < SPRI_MAX_KRYLOV_VECTORS; i++)
        spr_array_free(krylov->vectors[i]);
    spr_array_free(krylov->room);
    spr_array_free(krylov->small_matrix);
    spr_array_free(krylov->basis);
    spr_array_free(krylov->iteration);
    free(krylov);
}

/* The share of the digits wanted that the residual has gained. */
static double share_done(const spri_iteration *state) {
    const double share =
        log(state->squared_residual / state->squared_start) / log(state->squared_reduction);
    return fmin(fmax(share, 0), 1);
}

/* Asking a GPU for the outcome leaves it idle for a moment, and what is queued past the end still
 * runs its products. So batches grow with the run, and shrink as its end comes into sight. */
static int64_t next_batch(const spri_krylov *self, const spri_iteration *state) {
    if (spri_is_host(self->a->space.context) || self->effort->waits_each_time)
        return 1;
    const double count = (double)state->count, done = share_done(state);
    const double left = done > 0 ? count * (1 - done) / done : INFINITY;
    const double batch = fmin(fmin(left / 2, FIRST_BATCH + count / 4), SPRI_HISTORY);
    return spri_min(spri_max((int64_t)batch, SMALLEST_BATCH), state->limit - state->count);
}

/* Whether the run is far too slow to converge within its limit. Runs start slowly and their
 * residuals jump about, so it is judged late, and by its best residual. */
static bool is_hopeless(const spri_iteration *state, double best_share) {
    const double judged_from = 0.125, least_pace = 0.5;
    const double spent = (double)state->count / (double)state->limit;
    return spent >= judged_from && best_share < least_pace * spent;
}

static spr_status iterate(spri_krylov *self, spri_iteration *state, spr_error *error) {
    const spri_effort *effort = self->effort;
    spr_context *context = self->a->space.context;
    SPRI_TRY(context->backend->copy(context, SPRI_TO_DEVICE, spr_array_data(self->iteration), state,
                                    sizeof *state, error));
    SPRI_TRY(self->method->start(self, error));
    for (double best_share = 0; state->outcome == SPRI_RUNNING;) {
        const int64_t first = state->count, end = first + next_batch(self, state);
        for (int64_t i = first; i < end; i++)
            SPRI_TRY(self->method->iterate(self, i, error));
        SPRI_TRY(spr_array_export(self->iteration, state, sizeof *state, error));
        if (effort->observe)
            SPRI_TRY(effort->observe(effort->user, state, first, share_done(state), error));
        best_share = effort->may_give_up ? fmax(best_share, share_done(state)) : 1;
        if (state->outcome == SPRI_RUNNING && is_hopeless(state, best_share))
            state->outcome = SPRI_AT_LIMIT;
    }
    return self->method->finish ? self->method->finish(self, error) : SPR_OK;
}

spr_status spri_krylov_run(spri_krylov *krylov, spri_effort *effort, spr_error *error) {
    spri_iteration state = {.squared_reduction = effort->reduction * effort->reduction,
                            .limit = effort->iteration_limit};
    krylov->effort = effort;
    if (effort->resumed_scale > 0)
        memcpy(state.scalars, krylov->last.scalars, sizeof state.scalars);
    const spr_status status = iterate(krylov, &state, error);
    krylov->last = state;
    effort->iterations = state.count;
    effort->outcome = state.outcome;
    effort->has_gained = state.squared_residual < state.squared_start;
    return status;
}
