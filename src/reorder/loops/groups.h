/* Where each group starts in an order that sorts the vertices by label. */
#ifndef SPRI_REORDER_LOOPS_GROUPS_H
#define SPRI_REORDER_LOOPS_GROUPS_H

#include "core/loop.h"

typedef struct spri_labelling {
    spri_indices labels;
    spri_indices order;
    int64_t vertices;
    int64_t groups;
    spri_indices starts; /* one more than the groups */
} spri_labelling;

/* For each place in the order, and the one after it. */
SPRI_FOR_EACH(find_starts, spri_labelling, at) {
    const int64_t before = at > 0 ? spri_get(in->labels, spri_get(in->order, at - 1)) : -1;
    const int64_t label =
        at < in->vertices ? spri_get(in->labels, spri_get(in->order, at)) : in->groups;
    for (int64_t starting = before + 1; starting <= label; starting++)
        spri_set(in->starts, starting, at);
}

#endif
