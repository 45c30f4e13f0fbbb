/* The softmax over each row's edges, for each head. So that no thread is left with a hub, the
 * sorted edges are cut into equal stretches. A *run* is a row's part of one. Run number row +
 * stretch is unique, and a row's runs are consecutive. */
#ifndef SPRI_MULTIPLY_ADJACENCY_LOOPS_SOFTMAX_H
#define SPRI_MULTIPLY_ADJACENCY_LOOPS_SOFTMAX_H

#include "core/loop.h"
#include "multiply/edge_list.h"

enum { SPRI_STRETCH = 16 }; /* edges; longer ones would leave a GPU with too few threads */

/* Of some scores: the largest, and the sum of their exponentials once that is taken from each. */
typedef struct spri_moments {
    double largest;
    double sum;
} spri_moments;

typedef struct spri_softmax {
    spri_edge_list edges;
    spri_indices offsets;
    spr_type type;
    int64_t heads;
    const void *scores;
    void *weights;
    spri_moments *of_runs; /* and then, in each row's first, of the row */
} spri_softmax;

SPRI_PORTABLE int64_t spri_count_runs(int64_t rows, int64_t edges) {
    return rows + spri_ceil_div(edges, SPRI_STRETCH);
}

SPRI_PORTABLE double spri_exponential(const spri_softmax *in, double x) {
    return in->type == SPR_F64 ? exp(x) : expf((float)x);
}

/* Scores of minus infinity add nothing, even while no other is larger. */
SPRI_PORTABLE spri_moments spri_join_moments(const spri_softmax *in, spri_moments a,
                                             spri_moments b) {
    const spri_moments high = b.largest > a.largest ? b : a, low = b.largest > a.largest ? a : b;
    const double gap = low.largest == high.largest ? 0 : low.largest - high.largest;
    const spri_moments both = {high.largest, high.sum + low.sum * spri_exponential(in, gap)};
    return both;
}

SPRI_PORTABLE int64_t spri_place_of_score(const spri_softmax *in, int64_t k, int64_t head) {
    return spri_mapped(in->edges.places, k) * in->heads + head;
}

SPRI_FOR_EACH(measure_runs, spri_softmax, item) {
    const int64_t stretch = spri_quotient(item, in->heads), head = item - stretch * in->heads;
    const int64_t first = stretch * SPRI_STRETCH, last = in->edges.count - 1;
    const spri_moments none = {-INFINITY, 0};
    spri_moments run = none;
    int64_t row = spri_get(in->edges.rows, first);
    for (int64_t k = first; k < first + SPRI_STRETCH && k <= last; k++) {
        const spri_moments own = {
            spri_load_value(in->type, in->scores, spri_place_of_score(in, k, head)).real, 1};
        const bool ends_stretch = k == last || k + 1 == first + SPRI_STRETCH;
        const int64_t next = ends_stretch ? -1 : spri_get(in->edges.rows, k + 1);
        run = spri_join_moments(in, run, own);
        if (next != row) {
            in->of_runs[(row + stretch) * in->heads + head] = run;
            run = none;
        }
        row = next;
    }
}

SPRI_FOR_EACH(join_runs, spri_softmax, item) {
    const int64_t row = spri_quotient(item, in->heads);
    const int64_t begin = spri_get(in->offsets, row), end = spri_get(in->offsets, row + 1);
    spri_moments *runs = in->of_runs + item + begin / SPRI_STRETCH * in->heads;
    const int64_t count = (end - 1) / SPRI_STRETCH - begin / SPRI_STRETCH + 1;
    if (begin == end || count == 1)
        return;
    spri_moments all = runs[0];
    for (int64_t i = 1; i < count; i++)
        all = spri_join_moments(in, all, runs[i * in->heads]);
    runs[0] = all;
}

SPRI_FOR_EACH(weigh_scores, spri_softmax, item) {
    const int64_t k = spri_quotient(item, in->heads), head = item - k * in->heads;
    const int64_t row = spri_get(in->edges.rows, k), at = spri_place_of_score(in, k, head);
    const spri_moments all =
        in->of_runs[(row + spri_get(in->offsets, row) / SPRI_STRETCH) * in->heads + head];
    const double score = spri_load_value(in->type, in->scores, at).real;
    /* A score of infinity makes its whole row NaN, as it would by the plain formula. */
    const double sum = all.largest == INFINITY ? NAN : all.sum;
    const spr_complex weight = {spri_exponential(in, score - all.largest) / sum, 0};
    spri_store_value(in->type, in->weights, at, weight);
}

#endif
