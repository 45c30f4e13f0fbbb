#include "core/threads.h"
#include "reorder/host/host.h"

/* Source rows are scattered, so their offsets and then their entries are fetched ahead. */
enum { OFFSET_LOOKAHEAD = 16, ENTRY_LOOKAHEAD = 8, CACHE_LINE = 64, LINES_AHEAD = 4 };

typedef struct permuting {
    const spr_matrix *from;
    const spr_matrix *to;
    spri_indices row_old_of_new;
    spri_indices col_new_of_old;
} permuting;

SPRI_INLINE int64_t source_row(const permuting *job, int64_t row) {
    return job->row_old_of_new.data ? spri_get(job->row_old_of_new, row) : row;
}

SPRI_INLINE void prefetch(const void *array, int64_t begin, int64_t end, size_t item_size) {
    const size_t bytes =
        (size_t)spri_min((end - begin) * (int64_t)item_size, (int64_t)LINES_AHEAD * CACHE_LINE);
    for (size_t at = 0; bytes > 0 && at < bytes + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch((const char *)array + (size_t)begin * item_size +
                           (at < bytes ? at : bytes - 1));
}

SPRI_INLINE void copy_rows(const permuting *job, spri_range rows, void *mapped, spri_keyed *room,
                           bool wide, size_t value_size) {
    const spri_indices from_offsets = spri_offsets(job->from);
    const spri_indices from_cols = spri_indices_of(spri_col_indices(job->from).data, wide);
    const spri_indices to_cols = spri_indices_of(spri_col_indices(job->to).data, wide);
    const spri_indices col_map = job->col_new_of_old;
    const char *from_values = spri_values(job->from);
    char *to_values = spri_values(job->to);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t far = source_row(job, spri_min(row + OFFSET_LOOKAHEAD, rows.end - 1));
        const int64_t near = source_row(job, spri_min(row + ENTRY_LOOKAHEAD, rows.end - 1));
        const spri_range ahead = {spri_get(from_offsets, near), spri_get(from_offsets, near + 1)};
        __builtin_prefetch(spri_indices_from(from_offsets, far).data);
        prefetch(from_cols.data, ahead.begin, ahead.end, spri_index_size(wide));
        prefetch(from_values, ahead.begin, ahead.end, value_size);

        const int64_t from = spri_get(from_offsets, source_row(job, row));
        const int64_t to = spri_get(spri_offsets(job->to), row);
        const int64_t length = spri_get(spri_offsets(job->to), row + 1) - to;
        if (col_map.data) {
            for (int64_t k = 0; k < length; k++)
                spri_set(spri_indices_of(mapped, wide), k,
                         spri_get(col_map, spri_get(from_cols, from + k)));
            spri_sort_row(mapped, value_size ? from_values + (size_t)from * value_size : NULL,
                          length, to_cols.data, to_values, to, room, wide, value_size);
        } else {
            for (int64_t k = 0; k < length; k++) {
                spri_set(to_cols, to + k, spri_get(from_cols, from + k));
                spri_move_value(to_values, to + k, from_values, from + k, value_size);
            }
        }
    }
}

/* Returns the longest row's length. */
static int64_t fill_offsets(const permuting *job, int threads) {
    const spri_indices from = spri_offsets(job->from);
    const spri_indices to = spri_offsets(job->to);
    int64_t longest = 0;
    SPRI_PARALLEL_FOR(threads, reduction(max : longest))
    for (int64_t row = 0; row < job->to->rows; row++) {
        const int64_t source = source_row(job, row);
        const int64_t length = spri_get(from, source + 1) - spri_get(from, source);
        spri_set(to, row + 1, length);
        longest = spri_max(longest, length);
    }
    spri_lengths_to_offsets(to, job->to->rows);
    return longest;
}

spr_status spri_host_permute(const spr_matrix *csr, spri_indices row_old_of_new,
                             spri_indices col_new_of_old, const spr_matrix *result,
                             spr_error *error) {
    const permuting job = {csr, result, row_old_of_new, col_new_of_old};
    const int threads = spri_threads_for(csr->context, csr->nnz + csr->rows);
    const int parts = 8 * threads;
    const size_t value_size = spr_type_size(csr->type);
    const int64_t longest = fill_offsets(&job, threads);
    /* Sorting takes two items an entry, and the mapped columns fit in a third. The padding keeps
     * threads off each other's cache lines. */
    const int64_t each = col_new_of_old.data ? 3 * longest + CACHE_LINE : 0;
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    spri_keyed *rooms = spri_scratch_take(&scratch, threads * each, sizeof *rooms);
    SPRI_TRY(scratch.status);
    int next_part = 0;
    SPRI_PARALLEL_FOR(threads)
    for (int thread = 0; thread < threads; thread++) {
        spri_keyed *room = rooms + thread * each;
        void *mapped = each ? room + 2 * longest : NULL;
        for (int part; (part = __atomic_fetch_add(&next_part, 1, __ATOMIC_RELAXED)) < parts;) {
            const spri_range rows =
                spri_balanced_rows(spri_offsets(result), csr->rows, part, parts);
            SPRI_SPECIALISE(csr->widths == SPR_64_64, value_size, copy_rows, &job, rows, mapped,
                            room);
        }
    }
    return spri_scratch_release(&scratch);
}
