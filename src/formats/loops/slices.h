/* Between CSR and sliced ELL. An ELL is one slice of all rows, with no offsets. */
#ifndef SPRI_FORMATS_LOOPS_SLICES_H
#define SPRI_FORMATS_LOOPS_SLICES_H

#include "formats/loops/common.h"

typedef struct spri_slicing {
    spri_arrays csr;
    int64_t rows;
    int64_t cols;
    int64_t slice_rows;
    int64_t cells; /* in all slices */
    spri_arrays ell;
} spri_slicing;

/* A row's cells lie `slice_rows` apart in this range. */
SPRI_PORTABLE spri_range spri_cells_of_row(const spri_slicing *in, int64_t row) {
    const int64_t slice = spri_quotient(row, in->slice_rows);
    spri_range cells = {0, in->cells};
    if (in->ell.offsets.data)
        cells = spri_row_of(&in->ell, slice);
    cells.begin += row - slice * in->slice_rows;
    return cells;
}

/* Finds the longest row, and leaves each slice's cells in any offsets, to be summed. */
SPRI_REDUCE(measure_slices, spri_slicing, slice, 0, 1) {
    int64_t longest = 0;
    const int64_t first = slice * in->slice_rows;
    for (int64_t row = first; row < spri_min(first + in->slice_rows, in->rows); row++) {
        const spri_range entries = spri_row_of(&in->csr, row);
        longest = spri_max(longest, entries.end - entries.begin);
    }
    if (in->ell.offsets.data)
        spri_set(in->ell.offsets, slice, longest * in->slice_rows);
    spri_raise(totals, 0, (double)longest);
}

/* This and the next two run over the rows of whole slices, which may end past the matrix. */
SPRI_FOR_EACH(fill_slices, spri_slicing, row) {
    spri_range entries = {0, 0};
    if (row < in->rows)
        entries = spri_row_of(&in->csr, row);
    const spri_range cells = spri_cells_of_row(in, row);
    for (int64_t cell = cells.begin, k = entries.begin; cell < cells.end;
         cell += in->slice_rows, k++) {
        spri_set(in->ell.cols, cell, k < entries.end ? spri_get(in->csr.cols, k) : -1);
        if (k < entries.end)
            spri_copy_value(in->csr.type, in->ell.values, cell, in->csr.values, k);
        else
            spri_clear_value(in->csr.type, in->ell.values, cell);
    }
}

/* Leaves the row's length in the CSR's offsets. Fails at a cell whose column is out of range. */
SPRI_REDUCE(count_in_slices, spri_slicing, row, 0, 1) {
    const spri_range cells = spri_cells_of_row(in, row);
    int64_t length = 0;
    for (int64_t cell = cells.begin; cell < cells.end; cell += in->slice_rows) {
        const int64_t col = spri_get(in->ell.cols, cell);
        if (col < -1 || col >= (row < in->rows ? in->cols : 0)) {
            spri_flag(totals, 0, true, cell);
            return;
        }
        length += col >= 0;
    }
    if (row < in->rows)
        spri_set(in->csr.offsets, row, length);
}

SPRI_FOR_EACH(unpad_slices, spri_slicing, row) {
    const spri_range cells = spri_cells_of_row(in, row);
    int64_t k = spri_get(in->csr.offsets, row);
    for (int64_t cell = cells.begin; cell < cells.end; cell += in->slice_rows) {
        if (spri_get(in->ell.cols, cell) < 0)
            continue;
        spri_set(in->csr.cols, k, spri_get(in->ell.cols, cell));
        spri_copy_value(in->csr.type, in->csr.values, k++, in->ell.values, cell);
    }
}

/* Over the offsets, which must rise from 0 to the cells by whole columns of a slice. */
SPRI_REDUCE(check_slices, spri_slicing, at, 0, 1) {
    const int64_t offset = spri_get(in->ell.offsets, at);
    const bool is_last = at * in->slice_rows >= in->rows;
    spri_flag(totals, 0,
              (at == 0 ? offset != 0 : offset < spri_get(in->ell.offsets, at - 1)) ||
                  (is_last ? offset != in->cells : offset > in->cells) ||
                  offset % in->slice_rows != 0,
              at);
}

#endif
