#include "solve/systems.h"

#include <stdio.h>

static spr_solve_report solved_closely(model a, spr_type type, spr_solve_options options) {
    const double complex *expected = random_values(a.rows, type);
    const double complex *x;
    const spr_solve_report report = solved(
        matrix_of(a, SPR_CSR, SPR_32_32, type),
        array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, product_of(a, expected, 1)), options, &x);
    ck_assert_double_lt(distance(x, expected, a.rows), 1e-4);
    return report;
}

/* Dense blocks on the diagonal, of 1 to `largest` rows. */
static model block_diagonal(int64_t n, int64_t largest, bool skew, spr_type type) {
    model a = empty_model(n, n, n * largest);
    for (int64_t first = 0, size = largest; first < n;
         first += size, size = 1 + random_below(largest))
        for (int64_t i = first; i < first + size && i < n; i++) {
            add_entry(&a, i, i, (double)(10 * size + random_below(9)));
            for (int64_t j = first; j < i; j++) {
                const double complex value = random_value(type);
                add_entry(&a, i, j, value);
                add_entry(&a, j, i, skew ? random_value(type) : conj(value));
            }
        }
    return a;
}

/* The factors then have room for the whole inverse, so only their rounding is left to iterate on.
 */
TEST(approximate_inverses_are_exact_on_blocks, EVERYWHERE, 32) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4];
    spr_solve_options options = by(ITERATIVE[_i / 4 % 4]);
    options.preconditioner = _i / 16 ? SPR_PRECONDITIONER_FSAI : SPR_PRECONDITIONER_BLOCK_JACOBI;
    options.method = _i % 3 ? "random" : "none";
    options.tolerance = 1e-5;
    const model a = block_diagonal(300, _i % 5 ? 32 : 3, !needs_symmetry(options.kind), type);
    const spr_solve_report report = solved_closely(a, type, options);
    ck_assert_int_eq(report.preconditioner, options.preconditioner);
    ck_assert_int_eq(report.iterations, 1);
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    const int64_t with_jacobi = solved_closely(a, type, options).iterations;
    ck_assert(with_jacobi > 1 && with_jacobi >= report.iterations);
}

TEST(long_rows_keep_their_strongest_entries, EVERYWHERE, 4) {
    seed_random(_i);
    const int64_t n = 400;
    model a = empty_model(n, n, 2 * n * 45 + n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(&a, i, i, 4);
        for (int64_t j = i < 45 ? 0 : i - 45; j < i; j++) {
            const double value = j == i - 40 && i / 40 % 2 ? -3.9 : 1e-9;
            add_entry(&a, i, j, value);
            add_entry(&a, j, i, value);
        }
    }
    spr_solve_options options = by(ITERATIVE[_i]);
    options.preconditioner = SPR_PRECONDITIONER_FSAI;
    options.tolerance = 1e-5;
    ck_assert_int_eq(solved_closely(a, SPR_F64, options).iterations, 1);
}

/* Rows that are too long to keep whole, or to walk along. */
TEST(fsai_repeats_on_crowded_rows, EVERYWHERE, 2) {
    seed_random(_i);
    const int64_t n = 900;
    model a = empty_model(n, n, n * n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(&a, i, i, 1);
        for (int64_t j = 0; j < i; j++)
            if (j == 0 || random_below(n) < (_i ? 300 : 60)) {
                const double strength = random_below(_i ? 40 : 8) ? 0.002 : 0.1;
                const double value = random_below(2) ? strength : -strength;
                add_entry(&a, i, j, j ? value : value / 10);
                add_entry(&a, j, i, j ? value : value / 10);
            }
    }
    spr_solve_options options = by(SPR_SOLVER_CG);
    options.preconditioner = SPR_PRECONDITIONER_FSAI;
    const spr_array *b = column_of(n, random_values(n, SPR_F64));
    const double complex *x, *again;
    const spr_solve_report report = solved(csr_of(a), b, options, &x);
    solved(csr_of(a), b, options, &again);
    ck_assert_mem_eq(x, again, (size_t)n * sizeof *x);
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    ck_assert_int_lt(report.iterations, solved(csr_of(a), b, options, &x).iterations);
}

TEST(auto_takes_fsai_where_it_pays, EVERYWHERE, 1) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    spr_matrix *box;
    OK(spr_generate(here, "box27", 12, &how, &box, &error));
    const model a = model_of(keep_matrix(box));
    spr_solve_options options = by(SPR_SOLVER_CG);
    const spr_solve_report chosen = solved_closely(a, SPR_F64, options);
    ck_assert_int_eq(chosen.preconditioner, SPR_PRECONDITIONER_FSAI);
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    ck_assert_int_lt(chosen.iterations, solved_closely(a, SPR_F64, options).iterations);
    ck_assert_int_eq(solved_closely(as_laplacian(a, 1), SPR_F64, by(SPR_SOLVER_CG)).preconditioner,
                     SPR_PRECONDITIONER_JACOBI);
}

TEST(auto_falls_back_when_fsai_does_not_fit, ON_CPU | ON_GPU, 1) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    spr_matrix *box;
    OK(spr_generate(NULL, "box27", 30, &how, &box, &error));
    const int64_t n = spr_matrix_get_view(keep_matrix(box)).rows;
    const spr_array *b = column_of(n, random_values(n, SPR_F64));
    spr_solve_options options = by(SPR_SOLVER_CG);
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    const double complex *x;
    size_t needed = 0;
    for (int round = 0; round < 2; round++) { /* under a limit, a CPU's plan makes no copy */
        spr_context *roomy = context_like_here(needed, (spr_allocator){0});
        solved(converted(box, SPR_CSR, roomy), b, options, &x);
        needed = spr_context_peak_bytes(roomy);
    }
    spr_context *tight = context_like_here(needed, (spr_allocator){0});
    const spr_solve_report report =
        solved(converted(box, SPR_CSR, tight), b, by(SPR_SOLVER_CG), &x);
    ck_assert_int_eq(report.preconditioner, SPR_PRECONDITIONER_JACOBI);
    ck_assert_msg(strstr(report.account, "cg with fsai failed"), "%s", report.account);
}

typedef struct own {
    spr_plan *inverse;
    int calls;
    int fails_at;
} own;

static spr_status apply_own(const spr_array *r, spr_array *z, void *user, spr_error *failure) {
    own *self = user;
    ck_assert_ptr_eq(spr_array_context(r), here);
    if (++self->calls != self->fails_at)
        return spr_plan_multiply(self->inverse, SPR_ORIGINAL_ORDER, 1, r, 0, z, failure);
    snprintf(failure->message, sizeof failure->message, "no coarse grid");
    return SPR_ERROR_EXTERNAL;
}

/* 2 x 2 blocks between distant rows, in units of any size, and their exact inverse. */
static void pairs(int64_t n, bool skew, bool has_units, model *a, model *inverse) {
    const int64_t *name = random_permutation(n);
    *a = empty_model(n, n, 2 * n);
    *inverse = empty_model(n, n, 2 * n);
    for (int64_t k = 0; k < n; k += 2) {
        const double unit = has_units ? pow(10, (double)random_below(40) - 20) : 1;
        const double block[2][2] = {{5 * unit * unit, 2 * unit},
                                    {(skew ? -1 : 2) * unit, (double)(1 + random_below(9))}};
        const double determinant = block[0][0] * block[1][1] - block[0][1] * block[1][0];
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++) {
                add_entry(a, name[k + i], name[k + j], block[i][j]);
                add_entry(inverse, name[k + i], name[k + j],
                          (i == j ? block[1 - i][1 - j] : -block[i][j]) / determinant);
            }
    }
}

/* Only an inverse applied in the caller's numbering and units ends the iteration at once. */
TEST(a_callers_preconditioner_sees_the_matrix_as_given, EVERYWHERE, 32) {
    seed_random(_i);
    spr_solve_options options = by(ITERATIVE[_i % 4]);
    options.method = _i / 4 % 2 ? "random" : "none";
    model a, inverse;
    pairs(200, !needs_symmetry(options.kind), _i / 8 % 2, &a, &inverse);
    own state = {0};
    if (_i / 16) {
        options.approximate_inverse = converted(csr_of(inverse), SPR_COO, NULL);
    } else {
        OK(spr_plan_create(csr_of(inverse), NULL, NULL, NULL, &state.inverse, &error));
        keep_plan(state.inverse);
        options.precondition = apply_own;
        options.precondition_user = &state;
    }
    const double complex *b = random_values(a.rows, SPR_F64), *x;
    const spr_solve_report report = solved(csr_of(a), column_of(a.rows, b), options, &x);
    ck_assert(report.preconditioner == SPR_PRECONDITIONER_OWN);
    /* With units, rows of small scale take two more iterations, and checking x another two. */
    ck_assert_int_le(report.iterations, _i / 8 % 2 ? 5 : 1);
    ck_assert_double_lt(distance(x, product_of(inverse, b, 1), a.rows), 1e-9);
}

TEST(a_bad_preconditioner_is_named, EVERYWHERE, 2) {
    seed_random(0);
    model a, inverse;
    pairs(20, false, false, &a, &inverse);
    const double complex *b = random_values(a.rows, SPR_F64);
    own state = {.fails_at = 1};
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.precondition = apply_own;
    options.precondition_user = &state;
    FAILS(SPR_ERROR_EXTERNAL, "the preconditioner failed: no coarse grid",
          try_to_solve(a, b, options));
    ck_assert_int_eq(state.calls, 1);
    for (entry *e = inverse.entries; e < inverse.entries + inverse.count; e++)
        e->value = -e->value;
    options.approximate_inverse = csr_of(inverse);
    FAILS(SPR_ERROR_ARGUMENT, "not as both", try_to_solve(a, b, options));
    options.precondition = NULL;
    OK(try_to_solve(a, b, options)); /* by gmres */
    options.kind = _i ? SPR_SOLVER_MINRES : SPR_SOLVER_CG;
    FAILS(SPR_ERROR_NOT_POSITIVE_DEFINITE, "the preconditioner is not",
          try_to_solve(a, b, options));
    inverse.entries[0].value = NAN;
    options.approximate_inverse = csr_of(inverse);
    FAILS(SPR_ERROR_BREAKDOWN, "broke down", try_to_solve(a, b, options));
    options.approximate_inverse = csr_of(MODEL(1, 1, {0, 0, 1}));
    FAILS(SPR_ERROR_MISMATCH, "inverse is 1 x 1", try_to_solve(a, b, options));
    options.preconditioner = SPR_PRECONDITIONER_FSAI;
    FAILS(SPR_ERROR_ARGUMENT, "cannot go with fsai", try_to_solve(a, b, options));
    options.approximate_inverse = NULL;
    options.kind = SPR_SOLVER_LU;
    FAILS(SPR_ERROR_ARGUMENT, "lu is direct", try_to_solve(a, b, options));
}
