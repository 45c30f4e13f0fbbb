/* The steps around sorting a list of edges by row. */
#ifndef SPRI_MULTIPLY_ADJACENCY_LOOPS_SORTING_H
#define SPRI_MULTIPLY_ADJACENCY_LOOPS_SORTING_H

#include "core/loop.h"

/* A map with no data is the identity. */
typedef struct spri_edge_sorting {
    spri_indices rows;
    spri_indices row_map; /* to the keys */
    spri_indices cols;
    spri_indices col_map;
    spri_indices places;
    int64_t height;
    int64_t width;
    int32_t *keys;
    spri_indices order; /* of the keys */
    int32_t *sorted_rows;
    int32_t *sorted_cols;
    int32_t *sorted_places; /* may be NULL */
} spri_edge_sorting;

/* Counts the places where the keys fall, and the edges that are outside. */
SPRI_REDUCE(key_edges, spri_edge_sorting, k, 2, 0) {
    const uint64_t row = (uint64_t)spri_get(in->rows, k),
                   before = (uint64_t)spri_get(in->rows, k - (k > 0));
    if (row >= (uint64_t)in->height || before >= (uint64_t)in->height ||
        (uint64_t)spri_get(in->cols, k) >= (uint64_t)in->width) {
        totals->sums[1]++;
        return;
    }
    in->keys[k] = (int32_t)spri_mapped(in->row_map, (int64_t)row);
    totals->sums[0] += in->keys[k] < spri_mapped(in->row_map, (int64_t)before);
}

SPRI_FOR_EACH(arrange_edges, spri_edge_sorting, k) {
    const int64_t from = spri_mapped(in->order, k);
    in->sorted_rows[k] = in->keys[from];
    in->sorted_cols[k] = (int32_t)spri_mapped(in->col_map, spri_get(in->cols, from));
    if (in->sorted_places)
        in->sorted_places[k] = (int32_t)spri_mapped(in->places, from);
}

#endif
