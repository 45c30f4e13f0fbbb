#include "product.h"

#include "host_values.h"
#include "process.h"
#include "view.h"

#include <petsc/private/vecimpl.h>

/* y = addend + op(A) x */
typedef struct product {
    spr_operation operation;
    Vec x, addend, y;
} product;

static PetscErrorCode run_with(const struct _MatOps *ops, Mat matrix, product p) {
    if (p.operation == SPR_TRANSPOSE)
        return p.addend ? ops->multtransposeadd(matrix, p.x, p.addend, p.y)
                        : ops->multtranspose(matrix, p.x, p.y);
    return p.addend ? ops->multadd(matrix, p.x, p.addend, p.y) : ops->mult(matrix, p.x, p.y);
}

/* PETSc changes a matrix's state on all ranks at once, so they can then agree on a failure. A block
 * may also be changed on one rank alone. A failure there is not raised: PETSc multiplies instead.
 */
static PetscErrorCode follow(Mat matrix, Mat block, spr_operation operation, sprp_state *state) {
    sprp_block_plan *plan = &state->plan;
    const bool is_collective = !sprp_is_current(state->agreed, matrix) ||
                               (operation == SPR_TRANSPOSE && !state->has_transposed);
    spr_error outcome;
    outcome.status = SPR_OK;
    PetscFunctionBegin;
    if (!is_collective && sprp_is_current(plan->stamp, block))
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(sprp_watch_stored_values(matrix));
    PetscCall(sprp_block_follow(plan, block, state->has_transposed || operation == SPR_TRANSPOSE,
                                &outcome));
    if (is_collective)
        PetscCall(sprp_raise_together(PetscObjectComm((PetscObject)matrix), &outcome));
    else if (outcome.status != SPR_OK)
        PetscCall(PetscInfo(matrix, "spreorder leaves this block to PETSc: %s\n", outcome.message));
    state->agreed = sprp_stamp_of(matrix);
    state->has_transposed |= operation == SPR_TRANSPOSE;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc's distributed product exchanges the halo around a call to its diagonal block. The block
 * has our operations for that call alone, so whatever else uses it meets PETSc's. */
static _Thread_local struct loan {
    const sprp_block_plan *plan;
    spr_operation operation;
    spr_error *outcome;
} loan;

static PetscErrorCode lent_add(Mat block, Vec x, Vec addend, Vec y) {
    (void)block;
    return sprp_block_multiply(loan.plan, loan.operation, x, addend, y, loan.outcome);
}

static PetscErrorCode lent_multiply(Mat block, Vec x, Vec y) {
    return lent_add(block, x, NULL, y);
}

static PetscErrorCode run_around(const struct _MatOps *base, Mat matrix, Mat block, product p,
                                 struct loan lent) {
    const struct _MatOps own = *block->ops;
    loan = lent;
    block->ops->mult = block->ops->multtranspose = lent_multiply;
    block->ops->multadd = block->ops->multtransposeadd = lent_add;
    const PetscErrorCode code = run_with(base, matrix, p);
    *block->ops = own;
    loan = (struct loan){0};
    return code;
}

static PetscErrorCode run(Mat matrix, sprp_state *state, product p) {
    const struct _MatOps *base;
    const sprp_block_plan *plan = &state->plan;
    Mat block = matrix;
    spr_error outcome;
    outcome.status = SPR_OK;
    PetscFunctionBegin;
    PetscCall(sprp_base_of(matrix, &base));
    if (sprp_is_distributed(matrix))
        PetscCall(MatMPIAIJGetSeqAIJ(matrix, &block, NULL, NULL));
    PetscCall(follow(matrix, block, p.operation, state));
    if (!plan->plan)
        PetscCall(run_with(base, matrix, p));
    else if (block == matrix)
        PetscCall(sprp_block_multiply(plan, p.operation, p.x, p.addend, p.y, &outcome));
    else
        PetscCall(run_around(base, matrix, block, p, (struct loan){plan, p.operation, &outcome}));
    PetscCall(sprp_raise(&outcome));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode is_on_gpu(Vec v, bool *answer) {
    PetscBool is_cuda, is_bound;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompareAny((PetscObject)v, &is_cuda, VECSEQCUDA, VECMPICUDA, ""));
    PetscCall(VecBoundToCPU(v, &is_bound));
    *answer = is_cuda && !is_bound;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode stand_in_for(Vec v, Vec *kept) {
    PetscFunctionBegin;
    if (*kept && (*kept)->map->N != v->map->N) /* the matrix was transposed in place */
        PetscCall(VecDestroy(kept));
    if (!*kept) {
        PetscCall(VecCreate(PetscObjectComm((PetscObject)v), kept));
        PetscCall(VecSetSizes(*kept, v->map->n, v->map->N));
        PetscCall(VecSetType(*kept, VECCUDA));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Vectors that a program keeps on the host are copied to the GPU and back. */
static PetscErrorCode run_on_gpu(Mat matrix, sprp_state *state, product p) {
    Vec *in = p.operation == SPR_TRANSPOSE ? &state->left : &state->right;
    Vec *out = p.operation == SPR_TRANSPOSE ? &state->right : &state->left;
    product there = p;
    bool x_is_there, y_is_there, addend_is_there = true;
    PetscFunctionBegin;
    PetscCall(is_on_gpu(p.x, &x_is_there));
    PetscCall(is_on_gpu(p.y, &y_is_there));
    if (p.addend)
        PetscCall(is_on_gpu(p.addend, &addend_is_there));
    if (!x_is_there) {
        PetscCall(stand_in_for(p.x, in));
        PetscCall(VecCopy(p.x, there.x = *in));
    }
    if (!y_is_there || !addend_is_there) {
        PetscCall(stand_in_for(p.y, out));
        there.y = *out;
        if (p.addend)
            PetscCall(VecCopy(p.addend, there.addend = *out));
    }
    PetscCall(run(matrix, state, there));
    if (there.y != p.y)
        PetscCall(VecCopy(there.y, p.y));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode dispatch(Mat matrix, product p) {
    const struct _MatOps *base;
    sprp_state *state;
    PetscFunctionBegin;
    PetscCall(sprp_base_of(matrix, &base));
    PetscCall(sprp_state_of(matrix, &state));
    sprp_install_view(matrix, state); /* a DM sets its own after the type */
    if (!sprp_this.uses_gpu)
        PetscCall(run(matrix, state, p));
    else if (sprp_is_kept_off_gpu(matrix))
        PetscCall(run_with(base, matrix, p));
    else
        PetscCall(run_on_gpu(matrix, state, p));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A rank with a plan logs other events than one that leaves its block to PETSc. Under -log_sync
 * each would wait at barriers that the other never reaches, so only the product as a whole has one.
 */
static PetscErrorCode compute(Mat matrix, product p) {
#if defined(PETSC_USE_LOG)
    const PetscBool synchronises = PetscLogSyncOn;
    PetscLogSyncOn = PETSC_FALSE;
    const PetscErrorCode code = dispatch(matrix, p);
    PetscLogSyncOn = synchronises;
    return code;
#else
    return dispatch(matrix, p);
#endif
}

static PetscErrorCode multiply(Mat matrix, Vec x, Vec y) {
    return compute(matrix, (product){SPR_NO_TRANSPOSE, x, NULL, y});
}

static PetscErrorCode multiply_add(Mat matrix, Vec x, Vec addend, Vec y) {
    return compute(matrix, (product){SPR_NO_TRANSPOSE, x, addend, y});
}

static PetscErrorCode multiply_transposed(Mat matrix, Vec x, Vec y) {
    return compute(matrix, (product){SPR_TRANSPOSE, x, NULL, y});
}

static PetscErrorCode multiply_transposed_add(Mat matrix, Vec x, Vec addend, Vec y) {
    return compute(matrix, (product){SPR_TRANSPOSE, x, addend, y});
}

void sprp_install_products(Mat matrix) {
    matrix->ops->mult = multiply;
    matrix->ops->multadd = multiply_add;
    matrix->ops->multtranspose = multiply_transposed;
    matrix->ops->multtransposeadd = multiply_transposed_add;
}
