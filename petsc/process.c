#include "process.h"

#include <petscdevice.h>
#include <sched.h>

/* On the CPU, a product's fixed cost of about half a microsecond shows below this. On a GPU, a
 * smaller product is all launch latency, and would not repay its plan. */
enum { MIN_CPU_ENTRIES = 20000, MIN_GPU_ENTRIES = 200000 };

sprp_process sprp_this;

/* Each core counts for a rank as one over the number of ranks that may run on it. */
static PetscErrorCode share_cores(PetscInt *threads) {
    int mine[CPU_SETSIZE] = {0};
    int sharers[CPU_SETSIZE];
    cpu_set_t allowed;
    MPI_Comm node;
    PetscFunctionBegin;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        for (size_t core = 0; core < CPU_SETSIZE; core++)
            mine[core] = CPU_ISSET(core, &allowed) != 0;
#ifdef PETSC_HAVE_MPIUNI
    PetscCallMPI(MPI_Comm_dup(PETSC_COMM_WORLD, &node));
#else
    PetscCallMPI(
        MPI_Comm_split_type(PETSC_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
#endif
    PetscCallMPI(MPI_Allreduce(mine, sharers, CPU_SETSIZE, MPI_INT, MPI_SUM, node));
    PetscCallMPI(MPI_Comm_free(&node));
    double share = 1e-6; /* so that three thirds make one */
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        share += mine[core] ? 1.0 / sharers[core] : 0;
    *threads = PetscMax(1, PetscMin((PetscInt)share, spr_context_threads(NULL)));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* All ranks must agree, since the answer decides the type of a matrix that they share. */
static PetscErrorCode choose_device(const char *name) {
    spr_error why = {SPR_ERROR_UNSUPPORTED,
                     .message = "the GPU needs PETSc 3.20 or later, built with CUDA"};
    int count = 0;
    const bool insists = strcmp(name, "cuda") == 0;
    PetscFunctionBegin;
    if (strcmp(name, "cpu") == 0)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCheck(insists || strcmp(name, "auto") == 0, PETSC_COMM_WORLD, PETSC_ERR_ARG_WRONG,
               "-spreorder_device cannot be '%s'; choose from auto, cpu, cuda", name);
    if (SPRP_HAVE_CUDA)
        why.status = spr_cuda_device_count(&count, &why);
    if (insists)
        PetscCall(sprp_raise_together(PETSC_COMM_WORLD, &why));
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MIN, PETSC_COMM_WORLD));
    sprp_this.uses_gpu = count > 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_options(PetscInt *threads) {
    char device[16] = "auto";
    PetscInt mebibytes = 0;
    PetscFunctionBegin;
    PetscOptionsBegin(PETSC_COMM_WORLD, NULL, "spreorder options", "Mat");
    PetscCall(PetscOptionsString("-spreorder_device", "Where products run: auto, cpu or cuda", NULL,
                                 device, device, sizeof device, NULL));
    PetscCall(choose_device(device));
    sprp_this.min_entries = sprp_this.uses_gpu ? MIN_GPU_ENTRIES : MIN_CPU_ENTRIES;
    PetscCall(PetscOptionsBoundedInt("-spreorder_min_entries", "A smaller block stays with PETSc",
                                     NULL, sprp_this.min_entries, &sprp_this.min_entries, NULL, 0));
    PetscCall(PetscOptionsBoundedInt("-spreorder_threads", "CPU threads of each rank", NULL,
                                     *threads, threads, NULL, 1));
    PetscCall(PetscOptionsBoundedInt("-spreorder_memory_limit", "MiB for each rank; 0 is no limit",
                                     NULL, mebibytes, &mebibytes, NULL, 0));
    PetscOptionsEnd();
    sprp_this.memory_limit = (size_t)mebibytes << 20;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode stop(void) {
    spr_context_free(sprp_this.gpu);
    spr_context_free(sprp_this.cpu);
    sprp_this = (sprp_process){0};
    return PETSC_SUCCESS;
}

PetscErrorCode sprp_process_start(void) {
    PetscInt threads;
    spr_cpu_options options = SPR_CPU_OPTIONS_INIT;
    spr_error outcome = {0};
    PetscFunctionBegin;
    PetscCall(PetscRegisterFinalize(stop));
    PetscCall(share_cores(&threads));
    PetscCall(read_options(&threads));
    PetscCall(PetscLogEventRegister("SpreorderPlan", MAT_CLASSID, &sprp_this.planning));
    PetscCall(PetscLogEventRegister("SpreorderMult", MAT_CLASSID, &sprp_this.multiplying));
    options.threads = (int)PetscMin(threads, INT_MAX);
    options.memory_limit = sprp_this.memory_limit;
    spr_context_create_cpu(&options, &sprp_this.cpu, &outcome);
    PetscCall(sprp_raise_together(PETSC_COMM_WORLD, &outcome));
    PetscFunctionReturn(PETSC_SUCCESS);
}

#if SPRP_HAVE_CUDA
#define LEGACY_STREAM ((void *)1) /* cudaStreamLegacy, which PETSc calls NULL */

PetscErrorCode sprp_stream(void **stream) {
    PetscDeviceContext current;
    void *address;
    PetscFunctionBegin;
    *stream = NULL;
    if (sprp_this.uses_gpu) {
        PetscCall(PetscDeviceContextGetCurrentContext(&current));
        PetscCall(PetscDeviceContextGetStreamHandle(current, &address));
        *stream = *(void **)address ? *(void **)address : LEGACY_STREAM;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode sprp_wait(void) {
    PetscDeviceContext current;
    PetscFunctionBegin;
    if (sprp_this.uses_gpu) {
        PetscCall(PetscDeviceContextGetCurrentContext(&current));
        PetscCall(PetscDeviceContextSynchronize(current));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The context takes the default stream, since any other of PETSc's might end before it does. */
static PetscErrorCode start_gpu(spr_error *outcome) {
    PetscDeviceContext current;
    PetscDevice device;
    PetscInt number;
    spr_cuda_options options = SPR_CUDA_OPTIONS_INIT;
    PetscFunctionBegin;
    PetscCall(PetscDeviceContextGetCurrentContext(&current));
    PetscCall(PetscDeviceContextGetDevice(current, &device));
    PetscCall(PetscDeviceGetDeviceId(device, &number));
    options.device = (int)number;
    options.stream = LEGACY_STREAM;
    options.host = sprp_this.cpu;
    options.memory_limit = sprp_this.memory_limit;
    spr_context_create_cuda(&options, &sprp_this.gpu, outcome);
    PetscFunctionReturn(PETSC_SUCCESS);
}
#else
PetscErrorCode sprp_stream(void **stream) {
    *stream = NULL;
    return PETSC_SUCCESS;
}

PetscErrorCode sprp_wait(void) {
    return PETSC_SUCCESS;
}
#endif

PetscErrorCode sprp_product_context(spr_context **context, spr_error *outcome) {
    PetscFunctionBegin;
#if SPRP_HAVE_CUDA
    if (sprp_this.uses_gpu && !sprp_this.gpu)
        PetscCall(start_gpu(outcome));
#endif
    (void)outcome;
    *context = sprp_this.uses_gpu ? sprp_this.gpu : sprp_this.cpu;
    PetscFunctionReturn(PETSC_SUCCESS);
}

bool sprp_is_kept_off_gpu(Mat matrix) {
    PetscBool is_bound;
    return sprp_this.uses_gpu && MatBoundToCPU(matrix, &is_bound) == PETSC_SUCCESS && is_bound;
}
