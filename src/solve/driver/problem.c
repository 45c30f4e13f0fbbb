#include "solve/driver/problem.h"

#include "core/sized.h"
#include "solve/driver/hints.h"
#include "solve/driver/options.h"

#include <float.h>

/* The relative difference from its mirror image that rounding may leave in an entry. An entry of
 * P^T A P sums hundreds of terms, some of which cancel. */
static const double DOUBLE_ASYMMETRY = 1e-12, SINGLE_ASYMMETRY = 1e-5;
enum { ROUNDINGS_IN_A_SUM = 8 };
enum { SINGLE_ROUNDINGS_IN_A_SUM = 2 }; /* more would swallow shifts that are meant */

/* The share of rows whose diagonal must be large for LU to keep its pivots there. */
static const double MOST_ROWS = 0.8;

double spri_rounding_in_a_sum(spr_type type) {
    return spri_is_single(type) ? SINGLE_ROUNDINGS_IN_A_SUM * FLT_EPSILON
                                : ROUNDINGS_IN_A_SUM * DBL_EPSILON;
}

static spr_status take_survey(const spri_system *system, spr_matrix_view a, spri_survey *survey,
                              spr_error *error) {
    const bool single = spri_is_single(a.type);
    const spri_survey_args args = {a, single ? SINGLE_ASYMMETRY : DOUBLE_ASYMMETRY,
                                   spri_rounding_in_a_sum(a.type)};
    spri_totals totals;
    SPRI_TRY(spri_survey_rows(system->context, a.rows, args, &totals, error));
    if (spri_first(&totals, SPRI_SURVEY_NOT_FINITE) >= 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the matrix holds NaN or an infinity in row %" PRId64 ", counting from 0",
                         spri_first(&totals, SPRI_SURVEY_NOT_FINITE));
    *survey = (spri_survey){
        .norm_exponent = spri_highest_exponent(&totals, SPRI_SURVEY_NORM),
        .unsymmetric_row = spri_first(&totals, SPRI_SURVEY_UNSYMMETRIC),
        .not_positive_row = spri_first(&totals, SPRI_SURVEY_NOT_POSITIVE),
        .zero_row = spri_first(&totals, SPRI_SURVEY_ALL_ZERO),
        .has_lower = spri_first(&totals, SPRI_SURVEY_BELOW_DIAGONAL) >= 0,
        .has_upper = spri_first(&totals, SPRI_SURVEY_ABOVE_DIAGONAL) >= 0,
        .has_good_pivots = totals.sums[SPRI_SURVEY_GOOD_PIVOTS] >= MOST_ROWS * (double)a.rows,
        .rows_sum_to_zero = a.rows > 0 && spri_first(&totals, SPRI_SURVEY_NONZERO_SUM) < 0,
        .dominance = totals.maxima[SPRI_SURVEY_DOMINANCE],
        .least_row_sum = 1 - totals.maxima[SPRI_SURVEY_CANCELLATION],
        .balanced_share = totals.sums[SPRI_SURVEY_BALANCED] / (double)spri_max(a.rows, 1),
        .squared_degrees = totals.sums[SPRI_SURVEY_SQUARED_DEGREES],
        .bandwidth = (int64_t)totals.maxima[SPRI_SURVEY_BANDWIDTH],
        .most_off_diagonal = (int64_t)totals.maxima[SPRI_SURVEY_OFF_DIAGONAL]};
    survey->contrast_exponent =
        survey->norm_exponent + spri_highest_exponent(&totals, SPRI_SURVEY_LEAST_NORM);
    survey->may_be_definite = survey->unsymmetric_row < 0 && survey->not_positive_row < 0;
    return SPR_OK;
}

static spr_status keep_inverse(spri_problem *problem, const spr_policy *policy, spr_error *error) {
    const spr_matrix_view a = problem->home.view;
    const spr_matrix_view m = spr_matrix_get_view(problem->options.approximate_inverse);
    if (m.rows != a.cols || m.cols != a.rows)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the approximate inverse is %" PRId64 " x %" PRId64
                         ", but the matrix is %" PRId64 " x %" PRId64,
                         m.rows, m.cols, a.rows, a.cols);
    if (spri_is_complex(m.type) && !spri_is_complex(a.type))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the approximate inverse is complex, but the matrix is real");
    SPRI_TRY(spr_matrix_convert(problem->options.approximate_inverse, SPR_CSR,
                                problem->home.context, policy, &problem->inverse, error));
    problem->options.approximate_inverse = problem->inverse;
    return SPR_OK;
}

static spr_status keep_ordering(spri_problem *problem, spr_error *error) {
    const spr_matrix_view a = problem->home.view;
    const spr_ordering *given = problem->options.ordering;
    const spr_ordering_view maps = spr_ordering_get_view(given, SPR_OLD_OF_NEW);
    if (maps.rows != a.rows || maps.cols != a.cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the ordering is for %" PRId64 " x %" PRId64 ", but the matrix is %" PRId64
                         " x %" PRId64,
                         maps.rows, maps.cols, a.rows, a.cols);
    SPRI_TRY(spr_ordering_copy(given, spr_ordering_context(given), &problem->given, error));
    problem->options.ordering = problem->given;
    return SPR_OK;
}

spr_status spri_problem_open(const spr_matrix *matrix, const spr_solve_options *options,
                             const spr_policy *policy, spri_problem *problem, spr_error *error) {
    SPRI_TRY(spri_read_solve_options(options, &problem->options, error));
    problem->reorder = (spr_reorder_options)SPR_REORDER_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(&problem->reorder, problem->options.reorder, "spr_reorder_options",
                               error));
    problem->options.reorder = &problem->reorder;
    problem->calls = problem->reorder.products ? problem->reorder.products->calls : 0;
    problem->reorder.products = NULL;
    problem->reorder.choice = NULL;
    SPRI_TRY(spri_system_open(
        matrix, policy->context_count > 0 ? policy->contexts[0] : spr_matrix_context(matrix),
        policy, &problem->home, error));
    if (problem->options.ordering)
        SPRI_TRY(keep_ordering(problem, error));
    if (problem->options.approximate_inverse)
        SPRI_TRY(keep_inverse(problem, policy, error));
    SPRI_TRY(spri_keep_hints(problem, error));
    return take_survey(&problem->home, problem->home.view, &problem->survey, error);
}

void spri_problem_close(spri_problem *problem) {
    spr_array_free(problem->near_null);
    spr_array_free(problem->coordinates);
    spr_matrix_free(problem->inverse);
    spr_ordering_free(problem->given);
    spri_system_close(&problem->host);
    spri_system_close(&problem->home);
}

spr_context *spri_allowed_host(const spri_problem *problem, const spr_policy *policy) {
    for (int i = 0; i < policy->context_count; i++)
        if (!policy->contexts[i] || policy->contexts[i] == spr_context_host(policy->contexts[i]))
            return spr_context_host(policy->contexts[i]);
    return policy->context_count > 0 ? NULL : spr_context_host(problem->home.context);
}

spr_status spri_host_system(spri_problem *problem, const spr_policy *policy,
                            const spri_system **system, spr_error *error) {
    *system = !spri_is_host(problem->home.context) ? &problem->host : &problem->home;
    if ((*system)->a)
        return SPR_OK;
    spr_context *host = spri_allowed_host(problem, policy);
    if (!host)
        return SPRI_FAIL(error, SPR_ERROR_NO_ROUTE,
                         "this solver runs only on a CPU, and the policy allows none");
    const spr_status status =
        spri_system_open(problem->home.a, host, policy, &problem->host, error);
    if (status != SPR_OK)
        spri_system_close(&problem->host);
    return status;
}

static spr_status check_fit(const spri_system *system, spr_matrix_view next, spr_error *error) {
    const spr_matrix_view *a = &system->view;
    if (next.rows != a->rows || next.cols != a->cols || next.nnz != a->nnz)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the solver's matrix is %" PRId64 " x %" PRId64 " with %" PRId64
                         " entries, but the new one is %" PRId64 " x %" PRId64 " with %" PRId64,
                         a->rows, a->cols, a->nnz, next.rows, next.cols, next.nnz);
    if (spri_is_complex(next.type) != spri_is_complex(a->type) ||
        spri_is_single(next.type) != spri_is_single(a->type))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the solver's matrix is %s, but the new one is %s; cast it, or make a new "
                         "solver",
                         spr_type_name(a->type), spr_type_name(next.type));
    bool same_rows, same_columns;
    SPRI_TRY(spri_are_equal(system, a->rows + 1, spri_offsets_in(a), spri_offsets_in(&next),
                            &same_rows, error));
    SPRI_TRY(spri_are_equal(system, a->nnz, spri_columns_in(a), spri_columns_in(&next),
                            &same_columns, error));
    if (!same_rows || !same_columns)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the new matrix has its entries in other places; it needs a new solver");
    return SPR_OK;
}

spr_status spri_prepare_values(const spri_problem *problem, const spr_matrix *matrix,
                               const spr_policy *policy, spri_values *values, spr_error *error) {
    *values = (spri_values){0};
    SPRI_TRY(
        spr_matrix_convert(matrix, SPR_CSR, problem->home.context, policy, &values->home, error));
    const spr_matrix_view next = spr_matrix_get_view(values->home);
    SPRI_TRY(check_fit(&problem->home, next, error));
    SPRI_TRY(take_survey(&problem->home, next, &values->survey, error));
    return problem->host.a ? spr_matrix_convert(matrix, SPR_CSR, problem->host.context, policy,
                                                &values->host, error)
                           : SPR_OK;
}

static void swap_matrix(spri_system *system, spr_matrix **matrix) {
    spr_matrix *held = system->a;
    system->a = *matrix;
    system->context = spr_matrix_context(system->a);
    system->view = spr_matrix_get_view(system->a);
    *matrix = held;
}

void spri_swap_values(spri_problem *problem, spri_values *values) {
    const spri_survey held = problem->survey;
    problem->survey = values->survey;
    values->survey = held;
    swap_matrix(&problem->home, &values->home);
    if (values->host)
        swap_matrix(&problem->host, &values->host);
    else
        spri_system_close(&problem->host);
}

void spri_free_values(spri_values *values) {
    spr_matrix_free(values->host);
    spr_matrix_free(values->home);
}
