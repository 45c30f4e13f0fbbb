/* The steps of an import that others share. */
#ifndef SPRI_FORMATS_IMPORT_H
#define SPRI_FORMATS_IMPORT_H

#include "formats/matrix.h"

/* A matrix of the caller's arrays that counts from 0, with nothing checked but its shape. */
spr_status spri_copy_unchecked(spr_context *context, spr_matrix_view view, int index_base,
                               spr_matrix **matrix, spr_error *error);

/* The same in the caller's own memory, which needs no release. */
spr_status spri_view_unchecked(spr_context *context, spr_matrix_view view, spr_matrix *matrix,
                               spr_error *error);

/* mirror.c. The whole of a matrix, of which a CSR, CSC or COO holds one triangle. */
spr_status spri_mirror(const spr_matrix *triangle, spr_symmetry symmetry, int index_base,
                       spr_matrix **whole, spr_error *error);

#endif
