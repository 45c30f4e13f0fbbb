#ifndef SPRI_REORDER_PERMUTE_H
#define SPRI_REORDER_PERMUTE_H

#include "formats/ordering.h"

/* Permutes a CSR or CSC on its own context, by an ordering that fits it, on any context. */
spr_status spri_permute(const spr_matrix *a, const spr_ordering *ordering, spr_side side,
                        spr_matrix **result, spr_error *error);

#endif
