/* Transposition as a counting sort by column. Each thread counts its own share of the entries, so
 * that all can then scatter at once and the rows still come out in order. */
#include "core/threads.h"
#include "formats/host/host.h"

/* The scattered writes miss the cache, so each one's line is fetched this many entries ahead. */
enum { CURSOR_LOOKAHEAD = 32, TARGET_LOOKAHEAD = 16 };

SPRI_INLINE void scatter_entries(const spr_matrix *a, const spr_matrix *b, spri_range entries,
                                 void *own_cursors, bool wide_offsets, bool wide,
                                 size_t value_size) {
    const spri_indices offsets = spri_indices_of(spri_offsets(a).data, wide_offsets);
    const spri_indices cursors = spri_indices_of(own_cursors, wide_offsets);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    const spri_indices rows = spri_indices_of(spri_col_indices(b).data, wide);
    const void *from_values = spri_values(a);
    char *to_values = spri_values(b);
    int64_t row = spri_lower_bound(offsets, 0, a->rows, entries.begin + 1) - 1;
    for (int64_t k = entries.begin; k < entries.end; row++) {
        for (const int64_t end = spri_min(spri_get(offsets, row + 1), entries.end); k < end; k++) {
            if (k + CURSOR_LOOKAHEAD < entries.end) {
                const int64_t soon = spri_get(cursors, spri_get(cols, k + TARGET_LOOKAHEAD));
                __builtin_prefetch(
                    spri_indices_from(cursors, spri_get(cols, k + CURSOR_LOOKAHEAD)).data, 1);
                __builtin_prefetch(spri_indices_from(rows, soon).data, 1);
                if (value_size > 0)
                    __builtin_prefetch(to_values + (size_t)soon * value_size, 1);
            }
            const int64_t col = spri_get(cols, k);
            const int64_t to = spri_get(cursors, col);
            spri_set(cursors, col, to + 1);
            spri_set(rows, to, row);
            spri_move_value(to_values, to, from_values, k, value_size);
        }
    }
}

/* cursors[part][col] becomes where that part's first entry of the column goes. */
static void place_cursors(const spr_matrix *a, spri_indices offsets, spri_indices cursors,
                          int parts) {
    const spri_indices cols = spri_col_indices(a);
    const int64_t width = a->cols;
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        const spri_indices counts = spri_indices_from(cursors, part * width);
        const spri_range mine = spri_share(a->nnz, part, parts);
        memset(counts.data, 0, (size_t)width * spri_index_size(counts.wide));
        for (int64_t k = mine.begin; k < mine.end; k++)
            spri_set(counts, spri_get(cols, k), spri_get(counts, spri_get(cols, k)) + 1);
    }
    SPRI_PARALLEL_FOR(parts)
    for (int64_t col = 0; col < width; col++) {
        int64_t length = 0;
        for (int part = 0; part < parts; part++)
            length += spri_get(cursors, part * width + col);
        spri_set(offsets, col + 1, length);
    }
    spri_lengths_to_offsets(offsets, width);
    SPRI_PARALLEL_FOR(parts)
    for (int64_t col = 0; col < width; col++) {
        int64_t next = spri_get(offsets, col);
        for (int part = 0; part < parts; part++) {
            const int64_t count = spri_get(cursors, part * width + col);
            spri_set(cursors, part * width + col, next);
            next += count;
        }
    }
}

spr_status spri_host_transpose(const spr_matrix *csr, spr_matrix **transposed, spr_error *error) {
    spr_matrix like = spri_shape_of(csr, SPR_CSR);
    like.rows = csr->cols;
    like.cols = csr->rows;
    SPRI_TRY(spri_matrix_create(&like, transposed, error));
    /* Fewer threads, sooner than more cursors than entries. */
    const int parts =
        (int)spri_min(spri_threads_for(csr->context, csr->nnz), csr->nnz / (csr->cols + 1) + 1);
    const size_t value_size = spr_type_size(csr->type);
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    const spri_indices cursors =
        spri_scratch_indices(&scratch, parts * csr->cols, csr->widths != SPR_32_32);
    SPRI_TRY(spri_matrix_finish(scratch.status, transposed));
    place_cursors(csr, spri_offsets(*transposed), cursors, parts);
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        const spri_range mine = spri_share(csr->nnz, part, parts);
        void *own = spri_indices_from(cursors, part * csr->cols).data;
        if (cursors.wide)
            SPRI_SPECIALISE(csr->widths == SPR_64_64, value_size, scatter_entries, csr, *transposed,
                            mine, own, true);
        else
            SPRI_FOR_VALUE_SIZE(value_size, scatter_entries, csr, *transposed, mine, own, false,
                                false);
    }
    return spri_scratch_release(&scratch);
}
