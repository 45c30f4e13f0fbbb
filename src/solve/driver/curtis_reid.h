#ifndef SPRI_SOLVE_DRIVER_CURTIS_REID_H
#define SPRI_SOLVE_DRIVER_CURTIS_REID_H

#include "solve/driver/system.h"

/* Curtis and Reid's scaling: the shifts r and c that minimise the sum of (log2 |a_ij| + r_i +
 * c_j)^2 over the nonzeros. The scaled matrix is the same whatever units A's rows and columns came
 * in. It is found on `host`, and r is written to `row_shifts`, on any context. */
spr_status spri_curtis_reid(const spr_matrix *a, spr_context *host, spr_array *row_shifts,
                            spr_error *error);

#endif
