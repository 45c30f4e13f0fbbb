/* Testing a pattern for symmetry, and uniting it with its transpose. */
#include "core/threads.h"
#include "formats/host/host.h"
#include "formats/layouts/plain.h"

enum { OFFSET_LOOKAHEAD = 24, ROW_LOOKAHEAD = 12 };

/* Entries above the diagonal minus those below it; false if one below has no mirror. */
SPRI_INLINE bool rows_are_mirrored(const spr_matrix *a, spri_range rows, int64_t *surplus,
                                   bool wide) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    const int64_t last = a->nnz - 1;
    int64_t balance = 0;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t end = spri_get(offsets, row + 1);
        int64_t k = spri_get(offsets, row);
        for (; k < end && spri_get(cols, k) < row; k++) {
            const int64_t far = spri_get(cols, spri_min(k + OFFSET_LOOKAHEAD, last));
            const int64_t near = spri_get(cols, spri_min(k + ROW_LOOKAHEAD, last));
            __builtin_prefetch(spri_indices_from(offsets, far).data);
            __builtin_prefetch(spri_indices_from(cols, spri_get(offsets, near + 1) - 1).data);

            const int64_t col = spri_get(cols, k);
            if (spri_find(cols, spri_get(offsets, col), spri_get(offsets, col + 1), row) < 0)
                return false;
            balance--;
        }
        balance += end - k - (k < end && spri_get(cols, k) == row);
    }
    *surplus += balance;
    return true;
}

/* If every entry below the diagonal has a mirror and the triangles are equal in size, every
 * entry above it has one too. */
spr_status spri_host_is_symmetric(const spr_matrix *csr, bool *symmetric, spr_error *error) {
    (void)error;
    const int threads = spri_threads_for(csr->context, csr->nnz);
    const int parts = 16 * threads;
    bool mirrored = true;
    int64_t surplus = 0;
    SPRI_PARALLEL_FOR(threads, schedule(dynamic) reduction(&& : mirrored) reduction(+ : surplus))
    for (int part = 0; part < parts; part++) {
        const spri_range rows = spri_balanced_rows(spri_offsets(csr), csr->rows, part, parts);
        mirrored =
            mirrored && (csr->widths == SPR_64_64 ? rows_are_mirrored(csr, rows, &surplus, true)
                                                  : rows_are_mirrored(csr, rows, &surplus, false));
    }
    *symmetric = mirrored && surplus == 0;
    return SPR_OK;
}

/* Counts the union of one row, and stores it too if there is a `sum`. */
SPRI_INLINE int64_t merge_row(const spr_matrix *a, const spr_matrix *b, int64_t row,
                              const spr_matrix *sum) {
    spri_range left = spri_row_entries(a, row);
    spri_range right = spri_row_entries(b, row);
    const int64_t first = sum ? spri_get(spri_offsets(sum), row) : 0;
    int64_t count = 0;
    for (; left.begin < left.end || right.begin < right.end; count++) {
        const int64_t x =
            left.begin < left.end ? spri_get(spri_col_indices(a), left.begin) : INT64_MAX;
        const int64_t y =
            right.begin < right.end ? spri_get(spri_col_indices(b), right.begin) : INT64_MAX;
        if (sum)
            spri_set(spri_col_indices(sum), first + count, spri_min(x, y));
        left.begin += x <= y;
        right.begin += y <= x;
    }
    return count;
}

spr_status spri_host_unite(const spr_matrix *a, const spr_matrix *b, spr_matrix **sum,
                           spr_error *error) {
    const int threads = spri_threads_for(a->context, a->nnz + b->nnz);
    spri_scratch scratch = spri_scratch_on(a->context, error);
    int64_t *lengths = spri_scratch_take(&scratch, a->rows + 1, sizeof *lengths);
    SPRI_TRY(scratch.status);
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, 1024))
    for (int64_t row = 0; row < a->rows; row++)
        lengths[row] = merge_row(a, b, row, NULL);
    scratch.status = spri_create_csr(a, lengths, sum, error);
    SPRI_TRY(spri_scratch_release(&scratch));
    SPRI_PARALLEL_FOR(threads, schedule(dynamic, 1024))
    for (int64_t row = 0; row < a->rows; row++)
        merge_row(a, b, row, *sum);
    return SPR_OK;
}
