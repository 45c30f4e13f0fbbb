/* The roots of the aggregates are a maximal set of nodes that are over two strong ties apart, found
 * in rounds as by Bell, Dalton and Olson. The others then join the root, or else the aggregate,
 * that they are most tied to. No step depends on the threads. */
#ifndef SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_AGGREGATES_H
#define SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_AGGREGATES_H

#include "solve/entries.h"

/* Without `cols`, it only puts each node's count in `offsets`. */
typedef struct spri_ties_args {
    spr_matrix_view a;
    int node_rows;
    const double *sizes; /* of a scalar problem's one near-null vector; else NULL */
    double least_share;  /* of a node's strongest tie */
    spri_indices offsets;
    int32_t *cols;
    float *ties; /* as such shares */
} spri_ties_args;

/* An entry ties two unknowns where it has the other sign than the diagonal, and so draws them
 * together. Nodes are tied by the trace of their block. */
SPRI_PORTABLE double spri_tie_at(const spri_ties_args *in, int64_t node, int64_t other, int64_t k) {
    const int size = in->node_rows;
    if (size == 1)
        return -spri_value_at(&in->a, k).real * (in->sizes ? fabs(in->sizes[other]) : 1);
    double trace = 0;
    for (int i = 0; i < size; i++)
        trace += spri_entry_at(&in->a, node * size + i, other * size + i).real;
    return -trace;
}

/* Visits each other node that some entries reach. */
#define SPRI_EACH_NEIGHBOUR(in, entries, k, other)                                                 \
    for (int64_t k = (entries).begin, before = -1, other; (k) < (entries).end;                     \
         before = (other), (k)++)                                                                  \
        if (((other) = (in)->node_rows == 1 ? spri_column_at(&(in)->a, k)                          \
                                            : spri_quotient(spri_column_at(&(in)->a, k),           \
                                                            (in)->node_rows)) != before)

SPRI_REDUCE(list_ties, spri_ties_args, node, 1, 0) {
    /* With ties under this share of its diagonal, a node would hold its whole aggregate still. */
    const double pinned_share = 0.02;
    int64_t row = node * in->node_rows; /* its longest, as the others may be fixed */
    spri_range entries = spri_entries_of_row(&in->a, row);
    for (int i = 1; i < in->node_rows; i++) {
        const spri_range those = spri_entries_of_row(&in->a, row + i);
        entries = those.end - those.begin > entries.end - entries.begin ? those : entries;
    }
    double least = 0, most = 0, own = 0, others = 0;
    SPRI_EACH_NEIGHBOUR (in, entries, k, other) {
        const double tie = spri_tie_at(in, node, other, k);
        own = other == node ? tie : own;
        others += other == node ? 0 : fabs(tie);
        most = spri_larger(most, other == node ? 0 : tie);
        least = -spri_larger(-least, other == node ? 0 : -tie);
    }
    const double strongest = others < pinned_share * fabs(own) ? 0 : own > 0 ? least : most;
    const int64_t first = in->cols ? spri_get(in->offsets, node) : 0;
    const double factor = strongest != 0 ? 1 / strongest : 0;
    int64_t count = 0;
    SPRI_EACH_NEIGHBOUR (in, entries, k, other) {
        const double share = other == node ? 0 : factor * spri_tie_at(in, node, other, k);
        const bool is_kept = other == node || (strongest != 0 && share >= in->least_share);
        if (is_kept && in->cols) {
            in->cols[first + count] = (int32_t)other;
            in->ties[first + count] = (float)share;
        }
        count += is_kept;
    }
    totals->sums[0] += (double)count;
    if (!in->cols)
        spri_set(in->offsets, node, count);
}

/* A node's state is one of these, or else its lot, which no other node has. */
#define SPRI_NO_ROOT 0U
#define SPRI_ROOT 0xffffffffU

typedef struct spri_roots_args {
    spr_matrix_view strong;
    const float *ties;
    int node_rows;
    spri_indices new_of_old; /* of the rows */
    uint32_t *states;
    uint32_t *highest; /* state among each node's ties; then the root that it joins, plus 1 */
    int32_t *numbers;  /* of the roots, by their first row's place */
    int32_t *offsets;  /* of the nodes' aggregates */
    int32_t *cols;
} spri_roots_args;

SPRI_PORTABLE uint32_t spri_highest_around(const spr_matrix_view *strong, const uint32_t *states,
                                           int64_t node) {
    uint32_t highest = states[node];
    for (spri_range k = spri_entries_of_row(strong, node); k.begin < k.end; k.begin++) {
        const uint32_t state = states[((const int32_t *)strong->col_indices)[k.begin]];
        highest = state > highest ? state : highest;
    }
    return highest;
}

/* A bijection of 31 bits. A node with no ties, such as a fixed one, is left to the smoother. */
SPRI_FOR_EACH(draw_lots, spri_roots_args, node) {
    const spri_range own = spri_entries_of_row(&in->strong, node);
    uint32_t lot = (uint32_t)node * 0x9e3779b9U & INT32_MAX;
    lot = (lot ^ lot >> 15) * 0x85ebca6bU & INT32_MAX;
    in->highest[node] = in->states[node] = own.end - own.begin > 1 ? lot + 1 : SPRI_NO_ROOT;
}

SPRI_FOR_EACH(pass_lots_on, spri_roots_args, node) {
    if (in->highest[node] != SPRI_ROOT && in->highest[node] != SPRI_NO_ROOT)
        in->highest[node] = spri_highest_around(&in->strong, in->states, node);
}

/* Counts the nodes that are still open. */
SPRI_REDUCE(choose_roots, spri_roots_args, node, 1, 0) {
    const uint32_t own = in->states[node];
    if (own == SPRI_ROOT || own == SPRI_NO_ROOT)
        return;
    const uint32_t highest = spri_highest_around(&in->strong, in->highest, node);
    if (highest == own || highest == SPRI_ROOT)
        in->states[node] = highest == own ? SPRI_ROOT : SPRI_NO_ROOT;
    else
        totals->sums[0]++;
}

SPRI_PORTABLE int64_t spri_place_of_node(const spri_roots_args *in, int64_t node) {
    return spri_mapped(in->new_of_old, node * in->node_rows);
}

/* The most tied neighbour whose mark is at least `least`, or -1. */
SPRI_PORTABLE int64_t spri_most_tied(const spri_roots_args *in, int64_t node, const uint32_t *marks,
                                     uint32_t least) {
    int64_t best = -1;
    float strongest = -INFINITY;
    for (spri_range k = spri_entries_of_row(&in->strong, node); k.begin < k.end; k.begin++) {
        const int32_t other = ((const int32_t *)in->strong.col_indices)[k.begin];
        const bool is_better = (marks[other] >= least) & (in->ties[k.begin] > strongest);
        best = is_better ? other : best;
        strongest = is_better ? in->ties[k.begin] : strongest;
    }
    return best;
}

SPRI_REDUCE(join_roots, spri_roots_args, node, 1, 0) {
    const bool is_root = in->states[node] == SPRI_ROOT;
    in->highest[node] =
        (uint32_t)(is_root ? node : spri_most_tied(in, node, in->states, SPRI_ROOT)) + 1;
    in->numbers[spri_place_of_node(in, node)] = is_root;
    totals->sums[0] += is_root;
}

/* Leaves each node's root, plus 1, in its state. */
SPRI_REDUCE(join_aggregates, spri_roots_args, node, 1, 0) {
    const int64_t guide = in->highest[node] ? node : spri_most_tied(in, node, in->highest, 1);
    in->states[node] = guide >= 0 ? in->highest[guide] : 0;
    in->offsets[node] = guide >= 0;
    totals->sums[0] += guide >= 0;
}

SPRI_FOR_EACH(list_aggregates, spri_roots_args, node) {
    if (in->states[node])
        in->cols[in->offsets[node]] = in->numbers[spri_place_of_node(in, in->states[node] - 1)];
}

#endif
