/* Applying an engine until the residual, recomputed from A, is as small as it should be. */
#include "solve/solver.h"

#include <float.h>

enum { DIRECT_STEPS = 4, RESTARTS = 50 };

spr_status spri_invert(const spr_solver *solver, spr_array *r, spri_effort *effort, spr_array **x,
                       spr_error *error) {
    const spr_ordering *ordering = solver->in_use.ordering;
    spri_engine *engine = solver->engine;
    if (!ordering)
        return engine->apply(engine, r, effort, x, error);
    spr_array *permuted = NULL;
    spr_array *found = NULL;
    spr_status status = spr_array_permute(r, ordering, SPR_ROWS, &permuted, error);
    if (status == SPR_OK)
        status = engine->apply(engine, permuted, effort, &found, error);
    if (status == SPR_OK)
        status = spr_array_unpermute(found, ordering, SPR_COLUMNS, x, error);
    spr_array_free(found);
    spr_array_free(permuted);
    return status;
}

typedef struct refinement {
    const spr_solver *solver;
    spri_column column;
    spr_solver_kind kind;
    spr_array *r;
    spri_pass pass; /* with the column's vectors and scale; the sizes below are scaled too */
    double b_largest;
    double b_norm;
    double x_largest;
    double relative_residual;
    double backward_error;
    spri_effort effort;
    int64_t iterations;
} refinement;

static spr_status run_task(const refinement *self, spri_system_task task, int64_t count, void *r,
                           spri_totals *totals, spr_error *error) {
    spri_pass pass = self->pass;
    pass.task = task;
    pass.count = count;
    pass.r = r;
    pass.x = self->x_largest > 0 || task == SPRI_CORRECT ? pass.x : NULL;
    return spri_run_task(self->solver->engine->place, pass, totals, error);
}

static spr_status measure_residual(refinement *self, spr_error *error) {
    spri_totals totals;
    SPRI_TRY(
        run_task(self, SPRI_RESIDUAL, self->pass.a.rows, spr_array_data(self->r), &totals, error));
    self->b_norm = self->b_norm > 0 ? self->b_norm : sqrt(totals.sums[0]);
    self->relative_residual = sqrt(totals.sums[0]) / self->b_norm;
    self->backward_error =
        totals.maxima[SPRI_FIRST_NOT_FINITE] > 0
            ? INFINITY
            : totals.maxima[SPRI_LARGEST] /
                  (self->solver->survey.norm * self->x_largest + self->b_largest);
    return SPR_OK;
}

static spr_status take_step(refinement *self, spr_error *error) {
    spr_array *step = NULL;
    spri_totals totals = {{0}, {0}};
    spr_status status = spri_invert(self->solver, self->r, &self->effort, &step, error);
    if (status == SPR_OK)
        status =
            run_task(self, SPRI_CORRECT, self->pass.a.cols, spr_array_data(step), &totals, error);
    spr_array_free(step);
    SPRI_TRY(status);
    self->iterations += self->effort.iterations;
    if (self->effort.outcome == SPRI_NOT_POSITIVE)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the matrix is not positive definite: after %" PRId64
                         " iterations, cg met a direction in which it is not",
                         self->iterations);
    if (totals.maxima[SPRI_FIRST_NOT_FINITE] > 0 && spri_is_iterative(self->kind))
        return SPRI_FAIL(error, SPR_ERROR_BREAKDOWN,
                         "%s broke down: x overflowed after %" PRId64 " iterations",
                         spr_solver_name(self->kind), self->iterations);
    if (totals.maxima[SPRI_FIRST_NOT_FINITE] > 0)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "row %" PRId64 " of x, counting from 0, is too large for its type",
                         spri_first(&totals, SPRI_FIRST_NOT_FINITE, self->pass.a.cols));
    self->x_largest = totals.maxima[SPRI_LARGEST] * self->pass.scale;
    return measure_residual(self, error);
}

static double epsilon_of(const refinement *self) {
    return self->column.is_single ? FLT_EPSILON : DBL_EPSILON;
}

/* For least squares the residual need not be small, but orthogonal to the columns of A. */
static spr_status measure_optimality(refinement *self, spr_error *error) {
    const spri_workplace *place = self->solver->engine->place;
    const spr_matrix_view *a = &place->view;
    spr_array *gradient;
    SPRI_TRY(spri_create_vector(place, SPR_COMPLEX_F64, a->cols, &gradient, error));
    spr_complex *sums = spr_array_data(gradient);
    long double a_squares = 0, gradient_squares = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        const spr_complex r = spri_load_value(place->type, spr_array_data(self->r), row);
        for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
            const spr_complex value = spri_load_value(a->type, a->values, k.begin);
            spr_complex *sum = &sums[spri_get(spri_columns_of(a), k.begin)];
            sum->real += value.real * r.real + value.imag * r.imag;
            sum->imag += value.real * r.imag - value.imag * r.real;
            a_squares +=
                (long double)value.real * value.real + (long double)value.imag * value.imag;
        }
    }
    for (int64_t col = 0; col < a->cols; col++)
        gradient_squares += (long double)sums[col].real * sums[col].real +
                            (long double)sums[col].imag * sums[col].imag;
    spr_array_free(gradient);
    const double optimality = a_squares > 0 ? (double)sqrtl(gradient_squares / a_squares) /
                                                  (self->relative_residual * self->b_norm)
                                            : 0;
    self->backward_error = fmin(self->backward_error, optimality);
    return SPR_OK;
}

static spr_status refine_directly(refinement *self, spr_error *error) {
    double before = INFINITY;
    for (int step = 0; step < DIRECT_STEPS; step++) {
        SPRI_TRY(take_step(self, error));
        if (self->backward_error <= epsilon_of(self) || !(self->relative_residual < before / 2))
            break;
        before = self->relative_residual;
    }
    if (self->kind == SPR_SOLVER_QR)
        SPRI_TRY(measure_optimality(self, error));
    /* A rank tolerance of the caller's asks for a nearby problem. */
    const bool is_nearby = self->kind == SPR_SOLVER_QR && self->solver->options.rank_tolerance >= 0;
    if (self->backward_error <= sqrt(epsilon_of(self)) / 10 ||
        (is_nearby && isfinite(self->backward_error)))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_BREAKDOWN,
                     "%s broke down: its x has a backward error of %.1e",
                     spr_solver_name(self->kind), self->backward_error);
}

static int64_t iteration_limit(const spr_solver *solver) {
    const double n = (double)solver->home.view.rows;
    const bool has_fallback =
        solver->current + 1 < solver->candidate_count && spri_has_direct_solvers;
    if (solver->options.max_iterations > 0)
        return solver->options.max_iterations;
    return (int64_t)(has_fallback ? 1000 + 10 * sqrt(n)
                                  : 1000 + fmin(10 * n, 50000 + 100 * sqrt(n)));
}

/* An iteration's own residual drifts from the true one, and BiCGSTAB can break down on its way.
 * Starting again from the true residual mends both, for as long as that helps. */
static spr_status iterate(refinement *self, spr_error *error) {
    const bool single = spri_is_single(self->pass.a.type);
    const double asked = self->solver->options.tolerance;
    const double tolerance = asked > 0 ? asked : single ? 1e-5 : 1e-10;
    const int64_t limit = iteration_limit(self->solver);
    /* Beyond the rounding of the values that it multiplies by, an iteration gains nothing. */
    const double rounding =
        single || self->solver->options.storage == SPR_F32 ? FLT_EPSILON : DBL_EPSILON;
    for (int restart = 0;
         restart < RESTARTS && self->relative_residual > tolerance && self->iterations < limit;
         restart++) {
        const double before = self->relative_residual;
        self->effort.reduction = fmax(0.9 * tolerance / before, rounding);
        self->effort.iteration_limit = limit - self->iterations;
        SPRI_TRY(take_step(self, error));
        if (!(self->relative_residual < before / 2))
            break;
    }
    const bool is_at_rounding = self->backward_error <= 4 * epsilon_of(self) &&
                                self->relative_residual <= sqrt(tolerance) * 10;
    if (self->relative_residual <= tolerance || (asked == 0 && is_at_rounding))
        return SPR_OK;
    if (self->effort.outcome == SPRI_BROKE_DOWN)
        return SPRI_FAIL(error, SPR_ERROR_BREAKDOWN,
                         "%s broke down after %" PRId64
                         " iterations, at a relative residual of %.1e",
                         spr_solver_name(self->kind), self->iterations, self->relative_residual);
    return SPRI_FAIL(
        error, SPR_ERROR_NOT_CONVERGED,
        "%s did not converge: after %" PRId64 " iterations the relative residual %s %.1e, not %.1e",
        spr_solver_name(self->kind), self->iterations, self->iterations < limit ? "stays at" : "is",
        self->relative_residual, tolerance);
}

static spr_status refine(refinement *self, spr_error *error) {
    const spri_workplace *place = self->solver->engine->place;
    spri_totals totals;
    SPRI_TRY(run_task(self, SPRI_MEASURE, place->view.rows, NULL, &totals, error));
    if (totals.maxima[SPRI_FIRST_NOT_FINITE] > 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "b holds NaN or an infinity in row %" PRId64 ", counting from 0",
                         spri_first(&totals, SPRI_FIRST_NOT_FINITE, place->view.rows));
    if (totals.maxima[SPRI_LARGEST] == 0)
        return SPR_OK;
    /* A power of two brings b near 1, so that no square overflows or vanishes. */
    self->pass.scale =
        ldexp(1, -(int)spri_max(spri_min(ilogb(totals.maxima[SPRI_LARGEST]), 1000), -1000));
    self->b_largest = totals.maxima[SPRI_LARGEST] * self->pass.scale;
    SPRI_TRY(spri_create_vector(place, place->type, place->view.rows, &self->r, error));
    SPRI_TRY(measure_residual(self, error));
    if (place->view.cols == 0) {
        self->backward_error = 0;
        return SPR_OK;
    }
    return (spri_is_iterative(self->kind) ? iterate : refine_directly)(self, error);
}

spr_status spri_solve_column(const spr_solver *solver, spri_column column, spr_solve_report *report,
                             spr_error *error) {
    refinement self = {.solver = solver,
                       .column = column,
                       .kind = solver->candidates[solver->current].kind,
                       .pass = spri_task(solver->engine->place, SPRI_MEASURE, 0),
                       .effort.progress = column.progress};
    self.pass.b = column.b;
    self.pass.x = column.x;
    self.pass.stride = column.stride;
    self.pass.rounds_to_single = column.is_single;
    const spr_status status = refine(&self, error);
    spr_array_free(self.r);
    report->relative_residual = fmax(report->relative_residual, self.relative_residual);
    report->backward_error = fmax(report->backward_error, self.backward_error);
    report->iterations = spri_max(report->iterations, self.iterations);
    return status;
}
