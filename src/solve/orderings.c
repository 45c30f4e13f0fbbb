/* The ordering that each kind of solver gets. */
#include "solve/solver.h"

/* Nested dissection takes longer to find than amd, and repays that only on factors this large. */
enum { DISSECTION_FILL = 10000000, EXPECTED_PRODUCTS = 1000 };

static spr_status feature_under(const spr_matrix *a, const spr_ordering *ordering, uint64_t wanted,
                                spr_features *features, spr_error *error) {
    spr_matrix *pattern = NULL;
    spr_matrix *permuted = NULL;
    spr_status status = spr_matrix_cast(a, SPR_PATTERN, SPR_WIDTHS_AUTO, &pattern, error);
    if (status == SPR_OK)
        status = spr_matrix_permute(pattern, ordering, SPR_BOTH_SIDES, NULL, &permuted, error);
    if (status == SPR_OK)
        status = spr_matrix_analyze(permuted, wanted, NULL, features, error);
    spr_matrix_free(permuted);
    spr_matrix_free(pattern);
    return status;
}

/* A path has as many levels as vertices, which the CPU's RCM takes far better than the GPU's. */
spr_status spri_find_straightening(spr_solver *solver, const spr_policy *policy, spr_error *error) {
    if (solver->survey.bandwidth <= 1)
        solver->straightening.method = "none";
    if (solver->survey.bandwidth <= 1 || solver->survey.most_off_diagonal > 2)
        return SPR_OK;
    const spri_workplace *place;
    spr_ordering *rcm;
    if (spri_host_workplace(solver, policy, &place, NULL) != SPR_OK)
        place = &solver->home;
    SPRI_TRY(spr_reorder(place->a, "rcm", NULL, NULL, &rcm, error));
    spr_features features = SPR_FEATURES_INIT;
    const spr_status status = feature_under(place->a, rcm, SPR_FEATURE_BAND, &features, error);
    if (status == SPR_OK && features.bandwidth <= 1)
        solver->straightening = (spri_named_ordering){rcm, "rcm"};
    else
        spr_ordering_free(rcm);
    return status;
}

/* The caller's ordering, or else that of `method`, or if that is NULL the best for products. */
static spr_status find(const spr_solver *solver, const spri_workplace *place, const char *method,
                       const spr_policy *policy, spri_named_ordering *found, spr_error *error) {
    if (solver->given) {
        found->method = "given";
        return spr_ordering_copy(solver->given, place->context, &found->ordering, error);
    }
    spr_policy here = SPR_POLICY_INIT;
    here.progress = policy->progress;
    here.progress_user = policy->progress_user;
    found->method = method;
    if (method)
        return spr_reorder(place->a, method, &solver->reorder, &here, &found->ordering, error);
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    products.calls = solver->reorder.auto_calls ? solver->reorder.auto_calls : EXPECTED_PRODUCTS;
    spr_choice choice = SPR_CHOICE_INIT;
    const spr_status status = spr_choose_ordering(place->a, SPR_PERMUTED_ORDER, &products, &here,
                                                  &found->ordering, &choice, error);
    found->method = choice.method;
    return status;
}

/* Keeps the ordering by `method` if it fills less than `*fill`. */
static spr_status try_for_fill(spr_solver *solver, const spri_workplace *place, const char *method,
                               const spr_policy *policy, int64_t *fill, spr_error *error) {
    spri_named_ordering found = {0};
    spr_features features = SPR_FEATURES_INIT;
    spr_status status = find(solver, place, method, policy, &found, error);
    if (status == SPR_OK)
        status = feature_under(place->a, found.ordering, SPR_FEATURE_FILL, &features, error);
    if (status == SPR_OK && features.fill < *fill) {
        const spri_named_ordering worse = solver->for_fill;
        solver->for_fill = found;
        found = worse;
        *fill = features.fill;
    }
    spr_ordering_free(found.ordering);
    return status;
}

spr_status spri_order_for_fill(spr_solver *solver, const spr_policy *policy, int64_t *fill,
                               spr_error *error) {
    const spri_workplace *place;
    SPRI_TRY(spri_host_workplace(solver, policy, &place, error));
    const char *asked = solver->options.method;
    const bool is_free = !solver->given && !asked;
    const spri_survey *found = &solver->survey;
    spr_features features = SPR_FEATURES_INIT;
    if (!found->may_be_definite && found->has_good_pivots)
        SPRI_TRY(spr_matrix_analyze(place->a, SPR_FEATURE_SYMMETRY, NULL, &features, error));
    /* An ordering of A + A^T bounds the fill only while the pivots stay on the diagonal. */
    const bool suits_diagonal = solver->options.kind != SPR_SOLVER_QR &&
                                (found->may_be_definite || features.pattern_symmetry >= 0.5);
    solver->pivots_on_diagonal = is_free ? suits_diagonal : !asked || strcmp(asked, "colamd") != 0;
    *fill = INT64_MAX;
    SPRI_TRY(try_for_fill(solver, place,
                          !is_free && asked            ? asked
                          : solver->pivots_on_diagonal ? "amd"
                                                       : "colamd",
                          policy, fill, error));
    if (!is_free || !solver->pivots_on_diagonal || *fill < DISSECTION_FILL)
        return SPR_OK;
    const spr_status status = try_for_fill(solver, place, "metis-nd", policy, fill, error);
    return status == SPR_ERROR_UNSUPPORTED || status == SPR_ERROR_RANGE ? SPR_OK : status;
}

spr_status spri_order_for(spr_solver *solver, spr_solver_kind kind, const spri_workplace *place,
                          const spr_policy *policy, spr_error *error) {
    spr_ordering_free(solver->in_use.ordering);
    solver->in_use = (spri_named_ordering){0};
    int64_t fill;
    if (spri_is_iterative(kind))
        SPRI_TRY(find(solver, place, solver->options.method, policy, &solver->in_use, error));
    else if (kind != SPR_SOLVER_TRIDIAGONAL && !solver->for_fill.method && spri_has_direct_solvers)
        SPRI_TRY(spri_order_for_fill(solver, policy, &fill, error));
    const spri_named_ordering *kept =
        kind == SPR_SOLVER_TRIDIAGONAL ? &solver->straightening : &solver->for_fill;
    if (!spri_is_iterative(kind)) {
        solver->in_use.method = kept->method;
        if (kept->ordering)
            SPRI_TRY(
                spr_ordering_copy(kept->ordering, place->context, &solver->in_use.ordering, error));
    }
    if (!solver->in_use.ordering || kind == SPR_SOLVER_LU || kind == SPR_SOLVER_QR)
        return SPR_OK;
    const spr_ordering_view maps = spr_ordering_get_view(solver->in_use.ordering, SPR_OLD_OF_NEW);
    if (maps.row_map != maps.col_map)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s needs one permutation for both rows and columns",
                         spr_solver_name(kind));
    return SPR_OK;
}
