/* The whole library at once: short of memory, from several threads, and on any kind of matrix. */
#include "support/failing_malloc.h"
#include "support/model.h"
#include "support/own_layout.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#define STEP(call) (status = status == SPR_OK ? (call) : status)

enum { SIDE = 7, N = SIDE * SIDE, METHODS = 21 };

static bool is_built(const char *method) {
    return (HAVE_METIS || !strstr(method, "metis")) && (HAVE_AMD || !strstr(method, "amd"));
}

/* These refuse some shapes, as their own tests check. */
static bool is_particular(const char *method) {
    return strstr("color matching btf", method);
}

/* These free all that they make, and use nothing of the harness, so that threads can run them. */
static spr_status examine(const spr_matrix *a, const spr_ordering *ordering, spr_error *failure) {
    spr_features features = SPR_FEATURES_INIT;
    spr_matrix *weights = NULL;
    spr_array *heatmap = NULL, *parts = NULL;
    spr_ordering *by_part = NULL;
    const spr_partition_options weighted = {.size = sizeof weighted, .edge_weights = true};
    spr_status status =
        spr_matrix_analyze(a, 2 * SPR_FEATURE_TRIANGLES - 1, NULL, &features, failure);
    STEP(spr_matrix_jaccard(a, NULL, &weights, failure));
    STEP(spr_matrix_heatmap(a, ordering, 4, 4, NULL, &heatmap, failure));
    STEP(spr_partition(a, 2, &weighted, NULL, &parts, &by_part, NULL, failure));
    spr_ordering_free(by_part);
    spr_array_free(parts);
    spr_array_free(heatmap);
    spr_matrix_free(weights);
    return status;
}

/* Multiplies by ones and solves for them again. */
static spr_status there_and_back(const spr_matrix *a, int variant, double *x_host,
                                 spr_error *failure) {
    double ones[N];
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    const char *method = is_built(spr_method_name(variant)) ? spr_method_name(variant) : "rcm";
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = !HAVE_DIRECT || variant % 7 == SPR_SOLVER_TRIDIAGONAL
                       ? SPR_SOLVER_CG
                       : (spr_solver_kind)(variant % 7);
    spr_ordering *ordering = NULL;
    spr_plan *plan = NULL;
    spr_array *x = NULL, *y = NULL, *found = NULL;
    spr_status status = spr_reorder(a, method, NULL, NULL, &ordering, failure);
    STEP(variant % 4 == 0 ? examine(a, ordering, failure) : SPR_OK);
    STEP(spr_plan_create(a, ordering, NULL, NULL, &plan, failure));
    STEP(spr_plan_update(plan, a, NULL, failure));
    STEP(spr_array_import(spr_matrix_context(a), spr_vector_view(SPR_F64, N, ones), &x, failure));
    STEP(spr_array_copy(x, spr_matrix_context(a), &y, failure));
    STEP(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, failure));
    STEP(spr_solve(a, y, &options, NULL, &found, NULL, failure));
    STEP(spr_array_export(found, x_host, N * sizeof *x_host, failure));
    spr_array_free(found);
    spr_array_free(y);
    spr_array_free(x);
    spr_plan_free(plan);
    spr_ordering_free(ordering);
    return status;
}

static void assert_ones(const double *x) {
    for (int i = 0; i < N; i++)
        ck_assert_double_eq_tol(x[i], 1, 1e-8);
}

static spr_matrix *laplacian(void) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    how.scramble = true;
    spr_matrix *a;
    OK(spr_generate(here, "star5", SIDE, &how, &a, &error));
    return keep_matrix(a);
}

static spr_status through_a_file(const spr_matrix *given, const char *path, int variant,
                                 double *x) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.layout = (spr_layout)(variant % 3);
    spr_matrix *a = NULL;
    spr_comparison *comparison = NULL;
    const spr_compare_options briefly = {.size = sizeof briefly,
                                         .methods = (const char *[]){"none"},
                                         .method_count = 1,
                                         .repeat = 1,
                                         .heatmap_side = 4};
    spr_status status = spr_matrix_write(given, spr_to_path(path), NULL, &error);
    STEP(spr_metadata_create(&options.metadata, &error));
    STEP(spr_matrix_read(here, spr_from_path(path), &options, &a, &error));
    STEP(there_and_back(a, variant, x, &error));
    STEP(variant == 1 ? spr_compare(a, &briefly, NULL, &comparison, &error) : SPR_OK);
    spr_comparison_free(comparison);
    spr_matrix_free(a);
    spr_metadata_free(options.metadata);
    return status;
}

/* Takes a symmetric matrix apart and puts it together again, by way of another layout. */
static spr_status rebuild(const spr_matrix *given, spr_layout layout, spr_matrix **result) {
    enum { STAGES = 6 };
    spr_matrix *m[STAGES] = {NULL};
    spr_array *diagonal = NULL, *values = NULL;
    spr_assembly *assembly = NULL;
    spr_plan *plan = NULL;
    spr_reorder_options by_nodes = SPR_REORDER_OPTIONS_INIT;
    by_nodes.block_size = SIDE;
    spr_ordering *ordering = NULL;
    const spr_import_options mirrored = {sizeof mirrored, SPR_BORROW, .symmetry = SPR_SYMMETRIC};
    spr_status status = spr_matrix_triangle(given, SPR_UPPER, 0, NULL, &m[0], &error);
    STEP(spr_matrix_import_as(here, spr_matrix_get_view(m[0]), &mirrored, &m[1], &error));
    STEP(spr_matrix_diagonal(m[1], NULL, &diagonal, &error));
    STEP(spr_matrix_scale(m[1], diagonal, diagonal, NULL, &m[2], &error));
    STEP(spr_matrix_add(m[1], (spr_complex){0, 0}, m[2], NULL, &m[3], &error));
    STEP(spr_matrix_convert(m[3], SPR_COO, here, NULL, &m[4], &error));
    const spr_matrix_view coo = spr_matrix_get_view(m[4]);
    STEP(spr_assembly_create(here, coo, 0, &assembly, &error));
    STEP(spr_array_borrow(here, spr_vector_view(SPR_F64, coo.nnz, coo.values), &values, &error));
    STEP(spr_reorder(given, "rcm", &by_nodes, NULL, &ordering, &error));
    STEP(spr_plan_create(
        given, ordering,
        &(spr_plan_options){sizeof(spr_plan_options), .operation = SPR_TRANSPOSE, .columns = 1},
        NULL, &plan, &error));
    STEP(spr_plan_assemble(plan, assembly, values, &error));
    STEP(spr_assemble(assembly, values, &m[5], &error));
    STEP(spr_matrix_convert_to(m[5], (spr_target){layout, {layout == SPR_ELL ? 0 : SIDE}}, here,
                               NULL, result, &error));
    spr_plan_free(plan);
    spr_ordering_free(ordering);
    spr_assembly_free(assembly);
    spr_array_free(values);
    spr_array_free(diagonal);
    for (int i = 0; i < STAGES; i++)
        spr_matrix_free(m[i]);
    return status;
}

static spr_status through_a_layout(const spr_matrix *given, const char *path, int variant,
                                   double *x) {
    const spr_layout layout =
        variant % 4 == 3 ? record_layout() : (spr_layout)(SPR_BSR + variant % 4);
    spr_matrix *a = NULL, *read = NULL, *corner = NULL;
    spr_array *list = NULL;
    spr_status status = rebuild(given, layout, &a);
    STEP(spr_matrix_write(a, spr_to_path(path), NULL, &error));
    STEP(spr_matrix_read(here, spr_from_path(path), NULL, &read, &error));
    const int32_t picked[] = {3, 1};
    STEP(spr_array_borrow(NULL, spr_vector_view(SPR_I32, 2, picked), &list, &error));
    STEP(spr_matrix_submatrix(a, list, list, NULL, &corner, &error));
    STEP(there_and_back(a, 1, x, &error));
    spr_array_free(list);
    spr_matrix_free(corner);
    spr_matrix_free(read);
    spr_matrix_free(a);
    return status;
}

/* Handles that leak show under AddressSanitizer, and arrays in any build. */
TEST(each_allocation_may_fail, ON_CPU | ON_TEST_DEVICE, METHODS + 4) {
    static const char *const NAMES[] = {"a.mtx", "a.csv", "a.npy", "a.npz", "a.mtx.gz"};
    const spr_matrix *a = laplacian();
    const char *path = scratch_path(NAMES[_i % (HAVE_LIBARCHIVE ? 5 : 3)]);
    record_layout();
    const size_t held = spr_context_bytes_in_use(here) + spr_context_bytes_in_use(NULL);
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        double x[N] = {0};
        fail_allocation_after(failures);
        const spr_status status = _i < METHODS ? through_a_file(a, path, _i, x)
                                               : through_a_layout(a, path, _i - METHODS, x);
        failed = stop_failing();
        if (status == SPR_OK) /* a fallback may have got round it */
            assert_ones(x);
        else
            ck_assert_msg(
                failed && (status == SPR_ERROR_MEMORY || status == SPR_ERROR_DEVICE_MEMORY) &&
                    strstr(error.message, "memory"),
                "at allocation %ld: %s: %s", failures, spr_status_name(status), error.message);
        ck_assert_uint_eq(spr_context_bytes_in_use(here) + spr_context_bytes_in_use(NULL), held);
        ck_assert_int_le(count_scratch_files(), 1);
    }
    ck_assert_int_gt(failures, 100);
}

enum { THREADS = 4 };

typedef struct worker {
    const spr_matrix *a;
    spr_status status;
    spr_error failure;
    double x[METHODS][N];
} worker;

static void *work(void *user) {
    worker *self = user;
    for (int round = 0; round < 3 * METHODS && self->status == SPR_OK; round++)
        self->status =
            there_and_back(self->a, round % METHODS, self->x[round % METHODS], &self->failure);
    return NULL;
}

TEST(threads_share_a_matrix_and_its_context, ON_CPU | ON_GPU, 1) {
    worker *workers = temporary(THREADS + 1, sizeof *workers);
    pthread_t threads[THREADS];
    workers[THREADS].a = laplacian();
    work(&workers[THREADS]);
    for (int i = 0; i < THREADS; i++) {
        workers[i].a = workers[THREADS].a;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) {
        ck_assert_msg(workers[i].status == SPR_OK, "%s", workers[i].failure.message);
        for (int method = 0; method < METHODS; method++)
            for (int row = 0; row < N; row++)
                ck_assert_double_eq(workers[i].x[method][row], workers[THREADS].x[method][row]);
    }
    assert_ones(workers[0].x[METHODS - 1]);
}

typedef struct factoriser {
    const spr_matrix *a;
    const spr_array *b;
    spr_solver_kind kind;
    int failures;
} factoriser;

static void *factorise(void *user) {
    factoriser *self = user;
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = self->kind;
    for (int round = 0; round < 3; round++) {
        spr_solve_report report = SPR_SOLVE_REPORT_INIT;
        spr_array *x;
        self->failures +=
            spr_solve(self->a, self->b, &options, NULL, &x, &report, NULL) != SPR_OK ||
            !(report.relative_residual < 1e-12);
        spr_array_free(x);
    }
    return NULL;
}

/* Only factors of some size reach the BLAS, whose workspace the threads then share. */
TEST(threads_factorise_at_once, ON_CPU | NEEDS_DIRECT, 1) {
    enum { EDGE = 14, ROWS = EDGE * EDGE * EDGE, SOLVERS = 6 };
    spr_generate_options definite = SPR_GENERATE_OPTIONS_INIT;
    definite.values = SPR_VALUES_LAPLACIAN;
    spr_matrix *a;
    OK(spr_generate(here, "star7", EDGE, &definite, &a, &error));
    keep_matrix(a);
    seed_random(0);
    const spr_array *b = array_of(SPR_F64, SPR_COLUMN_MAJOR, ROWS, 1, random_values(ROWS, SPR_F64));
    factoriser workers[SOLVERS];
    pthread_t threads[SOLVERS];
    for (int i = 0; i < SOLVERS; i++) {
        workers[i] = (factoriser){a, b, (spr_solver_kind)(SPR_SOLVER_CHOLESKY + i % 3), 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, factorise, &workers[i]), 0);
    }
    for (int i = 0; i < SOLVERS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < SOLVERS; i++)
        ck_assert_int_eq(workers[i].failures, 0);
}

static void on_signal(int number, siginfo_t *about, void *context) {
    (void)number, (void)about, (void)context;
}

// NOLINTBEGIN(cert-msc30-c,cert-msc50-cpp,cert-msc32-c,cert-msc51-cpp): rand() is what is tested
TEST(the_callers_state_is_left_alone, ON_CPU | ON_GPU, 1) {
    const struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    struct sigaction before, after;
    sigaction(SIGTERM, &ours, &before);
    const bool has_locale = setlocale(LC_ALL, COMMA_LOCALE);
    srand(5);
    const int expected = rand();
    srand(5);
    spr_status status = SPR_OK;
    for (int variant = 0; variant < METHODS; variant++)
        STEP(through_a_file(laplacian(), scratch_path(HAVE_LIBARCHIVE ? "a.npz" : "a.mtx"), variant,
                            (double[N]){0}));
    const int drawn = rand();
    const bool kept_locale = !has_locale || strcmp(setlocale(LC_ALL, NULL), COMMA_LOCALE) == 0;
    setlocale(LC_ALL, "C");
    sigaction(SIGTERM, &before, &after);
    OK(status);
    ck_assert_int_eq(drawn, expected);
    ck_assert(kept_locale && after.sa_sigaction == on_signal && (after.sa_flags & SA_SIGINFO));
}
// NOLINTEND(cert-msc30-c,cert-msc50-cpp,cert-msc32-c,cert-msc51-cpp)

TEST(these_tests_count_every_method, ON_CPU, 1) {
    spr_method_facts next = SPR_METHOD_FACTS_INIT;
    ck_assert(
        !spr_method_name(METHODS) ||
        (spr_method_describe(spr_method_name(METHODS), &next, NULL) == SPR_OK && next.is_own));
}

TEST(unpermuting_the_reordered_product_gives_the_plain_one, EVERYWHERE, 12 * METHODS) {
    seed_random(_i);
    const char *method =
        is_built(spr_method_name(_i % METHODS)) ? spr_method_name(_i % METHODS) : "none";
    const spr_type type = MATRIX_TYPES[random_below(6)];
    const spr_type of_x = type >= SPR_F32 ? type : SPR_F64;
    const int64_t rows = random_below(2) ? random_below(6) : random_below(300);
    const int64_t cols = random_below(2) ? rows : random_below(300);
    const model a = canonical(
        random_model(rows, cols, rows && cols ? random_below(8 * (rows + cols)) : 0, type), type);
    const spr_matrix *matrix =
        matrix_of(a, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), type);
    if (_i % 2) {
        const int64_t which = random_below(4);
        const spr_layout layout = which == 3 ? record_layout() : (spr_layout)(SPR_BSR + which);
        matrix = converted_to(
            matrix,
            (spr_target){layout, {layout == SPR_BSR && rows % 2 == 0 && cols % 2 == 0 ? 2 : 0}});
    }
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.side = strcmp(method, "auto") == 0 ? SPR_BOTH_SIDES : (spr_side)random_below(3);
    spr_ordering *ordering;
    const spr_status status = spr_reorder(matrix, method, &options, NULL, &ordering, &error);
    if (is_particular(method) && (status == SPR_ERROR_SINGULAR || status == SPR_ERROR_MISMATCH ||
                                  (status == SPR_ERROR_ARGUMENT && options.side != SPR_BOTH_SIDES)))
        return;
    OK(status);
    keep_ordering(ordering);
    const int64_t k = 1 + random_below(3);
    const double complex *x = random_values(cols * k, of_x);
    spr_matrix *b;
    spr_array *permuted_x, *permuted_y, *y;
    OK(spr_matrix_permute(matrix, ordering, SPR_BOTH_SIDES, NULL, &b, &error));
    OK(spr_array_permute(array_of(of_x, (spr_storage)random_below(2), cols, k, x), ordering,
                         SPR_COLUMNS, &permuted_x, &error));
    OK(spr_multiply(keep_matrix(b), keep_array(permuted_x), NULL, &permuted_y, &error));
    OK(spr_array_unpermute(keep_array(permuted_y), ordering, SPR_ROWS, &y, &error));
    assert_values(keep_array(y), product_of(a, x, k));
}
