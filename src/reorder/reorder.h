/* The built-in methods. choose/methods.c adds the caller's own to them. */
#ifndef SPRI_REORDER_REORDER_H
#define SPRI_REORDER_REORDER_H

#include "reorder/method.h"

typedef struct spri_method {
    const char *name;
    const char *summary;
    spri_graph_method *order_graph; /* one of these, or none for the identity */
    spri_matrix_method *order_matrix;
    spri_grouping_method *group;
    spri_pivoting_method *pivot;
    bool needs_square;
    bool needs_values;    /* and so knows nothing of nodes */
    int64_t gpu_vertices; /* a GPU orders fewer than this many; 0: it runs only on the host */
    spr_aim aim;
    bool chooses; /* it picks another method, which the layer `choose` does */
    bool is_compared_on_request;
    const bool *has_library; /* NULL if it needs none */
} spri_method;

/* Each gives NULL if there is no such method. */
const spri_method *spri_built_in_method(int index);
const spri_method *spri_find_built_in(const char *name);

/* `method` is one of those, and does not choose. */
spr_status spri_reorder(const spri_call *call, const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options, spr_ordering **ordering);

#endif
