/* With no tolerance given, x is accurate or the solve fails, though a small residual hides much. */
#include "solve/systems.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 6, FACE = SIDE * SIDE };
enum { SHORT_BAR = 20, LONG_BAR = 300 }; /* either side of the size up to which a probe looks */

/* Diffusion along a bar of cells, with its first face fixed. Layer i conducts by `layers[i]`, and
 * the middle cross-section by `joint` times that. */
static model bar(int64_t length, const double layers[5], double joint, spr_type type) {
    const int64_t n = FACE * length;
    double *diagonal = temporary(n, sizeof *diagonal);
    model a = empty_model(n, n, 7 * n);
    for (int64_t v = 0; v < n; v++) {
        const double own = layers[v * 5 / n];
        diagonal[v] += v < FACE ? own : 0;
        for (int64_t step = 1; step <= FACE; step *= SIDE) {
            if (v + step >= n || (step < FACE && v / step % SIDE == SIDE - 1))
                continue;
            const bool is_joint = step == FACE && v / FACE == length / 2;
            const double weight = fmin(own, layers[(v + step) * 5 / n]) * (is_joint ? joint : 1) *
                                  (1 + (double)random_below(8) / 8);
            add_entry(&a, v, v + step, -weight);
            add_entry(&a, v + step, v, -weight);
            diagonal[v] += weight;
            diagonal[v + step] += weight;
        }
        add_entry(&a, v, v, diagonal[v]);
    }
    for (entry *e = a.entries; type == SPR_F32 && e < a.entries + a.count; e++)
        e->value = (float)creal(e->value);
    return a;
}

static const double EVEN[5] = {1, 1, 1, 1, 1};

static void scale_to_unit_diagonal(model a, spr_type type) {
    double *roots = temporary(a.rows, sizeof *roots);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        roots[e->row] += e->row == e->col ? sqrt(creal(e->value)) : 0;
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        const double value = creal(e->value) / (roots[e->row] * roots[e->col]);
        e->value = type == SPR_F32 ? (float)value : value;
    }
}

static double complex *b_for(model a, spr_type type) {
    double complex *x = temporary(a.rows, sizeof *x);
    for (int64_t i = 0; i < a.rows; i++)
        x[i] = 1 + (double)random_below(1000) / 1000;
    double complex *b = product_of(a, x, 1);
    for (int64_t i = 0; type == SPR_F32 && i < a.rows; i++)
        b[i] = (float)creal(b[i]);
    return b;
}

/* Elimination within the band, in extended precision. */
static double complex *factorised(model a, const double complex *b) {
    long double(*upper)[FACE + 1] = temporary(a.rows + FACE, sizeof *upper);
    long double *y = temporary(a.rows + FACE, sizeof *y);
    double complex *x = temporary(a.rows, sizeof *x);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        if (e->col >= e->row)
            upper[e->row][e->col - e->row] = creal(e->value);
    for (int64_t i = 0; i < a.rows; i++) {
        y[i] += creal(b[i]);
        for (int j = 1; j <= FACE; j++) {
            const long double factor = upper[i][j] / upper[i][0];
            y[i + j] -= factor * y[i];
            for (int k = j; k <= FACE; k++)
                upper[i + j][k - j] -= factor * upper[i][k];
        }
    }
    for (int64_t i = a.rows - 1; i >= 0; i--) {
        for (int j = 1; j <= FACE; j++)
            y[i] -= upper[i][j] * y[i + j];
        y[i] /= upper[i][0];
        x[i] = (double)y[i];
    }
    return x;
}

TEST(x_is_accurate_or_the_solve_fails, ON_CPU | ON_GPU, 40) {
    static const spr_solver_kind KINDS[] = {SPR_SOLVER_CG, SPR_SOLVER_AUTO, SPR_SOLVER_MINRES};
    seed_random(_i);
    const spr_type type = _i % 4 == 3 ? SPR_F32 : SPR_F64;
    const spr_solver_kind kind = KINDS[_i % COUNT(KINDS)];
    const double weak =
        pow(10, -(double)(type == SPR_F32 ? 2 + random_below(2) : 6 + random_below(4)));
    const int64_t length = _i % 5 < 2 ? large(LONG_BAR) : SHORT_BAR;
    const model a = random_below(2) ? bar(length, (double[]){1, weak, 1, weak, 1}, 1, type)
                                    : bar(length, EVEN, weak, type);
    if (_i % 7 == 0)
        scale_to_unit_diagonal(a, type);
    const double complex *b = b_for(a, type);
    const spr_solve_options options = by(kind);
    spr_array *x;
    const spr_status status =
        spr_solve(matrix_of(a, SPR_CSR, SPR_32_32, type),
                  array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, b), &options, NULL, &x, NULL, &error);
    if (status != SPR_OK) { /* single precision may be too little for a solver that was named */
        ck_assert_msg(type == SPR_F32 && (kind != SPR_SOLVER_AUTO || !HAVE_DIRECT), "%s",
                      error.message);
        return;
    }
    const double off = largest_error(values_of(keep_array(x)), factorised(a, b), a.rows);
    ck_assert_double_lt(off, type == SPR_F32 ? 1e-2 : 1e-4);
}

TEST(a_tolerance_still_means_the_residual, ON_CPU | ON_GPU, 1) {
    seed_random(0);
    const model a = bar(SHORT_BAR, (double[]){1, 1e-9, 1, 1e-9, 1}, 1, SPR_F64);
    const spr_array *b = column_of(a.rows, b_for(a, SPR_F64));
    spr_solve_options options = by(SPR_SOLVER_CG);
    const double complex *x;
    const int64_t for_accuracy = solved(csr_of(a), b, options, &x).iterations;
    options.tolerance = 1e-10;
    const spr_solve_report report = solved(csr_of(a), b, options, &x);
    ck_assert_double_le(report.relative_residual, 1e-10);
    ck_assert_int_lt(report.iterations, for_accuracy);
}

TEST(an_easy_system_takes_no_further_iteration, ON_CPU | ON_GPU, 2) {
    seed_random(0);
    const model a = bar(_i ? LONG_BAR : SHORT_BAR, EVEN, 1, SPR_F64);
    const spr_array *b = column_of(a.rows, b_for(a, SPR_F64));
    spr_solve_options options = by(SPR_SOLVER_CG);
    const double complex *x;
    const int64_t by_default = solved(csr_of(a), b, options, &x).iterations;
    options.tolerance = 1e-10;
    ck_assert_int_eq(by_default, solved(csr_of(a), b, options, &x).iterations);
}

TEST(a_floating_subdomain_has_one_verdict, ON_CPU | ON_GPU, 4) {
    seed_random(_i);
    const spr_type type = _i / 2 ? SPR_F32 : SPR_F64;
    const model a = bar(_i % 2 ? LONG_BAR : SHORT_BAR, EVEN, 0, type);
    const double complex *x;
    const spr_solve_report report =
        solved(matrix_of(a, SPR_CSR, SPR_32_32, type),
               array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, b_for(a, type)), by(SPR_SOLVER_CG), &x);
    ck_assert_msg(strstr(report.note, "singular, but b lies in its range"), "%s", report.note);
}

/* A path's adjacency of odd length is singular, and too slow to iterate on. */
TEST(auto_solves_a_consistent_singular_system, ON_CPU | ON_GPU | NEEDS_DIRECT, 4) {
    seed_random(_i);
    const int64_t n = _i % 2 ? 8001 : 101;
    const bool has_isolated_vertex = _i / 2;
    model a = empty_model(n + 3, n + 3, 2 * n + 6);
    for (int64_t v = 0; v + 1 < n; v++) {
        add_entry(&a, v, v + 1, 1);
        add_entry(&a, v + 1, v, 1);
    }
    for (int64_t v = n + has_isolated_vertex; v < n + 3; v++)
        for (int64_t w = n + has_isolated_vertex; w < n + 3; w++)
            if (v != w)
                add_entry(&a, v, w, 1);
    const double complex *x;
    const spr_solve_report report =
        solved(csr_of(a), column_of(a.rows, b_for(a, SPR_F64)), by(SPR_SOLVER_AUTO), &x);
    ck_assert_double_lt(report.relative_residual, 1e-9);
    ck_assert_ptr_nonnull(strstr(report.note, "singular"));
}

/* The rows all but sum to zero, so b = A times ones is next to nothing but rounding. */
TEST(no_x_is_worse_than_zero, ON_CPU | NEEDS_DIRECT, 30) {
    seed_random(_i);
    model a = as_laplacian(grid_system(5, 5, true, SPR_F64), 0);
    double complex *ones = temporary(a.rows, sizeof *ones);
    double *units = temporary(a.rows, sizeof *units);
    for (int64_t i = 0; i < a.rows; i++) {
        ones[i] = 1;
        units[i] = i == 0 ? 1e-6 : pow(10, (double)random_below(4));
    }
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value *= units[e->row] * (e->row == 0 && e->col == 0 ? 1 + 1e-9 : 1);
    const spr_solve_options options = by(SPR_SOLVER_LU);
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    spr_array *x;
    const spr_status status = spr_solve(csr_of(a), column_of(a.rows, product_of(a, ones, 1)),
                                        &options, NULL, &x, &report, &error);
    spr_array_free(x);
    ck_assert(status == SPR_ERROR_SINGULAR || (status == SPR_OK && report.relative_residual < 1));
}

TEST(hubs_do_not_make_auto_order_a_dominant_matrix, ON_CPU, 1) {
    enum { ROWS = 20000, HUBS = 60, LINKS = 1000 };
    seed_random(0);
    model a = empty_model(ROWS, ROWS, ROWS + 3 * HUBS * LINKS);
    for (int64_t row = 0; row < ROWS; row++)
        add_entry(&a, row, row, row < HUBS ? 3 * LINKS : 3 * HUBS);
    for (int64_t k = 0; k < (int64_t)HUBS * LINKS; k++) {
        add_entry(&a, k % HUBS, HUBS + random_below(ROWS - HUBS), 1);
        add_entry(&a, HUBS + random_below(ROWS - HUBS), k % HUBS, 1);
    }
    const double complex *x;
    const spr_array *b = column_of(ROWS, b_for(a, SPR_F64));
    ck_assert_int_eq(solved(csr_of(a), b, by(SPR_SOLVER_AUTO), &x).solver, SPR_SOLVER_BICGSTAB);
}

static bool count_iteration(int64_t column, int64_t iteration, double residual, void *user) {
    (void)column, (void)iteration, (void)residual;
    ++*(int64_t *)user;
    return true;
}

/* A beam's fourth differences under an even load: the residual rises for thousands of steps. */
TEST(a_hopeless_iteration_is_left_early, ON_CPU | NEEDS_DIRECT, 1) {
    enum { N = 2500, TRIAL = 1500 };
    model a = empty_model(N, N, 5 * (int64_t)N);
    double complex *b = temporary(N, sizeof *b);
    for (int i = 0; i < N; i++) {
        b[i] = 1;
        for (int j = i > 2 ? i - 2 : 0; j <= i + 2 && j < N; j++)
            add_entry(&a, i, j, i == j ? 6 : abs(i - j) == 1 ? -4 : 1);
    }
    int64_t iterations = 0;
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    options.monitor = count_iteration;
    options.monitor_user = &iterations;
    const double complex *x;
    ck_assert_int_eq(solved(csr_of(a), column_of(N, b), options, &x).solver, SPR_SOLVER_CHOLESKY);
    ck_assert_int_lt(iterations, TRIAL / 4);
}
