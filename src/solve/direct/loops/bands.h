#ifndef SPRI_SOLVE_DIRECT_LOOPS_BANDS_H
#define SPRI_SOLVE_DIRECT_LOOPS_BANDS_H

#include "solve/entries.h"

/* The lower, main and upper diagonals of the permuted matrix, one after another. */
typedef struct spri_take_bands_args {
    spr_matrix_view a;
    spri_indices old_of_new;
    spri_vector bands;
} spri_take_bands_args;

SPRI_FOR_EACH(take_bands, spri_take_bands_args, i) {
    const int64_t n = in->a.rows;
    for (int64_t j = i - 1; j <= i + 1; j++)
        spri_write(in->bands, (j - i + 1) * n + i,
                   j < 0 || j >= n ? spri_complex_of(0, 0)
                                   : spri_entry_at(&in->a, spri_mapped(in->old_of_new, i),
                                                   spri_mapped(in->old_of_new, j)));
}

#endif
