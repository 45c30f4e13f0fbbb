/* The edges of the conversion graph: changes of layout within one context. */
#ifndef SPRI_FORMATS_EDGES_H
#define SPRI_FORMATS_EDGES_H

#include "formats/matrix.h"

typedef spr_status (*spri_convert_fn)(const spr_matrix *a, spr_matrix **result, spr_error *error);

typedef struct spri_edge {
    spr_layout from;
    spr_layout to;
    int host_cost;
    int device_cost;
    spri_convert_fn convert;
} spri_edge;

/* NULL if the layouts are not joined directly. */
const spri_edge *spri_find_edge(spr_layout from, spr_layout to);

/* What it costs to carry a layout between two memories. */
int spri_transfer_cost(spr_layout layout);

/* Sorts and sums the entries of a sparse matrix with valid indices, keeping its layout. */
spr_status spri_sort_entries(const spr_matrix *a, spr_matrix **result, spr_error *error);

spr_status spri_transpose_dense(const spr_matrix *a, spr_matrix **result, spr_error *error);

/* Turns a new handle into one of its transpose, as spri_flipped does. */
static inline void spri_flip(spr_matrix *a) {
    *a = spri_flipped(a);
}

#endif
