#include "solve/driver/refine.h"

#include "solve/driver/condition.h"
#include "solve/driver/restarts.h"

#include <float.h>

/* Far more than a healthy system needs: a step that does not halve the error is the last. */
enum { DIRECT_STEPS = 12 };

/* From this estimated condition on, the rounding in b - A x could cost x the promised digits, so
 * residuals are summed exactly. The estimate can be low by the square root of the rows. */
static const double NEEDS_EXACT_RESIDUALS = 1e7;

/* A step of refinement is cheap, so another is taken while any row's relative residual exceeds this
 * many epsilons. */
enum { ROUNDINGS_IN_THE_WORST_ROW = 4000 };

/* An x is refused if it is so large that the rounding in A x alone is this share of b. */
static const double MEANINGLESS = 1e-2;

static spr_status take_direct_step(spri_residual *self, spr_error *error) {
    SPRI_TRY(spri_solve_for_residual(self, NULL, error));
    return spri_correct_x(self, error);
}

static spr_status fail_directly(const spri_residual *self, double backward_error,
                                spr_error *error) {
    if (self->x_largest < (self->column.is_single ? FLT_MIN : DBL_MIN) &&
        !self->setup->candidate.is_for_singular)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "x is too small for its type");
    if (self->setup->condition >= SPRI_ILL_CONDITION)
        return SPRI_FAIL(
            error, SPR_ERROR_SINGULAR,
            "the matrix is singular to working precision: its condition is about %.0e, "
            "and x has a backward error of %.1e",
            self->setup->condition, backward_error);
    return SPRI_FAIL(error, SPR_ERROR_BREAKDOWN,
                     "%s broke down: its x has a backward error of %.1e",
                     spr_solver_name(self->setup->candidate.kind), backward_error);
}

/* A huge x makes any backward error small, so its size is tested too. */
static spr_status check_meaningful(const spri_residual *self, double residual, spr_error *error) {
    if (residual + DBL_EPSILON * self->scaled_terms <= MEANINGLESS)
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                     "the matrix is singular to working precision: x comes out %.0e times the size "
                     "that b suggests",
                     self->scaled_terms);
}

/* Losing half the digits is a breakdown. */
static double direct_tolerance(const spri_residual *self) {
    return sqrt(spri_epsilon_of(self->column)) / 10;
}

/* A correction from an exact residual is x's error, to a factor that the condition decides. */
static spr_status sharpen_directly(spri_residual *self, spr_error *error) {
    const double accurate = spri_accurate_for(self->column);
    double change = INFINITY;
    SPRI_TRY(spri_unround_x(self, error));
    for (int step = 0; step < DIRECT_STEPS && change > spri_aim_for(self->column); step++) {
        const double before = change;
        SPRI_TRY(spri_keep_x(self, error));
        SPRI_TRY(take_direct_step(self, error));
        SPRI_TRY(spri_measure_change(self, &change, error));
        if (change > before / 2)
            break;
    }
    if (change > accurate)
        return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                         "the matrix is singular to working precision: its condition is about "
                         "%.0e, and refining still moves x by %.0e of its size",
                         self->setup->condition, change);
    return spri_round_x(self, error);
}

static spr_status refine_directly(spri_residual *self, spr_error *error) {
    const double epsilon = spri_epsilon_of(self->column);
    for (int step = 0; step < DIRECT_STEPS && self->largest_stored > 0; step++) {
        const spri_residual before = *self;
        SPRI_TRY(take_direct_step(self, error));
        const bool rows_are_met = self->row_error <= SPRI_ROUNDINGS_IN_A_ROW * epsilon &&
                                  self->worst_row <= ROUNDINGS_IN_THE_WORST_ROW * epsilon;
        if (rows_are_met && self->backward_error <= epsilon)
            break;
        if (step > 0 && !(self->scaled < before.scaled / 2) &&
            !(self->unsettled < before.unsettled / 2))
            break;
        if (!rows_are_met)
            SPRI_TRY(spri_drop_settled_rows(self, error));
    }
    if (self->setup->condition >= NEEDS_EXACT_RESIDUALS &&
        self->setup->candidate.kind != SPR_SOLVER_QR)
        SPRI_TRY(sharpen_directly(self, error));
    if (!(self->row_error <= direct_tolerance(self)))
        return fail_directly(self, self->row_error, error);
    if (self->setup->condition < SPRI_ILL_CONDITION && !self->setup->candidate.is_for_singular)
        return SPR_OK;
    return check_meaningful(self, self->column.is_single ? 0 : self->scaled, error);
}

/* The residual need not be small, but orthogonal to the columns of A. */
static spr_status fit_least_squares(spri_residual *self, spr_error *error) {
    for (int step = 0; step < DIRECT_STEPS && self->largest_stored > 0; step++) {
        const spri_residual before = *self;
        SPRI_TRY(take_direct_step(self, error));
        if (step > 0 && !(self->scaled < before.scaled / 2) &&
            !(self->unsettled < before.unsettled / 2))
            break;
    }
    double gradient;
    SPRI_TRY(spri_measure_gradient(self, &gradient, error));
    self->backward_error = fmin(self->backward_error, gradient / self->scaled);
    if (self->setup->problem->options.rank_tolerance >= 0) /* it asks for a nearby problem */
        return SPR_OK;
    if (!(gradient <= direct_tolerance(self) * (1 + self->scaled_terms)))
        return fail_directly(self, gradient / (1 + self->scaled_terms), error);
    return check_meaningful(self, 0, error);
}

/* Refuses an x whose residual is no better than that of x = 0. Least squares is exempt, and so is a
 * well-conditioned matrix: if its rows have wildly different units, merely rounding the right x can
 * leave such a residual. */
static spr_status check_beats_zero(const spri_residual *self, spr_error *error) {
    const spri_setup *setup = self->setup;
    const bool is_sound = setup->scaling.rows && setup->condition < NEEDS_EXACT_RESIDUALS &&
                          !setup->candidate.is_for_singular && !spri_floats(setup) &&
                          !spri_is_least_squares(setup);
    if (is_sound ||
        self->relative < 1 + (spri_is_least_squares(setup) ? direct_tolerance(self) : 0))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                     "the matrix is singular to working precision: x leaves a residual of %.1e "
                     "times b",
                     self->relative);
}

static spr_status find_x(spri_setup *setup, spri_residual *residual, bool is_on_trial,
                         spri_watch watch, spri_accuracy *accuracy, spr_error *error) {
    if (spr_solver_is_iterative(setup->candidate.kind)) {
        SPRI_TRY(spri_iterate(setup, residual, is_on_trial, watch, accuracy, error));
        SPRI_TRY(check_meaningful(residual, 0, error));
    } else {
        SPRI_TRY(
            (spri_is_least_squares(setup) ? fit_least_squares : refine_directly)(residual, error));
    }
    return check_beats_zero(residual, error);
}

spr_status spri_solve_column(spri_setup *setup, spri_column column, bool is_on_trial,
                             spri_watch watch, spri_accuracy *accuracy, spr_error *error) {
    spri_residual residual;
    const double settled = SPRI_SETTLED_SHARE * spri_row_tolerance_of(setup, column);
    spr_status status = spri_residual_open(setup, column, settled, &residual, error);
    if (!setup->engine)
        residual.backward_error = 0;
    else if (status == SPR_OK && residual.b_norm > 0)
        status = find_x(setup, &residual, is_on_trial, watch, accuracy, error);
    spri_residual_close(&residual);
    accuracy->relative_residual = fmax(accuracy->relative_residual, residual.relative);
    accuracy->backward_error = fmax(accuracy->backward_error, residual.backward_error);
    accuracy->scaled_residual = fmax(accuracy->scaled_residual, residual.scaled);
    return status;
}
