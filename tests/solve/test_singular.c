/* A singular matrix gives a named error, or a true solution with a note. */
#include "solve/systems.h"

/* Sparse and regular, until its last row or column becomes a combination of three others. */
static model with_dependence(int64_t n, bool in_columns) {
    model a = empty_model(n, n, 16 * n);
    for (int64_t i = 0; i < n - 1; i++) {
        add_entry(&a, i, i, 3 * random_value(SPR_F64) + 0.5);
        for (int k = 0; k < 3; k++)
            add_entry(&a, i, k == 0 && i < 3 ? n - 1 : random_below(n), random_value(SPR_F64));
    }
    const double weights[] = {0.3, -1.7, 1.0 / 3};
    for (int64_t k = 0, count = a.count; k < count; k++)
        if (a.entries[k].row < 3)
            add_entry(&a, n - 1, a.entries[k].col, weights[a.entries[k].row] * a.entries[k].value);
    return in_columns ? transposed(a) : a;
}

static void assert_right_or_refused(model a, const double complex *b, spr_solver_kind kind,
                                    bool is_consistent) {
    spr_array *x;
    const spr_solve_options options = by(kind);
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    const spr_status status =
        spr_solve(csr_of(a), column_of(a.rows, b), &options, NULL, &x, &report, &error);
    if (status != SPR_OK) {
        ck_assert_msg(!x && kind != SPR_SOLVER_QR && !(is_consistent && kind == SPR_SOLVER_AUTO),
                      "%s", error.message);
        ck_assert_msg(status == SPR_ERROR_SINGULAR ||
                          (kind != SPR_SOLVER_AUTO && kind != SPR_SOLVER_LU &&
                           status >= SPR_ERROR_NOT_POSITIVE_DEFINITE),
                      "%s", error.message);
        return;
    }
    const double residual = distance(product_of(a, values_of(keep_array(x)), 1), b, a.rows);
    ck_assert_msg(strstr(report.note, "singular"), "%s: '%s'", report.account, report.note);
    ck_assert_msg(is_consistent ? residual < 1e-8 : kind == SPR_SOLVER_QR && residual <= 1,
                  "%g: %s", residual, report.note);
}

TEST(planted_dependence_is_found_out, ON_CPU | ON_GPU | NEEDS_DIRECT, 150) {
    seed_random(_i);
    const model a = with_dependence(5 + random_below(60), random_below(2));
    const bool is_consistent = random_below(2);
    double complex *b = product_of(a, random_values(a.rows, SPR_F64), 1);
    for (int64_t i = 0; i < a.rows && !is_consistent; i++)
        b[i] = sqrt((double)i + 2);
    const spr_solver_kind kinds[] = {SPR_SOLVER_AUTO, SPR_SOLVER_LU, SPR_SOLVER_QR,
                                     SPR_SOLVER_GMRES, SPR_SOLVER_BICGSTAB};
    assert_right_or_refused(a, b, kinds[_i % COUNT(kinds)], is_consistent);
}

TEST(a_laplacian_with_no_boundary, ON_CPU | ON_GPU | NEEDS_DIRECT, 72) {
    /* With the first seeds, bicgstab wanders to a huge x whose residual rounds to zero. */
    const int seed = _i < 3 ? (int[]){947, 2261, 3368}[_i] : _i;
    seed_random(seed);
    const spr_solver_kind kind = (spr_solver_kind)(seed % (SPR_SOLVER_MINRES + 1));
    const model a = as_laplacian(
        grid_system(kind == SPR_SOLVER_TRIDIAGONAL || !random_below(4) ? 1 : 2 + random_below(20),
                    3 + random_below(20), false, SPR_F64),
        0);
    const bool is_consistent = random_below(2);
    double complex *b = product_of(a, random_values(a.rows, SPR_F64), 1);
    b[0] += !is_consistent;
    assert_right_or_refused(a, b, kind, is_consistent);
}

static void check_verdicts(int64_t side) {
    seed_random((int)side);
    const model a = as_laplacian(grid_system(side, side, false, SPR_F64), 0);
    double complex *b = product_of(a, random_values(a.rows, SPR_F64), 1);
    assert_right_or_refused(a, b, SPR_SOLVER_AUTO, true);
    b[0] += 1;
    FAILS(SPR_ERROR_SINGULAR, "singular", try_to_solve(a, b, by(SPR_SOLVER_AUTO)));
}

/* The sizes go to qr, and to an iteration after a factorisation. */
TEST(size_does_not_change_the_verdict, ON_CPU | ON_GPU | NEEDS_DIRECT, 2) {
    check_verdicts(_i ? 90 : 8);
}

TEST(a_gpu_that_iterates_at_once_gives_the_same_verdict, ON_GPU | NEEDS_DIRECT, 1) {
    check_verdicts(230);
}

TEST(an_ill_conditioned_matrix_gets_a_note, ON_CPU | NEEDS_DIRECT, 1) {
    const model a = MODEL(2, 2, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1 + 0x1p-42});
    const double complex *x;
    const spr_solve_report report = solved(
        csr_of(a), column_of(2, (double complex[]){3, 3 + 0x1p-41}), by(SPR_SOLVER_CHOLESKY), &x);
    ck_assert_msg(strstr(report.note, "nearly so"), "%s", report.note);
    ck_assert_double_lt(distance(x, (double complex[]){1, 2}, 2), 1e-2);
}

/* Its x is huge beside b, and exact. */
TEST(growth_alone_is_not_singularity, ON_CPU | NEEDS_DIRECT, 1) {
    enum { N = 70 };
    model a = empty_model(N, N, 2 * (int64_t)N);
    for (int i = 0; i < N; i++) {
        add_entry(&a, i, i, 1);
        if (i > 0)
            add_entry(&a, i, i - 1, -2);
    }
    const double complex *x;
    solved(csr_of(a), column_of(N, (double complex[N]){1}), by(SPR_SOLVER_LU), &x);
    ck_assert(x[N - 1] == ldexp(1, N - 1));
}
