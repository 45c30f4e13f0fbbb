/* Checking a partition's weights, and bringing them to whole numbers. */
#ifndef SPRI_REORDER_PARTITION_LOOPS_WEIGHTS_H
#define SPRI_REORDER_PARTITION_LOOPS_WEIGHTS_H

#include "formats/loops/common.h"
#include "reorder/multilevel/graph.h"

typedef struct spri_weight_column {
    spri_graph g;
    int constraint;
} spri_weight_column;

SPRI_REDUCE(check_vertex_weights, spri_weight_column, v, 1, 1) {
    totals->sums[0] += (double)spri_weight(&in->g, v, in->constraint);
    spri_flag(totals, 0, spri_weight(&in->g, v, in->constraint) < 0, v);
}

typedef struct spri_weighing {
    spri_graph g;
    spri_graph rows;
    const int64_t *shares;
} spri_weighing;

SPRI_FOR_EACH(weigh_vertices, spri_weighing, v) {
    for (int c = 0; c < in->g.constraints; c++) {
        const bool is_share = in->shares && c == in->g.constraints - 1;
        in->g.weights[v * in->g.constraints + c] = v >= in->rows.size ? 0
                                                   : is_share         ? in->shares[v]
                                                              : spri_weight(&in->rows, v, c);
    }
}

typedef struct spri_edge_weighing {
    spri_graph g;
    spri_arrays a;
    double unit;
} spri_edge_weighing;

/* Unlike hypot, this rounds alike on every device. */
SPRI_PORTABLE double spri_magnitude_at(const spri_arrays *a, int64_t row, int64_t col) {
    const int64_t at = spri_place_of(a, row, col);
    if (at < 0 || row == col)
        return 0;
    const spr_complex value = spri_load_value(a->type, a->values, at);
    const double larger = fmax(fabs(value.real), fabs(value.imag));
    const double ratio = fmin(fabs(value.real), fabs(value.imag)) / larger;
    return value.real == 0 || value.imag == 0 || isnan(value.real + value.imag)
               ? fabs(value.real + value.imag)
               : larger * sqrt(fma(ratio, ratio, 1.0));
}

SPRI_PORTABLE double spri_magnitude_of_edge(const spri_arrays *a, int64_t v, int64_t u) {
    return fmax(spri_magnitude_at(a, v, u), spri_magnitude_at(a, u, v));
}

enum {
    SPRI_HEAVIEST_EDGE,
    SPRI_BAD_EDGE,
    SPRI_BAD_EDGES_ROW,
    SPRI_HAS_FRACTIONS,
    SPRI_EDGE_MAXIMA
};

/* Until they are scaled, the weights hold the upper halves of doubles. */
SPRI_REDUCE_ENTRIES(measure_edges, spri_edge_weighing, v, k, 0, SPRI_EDGE_MAXIMA) {
    const double own = spri_magnitude_at(&in->a, v, in->g.neighbours[k]);
    const double magnitude = fmax(own, spri_magnitude_at(&in->a, in->g.neighbours[k], v));
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    in->g.edge_weights[k] = (uint32_t)(bits >> 32);
    spri_raise(totals, SPRI_HEAVIEST_EDGE, magnitude);
    spri_flag(totals, SPRI_BAD_EDGE, !isfinite(own), k);
    spri_flag(totals, SPRI_BAD_EDGES_ROW, !isfinite(own), v);
    spri_raise(totals, SPRI_HAS_FRACTIONS, magnitude != floor(magnitude));
}

SPRI_PORTABLE double spri_in_units(const spri_edge_weighing *in, int64_t k) {
    const uint64_t bits = (uint64_t)in->g.edge_weights[k] << 32;
    double magnitude;
    memcpy(&magnitude, &bits, sizeof bits);
    return floor(magnitude / in->unit);
}

SPRI_REDUCE(sum_edges, spri_edge_weighing, k, 1, 0) {
    totals->sums[0] += spri_in_units(in, k);
}

SPRI_REDUCE_ENTRIES(scale_edges, spri_edge_weighing, v, k, 1, 0) {
    in->g.edge_weights[k] =
        in->g.neighbours[k] == v ? 0 : (uint32_t)fmax(spri_in_units(in, k), 1.0);
    totals->sums[0] += in->g.edge_weights[k];
}

/* A column is a vertex with an edge to each of its rows. However many of those are cut, it may add
 * only 1 to the volume, so a long column's edges weigh less. */
SPRI_REDUCE_ENTRIES(weigh_columns, spri_edge_weighing, v, k, 1, 0) {
    const int64_t others = spri_edges_of(&in->g, spri_max(v, in->g.neighbours[k])) - 1;
    in->g.edge_weights[k] = (uint32_t)fmax(in->unit / (double)spri_max(others, 1), 1.0);
    totals->sums[0] += in->g.edge_weights[k];
}

#endif
