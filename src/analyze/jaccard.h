/* The Jaccard weight of an edge. Host and device share this, so that both give the same bits. */
#ifndef SPRI_ANALYZE_JACCARD_H
#define SPRI_ANALYZE_JACCARD_H

#include "formats/graph.h"

/* Of every `stride`th neighbour of the vertex that has fewer, from the `first`: how many the other
 * has too. Searching keeps an edge to a hub cheap. */
SPRI_PORTABLE int64_t spri_count_shared(spri_indices offsets, spri_indices neighbours, int64_t a,
                                        int64_t b, int first, int stride) {
    const bool a_has_fewer = spri_get(offsets, a + 1) - spri_get(offsets, a) <=
                             spri_get(offsets, b + 1) - spri_get(offsets, b);
    const int64_t few = a_has_fewer ? a : b;
    const int64_t many = a_has_fewer ? b : a;
    const int64_t end = spri_get(offsets, many + 1);
    int64_t at = spri_get(offsets, many);
    int64_t shared = 0;
    for (int64_t k = spri_get(offsets, few) + first; k < spri_get(offsets, few + 1); k += stride) {
        const int64_t wanted = spri_get(neighbours, k);
        at = spri_lower_bound(neighbours, at, end, wanted);
        shared += at < end && spri_get(neighbours, at) == wanted && wanted != a && wanted != b;
    }
    return shared;
}

SPRI_PORTABLE double spri_jaccard(spri_indices offsets, spri_indices neighbours, int64_t a,
                                  int64_t b, int64_t shared) {
    const int64_t either =
        spri_degree(offsets, neighbours, a) + spri_degree(offsets, neighbours, b) - shared;
    return either > 0 ? (double)shared / (double)either : 0;
}

#endif
