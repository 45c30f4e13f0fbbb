/** @file
 * Cutting a matrix's rows into balanced parts. docs/partitioning.md explains the choices. */
#ifndef SPREORDER_PARTITION_H
#define SPREORDER_PARTITION_H

#include "spreorder/reorder.h"

SPR_BEGIN_C

/** Who cuts. */
typedef enum spr_partitioner {
    SPR_PARTITIONER_AUTO = 0, /**< METIS if the options have `metis` set, else kway */
    SPR_PARTITIONER_KWAY = 1, /**< ours, which gives the same parts on every context */
    SPR_PARTITIONER_METIS = 2 /**< on one core, for a square matrix */
} spr_partitioner;

/** Options for spr_partition. */
typedef struct spr_partition_options {
    size_t size; /**< set by the initial value */
    /** Whole numbers from 0, a row for each of the matrix. Each column is balanced. NULL: 1 each.
     */
    const spr_array *vertex_weights;
    /** In a square matrix, edge {i, j} weighs the larger of |A(i,j)| and |A(j,i)|, instead of 1. */
    bool edge_weights;
    /** METIS's seed and metis_ fields, but for metis_parts, in place of those below. May be NULL.
     */
    const spr_reorder_options *metis;
    spr_partitioner partitioner; /**< kway or METIS */
    spr_effort effort;           /**< kway's */
    double imbalance;            /**< the share by which a part may pass the mean weight */
    uint64_t seed;               /**< another gives other parts, about as good */
    /** What a part may hold, for kway; 0: any number. More parts are made if these need them. With
     * no vertex weights, a row then weighs its share of the tightest bound. */
    int64_t most_rows;
    int64_t most_entries; /**< likewise */
    int64_t most_columns; /**< likewise, of the distinct columns that its rows use */
    bool stays_on_device; /**< the results are left where they were found, and not on the host */
} spr_partition_options;
/** The initial value of an spr_partition_options. */
#define SPR_PARTITION_OPTIONS_INIT                                                                 \
    {                                                                                              \
        sizeof(spr_partition_options), NULL, false, NULL, SPR_PARTITIONER_AUTO, SPR_EFFORT_NORMAL, \
            0.03, 1, 0, 0, 0, false                                                                \
    }

/** How good a partition is. */
typedef struct spr_partition_quality {
    size_t size;         /**< set by the initial value */
    double edge_cut;     /**< of a square matrix: the weight of the edges between parts */
    double imbalance;    /**< the heaviest part over the mean, in the worst column of weights */
    int64_t empty_parts; /**< those that got no row, which only METIS can leave */
    /** Of a rectangular matrix: the sum over its columns of the parts that each touches, less one.
     */
    int64_t volume;
    int64_t parts; /**< as many as were asked for, unless a bound needed more */
} spr_partition_quality;
/** The initial value of an spr_partition_quality. */
#define SPR_PARTITION_QUALITY_INIT                                                                 \
    { sizeof(spr_partition_quality), 0, 0, 0, 0, 0 }

/** Cuts the rows of `matrix` into `parts`, with a small edge cut or, if it is rectangular, a small
 * volume. `part_of` is a new host vector of i64, from 0 to parts - 1. The new `ordering` puts each
 * part's rows and columns together, in their old order. Either may be NULL, as may `quality`.
 * @retval SPR_ERROR_ARGUMENT There are more parts than rows, or a row alone passes a bound.
 * @retval SPR_ERROR_MISMATCH The vertex weights have another length, or METIS or edge weights were
 * asked for a matrix that is not square.
 * @retval SPR_ERROR_RANGE A weight is negative, or the graph or a weight is too large.
 * @retval SPR_ERROR_UNSUPPORTED METIS was asked for, and this build lacks it. */
SPR_API spr_status spr_partition(const spr_matrix *matrix, int64_t parts,
                                 const spr_partition_options *options, const spr_policy *policy,
                                 spr_array **part_of, spr_ordering **ordering,
                                 spr_partition_quality *quality, spr_error *error);

SPR_END_C
#endif
