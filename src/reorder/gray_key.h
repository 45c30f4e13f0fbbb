/* The per-row part of the Gray ordering (Zhao et al., ICCD 2020), shared by host and device.
 * docs/orderings.md describes the method. */
#ifndef SPRI_REORDER_GRAY_KEY_H
#define SPRI_REORDER_GRAY_KEY_H

#include "core/index.h"

/* Entries of the sparse and of the dense part, and how many of them are near the diagonal. */
typedef struct spri_gray_counts {
    int64_t entries[2];
    int64_t near_diagonal[2];
} spri_gray_counts;

SPRI_PORTABLE bool spri_gray_is_banded(const spri_gray_counts *counts, bool dense) {
    return 10 * counts->near_diagonal[dense] > (dense ? 2 : 3) * counts->entries[dense];
}

SPRI_PORTABLE int64_t spri_gray_near_diagonal(spri_indices cols, spri_range entries, int64_t row,
                                              int64_t col_count) {
    const int64_t reach = col_count / 128;
    return spri_lower_bound(cols, entries.begin, entries.end, row + reach + 1) -
           spri_lower_bound(cols, entries.begin, entries.end, row - reach);
}

/* The rank in the Gray code of the row's bitmap. Column j is in range j * resolution / columns.
 * A search skips each range, so a hub costs little more than a short row. */
SPRI_PORTABLE uint64_t spri_gray_rank(spri_indices cols, spri_range entries, int64_t col_count,
                                      int resolution, bool dense) {
    const int64_t needed = dense ? (entries.end - entries.begin) / resolution : 0;
    uint64_t bits = 0;
    for (int64_t k = entries.begin; k < entries.end;) {
        const int64_t range = spri_get(cols, k) * resolution / col_count;
        const int64_t next_col = ((range + 1) * col_count + resolution - 1) / resolution;
        const int64_t next = spri_lower_bound(cols, k + 1, entries.end, next_col);
        bits |= (uint64_t)(next - k > needed) << range;
        k = next;
    }
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits >> shift;
    return bits;
}

/* Rows are sorted by length first, so a constant key leaves a banded part in that order. The
 * sparse part's groups rise and fall in turn. */
SPRI_PORTABLE uint64_t spri_gray_key(spri_indices cols, spri_range entries, int64_t col_count,
                                     int resolution, bool dense, int64_t group,
                                     const spri_gray_counts *counts) {
    if (spri_gray_is_banded(counts, dense))
        return 0;
    const uint64_t rank = spri_gray_rank(cols, entries, col_count, resolution, dense);
    return !dense && group % 2 == 1 ? rank ^ (UINT64_MAX >> (64 - resolution)) : rank;
}

#endif
