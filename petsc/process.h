/* What a rank has once: the options, its share of the cores, its GPU, and the log's events. */
#ifndef SPREORDER_PETSC_PROCESS_H
#define SPREORDER_PETSC_PROCESS_H

#include "bridge.h"

typedef struct sprp_process {
    bool uses_gpu;
    PetscInt min_entries; /* a smaller block stays with PETSc */
    size_t memory_limit;
    spr_context *cpu;
    spr_context *gpu; /* NULL until the first plan there */
    PetscLogEvent planning, multiplying;
} sprp_process;

/* Valid between sprp_process_start and PetscFinalize; `cpu` is NULL at other times. */
extern sprp_process sprp_this;

/* Collective over PETSC_COMM_WORLD. */
PetscErrorCode sprp_process_start(void);

/* Whether products run on a GPU, but MatBindToCPU has taken this matrix off it. */
bool sprp_is_kept_off_gpu(Mat matrix);

/* Where products run. A failure of ours goes to `outcome`, as in the functions of block.h. */
PetscErrorCode sprp_product_context(spr_context **context, spr_error *outcome);

/* PETSc's current cudaStream_t, or NULL on the CPU. */
PetscErrorCode sprp_stream(void **stream);

/* Waits for that stream. */
PetscErrorCode sprp_wait(void);

#endif
