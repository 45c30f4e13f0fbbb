/* Conversions that keep the order of the entries: CSR to and from sorted COO and dense. */
#include "core/threads.h"
#include "formats/host/host.h"
#include "formats/layouts/plain.h"

spr_status spri_host_expand(const spr_matrix *csr, spri_indices rows, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    const int parts = spri_threads_for(csr->context, csr->nnz);
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        const spri_range mine = spri_balanced_rows(offsets, csr->rows, part, parts);
        for (int64_t row = mine.begin; row < mine.end; row++) {
            const int64_t end = spri_get(offsets, row + 1);
            for (int64_t k = spri_get(offsets, row); k < end; k++)
                spri_set(rows, k, row);
        }
    }
    return SPR_OK;
}

spr_status spri_host_compress(const spr_matrix *coo, spri_indices offsets, spr_error *error) {
    (void)error;
    const spri_indices rows = spri_row_indices(coo);
    SPRI_PARALLEL_FOR(spri_threads_for(coo->context, coo->nnz))
    for (int64_t k = 0; k <= coo->nnz; k++) {
        const int64_t last = k < coo->nnz ? spri_get(rows, k) : coo->rows;
        for (int64_t row = k > 0 ? spri_get(rows, k - 1) + 1 : 0; row <= last; row++)
            spri_set(offsets, row, k);
    }
    return SPR_OK;
}

spr_status spri_host_scatter(const spr_matrix *csr, void *dense, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    const spri_indices cols = spri_col_indices(csr);
    const size_t size = spr_type_size(csr->type);
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->nnz))
    for (int64_t row = 0; row < csr->rows; row++)
        for (int64_t k = spri_get(offsets, row); k < spri_get(offsets, row + 1); k++)
            spri_move_value(dense, row * csr->cols + spri_get(cols, k), spri_values(csr), k, size);
    return SPR_OK;
}

/* Counts a dense row's nonzeros, and stores them too if there is a `csr`. */
static int64_t collect_row(const spr_matrix *dense, int64_t row, const spr_matrix *csr) {
    const int64_t first = csr ? spri_get(spri_offsets(csr), row) : 0;
    int64_t count = 0;
    for (int64_t col = 0; col < dense->cols; col++) {
        const int64_t cell = row * dense->cols + col;
        if (spri_is_zero(dense->type, spri_values(dense), cell))
            continue;
        if (csr) {
            spri_set(spri_col_indices(csr), first + count, col);
            spri_move_value(spri_values(csr), first + count, spri_values(dense), cell,
                            spr_type_size(dense->type));
        }
        count++;
    }
    return count;
}

spr_status spri_host_sparsify(const spr_matrix *dense, spr_matrix **csr, spr_error *error) {
    const int threads = spri_threads_for(dense->context, dense->nnz);
    spri_scratch scratch = spri_scratch_on(dense->context, error);
    int64_t *lengths = spri_scratch_take(&scratch, dense->rows + 1, sizeof *lengths);
    SPRI_TRY(scratch.status);
    SPRI_PARALLEL_FOR(threads)
    for (int64_t row = 0; row < dense->rows; row++)
        lengths[row] = collect_row(dense, row, NULL);
    scratch.status = spri_create_csr(dense, lengths, csr, error);
    SPRI_TRY(spri_scratch_release(&scratch));
    SPRI_PARALLEL_FOR(threads)
    for (int64_t row = 0; row < dense->rows; row++)
        collect_row(dense, row, *csr);
    return SPR_OK;
}
