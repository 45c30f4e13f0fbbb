#include "block.h"

#include "process.h"

#include <petsc/private/matimpl.h>
#include <petsc/private/vecimpl.h>
#include <petscdevice.h>

sprp_stamp sprp_stamp_of(Mat matrix) {
    return (sprp_stamp){matrix->hdr.id, matrix->hdr.state};
}

bool sprp_is_current(sprp_stamp stamp, Mat matrix) {
    return stamp.id == matrix->hdr.id && stamp.state == matrix->hdr.state;
}

void sprp_block_release(sprp_block_plan *self) {
    spr_plan_free(self->plan);
    *self = (sprp_block_plan){0};
}

size_t sprp_block_bytes(const sprp_block_plan *self) {
    const spr_plan_memory memory = spr_plan_get_memory(self->plan);
    return memory.encodings + memory.workspace - memory.shared;
}

static bool shares_values(const sprp_block_plan *self) {
    return spr_plan_get_memory(self->plan).shares_values;
}

/* The pattern is the host's, since PETSc's copy on a GPU may leave out empty rows. Asked for in
 * this form it is the block's own, so the pointers outlast MatRestoreRowIJ. */
static PetscErrorCode view_pattern(Mat block, spr_matrix_view *csr) {
    const PetscInt *offsets, *columns;
    PetscInt rows;
    PetscBool done;
    PetscFunctionBegin;
    PetscCall(MatGetRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "The block does not show its rows");
    *csr = (spr_matrix_view){SPR_CSR,        SPRP_WIDTHS,   SPRP_SCALAR, rows,
                             block->cmap->n, offsets[rows], offsets,     .col_indices = columns};
    PetscCall(MatRestoreRowIJ(block, 0, PETSC_FALSE, PETSC_FALSE, NULL, &offsets, &columns, &done));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_values(Mat block, spr_matrix_view *csr) {
    PetscScalar *values;
    PetscFunctionBegin;
    PetscCall(MatSeqAIJGetCSRAndMemType(block, NULL, NULL, &values, NULL));
    PetscCall(sprp_wait());
    csr->values = values;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static bool would_gain(Mat block, spr_matrix_view csr) {
    return csr.nnz > 0 && csr.nnz >= sprp_this.min_entries && !sprp_is_kept_off_gpu(block);
}

static spr_status take(spr_context *context, spr_matrix_view csr, spr_matrix **matrix,
                       spr_error *error) {
    return (sprp_this.uses_gpu ? spr_matrix_import : spr_matrix_borrow)(context, csr, matrix,
                                                                        error);
}

/* PETSc has the matrix, so the plan need not keep one for products to come. */
static spr_status settle(const sprp_block_plan *self, spr_context *context, spr_error *error) {
    const spr_product transposed = {sizeof transposed, .operation = SPR_TRANSPOSE};
    const spr_status status = self->transposes
                                  ? spr_plan_prepare(self->plan, &transposed, SPRP_SCALAR, 1, error)
                                  : SPR_OK;
    spr_plan_trim(self->plan);
    return status == SPR_OK ? spr_context_trim(context, error) : status;
}

/* On the CPU an ordering seldom repays moving x and y at each product. */
static spr_status create(sprp_block_plan *self, spr_context *context, spr_matrix_view csr,
                         spr_error *error) {
    spr_choice choice = {sizeof choice, "none", ""};
    spr_matrix *matrix;
    spr_status status = take(context, csr, &matrix, error);
    if (status == SPR_OK && sprp_this.uses_gpu)
        status =
            spr_choose_plan(matrix, SPR_ORIGINAL_ORDER, NULL, NULL, &self->plan, &choice, error);
    else if (status == SPR_OK)
        status = spr_plan_create(matrix, NULL, NULL, NULL, &self->plan, error);
    spr_matrix_free(matrix);
    self->method = choice.method;
    return status == SPR_OK ? settle(self, context, error) : status;
}

static spr_status update(sprp_block_plan *self, spr_context *context, spr_matrix_view csr,
                         spr_error *error) {
    spr_matrix *matrix = NULL;
    spr_array *values = NULL;
    spr_status status;
    if (self->is_bound) {
        status = spr_array_borrow(context, spr_vector_view(csr.type, csr.nnz, csr.values), &values,
                                  error);
        if (status == SPR_OK)
            status = spr_plan_update_values(self->plan, values, error);
    } else {
        status = take(context, csr, &matrix, error);
        if (status == SPR_OK)
            status = spr_plan_bind(self->plan, matrix, NULL, error);
    }
    spr_array_free(values);
    spr_matrix_free(matrix);
    if (status == SPR_OK && !self->is_bound)
        status = settle(self, context, error);
    self->is_bound = true;
    return status;
}

static bool still_fits(const sprp_block_plan *self, Mat block, spr_matrix_view csr) {
    return self->plan && self->stamp.id == block->hdr.id && self->pattern == block->nonzerostate &&
           self->csr.nnz == csr.nnz && self->csr.offsets == csr.offsets &&
           self->csr.col_indices == csr.col_indices &&
           (!shares_values(self) || self->csr.values == csr.values);
}

PetscErrorCode sprp_block_follow(sprp_block_plan *self, Mat block, bool transposes,
                                 spr_error *outcome) {
    spr_matrix_view csr;
    spr_context *context = NULL;
    PetscFunctionBegin;
    PetscCall(view_pattern(block, &csr));
    if (would_gain(block, csr)) {
        PetscCall(view_values(block, &csr));
        PetscCall(sprp_product_context(&context, outcome));
    }
    if (!context || !still_fits(self, block, csr) || transposes != self->transposes)
        sprp_block_release(self);
    self->transposes = transposes;
    if (context && !shares_values(self)) {
        PetscCall(PetscLogEventBegin(sprp_this.planning, block, 0, 0, 0));
        if (self->plan ? update(self, context, csr, outcome) : create(self, context, csr, outcome))
            sprp_block_release(self);
        PetscCall(PetscLogEventEnd(sprp_this.planning, block, 0, 0, 0));
    }
    self->stamp = sprp_stamp_of(block);
    self->pattern = block->nonzerostate;
    self->csr = csr;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static void multiply(spr_plan *plan, const spr_product *product, spr_array_view x_view,
                     spr_array_view y_view, spr_error *error) {
    spr_array *x = NULL, *y = NULL;
    if (spr_array_borrow(spr_plan_context(plan), x_view, &x, error) == SPR_OK &&
        spr_array_borrow_writable(spr_plan_context(plan), y_view, &y, error) == SPR_OK)
        spr_plan_apply(plan, product, x, y, error);
    spr_array_free(y);
    spr_array_free(x);
}

static PetscErrorCode multiply_on_cpu(spr_plan *plan, spr_product product, Vec x, Vec y,
                                      spr_error *outcome) {
    const bool adds = product.beta.real != 0;
    const PetscScalar *from;
    PetscScalar *to;
    PetscFunctionBegin;
    PetscCall(VecGetArrayRead(x, &from));
    PetscCall((adds ? VecGetArray : VecGetArrayWrite)(y, &to));
    multiply(plan, &product, spr_vector_view(SPRP_SCALAR, x->map->n, from),
             spr_vector_view(SPRP_SCALAR, y->map->n, to), outcome);
    PetscCall((adds ? VecRestoreArray : VecRestoreArrayWrite)(y, &to));
    PetscCall(VecRestoreArrayRead(x, &from));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode multiply_on_gpu(spr_plan *plan, spr_product product, Vec x, Vec y,
                                      spr_error *outcome) {
    const bool adds = product.beta.real != 0;
    const PetscScalar *from;
    PetscScalar *to;
    PetscFunctionBegin;
    PetscCall(sprp_stream(&product.stream));
    PetscCall(VecGetArrayReadAndMemType(x, &from, NULL));
    PetscCall((adds ? VecGetArrayAndMemType : VecGetArrayWriteAndMemType)(y, &to, NULL));
    PetscCall(PetscLogGpuTimeBegin());
    multiply(plan, &product, spr_vector_view(SPRP_SCALAR, x->map->n, from),
             spr_vector_view(SPRP_SCALAR, y->map->n, to), outcome);
    PetscCall(PetscLogGpuTimeEnd());
    PetscCall((adds ? VecRestoreArrayAndMemType : VecRestoreArrayWriteAndMemType)(y, &to));
    PetscCall(VecRestoreArrayReadAndMemType(x, &from));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode sprp_block_multiply(const sprp_block_plan *self, spr_operation operation, Vec x,
                                   Vec addend, Vec y, spr_error *outcome) {
    const PetscLogDouble flops = 2.0 * (PetscLogDouble)self->csr.nnz;
    const spr_product product = {sizeof product, operation, .alpha = {1, 0},
                                 .beta = {addend != NULL, 0}};
    PetscFunctionBegin;
    PetscCall(PetscLogEventBegin(sprp_this.multiplying, x, y, 0, 0));
    if (addend && addend != y)
        PetscCall(VecCopy(addend, y));
    if (sprp_this.uses_gpu) {
        PetscCall(multiply_on_gpu(self->plan, product, x, y, outcome));
        PetscCall(PetscLogGpuFlops(flops));
    } else {
        PetscCall(multiply_on_cpu(self->plan, product, x, y, outcome));
        PetscCall(PetscLogFlops(flops));
    }
    PetscCall(PetscLogEventEnd(sprp_this.multiplying, x, y, 0, 0));
    PetscFunctionReturn(PETSC_SUCCESS);
}
