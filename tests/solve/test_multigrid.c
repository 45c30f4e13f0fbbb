/* The preconditioner amg. */
#include "solve/systems.h"

typedef enum medium { EVEN, LAYERED, JUMPING, FLOATING, WINDY, MEDIA } medium;

static double conductance(medium kind, int64_t side, int64_t v, bool is_across) {
    if (kind == JUMPING)
        return (v % side * 5 / side + v / side * 5 / side * 2) % 3 == 0 ? 1e6 : 1;
    return kind == LAYERED && is_across ? 1e-3 : 1;
}

/* A square grid that is held along one edge, unless it floats. */
static model diffusion(medium kind, int64_t side, bool scrambles) {
    const int64_t n = side * side, *name = random_permutation(n);
    model a = empty_model(n, n, 9 * n);
    for (int64_t v = 0; v < n; v++) {
        const int64_t i = scrambles ? name[v] : v;
        add_entry(&a, i, i,
                  v % side == 0 && kind != FLOATING ? conductance(kind, side, v, false) : 0);
        for (int is_across = 0; is_across < 2; is_across++) {
            const int64_t w = v + (is_across ? side : 1);
            if (is_across ? w >= n : w % side == 0)
                continue;
            const int64_t j = scrambles ? name[w] : w;
            const double c =
                fmin(conductance(kind, side, v, is_across), conductance(kind, side, w, is_across));
            const double downwind = c + (kind == WINDY ? 4 : 0);
            add_entry(&a, i, i, c);
            add_entry(&a, i, j, -c);
            add_entry(&a, j, j, downwind);
            add_entry(&a, j, i, -downwind);
        }
    }
    return canonical(a, SPR_F64);
}

static spr_solve_options with_amg(double tolerance) {
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.preconditioner = SPR_PRECONDITIONER_AMG;
    options.tolerance = tolerance;
    return options;
}

static int64_t iterations_for(model a, spr_type type, spr_solve_options options) {
    const double complex *wanted = random_values(a.cols, type), *x;
    const spr_solve_report report =
        solved(matrix_of(a, SPR_CSR, SPR_32_32, type),
               array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, product_of(a, wanted, 1)), options, &x);
    ck_assert_msg(report.preconditioner == SPR_PRECONDITIONER_AMG &&
                      !strstr(report.account, "failed"),
                  "%s", report.account);
    ck_assert_double_le(distance(product_of(a, x, 1), product_of(a, wanted, 1), a.rows),
                        2 * options.tolerance);
    return report.iterations;
}

TEST(amg_needs_few_iterations_at_any_size, EVERYWHERE, 2 * MEDIA) {
    seed_random(_i);
    spr_solve_options options = with_amg(1e-8);
    options.method = _i % 2 ? "rcm" : "none";
    const int64_t small = iterations_for(diffusion((medium)(_i / 2), 45, _i % 2), SPR_F64, options);
    const int64_t big = iterations_for(diffusion((medium)(_i / 2), 128, _i % 2), SPR_F64, options);
    ck_assert_int_le(big, 40);
    ck_assert_double_le((double)big, 1.5 * (double)small + 2);
}

/* On a checkerboard of cubes, each stiff one ends as a single node. Those at one face are held. */
TEST(amg_moves_each_stiff_inclusion, EVERYWHERE, 1) {
    enum { CUBE = 5, SIDE = 8 * CUBE, N = SIDE * SIDE * SIDE };
    seed_random(0);
    model a = empty_model(N, N, INT64_C(13) * N);
    for (int v = 0; v < N; v++) {
        const bool is_stiff =
            (v % SIDE / CUBE + v / SIDE % SIDE / CUBE + v / SIDE / SIDE / CUBE) % 2;
        add_entry(&a, v, v, v % SIDE > 0 ? 0 : is_stiff ? 1e6 : 1);
        for (int step = 1; step < N; step *= SIDE) {
            const int next = v / step % SIDE + 1, w = v + step;
            if (next == SIDE)
                continue;
            const double c = is_stiff && next % CUBE > 0 ? 1e6 : 1;
            add_entry(&a, v, v, c);
            add_entry(&a, v, w, -c);
            add_entry(&a, w, w, c);
            add_entry(&a, w, v, -c);
        }
    }
    ck_assert_int_le(iterations_for(canonical(a, SPR_F64), SPR_F64, with_amg(1e-8)), 25);
}

TEST(amg_serves_each_solver_type_and_size, EVERYWHERE, 48) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i / 4 % 4];
    spr_solve_options options = with_amg(1e-5);
    options.kind = ITERATIVE[_i % 4];
    const model a = diffusion(needs_symmetry(options.kind) ? EVEN : WINDY,
                              (int64_t[]){1, 9, 50}[_i / 16], true);
    for (entry *e = a.entries; type >= SPR_COMPLEX_F32 && e < a.entries + a.count; e++)
        e->value += e->row == e->col ? 0x1p-6 : e->row < e->col ? 0x1p-9 * I : -0x1p-9 * I;
    ck_assert_int_le(iterations_for(a, type, options), _i < 32 ? 2 : 25);
}

/* Its few iterations must not pass for a good condition. The last case has rows scaled at random,
 * which may defeat it and end in a factorisation. */
TEST(amg_gives_an_accurate_x_by_default, EVERYWHERE, HAVE_DIRECT ? 3 : 2) {
    seed_random(_i);
    const model a = diffusion(_i == 0 ? JUMPING : LAYERED, 110, true);
    int64_t *shifts = temporary(a.rows, sizeof *shifts);
    for (int64_t i = 0; _i == 2 && i < a.rows; i++)
        shifts[i] = random_below(4) == 0 ? 40 : 0;
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value = ldexp(round(1024 * creal(e->value)), (int)shifts[e->row]);
    const double complex *wanted = random_values(a.cols, SPR_F64), *x;
    const spr_solve_report report =
        solved(csr_of(a), column_of(a.rows, product_of(a, wanted, 1)), with_amg(0), &x);
    ck_assert_msg(_i == 2 || report.preconditioner == SPR_PRECONDITIONER_AMG, "%s", report.account);
    ck_assert_double_le(largest_error(x, wanted, a.rows), 1e-4);
}

TEST(amg_names_an_indefinite_or_inconsistent_system, EVERYWHERE, 2) {
    seed_random(_i);
    const model a = diffusion(_i ? FLOATING : EVEN, 40, false);
    double complex *b = temporary(a.rows, sizeof *b);
    b[7] = 1;
    for (entry *e = a.entries; !_i && e < a.entries + a.count; e++)
        e->value -= e->row == e->col ? 0.5 : 0;
    spr_solve_options options = with_amg(0);
    options.kind = SPR_SOLVER_CG;
    const spr_status status = try_to_solve(a, b, options);
    ck_assert_msg(status == SPR_ERROR_NOT_POSITIVE_DEFINITE ||
                      (_i && (status == SPR_ERROR_NOT_CONVERGED || status == SPR_ERROR_SINGULAR)),
                  "%s", error.message);
}

/* Springs along the sides and diagonals of a strip's cells, which is clamped at one end. */
static model truss(int64_t length, int64_t height, double complex **places) {
    const int64_t nodes = length * height;
    model a = empty_model(2 * nodes, 2 * nodes, 66 * nodes);
    *places = temporary(2 * nodes, sizeof **places);
    for (int64_t v = 0; v < nodes; v++) {
        const int64_t x = v / height, y = v % height;
        (*places)[v] = (double)(x + 1000);
        (*places)[nodes + v] = (double)y;
        for (int i = 0; i < 2 && x == 0; i++)
            add_entry(&a, 2 * v + i, 2 * v + i, 4);
        for (int way = 0; way < 4; way++) {
            const int64_t d[2] = {way > 0, way == 0 ? 1 : way - 2},
                          ends[2] = {v, v + d[0] * height + d[1]};
            for (int k = 0; k < 16 && x + d[0] < length && y + d[1] >= 0 && y + d[1] < height; k++)
                add_entry(&a, 2 * ends[k / 8] + k / 2 % 2, 2 * ends[k / 4 % 2] + k % 2,
                          (double)((k / 8 == k / 4 % 2 ? 1 : -1) * d[k / 2 % 2] * d[k % 2]));
        }
    }
    return canonical(a, SPR_F64);
}

TEST(rigid_motions_hasten_elasticity, EVERYWHERE, 2) {
    seed_random(_i);
    double complex *places;
    const model a = truss(300, 10, &places);
    const int64_t nodes = a.rows / 2;
    spr_solve_options options = with_amg(1e-10);
    options.method = _i ? "rcm" : NULL; /* which parts a node's rows */
    const int64_t without = iterations_for(a, SPR_F64, options);
    double complex *motions = temporary(3 * a.rows, sizeof *motions);
    for (int64_t row = 0; row < a.rows; row++) {
        motions[row % 2 * a.rows + row] = 1;
        motions[2 * a.rows + row] = row % 2 ? places[row / 2] : -places[nodes + row / 2];
    }
    options.preconditioner = SPR_PRECONDITIONER_AUTO;
    options.near_null = array_of(SPR_F32, SPR_COLUMN_MAJOR, a.rows, 3, motions);
    ck_assert_int_le(2 * iterations_for(a, SPR_F64, options), without);
    options.near_null = NULL;
    options.coordinates = array_of(SPR_F64, SPR_COLUMN_MAJOR, nodes, 2, places);
    ck_assert_int_le(2 * iterations_for(a, SPR_F64, options), without);
}

TEST(wrong_hints_for_amg_are_named, EVERYWHERE, 1) {
    const spr_matrix *a = csr_of(diffusion(EVEN, 4, false));
    double complex *values = temporary(64, sizeof *values);
    spr_solve_options options = with_amg(0);
    spr_solver *solver;
    options.coordinates = array_of(SPR_F64, SPR_ROW_MAJOR, 5, 3, values);
    FAILS(SPR_ERROR_MISMATCH, "coordinates are 5 x 3",
          spr_solver_create(a, &options, NULL, &solver, &error));
    values[16 + 9] = NAN;
    options.coordinates = array_of(SPR_F64, SPR_ROW_MAJOR, 16, 2, values);
    FAILS(SPR_ERROR_DATA, "in row 9", spr_solver_create(a, &options, NULL, &solver, &error));
    options.coordinates = NULL;
    options.near_null = array_of(SPR_F64, SPR_ROW_MAJOR, 8, 1, values);
    FAILS(SPR_ERROR_MISMATCH, "must have 16 rows",
          spr_solver_create(a, &options, NULL, &solver, &error));
    options.near_null = array_of(SPR_COMPLEX_F64, SPR_ROW_MAJOR, 16, 1, values);
    FAILS(SPR_ERROR_MISMATCH, "must be real",
          spr_solver_create(a, &options, NULL, &solver, &error));
    options.preconditioner = SPR_PRECONDITIONER_JACOBI;
    FAILS(SPR_ERROR_ARGUMENT, "for amg alone",
          spr_solver_create(a, &options, NULL, &solver, &error));
}

static double complex *preconditioned(spr_solver *solver, int64_t rows, const double complex *r) {
    spr_array *z = column_of(rows, r);
    OK(spr_solver_precondition(solver, z, z, &error));
    return values_of(z);
}

TEST(a_cycle_is_symmetric_and_follows_new_values, EVERYWHERE, 2) {
    seed_random(_i);
    const model a = diffusion(_i ? JUMPING : EVEN, 60, true);
    spr_solve_options options = with_amg(0);
    options.method = "cluster";
    spr_solver *solver;
    OK(spr_solver_create(csr_of(a), &options, NULL, &solver, &error));
    const double complex *u = random_values(a.rows, SPR_F64), *v = random_values(a.rows, SPR_F64);
    const double complex *mu = preconditioned(solver, a.rows, u),
                         *mv = preconditioned(solver, a.rows, v);
    double vmu = 0, umv = 0, umu = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        vmu += creal(v[i] * mu[i]);
        umv += creal(u[i] * mv[i]);
        umu += creal(u[i] * mu[i]);
    }
    ck_assert(umu > 0 && fabs(vmu - umv) < 1e-6 * umu);
    for (entry *e = a.entries; e < a.entries + a.count; e++)
        e->value *= 16;
    const spr_matrix *next = csr_of(a);
    const size_t held = spr_context_bytes_in_use(spr_matrix_context(next));
    OK(spr_solver_update(solver, next, NULL, &error));
    ck_assert_uint_le(spr_context_bytes_in_use(spr_matrix_context(next)), held);
    double complex *again = preconditioned(solver, a.rows, u);
    for (int64_t i = 0; i < a.rows; i++)
        again[i] *= 16;
    ck_assert_double_le(distance(again, mu, a.rows), 1e-6);
    FAILS(SPR_ERROR_MISMATCH, "r must be a packed vector of 3600 f64",
          spr_solver_precondition(solver, column_of(3, u), column_of(a.rows, u), &error));
    spr_solver_free(solver);
}

TEST(amg_has_the_same_bits_on_any_threads, ON_CPU, 1) {
    seed_random(0);
    const model a = diffusion(JUMPING, 170, true);
    const double complex *b = random_values(a.rows, SPR_F64), *first = NULL, *x;
    for (int threads = 1; threads <= 3; threads += 2) {
        here = cpu_with_threads(threads);
        solved(csr_of(a), column_of(a.rows, b), with_amg(1e-6), &x);
        first = first ? first : x;
    }
    ck_assert(largest_error(x, first, a.rows) == 0);
}

TEST(amg_leaves_an_expander_to_its_smoother, EVERYWHERE, 1) {
    enum { N = 5000 };
    seed_random(0);
    model a = empty_model(N, N, INT64_C(13) * N);
    for (int64_t i = 0; i < INT64_C(6) * N; i++) {
        const int64_t other = random_below(N);
        add_entry(&a, i / 6, i % 6 ? other : i / 6, 1);
        add_entry(&a, i % 6 ? other : i / 6, i / 6, 1);
    }
    here = context_like_here(16 << 20, (spr_allocator){0});
    ck_assert_int_le(
        iterations_for(as_laplacian(canonical(a, SPR_F64), 1e-4), SPR_F64, with_amg(1e-8)), 40);
}

/* A small shift makes it indefinite, though its rows still sum to nearly nothing. */
TEST(auto_takes_amg_for_a_long_mesh_and_leaves_it_when_it_fails, ON_CPU | ON_GPU, 2) {
    seed_random(0);
    const model a = diffusion(EVEN, IS_REAL_GPU(here) ? 400 : 230, false);
    for (entry *e = a.entries; _i && e < a.entries + a.count; e++)
        e->value -= e->row == e->col ? 0.002 : 0;
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.tolerance = 1e-6;
    const double complex *x;
    const spr_solve_report report =
        solved(csr_of(a), column_of(a.rows, random_values(a.rows, SPR_F64)), options, &x);
    ck_assert_msg(_i ? strstr(report.account, "cg with amg failed") != NULL
                     : report.preconditioner == SPR_PRECONDITIONER_AMG,
                  "%s", report.account);
}
