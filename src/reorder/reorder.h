/* The methods that only look at the pattern. choose/methods.c adds "auto" to them. */
#ifndef SPRI_REORDER_REORDER_H
#define SPRI_REORDER_REORDER_H

#include "formats/match.h"
#include "spreorder/reorder.h"

/* NULL once `index` is past the last. */
const char *spri_built_in_method(int index);

/* `method` is one of those. */
spr_status spri_reorder(const spri_call *call, const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options, spr_ordering **ordering);

#endif
