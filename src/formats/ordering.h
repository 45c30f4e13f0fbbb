#ifndef SPRI_FORMATS_ORDERING_H
#define SPRI_FORMATS_ORDERING_H

#include "formats/findings.h"
#include "formats/kernels.h"
#include "spreorder/ordering.h"

/* A bijection, stored in both directions. */
typedef struct spri_permutation {
    int64_t length;
    bool is_identity; /* if false, it still may be */
    spri_buffer old_of_new;
    spri_buffer new_of_old;
} spri_permutation;

struct spr_ordering {
    spr_context *context;
    bool wide;
    spri_permutation rows;
    spri_permutation cols; /* shares the rows' buffers where the sides are alike */
    spri_findings *found;  /* may be NULL */
};

static inline bool spri_ordering_is_wide(int64_t rows, int64_t cols) {
    return spri_max(rows, cols) > INT32_MAX;
}

/* Makes an ordering from old_of_new maps on `context`, of the width that spri_ordering_is_wide
 * gives, and shares them. An empty buffer leaves that side in place. */
spr_status spri_ordering_create(spr_context *context, int64_t rows, spri_buffer row_map,
                                int64_t cols, spri_buffer col_map, spr_ordering **ordering,
                                spr_error *error);

/* The ordering that leaves `a` as it is. */
spr_status spri_ordering_identity(spr_context *context, const spr_matrix *a,
                                  spr_ordering **ordering, spr_error *error);

/* Turns a new handle into its inverse. */
void spri_ordering_reverse(spr_ordering *ordering);

/* Fails, naming the position, unless `map` is a bijection. Release `inverse` even then. */
spr_status spri_invert_map(spr_context *context, spri_indices map, int64_t length, const char *side,
                           spri_buffer *inverse, spr_error *error);

static inline bool spri_sides_are_alike(const spr_ordering *ordering) {
    return ordering->rows.old_of_new.data == ordering->cols.old_of_new.data;
}

static inline void *spri_map_data(const spri_permutation *side, spr_direction direction) {
    return direction == SPR_NEW_OF_OLD ? side->new_of_old.data : side->old_of_new.data;
}

/* A permutation's map, or no map if it is known to be the identity. */
spri_indices spri_map_of(const spr_ordering *ordering, spr_side side, spr_direction direction);

spr_status spri_check_side(spr_side side, spr_error *error);
spr_status spri_check_permutation_length(const spri_permutation *permutation, const char *side,
                                         int64_t length, const char *holder, const char *unit,
                                         spr_error *error);
spr_status spri_check_ordering_fits(const spr_matrix *a, const spr_ordering *ordering,
                                    spr_side side, spr_error *error);

#endif
