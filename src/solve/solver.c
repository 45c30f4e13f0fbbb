/* A solver's life: the survey, and going down the list of candidates. */
#include "solve/solver.h"

#include "core/context.h"
#include "core/sized.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *spr_solver_name(spr_solver_kind kind) {
    static const char *const NAMES[] = {"auto",     "cg", "bicgstab", "tridiagonal",
                                        "cholesky", "lu", "qr"};
    return (unsigned)kind < SPRI_COUNT(NAMES) ? NAMES[kind] : NULL;
}

void spri_recount(spr_solver *solver, const char *format, ...) {
    size_t length = strlen(solver->account);
    if (length > 0 && length + 1 < sizeof solver->account)
        solver->account[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(solver->account + length, sizeof solver->account - length, format, arguments);
    va_end(arguments);
}

spr_status spri_host_workplace(spr_solver *solver, const spr_policy *policy,
                               const spri_workplace **place, spr_error *error) {
    *place = spri_is_on_gpu(&solver->home) ? &solver->host : &solver->home;
    if ((*place)->state)
        return SPR_OK;
    int listed = 0;
    while (listed < policy->context_count && spr_context_kind(policy->contexts[listed]) != SPR_CPU)
        listed++;
    if (listed > 0 && listed == policy->context_count)
        return SPRI_FAIL(error, SPR_ERROR_NO_ROUTE,
                         "this solver runs only on a CPU, and the policy allows none");
    spri_workplace_close(&solver->host);
    return spri_workplace_open(solver->home.a,
                               listed < policy->context_count ? policy->contexts[listed]
                                                              : solver->home.context->host,
                               policy, &solver->host, error);
}

static void release_nothing(spri_engine *engine) {
    (void)engine;
}

static spr_status start_candidate(spr_solver *solver, const spr_policy *policy, spr_error *error) {
    static spri_engine_maker *const MAKERS[] = {
        NULL,         spri_make_krylov, spri_make_krylov, spri_make_tridiagonal, spri_make_cholesky,
        spri_make_lu, spri_make_qr};
    const spri_candidate chosen = solver->candidates[solver->current];
    const spri_workplace *place = &solver->home;
    if (chosen.on_host)
        SPRI_TRY(spri_host_workplace(solver, policy, &place, error));
    if (place->view.rows == 0 || place->view.cols == 0) { /* it will never be applied */
        solver->in_use.method = "none";
        return spri_engine_create(sizeof(spri_engine),
                                  (spri_engine){NULL, release_nothing, place, 0}, &solver->engine,
                                  error);
    }
    SPRI_TRY(spri_order_for(solver, chosen.kind, place, policy, error));
    SPRI_TRY(spri_progress_tell((spri_progress){policy->progress, policy->progress_user},
                                "preparing the solver", -1, error));
    spr_matrix *permuted = NULL;
    if (solver->in_use.ordering)
        SPRI_TRY(spr_matrix_permute(place->a, solver->in_use.ordering, SPR_BOTH_SIDES, NULL,
                                    &permuted, error));
    const spri_engine_request request = {chosen.kind,
                                         place,
                                         permuted ? permuted : place->a,
                                         solver->pivots_on_diagonal,
                                         solver->options.rank_tolerance,
                                         solver->options.storage};
    const spr_status status = MAKERS[chosen.kind](&request, &solver->engine, error);
    spr_matrix_free(permuted);
    SPRI_TRY(status);
    const bool may_hide_singularity = !spri_is_iterative(chosen.kind) &&
                                      chosen.kind != SPR_SOLVER_QR && !solver->survey.is_dominant;
    return may_hide_singularity ? spri_check_regular(solver, error) : SPR_OK;
}

/* Whether another candidate might succeed where the current one failed so. */
static bool may_fall_back(const spr_solver *solver, spr_status status) {
    if (solver->current + 1 == solver->candidate_count)
        return false;
    if (status == SPR_ERROR_SINGULAR)
        return !solver->candidates[solver->current].on_host;
    return status != SPR_ERROR_CANCELLED && status != SPR_ERROR_DATA &&
           status != SPR_ERROR_MEMORY && status != SPR_ERROR_ARGUMENT;
}

spr_status spri_fall_back(spr_solver *solver, const spr_error *failure) {
    if (!may_fall_back(solver, failure->status))
        return failure->status;
    const spri_candidate failed = solver->candidates[solver->current++];
    /* BiCGSTAB can cope with what is not definite, but not with what is too hard for CG. */
    if (failed.kind == SPR_SOLVER_CG && failure->status == SPR_ERROR_NOT_CONVERGED &&
        solver->current + 1 < solver->candidate_count)
        solver->current++;
    spri_recount(solver, "%s failed%s (%s).", spr_solver_name(failed.kind),
                 !failed.on_host && spri_is_on_gpu(&solver->home) ? " on the GPU" : "",
                 failure->message);
    spri_engine_free(solver->engine);
    solver->engine = NULL;
    return SPR_OK;
}

spr_status spri_ensure_engine(spr_solver *solver, const spr_policy *policy, spr_error *failure) {
    while (!solver->engine && start_candidate(solver, policy, failure) != SPR_OK) {
        spri_engine_free(solver->engine);
        solver->engine = NULL;
        SPRI_TRY(spri_fall_back(solver, failure));
    }
    return SPR_OK;
}

static const char *advice_on(spr_status status) {
    if (status == SPR_ERROR_SINGULAR)
        return "; qr gives a least-squares solution";
    if (!spri_has_direct_solvers &&
        (status == SPR_ERROR_NOT_CONVERGED || status == SPR_ERROR_BREAKDOWN))
        return "; for lu, install libsuitesparse-dev and build again with SPREORDER_DIRECT";
    return "";
}

spr_status spri_pass_on(const spr_error *failure, spr_error *error) {
    return SPRI_FAIL(error, failure->status, "%s%s", failure->message, advice_on(failure->status));
}

static spr_status survey(spr_solver *solver, spr_error *error) {
    const int64_t rows = solver->home.view.rows;
    spri_totals totals;
    SPRI_TRY(
        spri_run_task(&solver->home, spri_task(&solver->home, SPRI_SURVEY, rows), &totals, error));
    if (totals.maxima[SPRI_FIRST_NOT_FINITE] > 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the matrix holds NaN or an infinity in row %" PRId64 ", counting from 0",
                         spri_first(&totals, SPRI_FIRST_NOT_FINITE, rows));
    solver->survey =
        (spri_survey){.norm = totals.maxima[SPRI_LARGEST],
                      .unsymmetric_row = spri_first(&totals, SPRI_FIRST_UNSYMMETRIC, rows),
                      .not_positive_row = spri_first(&totals, SPRI_FIRST_NOT_POSITIVE, rows),
                      .zero_row = spri_first(&totals, SPRI_FIRST_ALL_ZERO, rows),
                      .may_be_definite = totals.maxima[SPRI_FIRST_UNSYMMETRIC] == 0 &&
                                         totals.maxima[SPRI_FIRST_NOT_POSITIVE] == 0,
                      .is_dominant = totals.maxima[SPRI_FIRST_NOT_DOMINANT] == 0,
                      .has_good_pivots = totals.sums[0] >= 0.8 * (double)rows,
                      .bandwidth = (int64_t)totals.maxima[SPRI_BANDWIDTH],
                      .most_off_diagonal = (int64_t)totals.maxima[SPRI_MOST_OFF_DIAGONAL]};
    return SPR_OK;
}

static spr_status take_options(spr_solver *solver, const spr_solve_options *given,
                               spr_error *error) {
    spr_solve_options *options = &solver->options;
    *options = (spr_solve_options)SPR_SOLVE_OPTIONS_INIT;
    solver->reorder = (spr_reorder_options)SPR_REORDER_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(options, given, "spr_solve_options", error));
    SPRI_TRY(spri_take_options(&solver->reorder, options->reorder, "spr_reorder_options", error));
    if (!spr_solver_name(options->kind))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a kind of solver",
                         (int)options->kind);
    if (!(options->tolerance >= 0 && options->tolerance < 1) || options->max_iterations < 0 ||
        isnan(options->rank_tolerance))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the tolerance must be from 0 to under 1, and the iterations from 0");
    if (options->storage != SPR_TYPE_AUTO && options->storage != SPR_F32)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a solver stores its values as they are or in f32, not in %s",
                         spr_type_name(options->storage));
    if (options->storage == SPR_F32 && options->kind != SPR_SOLVER_AUTO &&
        !spri_is_iterative(options->kind))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "only an iterative solver can store its values in f32, and %s is direct",
                         spr_solver_name(options->kind));
    if (options->ordering)
        SPRI_TRY(spr_ordering_copy(options->ordering, spr_ordering_context(options->ordering),
                                   &solver->given, error));
    options->ordering = solver->given;
    options->reorder = &solver->reorder;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    if (options->method)
        SPRI_TRY(spr_method_describe(options->method, &facts, error));
    options->method = facts.chooses ? NULL : facts.name;
    return SPR_OK;
}

spr_status spri_read_policy(const spr_policy *given, spr_policy *policy, spr_error *error) {
    *policy = (spr_policy)SPR_POLICY_INIT;
    SPRI_TRY(spri_take_options(policy, given, "spr_policy", error));
    SPRI_REQUIRE(policy->context_count <= 0 || policy->contexts, error);
    return SPR_OK;
}

static spr_status set_up(spr_solver *solver, const spr_matrix *matrix,
                         const spr_solve_options *options, const spr_policy *given,
                         spr_error *error) {
    spr_policy policy;
    SPRI_TRY(spri_read_policy(given, &policy, error));
    SPRI_TRY(take_options(solver, options, error));
    SPRI_TRY(spri_workplace_open(
        matrix, policy.context_count > 0 ? policy.contexts[0] : spr_matrix_context(matrix), &policy,
        &solver->home, error));
    SPRI_TRY(survey(solver, error));
    SPRI_TRY(spri_list_candidates(solver, &policy, error));
    return spri_ensure_engine(solver, &policy, error);
}

spr_status spr_solver_create(const spr_matrix *matrix, const spr_solve_options *options,
                             const spr_policy *policy, spr_solver **solver, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(solver, error);
    SPRI_REQUIRE(matrix, error);
    spr_solver *self = calloc(1, sizeof *self);
    if (!self)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    spr_error failure;
    if (set_up(self, matrix, options, policy, &failure) != SPR_OK) {
        spr_solver_free(self);
        return spri_pass_on(&failure, error);
    }
    *solver = self;
    return SPR_OK;
}

void spr_solver_free(spr_solver *solver) {
    if (!solver)
        return;
    spri_engine_free(solver->engine);
    spr_ordering_free(solver->in_use.ordering);
    spr_ordering_free(solver->for_fill.ordering);
    spr_ordering_free(solver->straightening.ordering);
    spr_ordering_free(solver->given);
    spri_workplace_close(&solver->host);
    spri_workplace_close(&solver->home);
    free(solver);
}
