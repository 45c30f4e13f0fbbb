/* Passes that look for what a small residual can hide.
 *
 * An *island* is a set of rows that strong entries join. Adding a constant to an island's x changes
 * A x only by the island's *anchoring*: its rows' sums within it, over their largest entries. If
 * that is tiny, as for a floating or weakly coupled subdomain, an iteration never notices that the
 * constant is wrong. Where coefficients jump, a stiff layer floats on a soft one in the same way.
 */
#ifndef SPRI_SOLVE_PASSES_ISLANDS_H
#define SPRI_SOLVE_PASSES_ISLANDS_H

#include "formats/sets.h"
#include "solve/passes/common.h"

#define SPRI_STRONG_SHARE 1e-4   /* of its row's largest entry */
#define SPRI_BALANCED_SHARE 1e-4 /* a row that sums to less is inside a diffusion or a solid */
#define SPRI_WELL_ANCHORED 1e-2

/* Anchorings are added as integers, so that the order of the threads changes nothing. */
#define SPRI_ANCHORING_UNIT 0x1p-32

/* One row in this many counts for them all, which spares most additions to a large island. */
enum { SPRI_COUNTED_ROW = 64 };

typedef struct spri_islands {
    spr_matrix_view a;
    double rounding; /* the share of a row that computing A may have left in a sum of 0 */
    int64_t *parents;
    int64_t *sizes; /* these two start at 0, and are kept at each island's root */
    int64_t *anchorings;
} spri_islands;

typedef spri_islands spri_begin_islands_pass, spri_join_islands_pass, spri_anchor_islands_pass,
    spri_judge_islands_pass;

/* The maxima of `join_islands`, as exponents, and that of `judge_islands`. */
enum { SPRI_STIFFEST_BALANCED_ROW, SPRI_SOFTEST_ROW };
enum { SPRI_LOOSEST_ISLAND }; /* its size over its anchoring */

SPRI_PORTABLE void spri_add_atomically(int64_t *sum, int64_t term) {
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, (unsigned long long)term);
#else
    __atomic_fetch_add(sum, term, __ATOMIC_RELAXED);
#endif
}

/* Starting from a first strong neighbour leaves few links to make. */
SPRI_PASS(begin_islands, row) {
    const spr_matrix_view *a = &pass->a;
    const double strong = SPRI_STRONG_SHARE * spri_largest_in_row(a, row);
    spri_range k = spri_entries_of_row(a, row);
    while (k.begin < k.end && spri_magnitude(spri_value_at(a, k.begin)) <= strong)
        k.begin++;
    pass->parents[row] = k.begin < k.end ? spri_min(spri_column_at(a, k.begin), row) : row;
}

SPRI_PASS(join_islands, row) {
    const spr_matrix_view *a = &pass->a;
    const double largest = spri_largest_in_row(a, row);
    int64_t root = spri_find_root(pass->parents, row);
    spr_complex sum = {0, 0};
    int strong_entries = 0;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        const int64_t col = spri_column_at(a, k.begin);
        sum = spri_complex_of(sum.real + value.real, sum.imag + value.imag);
        if (spri_magnitude(value) <= SPRI_STRONG_SHARE * largest)
            continue;
        strong_entries += strong_entries < 2;
        if (spri_parent_of(pass->parents, col) != root && spri_join(pass->parents, root, col))
            root = spri_find_root(pass->parents, root);
    }
    if (strong_entries < 2) /* a fixed unknown, in whatever units */
        return;
    spri_raise_exponent(totals, SPRI_SOFTEST_ROW, -spri_exponent(largest));
    if (spri_magnitude(sum) <= SPRI_BALANCED_SHARE * largest)
        spri_raise_exponent(totals, SPRI_STIFFEST_BALANCED_ROW, spri_exponent(largest));
}

SPRI_PASS(anchor_islands, row) {
    const spr_matrix_view *a = &pass->a;
    const double largest = spri_largest_in_row(a, row);
    const int64_t root = spri_find_root(pass->parents, row);
    spr_complex sum = {0, 0};
    double terms = 0;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        terms += spri_magnitude(value);
        if (spri_magnitude(value) > SPRI_STRONG_SHARE * largest ||
            spri_find_root(pass->parents, spri_column_at(a, k.begin)) == root)
            sum = spri_complex_of(sum.real + value.real, sum.imag + value.imag);
    }
    if (row == root || spri_mix((uint64_t)row) % SPRI_COUNTED_ROW == 0)
        spri_add_atomically(pass->sizes + root, row == root ? 1 : SPRI_COUNTED_ROW);
    if (spri_magnitude(sum) <= pass->rounding * terms)
        return;
    /* An island that is well anchored needs no more, and so its sum cannot overflow either. */
    const double enough = SPRI_WELL_ANCHORED * (double)a->rows / SPRI_ANCHORING_UNIT;
    const double share = spri_magnitude(sum) < largest ? spri_magnitude(sum) / largest : 1;
    if ((double)spri_parent_of(pass->anchorings, root) < enough)
        spri_add_atomically(pass->anchorings + root, (int64_t)(share / SPRI_ANCHORING_UNIT) + 1);
}

SPRI_PASS(judge_islands, row) {
    if (pass->parents[row] == row)
        spri_raise(totals, SPRI_LOOSEST_ISLAND,
                   (double)pass->sizes[row] /
                       ((double)pass->anchorings[row] * SPRI_ANCHORING_UNIT));
}

#endif
