#include "core/threads.h"
#include "reorder/gray_key.h"
#include "reorder/host/host.h"

/* Sparse rows by length, then the dense ones, which all count as one length. */
static int64_t length_class(const spr_matrix *csr, int64_t row, int64_t threshold) {
    const spri_range entries = spri_row_entries(csr, row);
    return spri_min(entries.end - entries.begin, threshold + 1);
}

static spri_gray_counts count_parts(const spr_matrix *csr, int64_t threshold) {
    spri_gray_counts counts = {{0}, {0}};
    for (int64_t row = 0; row < csr->rows; row++) {
        const spri_range entries = spri_row_entries(csr, row);
        const bool dense = entries.end - entries.begin > threshold;
        counts.entries[dense] += entries.end - entries.begin;
        counts.near_diagonal[dense] +=
            spri_gray_near_diagonal(spri_col_indices(csr), entries, row, csr->cols);
    }
    return counts;
}

/* The end of the group that starts at `begin`, in rows keyed by their length class. */
static int64_t group_end(const spri_keyed *rows, int64_t begin, int64_t count,
                         const spr_reorder_options *options) {
    int64_t lengths = 1;
    int64_t end = begin + 1;
    for (; end < count; end++)
        if (rows[end].key != rows[end - 1].key &&
            (++lengths > options->gray_group_size ||
             rows[end].key > (uint64_t)options->gray_threshold))
            break;
    return end;
}

spr_status spri_host_gray(const spr_matrix *csr, const spr_reorder_options *options,
                          spri_indices row_order, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    spri_keyed *room = spri_scratch_take(&scratch, 2 * csr->rows, sizeof *room);
    SPRI_TRY(scratch.status);
    for (int64_t row = 0; row < csr->rows; row++)
        room[row] = (spri_keyed){(uint64_t)length_class(csr, row, options->gray_threshold), row};
    spri_keyed *rows = spri_sort_keyed(room, room + csr->rows, csr->rows);
    spri_keyed *spare = rows == room ? room + csr->rows : room;
    const spri_gray_counts counts = count_parts(csr, options->gray_threshold);

    for (int64_t begin = 0, group = 0; begin < csr->rows; group++) {
        const int64_t end = group_end(rows, begin, csr->rows, options);
        const bool dense = rows[begin].key > (uint64_t)options->gray_threshold;
        SPRI_PARALLEL_FOR(spri_threads_for(csr->context, end - begin))
        for (int64_t i = begin; i < end; i++)
            rows[i].key = spri_gray_key(spri_col_indices(csr), spri_row_entries(csr, rows[i].item),
                                        csr->cols, options->gray_resolution, dense, group, &counts);
        const spri_keyed *sorted = spri_sort_keyed(rows + begin, spare, end - begin);
        for (int64_t i = begin; i < end; i++)
            spri_set(row_order, i, sorted[i - begin].item);
        begin = end;
    }
    return spri_scratch_release(&scratch);
}
