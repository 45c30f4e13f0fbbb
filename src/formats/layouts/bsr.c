/* Block sparse rows: a CSR whose entries are dense blocks of one size. */
#include "formats/layouts/bsr.h"

#include "formats/kernels.h"
#include "formats/layout.h"
#include "formats/layouts/plain.h"
#include "formats/loops/blocks.h"

/* Nodes seldom have more unknowns, and each size that divides the matrix costs a pass. */
enum { LARGEST_DETECTED = 16 };

static bool divides(int64_t side, int64_t length) {
    return side > 0 && length % side == 0;
}

static void lengths(const spr_layout_view *shape, void *user, int64_t *of) {
    (void)user;
    const int64_t height = shape->parameters[SPR_BLOCK_ROWS];
    const int64_t width = shape->parameters[SPR_BLOCK_COLS];
    of[SPR_OFFSETS] =
        divides(height, shape->rows) && divides(width, shape->cols) ? shape->rows / height + 1 : -1;
    of[SPR_COL_INDICES] = shape->parameters[SPR_BLOCK_COUNT];
    of[SPR_VALUES] = spri_length_times(of[SPR_COL_INDICES], spri_length_times(height, width));
}

spr_matrix spri_blocks_of(const spr_matrix *bsr) {
    spr_matrix blocks = spri_shape_of(bsr, SPR_CSR);
    blocks.type = SPR_PATTERN;
    blocks.rows /= bsr->parameters[SPR_BLOCK_ROWS];
    blocks.cols /= bsr->parameters[SPR_BLOCK_COLS];
    blocks.nnz = bsr->parameters[SPR_BLOCK_COUNT];
    blocks.parts[SPR_OFFSETS] = bsr->parts[SPR_OFFSETS];
    blocks.parts[SPR_COL_INDICES] = bsr->parts[SPR_COL_INDICES];
    return blocks;
}

static spr_status count_blocks(const spr_matrix *csr, spri_blocking blocking, int64_t *count,
                               spr_error *error) {
    SPRI_TRY(spri_mark_leaders(csr, blocking, error));
    return spri_formats(csr->context)
        ->sum_lengths(csr->context, blocking.leaders, csr->nnz, count, error);
}

spr_status spri_detect_block_size(const spr_matrix *csr, int64_t *size, spr_error *error) {
    const double value_bytes = sizeof(double), index_bytes = sizeof(int32_t);
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    spri_blocking blocking = {
        spri_arrays_of(csr),
        .leaders = spri_scratch_indices(&scratch, csr->nnz + 1, csr->widths != SPR_32_32)};
    double least = (double)csr->nnz * (value_bytes + index_bytes);
    *size = 1;
    for (int64_t side = 2; side <= LARGEST_DETECTED && scratch.status == SPR_OK; side++) {
        if (!divides(side, csr->rows) || !divides(side, csr->cols))
            continue;
        int64_t count = 0;
        blocking.height = blocking.width = side;
        scratch.status = count_blocks(csr, blocking, &count, error);
        const double bytes = (double)count * ((double)(side * side) * value_bytes + index_bytes);
        *size = bytes < least ? side : *size;
        least = fmin(least, bytes);
    }
    return spri_scratch_release(&scratch);
}

static spr_status list_blocks(const spr_matrix *csr, spri_blocking blocking, spr_matrix **blocks,
                              spr_error *error) {
    spr_matrix like = spri_shape_of(csr, SPR_CSR);
    like.type = SPR_PATTERN;
    like.rows /= blocking.height;
    like.cols /= blocking.width;
    SPRI_TRY(count_blocks(csr, blocking, &like.nnz, error));
    SPRI_TRY(spri_matrix_create(&like, blocks, error));
    blocking.bsr = spri_arrays_of(*blocks);
    SPRI_TRY(spri_count_blocks(csr->context, like.rows + 1, blocking, error));
    return spri_list_blocks(csr, blocking, error);
}

spr_status spri_find_blocks(const spr_matrix *csr, int64_t height, int64_t width,
                            spr_matrix **blocks, spr_error *error) {
    *blocks = NULL;
    if (!divides(height, csr->rows) || !divides(width, csr->cols))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "blocks of %" PRId64 " x %" PRId64 " do not divide a matrix of %" PRId64
                         " x %" PRId64,
                         height, width, csr->rows, csr->cols);
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    const spri_blocking blocking = {
        spri_arrays_of(csr), height, width,
        .leaders = spri_scratch_indices(&scratch, csr->nnz + 1, csr->widths != SPR_32_32)};
    if (scratch.status == SPR_OK)
        scratch.status = list_blocks(csr, blocking, blocks, error);
    return spri_matrix_finish(spri_scratch_release(&scratch), blocks);
}

static spr_status fill(const spr_matrix *csr, spr_matrix like, spr_matrix **bsr, spr_error *error) {
    SPRI_TRY(spri_create_padded(csr, like, bsr, error));
    if (like.nnz > csr->nnz)
        SPRI_TRY(csr->context->backend->zero(csr->context, spri_values(*bsr),
                                             spri_bytes_of_part(*bsr, SPR_VALUES), error));
    const spri_blocking blocking = {spri_arrays_of(csr), like.parameters[SPR_BLOCK_ROWS],
                                    like.parameters[SPR_BLOCK_COLS], .bsr = spri_arrays_of(*bsr)};
    return spri_fill_blocks(csr, blocking, error);
}

static spr_status from_csr(const spr_matrix *csr, const int64_t *settings, spr_matrix **bsr,
                           spr_error *error) {
    int64_t height = settings[SPR_BLOCK_ROWS] ? settings[SPR_BLOCK_ROWS] : settings[SPR_BLOCK_COLS];
    if (height == 0)
        SPRI_TRY(spri_detect_block_size(csr, &height, error));
    const int64_t width = settings[SPR_BLOCK_COLS] ? settings[SPR_BLOCK_COLS] : height;
    spr_matrix *found, *blocks = NULL;
    SPRI_TRY(spri_find_blocks(csr, height, width, &found, error));
    spr_matrix like = spri_shape_of(csr, SPR_BSR);
    like.parameters[SPR_BLOCK_ROWS] = height;
    like.parameters[SPR_BLOCK_COLS] = width;
    like.parameters[SPR_BLOCK_COUNT] = found->nnz;
    like.nnz = spri_size_of_part(&like, SPR_VALUES).count;
    like.widths = (spr_widths)spri_max(like.widths, spri_widths_needed(&like));
    spr_status status = spri_matrix_cast(found, SPR_PATTERN, like.widths, false, &blocks, error);
    spr_matrix_free(found);
    SPRI_TRY(status);
    like.parts[SPR_OFFSETS] = blocks->parts[SPR_OFFSETS];
    like.parts[SPR_COL_INDICES] = blocks->parts[SPR_COL_INDICES];
    *bsr = NULL;
    status = fill(csr, like, bsr, error);
    spr_matrix_free(blocks);
    return spri_matrix_finish(status, bsr);
}

static spr_status to_csr(const spr_matrix *bsr, const int64_t *settings, spr_matrix **csr,
                         spr_error *error) {
    (void)settings;
    const spr_matrix like = spri_shape_of(bsr, SPR_CSR), blocks = spri_blocks_of(bsr);
    SPRI_TRY(spri_matrix_create(&like, csr, error));
    const spri_blocking blocking = {spri_arrays_of(*csr), bsr->parameters[SPR_BLOCK_ROWS],
                                    bsr->parameters[SPR_BLOCK_COLS], .bsr = spri_arrays_of(bsr)};
    spr_status status = spri_count_cells(bsr->context, bsr->rows + 1, blocking, error);
    if (status == SPR_OK)
        status = spri_spread_blocks(&blocks, blocking, error);
    return spri_matrix_finish(status, csr);
}

static spr_status admit(const spr_matrix *given, int index_base, spr_matrix **matrix,
                        spr_error *error) {
    spr_matrix a = *given;
    a.nnz = spri_size_of_part(&a, SPR_VALUES).count;
    const spr_matrix blocks = spri_blocks_of(&a);
    bool is_sorted;
    spr_status status = spri_check_indices(&blocks, index_base, &is_sorted, error);
    if (status == SPR_ERROR_DATA)
        spri_error_prefix(error, "counted in blocks");
    if (status != SPR_OK || is_sorted)
        return status == SPR_OK ? spri_matrix_create(&a, matrix, error) : status;
    spr_matrix *unsorted = NULL, *sorted = NULL;
    status = to_csr(&a, NULL, &unsorted, error);
    if (status == SPR_OK)
        status = spri_sort_entries(unsorted, &sorted, error);
    spr_matrix_free(unsorted);
    if (status == SPR_OK)
        status = from_csr(sorted, a.parameters, matrix, error);
    spr_matrix_free(sorted);
    return status;
}

const spri_layout spri_bsr_layout = {
    {sizeof(spr_layout_descriptor), "BSR",
     .buffers = {SPRI_HAS_OFFSETS, SPRI_HAS_COL_INDICES, SPRI_HAS_VALUES},
     .parameters = {"block_rows", "block_cols", "block_count"}, .setting_count = 2,
     .lengths = lengths, .transfer_cost = 30},
    admit,
    .takes_index_base = true,
    .from_csr = {from_csr, 30, 4},
    .to_csr = {to_csr, 8, 2}};
