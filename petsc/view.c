#include "view.h"

#include "process.h"

static PetscErrorCode describe(Mat matrix, const sprp_state *state, PetscViewer viewer) {
    const sprp_block_plan *own = &state->plan;
    double bytes = (double)sprp_block_bytes(own);
    PetscFunctionBegin;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_SUM,
                               PetscObjectComm((PetscObject)matrix)));
    PetscCall(PetscViewerASCIIPrintf(viewer, "product type: %s%s, whose plans hold %.0f bytes\n",
                                     sprp_is_distributed(matrix) ? "mpi" : "seq", MATAIJSPREORDER,
                                     bytes));
    if (own->plan)
        PetscCall(PetscViewerASCIIPrintf(
            viewer, "  on process 0: %s, threads %d, ordering %s, %s\n",
            spr_context_name(spr_plan_context(own->plan)), spr_context_threads(sprp_this.cpu),
            own->method, spr_plan_encoding(own->plan)));
    else
        PetscCall(PetscViewerASCIIPrintf(viewer, "  on process 0: %s\n",
                                         own->stamp.id ? "left to PETSc" : "no plan yet"));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view(Mat matrix, PetscViewer viewer) {
    const struct _MatOps *base;
    sprp_state *state;
    PetscViewerFormat format;
    PetscBool is_text;
    PetscFunctionBegin;
    PetscCall(sprp_base_of(matrix, &base));
    PetscCall(sprp_state_of(matrix, &state));
    PetscCall(PetscViewerGetFormat(viewer, &format));
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    PetscCall(
        (state->view && format != PETSC_VIEWER_NATIVE ? state->view : base->view)(matrix, viewer));
    if (is_text && sprp_has_base_type(matrix) &&
        (format == PETSC_VIEWER_ASCII_INFO || format == PETSC_VIEWER_ASCII_INFO_DETAIL))
        PetscCall(describe(matrix, state, viewer));
    PetscFunctionReturn(PETSC_SUCCESS);
}

void sprp_install_view(Mat matrix, sprp_state *state) {
    if (matrix->ops->view != view)
        state->view = matrix->ops->view;
    matrix->ops->view = view;
}
