/* A plain product in double precision, to check others against. */
#ifndef SPRI_CHOOSE_REFERENCE_H
#define SPRI_CHOOSE_REFERENCE_H

#include "formats/array.h"
#include "spreorder/plan.h"

typedef struct spri_reference {
    spr_array *x;        /* of the plan's type and width, on the matrix's context */
    spr_array *expected; /* one column of y, as complex f64 on the host; the columns are alike */
    long double scale;   /* the norm of |A| |x|, which bounds what rounding can do */
} spri_reference;

/* Release the reference even if this fails. */
spr_status spri_reference_create(const spr_matrix *csr, const spr_plan_options *options,
                                 spri_reference *reference, spr_error *error);
void spri_reference_release(spri_reference *reference);

/* Fails if `y`, in the original order, is further off than rounding explains. */
spr_status spri_reference_check(const spri_reference *reference, const spr_array *y,
                                double *relative_error, spr_error *error);

#endif
