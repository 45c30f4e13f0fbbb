/** @file
 * The PETSc plug-in, libspreorder_petsc. Include this header separately. A program that loads the
 * plug-in with -dll_append needs neither function. Both fail as PETSc's own do. */
#ifndef SPREORDER_PETSC_H
#define SPREORDER_PETSC_H

#include "spreorder/base.h"

#include <petscmat.h>

SPR_BEGIN_C

/** The matrix type, for MatSetType. */
#define MATAIJSPREORDER "aijspreorder"

/** Adds the matrix type and the orderings to PETSc, for a program that links to the plug-in. Every
 * rank of PETSC_COMM_WORLD calls it, after PetscInitialize. Further calls do nothing.
 * @return 0, or PETSc's error code. */
SPR_API PetscErrorCode spr_petsc_register(void);

/** Renumbers a square, assembled AIJ `matrix` so that ranks exchange little. PETSc's partitioner
 * deals the rows out, and `method` orders each rank's own; NULL means "rcm". The call is
 * collective.
 *
 * `renumbered` is a new matrix of the same type, with the block size, symmetry flags and null
 * spaces of the old one. `scatter` takes a vector of the old matrix to one of the new, and
 * SCATTER_REVERSE takes it back. `old_of_new` may be NULL; it lists the old number of each row
 * that this rank now owns. All three are yours to destroy. A null space that is given by a function
 * is refused.
 * @return 0, or PETSc's error code with our message, on every rank. */
SPR_API PetscErrorCode spr_petsc_renumber(Mat matrix, const char *method, Mat *renumbered,
                                          VecScatter *scatter, IS *old_of_new);

SPR_END_C
#endif
