/** @file
 * Products over a graph's edges, as graph networks need them. The values come with each product, in
 * the order of the edges, and are read where they lie.
 *
 * Every array here is packed, stored by row, and on the adjacency's context. `x` and `y` have one
 * floating-point type, which may be f16 or bf16; sums of those are in f32. Values have the same
 * type, or f32 beside f16 and bf16. They have a row for each edge and a column for each *head*. The
 * heads share the columns of `x` equally: the first head's values multiply the first of them.
 *
 * On a GPU these calls only queue work, but for the first in each direction and at each new largest
 * width. Each gives the same bits every time. */
#ifndef SPREORDER_ADJACENCY_H
#define SPREORDER_ADJACENCY_H

#include "spreorder/ordering.h"

SPR_BEGIN_C

/** A list of edges, each from a column to a row. Repeated edges stay apart. It runs one call at a
 * time. */
typedef struct spr_adjacency spr_adjacency;

/** Makes a new `adjacency` on `context`, which takes about one sort of the edges. `edges` is an
 * SPR_COO view in host memory or the context's, in any order, whose type and values are ignored.
 * `ordering`, which may be NULL, only says in which order to work through the rows and the columns.
 * Both may be freed afterwards.
 * @retval SPR_ERROR_DATA An edge is outside the shape.
 * @retval SPR_ERROR_RANGE There are 2^31 rows, columns or edges, or more.
 * @retval SPR_ERROR_MISMATCH The ordering is for another shape. */
SPR_API spr_status spr_adjacency_create(spr_context *context, spr_matrix_view edges,
                                        const spr_ordering *ordering, spr_adjacency **adjacency,
                                        spr_error *error);

/** Frees `adjacency`. Work that it has queued still runs. */
SPR_API void spr_adjacency_free(spr_adjacency *adjacency);

/** What a row makes of its edges' terms. A row with no edge gets 0. */
typedef enum spr_reduction {
    SPR_REDUCE_SUM = 0,  /**< their sum */
    SPR_REDUCE_MEAN = 1, /**< their sum over their number */
    SPR_REDUCE_MAX = 2,  /**< the largest, or NaN if there is one. For real types */
    SPR_REDUCE_MIN = 3   /**< the smallest, likewise */
} spr_reduction;

/** Options for one call on an adjacency. */
typedef struct spr_aggregation {
    size_t size;             /**< set by the initial value */
    bool transposed;         /**< rows and columns change places */
    spr_reduction reduction; /**< for spr_adjacency_multiply */
    /** From spr_adjacency_find_winners, or NULL. A sum or a sample then multiplies each other term
     * by 0, which gives the derivatives of a maximum or a minimum. */
    const spr_array *winners;
    void *stream; /**< as in spr_product */
} spr_aggregation;
/** The initial value of an spr_aggregation, which NULL also stands for. */
#define SPR_AGGREGATION_INIT                                                                       \
    { sizeof(spr_aggregation), false, SPR_REDUCE_SUM, NULL, NULL }

/** Sets each row of `y` to the reduction, as `how` says, over its edges in `adjacency` of the
 * edge's `values` times its column's row of `x`. NULL values are ones.
 * @retval SPR_ERROR_MISMATCH An array has the wrong context, type, shape or storage.
 * @retval SPR_ERROR_ARGUMENT The result overlaps an operand or was borrowed read-only, or a CUDA
 * graph is capturing a call that has not run before. */
SPR_API spr_status spr_adjacency_multiply(spr_adjacency *adjacency, const spr_aggregation *how,
                                          const spr_array *values, const spr_array *x, spr_array *y,
                                          spr_error *error);

/** Sets the `values` of each edge of `adjacency`, for each head, to the dot product of its row of
 * `left` and the conjugate of its column's row of `right`. With the gradient of y as `left`, x as
 * `right` and the product's `how`, that is the gradient of a sum's values.
 * @return The errors of spr_adjacency_multiply. */
SPR_API spr_status spr_adjacency_sample(spr_adjacency *adjacency, const spr_aggregation *how,
                                        const spr_array *left, const spr_array *right,
                                        spr_array *values, spr_error *error);

/** Sets `weights` to the softmax of `scores` over the edges of each row of `adjacency`, or of each
 * column if `how` is transposed, for each head. Both have one real type.
 * @return The errors of spr_adjacency_multiply. */
SPR_API spr_status spr_adjacency_softmax(spr_adjacency *adjacency, const spr_aggregation *how,
                                         const spr_array *scores, spr_array *weights,
                                         spr_error *error);

/** After a maximum or a minimum `y` by `adjacency`, `how`, `values` and `x`, marks each term that
 * equals it, ties included. `winners` is of i32, with a row for each edge and a column for each 32
 * of x's. Column c of x has bit c % 32 of column c / 32.
 * @return The errors of spr_adjacency_multiply. */
SPR_API spr_status spr_adjacency_find_winners(spr_adjacency *adjacency, const spr_aggregation *how,
                                              const spr_array *values, const spr_array *x,
                                              const spr_array *y, spr_array *winners,
                                              spr_error *error);

SPR_END_C
#endif
