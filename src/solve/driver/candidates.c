#include "solve/driver/candidates.h"

#include "solve/driver/catalogue.h"
#include "solve/driver/cost.h"
#include "solve/driver/hints.h"
#include "solve/driver/sentences.h"

/* Below the first size, even a dense factor is quick. From the second, a GPU iterates in less time
 * than the host takes to substitute, however many the right-hand sides. */
enum { SMALL_ROWS = 7000, GPU_ROWS = 50000 };

/* FSAI cuts the iterations two- or threefold, for two more products of half A's entries. That pays
 * where vector work is not most of an iteration, and where the iterations are many: rows that are
 * far from summing to zero, as a mass matrix's are, need too few to repay its set-up. */
enum { FSAI_ENTRIES_A_ROW = 10 };
static const double EASY_ROW_SUM = 0.02;

/* Multigrid suits diffusion and elasticity, most of whose rows sum to nothing. On a smaller mesh,
 * its launches or a factorisation decide the time. Up to so many right-hand sides, it is quicker
 * than factorising.
 */
static const double FEWEST_BALANCED = 0.5;
enum { MULTIGRID_ROWS = 50000, MULTIGRID_GPU_ROWS = 150000, MULTIGRID_COLUMNS = 8 };

static void add(spri_candidates *candidates, spri_candidate candidate) {
    candidates->list[candidates->count++] = candidate;
}

static void add_direct(spri_candidates *candidates, spr_solver_kind kind, bool on_host) {
    add(candidates, (spri_candidate){kind, SPR_PRECONDITIONER_NONE, on_host, false});
}

static void add_iterative(const spri_problem *problem, spri_candidates *candidates,
                          spr_solver_kind kind) {
    const spr_matrix_view *a = &problem->home.view;
    spri_candidate candidate = {kind, .preconditioner = problem->options.preconditioner};
    if (candidate.preconditioner == SPR_PRECONDITIONER_AUTO) {
        if (candidates->tries_multigrid && candidates->count == 0)
            add(candidates, (spri_candidate){kind, .preconditioner = SPR_PRECONDITIONER_AMG});
        if (a->nnz / FSAI_ENTRIES_A_ROW >= a->rows && problem->survey.least_row_sum < EASY_ROW_SUM)
            add(candidates, (spri_candidate){kind, .preconditioner = SPR_PRECONDITIONER_FSAI});
        candidate.preconditioner = SPR_PRECONDITIONER_JACOBI;
    }
    add(candidates, candidate);
}

/* BiCGSTAB is the quicker where the diagonal carries the matrix, and erratic where it does not. */
static void add_iterations(const spri_problem *problem, spri_candidates *candidates) {
    const spri_survey *survey = &problem->survey;
    if (survey->unsymmetric_row >= 0) {
        const bool is_tame = survey->has_good_pivots;
        add_iterative(problem, candidates, is_tame ? SPR_SOLVER_BICGSTAB : SPR_SOLVER_GMRES);
        add_iterative(problem, candidates, is_tame ? SPR_SOLVER_GMRES : SPR_SOLVER_BICGSTAB);
        return;
    }
    if (survey->may_be_definite)
        add_iterative(problem, candidates, SPR_SOLVER_CG);
    add_iterative(problem, candidates, SPR_SOLVER_MINRES);
    if (problem->options.preconditioner == SPR_PRECONDITIONER_OWN) /* it need not be definite */
        add_iterative(problem, candidates, SPR_SOLVER_GMRES);
}

/* cuSPARSE needs three rows, and its pivoting stays within partitions, so LAPACK stands behind it.
 */
static void add_tridiagonal(const spri_problem *problem, spri_candidates *candidates) {
    if (problem->given || problem->options.method)
        SPRI_ADD_SENTENCE(candidates->account, "The tridiagonal solver finds its own order, "
                                               "whichever ordering was asked for.");
    if (!spri_is_host(problem->home.context) && problem->home.view.rows >= 3)
        add_direct(candidates, SPR_SOLVER_TRIDIAGONAL, false);
    add_direct(candidates, SPR_SOLVER_TRIDIAGONAL, true);
}

/* QR can cost many times LU, so a larger matrix first iterates, unless that has been tried. */
static void add_for_singular(const spri_problem *problem, const spr_policy *policy,
                             spri_candidates *candidates, bool may_iterate) {
    const int first = candidates->count;
    const bool has_qr = spri_has_direct_solvers && spri_allowed_host(problem, policy);
    if (may_iterate && (!has_qr || problem->home.view.rows >= SMALL_ROWS))
        add_iterations(problem, candidates);
    if (has_qr)
        add_direct(candidates, SPR_SOLVER_QR, true);
    for (int i = first; i < candidates->count; i++)
        candidates->list[i].is_for_singular = true;
}

/* A node with more unknowns than displacements is a shell's, which constants do not serve. The
 * bandwidth gives a grid's length; a GPU takes any other mesh to be long, as its RCM would cost too
 * much. */
static spr_status weigh_multigrid(spri_problem *problem, spri_orderings *orderings, bool *pays,
                                  spr_error *error) {
    enum { NARROW_BAND = 16 /* times in the rows */, MOST_DISPLACEMENTS = 3 };
    const spri_survey *survey = &problem->survey;
    const spr_matrix_view a = problem->home.view;
    const bool on_host = spri_is_host(problem->home.context);
    if (problem->options.preconditioner != SPR_PRECONDITIONER_AUTO ||
        a.rows < (on_host ? MULTIGRID_ROWS : MULTIGRID_GPU_ROWS) ||
        survey->balanced_share < FEWEST_BALANCED || !survey->has_good_pivots ||
        (survey->unsymmetric_row < 0 && !survey->may_be_definite) ||
        survey->most_off_diagonal <= 2 ||
        survey->most_off_diagonal > SPRI_HUB_ENTRIES * a.nnz / a.rows)
        return SPR_OK;
    SPRI_TRY(spri_settle_node_rows(problem, error));
    if (problem->node_rows > MOST_DISPLACEMENTS)
        return SPR_OK;
    const bool is_banded = NARROW_BAND * survey->bandwidth < a.rows;
    if (on_host && !is_banded)
        SPRI_TRY(spri_measure_front(problem, orderings, error));
    /* A front is on average two thirds as wide as the band. */
    const double width = is_banded ? 2 * (double)survey->bandwidth / 3
                         : on_host ? orderings->front_width
                                   : 1;
    *pays = spri_multigrid_pays(problem, (double)a.rows / width);
    return SPR_OK;
}

static spr_status check_demand(const spri_problem *problem, spr_solver_kind kind,
                               spr_error *error) {
    const spri_survey *survey = &problem->survey;
    const spri_demand demand = spri_facts_of(kind)->demand;
    const spr_status status =
        demand == SPRI_DEFINITE ? SPR_ERROR_NOT_POSITIVE_DEFINITE : SPR_ERROR_MISMATCH;
    const char *lacking = demand == SPRI_DEFINITE ? "positive definite" : "symmetric or Hermitian";
    if (demand >= SPRI_HERMITIAN && survey->unsymmetric_row >= 0 &&
        survey->has_lower != survey->has_upper)
        return SPRI_FAIL(
            error, status,
            "the matrix is not %s: row %" PRId64
            ", counting from 0, differs from its column, as only one triangle is stored, the %s; "
            "to mirror it, read the matrix with " SPRI_SET("symmetry", "%s"),
            lacking, survey->unsymmetric_row, survey->has_lower ? "lower" : "upper",
            problem->home.type == SPR_F64 ? "symmetric" : "hermitian");
    if (demand >= SPRI_HERMITIAN && survey->unsymmetric_row >= 0)
        return SPRI_FAIL(error, status,
                         "the matrix is not %s: row %" PRId64
                         ", counting from 0, differs from its column; use %s",
                         lacking, survey->unsymmetric_row,
                         spr_solver_is_iterative(kind) ? "bicgstab or gmres" : "lu");
    if (demand == SPRI_DEFINITE && survey->not_positive_row >= 0)
        return SPRI_FAIL(error, status,
                         "the matrix is not positive definite: the diagonal of row %" PRId64
                         ", counting from 0, is not positive; use %s",
                         survey->not_positive_row, spr_solver_is_iterative(kind) ? "minres" : "lu");
    return SPR_OK;
}

static spr_status add_chosen(spri_problem *problem, const spr_policy *policy,
                             spri_orderings *orderings, spri_candidates *candidates,
                             spr_error *error) {
    const spr_solver_kind kind = problem->options.kind;
    SPRI_TRY(check_demand(problem, kind, error));
    if (kind == SPR_SOLVER_TRIDIAGONAL) {
        SPRI_TRY(spri_seek_tridiagonal(problem, policy, orderings, error));
        if (!orderings->tridiagonal.method)
            return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                             "the matrix is not tridiagonal in any order");
        add_tridiagonal(problem, candidates);
    } else if (spr_solver_is_iterative(kind)) {
        SPRI_TRY(weigh_multigrid(problem, orderings, &candidates->tries_multigrid, error));
        add_iterative(problem, candidates, kind);
    } else {
        add_direct(candidates, kind, !spri_facts_of(kind)->runs_on_gpu);
    }
    return SPR_OK;
}

/* Sets `*reason` to why auto iterates first, or to NULL if it does not. */
static spr_status find_reason_to_iterate(spri_problem *problem, const spr_policy *policy,
                                         spri_orderings *orderings, const char **reason,
                                         spr_error *error) {
    static const char LARGE[] = "large enough to try iterating";
    const int64_t rows = problem->home.view.rows;
    const bool has_hubs =
        rows >= SMALL_ROWS &&
        problem->survey.most_off_diagonal > SPRI_HUB_ENTRIES * problem->home.view.nnz / rows;
    *reason = NULL;
    if (problem->options.preconditioner != SPR_PRECONDITIONER_AUTO)
        *reason = "a preconditioner asks for iterating";
    else if (!spri_has_direct_solvers)
        *reason = "this build can only iterate";
    else if (!spri_allowed_host(problem, policy))
        *reason = "the policy allows no CPU to factorise it";
    else if ((!spri_is_host(problem->home.context) && rows >= GPU_ROWS) ||
             (has_hubs && spri_ordering_outweighs_a_trial(problem)))
        *reason = LARGE;
    if (*reason || rows < SMALL_ROWS)
        return SPR_OK;
    SPRI_TRY(spri_measure_front(problem, orderings, error));
    if (!spri_iterating_pays(problem, orderings->front_width, 0))
        return SPR_OK;
    if (has_hubs)
        SPRI_TRY(spri_measure_fill(problem, policy, orderings, error));
    *reason = spri_iterating_pays(problem, orderings->front_width, orderings->fill) ? LARGE : NULL;
    return SPR_OK;
}

static void add_automatic_tridiagonal(const spri_problem *problem, const spr_policy *policy,
                                      const spri_orderings *orderings,
                                      spri_candidates *candidates) {
    SPRI_ADD_SENTENCE(candidates->account, "The matrix is tridiagonal%s.",
                      orderings->tridiagonal.ordering ? " once reordered" : "");
    add_tridiagonal(problem, candidates);
    if (spri_has_direct_solvers)
        add_direct(candidates, SPR_SOLVER_LU, true);
    else /* the build may lack LAPACK as well */
        add_iterations(problem, candidates);
    add_for_singular(problem, policy, candidates, !spri_has_direct_solvers);
}

static spr_status add_automatic(spri_problem *problem, const spr_policy *policy,
                                spri_orderings *orderings, spri_candidates *candidates,
                                spr_error *error) {
    const spri_survey *survey = &problem->survey;
    const spr_preconditioner preconditioner = problem->options.preconditioner;
    if (preconditioner == SPR_PRECONDITIONER_AUTO)
        SPRI_TRY(spri_seek_tridiagonal(problem, policy, orderings, error));
    if (orderings->tridiagonal.method) {
        add_automatic_tridiagonal(problem, policy, orderings, candidates);
        return SPR_OK;
    }
    const char *reason = "suits multigrid";
    SPRI_TRY(weigh_multigrid(problem, orderings, &candidates->tries_multigrid, error));
    if (!candidates->tries_multigrid || problem->options.right_hand_sides > MULTIGRID_COLUMNS)
        SPRI_TRY(find_reason_to_iterate(problem, policy, orderings, &reason, error));
    SPRI_ADD_SENTENCE(candidates->account, "The matrix is %s, and %s.",
                      survey->may_be_definite       ? "symmetric with a positive diagonal"
                      : survey->unsymmetric_row < 0 ? "symmetric but not definite"
                                                    : "unsymmetric",
                      reason ? reason : "is to be factorised");
    if (reason)
        add_iterations(problem, candidates);
    if (!spri_has_direct_solvers || !spri_allowed_host(problem, policy) ||
        preconditioner == SPR_PRECONDITIONER_OWN)
        return SPR_OK;
    if (survey->may_be_definite)
        add_direct(candidates, SPR_SOLVER_CHOLESKY, true);
    add_direct(candidates, SPR_SOLVER_LU, true);
    add_for_singular(problem, policy, candidates, !reason);
    return SPR_OK;
}

spr_status spri_list_candidates(spri_problem *problem, const spr_policy *policy,
                                spri_orderings *orderings, spri_candidates *candidates,
                                spr_error *error) {
    const spr_solver_kind kind = problem->options.kind;
    const spr_matrix_view a = problem->home.view;
    *candidates = (spri_candidates){0};
    if (problem->options.preconditioner == SPR_PRECONDITIONER_AMG)
        SPRI_TRY(spri_settle_node_rows(problem, error));
    if (a.rows != a.cols && problem->options.preconditioner > SPR_PRECONDITIONER_NONE)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "a preconditioner needs a square matrix, but this one is %" PRId64
                         " x %" PRId64,
                         a.rows, a.cols);
    if (kind == SPR_SOLVER_QR || (kind == SPR_SOLVER_AUTO && a.rows != a.cols)) {
        if (a.rows != a.cols)
            SPRI_ADD_SENTENCE(candidates->account,
                              "The matrix is rectangular, so x is a least-squares solution.");
        add_direct(candidates, SPR_SOLVER_QR, true);
        return SPR_OK;
    }
    if (a.rows != a.cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s needs a square matrix, but this one is %" PRId64 " x %" PRId64
                         "; " SPRI_SET("kind", "qr") " solves least squares",
                         spr_solver_name(kind), a.rows, a.cols);
    if (problem->survey.zero_row >= 0) {
        spri_error_set(&candidates->singular, SPR_ERROR_SINGULAR,
                       "the matrix is singular: row %" PRId64 ", counting from 0, is all zero",
                       problem->survey.zero_row);
        if (kind != SPR_SOLVER_AUTO)
            return spri_error_copy(error, &candidates->singular);
        SPRI_ADD_SENTENCE(candidates->account, "The matrix has a row of zeros.");
        add_for_singular(problem, policy, candidates, true);
        return SPR_OK;
    }
    return (kind == SPR_SOLVER_AUTO ? add_automatic : add_chosen)(problem, policy, orderings,
                                                                  candidates, error);
}
