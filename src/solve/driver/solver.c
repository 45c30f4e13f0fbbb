/* A solver's life: making one, giving it new values, and freeing it. */
#include "solve/driver/solver.h"

#include "solve/driver/fallback.h"
#include "solve/driver/options.h"

spr_status spri_start_candidate(spr_solver *solver, spri_candidates *candidates,
                                const spr_policy *policy, spri_setup **setup, spr_error *failure) {
    while (spri_setup_create(&solver->problem, candidates->list[candidates->current], policy,
                             &solver->orderings, setup, failure) != SPR_OK)
        SPRI_TRY(spri_fall_back(&solver->problem, candidates, failure));
    return SPR_OK;
}

static const char *advice_on(const spri_problem *problem, spr_status status) {
    const bool is_qr = problem->options.kind == SPR_SOLVER_QR ||
                       problem->home.view.rows != problem->home.view.cols;
    if (status == SPR_ERROR_SINGULAR)
        return is_qr ? "; a larger rank tolerance drops the columns at fault"
                     : "; " SPRI_SET("kind", "qr") " gives a least-squares solution";
    if (status != SPR_ERROR_NOT_CONVERGED && status != SPR_ERROR_BREAKDOWN)
        return "";
    if (problem->survey.rows_sum_to_zero)
        return "; the matrix is singular, as its rows sum to zero, so b must lie in its range";
    return spri_has_direct_solvers ? "" : "; for lu, install libsuitesparse-dev and build again";
}

spr_status spri_pass_on(const spr_solver *solver, const spr_error *failure, spr_error *error) {
    spri_error_copy(error, failure);
    spri_error_append(error, "%s", advice_on(&solver->problem, failure->status));
    return failure->status;
}

static spr_status set_up(spr_solver *solver, const spr_matrix *matrix,
                         const spr_solve_options *options, const spr_policy *given,
                         spr_error *failure) {
    spr_policy policy;
    SPRI_TRY(spri_read_policy(given, &policy, failure));
    SPRI_TRY(spri_problem_open(matrix, options, &policy, &solver->problem, failure));
    SPRI_TRY(spri_list_candidates(&solver->problem, &policy, &solver->orderings,
                                  &solver->candidates, failure));
    return spri_start_candidate(solver, &solver->candidates, &policy, &solver->setup, failure);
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
        const spr_status status = spri_pass_on(self, &failure, error);
        spr_solver_free(self);
        return status;
    }
    *solver = self;
    return SPR_OK;
}

void spr_solver_free(spr_solver *solver) {
    if (!solver)
        return;
    spri_setup_free(solver->setup);
    spri_free_orderings(&solver->orderings);
    spri_problem_close(&solver->problem);
    free(solver);
}

/* Makes the solver's candidate the current one of `fresh`, if it is among them. New values may be
 * regular again, so one that is for a singular matrix is not carried over. */
static bool carry_over(const spr_solver *solver, spri_candidates *fresh) {
    const spri_candidate held = solver->candidates.list[solver->candidates.current];
    for (int i = 0; i < fresh->count && solver->setup && !held.is_for_singular; i++) {
        const spri_candidate other = fresh->list[i];
        if (other.kind != held.kind || other.preconditioner != held.preconditioner ||
            other.on_host != held.on_host || other.is_for_singular)
            continue;
        fresh->current = i;
        if (i > 0)
            memcpy(fresh->account, solver->candidates.account, sizeof fresh->account);
        return true;
    }
    return false;
}

/* Leaves no set-up if it fails. */
static spr_status follow_values(spr_solver *solver, spri_candidates *fresh,
                                const spr_policy *policy, spr_error *failure) {
    const bool is_kept = carry_over(solver, fresh);
    if (is_kept && spri_setup_load(solver->setup, policy, failure) == SPR_OK)
        return SPR_OK;
    spri_setup_free(solver->setup);
    solver->setup = NULL;
    if (is_kept)
        SPRI_TRY(spri_fall_back(&solver->problem, fresh, failure));
    return spri_start_candidate(solver, fresh, policy, &solver->setup, failure);
}

static spr_status take_values(spr_solver *solver, spri_values *values, const spr_policy *policy,
                              spr_error *error) {
    spri_candidates fresh;
    spr_error failure;
    spri_swap_values(&solver->problem, values);
    if (spri_list_candidates(&solver->problem, policy, &solver->orderings, &fresh, &failure) ==
            SPR_OK &&
        follow_values(solver, &fresh, policy, &failure) == SPR_OK) {
        solver->candidates = fresh;
        return SPR_OK;
    }
    const spr_status status = spri_pass_on(solver, &failure, error);
    spri_swap_values(&solver->problem, values);
    return status;
}

spr_status spr_solver_update(spr_solver *solver, const spr_matrix *matrix, const spr_policy *policy,
                             spr_error *error) {
    SPRI_REQUIRE(solver, error);
    SPRI_REQUIRE(matrix, error);
    spr_policy steering;
    SPRI_TRY(spri_read_policy(policy, &steering, error));
    spri_values values;
    spr_status status = spri_prepare_values(&solver->problem, matrix, &steering, &values, error);
    if (status == SPR_OK)
        status = take_values(solver, &values, &steering, error);
    spri_free_values(&values);
    return status;
}

static spr_status check_vector(const spri_system *system, const spr_array *vector, const char *name,
                               spr_error *error) {
    const spr_array_view view = spr_array_get_view(vector);
    const spr_context *home = spr_array_context(vector);
    if (view.rows == system->view.rows && view.cols == 1 &&
        view.type == spri_iteration_type(system) &&
        (view.storage == SPR_COLUMN_MAJOR || view.leading_dimension <= 1) &&
        (home == system->context || (spri_is_host(home) && spri_is_host(system->context))))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                     "%s must be a packed vector of %" PRId64 " %s on %s", name, system->view.rows,
                     spr_type_name(spri_iteration_type(system)), system->context->name);
}

spr_status spr_solver_precondition(spr_solver *solver, const spr_array *r, spr_array *z,
                                   spr_error *error) {
    SPRI_REQUIRE(solver, error);
    SPRI_REQUIRE(r, error);
    SPRI_REQUIRE(z, error);
    spr_error failure;
    if (!solver->setup &&
        spri_start_candidate(solver, &solver->candidates, &(spr_policy)SPR_POLICY_INIT,
                             &solver->setup, &failure) != SPR_OK)
        return spri_pass_on(solver, &failure, error);
    const spri_setup *setup = solver->setup;
    if (!spr_solver_is_iterative(setup->candidate.kind))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s has no preconditioner; name an iterative solver",
                         spr_solver_name(setup->candidate.kind));
    SPRI_TRY(check_vector(setup->system, r, "r", error));
    SPRI_TRY(check_vector(setup->system, z, "z", error));
    if (spr_array_data(z) != spr_array_get_view(z).data)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "z is borrowed read-only; use spr_array_borrow_writable");
    return setup->engine ? spri_engine_precondition(setup->engine, spri_vector_of(r),
                                                    spri_vector_of(z), error)
                         : SPR_OK;
}

spr_status spr_solver_assemble(spr_solver *solver, const spr_assembly *assembly,
                               const spr_array *values, const spr_policy *policy,
                               spr_error *error) {
    SPRI_REQUIRE(solver, error);
    spr_matrix *matrix;
    SPRI_TRY(spr_assemble(assembly, values, &matrix, error));
    const spr_status status = spr_solver_update(solver, matrix, policy, error);
    spr_matrix_free(matrix);
    return status;
}
