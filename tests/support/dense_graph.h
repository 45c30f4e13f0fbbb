/* A square model's graph as a full table, on which references can be brute force. */
#ifndef TESTS_SUPPORT_DENSE_GRAPH_H
#define TESTS_SUPPORT_DENSE_GRAPH_H

#include "support/model.h"

/* joined[i * n + j], for A + A^T without its diagonal. */
static inline bool *adjacency_of(model a) {
    bool *joined = temporary(a.rows * a.rows, sizeof *joined);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        joined[e->row * a.rows + e->col] = joined[e->col * a.rows + e->row] = e->row != e->col;
    return joined;
}

/* Eliminates each vertex in turn, joining its later neighbours to each other. */
static inline int64_t fill_by_elimination(model a) {
    const int64_t n = a.rows;
    bool *joined = adjacency_of(a);
    int64_t fill = n;
    for (int64_t v = 0; v < n; v++) {
        for (int64_t i = v + 1; i < n; i++) {
            fill += joined[v * n + i];
            for (int64_t j = i + 1; j < n && joined[v * n + i]; j++)
                joined[i * n + j] |= joined[v * n + j];
        }
    }
    return fill;
}

#endif
