#include "solve/driver/engine.h"

static spr_status create_vectors(spri_engine *engine, spr_type type, spr_error *error) {
    const spri_system *system = engine->system;
    SPRI_TRY(spri_create_vector(system->context, type, system->view.rows, &engine->in, error));
    return spri_create_vector(system->context, type, system->view.cols, &engine->out, error);
}

spr_status spri_engine_open_factors(spri_engine *engine, const spri_factors_class *class,
                                    spr_solver_kind kind, bool pivots_on_diagonal,
                                    spr_error *error) {
    const spri_system *system = engine->system;
    engine->factors = calloc(1, class->size);
    if (!engine->factors)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    *engine->factors = (spri_factors){class,
                                      kind,
                                      system->context,
                                      system->type,
                                      engine->ordering,
                                      pivots_on_diagonal,
                                      engine->options->rank_tolerance,
                                      system->view.rows};
    return create_vectors(engine, system->type, error);
}

spr_status spri_engine_open_iteration(spri_engine *engine,
                                      const spri_operator_class *preconditioner,
                                      spr_solver_kind kind, bool is_definite, spr_error *error) {
    const spri_system *system = engine->system;
    const spri_space space = {system->context, spri_iteration_type(system), system->view.rows,
                              .ordering = engine->ordering};
    SPRI_TRY(create_vectors(engine, space.type, error));
    SPRI_TRY(spri_operator_create(
        (spri_operator){&spri_product_class, space, .storage = engine->options->storage},
        &engine->a, error));
    SPRI_TRY(
        spri_operator_create((spri_operator){preconditioner, space, .is_definite = is_definite},
                             &engine->preconditioner, error));
    if (preconditioner == &spri_own_preconditioner_class)
        spri_attach_own_preconditioner(engine->preconditioner, engine);
    return spri_krylov_create(kind, engine->options->restart, engine->a, engine->preconditioner,
                              engine->in, engine->out, &engine->krylov, error);
}

void spri_engine_close(spri_engine *engine) {
    if (engine->factors)
        engine->factors->class->release(engine->factors);
    free(engine->factors);
    spri_krylov_free(engine->krylov);
    spri_operator_free(engine->preconditioner);
    spri_operator_free(engine->a);
    spr_array_free(engine->out);
    spr_array_free(engine->in);
}

spr_status spri_engine_load(spri_engine *engine, const spr_matrix *a, spr_error *error) {
    if (engine->factors)
        return engine->factors->class->load(engine->factors, a, error);
    /* Beside a multigrid's set-up, new plans cost little, and they need no maps or second copy. */
    if (engine->preconditioner->class->unload) {
        engine->preconditioner->class->unload(engine->preconditioner);
        engine->a->class->unload(engine->a);
    }
    SPRI_TRY(engine->a->class->load(engine->a, a, error));
    engine->preconditioner->hints =
        (spri_hints){spri_plan_of(engine->a),      engine->row_shifts,         engine->col_shifts,
                     engine->options->coordinates, engine->options->near_null, engine->node_rows};
    return engine->preconditioner->class->load(engine->preconditioner, a, error);
}

spr_status spri_engine_solve(spri_engine *engine, spri_effort *effort, spr_error *error) {
    if (engine->factors)
        return engine->factors->class->solve(engine->factors, engine->in, engine->out, error);
    effort->waits_each_time = engine->options->precondition;
    return spri_krylov_run(engine->krylov, effort, error);
}

/* The scaled matrix is R A C, so the inverse of A is C inverse(R A C) R. */
spr_status spri_engine_precondition(spri_engine *engine, spri_vector r, spri_vector z,
                                    spr_error *error) {
    spr_context *context = engine->system->context;
    const int64_t n = engine->system->view.rows;
    const spri_indices map = spri_map_in(engine->ordering, SPR_ROWS, SPR_OLD_OF_NEW);
    const spri_transfer_args there = {r, spri_vector_of(engine->in), map, true,
                                      .done = engine->row_shifts};
    const spri_transfer_args back = {z, spri_vector_of(engine->out), map, false,
                                     .done = engine->col_shifts};
    SPRI_TRY(spri_queue_transfer_vector(context, n, there, error));
    SPRI_TRY(engine->preconditioner->class->apply(engine->preconditioner, engine->in, engine->out,
                                                  error));
    return spri_transfer_vector(context, n, back, error);
}

spr_status spri_tell_monitor(const void *user, const spri_iteration *state, int64_t told,
                             double share, spr_error *error) {
    const spri_watch *watch = user;
    const spr_solve_options *options = watch->options;
    for (int64_t i = told; options->monitor && i < state->count; i++) {
        const double residual =
            watch->residual * sqrt(state->history[i % SPRI_HISTORY] / state->squared_start);
        if (!options->monitor(watch->column, watch->iterations + i + 1, residual,
                              options->monitor_user))
            return SPRI_FAIL(error, SPR_ERROR_CANCELLED,
                             "cancelled by the monitor after %" PRId64 " iterations",
                             watch->iterations + i + 1);
    }
    return spri_progress_tell(watch->progress, "iterating", share, error);
}
