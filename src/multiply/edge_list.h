/* Edges, and the values that a call brings for them, as kernels see them. */
#ifndef SPRI_MULTIPLY_EDGE_LIST_H
#define SPRI_MULTIPLY_EDGE_LIST_H

#include "formats/scalar.h"

/* A map with no data is the identity. */
typedef struct spri_edge_list {
    int64_t count;
    spri_indices rows;
    spri_indices old_of_new; /* of those */
    spri_indices cols;
    spri_indices places; /* in the caller's list */
} spri_edge_list;

SPRI_PORTABLE int64_t spri_row_of_edge(const spri_edge_list *edges, int64_t k) {
    return spri_mapped(edges->old_of_new, spri_get(edges->rows, k));
}

/* As spreorder/adjacency.h describes them. */
typedef struct spri_edge_values {
    void *data;
    spr_type type; /* SPR_PATTERN for ones */
    int heads;
    const uint32_t *winners; /* may be NULL */
} spri_edge_values;

SPRI_PORTABLE spr_complex spri_edge_value(const spri_edge_values *values, int64_t place,
                                          int64_t head) {
    return spri_load_value(values->type, values->data, place * values->heads + head);
}

SPRI_PORTABLE int64_t spri_word_of_winner(int64_t place, int64_t width, int64_t col) {
    return place * ((width + 31) >> 5) + (col >> 5);
}

/* The bits of the columns from `col` to the end of its word. */
SPRI_PORTABLE uint32_t spri_winners_from(const spri_edge_values *values, int64_t place,
                                         int64_t width, int64_t col) {
    return values->winners[spri_word_of_winner(place, width, col)] >> (col & 31);
}

#endif
