/* A system that cannot be solved gives a named error, and no x. */
#include "solve/systems.h"

static const double complex ONES[] = {1, 1, 1};

START_TEST(cg_needs_a_positive_definite_matrix) {
    const spr_solve_options cg = by(SPR_SOLVER_CG);
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "not positive definite: the diagonal of row 1",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {1, 1, -1}), ONES, cg));
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "differs from its column",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}), ONES, cg));
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "met a direction",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {1, 1, 1}),
                       (double complex[]){1, 0}, cg));
}
END_TEST

START_TEST(iterations_that_do_not_arrive) {
    FAILS(SPR_ERROR_BREAKDOWN, "bicgstab broke down",
          try_to_solve(MODEL(2, 2, {0, 1, 1}, {1, 0, 1}), (double complex[]){1, 0},
                       by(SPR_SOLVER_BICGSTAB)));
    seed_random(0);
    const model a = grid_system(20, 20, false, SPR_F64);
    spr_solve_options options = by(_i ? SPR_SOLVER_BICGSTAB : SPR_SOLVER_CG);
    options.max_iterations = 2;
    FAILS(SPR_ERROR_NOT_CONVERGED, "after 2 iterations",
          try_to_solve(a, random_values(a.rows, SPR_F64), options));
    options.max_iterations = 0;
    options.tolerance = 1e-30;
    FAILS(SPR_ERROR_NOT_CONVERGED, "stays at",
          try_to_solve(a, random_values(a.rows, SPR_F64), options));
}
END_TEST

START_TEST(bad_input_is_named) {
    const spr_solve_options options = by((spr_solver_kind)_i);
    FAILS(SPR_ERROR_DATA, "in row 1",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {1, 1, NAN}), ONES, options));
    if (_i == SPR_SOLVER_QR)
        return;
    FAILS(SPR_ERROR_SINGULAR, "row 1, counting from 0, is all zero",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {1, 1, 0}), ONES, options));
    if (_i != SPR_SOLVER_AUTO)
        FAILS(SPR_ERROR_MISMATCH, "is 3 x 2", try_to_solve(MODEL(3, 2, {0, 0, 1}), ONES, options));
    if (_i == SPR_SOLVER_TRIDIAGONAL)
        FAILS(SPR_ERROR_MISMATCH, "not tridiagonal",
              try_to_solve(MODEL(3, 3, {0, 1, 1}, {1, 2, 1}, {2, 0, 1}), ONES, options));
}
END_TEST

/* Rows that sum to zero, with values whose rounding hides that from elimination. b = 0 would even
 * have a solution. */
START_TEST(singular_matrices_are_found_out) {
    seed_random(_i);
    const bool skew = _i % 2;
    model a = grid_system(_i % 3 ? 2 + random_below(30) : 1, 3 + random_below(40), skew, SPR_F64);
    double complex *sums = temporary(a.rows, sizeof *sums);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value = e->row == e->col ? 0 : -cabs(e->value) / 7;
        sums[e->row] += e->value;
    }
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value -= e->row == e->col ? sums[e->row] : 0;
    FAILS(SPR_ERROR_SINGULAR, "singular",
          try_to_solve(a, _i % 5 ? sums : temporary(a.rows, sizeof *sums), by(SPR_SOLVER_AUTO)));
    FAILS(SPR_ERROR_SINGULAR, "singular",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {1, 1, 4}), ONES,
                       by(SPR_SOLVER_LU)));
}
END_TEST

START_TEST(an_x_that_overflows_is_refused) {
    FAILS(SPR_ERROR_RANGE, "too large",
          try_to_solve(MODEL(1, 1, {0, 0, 1e-200}), (double complex[]){1e200}, by(SPR_SOLVER_LU)));
}
END_TEST

void add_solve_failure_tests(void) {
    add_test(cg_needs_a_positive_definite_matrix, EVERYWHERE, 1);
    add_test(iterations_that_do_not_arrive, EVERYWHERE, 2);
    add_test(bad_input_is_named, EVERYWHERE, SPR_SOLVER_QR + 1);
    add_test(singular_matrices_are_found_out, ON_CPU | ON_GPU | NEEDS_DIRECT, 60);
    add_test(an_x_that_overflows_is_refused, EVERYWHERE | NEEDS_DIRECT, 1);
}
