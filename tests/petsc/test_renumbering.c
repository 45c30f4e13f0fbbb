#include "support.h"

#include <dlfcn.h>
#include <petsc/private/matimpl.h>

static bool scotch_is_too_narrow(void) {
    int (*integer_bytes)(void);
    *(void **)&integer_bytes = dlsym(RTLD_DEFAULT, "SCOTCH_numSizeof");
    return PetscDefined(HAVE_PTSCOTCH) && integer_bytes && integer_bytes() != sizeof(PetscInt);
}

static double entries_off_blocks(Mat a) {
    Mat block;
    MatInfo all, own;
    OK(MatGetDiagonalBlock(a, &block));
    OK(MatGetInfo(a, MAT_LOCAL, &all));
    OK(MatGetInfo(block, MAT_LOCAL, &own));
    double count = all.nz_used - own.nz_used;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_DOUBLE, MPI_SUM, PETSC_COMM_WORLD);
    return count;
}

static void move(VecScatter scatter, Vec from, Vec to, ScatterMode mode) {
    OK(VecScatterBegin(scatter, from, to, INSERT_VALUES, mode));
    OK(VecScatterEnd(scatter, from, to, INSERT_VALUES, mode));
}

static void expect_same_product(Mat a, Mat b, VecScatter scatter) {
    Vec x, y, back, new_x, new_y;
    OK(MatCreateVecs(a, &x, &y));
    OK(MatCreateVecs(a, &back, NULL));
    OK(MatCreateVecs(b, &new_x, &new_y));
    fill(x, 1);
    OK(MatMult(a, x, y));
    move(scatter, x, new_x, SCATTER_FORWARD);
    const int before = count_of("SpreorderMult");
    OK(MatMult(b, new_x, new_y));
    EXPECT(rank > 0 || count_of("SpreorderMult") == before + 1);
    move(scatter, new_y, back, SCATTER_REVERSE);
    expect_close(back, y, 100 * PETSC_MACHINE_EPSILON);
    Vec *all[] = {&x, &y, &back, &new_x, &new_y};
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(all); i++)
        OK(VecDestroy(all[i]));
}

/* The vector's entries are their own positions, scaled. */
static void set_near_null_space(Mat a, PetscReal *norm) {
    Vec v;
    MatNullSpace space;
    PetscInt first, end;
    OK(MatCreateVecs(a, &v, NULL));
    OK(VecGetOwnershipRange(v, &first, &end));
    for (PetscInt i = first; i < end; i++)
        OK(VecSetValue(v, i, (PetscReal)i, INSERT_VALUES));
    OK(VecAssemblyBegin(v));
    OK(VecAssemblyEnd(v));
    OK(VecNormalize(v, norm));
    OK(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, 1, &v, &space));
    OK(MatSetNearNullSpace(a, space));
    OK(MatNullSpaceDestroy(&space));
    OK(VecDestroy(&v));
}

static void expect_moved_by(IS old_of_new, Mat b, PetscReal norm, PetscInt unknowns) {
    MatNullSpace space;
    const Vec *vectors;
    const PetscScalar *values;
    const PetscInt *old;
    PetscInt rows, block_size;
    OK(MatGetBlockSize(b, &block_size));
    EXPECT(block_size == unknowns);
    OK(MatGetLocalSize(b, &rows, NULL));
    OK(MatGetNearNullSpace(b, &space));
    OK(MatNullSpaceGetVecs(space, NULL, NULL, &vectors));
    OK(VecGetArrayRead(vectors[0], &values));
    OK(ISGetIndices(old_of_new, &old));
    for (PetscInt i = 0; i < rows; i++) {
        EXPECT(old[i] == old[i - i % unknowns] + i % unknowns);
        EXPECT(PetscAbsScalar(values[i] * norm - (PetscReal)old[i]) < 0.1);
    }
    OK(ISRestoreIndices(old_of_new, &old));
    OK(VecRestoreArrayRead(vectors[0], &values));
}

static void renumbers(grid shape, const char *method) {
    Mat a = make_grid(MATAIJSPREORDER, shape), b, block;
    VecScatter scatter;
    IS old_of_new;
    PetscReal norm;
    PetscInt bandwidth;
    set_near_null_space(a, &norm);
    OK(spr_petsc_renumber(a, method, &b, &scatter, &old_of_new));
    expect_same_product(a, b, scatter);
    expect_moved_by(old_of_new, b, norm, shape.unknowns);
    OK(MatGetDiagonalBlock(b, &block));
    OK(MatComputeBandwidth(block, 0, &bandwidth));
    EXPECT(method || bandwidth <= 4 * shape.side * shape.unknowns);
    const double before = entries_off_blocks(a), after = entries_off_blocks(b);
    if (PetscDefined(HAVE_PTSCOTCH) && !scotch_is_too_narrow() && shape.is_scrambled && before > 0)
        EXPECT(after < before / 5);
    OK(ISDestroy(&old_of_new));
    OK(VecScatterDestroy(&scatter));
    OK(MatDestroy(&b));
    OK(MatDestroy(&a));
}

static PetscErrorCode remove_nothing(MatNullSpace space, Vec vector, void *user) {
    (void)space, (void)vector, (void)user;
    return 0;
}

static void refuses_mistakes(void) {
    Mat a = make_grid(MATAIJ, (grid){.side = 6}), b;
    VecScatter scatter;
    EXPECT_ERROR(spr_petsc_renumber(a, "rcn", &b, &scatter, NULL), "rcn");
    EXPECT_ERROR(spr_petsc_renumber(a, "btf", &b, &scatter, NULL), "differently");
    MatNullSpace space;
    OK(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, 0, NULL, &space));
    OK(MatNullSpaceSetFunction(space, remove_nothing, NULL));
    OK(MatSetNullSpace(a, space));
    OK(MatNullSpaceDestroy(&space));
    EXPECT_ERROR(spr_petsc_renumber(a, NULL, &b, &scatter, NULL), "function");
    OK(MatDestroy(&a));
    a = make_grid(MATAIJ, (grid){6, .is_restricted = true});
    EXPECT_ERROR(spr_petsc_renumber(a, NULL, &b, &scatter, NULL), "square");
    OK(MatDestroy(&a));
}

static const char SCOTCH_THREADS[] = "SCOTCH_PTHREAD_NUMBER";
static bool saw_one_thread;

static PetscErrorCode keep_owners(MatPartitioning partitioner, IS *owners) {
    const char *threads = getenv(SCOTCH_THREADS);
    saw_one_thread = threads && strcmp(threads, "1") == 0;
    return ISCreateStride(PETSC_COMM_WORLD, partitioner->adj->rmap->n, rank, 0, owners);
}

static PetscErrorCode create_spy(MatPartitioning partitioner) {
    partitioner->ops->apply = keep_owners;
    return 0;
}

static void holds_scotch_to_one_thread(void) {
    unsetenv(SCOTCH_THREADS);
    OK(MatPartitioningRegister("spy", create_spy));
    OK(PetscOptionsSetValue(NULL, "-mat_partitioning_type", "spy"));
    renumbers((grid){.side = 8, .unknowns = 1}, NULL);
    OK(PetscOptionsClearValue(NULL, "-mat_partitioning_type"));
    EXPECT(saw_one_thread == (ranks > 1) && !getenv(SCOTCH_THREADS));
}

static void does_without_scotch(void) {
    Mat a = make_grid(MATAIJ, (grid){.side = 6}), b;
    VecScatter scatter;
    EXPECT_ERROR(spr_petsc_renumber(a, NULL, &b, &scatter, NULL), "its PT-Scotch does not");
    OK(MatDestroy(&a));
    OK(PetscOptionsSetValue(NULL, "-mat_partitioning_type", "current"));
}

void test_renumbering(void) {
    test_case = "renumbering";
    holds_scotch_to_one_thread();
    if (scotch_is_too_narrow() && ranks > 1)
        does_without_scotch();
    renumbers((grid){60, 1, .is_scrambled = true}, NULL);
    renumbers((grid){40, 3, .is_scrambled = true, .is_skewed = true, .idles_a_rank = true}, NULL);
    renumbers((grid){20, .unknowns = 2}, "nd");
    renumbers((grid){2, .unknowns = 1}, NULL);
    refuses_mistakes();
}
