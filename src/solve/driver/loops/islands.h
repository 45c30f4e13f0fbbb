/* Loops that look for what a small residual can hide.
 *
 * An *island* is a set of rows that strong entries join. Adding a constant to an island's x changes
 * A x only by the island's *anchoring*: its rows' sums within it, over their largest entries. If
 * that is tiny, as for a floating or weakly coupled subdomain, an iteration never notices that the
 * constant is wrong. Where coefficients jump, a stiff layer floats on a soft one in the same way.
 */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_ISLANDS_H
#define SPRI_SOLVE_DRIVER_LOOPS_ISLANDS_H

#include "core/atomic.h"
#include "formats/sets.h"
#include "solve/driver/loops/shifts.h"

#include <float.h>

#define SPRI_BALANCED_SHARE 1e-4 /* a row that sums to less is inside a diffusion or a solid */
#define SPRI_WELL_ANCHORED 1e-2

/* Anchorings are added as integers, so that the order of the threads changes nothing. */
#define SPRI_ANCHORING_UNIT 0x1p-32

/* An island's size is estimated from one row in this many, which saves atomic additions. */
enum { SPRI_COUNTED_ROW = 64 };

typedef struct spri_islands {
    spr_matrix_view a;
    double rounding; /* the share of a row that computing A may have left in a sum of 0 */
    double strong;   /* an entry is strong from this share of the largest off the diagonal */
    bool is_even;    /* A's rows are of one size, as if it had been scaled */
    int64_t *parents;
    int64_t *sizes; /* these three are kept at each island's root */
    int64_t *anchorings;
    int64_t *links; /* to other islands */
} spri_islands;

/* The maxima of `join_islands`, as exponents, and that of `judge_islands`. */
enum { SPRI_STIFFEST_BALANCED_ROW, SPRI_SOFTEST_ROW };
enum { SPRI_LOOSEST_ISLAND, SPRI_ISLANDS_ARE_LINKED }; /* a size over an anchoring, and a flag */

/* A sum that has reached a good anchoring needs no more, and so cannot overflow either. */
SPRI_PORTABLE void spri_add_anchoring(const spri_islands *in, int64_t *sum, double share) {
    const double enough = SPRI_WELL_ANCHORED * (double)in->a.rows / SPRI_ANCHORING_UNIT;
    if (share > 0 && (double)spri_parent_of(sum, 0) < enough)
        spri_add_64(sum, (int64_t)((share < 1 ? share : 1) / SPRI_ANCHORING_UNIT) + 1);
}

typedef struct spri_row_sizes {
    double largest;
    double weak; /* an entry up to this joins nothing */
} spri_row_sizes;

SPRI_PORTABLE spri_row_sizes spri_sizes_in(const spri_islands *in, int64_t row) {
    double diagonal = 0, other = 0;
    for (spri_range k = spri_entries_of_row(&in->a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(&in->a, k.begin));
        const bool is_diagonal = spri_column_at(&in->a, k.begin) == row;
        diagonal = is_diagonal ? magnitude : diagonal;
        other = spri_larger(is_diagonal ? 0 : magnitude, other);
    }
    const spri_row_sizes sizes = {spri_larger(diagonal, other), in->strong * other};
    return sizes;
}

SPRI_FOR_EACH(begin_islands, spri_islands, row) {
    in->parents[row] = row;
    in->sizes[row] = in->anchorings[row] = in->links[row] = 0;
}

SPRI_REDUCE(join_islands, spri_islands, row, 0, 2) {
    const spr_matrix_view *a = &in->a;
    const spri_row_sizes sizes = spri_sizes_in(in, row);
    int64_t root = spri_find_root(in->parents, row);
    spr_complex sum = {0, 0};
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        const int64_t col = spri_column_at(a, k.begin);
        sum = spri_complex_of(sum.real + value.real, sum.imag + value.imag);
        if (spri_magnitude(value) > sizes.weak && spri_parent_of(in->parents, col) != root &&
            spri_join(in->parents, root, col))
            root = spri_find_root(in->parents, root);
    }
    if (sizes.weak == 0) /* a fixed unknown, in whatever units */
        return;
    spri_raise_exponent(totals, SPRI_SOFTEST_ROW, -spri_exponent(sizes.largest));
    if (spri_magnitude(sum) <= SPRI_BALANCED_SHARE * sizes.largest)
        spri_raise_exponent(totals, SPRI_STIFFEST_BALANCED_ROW, spri_exponent(sizes.largest));
}

SPRI_FOR_EACH(anchor_islands, spri_islands, row) {
    const spr_matrix_view *a = &in->a;
    const int64_t root = spri_find_root(in->parents, row);
    spr_complex sum = {0, 0};
    double largest = DBL_MIN, terms = 0, outside = 0;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const spr_complex value = spri_value_at(a, k.begin);
        const int64_t col = spri_column_at(a, k.begin);
        largest = spri_larger(spri_magnitude(value), largest);
        terms += spri_magnitude(value);
        if (spri_parent_of(in->parents, col) == root || spri_find_root(in->parents, col) == root)
            sum = spri_complex_of(sum.real + value.real, sum.imag + value.imag);
        else
            outside += spri_magnitude(value);
    }
    if (row == root || spri_mix((uint64_t)row) % SPRI_COUNTED_ROW == 0)
        spri_add_64(in->sizes + root, row == root ? 1 : SPRI_COUNTED_ROW);
    /* A weak link can vanish from the diagonal by rounding. The row then sums to zero inside the
     * island, but the link still anchors it. */
    const double excess =
        spri_magnitude(sum) > in->rounding * terms ? spri_magnitude(sum) : outside;
    spri_add_anchoring(in, in->anchorings + root, excess / largest);
    /* Scaling to a unit diagonal spoils the row sums, and leaves the square root of each link. So
     * the links are also summed by themselves, squared where the row sum shows such a scaling. */
    const double link = outside / largest;
    spri_add_anchoring(in, in->links + root, excess > 2 * outside ? link * link : link);
}

SPRI_REDUCE(judge_islands, spri_islands, row, 0, 2) {
    if (in->parents[row] != row)
        return;
    const bool is_linked = in->links[row] > 0;
    const int64_t anchoring = is_linked && in->is_even && in->sizes[row] > 1
                                  ? spri_min(in->anchorings[row], in->links[row])
                                  : in->anchorings[row];
    spri_raise(totals, SPRI_LOOSEST_ISLAND,
               (double)in->sizes[row] / ((double)anchoring * SPRI_ANCHORING_UNIT));
    spri_raise(totals, SPRI_ISLANDS_ARE_LINKED, is_linked);
}

#endif
