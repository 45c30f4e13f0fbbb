/* Marking the terms that equal their row's maximum or minimum. */
#ifndef SPRI_MULTIPLY_ADJACENCY_LOOPS_WINNERS_H
#define SPRI_MULTIPLY_ADJACENCY_LOOPS_WINNERS_H

#include "core/atomic.h"
#include "core/loop.h"
#include "multiply/edge_list.h"

typedef struct spri_contest {
    spri_edge_list edges;
    spri_edge_values values;
    spr_type type;
    int64_t width;
    const void *x;
    const void *y;
    int lane_bits; /* of the items that share an edge, and take its columns in turn */
    int32_t *winners;
} spri_contest;

/* As the product rounds it. */
SPRI_PORTABLE double spri_rounded_term(spr_type type, double term) {
    if (type == SPR_F16)
        return spri_widen_f16(spri_narrow_f16((float)term));
    if (type == SPR_BF16)
        return spri_widen_bf16(spri_narrow_bf16((float)term));
    return type == SPR_F32 ? (float)term : term;
}

SPRI_FOR_EACH(clear_winners, spri_contest, word) {
    in->winners[word] = 0;
}

SPRI_FOR_EACH(find_winners, spri_contest, item) {
    const int64_t k = item >> in->lane_bits, lanes = INT64_C(1) << in->lane_bits;
    const int64_t place = spri_mapped(in->edges.places, k);
    const int64_t of_x = spri_get(in->edges.cols, k) * in->width;
    const int64_t of_y = spri_row_of_edge(&in->edges, k) * in->width;
    const int64_t head_width = spri_quotient(in->width, in->values.heads);
    int64_t col = item & (lanes - 1);
    for (int64_t head = 0; head < in->values.heads; head++) {
        const double value = spri_edge_value(&in->values, place, head).real;
        for (; col < (head + 1) * head_width; col += lanes)
            if (spri_rounded_term(in->type,
                                  value * spri_load_value(in->type, in->x, of_x + col).real) ==
                spri_load_value(in->type, in->y, of_y + col).real)
                spri_add_32(in->winners + spri_word_of_winner(place, in->width, col),
                            (int32_t)(1U << col % 32));
    }
}

#endif
