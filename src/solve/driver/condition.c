/* Rounding turns the zero pivot of a singular matrix into a tiny one. A power iteration on
 * |inverse of A| |A| finds that out. Its limit is the least condition that any scaling of rows and
 * columns can give. */
#include "solve/driver/condition.h"

/* An estimate under this ends the power iteration: an early step can be far too high, but never so
 * low that the matrix could be singular. */
static const double SURELY_REGULAR = 1e8;

/* BiCGSTAB can break down by chance, so it gets further tries before that counts. */
enum { MAX_STEPS = 4, FORGIVEN_BREAKDOWNS = 2 };

/* Replaces the engine's `out` with the inverse of a probe made from it, and `*size` with its
 * largest magnitude. */
static spr_status take_step(spri_engine *engine, spri_effort *effort, int step, double *size,
                            spr_error *error) {
    const int64_t n = engine->system->view.rows;
    const spri_probe_args probe = {
        .a = engine->system->view,
        .row_shifts = engine->row_shifts,
        .col_shifts = engine->col_shifts,
        .old_of_new_row = spri_map_in(engine->ordering, SPR_ROWS, SPR_OLD_OF_NEW),
        .new_of_old_col = spri_map_in(engine->ordering, SPR_COLUMNS, SPR_NEW_OF_OLD),
        .y = spri_vector_of(step > 0 ? engine->out : NULL),
        .y_largest = *size,
        .r = spri_vector_of(engine->in),
        .seed = step};
    SPRI_TRY(spri_queue_form_probe(engine->system->context, n, probe, error));
    SPRI_TRY(spri_engine_solve(engine, effort, error));
    spri_totals totals;
    SPRI_TRY(spri_measure_vector(engine->system->context, n,
                                 (spri_measure_args){.vector = spri_vector_of(engine->out)},
                                 &totals, error));
    const bool is_solved =
        effort->outcome == SPRI_CONVERGED && spri_first(&totals, SPRI_VECTOR_NOT_FINITE) < 0;
    *size = is_solved ? totals.maxima[SPRI_VECTOR_LARGEST] : INFINITY;
    return SPR_OK;
}

/* Signs that cancel can make any one step too low, so the last two count. */
static spr_status estimate(spri_engine *engine, spri_effort *effort, double *condition,
                           spr_error *error) {
    double size = 1;
    for (int step = 0; step < MAX_STEPS; step++) {
        const double before = size;
        SPRI_TRY(take_step(engine, effort, step, &size, error));
        *condition = fmax(size, step + 1 < MAX_STEPS ? 1 : before);
        if (size < SURELY_REGULAR || !isfinite(size))
            break;
    }
    return SPR_OK;
}

spr_status spri_estimate_condition(spri_engine *engine, const spri_effort *effort,
                                   double *condition, spr_error *error) {
    spri_effort each = effort ? *effort : (spri_effort){.outcome = SPRI_CONVERGED};
    do
        SPRI_TRY(estimate(engine, &each, condition, error));
    while (each.outcome == SPRI_BROKE_DOWN && each.breakdowns++ < FORGIVEN_BREAKDOWNS);
    return SPR_OK;
}

/* An iteration sees only the eigenvectors that b contains. A random b contains over a thousandth of
 * each, so solving for one exposes them all. That adds half to the time of a solve, so a larger
 * matrix is judged by its entries alone. */
enum { MOST_PROBED_ROWS = 10000, PROBE_ITERATIONS = 1000, PROBE_PATIENCE = 10 };
static const double PROBE_REDUCTION = 1e-5;

spr_status spri_probe_iteration(spri_setup *setup, int64_t iterations, spr_error *error) {
    const spri_problem *problem = setup->problem;
    const int64_t rows = setup->system->view.rows;
    if (setup->condition > 0 || rows > MOST_PROBED_ROWS || spri_is_dominant(&problem->survey) ||
        spri_floats(setup) || setup->candidate.is_for_singular || problem->options.precondition)
        return SPR_OK;
    const spri_effort effort = {.reduction = PROBE_REDUCTION,
                                .iteration_limit =
                                    PROBE_ITERATIONS + PROBE_PATIENCE * iterations + rows};
    return spri_estimate_condition(setup->engine, &effort, &setup->condition, error);
}
