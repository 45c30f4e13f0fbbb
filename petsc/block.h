/* A plan that follows one sequential AIJ matrix: a whole matrix, or a rank's diagonal block.
 *
 * PETSc's failures are returned. Ours go to `outcome`, for the caller to raise when that leaves no
 * other rank waiting. */
#ifndef SPREORDER_PETSC_BLOCK_H
#define SPREORDER_PETSC_BLOCK_H

#include "bridge.h"

/* Tells whether a matrix has changed. */
typedef struct sprp_stamp {
    PetscObjectId id;
    PetscObjectState state;
} sprp_stamp;

sprp_stamp sprp_stamp_of(Mat matrix);
bool sprp_is_current(sprp_stamp stamp, Mat matrix);

/* All zeros is a valid one that has seen no block. */
typedef struct sprp_block_plan {
    spr_plan *plan;     /* NULL where PETSc multiplies */
    const char *method; /* its ordering */
    bool transposes;    /* it is prepared for that too */
    bool is_bound;      /* spr_plan_update_values can serve it */
    sprp_stamp stamp;   /* these three describe the block as it last was */
    PetscObjectState pattern;
    spr_matrix_view csr;
} sprp_block_plan;

/* Makes, updates or drops the plan, as the block now needs. After a failure there is none. */
PetscErrorCode sprp_block_follow(sprp_block_plan *self, Mat block, bool transposes,
                                 spr_error *outcome);

/* y = addend + op(A) x, on this rank's parts of the vectors. `addend` may be NULL, or y. */
PetscErrorCode sprp_block_multiply(const sprp_block_plan *self, spr_operation operation, Vec x,
                                   Vec addend, Vec y, spr_error *outcome);

size_t sprp_block_bytes(const sprp_block_plan *self);
void sprp_block_release(sprp_block_plan *self);

#endif
