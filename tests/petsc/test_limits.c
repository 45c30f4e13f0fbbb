/* With the default options, but for a memory limit of 2 MiB. */
#include "support.h"

#include <sched.h>

static PetscErrorCode multiply(Mat a, PetscErrorCode (*product)(Mat, Vec, Vec)) {
    Vec x, y;
    OK(MatCreateVecs(a, &x, &y));
    OK(VecSet(x, 1));
    const PetscErrorCode code = product(a, x, y);
    OK(VecDestroy(&x));
    OK(VecDestroy(&y));
    return code;
}

static void leaves_small_blocks(void) {
    Mat a = make_grid(MATAIJSPREORDER, (grid){.side = 10});
    test_case = "small blocks";
    OK(multiply(a, MatMult));
    char *info = info_of(a);
    EXPECT(count_of("SpreorderMult") == 0 && (rank > 0 || strstr(info, "left to PETSc")));
    free(info);
    OK(MatDestroy(&a));
}

/* The tests' ranks are not bound, so they share all the cores. A copy of the block would be over
 * the limit, but not one of 64-bit indices in 32. */
static void shares_the_cores(void) {
    Mat a = make_grid(MATAIJSPREORDER, (grid){60, .unknowns = 4, .idles_a_rank = true});
    cpu_set_t cores;
    test_case = "threads";
    sched_getaffinity(0, sizeof cores, &cores);
    OK(multiply(a, MatMult));
    char *info = info_of(a);
    const char *said = strstr(info, "threads ");
    EXPECT(rank > 0 || said);
    EXPECT(!said ||
           strtol(said + strlen("threads "), NULL, 10) <= PetscMax(CPU_COUNT(&cores) / ranks, 1));
    free(info);
    OK(MatDestroy(&a));
}

void test_limits(void) {
    leaves_small_blocks();
    Mat a = make_grid(MATAIJSPREORDER,
                      (grid){160, .unknowns = 6, .is_skewed = true, .idles_a_rank = true});
    if (!is_on_gpu(a))
        shares_the_cores();
    test_case = "a failure reaches the rank that has no rows, each time";
    EXPECT_ERROR(multiply(a, MatMultTranspose), "spreorder, on rank 0: ");
    EXPECT_ERROR(multiply(a, MatMultTranspose), "limit");
    OK(MatDestroy(&a));
}
