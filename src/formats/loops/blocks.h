/* Between CSR and BSR. */
#ifndef SPRI_FORMATS_LOOPS_BLOCKS_H
#define SPRI_FORMATS_LOOPS_BLOCKS_H

#include "formats/loops/common.h"

typedef struct spri_blocking {
    spri_arrays csr;
    int64_t height; /* of a block */
    int64_t width;
    /* A block's *leader* is its first entry. For each entry, the leaders before it. */
    spri_indices leaders;
    spri_arrays bsr;
} spri_blocking;

/* Leaves 1 or 0 in `leaders`, to be summed. */
SPRI_FOR_EACH_ENTRY(mark_leaders, spri_blocking, row, k) {
    const spri_arrays *a = &in->csr;
    const int64_t left = spri_quotient(spri_get(a->cols, k), in->width) * in->width;
    const int64_t top = spri_quotient(row, in->height) * in->height;
    const int64_t place = k - spri_get(a->offsets, row);
    bool leads = place == 0 || spri_get(a->cols, k - 1) < left;
    for (int64_t above = row - 1; leads && above >= top; above--) {
        const spri_range entries = spri_row_of(a, above);
        int64_t at = entries.begin + place; /* where it is if the blocks are full */
        if (at >= entries.end || spri_get(a->cols, at) != spri_get(a->cols, k))
            at = spri_lower_bound(a->cols, entries.begin, entries.end, left);
        leads = at == entries.end || spri_get(a->cols, at) >= left + in->width;
    }
    spri_set(in->leaders, k, leads);
}

SPRI_FOR_EACH(count_blocks, spri_blocking, block_row) {
    spri_set(in->bsr.offsets, block_row,
             spri_get(in->leaders, spri_get(in->csr.offsets, block_row * in->height)));
}

/* A block's place in its row is the number of leaders to its left. */
SPRI_FOR_EACH_ENTRY(list_blocks, spri_blocking, row, k) {
    const spri_arrays *a = &in->csr;
    if (spri_get(in->leaders, k + 1) == spri_get(in->leaders, k))
        return;
    const int64_t block_col = spri_quotient(spri_get(a->cols, k), in->width);
    const int64_t top = spri_quotient(row, in->height) * in->height;
    int64_t place = spri_get(in->leaders, spri_get(a->offsets, top));
    for (int64_t other = top; other < top + in->height; other++) {
        const spri_range entries = spri_row_of(a, other);
        const int64_t before = spri_get(in->leaders, entries.begin);
        if (spri_get(in->leaders, entries.end) == before)
            continue;
        const int64_t at = other == row ? k
                                        : spri_lower_bound(a->cols, entries.begin, entries.end,
                                                           block_col * in->width);
        place += spri_get(in->leaders, at) - before;
    }
    spri_set(in->bsr.cols, place, block_col);
}

SPRI_FOR_EACH_ENTRY(fill_blocks, spri_blocking, row, k) {
    const int64_t col = spri_get(in->csr.cols, k);
    const int64_t block_row = spri_quotient(row, in->height);
    const int64_t block_col = spri_quotient(col, in->width);
    const spri_range blocks = spri_row_of(&in->bsr, block_row);
    int64_t block = /* where it is if the blocks are full, and else no later */
        blocks.begin + spri_quotient(k - spri_get(in->csr.offsets, row), in->width);
    if (spri_get(in->bsr.cols, block) != block_col)
        block = spri_lower_bound(in->bsr.cols, block, blocks.end, block_col);
    const int64_t cell = ((block - block_row) * in->height + row - block_col) * in->width + col;
    spri_copy_value(in->csr.type, in->bsr.values, cell, in->csr.values, k);
}

/* The CSR's offsets. The last index is one past the rows. */
SPRI_FOR_EACH(count_cells, spri_blocking, row) {
    const int64_t block_row = spri_quotient(row, in->height);
    const int64_t above = row - block_row * in->height;
    const int64_t first = spri_get(in->bsr.offsets, block_row);
    const int64_t blocks = above > 0 ? spri_get(in->bsr.offsets, block_row + 1) - first : 0;
    spri_set(in->csr.offsets, row, (first * in->height + above * blocks) * in->width);
}

SPRI_FOR_EACH_ENTRY(spread_blocks, spri_blocking, block_row, block) {
    const int64_t place = (block - spri_get(in->bsr.offsets, block_row)) * in->width;
    const int64_t left = spri_get(in->bsr.cols, block) * in->width;
    for (int64_t i = 0; i < in->height; i++) {
        const int64_t to = spri_get(in->csr.offsets, block_row * in->height + i) + place;
        for (int64_t j = 0; j < in->width; j++) {
            spri_set(in->csr.cols, to + j, left + j);
            spri_copy_value(in->csr.type, in->csr.values, to + j, in->bsr.values,
                            (block * in->height + i) * in->width + j);
        }
    }
}

/* An ordering of the unknowns, from that of their nodes. */
typedef struct spri_spread_order_args {
    spri_indices of_nodes;
    int64_t unknowns; /* of a node */
    spri_indices order;
} spri_spread_order_args;

SPRI_FOR_EACH(spread_order, spri_spread_order_args, i) {
    const int64_t node = spri_quotient(i, in->unknowns);
    spri_set(in->order, i, (spri_get(in->of_nodes, node) - node) * in->unknowns + i);
}

#endif
