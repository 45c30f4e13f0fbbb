/* ELL pads all rows to one length, and sliced ELL the rows of each slice. Both are stored by
 * column, so that a GPU's threads, with a row each, read adjacent cells. */
#include "formats/kernels.h"
#include "formats/layout.h"
#include "formats/layouts/plain.h"
#include "formats/loops/slices.h"

/* The default is a warp. The limit keeps a slice's cells, and their sum, within 64 bits. */
enum { DEFAULT_SLICE_ROWS = 32, MOST_SLICE_ROWS = 1 << 20 };

static bool is_slice_size(int64_t rows) {
    return rows >= 1 && rows <= MOST_SLICE_ROWS;
}

static void ell_lengths(const spr_layout_view *shape, void *user, int64_t *of) {
    (void)user;
    of[SPR_COL_INDICES] = of[SPR_VALUES] =
        spri_length_times(shape->rows, shape->parameters[SPR_ELL_WIDTH]);
}

static void sliced_lengths(const spr_layout_view *shape, void *user, int64_t *of) {
    (void)user;
    const int64_t slice_rows = shape->parameters[SPR_SLICE_ROWS];
    of[SPR_OFFSETS] = is_slice_size(slice_rows) ? spri_ceil_div(shape->rows, slice_rows) + 1 : -1;
    of[SPR_COL_INDICES] = of[SPR_VALUES] = shape->parameters[SPR_SLICED_CELLS];
}

static spri_slicing slicing_of(const spr_matrix *ell) {
    return (spri_slicing){.rows = ell->rows,
                          .cols = ell->cols,
                          .slice_rows = ell->layout == SPR_ELL ? spri_max(ell->rows, 1)
                                                               : ell->parameters[SPR_SLICE_ROWS],
                          .cells = spri_size_of_part(ell, SPR_VALUES).count,
                          .ell = spri_arrays_of(ell)};
}

static int64_t slices_of(spri_slicing slicing) {
    return spri_ceil_div(slicing.rows, slicing.slice_rows);
}

static spr_status fill(const spr_matrix *csr, const spr_matrix *ell, spr_error *error) {
    spri_slicing slicing = slicing_of(ell);
    slicing.csr = spri_arrays_of(csr);
    return spri_fill_slices(csr->context, slices_of(slicing) * slicing.slice_rows, slicing, error);
}

static spr_status csr_to_ell(const spr_matrix *csr, const int64_t *settings, spr_matrix **ell,
                             spr_error *error) {
    (void)settings;
    spr_matrix like = spri_shape_of(csr, SPR_ELL);
    const spri_slicing by_row = {spri_arrays_of(csr), csr->rows, .slice_rows = 1};
    spri_totals totals;
    SPRI_TRY(spri_measure_slices(csr->context, csr->rows, by_row, &totals, error));
    like.parameters[SPR_ELL_WIDTH] = (int64_t)totals.maxima[0];
    SPRI_TRY(spri_create_padded(csr, like, ell, error));
    return spri_matrix_finish(fill(csr, *ell, error), ell);
}

/* `slicing` has room for 64-bit offsets. */
static spr_status slice(const spr_matrix *csr, spri_slicing slicing, spr_matrix **ell,
                        spr_error *error) {
    spr_context *context = csr->context;
    const int64_t slices = slices_of(slicing);
    spr_matrix like = spri_shape_of(csr, SPR_SLICED_ELL);
    like.parameters[SPR_SLICE_ROWS] = slicing.slice_rows;
    SPRI_TRY(spri_measure_slices(context, slices, slicing, NULL, error));
    SPRI_TRY(spri_formats(context)->sum_lengths(context, slicing.ell.offsets, slices,
                                                &like.parameters[SPR_SLICED_CELLS], error));
    SPRI_TRY(spri_create_padded(csr, like, ell, error));
    SPRI_TRY(spri_formats(context)->shift(context, spri_offsets(*ell), slicing.ell.offsets,
                                          slices + 1, 0, error));
    return fill(csr, *ell, error);
}

static spr_status csr_to_sliced(const spr_matrix *csr, const int64_t *settings, spr_matrix **ell,
                                spr_error *error) {
    const int64_t asked = settings[SPR_SLICE_ROWS];
    if (asked && !is_slice_size(asked))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a slice has 1 to %d rows, not %" PRId64,
                         MOST_SLICE_ROWS, asked);
    spri_slicing slicing = {spri_arrays_of(csr), csr->rows,
                            .slice_rows = asked ? asked : DEFAULT_SLICE_ROWS};
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    slicing.ell.offsets = spri_scratch_indices(&scratch, slices_of(slicing) + 1, true);
    *ell = NULL;
    if (scratch.status == SPR_OK)
        scratch.status = slice(csr, slicing, ell, error);
    return spri_matrix_finish(spri_scratch_release(&scratch), ell);
}

static spr_status unpad(const spr_matrix *ell, int64_t *lengths, spr_matrix **csr,
                        spr_error *error) {
    spri_slicing slicing = slicing_of(ell);
    slicing.csr.offsets = spri_indices_of(lengths, true);
    spri_totals totals;
    int64_t col;
    SPRI_TRY(spri_count_in_slices(ell->context, slices_of(slicing) * slicing.slice_rows, slicing,
                                  &totals, error));
    const int64_t cell = spri_first(&totals, 0);
    if (cell >= 0) {
        SPRI_TRY(spri_read_index(ell->context, slicing.ell.cols, cell, &col, error));
        return SPRI_FAIL(
            error, SPR_ERROR_DATA, "col_indices[%" PRId64 "] is %" PRId64 ", %s", cell, col,
            col >= 0 && col < ell->cols ? "in a row past the matrix's last, where padding is -1"
                                        : "neither one of the matrix's columns nor -1 for padding");
    }
    SPRI_TRY(spri_create_csr(ell, lengths, csr, error));
    slicing.csr = spri_arrays_of(*csr);
    return spri_unpad_slices(ell->context, ell->rows, slicing, error);
}

/* It checks the columns on its way, and keeps their order. */
static spr_status to_csr(const spr_matrix *ell, const int64_t *settings, spr_matrix **csr,
                         spr_error *error) {
    (void)settings;
    spri_scratch scratch = spri_scratch_on(ell->context, error);
    int64_t *lengths = spri_scratch_take(&scratch, ell->rows + 1, sizeof *lengths);
    *csr = NULL;
    if (scratch.status == SPR_OK)
        scratch.status = unpad(ell, lengths, csr, error);
    return spri_matrix_finish(spri_scratch_release(&scratch), csr);
}

static spr_status check_offsets(const spr_matrix *ell, spr_error *error) {
    const spri_slicing slicing = slicing_of(ell);
    spri_totals totals;
    int64_t offset;
    SPRI_TRY(spri_check_slices(ell->context, slices_of(slicing) + 1, slicing, &totals, error));
    const int64_t at = spri_first(&totals, 0);
    if (at < 0)
        return SPR_OK;
    SPRI_TRY(spri_read_index(ell->context, slicing.ell.offsets, at, &offset, error));
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "offsets[%" PRId64 "] is %" PRId64 ", but the offsets must rise from 0 to the "
                     "%" PRId64 " cells in multiples of a slice's %" PRId64 " rows",
                     at, offset, slicing.cells, slicing.slice_rows);
}

static spr_status admit(const spr_matrix *given, int index_base, spr_matrix **matrix,
                        spr_error *error) {
    if (given->layout == SPR_SLICED_ELL)
        SPRI_TRY(check_offsets(given, error));
    spr_matrix *csr, *sorted = NULL;
    SPRI_TRY(to_csr(given, NULL, &csr, error));
    spr_matrix a = *given;
    a.nnz = csr->nnz;
    bool is_sorted = false;
    spr_status status = spri_check_indices(csr, index_base, &is_sorted, error);
    if (status == SPR_OK)
        status = is_sorted ? spri_matrix_create(&a, matrix, error)
                           : spri_sort_entries(csr, &sorted, error);
    spr_matrix_free(csr);
    if (sorted)
        status = spri_find_layout(a.layout)->from_csr.convert(sorted, a.parameters, matrix, error);
    spr_matrix_free(sorted);
    return status;
}

const spri_layout spri_ell_layout = {
    {sizeof(spr_layout_descriptor), "ELL", .buffers = {SPRI_HAS_COL_INDICES, SPRI_HAS_VALUES},
     .parameters = {"width"}, .lengths = ell_lengths, .is_exact = true, .transfer_cost = 60},
    admit,
    .from_csr = {csr_to_ell, 20, 2},
    .to_csr = {to_csr, 20, 2}};

const spri_layout spri_sliced_ell_layout = {
    {sizeof(spr_layout_descriptor), "sliced-ELL",
     .buffers = {SPRI_HAS_OFFSETS, SPRI_HAS_COL_INDICES, SPRI_HAS_VALUES},
     .parameters = {"slice_rows", "cells"}, .setting_count = 1, .lengths = sliced_lengths,
     .is_exact = true, .transfer_cost = 40},
    admit,
    .from_csr = {csr_to_sliced, 12, 2},
    .to_csr = {to_csr, 12, 2}};
