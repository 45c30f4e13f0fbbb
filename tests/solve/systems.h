/* Systems to solve, and a check that shares no code with the solvers. */
#ifndef TESTS_SOLVE_SYSTEMS_H
#define TESTS_SOLVE_SYSTEMS_H

#include "support/model.h"

#include <math.h>

static const spr_solver_kind ITERATIVE[] = {SPR_SOLVER_CG, SPR_SOLVER_MINRES, SPR_SOLVER_BICGSTAB,
                                            SPR_SOLVER_GMRES};

static inline bool needs_symmetry(spr_solver_kind kind) {
    return kind == SPR_SOLVER_CG || kind == SPR_SOLVER_MINRES || kind == SPR_SOLVER_CHOLESKY;
}

static inline spr_solve_options by(spr_solver_kind kind) {
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = kind;
    return options;
}

static inline spr_array *column_of(int64_t length, const double complex *values) {
    return array_of(SPR_F64, SPR_COLUMN_MAJOR, length, 1, values);
}

static inline spr_solve_report solved(const spr_matrix *a, const spr_array *b,
                                      spr_solve_options options, const double complex **x) {
    spr_array *found;
    spr_solve_report report = SPR_SOLVE_REPORT_INIT;
    OK(spr_solve(a, b, &options, NULL, &found, &report, &error));
    ck_assert_ptr_eq(spr_array_context(keep_array(found)), here);
    *x = values_of(found);
    return report;
}

static inline spr_status try_to_solve(model a, const double complex *b, spr_solve_options options) {
    spr_array *x;
    const spr_status status =
        spr_solve(csr_of(a), column_of(a.rows, b), &options, NULL, &x, NULL, &error);
    ck_assert_int_eq(x != NULL, status == SPR_OK);
    spr_array_free(x);
    return status;
}

static inline double distance(const double complex *found, const double complex *expected,
                              int64_t count) {
    double squares = 0, norm = 0;
    for (int64_t i = 0; i < count; i++) {
        squares += pow(cabs(found[i] - expected[i]), 2);
        norm += pow(cabs(expected[i]), 2);
    }
    return sqrt(squares / norm);
}

/* A scrambled grid, or with a `width` of 1 a path. It is Hermitian positive definite unless `skew`.
 */
static inline model grid_system(int64_t width, int64_t length, bool skew, spr_type type) {
    const int64_t n = width * length;
    const int64_t *name = random_permutation(n);
    model a = empty_model(n, n, 5 * n);
    for (int64_t v = 0; v < n; v++) {
        add_entry(&a, name[v], name[v], (double)(9 + random_below(30)));
        for (int64_t step = width; step > 0; step = step > 1 && (v + 1) % width ? 1 : 0) {
            const double complex value = (double)(1 + random_below(2)) *
                                         (type >= SPR_COMPLEX_F32 && random_below(2) ? I : -1);
            if (v + step < n) {
                add_entry(&a, name[v], name[v + step], value);
                add_entry(&a, name[v + step], name[v], skew ? -2 * value : conj(value));
            }
        }
    }
    return a;
}

/* Makes each row sum to `excess`, with sevenths, whose rounding hides an exact zero. */
static inline model as_laplacian(model a, double excess) {
    double complex *sums = temporary(a.rows, sizeof *sums);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value = e->row == e->col ? 0 : -cabs(e->value) / 7;
        sums[e->row] += e->value;
    }
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value += e->row == e->col ? excess - sums[e->row] : 0;
    return a;
}

static inline model copy_of(model a) {
    model copy = empty_model(a.rows, a.cols, a.count);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        add_entry(&copy, e->row, e->col, e->value);
    return copy;
}

static inline double largest_error(const double complex *found, const double complex *expected,
                                   int64_t count) {
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = cabs(found[i] - expected[i]) <= largest ? largest : cabs(found[i] - expected[i]);
    return largest;
}

#endif
