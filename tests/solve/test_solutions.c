#include "solve/systems.h"

static void assert_solves(spr_solver_kind kind, int loop) {
    seed_random(loop);
    const bool iterates = spr_solver_is_iterative(kind);
    const spr_type type = FLOATING_TYPES[loop % 4];
    const spr_type stored = loop % 7 == 0 && type >= SPR_COMPLEX_F32 ? SPR_F64 : type;
    const bool skew = !needs_symmetry(kind);
    const model a = grid_system(kind == SPR_SOLVER_TRIDIAGONAL ? 1 : 2 + random_below(20),
                                1 + random_below(loop % 5 ? 40 : 500), skew, stored);
    const int64_t k = 1 + loop % 3;
    const double complex *expected = random_values(a.rows * k, type);
    const double complex *b = product_of(a, expected, k);
    spr_solve_options options = by(kind);
    options.method = (const char *[]){NULL, "rcm", "none"}[a.rows < 900 ? random_below(3) : 0];
    options.preconditioner = (spr_preconditioner)(iterates ? loop % 5 : 0);
    const double complex *x;
    const spr_solve_report report =
        solved(matrix_of(a, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), stored),
               array_of(type, (spr_storage)random_below(2), a.rows, k, b), options, &x);
    const bool single = stored == SPR_F32 || stored == SPR_COMPLEX_F32;
    ck_assert_double_lt(distance(x, expected, a.rows * k), single ? 2e-4 : iterates ? 2e-9 : 1e-14);
    ck_assert(report.solver == kind && (report.iterations > 0) == iterates &&
              report.rank == (iterates ? -1 : a.rows));
    ck_assert_int_eq(report.device,
                     spr_context_host(here) != here &&
                             (iterates || (kind == SPR_SOLVER_TRIDIAGONAL && a.rows > 2))
                         ? SPR_CUDA
                         : SPR_CPU);
    ck_assert_str_eq(report.note, "");
    if (loop % 3 == 0 && type == stored)
        ck_assert_double_eq_tol(report.relative_residual, distance(product_of(a, x, 1), b, a.rows),
                                1e-14);
}

TEST(iterative_solvers_find_x, EVERYWHERE, 80) {
    assert_solves(ITERATIVE[_i / 20], _i);
}

/* Starting afresh from each true residual would take over two fifths more. */
TEST(rounded_storage_costs_cg_few_iterations, EVERYWHERE, 2) {
    seed_random(_i);
    const model a = as_laplacian(grid_system(30, 40, false, SPR_F64), 1e-3);
    const spr_array *b = column_of(a.rows, random_values(a.rows, SPR_F64));
    spr_solve_options options = by(SPR_SOLVER_CG);
    options.preconditioner = _i ? SPR_PRECONDITIONER_FSAI : SPR_PRECONDITIONER_JACOBI;
    const double complex *x;
    const int64_t whole = solved(csr_of(a), b, options, &x).iterations;
    options.storage = SPR_F32;
    ck_assert_int_lt(solved(csr_of(a), b, options, &x).iterations, whole + 3 * whole / 8);
}

/* No value here is an f32, so the rounded system's own x is off by about 1e-8. */
TEST(rounded_storage_still_solves_the_system_as_given, EVERYWHERE, 2) {
    seed_random(_i);
    const model a = grid_system(15, 20, _i == 1, SPR_F64);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value /= 7.1;
    const double complex *expected = random_values(a.rows, SPR_F64);
    const double complex *b = product_of(a, expected, 1);
    spr_solve_options options = by(_i == 1 ? SPR_SOLVER_BICGSTAB : SPR_SOLVER_CG);
    options.storage = SPR_F32;
    options.tolerance = 1e-13;
    const double complex *x;
    solved(csr_of(a), column_of(a.rows, b), options, &x);
    ck_assert_double_lt(distance(x, expected, a.rows), 1e-12);

    options.kind = SPR_SOLVER_LU;
    FAILS(SPR_ERROR_ARGUMENT, "lu is direct", try_to_solve(a, b, options));
    options.kind = SPR_SOLVER_CG; /* scaling brings these into a float's range */
    solved(csr_of(MODEL(2, 2, {0, 0, 1e300}, {1, 1, 1})),
           column_of(2, (double complex[]){3e300, 2}), options, &x);
    ck_assert_double_lt(distance(x, (double complex[]){3, 2}, 2), 1e-12);
}

TEST(a_hidden_tridiagonal_system_is_solved, EVERYWHERE | NEEDS_DIRECT, 12) {
    assert_solves(SPR_SOLVER_TRIDIAGONAL, _i);
}

TEST(direct_solvers_find_x, ON_CPU | ON_GPU | NEEDS_DIRECT, 36) {
    assert_solves((spr_solver_kind)(SPR_SOLVER_CHOLESKY + _i / 12), _i);
}

TEST(small_tridiagonal_systems, EVERYWHERE | NEEDS_DIRECT, 8) {
    const struct {
        model a;
        double complex b[4];
        double complex x[4];
    } cases[] = {
        {MODEL(1, 1, {0, 0, 4}), {3}, {0.75}},
        {MODEL(2, 2, {0, 0, 2}, {0, 1, 1}, {1, 0, 1}, {1, 1, 3}), {4, 7}, {1, 2}},
        {MODEL(3, 3, {0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}, {2, 2, 1}), {2, 4, 5}, {1, 2, 3}},
        {MODEL(4, 4, {0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}, {2, 3, 1}, {3, 2, 1}),
         {2, 4, 6, 3},
         {1, 2, 3, 4}}};
    const model a = cases[_i / 2].a;
    const double complex *x;
    const spr_solve_report report =
        solved(csr_of(a), column_of(a.rows, cases[_i / 2].b),
               by(_i % 2 ? SPR_SOLVER_AUTO : SPR_SOLVER_TRIDIAGONAL), &x);
    ck_assert_int_eq(report.solver, SPR_SOLVER_TRIDIAGONAL);
    ck_assert_double_lt(distance(x, cases[_i / 2].x, a.rows), 1e-15);
}

TEST(auto_solves_a_tridiagonal_system_in_any_build, EVERYWHERE, 4) {
    const model a = grid_system(1, _i < 2 ? 2 : 300, _i % 2, SPR_F64);
    const double complex *expected = random_values(a.rows, SPR_F64);
    const double complex *x;
    solved(csr_of(a), column_of(a.rows, product_of(a, expected, 1)), by(SPR_SOLVER_AUTO), &x);
    ck_assert_double_lt(distance(x, expected, a.rows), 2e-9);
}

TEST(a_zero_b_takes_no_steps, EVERYWHERE, 1) {
    const double complex *x;
    const spr_solve_report report =
        solved(csr_of(MODEL(2, 2, {0, 0, 2}, {1, 1, 3})), column_of(2, (double complex[]){0, 0}),
               by(SPR_SOLVER_CG), &x);
    ck_assert(x[0] == 0 && x[1] == 0 && report.iterations == 0 && report.relative_residual == 0);
}

TEST(least_squares_of_any_shape_and_rank, EVERYWHERE | NEEDS_DIRECT, 6) {
    const struct {
        model a;
        int64_t rank;
        double squared_residual;
    } cases[] = {
        {MODEL(3, 2, {0, 0, 1}, {1, 1, 1}, {2, 0, 1}, {2, 1, 1}), 2, 3},
        {MODEL(3, 3, {0, 0, 1}, {0, 2, 2}, {1, 1, 1}, {2, 0, 1}, {2, 1, 1}, {2, 2, 2}), 2, 3},
        {MODEL(3, 4, {0, 3, 2}, {1, 1, 1}, {1, 2, 1}, {2, 0, 1}), 3, 0},
        {MODEL(3, 2, {0, 0, 1}, {1, 1, 1e-9}), 1, 4},
        {empty_model(3, 2, 0), 0, 5},
        {empty_model(3, 0, 0), 0, 5}};
    const model a = cases[_i].a;
    const double complex b[] = {1, 2, 0};
    spr_solve_options options = by(a.cols == 3 ? SPR_SOLVER_QR : SPR_SOLVER_AUTO);
    options.rank_tolerance = _i == 3 ? 1e-6 : -1;
    const double complex *x;
    const spr_solve_report report = solved(csr_of(a), column_of(3, b), options, &x);
    ck_assert(report.solver == SPR_SOLVER_QR && report.rank == cases[_i].rank);
    ck_assert_double_eq_tol(5 * pow(distance(product_of(a, x, 1), b, 3), 2),
                            cases[_i].squared_residual, 1e-12);
    ck_assert_double_eq_tol(5 * pow(report.relative_residual, 2), cases[_i].squared_residual,
                            1e-12);
    if (_i == 0)
        ck_assert_double_lt(distance(x, (double complex[]){0, 1}, 2), 1e-15);
}

/* Neither the scale of b, nor that of single rows and columns, makes a matrix singular. */
TEST(scaling_does_no_harm, EVERYWHERE | NEEDS_DIRECT, 4) {
    const double huge = _i % 2 ? 1e200 : 1e-200;
    const model a = _i < 2 ? MODEL(3, 3, {0, 0, 2}, {0, 2, 1}, {2, 0, 1}, {1, 1, 1}, {2, 2, 3})
                           : MODEL(3, 3, {0, 0, 1e30}, {0, 1, 2}, {0, 2, 1e-30}, {1, 0, 3e10},
                                   {1, 1, 1e-20}, {2, 0, 1e30}, {2, 2, 5e-30});
    const double complex expected[] = {huge * (_i < 2 ? 1 : 1e-30), 2 * huge,
                                       huge * (_i < 2 ? 3 : 1e30)};
    const double complex *x;
    solved(csr_of(a), column_of(3, product_of(a, expected, 1)),
           by(_i < 2 ? SPR_SOLVER_CG : SPR_SOLVER_LU), &x);
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(creal(x[i]) / creal(expected[i]), 1, 1e-9);
}

TEST(auto_falls_back_and_says_so, ON_CPU | ON_GPU | NEEDS_DIRECT, 2) {
    seed_random(_i);
    const bool is_large = _i && IS_REAL_GPU(here);
    model a = grid_system(is_large ? 230 : 5, is_large ? 230 : 5, false, SPR_F64);
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value = e->row == e->col ? 0.25 : e->value; /* no longer definite */
    const double complex *b = random_values(a.rows, SPR_F64);
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.max_iterations = 50;
    const double complex *x;
    const spr_solve_report report = solved(csr_of(a), column_of(a.rows, b), options, &x);
    ck_assert_msg(report.solver == SPR_SOLVER_LU &&
                      strstr(report.account, "cholesky failed (the matrix is not positive"),
                  "%s", report.account);
    ck_assert_int_eq(strstr(report.account, "minres failed on the GPU") != NULL, is_large);
    ck_assert_double_lt(distance(product_of(a, x, 1), b, a.rows), 1e-9);
}

TEST(a_solver_serves_later_right_hand_sides, EVERYWHERE | NEEDS_DIRECT, 2) {
    seed_random(_i);
    const model a = grid_system(9, 9, false, SPR_F64);
    const int64_t *map = random_permutation(a.rows);
    spr_solve_options options = by(_i ? SPR_SOLVER_CHOLESKY : SPR_SOLVER_CG);
    options.ordering = ordering_of(a.rows, map, a.rows, map);
    spr_solver *solver;
    OK(spr_solver_create(csr_of(a), &options, NULL, &solver, &error));
    spr_array *x;
    for (int round = 0; round < 3; round++) {
        const double complex *expected = random_values(a.rows, SPR_F64);
        spr_solve_report report = SPR_SOLVE_REPORT_INIT;
        OK(spr_solver_solve(solver, column_of(a.rows, product_of(a, expected, 1)), NULL, &x,
                            &report, &error));
        ck_assert_double_lt(distance(values_of(keep_array(x)), expected, a.rows), 1e-9);
        ck_assert_str_eq(report.method, "given");
        FAILS(SPR_ERROR_DATA, "in row 1",
              spr_solver_solve(solver, column_of(a.rows, (double complex[81]){0, NAN}), NULL, &x,
                               NULL, &error));
    }
    FAILS(SPR_ERROR_MISMATCH, "b has 1 rows",
          spr_solver_solve(solver, column_of(1, (double complex[]){1}), NULL, &x, NULL, &error));
    spr_solver_free(solver);
}

/* Its rows of constraints have no diagonal. */
TEST(a_saddle_point_is_solved, EVERYWHERE, 8) {
    seed_random(_i);
    const model k = grid_system(12, 12, false, FLOATING_TYPES[1 + _i % 2 * 2]);
    const int64_t constraints = k.rows / 4, n = k.rows + constraints;
    model a = empty_model(n, n, k.count + 4 * constraints);
    for (const entry *e = k.entries; e < k.entries + k.count; e++)
        add_entry(&a, e->row, e->col, e->value);
    for (int64_t i = 0; i < 2 * constraints; i++) {
        add_entry(&a, k.rows + i / 2, i, i % 2 ? 9 : -7);
        add_entry(&a, i, k.rows + i / 2, i % 2 ? 9 : -7);
    }
    const double complex *expected = random_values(n, SPR_F64);
    const spr_type type = _i % 2 ? SPR_COMPLEX_F64 : SPR_F64;
    spr_solve_options options = by((spr_solver_kind[]){SPR_SOLVER_AUTO, SPR_SOLVER_GMRES}[_i / 4]);
    options.preconditioner = _i / 2 % 2 ? SPR_PRECONDITIONER_FSAI : SPR_PRECONDITIONER_JACOBI;
    const double complex *x;
    const spr_solve_report report =
        solved(matrix_of(a, SPR_CSR, SPR_32_32, type),
               array_of(type, SPR_COLUMN_MAJOR, n, 1, product_of(a, expected, 1)), options, &x);
    ck_assert_int_eq(report.solver, _i / 4 ? SPR_SOLVER_GMRES : SPR_SOLVER_MINRES);
    ck_assert_double_lt(distance(x, expected, n), 1e-8);
}

/* Without restarts it is optimal, so a longer basis takes no more iterations. */
TEST(gmres_restarts, EVERYWHERE, 1) {
    seed_random(1);
    const model a = as_laplacian(grid_system(9, 9, true, SPR_F64), 0.01);
    const double complex *expected = random_values(a.rows, SPR_F64);
    spr_solve_options options = by(SPR_SOLVER_GMRES);
    int64_t fewest = INT64_MAX;
    for (options.restart = 7; options.restart < 400; options.restart *= 3) {
        const double complex *x;
        const spr_solve_report report =
            solved(csr_of(a), column_of(a.rows, product_of(a, expected, 1)), options, &x);
        ck_assert_double_lt(distance(x, expected, a.rows), 1e-7);
        ck_assert_int_le(report.iterations, fewest);
        ck_assert(options.restart > 7 || report.iterations > a.rows);
        fewest = report.iterations;
    }
    ck_assert_int_le(fewest, a.rows);
}

/* A Dirichlet row and a point load make the first residual orthogonal to every later one. */
TEST(bicgstab_restarts_after_a_breakdown, EVERYWHERE, 1) {
    const model a =
        MODEL(3, 3, {0, 0, 1}, {1, 0, -1}, {1, 1, 2}, {1, 2, -1}, {2, 1, -1}, {2, 2, 2});
    const double complex *x;
    solved(csr_of(a), column_of(3, (double complex[]){3, 0, 0}), by(SPR_SOLVER_BICGSTAB), &x);
    ck_assert_double_lt(distance(x, (double complex[]){3, 2, 1}, 3), 1e-9);
    solved(csr_of(MODEL(2, 2, {0, 1, 1}, {1, 0, 1})), column_of(2, (double complex[]){1, 0}),
           by(SPR_SOLVER_BICGSTAB), &x);
    ck_assert_double_lt(distance(x, (double complex[]){0, 1}, 2), 1e-9);
}

TEST(symmetry_allows_for_rounding, EVERYWHERE | NEEDS_DIRECT, 3) {
    const model a = MODEL(3, 3, {0, 0, 5}, {0, 1, 1}, {0, 2, 3e-16}, {1, 0, 1 + 4e-16}, {1, 1, 5},
                          {2, 0, -2e-17}, {2, 1, 1e-16}, {2, 2, 5});
    const double complex *x;
    solved(csr_of(a), column_of(3, (double complex[]){7, 11, 15}),
           by((spr_solver_kind[]){SPR_SOLVER_CG, SPR_SOLVER_MINRES, SPR_SOLVER_CHOLESKY}[_i]), &x);
    ck_assert_double_lt(distance(x, (double complex[]){1, 2, 3}, 3), 1e-9);
}

TEST(equal_maps_in_two_arrays_are_one_permutation, EVERYWHERE, 1) {
    seed_random(0);
    const model a = grid_system(4, 5, false, SPR_F64);
    const int64_t *map = random_permutation(a.rows);
    int64_t *twin = memcpy(temporary(a.rows, sizeof *twin), map, (size_t)a.rows * sizeof *map);
    const double complex *expected = random_values(a.rows, SPR_F64);
    const double complex *b = product_of(a, expected, 1), *x;
    spr_solve_options options = by(SPR_SOLVER_CG);
    options.ordering = ordering_of(a.rows, map, a.rows, twin);
    solved(csr_of(a), column_of(a.rows, b), options, &x);
    ck_assert_double_lt(distance(x, expected, a.rows), 1e-9);
    twin[0] = map[1];
    twin[1] = map[0];
    options.ordering = ordering_of(a.rows, map, a.rows, twin);
    FAILS(SPR_ERROR_MISMATCH, "one permutation for both", try_to_solve(a, b, options));
}

static spr_solver_kind chosen_for(const spr_matrix *a, int64_t right_hand_sides,
                                  const char **method) {
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.right_hand_sides = right_hand_sides;
    const int64_t n = spr_matrix_get_view(a).rows;
    const double complex *x;
    const spr_solve_report report = solved(a, column_of(n, random_values(n, SPR_F64)), options, &x);
    *method = report.method;
    return report.solver;
}

TEST(auto_counts_the_right_hand_sides, ON_CPU | NEEDS_DIRECT, 1) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    spr_matrix *cube;
    OK(spr_generate(here, "star7", 29, &how, &cube, &error));
    const char *method;
    ck_assert_int_eq(chosen_for(keep_matrix(cube), 1, &method), SPR_SOLVER_CG);
    ck_assert_int_eq(chosen_for(cube, 100, &method), SPR_SOLVER_CHOLESKY);
}

/* A ring whose middle row is full, and then its middle column too. */
TEST(a_dense_row_is_put_last, ON_CPU | NEEDS_DIRECT, 4) {
    seed_random(_i);
    const int64_t n = 5000;
    const spr_type type = _i % 2 ? SPR_COMPLEX_F64 : SPR_F64;
    model a = empty_model(n, n, 5 * n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(&a, i, i, 4);
        add_entry(&a, i, (i + 1) % n, _i % 2 ? I : -1);
        add_entry(&a, (i + 1) % n, i, -1);
        add_entry(&a, n / 2, i, 0.5);
        if (_i >= 2)
            add_entry(&a, i, n / 2, 0.25);
    }
    const double complex *expected = random_values(n, type), *x;
    const spr_solve_report report =
        solved(matrix_of(a, SPR_CSR, SPR_32_32, type),
               array_of(type, SPR_COLUMN_MAJOR, n, 1, product_of(a, expected, 1)),
               by(SPR_SOLVER_AUTO), &x);
    ck_assert_int_eq(report.solver, SPR_SOLVER_LU);
    ck_assert_str_eq(report.method, "amd");
    ck_assert_double_lt(distance(x, expected, n), 1e-12);
}
