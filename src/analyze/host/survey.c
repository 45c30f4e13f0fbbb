#include "analyze/host/host.h"

/* Whether it was new. */
static bool mark(uint32_t *table, int64_t index) {
    const unsigned bit = spri_window_bit(index);
    const uint32_t before = table[bit / 32];
    table[bit / 32] |= 1U << bit % 32;
    return table[bit / 32] != before;
}

spr_status spri_host_survey(const spr_matrix *csr, const spri_survey *survey, spri_reuse *reuse,
                            spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    *reuse = (spri_reuse){0};
    int64_t row = -1;
    spri_range source = {0, 0}; /* the row's entries in the CSR */
    int64_t previous_length = 0;
    int64_t row_end = 0; /* in the new order */
    for (int window = 0; window < survey->windows; window++) {
        uint32_t columns[SPRI_WINDOW_WORDS] = {0};
        uint32_t lines[SPRI_WINDOW_WORDS] = {0};
        const spri_range entries = spri_window(csr->nnz, window, survey->windows);
        for (int64_t k = entries.begin; k < entries.end; k++) {
            while (row_end <= k) {
                const int64_t old = spri_mapped(survey->row_old_of_new, ++row);
                previous_length = source.end - source.begin;
                source = (spri_range){spri_get(offsets, old), spri_get(offsets, old + 1)};
                row_end += source.end - source.begin;
            }
            const int64_t col =
                spri_mapped(survey->col_new_of_old,
                            spri_get(spri_col_indices(csr), source.end - (row_end - k)));
            reuse->entries++;
            reuse->columns += mark(columns, col);
            reuse->lines += mark(lines, col >> survey->line_bits);
            const int64_t length = source.end - source.begin;
            reuse->row_lengths += length;
            reuse->changes += k == row_end - length && length != previous_length;
        }
    }
    return SPR_OK;
}
