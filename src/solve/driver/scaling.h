/* Equilibration: powers of two for A's rows and columns that bring its entries near 1. Engines work
 * on the scaled matrix and residuals are judged in its units, so the units that A came in, or a
 * penalty on its diagonal, decide nothing. */
#ifndef SPRI_SOLVE_DRIVER_SCALING_H
#define SPRI_SOLVE_DRIVER_SCALING_H

#include "solve/driver/system.h"

typedef enum spri_scaling_kind {
    SPRI_SCALE_BY_DIAGONAL, /* rows and columns alike, for a definite matrix */
    SPRI_SCALE_ALIKE,       /* for any Hermitian one */
    SPRI_SCALE_APART,
    SPRI_SCALE_COLUMNS, /* which leaves a least-squares problem as it is */
    SPRI_SCALE_NOTHING
} spri_scaling_kind;

typedef struct spri_scaling {
    spr_array *rows; /* shifts, as i32; both are NULL where A is left as it is */
    spr_array *cols;
    int spread; /* how far apart the rows' shifts lie, plus the columns', even if they are NULL */
} spri_scaling;

/* Up to this spread, the rows are so alike that |r| / |b| shows the residual of each. */
enum { SPRI_EVEN_SPREAD = 4 };

/* Unless it `insists`, a matrix that is scaled well enough is left as it is. `host` may be NULL;
 * it serves a matrix whose rows and columns are both far out. Free the result even after a failure.
 */
spr_status spri_find_scaling(const spri_system *system, spri_scaling_kind kind, bool insists,
                             spr_context *host, spri_scaling *scaling, spr_error *error);
void spri_free_scaling(spri_scaling *scaling);

/* A new matrix, which shares the system's pattern. */
spr_status spri_scale_matrix(const spri_system *system, const spri_scaling *scaling,
                             spr_matrix **scaled, spr_error *error);

#endif
