/* Checking a product against a serial one in double precision. */
#ifndef SPREORDER_TOOL_REFERENCE_H
#define SPREORDER_TOOL_REFERENCE_H

#include "errors.h"

#include <spreorder/spreorder.h>

typedef struct product_check {
    double norm_y;
    double relative_error;
} product_check;

/* `csr` and `x` are on the CPU; `y` may be anywhere. */
spr_status check_product(const spr_matrix *csr, spr_operation operation, const spr_array *x,
                         const spr_array *y, product_check *check, spr_error *error);

#endif
