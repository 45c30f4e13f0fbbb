/* Times the PETSc plug-in beside the type that it extends, for tables/petsc.py. It prints the
 * seconds of the first product or solve, and of a later one: [[ours, peer], [ours, peer]].
 * With -alone it prints only those of PETSc's own first solve, with the options' preconditioner.
 * Usage: bench_petsc -f FILE.petsc [-gamg [-alone -pc_type NAME]] */
#include <petscdevice.h>
#include <petscksp.h>
#include <spreorder/petsc.h>

#define OK(call) PetscCallAbort(PETSC_COMM_SELF, call)

enum { ROUNDS = 9, PRODUCTS = 20 };

typedef struct runner {
    Mat a;
    KSP solver; /* NULL for products */
    Vec result;
    double first;
    PetscReal later[ROUNDS];
} runner;

/* The time, once the GPU and all ranks are idle. */
static double now(void) {
#ifdef PETSC_HAVE_CUDA
    PetscDeviceContext current;
    OK(PetscDeviceContextGetCurrentContext(&current));
    OK(PetscDeviceContextSynchronize(current));
#endif
    MPI_Barrier(PETSC_COMM_WORLD);
    return MPI_Wtime();
}

static runner load(MatType type) {
    char path[PETSC_MAX_PATH_LEN] = "";
    PetscBool solves;
    PetscViewer file;
    PC preconditioner;
    runner self = {0};
    OK(PetscOptionsGetString(NULL, NULL, "-f", path, sizeof path, NULL));
    OK(PetscOptionsHasName(NULL, NULL, "-gamg", &solves));
    OK(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &file));
    OK(MatCreate(PETSC_COMM_WORLD, &self.a));
    OK(MatSetType(self.a, type));
    OK(MatLoad(self.a, file));
    OK(PetscViewerDestroy(&file));
    OK(MatCreateVecs(self.a, NULL, &self.result));
    if (!solves)
        return self;
    OK(MatSetOption(self.a, MAT_SPD, PETSC_TRUE));
    OK(KSPCreate(PETSC_COMM_WORLD, &self.solver));
    OK(KSPSetOperators(self.solver, self.a, self.a));
    OK(KSPSetType(self.solver, KSPCG));
    OK(KSPGetPC(self.solver, &preconditioner));
    OK(PCSetType(preconditioner, PCGAMG));
    OK(KSPSetTolerances(self.solver, 1e-8, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
    OK(KSPSetErrorIfNotConverged(self.solver, PETSC_TRUE));
    OK(KSPSetFromOptions(self.solver));
    return self;
}

static double time_calls(const runner *self, Vec given, int count) {
    const double start = now();
    for (int i = 0; i < count; i++)
        OK(self->solver ? KSPSolve(self->solver, given, self->result)
                        : MatMult(self->a, given, self->result));
    return (now() - start) / count;
}

static void expect_close(Vec ours, Vec peers, double tolerance) {
    PetscReal difference, size;
    OK(VecAXPY(ours, -1, peers));
    OK(VecNorm(ours, NORM_2, &difference));
    OK(VecNorm(peers, NORM_2, &size));
    PetscCheckAbort(difference <= tolerance * size, PETSC_COMM_WORLD, PETSC_ERR_PLIB,
                    "The results differ by %g", (double)(difference / size));
}

static void release(runner *self) {
    OK(KSPDestroy(&self->solver));
    OK(VecDestroy(&self->result));
    OK(MatDestroy(&self->a));
}

int main(int argc, char **argv) {
    MatType base;
    Vec given;
    PetscBool is_alone;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    OK(spr_petsc_register());
    runner both[2] = {load(MATAIJSPREORDER)};
    OK(MatGetType(both[0].a, &base));
    OK(MatCreateVecs(both[0].a, &given, NULL));
    OK(VecSetRandom(given, NULL));
    runner warm_up = load(base); /* so that neither pays for loading PETSc's libraries */
    const double seconds = time_calls(&warm_up, given, 1);
    release(&warm_up);
    OK(PetscOptionsHasName(NULL, NULL, "-alone", &is_alone));
    if (is_alone) {
        OK(PetscPrintf(PETSC_COMM_WORLD, "%e\n", seconds));
        release(both);
        OK(VecDestroy(&given));
        return (int)PetscFinalize();
    }
    both[1] = load(base);
    for (int i = 0; i < 2; i++)
        both[i].first = time_calls(&both[i], given, 1);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < 2; i++)
            both[i].later[round] = time_calls(&both[i], given, both[i].solver ? 1 : PRODUCTS);
    expect_close(both[0].result, both[1].result, both[0].solver ? 1e-5 : 1e-12);
    for (int i = 0; i < 2; i++) {
        OK(PetscSortReal(ROUNDS, both[i].later));
        release(&both[i]);
    }
    OK(PetscPrintf(PETSC_COMM_WORLD, "[[%e, %e], [%e, %e]]\n", both[0].first, both[1].first,
                   both[0].later[ROUNDS / 2], both[1].later[ROUNDS / 2]));
    OK(VecDestroy(&given));
    return (int)PetscFinalize();
}
