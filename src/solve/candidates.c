/* Which solvers to try, and in what order. */
#include "solve/solver.h"

/* From these sizes on, iterating is tried before a factorisation. */
enum { GPU_ROWS = 50000, CPU_ROWS = 1000000, CPU_FILL = 30000000, SURELY_SMALL_ROWS = 7000 };

static void add(spr_solver *solver, spr_solver_kind kind, bool on_host) {
    solver->candidates[solver->candidate_count++] = (spri_candidate){kind, on_host};
}

/* cuSPARSE needs three rows, and its pivoting stays within partitions, so LAPACK stands behind it.
 */
static void add_tridiagonal(spr_solver *solver) {
    if (spri_is_on_gpu(&solver->home) && solver->home.view.rows >= 3)
        add(solver, SPR_SOLVER_TRIDIAGONAL, false);
    add(solver, SPR_SOLVER_TRIDIAGONAL, true);
}

static void add_iterations(spr_solver *solver) {
    if (solver->survey.may_be_definite)
        add(solver, SPR_SOLVER_CG, false);
    add(solver, SPR_SOLVER_BICGSTAB, false);
}

static spr_status add_chosen(spr_solver *solver, const spr_policy *policy, spr_error *error) {
    const spr_solver_kind kind = solver->options.kind;
    const spri_survey *found = &solver->survey;
    const bool needs_definite = kind == SPR_SOLVER_CG || kind == SPR_SOLVER_CHOLESKY;
    if (spri_is_iterative(kind) && solver->home.type != SPR_F64)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "%s takes no complex matrix; use cholesky or lu", spr_solver_name(kind));
    if (needs_definite && found->unsymmetric_row >= 0)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the matrix is not positive definite: row %" PRId64
                         ", counting from 0, differs from its column; use %s",
                         found->unsymmetric_row, kind == SPR_SOLVER_CG ? "bicgstab" : "lu");
    if (needs_definite && found->not_positive_row >= 0)
        return SPRI_FAIL(error, SPR_ERROR_NOT_POSITIVE_DEFINITE,
                         "the matrix is not positive definite: the diagonal of row %" PRId64
                         ", counting from 0, is not positive",
                         found->not_positive_row);
    if (kind != SPR_SOLVER_TRIDIAGONAL) {
        add(solver, kind, !spri_is_iterative(kind));
        return SPR_OK;
    }
    SPRI_TRY(spri_find_straightening(solver, policy, error));
    if (!solver->straightening.method)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "the matrix is not tridiagonal in any order");
    add_tridiagonal(solver);
    return SPR_OK;
}

static spr_status is_large(spr_solver *solver, const spr_policy *policy, bool *large,
                           spr_error *error) {
    const int64_t rows = solver->home.view.rows;
    *large =
        !spri_has_direct_solvers || rows >= (spri_is_on_gpu(&solver->home) ? GPU_ROWS : CPU_ROWS);
    if (*large || rows < SURELY_SMALL_ROWS)
        return SPR_OK;
    int64_t fill;
    const spr_status status = spri_order_for_fill(solver, policy, &fill, error);
    *large = status != SPR_OK || fill > CPU_FILL;
    return status == SPR_ERROR_NO_ROUTE ? SPR_OK : status;
}

static spr_status add_automatic(spr_solver *solver, const spr_policy *policy, spr_error *error) {
    const bool may_be_definite = solver->survey.may_be_definite;
    SPRI_TRY(spri_find_straightening(solver, policy, error));
    bool large = false;
    if (solver->straightening.method) {
        spri_recount(solver, "The matrix is tridiagonal%s.",
                     solver->straightening.ordering ? " once reordered" : "");
        add_tridiagonal(solver);
        if (spri_has_direct_solvers)
            add(solver, SPR_SOLVER_LU, true);
        else if (solver->home.type == SPR_F64) /* the build may lack LAPACK as well */
            add_iterations(solver);
        return SPR_OK;
    }
    if (solver->home.type == SPR_F64)
        SPRI_TRY(is_large(solver, policy, &large, error));
    spri_recount(solver, "The matrix is %s, and %s.",
                 may_be_definite                      ? "symmetric with a positive diagonal"
                 : solver->survey.unsymmetric_row < 0 ? "symmetric but not definite"
                                                      : "unsymmetric",
                 !large                    ? "is to be factorised"
                 : spri_has_direct_solvers ? "large enough to try iterating"
                                           : "this build can only iterate");
    if (large)
        add_iterations(solver);
    if (large && !spri_has_direct_solvers)
        return SPR_OK;
    if (may_be_definite)
        add(solver, SPR_SOLVER_CHOLESKY, true);
    add(solver, SPR_SOLVER_LU, true);
    return SPR_OK;
}

spr_status spri_list_candidates(spr_solver *solver, const spr_policy *policy, spr_error *error) {
    const spr_solver_kind kind = solver->options.kind;
    const spr_matrix_view a = solver->home.view;
    if (kind == SPR_SOLVER_QR || (kind == SPR_SOLVER_AUTO && a.rows != a.cols)) {
        if (a.rows != a.cols)
            spri_recount(solver, "The matrix is rectangular, so x is a least-squares solution.");
        add(solver, SPR_SOLVER_QR, true);
        return SPR_OK;
    }
    if (a.rows != a.cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s needs a square matrix, but this one is %" PRId64 " x %" PRId64
                         "; qr solves least squares",
                         spr_solver_name(kind), a.rows, a.cols);
    if (solver->survey.zero_row >= 0)
        return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                         "the matrix is singular: row %" PRId64 ", counting from 0, is all zero",
                         solver->survey.zero_row);
    return (kind == SPR_SOLVER_AUTO ? add_automatic : add_chosen)(solver, policy, error);
}
