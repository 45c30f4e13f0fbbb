/* What the plug-in keeps with each of its matrices, and PETSc's own operations on them. */
#ifndef SPREORDER_PETSC_STATE_H
#define SPREORDER_PETSC_STATE_H

#include "block.h"

#include <petsc/private/matimpl.h>

typedef struct sprp_state {
    sprp_block_plan plan;
    bool has_transposed; /* as all ranks have, whatever became of their plans */
    sprp_stamp agreed;   /* the matrix when all ranks last brought their plans up to date */
    Vec right, left;     /* on the GPU, for a program whose vectors are not */
    PetscErrorCode (*view)(Mat, PetscViewer); /* the one that ours replaced, such as a DM's */
} sprp_state;

/* Creates it if need be: some of PETSc's in-place operations drop what is attached to a matrix. */
PetscErrorCode sprp_state_of(Mat matrix, sprp_state **state);

bool sprp_is_distributed(Mat matrix);

/* The name of the type that ours extends: PETSc's AIJ for the device in use. */
MatType sprp_base_type(bool is_distributed);
bool sprp_has_base_type(Mat matrix);

/* That type's operations. */
PetscErrorCode sprp_base_of(Mat matrix, const struct _MatOps **operations);

#endif
