/* How a product would read x under an ordering, judged from windows of consecutive entries. Host
 * and device give the same counts. */
#ifndef SPRI_ANALYZE_SURVEY_H
#define SPRI_ANALYZE_SURVEY_H

#include "core/index.h"

enum {
    SPRI_WINDOW_ENTRIES = 1 << 14, /* about a patch on a GPU, and what a core's L2 holds of x */
    /* Distinct things are counted as bits in a hash table, which misses at most 6% of them. */
    SPRI_WINDOW_WORDS = SPRI_WINDOW_ENTRIES * 8 / 32
};

typedef struct spri_survey {
    spri_indices row_old_of_new; /* a map with no data is the identity */
    spri_indices col_new_of_old;
    int windows;   /* evenly spread; at least one, and they do not overlap */
    int line_bits; /* log2 of the values of x in a cache line */
} spri_survey;

/* Sums over the windows. */
typedef struct spri_reuse {
    int64_t entries;
    int64_t columns; /* distinct in a window */
    int64_t lines;
    int64_t row_lengths; /* each entry's row's */
    int64_t changes;     /* rows that start there, and differ in length from the row before */
} spri_reuse;

SPRI_PORTABLE spri_range spri_window(int64_t nnz, int window, int windows) {
    const spri_range share = spri_share(nnz, window, windows);
    const spri_range entries = {share.begin,
                                spri_min(share.begin + SPRI_WINDOW_ENTRIES, share.end)};
    return entries;
}

SPRI_PORTABLE unsigned spri_window_bit(int64_t index) {
    return (unsigned)spri_mix((uint64_t)index) % (SPRI_WINDOW_WORDS * 32);
}

#endif
