/* A system that cannot be solved gives a named error, and no x. */
#include "solve/systems.h"

static const double complex ONES[] = {1, 1, 1};

TEST(cg_needs_a_positive_definite_matrix, EVERYWHERE, 1) {
    const spr_solve_options cg = by(SPR_SOLVER_CG);
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "not positive definite: the diagonal of row 1",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {1, 1, -1}), ONES, cg));
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "differs from its column; use bicgstab",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 1}, {1, 0, 2}, {1, 1, 1}), ONES, cg));
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "only one triangle is stored, the upper; to mirror it",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}), ONES, cg));
    FAILS(SPR_ERROR_MISMATCH, "only one triangle is stored, the lower",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}), ONES, by(SPR_SOLVER_MINRES)));
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "met a direction",
          try_to_solve(MODEL(2, 2, {0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {1, 1, 1}),
                       (double complex[]){1, 0}, cg));
}

TEST(iterations_that_do_not_arrive, EVERYWHERE, 4) {
    FAILS(SPR_ERROR_BREAKDOWN, "bicgstab broke down",
          try_to_solve(MODEL(2, 2, {0, 1, 1}, {1, 0, -1}), (double complex[]){1, 0},
                       by(SPR_SOLVER_BICGSTAB)));
    seed_random(0);
    const model a = grid_system(20, 20, false, SPR_F64);
    spr_solve_options options = by(ITERATIVE[_i]);
    options.max_iterations = 2;
    FAILS(SPR_ERROR_NOT_CONVERGED, "after 2 iterations",
          try_to_solve(a, random_values(a.rows, SPR_F64), options));
    options.max_iterations = 0;
    options.tolerance = 1e-30;
    FAILS(SPR_ERROR_NOT_CONVERGED, "stays at",
          try_to_solve(a, random_values(a.rows, SPR_F64), options));
}

TEST(bad_input_is_named, EVERYWHERE, SPR_SOLVER_MINRES + 1) {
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

TEST(an_x_that_overflows_is_refused, EVERYWHERE | NEEDS_DIRECT, 1) {
    FAILS(SPR_ERROR_RANGE, "too large",
          try_to_solve(MODEL(1, 1, {0, 0, 1e-200}), (double complex[]){1e200}, by(SPR_SOLVER_LU)));
    FAILS(SPR_ERROR_RANGE, "too",
          try_to_solve(MODEL(1, 1, {0, 0, 1e200}), (double complex[]){1e-200}, by(SPR_SOLVER_LU)));
}

TEST(a_policy_without_the_host_keeps_amd_off_it, ON_DEVICES | NEEDS_AMD, 1) {
    const spr_matrix *a = csr_of(grid_system(4, 4, false, SPR_F64));
    spr_policy policy = SPR_POLICY_INIT;
    policy.contexts = &here;
    policy.context_count = 1;
    spr_solve_options options = by(SPR_SOLVER_CG);
    options.method = "amd";
    spr_solver *solver;
    FAILS(SPR_ERROR_NO_ROUTE, "only on a CPU",
          spr_solver_create(a, &options, &policy, &solver, &error));
    spr_compare_options compared = SPR_COMPARE_OPTIONS_INIT;
    compared.methods = &options.method;
    compared.method_count = 1;
    spr_comparison *comparison;
    FAILS(SPR_ERROR_NO_ROUTE, "only on a CPU",
          spr_compare(a, &compared, &policy, &comparison, &error));
}
