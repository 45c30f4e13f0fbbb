/* The pattern of an approximate inverse's lower factor. Each row ends in its diagonal. */
#ifndef SPRI_SOLVE_ITERATIVE_LOOPS_FSAI_PATTERN_H
#define SPRI_SOLVE_ITERATIVE_LOOPS_FSAI_PATTERN_H

#include "solve/kernels.h"

/* Without `cols`, it only puts each row's length in `offsets`. */
typedef struct spri_fsai_pattern_args {
    spr_matrix_view a;
    bool within_blocks;
    spri_indices offsets;
    spri_indices cols;
} spri_fsai_pattern_args;

enum { SPRI_FSAI_ENTRIES }; /* the sum */
enum { SPRI_FSAI_LONGEST }; /* the maximum */

SPRI_PORTABLE bool spri_have_one_pattern(const spr_matrix_view *a, int64_t row, int64_t other) {
    const spri_range these = spri_entries_of_row(a, row), those = spri_entries_of_row(a, other);
    bool alike = these.end - these.begin == those.end - those.begin;
    for (int64_t k = 0; alike && k < these.end - these.begin; k++)
        alike = spri_column_at(a, these.begin + k) == spri_column_at(a, those.begin + k);
    return alike;
}

/* A block is a run of rows with one pattern, as the unknowns of a node have. */
SPRI_PORTABLE int spri_list_block(const spr_matrix_view *a, int64_t row, int64_t *cols) {
    int count = 0;
    while (count < SPRI_FSAI_MAX_ROW - 1 && count < row &&
           spri_have_one_pattern(a, row, row - count - 1))
        count++;
    for (int i = 0; i < count; i++)
        cols[i] = row - count + i;
    return count;
}

/* The columns left of the diagonal, in order. Where they are too many, the weakest go. */
SPRI_PORTABLE int spri_list_strongest(const spr_matrix_view *a, int64_t row, int64_t *cols) {
    double strengths[SPRI_FSAI_MAX_ROW];
    int count = 0;
    for (spri_range k = spri_entries_of_row(a, row);
         k.begin < k.end && spri_column_at(a, k.begin) < row; k.begin++) {
        cols[count] = spri_column_at(a, k.begin);
        strengths[count++] = spri_magnitude(spri_value_at(a, k.begin));
        if (count < SPRI_FSAI_MAX_ROW)
            continue;
        int weakest = 0;
        for (int i = 1; i < count; i++)
            weakest = strengths[i] < strengths[weakest] ? i : weakest;
        for (count--; weakest < count; weakest++) {
            cols[weakest] = cols[weakest + 1];
            strengths[weakest] = strengths[weakest + 1];
        }
    }
    return count;
}

SPRI_REDUCE(list_fsai_pattern, spri_fsai_pattern_args, row, 1, 1) {
    int64_t cols[SPRI_FSAI_MAX_ROW];
    const int count = in->within_blocks ? spri_list_block(&in->a, row, cols)
                                        : spri_list_strongest(&in->a, row, cols);
    cols[count] = row;
    totals->sums[SPRI_FSAI_ENTRIES] += count + 1;
    spri_raise(totals, SPRI_FSAI_LONGEST, count + 1);
    if (!in->cols.data)
        spri_set(in->offsets, row, count + 1);
    for (int i = 0; in->cols.data && i <= count; i++)
        spri_set(in->cols, spri_get(in->offsets, row) + i, cols[i]);
}

#endif
