#include "solve/driver/orderings.h"

#include "solve/driver/catalogue.h"
#include "solve/driver/cost.h"

/* On a GPU the lower figure keeps auto from partitioning a symmetric matrix, which takes longer
 * than it saves in one solve. */
enum { EXPECTED_PRODUCTS = 1000, EXPECTED_GPU_PRODUCTS = 500, MULTIGRID_PRODUCTS = 150 };

/* From this size on, dissecting a mesh takes no longer than minimum degree and the factorisation
 * that it saves, so minimum degree is not tried. A grid in the plane has just under 5 entries a
 * row. */
enum { LARGE_MESH_ROWS = 100000, MESH_ENTRIES_A_ROW = 4 };

/* The share of entries with a mirror image from which A + A^T stands for A. */
static const double NEARLY_SYMMETRIC = 0.5;

/* A row of this many times the root of the size is dense, as AMD and COLAMD count. */
static const double DENSE_ROW = 10;

void spri_free_orderings(spri_orderings *orderings) {
    spr_ordering_free(orderings->tridiagonal.ordering);
    spr_ordering_free(orderings->for_products.ordering);
    spr_ordering_free(orderings->for_fill.ordering);
}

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

/* Free `*rcm` even if this fails. */
static spr_status band_under_rcm(const spr_matrix *a, spr_ordering **rcm, spr_features *features,
                                 spr_error *error) {
    SPRI_TRY(spr_reorder(a, "rcm", NULL, NULL, rcm, error));
    return feature_under(a, *rcm, SPR_FEATURE_BAND, features, error);
}

/* A path has as many levels as vertices, which the CPU's RCM takes far better than the GPU's. */
spr_status spri_seek_tridiagonal(spri_problem *problem, const spr_policy *policy,
                                 spri_orderings *orderings, spr_error *error) {
    if (problem->survey.bandwidth <= 1)
        orderings->tridiagonal.method = "none";
    if (problem->survey.bandwidth <= 1 || problem->survey.most_off_diagonal > 2 ||
        orderings->has_sought_tridiagonal)
        return SPR_OK;
    const spri_system *system;
    if (spri_host_system(problem, policy, &system, NULL) != SPR_OK)
        system = &problem->home;
    spr_ordering *rcm;
    spr_features features = SPR_FEATURES_INIT;
    const spr_status status = band_under_rcm(system->a, &rcm, &features, error);
    orderings->has_sought_tridiagonal = status == SPR_OK;
    if (status == SPR_OK && features.bandwidth <= 1)
        orderings->tridiagonal = (spri_named_ordering){rcm, .method = "rcm"};
    else
        spr_ordering_free(rcm);
    return status;
}

spr_status spri_measure_front(const spri_problem *problem, spri_orderings *orderings,
                              spr_error *error) {
    if (orderings->front_width > 0)
        return SPR_OK;
    spr_ordering *rcm;
    spr_features features = SPR_FEATURES_INIT;
    const spr_status status = band_under_rcm(problem->home.a, &rcm, &features, error);
    spr_ordering_free(rcm);
    if (status == SPR_OK)
        orderings->front_width = 1 + (double)features.profile / (double)problem->home.view.rows;
    return status;
}

/* The caller's ordering, or else that of `method`, or if that is NULL the best for products. */
static spr_status find(const spri_problem *problem, const spri_system *system, const char *method,
                       const spr_policy *policy, spri_named_ordering *found, spr_error *error) {
    if (problem->given) {
        SPRI_TRY(spr_ordering_copy(problem->given, system->context, &found->ordering, error));
        found->method = "given";
        return SPR_OK;
    }
    /* The system's context comes first, and the host only if the caller allows it. */
    spr_context *const contexts[] = {system->context, spri_allowed_host(problem, policy)};
    spr_policy here = SPR_POLICY_INIT;
    here.contexts = contexts;
    here.context_count = contexts[1] ? 2 : 1;
    here.progress = policy->progress;
    here.progress_user = policy->progress_user;
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    products.calls = problem->calls                  ? problem->calls
                     : problem->expects_multigrid    ? MULTIGRID_PRODUCTS
                     : spri_is_host(system->context) ? EXPECTED_PRODUCTS
                                                     : EXPECTED_GPU_PRODUCTS;
    spr_choice choice = SPR_CHOICE_INIT;
    spr_reorder_options options = problem->reorder;
    options.products = &products;
    options.choice = &choice;
    SPRI_TRY(
        spr_reorder(system->a, method ? method : "auto", &options, &here, &found->ordering, error));
    found->method = choice.method;
    return SPR_OK;
}

static bool has_dense_row(const spri_problem *problem) {
    return (double)problem->survey.most_off_diagonal >
           DENSE_ROW * sqrt((double)problem->home.view.rows);
}

/* An ordering of A + A^T bounds the fill only while the pivots stay on the diagonal. With a dense
 * row the other bound, that of A^T A, is worthless. */
static spr_status suits_diagonal_pivots(const spri_problem *problem, const spri_system *system,
                                        bool *suits, spr_error *error) {
    const spri_survey *survey = &problem->survey;
    *suits = survey->may_be_definite || (survey->has_good_pivots && has_dense_row(problem));
    if (*suits || !survey->has_good_pivots)
        return SPR_OK;
    spr_features features = SPR_FEATURES_INIT;
    SPRI_TRY(spr_matrix_analyze(system->a, SPR_FEATURE_SYMMETRY, NULL, &features, error));
    *suits = features.pattern_symmetry >= NEARLY_SYMMETRIC;
    return SPR_OK;
}

static spr_status count_fill(const spri_system *system, const spr_ordering *ordering, int64_t *fill,
                             spr_error *error) {
    spr_features features = SPR_FEATURES_INIT;
    SPRI_TRY(feature_under(system->a, ordering, SPR_FEATURE_FILL, &features, error));
    *fill = features.fill;
    return SPR_OK;
}

/* A program may have taken the name of ours for a method of its own. */
static const char *dissection(void) {
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    spr_method_describe("nd", &facts, NULL);
    return facts.is_own ? "metis-nd" : "nd";
}

static bool is_large_mesh(const spri_problem *problem) {
    const spr_matrix_view *a = &problem->home.view;
    return a->rows >= LARGE_MESH_ROWS && a->nnz / a->rows >= MESH_ENTRIES_A_ROW &&
           a->nnz < INT32_MAX / 2 &&
           problem->survey.most_off_diagonal < SPRI_HUB_ENTRIES * (a->nnz / a->rows);
}

/* The caller's choice, or else a minimum degree, or on a large mesh nested dissection. */
static spr_status start_for_fill(const spri_problem *problem, const spri_system *system,
                                 const spr_policy *policy, spri_named_ordering *found,
                                 spr_error *error) {
    const char *asked = problem->options.method;
    if (found->method)
        return SPR_OK;
    if (problem->given || asked) {
        found->pivots_on_diagonal = !asked || strcmp(asked, "colamd") != 0;
        return find(problem, system, asked, policy, found, error);
    }
    if (problem->options.kind != SPR_SOLVER_QR)
        SPRI_TRY(suits_diagonal_pivots(problem, system, &found->pivots_on_diagonal, error));
    const bool dissects = is_large_mesh(problem) && strcmp(dissection(), "nd") == 0;
    return find(problem, system,
                !found->pivots_on_diagonal ? "colamd"
                : dissects                 ? "nd"
                                           : "amd",
                policy, found, error);
}

spr_status spri_measure_fill(spri_problem *problem, const spr_policy *policy,
                             spri_orderings *orderings, spr_error *error) {
    const spri_system *system;
    if (orderings->fill > 0)
        return SPR_OK;
    SPRI_TRY(spri_host_system(problem, policy, &system, error));
    SPRI_TRY(start_for_fill(problem, system, policy, &orderings->for_fill, error));
    return count_fill(system, orderings->for_fill.ordering, &orderings->fill, error);
}

/* Nested dissection takes over if it is worth finding, and fills less. */
static spr_status order_for_fill(const spri_problem *problem, const spri_system *system,
                                 const spr_policy *policy, spri_orderings *orderings,
                                 spr_error *error) {
    spri_named_ordering *best = &orderings->for_fill;
    SPRI_TRY(start_for_fill(problem, system, policy, best, error));
    if (problem->given || problem->options.method || !best->pivots_on_diagonal ||
        orderings->has_weighed_dissection || strcmp(best->method, "nd") == 0)
        return SPR_OK;
    if (orderings->fill == 0)
        SPRI_TRY(count_fill(system, best->ordering, &orderings->fill, error));
    orderings->has_weighed_dissection = true;
    if (!spri_dissection_repays(&system->view, orderings->fill))
        return SPR_OK;
    spri_named_ordering other = {.pivots_on_diagonal = true};
    int64_t fill = INT64_MAX;
    spr_status status = find(problem, system, dissection(), policy, &other, error);
    if (status == SPR_OK)
        status = count_fill(system, other.ordering, &fill, error);
    spr_ordering_free(fill < orderings->fill ? best->ordering : other.ordering);
    if (fill < orderings->fill)
        *best = other;
    return status == SPR_ERROR_UNSUPPORTED || status == SPR_ERROR_RANGE ? SPR_OK : status;
}

static spr_status check_sides_alike(spr_solver_kind kind, const spri_system *system,
                                    const spr_ordering *ordering, spr_error *error) {
    bool alike;
    SPRI_TRY(spri_are_equal(system, system->view.rows,
                            spri_map_in(ordering, SPR_ROWS, SPR_OLD_OF_NEW),
                            spri_map_in(ordering, SPR_COLUMNS, SPR_OLD_OF_NEW), &alike, error));
    if (!alike)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s needs one permutation for both rows and columns",
                         spr_solver_name(kind));
    return SPR_OK;
}

spr_status spri_order_for(spr_solver_kind kind, const spri_problem *problem,
                          const spri_system *system, const spr_policy *policy,
                          spri_orderings *orderings, spri_named_ordering *chosen,
                          spr_error *error) {
    spri_named_ordering *kept = spr_solver_is_iterative(kind)    ? &orderings->for_products
                                : kind == SPR_SOLVER_TRIDIAGONAL ? &orderings->tridiagonal
                                                                 : &orderings->for_fill;
    if (!kept->method && kept == &orderings->for_products)
        SPRI_TRY(find(problem, system, problem->options.method, policy, kept, error));
    if (kept == &orderings->for_fill && spri_has_direct_solvers)
        SPRI_TRY(order_for_fill(problem, system, policy, orderings, error));
    *chosen = (spri_named_ordering){NULL, kept->method, kept->pivots_on_diagonal, false};
    if (kind == SPR_SOLVER_LU && kept->pivots_on_diagonal && has_dense_row(problem)) {
        if (orderings->fill == 0)
            SPRI_TRY(count_fill(system, kept->ordering, &orderings->fill, error));
        chosen->is_thin =
            spri_factor_is_thin(&system->view, orderings->fill, problem->survey.most_off_diagonal);
    }
    if (!kept->ordering || !kept->method || strcmp(kept->method, "none") == 0)
        return SPR_OK;
    SPRI_TRY(spr_ordering_copy(kept->ordering, system->context, &chosen->ordering, error));
    return spri_facts_of(kind)->permutes_sides_apart
               ? SPR_OK
               : check_sides_alike(kind, system, chosen->ordering, error);
}
