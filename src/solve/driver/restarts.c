#include "solve/driver/restarts.h"

#include "solve/driver/condition.h"

static const double DOUBLE_TOLERANCE = 1e-10, SINGLE_TOLERANCE = 1e-5;

/* Far more than a healthy system needs: runs that do not halve an error soon end the solve. */
enum { RESTARTS = 50, CORRECTIONS = 8, MULTIGRID_ITERATIONS = 600 };

/* An iteration's own residual drifts from the true one, can be blind to small rows, and BiCGSTAB
 * can break down on its way. Starting again from the true residual mends all three. */
typedef struct restarts {
    spri_residual *residual;
    double tolerance;
    double row_tolerance;
    int64_t limit;
    bool may_give_up;
    spri_watch watch;
    spri_effort effort;
    int fruitless; /* runs in a row that have not halved an error */
    /* The last run's residual was near the true one, so the next may go on from where it stood. */
    bool can_resume;
    int last_exponent; /* of the largest residual that it started from */
} restarts;

static double tolerance_of(const spri_setup *setup, spri_column column) {
    const double asked = setup->problem->options.tolerance;
    return asked > 0                                                      ? asked
           : column.is_single || spri_is_single(setup->system->view.type) ? SINGLE_TOLERANCE
                                                                          : DOUBLE_TOLERANCE;
}

double spri_row_tolerance_of(const spri_setup *setup, spri_column column) {
    const bool iterates = spr_solver_is_iterative(setup->candidate.kind);
    return fmax(iterates ? tolerance_of(setup, column) : 0,
                SPRI_ROUNDINGS_IN_A_ROW * spri_epsilon_of(column));
}

/* A multigrid that auto chose needs tens of iterations, or else gives way to the next. */
static bool tries_multigrid(const spri_setup *setup) {
    return setup->candidate.preconditioner == SPR_PRECONDITIONER_AMG &&
           setup->problem->options.preconditioner == SPR_PRECONDITIONER_AUTO;
}

static int64_t iteration_limit(const spri_setup *setup, bool is_on_trial) {
    const double n = (double)setup->system->view.rows;
    if (setup->problem->options.max_iterations > 0)
        return setup->problem->options.max_iterations;
    if (tries_multigrid(setup))
        return MULTIGRID_ITERATIONS;
    return (int64_t)(is_on_trial ? 1000 + 10 * sqrt(n)
                                 : 1000 + fmin(10 * n, 50000 + 100 * sqrt(n)));
}

static bool norm_is_met(const restarts *self) {
    return self->residual->relative <= self->tolerance;
}

static bool rows_are_met(const restarts *self) {
    return self->residual->row_error <= self->row_tolerance;
}

/* Without a tolerance of the caller's, an x that is right to its own rounding will do. */
static bool is_at_rounding(const restarts *self) {
    const spri_residual *now = self->residual;
    return now->setup->problem->options.tolerance == 0 && rows_are_met(self) &&
           now->backward_error <= 4 * spri_epsilon_of(now->column) &&
           now->scaled <= 10 * sqrt(self->tolerance);
}

/* The factor by which the next run is to reduce its own residual. */
static double next_reduction(const restarts *self) {
    const double drift = 0.9;        /* of the run's residual from the true one */
    const double other_units = 0.25; /* the same, where it is measured differently */
    const double second_try = 1e-3;  /* after a run that met its aim and gained nothing */
    const spri_residual *now = self->residual;
    const spri_setup *setup = now->setup;
    const bool is_single =
        spri_is_single(setup->system->view.type) || setup->problem->options.storage == SPR_F32;
    const double needed = norm_is_met(self)
                              ? SPRI_SETTLED_SHARE * self->row_tolerance / now->row_error
                              : self->tolerance / now->relative;
    const double aim = fmin(needed * (setup->scaling.rows ? other_units : drift),
                            self->watch.iterations > 0 ? other_units : drift);
    /* Beyond the rounding of the values that it multiplies by, an iteration gains nothing. */
    return fmax(self->fruitless > 0 ? aim * second_try : aim,
                fmax(is_single ? FLT_EPSILON : DBL_EPSILON, second_try * self->tolerance));
}

/* With A rounded, cg's residual soon drifts. Replacing it this often, and keeping the direction,
 * takes about a tenth fewer iterations than starting afresh where the drift ends all progress. */
static const double REDUCTION_BETWEEN_REPLACEMENTS = 1e-2;

static bool replaces_residuals(const spri_setup *setup) {
    return setup->candidate.kind == SPR_SOLVER_CG && setup->problem->options.storage == SPR_F32 &&
           spri_iteration_type(setup->system) == SPR_F64;
}

static void aim_next_run(restarts *self) {
    const spri_residual *now = self->residual;
    spri_effort *effort = &self->effort;
    const int exponent = spri_exponent(now->largest_stored);
    effort->reduction = next_reduction(self);
    effort->iteration_limit = self->limit - self->watch.iterations;
    effort->may_give_up = self->may_give_up && self->watch.iterations == 0;
    effort->resumed_scale = self->can_resume ? ldexp(1, self->last_exponent - exponent) : 0;
    self->last_exponent = exponent;
    if (replaces_residuals(now->setup) && self->fruitless == 0)
        effort->reduction = fmax(effort->reduction, REDUCTION_BETWEEN_REPLACEMENTS);
}

static spr_status run_once(restarts *self, spr_error *error) {
    spri_residual *now = self->residual;
    const bool norm_was_met = norm_is_met(self), rows_were_met = rows_are_met(self);
    if (norm_was_met || (self->fruitless > 0 && !rows_were_met))
        SPRI_TRY(spri_drop_settled_rows(now, error));
    const spri_residual before = *now;
    spri_effort *effort = &self->effort;
    self->watch.residual = norm_was_met ? now->row_error : now->relative;
    aim_next_run(self);
    SPRI_TRY(spri_solve_for_residual(now, effort, error));
    self->watch.iterations += effort->iterations;
    effort->breakdowns += effort->outcome == SPRI_BROKE_DOWN;
    if (effort->has_gained || effort->outcome == SPRI_AT_LIMIT)
        SPRI_TRY(spri_correct_x(now, error));
    else
        SPRI_TRY(spri_measure_residual(now, error));
    const bool has_halved = (!norm_was_met && now->relative < before.relative / 2) ||
                            (!rows_were_met && now->unsettled < before.unsettled / 2);
    self->fruitless = has_halved ? 0 : self->fruitless + 1;
    self->can_resume = replaces_residuals(now->setup) && effort->outcome == SPRI_CONVERGED &&
                       has_halved && !norm_is_met(self) &&
                       now->scaled < 2 * effort->reduction * before.scaled;
    return SPR_OK;
}

static bool may_restart(const restarts *self) {
    switch (self->effort.outcome) {
    case SPRI_RUNNING:
    case SPRI_CONVERGED: return self->fruitless < (is_at_rounding(self) ? 1 : 2);
    case SPRI_STALLED: return self->fruitless < 1;
    case SPRI_BROKE_DOWN: return self->fruitless < 3;
    default: return false;
    }
}

static spr_status explain_failure(const restarts *self, spr_error *error) {
    const spri_residual *now = self->residual;
    const int64_t iterations = self->watch.iterations;
    const char *name = spr_solver_name(now->setup->candidate.kind);
    if (self->effort.outcome == SPRI_MATRIX_NOT_POSITIVE)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the matrix is not positive definite: after %" PRId64
                         " iterations, cg met a direction in which it is not",
                         iterations);
    if (self->effort.outcome == SPRI_PRECONDITIONER_NOT_POSITIVE)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the preconditioner is not positive definite: after %" PRId64
                         " iterations, %s met a direction in which it is not; use gmres",
                         iterations, name);
    if (self->effort.outcome == SPRI_BROKE_DOWN)
        return SPRI_FAIL(error, SPR_ERROR_BREAKDOWN,
                         "%s broke down after %" PRId64
                         " iterations, at a relative residual of %.1e",
                         name, iterations, now->relative);
    return SPRI_FAIL(error, SPR_ERROR_NOT_CONVERGED,
                     "%s did not converge: after %" PRId64
                     " iterations the relative residual%s %s %.1e, not %.1e",
                     name, iterations, norm_is_met(self) ? " of the rows of small scale" : "",
                     iterations < self->limit ? "stays at" : "is",
                     norm_is_met(self) ? now->row_error : now->relative, self->tolerance);
}

static spr_status meet_residual(restarts *self, spr_error *error) {
    for (int run = 0; !norm_is_met(self) || !rows_are_met(self); run++) {
        const bool is_over =
            run == RESTARTS || self->watch.iterations >= self->limit || !may_restart(self);
        if (is_over && !is_at_rounding(self))
            return explain_failure(self, error);
        if (is_over)
            break;
        SPRI_TRY(run_once(self, error));
    }
    return SPR_OK;
}

/* A zero or weak diagonal, as in a saddle point, tells nothing about the condition. Such a matrix
 * is assumed to have this contrast, so that x is checked unless the solve took very few
 * iterations. */
static const double WEAK_PIVOTS = 1e4;

/* An estimate of the condition, which bounds the ratio of x's error to its residual. CG gains d
 * digits in k iterations at a condition of about (2 k / ln 10^d)^2. That misses the modes that b
 * does not excite, so the weaknesses found in A's entries count too. A multigrid hides the
 * condition from the iteration, but has an estimate of its own. */
static double amplification_of(const restarts *self) {
    const spri_setup *setup = self->residual->setup;
    const spri_survey *survey = &setup->problem->survey;
    const bool has_pivots = survey->may_be_definite || survey->has_good_pivots;
    const double met =
        fmax(1 + pow(2 * (double)self->watch.iterations / log(2 / self->tolerance), 2),
             setup->engine->preconditioner->condition);
    const double shown = fmax(met * fmax(setup->weakness.contrast, has_pivots ? 1 : WEAK_PIVOTS),
                              spri_floats(setup) ? 1 : setup->weakness.looseness);
    if (spri_is_dominant(survey))
        return fmin(shown, 2 / (1 - survey->dominance));
    /* A probe's random signs cancel by up to the root of the rows. */
    const double probed = setup->condition * sqrt((double)setup->system->view.rows);
    return spri_floats(setup) ? shown : fmax(shown, probed);
}

/* Relative to |A| |x|, a factorisation leaves a residual of about the first size. One of the second
 * size bounds the error for any matrix that is not singular to working precision. */
static const double STABLE_RESIDUAL = 1e-15, DEEPEST_RESIDUAL = 1e-19;

static bool is_stable(const spri_residual *now) {
    return now->coupled <= 4 * STABLE_RESIDUAL;
}

/* A correction reduces the residual by at least the first factor. In single precision it cannot do
 * so by more than the second. */
static const double LEAST_REDUCTION = 1e-2, SINGLE_REDUCTION = 1e-5;

/* Solves A d = r and adds d to x, aiming for a residual of `goal`. `*reached` gets the residual
 * that x + d would have without rounding, or infinity if the run fails. */
static spr_status correct(restarts *self, double goal, int64_t patience, double *reached,
                          spr_error *error) {
    spri_residual *now = self->residual;
    const spri_setup *setup = now->setup;
    const bool is_single =
        spri_is_single(setup->system->view.type) || setup->problem->options.storage == SPR_F32;
    const double reduction = fmax(fmin(goal / now->coupled, LEAST_REDUCTION),
                                  is_single ? SINGLE_REDUCTION : self->tolerance);
    spri_effort effort = {
        .reduction = reduction, .observe = spri_tell_monitor, .user = &self->watch};
    *reached = now->coupled * reduction;
    self->watch.residual = now->relative;
    for (int64_t end = spri_min(self->watch.iterations + patience, self->limit);
         self->watch.iterations < end && effort.breakdowns < 3; effort.breakdowns++) {
        effort.iteration_limit = end - self->watch.iterations;
        SPRI_TRY(spri_solve_for_residual(now, &effort, error));
        self->watch.iterations += effort.iterations;
        if (effort.outcome != SPRI_BROKE_DOWN)
            break;
    }
    if (effort.outcome != SPRI_CONVERGED) {
        *reached = INFINITY;
        return SPR_OK;
    }
    SPRI_TRY(spri_correct_x(now, error));
    if (!is_stable(now)) /* the run's own residual may have drifted */
        *reached = fmax(*reached, now->coupled);
    self->fruitless = 0;
    return meet_residual(self, error); /* rows of small scale may need mending again */
}

/* The iteration limit for a run that may never converge, because the matrix may be singular. */
static int64_t short_patience(const restarts *self) {
    return 4 * self->watch.iterations + 200;
}

/* For a singular matrix, x has no error to speak of, so this only takes the residual down to the
 * rounding of the data. */
static spr_status polish(restarts *self, spr_error *error) {
    const spri_residual *now = self->residual;
    const double goal =
        spri_is_single(now->setup->system->view.type) ? FLT_EPSILON : STABLE_RESIDUAL;
    double reached;
    return now->coupled > goal ? correct(self, goal, short_patience(self), &reached, error)
                               : SPR_OK;
}

/* Corrects x until the last correction is small, and the residual is too small to hide a larger
 * error. The first goal is the residual that a factorisation would leave. If no run gets below
 * that, as for a singular matrix, x is kept and its error is reported as unknown. */
static spr_status sharpen(restarts *self, double amplification, spri_accuracy *accuracy,
                          spr_error *error) {
    spri_residual *now = self->residual;
    const double accurate = spri_accurate_for(now->column);
    const double aim = spri_aim_for(now->column);
    for (int step = 0; step < CORRECTIONS; step++) {
        if (now->largest_stored == 0)
            return SPR_OK;
        const double start = now->coupled;
        const bool was_stable = is_stable(now);
        const double needed = fmax(aim / amplification, DEEPEST_RESIDUAL);
        double reached, change;
        SPRI_TRY(spri_keep_x(now, error));
        SPRI_TRY(correct(self, was_stable ? needed : fmax(needed, STABLE_RESIDUAL),
                         was_stable ? short_patience(self) : self->limit, &reached, error));
        if (isinf(reached) && !was_stable)
            break;
        accuracy->is_undetermined |= isinf(reached);
        SPRI_TRY(spri_measure_change(now, &change, error));
        /* A large correction needs no second one to confirm it, if the estimated condition explains
         * its size and the residual is still above rounding. */
        const bool is_vouched = !is_stable(now) && change <= amplification * start;
        if (isinf(reached) || ((change <= accurate || is_vouched) && reached <= 2 * needed))
            return SPR_OK;
        amplification = fmax(amplification, change / start);
    }
    return SPRI_FAIL(error, SPR_ERROR_NOT_CONVERGED,
                     "%s did not converge: after %" PRId64 " iterations the residual is small, but "
                     "x may still be far from right; give a tolerance if the residual is enough",
                     spr_solver_name(now->setup->candidate.kind), self->watch.iterations);
}

static spr_status meet_accuracy(spri_setup *setup, restarts *self, spri_accuracy *accuracy,
                                spr_error *error) {
    /* The bound on the error that needs no check. On graded meshes the bound is some hundred times
     * the true error, so a lower limit would slow those, and easy systems in single precision. */
    const double tolerated = self->tolerance > DOUBLE_TOLERANCE ? 1e-2 : 1e-4;
    SPRI_TRY(spri_probe_iteration(setup, self->watch.iterations, error));
    const double amplification = amplification_of(self);
    if (self->residual->coupled == 0 || amplification * self->residual->coupled <= tolerated)
        return SPR_OK;
    SPRI_TRY(spri_unround_x(self->residual, error));
    const spr_status status = spri_floats(setup) || setup->candidate.is_for_singular
                                  ? polish(self, error)
                                  : sharpen(self, amplification, accuracy, error);
    SPRI_TRY(spri_round_x(self->residual, error));
    return status;
}

spr_status spri_iterate(spri_setup *setup, spri_residual *residual, bool is_on_trial,
                        spri_watch watch, spri_accuracy *accuracy, spr_error *error) {
    const spr_solve_options *options = &setup->problem->options;
    restarts runs = {residual, .tolerance = tolerance_of(setup, residual->column),
                     .row_tolerance = spri_row_tolerance_of(setup, residual->column),
                     .limit = iteration_limit(setup, is_on_trial),
                     /* A GPU's iterations cost next to nothing beside a factorisation. */
                     .may_give_up = options->max_iterations == 0 &&
                                    (tries_multigrid(setup) ||
                                     (is_on_trial && spri_is_host(setup->system->context))),
                     .watch = watch};
    runs.watch.options = options;
    runs.effort.observe = spri_tell_monitor;
    runs.effort.user = &runs.watch;
    spr_status status = meet_residual(&runs, error);
    if (status == SPR_OK && options->tolerance == 0)
        status = meet_accuracy(setup, &runs, accuracy, error);
    accuracy->iterations = spri_max(accuracy->iterations, runs.watch.iterations);
    accuracy->misses_tolerance |= status == SPR_OK && !norm_is_met(&runs);
    return status;
}
