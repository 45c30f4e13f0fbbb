#include "solve/driver/options.h"

#include "core/sized.h"

#include <math.h>

/* Past this, gmres's small matrix alone would take gigabytes. */
enum { LONGEST_RESTART = 10000 };

static spr_status check_numbers(const spr_solve_options *options, spr_error *error) {
    if (!(options->tolerance >= 0 && options->tolerance < 1))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the tolerance must be at least 0 and under 1, not %g",
                         options->tolerance);
    if (options->max_iterations < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the most iterations cannot be %" PRId64,
                         options->max_iterations);
    if (isnan(options->rank_tolerance))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the rank tolerance is NaN");
    if (options->restart < 0 || options->restart > LONGEST_RESTART)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the restart must be from 0 to %d, not %d",
                         LONGEST_RESTART, options->restart);
    if (options->right_hand_sides < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a solver cannot expect %" PRId64 " right-hand sides",
                         options->right_hand_sides);
    if (options->storage != SPR_TYPE_AUTO && options->storage != SPR_F32)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a solver stores its values as they are or in f32, not in %s",
                         spr_type_name(options->storage));
    return SPR_OK;
}

static spr_status resolve_preconditioner(spr_solve_options *options, spr_error *error) {
    const bool has_own = options->precondition || options->approximate_inverse;
    if (!spr_preconditioner_name(options->preconditioner))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a preconditioner",
                         (int)options->preconditioner);
    if (options->precondition && options->approximate_inverse)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "give a preconditioner as a function or as a matrix, not as both");
    const bool has_hints = options->coordinates || options->near_null;
    if (has_hints && options->preconditioner == SPR_PRECONDITIONER_AUTO && !has_own)
        options->preconditioner = SPR_PRECONDITIONER_AMG;
    if (has_hints && options->preconditioner != SPR_PRECONDITIONER_AMG)
        return SPRI_FAIL(
            error, SPR_ERROR_ARGUMENT,
            SPRI_OPTION("coordinates") " and " SPRI_OPTION("near_null") " are for amg alone");
    if (has_own && options->preconditioner == SPR_PRECONDITIONER_AUTO)
        options->preconditioner = SPR_PRECONDITIONER_OWN;
    if (has_own && options->preconditioner != SPR_PRECONDITIONER_OWN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a preconditioner of your own cannot go with %s",
                         spr_preconditioner_name(options->preconditioner));
    if (!has_own && options->preconditioner == SPR_PRECONDITIONER_OWN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a preconditioner of your own needs `precondition` or "
                         "`approximate_inverse`");
    return SPR_OK;
}

spr_status spri_read_solve_options(const spr_solve_options *given, spr_solve_options *options,
                                   spr_error *error) {
    *options = (spr_solve_options)SPR_SOLVE_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(options, given, "spr_solve_options", error));
    const char *name = spr_solver_name(options->kind);
    if (!name)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a kind of solver",
                         (int)options->kind);
    SPRI_TRY(check_numbers(options, error));
    SPRI_TRY(resolve_preconditioner(options, error));
    const bool is_direct =
        options->kind != SPR_SOLVER_AUTO && !spr_solver_is_iterative(options->kind);
    if (is_direct && options->storage == SPR_F32)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "only an iterative solver can store its values in f32, and %s is direct",
                         name);
    if (is_direct && options->preconditioner > SPR_PRECONDITIONER_NONE)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "only an iterative solver takes a preconditioner, and %s is direct", name);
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
