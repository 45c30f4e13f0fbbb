/* A Krylov method's state. It lives where its loops run, so iterations need nothing from the host.
 */
#ifndef SPRI_SOLVE_ITERATIVE_ITERATION_H
#define SPRI_SOLVE_ITERATIVE_ITERATION_H

#include <stdint.h>

typedef enum spri_outcome {
    SPRI_RUNNING,
    SPRI_CONVERGED,
    SPRI_AT_LIMIT,
    SPRI_STALLED,
    SPRI_BROKE_DOWN,
    SPRI_MATRIX_NOT_POSITIVE,
    SPRI_PRECONDITIONER_NOT_POSITIVE
} spri_outcome;

enum { SPRI_HISTORY = 64, SPRI_SCALAR_WORDS = 16 };

typedef struct spri_iteration {
    double scalars[SPRI_SCALAR_WORDS]; /* room for the method's own, zeroed at the start */
    double squared_reduction;          /* of the residual, at which it has converged */
    int64_t limit;
    double squared_start; /* the residual's norm, then and now */
    double squared_residual;
    int64_t count;
    spri_outcome outcome;
    double history[SPRI_HISTORY]; /* squared_residual after iteration i + 1, at i % SPRI_HISTORY */
} spri_iteration;

#endif
