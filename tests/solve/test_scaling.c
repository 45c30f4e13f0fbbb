/* Neither units nor penalties decide whether x is right. */
#include "solve/systems.h"

static const spr_solver_kind KINDS[] = {
    SPR_SOLVER_CG,    SPR_SOLVER_MINRES,   SPR_SOLVER_BICGSTAB,
    SPR_SOLVER_GMRES, SPR_SOLVER_CHOLESKY, SPR_SOLVER_LU,
    SPR_SOLVER_QR,    SPR_SOLVER_AUTO,     SPR_SOLVER_TRIDIAGONAL};
enum { ITERATIVE_KINDS = COUNT(ITERATIVE), OTHER_KINDS = COUNT(KINDS) - ITERATIVE_KINDS };

static double *random_units(int64_t count, int64_t digits) {
    double *units = temporary(count, sizeof *units);
    for (int64_t i = 0; i < count; i++)
        units[i] = pow(10, (double)(random_below(20 * digits + 1) - 10 * digits) / 10);
    return units;
}

/* Solves a x = b in other units, and gives x back in these. */
static const double complex *solved_in_units(model a, const double complex *b, const double *rows,
                                             const double *cols, spr_solve_options options) {
    const model scaled = copy_of(a);
    double complex *scaled_b = temporary(a.rows, sizeof *scaled_b);
    for (entry *e = scaled.entries; e < scaled.entries + a.count; e++)
        e->value *= rows[e->row] * cols[e->col];
    for (int64_t i = 0; i < a.rows; i++)
        scaled_b[i] = rows[i] * b[i];
    const double complex *found;
    const spr_solve_report report =
        solved(csr_of(scaled), column_of(a.rows, scaled_b), options, &found);
    ck_assert_msg(!strstr(report.note, "singular") && (report.rank < 0 || report.rank == a.cols),
                  "%s", report.note);
    double complex *x = temporary(a.cols, sizeof *x);
    for (int64_t j = 0; j < a.cols; j++)
        x[j] = cols[j] * found[j];
    return x;
}

/* As finite-element codes fix a value: a huge diagonal, and b to match. */
static void add_penalties(model a, double penalty, int64_t one_in) {
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value += e->row == e->col && e->row % one_in == 0 ? penalty : 0;
}

static void assert_units_do_not_matter(spr_solver_kind kind, int seed) {
    seed_random(seed);
    const bool alike = needs_symmetry(kind);
    const model a =
        as_laplacian(grid_system(kind == SPR_SOLVER_TRIDIAGONAL ? 1 : 2 + random_below(12),
                                 3 + random_below(15), !alike && random_below(2), SPR_F64),
                     0.02);
    if (random_below(2))
        add_penalties(a, (double[]){1e4, 1e8, 1e12, 1e30}[random_below(4)], 2 + random_below(20));
    const double complex *expected = random_values(a.rows, SPR_F64);
    const int64_t digits[] = {0, 3, 12, 40};
    const double *rows = random_units(a.rows, digits[random_below(4)]);
    const double *cols = alike ? rows : random_units(a.cols, digits[random_below(4)]);
    spr_solve_options options = by(kind);
    if (spr_solver_is_iterative(kind))
        options.preconditioner = (spr_preconditioner)random_below(5);
    options.restart = (int)a.rows; /* a restarted gmres may stall, whatever the units */
    const double complex *x = solved_in_units(a, product_of(a, expected, 1), rows, cols, options);
    ck_assert_double_lt(largest_error(x, expected, a.rows),
                        spr_solver_is_iterative(kind) ? 1e-5 : 1e-9);
}

TEST(iterations_ignore_units_and_penalties, EVERYWHERE, 120) {
    assert_units_do_not_matter(KINDS[_i % ITERATIVE_KINDS], _i);
}

TEST(factorisations_ignore_units_and_penalties, ON_CPU | ON_GPU | NEEDS_DIRECT, 150) {
    assert_units_do_not_matter(KINDS[ITERATIVE_KINDS + _i % OTHER_KINDS], _i);
}

/* With these seeds, one row is left far less accurate than the rows together. */
TEST(a_factorisation_refines_its_worst_row, ON_CPU | NEEDS_DIRECT, 3) {
    const int seed = (int[]){2737, 3573, 13662}[_i];
    assert_units_do_not_matter(KINDS[ITERATIVE_KINDS + seed % OTHER_KINDS], seed);
}

/* With no load, all of b is in the penalty row, and x falls in a line from it. */
TEST(a_penalty_row_reaches_the_interior, ON_CPU | ON_GPU | NEEDS_DIRECT, 3 * COUNT(KINDS)) {
    enum { N = 9 };
    const double penalty = (double[]){1e12, 1e30, 1e100}[_i % 3];
    model a = empty_model(N, N, 3 * (int64_t)N);
    double complex expected[N];
    for (int i = 0; i < N; i++) {
        for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < N; j++)
            add_entry(&a, i, j, i != j ? -1 : i > 0 ? 2 : penalty);
        expected[i] = N - i;
    }
    const double complex *x;
    solved(csr_of(a), column_of(N, (double complex[N]){N * penalty}), by(KINDS[_i / 3]), &x);
    ck_assert_double_lt(largest_error(x, expected, N), 1e-8);
}

/* The norms of such matrices overflow or vanish. */
TEST(the_ends_of_the_range_are_no_different, ON_CPU | ON_GPU | NEEDS_DIRECT, 2 * COUNT(KINDS)) {
    seed_random(_i);
    const model a = as_laplacian(grid_system(_i / 2 == 8 ? 1 : 6, 6, false, SPR_F64), 0.02);
    const double complex *expected = random_values(a.rows, SPR_F64);
    double *rows = random_units(a.rows, 0);
    for (int64_t i = 0; i < a.rows; i++)
        rows[i] = _i % 2 ? 1e307 : 1e-300;
    const double complex *x = solved_in_units(a, product_of(a, expected, 1), rows,
                                              random_units(a.rows, 0), by(KINDS[_i / 2]));
    ck_assert_double_lt(largest_error(x, expected, a.rows), 1e-6);
}

TEST(a_columns_units_do_not_change_the_rank, ON_CPU | NEEDS_DIRECT, 12) {
    seed_random(_i);
    const int64_t m = 30, n = 2 + _i % 3;
    model a = empty_model(m, n, m * n);
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++)
            add_entry(&a, i, j, pow((double)i / 10, (double)j));
    const double complex *expected = random_values(n, SPR_F64);
    const double complex *x = solved_in_units(a, product_of(a, expected, 1), random_units(m, 0),
                                              random_units(n, 40), by(SPR_SOLVER_AUTO));
    ck_assert_double_lt(largest_error(x, expected, n), 1e-10);
}

TEST(a_line_is_fitted_to_timestamps, ON_CPU | NEEDS_DIRECT, 1) {
    enum { M = 50 };
    const double start = 1.7e12;
    model a = empty_model(M, 2, 2 * (int64_t)M);
    double complex b[M];
    for (int i = 0; i < M; i++) {
        add_entry(&a, i, 0, 1);
        add_entry(&a, i, 1, start + 1000 * i);
        b[i] = 5 + 2 * i + (i % 4 == 0 || i % 4 == 3 ? 0.25 : -0.25) * (i < 48); /* orthogonal */
    }
    const double complex *x;
    ck_assert_int_eq(solved(csr_of(a), column_of(M, b), by(SPR_SOLVER_AUTO), &x).rank, 2);
    ck_assert_double_eq_tol(creal(x[1]), 0.002, 1e-9);
    ck_assert_double_eq_tol(creal(x[0] + start * x[1]), 5, 1e-4);
}

/* The row-by-row test must not chase a solution that dies away down to underflow. */
TEST(a_point_source_takes_few_iterations, EVERYWHERE, 1) {
    seed_random(0);
    const model a = as_laplacian(grid_system(40, 40, false, SPR_F64), 100);
    double complex *b = temporary(a.rows, sizeof *b);
    b[0] = 1;
    const double complex *x;
    ck_assert_int_le(solved(csr_of(a), column_of(a.rows, b), by(SPR_SOLVER_CG), &x).iterations, 6);
}
