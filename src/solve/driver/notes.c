#include "solve/driver/notes.h"

#include "solve/driver/condition.h"
#include "solve/driver/sentences.h"

/* Past this condition, the rounding of a single-precision matrix decides x. */
static const double ILL_IN_SINGLE = 1e7;

/* From these on, a note mentions the bound on x's relative error, and a direct solver's
 * residual. */
static const double LOOSE_BOUND = 0.1, LARGE_RESIDUAL = 1e-2;

static spr_status note_condition(spri_setup *setup, const spri_accuracy *accuracy,
                                 spr_solve_report *report, spr_error *error) {
    const bool iterates = spr_solver_is_iterative(setup->candidate.kind);
    if (iterates)
        SPRI_TRY(spri_probe_iteration(setup, accuracy->iterations, error));
    const double ill =
        spri_is_single(setup->system->view.type) ? ILL_IN_SINGLE : SPRI_ILL_CONDITION;
    if (isinf(setup->condition) || accuracy->is_undetermined)
        SPRI_ADD_SENTENCE(report->note,
                          "The matrix may be singular, and x one of many solutions: %s fails on "
                          "another right-hand side.",
                          spr_solver_name(setup->candidate.kind));
    else if (setup->condition >= ill)
        SPRI_ADD_SENTENCE(report->note,
                          "The matrix is singular or nearly so, with a condition of about %.0e: x "
                          "may have few correct digits, or be one of many solutions.",
                          setup->condition);
    else if (setup->problem->options.tolerance > 0 && iterates &&
             setup->condition * accuracy->scaled_residual > LOOSE_BOUND)
        SPRI_ADD_SENTENCE(report->note,
                          "With a condition of about %.0e, this residual leaves x uncertain; a "
                          "lower tolerance would fix it.",
                          setup->condition);
    return SPR_OK;
}

spr_status spri_write_note(spri_setup *setup, const spri_accuracy *accuracy,
                           spr_solve_report *report, spr_error *error) {
    const spr_matrix_view *a = &setup->system->view;
    if (!setup->engine)
        return SPR_OK;
    const int64_t rank = spri_rank_of(setup->engine), full_rank = spri_min(a->rows, a->cols);
    if (rank >= 0 && rank < full_rank)
        SPRI_ADD_SENTENCE(report->note,
                          "The matrix is %s: its rank is %" PRId64 ", not %" PRId64
                          ". x is one of many %ssolutions, with 0 for each dependent column.",
                          a->rows == a->cols ? "singular" : "rank deficient", rank, full_rank,
                          spri_is_least_squares(setup) ? "least-squares " : "");
    else if (setup->problem->survey.rows_sum_to_zero && a->rows >= a->cols)
        SPRI_ADD_SENTENCE(report->note,
                          "The matrix is singular, as its rows sum to zero: x is one of many "
                          "solutions, and any constant can be added to it.");
    else if (setup->candidate.is_for_singular || spri_floats(setup))
        SPRI_ADD_SENTENCE(report->note, "The matrix is singular, but b lies in its range: x is one "
                                        "of many solutions.");
    else
        SPRI_TRY(note_condition(setup, accuracy, report, error));
    if (accuracy->misses_tolerance ||
        (!spr_solver_is_iterative(setup->candidate.kind) && !spri_is_least_squares(setup) &&
         accuracy->relative_residual > LARGE_RESIDUAL))
        SPRI_ADD_SENTENCE(report->note,
                          "The relative residual is %.1e, which is as small as rounding x allows.",
                          accuracy->relative_residual);
    return SPR_OK;
}
