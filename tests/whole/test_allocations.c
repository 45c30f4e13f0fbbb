/* Each allocation of a job may fail. test_whole.c sweeps files, orderings and layouts likewise. */
#include "support/failing_malloc.h"
#include "support/model.h"

#define STEP(call) (status = status == SPR_OK ? (call) : status)

enum { SIDE = 5, N = SIDE * SIDE };

/* Leaves `answer` with a result that can be compared between runs, and frees all that it makes. */
typedef spr_status (*job)(const spr_matrix *a, int variant, double answer[N]);

static spr_status step_a_solver(const spr_matrix *a, int variant, double answer[N]) {
    static const spr_solver_kind KINDS[] = {SPR_SOLVER_CG, SPR_SOLVER_MINRES, SPR_SOLVER_BICGSTAB,
                                            SPR_SOLVER_GMRES};
    static const spr_preconditioner PRECONDITIONERS[] = {
        SPR_PRECONDITIONER_JACOBI, SPR_PRECONDITIONER_BLOCK_JACOBI, SPR_PRECONDITIONER_FSAI,
        SPR_PRECONDITIONER_OWN};
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = KINDS[variant % COUNT(KINDS)];
    options.preconditioner = PRECONDITIONERS[variant / COUNT(KINDS)];
    options.approximate_inverse = options.preconditioner == SPR_PRECONDITIONER_OWN ? a : NULL;
    spr_solver *solver = NULL;
    spr_matrix *next = NULL;
    spr_array *b = NULL, *x = NULL;
    spr_status status = spr_solver_create(a, &options, NULL, &solver, &error);
    STEP(spr_matrix_add(a, (spr_complex){1, 0}, NULL, NULL, &next, &error));
    STEP(spr_solver_update(solver, next, NULL, &error));
    STEP(spr_matrix_diagonal(a, NULL, &b, &error));
    STEP(spr_array_borrow_writable(NULL, spr_vector_view(SPR_F64, N, answer), &x, &error));
    STEP(spr_solver_solve_into(solver, b, b, NULL, x, NULL, &error));
    spr_array_free(x);
    spr_array_free(b);
    spr_matrix_free(next);
    spr_solver_free(solver);
    return status;
}

static spr_status label_groups(const spr_matrix *a, int variant, double answer[N]) {
    static const char *const METHODS[] = {"color", "components", "btf", "nd"};
    spr_ordering *ordering = NULL, *copy = NULL;
    spr_array *labels = NULL, *reals = NULL;
    spr_status status = spr_reorder(a, METHODS[variant], NULL, NULL, &ordering, &error);
    STEP(spr_ordering_copy(ordering, NULL, &copy, &error));
    STEP(spr_ordering_labels(copy, SPR_ROWS, &labels, &error));
    STEP(spr_array_cast(labels, SPR_F64, &reals, &error));
    STEP(spr_array_export(reals, answer, N * sizeof *answer, &error));
    spr_array_free(reals);
    spr_array_free(labels);
    spr_ordering_free(copy);
    spr_ordering_free(ordering);
    return status;
}

static const char *path; /* made beforehand, as that allocates too */

static spr_status carry_names(const spr_matrix *a, int variant, double answer[N]) {
    static const char EDGES[] = "from,to\nash,oak\noak,elm\nelm,yew\nash,elm\n";
    (void)a, (void)variant;
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.compact = true;
    options.header = SPR_HEADER_PRESENT;
    spr_matrix *graph = NULL;
    spr_ordering *ordering = NULL;
    spr_names *names = NULL, *moved = NULL, *read = NULL;
    spr_staging *staging = NULL;
    spr_sink sink = {0};
    spr_status status = spr_metadata_create(&options.metadata, &error);
    STEP(spr_matrix_read(here, spr_from_memory(EDGES, strlen(EDGES), "a.csv"), &options, &graph,
                         &error));
    STEP(spr_names_from_metadata(options.metadata, &names, &error));
    STEP(spr_reorder(graph, "degree", NULL, NULL, &ordering, &error));
    STEP(spr_names_permute(names, ordering, SPR_ROWS, &moved, &error));
    STEP(spr_staging_create(&staging, &error));
    STEP(spr_staging_add(staging, path, &sink, &error));
    STEP(spr_names_write(moved, sink, &error));
    STEP(spr_staging_commit(staging, &error));
    STEP(spr_names_read(NULL, spr_from_path(path), &read, &error));
    for (int64_t i = 0; status == SPR_OK && i < spr_names_count(read); i++)
        answer[i] = *spr_names_get(read, i);
    spr_staging_free(staging);
    spr_names_free(read);
    spr_names_free(moved);
    spr_names_free(names);
    spr_ordering_free(ordering);
    spr_matrix_free(graph);
    spr_metadata_free(options.metadata);
    return status;
}

static spr_status multiply_again(const spr_matrix *a, const spr_array *x, spr_array *y, void *state,
                                 spr_error *failure) {
    (void)state;
    spr_array *product = NULL;
    spr_status status = spr_multiply(a, x, NULL, &product, failure);
    STEP(spr_array_assign(product, y, failure));
    spr_array_free(product);
    return status;
}

/* A kernel that runs out of memory gets a row that says so, and the call succeeds. */
static spr_status compare_a_kernel(const spr_matrix *a, int variant, double answer[N]) {
    (void)variant;
    spr_own_kernel kernel = SPR_OWN_KERNEL_INIT;
    kernel.name = "again";
    kernel.target.layout = SPR_ELL;
    kernel.multiply = multiply_again;
    spr_compare_options options = SPR_COMPARE_OPTIONS_INIT;
    options.methods = (const char *[]){"none"};
    options.kernels = (const spr_own_kernel *[]){&kernel};
    options.method_count = options.kernel_count = options.repeat = 1;
    spr_comparison *comparison = NULL;
    const spr_status status = spr_compare(a, &options, NULL, &comparison, &error);
    if (status == SPR_OK) {
        const spr_trial *trial = spr_comparison_baseline(comparison);
        const char *failure = spr_comparison_kernel(comparison, trial, 0)->failure;
        answer[0] = (double)trial->bandwidth;
        answer[1] = failure && !strstr(failure, "memory");
    }
    spr_comparison_free(comparison);
    return status;
}

/* On a grid that is just large enough for a second level. */
static spr_status cycle_a_multigrid(const spr_matrix *small, int variant, double answer[N]) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = variant % 2 ? SPR_SOLVER_GMRES : SPR_SOLVER_CG;
    options.method = variant / 2 ? "rcm" : "none";
    spr_matrix *a = NULL;
    spr_solver *solver = NULL;
    spr_array *r = NULL, *z = NULL;
    spr_status status = spr_generate(spr_matrix_context(small), "star5", 12, &how, &a, &error);
    STEP(spr_matrix_diagonal(a, NULL, &r, &error));
    options.near_null = r;
    STEP(spr_solver_create(a, &options, NULL, &solver, &error));
    STEP(spr_solver_update(solver, a, NULL, &error));
    STEP(spr_solver_precondition(solver, r, r, &error));
    STEP(spr_array_copy(r, NULL, &z, &error));
    if (status == SPR_OK)
        memcpy(answer, spr_array_data(z), N * sizeof *answer);
    spr_array_free(z);
    spr_array_free(r);
    spr_solver_free(solver);
    spr_matrix_free(a);
    return status;
}

static void sweep(job run, int variant) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    spr_matrix *a;
    double expected[N] = {0};
    OK(spr_generate(here, "star5", SIDE, &how, &a, &error));
    OK(run(keep_matrix(a), variant, expected));
    const size_t held = spr_context_bytes_in_use(here) + spr_context_bytes_in_use(NULL);
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        double answer[N] = {0};
        fail_allocation_after(failures);
        const spr_status status = run(a, variant, answer);
        failed = stop_failing();
        ck_assert_msg(status == SPR_OK ||
                          (failed && strstr(error.message, "memory") &&
                           (status == SPR_ERROR_MEMORY || status == SPR_ERROR_DEVICE_MEMORY)),
                      "at allocation %ld: %s", failures, error.message);
        for (int i = 0; i < N && status == SPR_OK; i++)
            ck_assert_double_eq_tol(answer[i], expected[i], 1e-7);
        ck_assert_uint_eq(spr_context_bytes_in_use(here) + spr_context_bytes_in_use(NULL), held);
        ck_assert_int_le(count_scratch_files(), 1);
    }
    ck_assert_int_gt(failures, 10);
}

TEST(a_solver_loop_may_run_out_of_memory, ON_CPU | ON_TEST_DEVICE, 16) {
    sweep(step_a_solver, _i);
}

TEST(a_multigrid_may_run_out_of_memory, ON_CPU | ON_TEST_DEVICE, 4) {
    sweep(cycle_a_multigrid, _i);
}

TEST(labels_may_run_out_of_memory, ON_CPU | ON_TEST_DEVICE, 4) {
    sweep(label_groups, _i);
}

TEST(names_may_run_out_of_memory, ON_CPU | ON_TEST_DEVICE, 1) {
    path = scratch_path("names.txt");
    sweep(carry_names, 0);
}

TEST(a_compared_kernel_may_run_out_of_memory, ON_CPU, 1) {
    sweep(compare_a_kernel, 0);
}
