/* Bringing b to a solver, trying its candidates, and bringing x back. */
#include "core/sized.h"
#include "solve/driver/fallback.h"
#include "solve/driver/notes.h"
#include "solve/driver/options.h"
#include "solve/driver/solver.h"

typedef struct request {
    const spr_array *b;
    const spr_array *guess;
    bool is_single; /* x will be rounded to single precision */
    spr_policy policy;
    spr_array *x; /* the answer, in double precision, where the last set-up ran */
    spr_solve_report report;
} request;

static bool needs_complex(const spr_solver *solver, const spr_array *b) {
    return spri_is_complex(spr_array_get_view(b).type) || solver->problem.home.type != SPR_F64;
}

/* A real matrix takes the real and the imaginary parts of a complex b as two columns. */
static spri_vector part_of(const spri_system *system, spr_array *array, int64_t col, int part) {
    const spr_array_view view = spr_array_get_view(array);
    const size_t size = spr_type_size(view.type), part_size = spr_type_size(system->type);
    char *data = spr_array_data(array);
    return (spri_vector){system->type,
                         data ? data + (size_t)(col * view.rows) * size + (size_t)part * part_size
                              : NULL,
                         (int64_t)(size / part_size)};
}

/* With `keeps_last`, a column that does not converge leaves the others their turn, and the first
 * such is the failure. */
static spr_status solve_columns(spri_setup *setup, bool is_on_trial, const request *asked,
                                spr_array *b, spri_accuracy *accuracy, spr_error *error) {
    const spr_array_view shape = spr_array_get_view(b);
    const int parts = shape.type == setup->system->type ? 1 : 2;
    spr_status outcome = SPR_OK;
    for (int64_t i = 0; i < shape.cols * parts; i++) {
        const spri_watch watch = {{asked->policy.progress, asked->policy.progress_user},
                                  .column = i / parts};
        const spri_column column = {
            part_of(setup->system, b, watch.column, (int)(i % parts)),
            part_of(setup->system, asked->x, watch.column, (int)(i % parts)),
            asked->guess && spr_solver_is_iterative(setup->candidate.kind), asked->is_single};
        spr_error cause;
        const spr_status status =
            spri_solve_column(setup, column, is_on_trial, watch, accuracy, &cause);
        const bool goes_on =
            status == SPR_ERROR_NOT_CONVERGED && setup->problem->options.keeps_last;
        if (status == SPR_OK || (goes_on && outcome != SPR_OK))
            continue;
        if (shape.cols > 1)
            spri_error_prefix(&cause, "right-hand side %" PRId64 ", counting from 0", watch.column);
        *error = cause;
        outcome = status;
        if (!goes_on)
            break;
    }
    return outcome;
}

/* The guess is rounded as x will be, so that the residual reported is that of the x returned. */
static spr_status start_from_guess(const request *asked, spr_error *error) {
    spr_array *rounded = NULL;
    const bool is_complex = spri_is_complex(spr_array_get_view(asked->guess).type);
    spr_status status =
        asked->is_single
            ? spr_array_cast(asked->guess, is_complex ? SPR_COMPLEX_F32 : SPR_F32, &rounded, error)
            : SPR_OK;
    if (status == SPR_OK)
        status = spr_array_assign(rounded ? rounded : asked->guess, asked->x, error);
    spr_array_free(rounded);
    return status;
}

static spr_status solve_by(const spr_solver *solver, spri_setup *setup,
                           const spri_candidates *candidates, request *asked, spr_error *error) {
    const spri_system *system = setup->system;
    const bool iterates = spr_solver_is_iterative(setup->candidate.kind);
    spr_array_view shape = {.type = needs_complex(solver, asked->b) ? SPR_COMPLEX_F64 : SPR_F64,
                            .rows = system->view.cols,
                            .cols = spr_array_get_view(asked->b).cols};
    spr_array_free(asked->x);
    SPRI_TRY(spr_array_create(system->context, shape, &asked->x, error));
    if (asked->guess && iterates)
        SPRI_TRY(start_from_guess(asked, error));
    spr_array *b;
    shape.rows = system->view.rows;
    SPRI_TRY(spr_array_create(system->context, shape, &b, error));
    spri_accuracy accuracy = {0};
    spr_status status = spr_array_assign(asked->b, b, error);
    if (status == SPR_OK)
        status = solve_columns(setup, spri_is_on_trial(candidates), asked, b, &accuracy, error);
    spr_array_free(b);
    asked->report = (spr_solve_report){.size = sizeof asked->report,
                                       .solver = setup->candidate.kind,
                                       .device = system->context->backend->kind,
                                       .method = setup->order.method,
                                       .relative_residual = accuracy.relative_residual,
                                       .backward_error = accuracy.backward_error,
                                       .iterations = accuracy.iterations,
                                       .rank = setup->engine ? spri_rank_of(setup->engine) : 0,
                                       .preconditioner = setup->candidate.preconditioner,
                                       .converged = status == SPR_OK};
    memcpy(asked->report.account, candidates->account, sizeof candidates->account);
    return status == SPR_OK ? spri_write_note(setup, &accuracy, &asked->report, error) : status;
}

/* The solver moves on to a later candidate only once that has succeeded. */
static spr_status solve_by_any(spr_solver *solver, request *asked, spr_error *failure) {
    spri_candidates candidates = solver->candidates;
    spri_setup *setup = solver->setup;
    spr_status status =
        setup ? SPR_OK : spri_start_candidate(solver, &candidates, &asked->policy, &setup, failure);
    while (status == SPR_OK && solve_by(solver, setup, &candidates, asked, failure) != SPR_OK) {
        if (setup != solver->setup)
            spri_setup_free(setup);
        status = spri_fall_back(&solver->problem, &candidates, failure);
        if (status == SPR_OK)
            status = spri_start_candidate(solver, &candidates, &asked->policy, &setup, failure);
    }
    SPRI_TRY(status);
    if (setup != solver->setup)
        spri_setup_free(solver->setup);
    solver->setup = setup;
    solver->candidates = candidates;
    return SPR_OK;
}

static spr_status check_operand(const spr_solver *solver, const spr_array *b,
                                const spr_array *array, const char *name, spr_error *error) {
    const spr_array_view view = spr_array_get_view(array);
    const int64_t rows = solver->problem.home.view.cols, cols = spr_array_get_view(b).cols;
    if (view.rows != rows || view.cols != cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s is %" PRId64 " x %" PRId64 ", but this matrix and b need %" PRId64
                         " x %" PRId64,
                         name, view.rows, view.cols, rows, cols);
    return SPR_OK;
}

static spr_status check_operands(const spr_solver *solver, const spr_array *b,
                                 const spr_array *guess, spr_array *x, spr_error *error) {
    const spr_array_view view = spr_array_get_view(x);
    if (spr_array_get_view(b).rows != solver->problem.home.view.rows)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "b has %" PRId64 " rows, but the matrix has %" PRId64,
                         spr_array_get_view(b).rows, solver->problem.home.view.rows);
    if (guess)
        SPRI_TRY(check_operand(solver, b, guess, "the guess", error));
    SPRI_TRY(check_operand(solver, b, x, "x", error));
    if (!spri_is_floating(view.type) || (needs_complex(solver, b) && !spri_is_complex(view.type)))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "x is %s, but must be of a %s type",
                         spr_type_name(view.type),
                         needs_complex(solver, b) ? "complex" : "floating-point");
    if (spr_array_data(x) != view.data)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "x is borrowed read-only; use spr_array_borrow_writable");
    return SPR_OK;
}

static bool leaves_x(const spr_solver *solver, spr_status status) {
    return status == SPR_OK ||
           (status == SPR_ERROR_NOT_CONVERGED && solver->problem.options.keeps_last);
}

spr_status spr_solver_solve_into(spr_solver *solver, const spr_array *b, const spr_array *guess,
                                 const spr_policy *policy, spr_array *x, spr_solve_report *report,
                                 spr_error *error) {
    SPRI_REQUIRE(solver, error);
    SPRI_REQUIRE(b, error);
    SPRI_REQUIRE(x, error);
    SPRI_TRY(check_operands(solver, b, guess, x, error));
    request asked = {b, guess, .is_single = spri_is_single(spr_array_get_view(x).type)};
    SPRI_TRY(spri_read_policy(policy, &asked.policy, error));
    spr_error failure;
    const spr_status status = solve_by_any(solver, &asked, &failure);
    spr_status delivery = SPR_OK;
    if (leaves_x(solver, status) && report)
        delivery = spri_give_results(report, &asked.report, "spr_solve_report", error);
    if (leaves_x(solver, status) && delivery == SPR_OK)
        delivery = spr_array_assign(asked.x, x, error);
    spr_array_free(asked.x);
    return status == SPR_OK || delivery != SPR_OK ? delivery
                                                  : spri_pass_on(solver, &failure, error);
}

spr_status spr_solver_solve(spr_solver *solver, const spr_array *b, const spr_policy *policy,
                            spr_array **x, spr_solve_report *report, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(x, error);
    SPRI_REQUIRE(solver, error);
    SPRI_REQUIRE(b, error);
    spr_array_view shape = spr_array_get_view(b);
    const bool is_single =
        spri_is_single(shape.type) && spri_is_single(solver->problem.home.view.type);
    shape.type = needs_complex(solver, b) ? (is_single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64)
                                          : (is_single ? SPR_F32 : SPR_F64);
    shape.rows = solver->problem.home.view.cols;
    SPRI_TRY(spr_array_create(spr_array_context(b), shape, x, error));
    const spr_status status = spr_solver_solve_into(solver, b, NULL, policy, *x, report, error);
    if (!leaves_x(solver, status)) {
        spr_array_free(*x);
        *x = NULL;
    }
    return status;
}

spr_status spr_solve(const spr_matrix *matrix, const spr_array *b, const spr_solve_options *options,
                     const spr_policy *policy, spr_array **x, spr_solve_report *report,
                     spr_error *error) {
    SPRI_REQUIRE_OUTPUT(x, error);
    SPRI_REQUIRE(b, error);
    spr_solve_options for_b;
    SPRI_TRY(spri_read_solve_options(options, &for_b, error));
    if (for_b.right_hand_sides == 0)
        for_b.right_hand_sides = spr_array_get_view(b).cols;
    spr_solver *solver;
    SPRI_TRY(spr_solver_create(matrix, &for_b, policy, &solver, error));
    const spr_status status = spr_solver_solve(solver, b, policy, x, report, error);
    spr_solver_free(solver);
    return status;
}
