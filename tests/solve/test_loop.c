/* What a simulation's loop needs: guesses, its own arrays, new values and a monitor. */
#include "solve/systems.h"

static spr_solver *solver_for(model a, spr_solve_options options) {
    spr_solver *solver;
    OK(spr_solver_create(csr_of(a), &options, NULL, &solver, &error));
    return solver;
}

static spr_solve_report assert_solves(spr_solver *solver, model a) {
    const double complex *expected = random_values(a.cols, SPR_F64);
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    spr_array *x;
    OK(spr_solver_solve(solver, column_of(a.rows, product_of(a, expected, 1)), NULL, &x, &report,
                        &error));
    ck_assert_double_lt(distance(values_of(keep_array(x)), expected, a.cols), 1e-7);
    return report;
}

TEST(a_guess_saves_iterations, EVERYWHERE, 4) {
    seed_random(_i);
    const model a = grid_system(15, 15, false, SPR_F64);
    const double complex *expected = random_values(2 * a.rows, SPR_F64);
    const spr_array *b = array_of(SPR_F64, SPR_ROW_MAJOR, a.rows, 2, product_of(a, expected, 2));
    spr_solver *solver = solver_for(a, by(ITERATIVE[_i]));
    int64_t iterations[4];
    for (int i = 0; i < 4; i++) {
        double complex *near = random_values(2 * a.rows, SPR_F64);
        for (int64_t k = 0; k < 2 * a.rows; k++)
            near[k] = expected[k] + (double[]){0, 1e-7, 1, 1e30}[i] * near[k];
        spr_array *x = array_of(SPR_F64, (spr_storage)(i % 2), a.rows, 2, near);
        spr_solve_report report = SPR_SOLVE_REPORT_INIT;
        OK(spr_solver_solve_into(solver, b, x, NULL, x, &report, &error));
        ck_assert_double_lt(distance(values_of(x), expected, 2 * a.rows), 1e-9);
        iterations[i] = report.iterations;
    }
    ck_assert(iterations[0] == 0 && iterations[1] > 0 && 2 * iterations[1] < iterations[2]);
    spr_solver_free(solver);
}

TEST(x_goes_into_the_callers_array, EVERYWHERE, 1) {
    spr_solver *solver = solver_for(MODEL(2, 2, {0, 0, 2}, {1, 1, 4}), by(SPR_SOLVER_CG));
    const spr_array *b = array_of(SPR_I32, SPR_COLUMN_MAJOR, 2, 2, (double complex[]){2, 8, 0, 0});
    const spr_array *guess = array_of(SPR_F64, SPR_ROW_MAJOR, 2, 2, (double complex[]){5, 6, 7, 8});
    float held[6] = {9, 9, 9, 9, 9, 9};
    const spr_array_view view = {SPR_F32, SPR_ROW_MAJOR, 2, 2, 3, held};
    spr_array *x;
    OK(spr_array_borrow_writable(NULL, view, &x, &error));
    FAILS(SPR_ERROR_DATA, "the guess holds NaN or an infinity in row 1",
          spr_solver_solve_into(
              solver, b, array_of(SPR_F64, SPR_ROW_MAJOR, 2, 2, (double complex[]){0, 0, 0, NAN}),
              NULL, keep_array(x), NULL, &error));
    ck_assert(held[0] == 9 && held[3] == 9);
    OK(spr_solver_solve_into(solver, b, guess, NULL, x, NULL, &error));
    for (int i = 0; i < 6; i++)
        ck_assert_float_eq(held[i], ((float[]){1, 0, 9, 2, 0, 9})[i]);

    spr_array *vector = column_of(2, (double complex[]){6, 4});
    FAILS(SPR_ERROR_MISMATCH, "the guess is 2 x 1",
          spr_solver_solve_into(solver, b, vector, NULL, x, NULL, &error));
    FAILS(SPR_ERROR_MISMATCH, "x is 2 x 1",
          spr_solver_solve_into(solver, b, NULL, NULL, vector, NULL, &error));
    FAILS(SPR_ERROR_MISMATCH, "must be of a complex type",
          spr_solver_solve_into(
              solver, array_of(SPR_COMPLEX_F64, SPR_ROW_MAJOR, 2, 1, (double complex[]){I, 0}),
              NULL, NULL, vector, NULL, &error));
    OK(spr_solver_solve_into(solver, vector, NULL, NULL, vector, NULL, &error));
    assert_values(vector, (double complex[]){3, 1});
    OK(spr_array_borrow(NULL, view, &x, &error));
    FAILS(SPR_ERROR_ARGUMENT, "read-only",
          spr_solver_solve_into(solver, b, NULL, NULL, keep_array(x), NULL, &error));
    spr_solver_free(solver);
}

static int orderings_found;

static spr_status count_ordering(const spr_matrix *matrix, const spr_reorder_options *options,
                                 void *user, spr_ordering **ordering, spr_error *failure) {
    (void)user;
    orderings_found++;
    return spr_reorder(matrix, "random", options, NULL, ordering, failure);
}

/* The values change their size, so that the scaling comes and goes. */
TEST(new_values_keep_the_ordering, ON_CPU | ON_GPU | NEEDS_DIRECT, 36) {
    spr_method method = SPR_METHOD_INIT;
    method.name = "counted";
    method.order = count_ordering;
    if (spr_method_describe(method.name, &(spr_method_facts)SPR_METHOD_FACTS_INIT, NULL) != SPR_OK)
        OK(spr_method_register(&method, &error));
    seed_random(_i);
    spr_solve_options options = by((spr_solver_kind)(_i % (SPR_SOLVER_MINRES + 1)));
    const bool is_tridiagonal = options.kind == SPR_SOLVER_TRIDIAGONAL;
    const model a = grid_system(is_tridiagonal ? 1 : 9, 11, !needs_symmetry(options.kind), SPR_F64);
    options.method = _i / 9 == 1 ? "none" : method.name;
    if (spr_solver_is_iterative(options.kind))
        options.preconditioner = (spr_preconditioner)(4 - _i / 9 % 4);
    orderings_found = 0;
    spr_solver *solver = solver_for(a, options);
    for (int step = 0; step < 4; step++) {
        for (entry *e = a.entries; e < a.entries + a.count; e++)
            e->value *=
                (step % 2 ? 1e-30 : 1e30) * (e->row == e->col ? 1 + (double)(e->row % 3) : 1);
        spr_matrix *next;
        OK(spr_matrix_import(NULL, view_of(a, (spr_layout)(step % 3), SPR_64_64, SPR_F64), &next,
                             &error));
        OK(spr_solver_update(solver, next, NULL, &error));
        spr_matrix_free(next);
        assert_solves(solver, a);
    }
    ck_assert_int_eq(orderings_found, !is_tridiagonal && _i / 9 != 1);
    spr_solver_free(solver);
}

TEST(a_failed_update_keeps_the_old_matrix, ON_CPU | ON_GPU | NEEDS_DIRECT, 2) {
    const model a = MODEL(3, 3, {0, 0, 2}, {0, 2, 1}, {1, 1, 2}, {2, 0, 1}, {2, 2, 2});
    spr_solver *solver = solver_for(a, by(_i ? SPR_SOLVER_CHOLESKY : SPR_SOLVER_CG));
    const struct {
        spr_status status;
        const char *words;
        const spr_matrix *matrix;
    } cases[] = {{SPR_ERROR_MISMATCH, "with 1", csr_of(MODEL(3, 3, {0, 0, 1}))},
                 {SPR_ERROR_MISMATCH, "other places",
                  csr_of(MODEL(3, 3, {0, 0, 2}, {0, 1, 1}, {1, 1, 2}, {2, 0, 1}, {2, 2, 2}))},
                 {SPR_ERROR_MISMATCH, "is f32", matrix_of(a, SPR_CSR, SPR_32_32, SPR_F32)},
                 {SPR_ERROR_DATA, "NaN",
                  csr_of(MODEL(3, 3, {0, 0, 2}, {0, 2, 1}, {1, 1, NAN}, {2, 0, 1}, {2, 2, 2}))},
                 {SPR_ERROR_NOT_POSITIVE_DEFINITE, "differs",
                  csr_of(MODEL(3, 3, {0, 0, 2}, {0, 2, 5}, {1, 1, 2}, {2, 0, 1}, {2, 2, 2}))},
                 {SPR_ERROR_NOT_POSITIVE_DEFINITE, "pivot",
                  csr_of(MODEL(3, 3, {0, 0, 2}, {0, 2, 5}, {1, 1, 2}, {2, 0, 5}, {2, 2, 2}))}};
    for (int i = 0; i < COUNT(cases) - !_i; i++) {
        FAILS(cases[i].status, cases[i].words,
              spr_solver_update(solver, cases[i].matrix, NULL, &error));
        assert_solves(solver, a);
    }
    spr_solver_free(solver);
}

TEST(auto_follows_the_values, ON_CPU | ON_GPU | NEEDS_DIRECT, 1) {
    seed_random(0);
    const model a = grid_system(6, 6, false, SPR_F64);
    spr_solver *solver = solver_for(a, by(SPR_SOLVER_AUTO));
    OK(spr_solver_update(solver, csr_of(as_laplacian(copy_of(a), 0)), NULL, &error));
    OK(spr_solver_update(solver, csr_of(a), NULL, &error));
    ck_assert_int_eq(assert_solves(solver, a).solver, SPR_SOLVER_CHOLESKY);
    a.entries[1].value += 1;
    OK(spr_solver_update(solver, csr_of(a), NULL, &error));
    ck_assert_int_eq(assert_solves(solver, a).solver, SPR_SOLVER_LU);
    spr_solver_free(solver);
}

TEST(a_failed_solve_leaves_the_solver_as_it_was, ON_CPU | ON_GPU | NEEDS_DIRECT, 2) {
    seed_random(0);
    const model a = grid_system(5, 5, false, SPR_F64);
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value *= 1e-200;
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.preconditioner = _i ? SPR_PRECONDITIONER_JACOBI : SPR_PRECONDITIONER_AUTO;
    spr_solver *solver = solver_for(a, options);
    spr_array *x;
    FAILS(SPR_ERROR_RANGE, "too large",
          spr_solver_solve(solver, column_of(a.rows, (double complex[25]){1e200}), NULL, &x, NULL,
                           &error));
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value *= 1e200;
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    OK(spr_solver_solve(solver, column_of(a.rows, (double complex[25]){1}), NULL, &x, &report,
                        &error));
    ck_assert_double_eq_tol(creal(product_of(a, values_of(keep_array(x)), 1)[0]), 1e200, 1e191);
    ck_assert_int_eq(report.solver, _i ? SPR_SOLVER_CG : SPR_SOLVER_CHOLESKY);
    ck_assert(!strstr(report.account, "failed"));
    spr_solver_free(solver);
}

typedef struct history {
    int64_t count;
    int64_t stops_at;
    double residuals[2000];
} history;

static bool record(int64_t column, int64_t iteration, double residual, void *user) {
    history *self = user;
    ck_assert(column == 0 && iteration == self->count + 1 && iteration < COUNT(self->residuals));
    self->residuals[self->count++] = residual;
    return self->count != self->stops_at;
}

/* Each residual that the monitor is told is that of the x which stopping there gives. */
TEST(the_monitor_and_the_last_x_agree, EVERYWHERE, 8) {
    seed_random(_i);
    spr_solve_options options = by(ITERATIVE[_i % 4]);
    const model a = as_laplacian(grid_system(30, 30, false, SPR_F64), 0.002);
    const double complex *b = random_values(a.rows, SPR_F64), *x;
    history whole = {0}, part = {0};
    options.preconditioner = _i / 4 ? SPR_PRECONDITIONER_FSAI : SPR_PRECONDITIONER_JACOBI;
    options.monitor = record;
    options.monitor_user = &whole;
    spr_solve_report report = solved(csr_of(a), column_of(a.rows, b), options, &x);
    ck_assert(report.converged && whole.count == report.iterations);
    ck_assert_double_le(whole.residuals[whole.count - 1], 1e-10);

    options.monitor_user = &part;
    options.max_iterations = 33;
    options.keeps_last = true;
    spr_array *last;
    FAILS(SPR_ERROR_NOT_CONVERGED, "after 33 iterations",
          spr_solve(csr_of(a), column_of(a.rows, b), &options, NULL, &last, &report, &error));
    const double residual = distance(product_of(a, values_of(keep_array(last)), 1), b, a.rows);
    ck_assert(!report.converged && report.iterations == 33 && part.count == 33);
    ck_assert_double_eq_tol(report.relative_residual / residual, 1, 1e-5);
    ck_assert_double_eq_tol(whole.residuals[32] / residual, 1, 1e-5);

    part = (history){.stops_at = 5};
    FAILS(SPR_ERROR_CANCELLED, "after 5 iterations", try_to_solve(a, b, options));
}

TEST(threads_change_no_bit, ON_CPU, 4) {
    seed_random(_i);
    spr_solve_options options = by(ITERATIVE[_i]);
    options.preconditioner = SPR_PRECONDITIONER_FSAI;
    const model a = grid_system(150, 150, !needs_symmetry(options.kind), SPR_F64);
    const spr_array *b = column_of(a.rows, random_values(a.rows, SPR_F64));
    const double complex *x[2];
    for (int i = 0; i < 2; i++)
        solved(converted(csr_of(a), SPR_CSR, cpu_with_threads(1 + 2 * i)), b, options, &x[i]);
    ck_assert_double_eq(largest_error(x[0], x[1], a.rows), 0);
}
