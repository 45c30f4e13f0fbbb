/* Conjugate gradients on the GPU. See docs/tutorials/cg.md. */
#include "check.h"

#include <inttypes.h>

int main(void) {
    spr_context *gpu = NULL;
    if (spr_context_create_cuda(NULL, &gpu, &error) != SPR_OK)
        printf("running on the CPU: %s\n", error.message);

    /* Poisson's equation on a cube, numbered at random. */
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = SPR_VALUES_LAPLACIAN;
    how.scramble = true;
    spr_matrix *a;
    check(spr_generate(gpu, "star7", 48, &how, &a, &error));
    const int64_t n = spr_matrix_get_view(a).rows;

    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = SPR_SOLVER_CG;
    options.preconditioner = SPR_PRECONDITIONER_AMG;
    options.tolerance = 1e-8;
    spr_solver *solver;
    check(spr_solver_create(a, &options, NULL, &solver, &error));

    /* A source at one point. Each x is the next b, and none leaves the GPU. */
    spr_array *source, *b;
    check(spr_array_create(NULL, spr_vector_view(SPR_F64, n, NULL), &source, &error));
    *(double *)spr_array_data(source) = 1;
    check(spr_array_copy(source, gpu, &b, &error));
    for (int step = 1; step <= 3; step++) {
        spr_array *x;
        spr_solve_report report = SPR_SOLVE_REPORT_INIT;
        check(spr_solver_solve(solver, b, NULL, &x, &report, &error));
        printf("step %d: %" PRId64 " iterations under %s, residual %.1e\n", step, report.iterations,
               report.method, report.relative_residual);
        spr_array_free(b);
        b = x;
    }

    spr_array_free(b);
    spr_array_free(source);
    spr_solver_free(solver);
    spr_matrix_free(a);
    spr_context_free(gpu);
    return EXIT_SUCCESS;
}
