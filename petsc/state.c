#include "state.h"

#include "process.h"

static const char KEY[] = "spreorder";

static PetscErrorCode destroy(void *data) {
    sprp_state *state = data;
    PetscFunctionBegin;
    sprp_block_release(&state->plan);
    PetscCall(VecDestroy(&state->right));
    PetscCall(VecDestroy(&state->left));
    PetscCall(PetscFree(state));
    PetscFunctionReturn(PETSC_SUCCESS);
}

#if PETSC_VERSION_GE(3, 23, 0)
static PetscErrorCode destroy_at(void **address) {
    return destroy(*address);
}
#endif

PetscErrorCode sprp_state_of(Mat matrix, sprp_state **state) {
    PetscContainer container;
    PetscFunctionBegin;
    PetscCall(PetscObjectQuery((PetscObject)matrix, KEY, (PetscObject *)&container));
    if (container) {
        PetscCall(PetscContainerGetPointer(container, (void **)state));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(PetscNew(state));
    PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &container));
    PetscCall(PetscContainerSetPointer(container, *state));
#if PETSC_VERSION_GE(3, 23, 0)
    PetscCall(PetscContainerSetCtxDestroy(container, (PetscCtxDestroyFn *)destroy_at));
#else
    PetscCall(PetscContainerSetUserDestroy(container, destroy));
#endif
    PetscCall(PetscObjectCompose((PetscObject)matrix, KEY, (PetscObject)container));
    PetscCall(PetscContainerDestroy(&container));
    PetscFunctionReturn(PETSC_SUCCESS);
}

bool sprp_is_distributed(Mat matrix) {
    return strncmp(matrix->hdr.type_name, "mpi", 3) == 0;
}

MatType sprp_base_type(bool is_distributed) {
    if (sprp_this.uses_gpu)
        return is_distributed ? MATMPIAIJCUSPARSE : MATSEQAIJCUSPARSE;
    return is_distributed ? MATMPIAIJ : MATSEQAIJ;
}

bool sprp_has_base_type(Mat matrix) {
    return matrix->hdr.type_name &&
           strcmp(matrix->hdr.type_name, sprp_base_type(sprp_is_distributed(matrix))) == 0;
}

/* PETSc does not export them, so they are read off a blank matrix. */
PetscErrorCode sprp_base_of(Mat matrix, const struct _MatOps **operations) {
    static struct _MatOps known[2][2];
    const bool is_distributed = sprp_is_distributed(matrix);
    struct _MatOps *base = &known[sprp_this.uses_gpu][is_distributed];
    PetscFunctionBegin;
    if (!base->mult) {
        Mat blank;
        PetscCall(MatCreate(PETSC_COMM_SELF, &blank));
        PetscCall(MatSetType(blank, sprp_base_type(is_distributed)));
        *base = *blank->ops;
        PetscCall(MatDestroy(&blank));
    }
    *operations = base;
    PetscFunctionReturn(PETSC_SUCCESS);
}
