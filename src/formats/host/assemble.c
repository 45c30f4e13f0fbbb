/* Building a CSR from entries in any order.
 *
 * Scattering entries straight to their rows would miss the cache on every write. So they go
 * first to a few hundred buckets of consecutive rows, each written in sequence, and then each
 * bucket is finished within the cache. Both steps are stable, so the thread count has no effect. */
#include "core/threads.h"
#include "formats/host/sort.h"

enum { ENTRIES_PER_BUCKET = 1 << 14, MAX_BUCKETS = 1 << 10, MAX_LOCAL_BITS = 16 };
enum { WRITE_LOOKAHEAD = 8 };

typedef struct assembly {
    const spr_matrix *coo;
    spr_matrix *csr;

    int parts;
    int local_bits; /* a bucket has 2^local_bits rows */
    int64_t buckets;
    int64_t *cursors; /* [part][bucket] */
    int64_t *starts;  /* [bucket], and the end of the last */
    int64_t *kept;    /* [bucket]: entries left after summing */
    uint16_t *local_rows;
} assembly;

/* One thread's room for one bucket. */
typedef struct workspace {
    spri_scratch scratch;
    int64_t capacity;
    int64_t *row_ends;
    void *cols;
    void *values;
    spri_keyed *room;
} workspace;

static void choose_buckets(assembly *job) {
    const int64_t wanted = spri_min(job->coo->nnz / ENTRIES_PER_BUCKET + 1, MAX_BUCKETS);
    job->local_bits =
        (int)spri_min(spri_bits_below(spri_ceil_div(job->coo->rows, wanted)), MAX_LOCAL_BITS);
    job->buckets = spri_ceil_div(job->coo->rows, INT64_C(1) << job->local_bits);
}

static void count_buckets(const assembly *job) {
    const spri_indices rows = spri_row_indices(job->coo);
    const int bits = job->local_bits;
    SPRI_PARALLEL_FOR(job->parts)
    for (int part = 0; part < job->parts; part++) {
        int64_t *counts = job->cursors + part * job->buckets;
        memset(counts, 0, (size_t)job->buckets * sizeof *counts);
        const spri_range mine = spri_share(job->coo->nnz, part, job->parts);
        for (int64_t k = mine.begin; k < mine.end; k++)
            counts[spri_get(rows, k) >> bits]++;
    }
    int64_t total = 0;
    for (int64_t bucket = 0; bucket < job->buckets; bucket++) {
        job->starts[bucket] = total;
        for (int part = 0; part < job->parts; part++) {
            int64_t *cursor = &job->cursors[part * job->buckets + bucket];
            total += *cursor;
            *cursor = total - *cursor;
        }
    }
    job->starts[job->buckets] = total;
}

SPRI_INLINE void deal_to_buckets(const assembly *job, int part, bool wide, size_t value_size) {
    const spri_indices rows = spri_indices_of(spri_row_indices(job->coo).data, wide);
    const spri_indices from_cols = spri_indices_of(spri_col_indices(job->coo).data, wide);
    const spri_indices to_cols = spri_indices_of(spri_col_indices(job->csr).data, wide);
    const void *from_values = spri_values(job->coo);
    void *to_values = spri_values(job->csr);
    const int64_t last = job->coo->nnz - 1;
    uint16_t *local_rows = job->local_rows;
    int64_t *cursors = job->cursors + part * job->buckets;
    const int bits = job->local_bits;
    const spri_range mine = spri_share(job->coo->nnz, part, job->parts);
    for (int64_t k = mine.begin; k < mine.end; k++) {
        const int64_t row = spri_get(rows, k);
        const int64_t to = cursors[row >> bits]++;
        /* There are more streams here than the hardware follows by itself. */
        const int64_t soon = spri_min(to + WRITE_LOOKAHEAD, last);
        __builtin_prefetch(local_rows + soon, 1);
        __builtin_prefetch(spri_indices_from(to_cols, soon).data, 1);
        if (value_size > 0)
            __builtin_prefetch((char *)to_values + (size_t)soon * value_size, 1);
        local_rows[to] = (uint16_t)(row & ((1 << bits) - 1));
        spri_set(to_cols, to, spri_get(from_cols, k));
        spri_move_value(to_values, to, from_values, k, value_size);
    }
}

static spr_status reserve(const assembly *job, workspace *work, int64_t entries) {
    if (work->row_ends && entries <= work->capacity)
        return SPR_OK;
    spri_scratch_release(&work->scratch);
    work->capacity = entries + entries / 8;
    work->row_ends =
        spri_scratch_take(&work->scratch, (INT64_C(1) << job->local_bits) + 1, sizeof(int64_t));
    work->cols =
        spri_scratch_indices(&work->scratch, work->capacity, job->csr->widths == SPR_64_64).data;
    work->values = spri_scratch_take(&work->scratch, work->capacity, spr_type_size(job->csr->type));
    work->room = spri_scratch_take(&work->scratch, 2 * work->capacity, sizeof *work->room);
    return work->scratch.status;
}

/* Moves a bucket's entries to the workspace, grouped by row. */
SPRI_INLINE void group_by_row(const assembly *job, spri_range entries, int64_t rows,
                              const workspace *work, bool wide, size_t value_size) {
    const spri_indices from_cols = spri_indices_of(spri_col_indices(job->csr).data, wide);
    const spri_indices to_cols = spri_indices_of(work->cols, wide);
    const void *from_values = spri_values(job->csr);
    void *to_values = work->values;
    const uint16_t *local_rows = job->local_rows;
    int64_t *next = work->row_ends;
    memset(next, 0, (size_t)(rows + 1) * sizeof *next);
    for (int64_t k = entries.begin; k < entries.end; k++)
        next[local_rows[k] + 1]++;
    spri_lengths_to_offsets(spri_indices_of(next, true), rows);
    for (int64_t k = entries.begin; k < entries.end; k++) {
        const int64_t to = next[local_rows[k]]++;
        spri_set(to_cols, to, spri_get(from_cols, k));
        spri_move_value(to_values, to, from_values, k, value_size);
    }
}

SPRI_INLINE bool rises(spri_indices cols, int64_t begin, int64_t end) {
    bool rising = true;
    for (int64_t k = begin + 1; k < end; k++)
        rising &= spri_get(cols, k - 1) < spri_get(cols, k);
    return rising;
}

/* Sums the repeats of a sorted row in place, and moves its end. */
static spr_status sum_repeats(const spr_matrix *csr, int64_t row, int64_t begin, int64_t *end,
                              spr_error *error) {
    const spri_indices cols = spri_col_indices(csr);
    void *values = spri_values(csr);
    int64_t last = begin;
    for (int64_t k = begin + 1; k < *end; k++) {
        if (spri_get(cols, k) == spri_get(cols, last)) {
            if (!spri_add_value(csr->type, values, last, values, k))
                return spri_fail_sum(row, spri_get(cols, k), error);
        } else if (++last < k) {
            spri_set(cols, last, spri_get(cols, k));
            spri_move_value(values, last, values, k, spr_type_size(csr->type));
        }
    }
    *end = last + 1;
    return SPR_OK;
}

/* Leaves the bucket's rows finished at its start, and their lengths in the offsets. */
SPRI_INLINE spr_status finish_bucket(const assembly *job, int64_t bucket, workspace *work,
                                     bool wide, size_t value_size) {
    const spr_matrix *csr = job->csr;
    const spri_range entries = {job->starts[bucket], job->starts[bucket + 1]};
    const int64_t first_row = bucket << job->local_bits;
    const int64_t rows = spri_min(INT64_C(1) << job->local_bits, csr->rows - first_row);
    SPRI_TRY(reserve(job, work, entries.end - entries.begin));
    group_by_row(job, entries, rows, work, wide, value_size);

    const spri_indices grouped = spri_indices_of(work->cols, wide);
    const spri_indices cols = spri_indices_of(spri_col_indices(csr).data, wide);
    void *values = spri_values(csr);
    int64_t to = entries.begin;
    for (int64_t row = 0, from = 0; row < rows; from = work->row_ends[row++]) {
        const int64_t length = work->row_ends[row] - from;
        int64_t end = to + length;
        if (rises(grouped, from, from + length)) {
            for (int64_t k = 0; k < length; k++) {
                spri_set(cols, to + k, spri_get(grouped, from + k));
                spri_move_value(values, to + k, work->values, from + k, value_size);
            }
        } else {
            spri_sort_row(spri_indices_from(grouped, from).data,
                          (char *)work->values + (size_t)from * value_size, length, cols.data,
                          values, to, work->room, wide, value_size);
            if (!rises(cols, to, end))
                SPRI_TRY(sum_repeats(csr, first_row + row, to, &end, work->scratch.error));
        }
        spri_set(spri_offsets(csr), first_row + row + 1, end - to);
        to = end;
    }
    job->kept[bucket] = to - entries.begin;
    return SPR_OK;
}

static spr_status finish_buckets(const assembly *job, spr_error *error) {
    const bool wide = job->csr->widths == SPR_64_64;
    const size_t value_size = spr_type_size(job->csr->type);
    spr_error first_error = {0};
    int64_t first_failed = INT64_MAX;
    SPRI_PARALLEL (job->parts) {
        spr_error my_error = {0};
        int64_t failed = INT64_MAX;
        workspace work = {.scratch = spri_scratch_on(job->csr->context, &my_error)};
#pragma omp for schedule(monotonic : dynamic) nowait
        for (int64_t bucket = 0; bucket < job->buckets; bucket++)
            if (failed == INT64_MAX &&
                SPRI_SPECIALISE(wide, value_size, finish_bucket, job, bucket, &work) != SPR_OK)
                failed = bucket;
        spri_scratch_release(&work.scratch);
#pragma omp critical(spri_assemble)
        if (failed < first_failed) {
            first_failed = failed;
            first_error = my_error;
        }
    }
    if (error && first_error.status != SPR_OK)
        *error = first_error;
    return first_error.status;
}

/* Closes the gaps that summing left between the buckets. */
static void close_gaps(const assembly *job) {
    spr_matrix *csr = job->csr;
    csr->nnz = spri_lengths_to_offsets(spri_offsets(csr), csr->rows);
    for (int part = SPR_COL_INDICES; part <= SPR_VALUES; part++) {
        const size_t size = spri_size_of_part(csr, part).item_size;
        char *data = csr->parts[part].data;
        int64_t to = 0;
        for (int64_t bucket = 0; bucket < job->buckets && size > 0; to += job->kept[bucket++])
            if (to != job->starts[bucket])
                memmove(data + (size_t)to * size, data + (size_t)job->starts[bucket] * size,
                        (size_t)job->kept[bucket] * size);
    }
}

spr_status spri_host_assemble(const spr_matrix *coo, spr_matrix **csr, spr_error *error) {
    const spr_matrix like = spri_shape_of(coo, SPR_CSR);
    SPRI_TRY(spri_matrix_create(&like, csr, error));
    assembly job = {.coo = coo,
                    .csr = *csr,

                    .parts = spri_threads_for(coo->context, coo->nnz)};
    choose_buckets(&job);
    spri_scratch scratch = spri_scratch_on(coo->context, error);
    job.cursors = spri_scratch_take(&scratch, job.parts * job.buckets, sizeof *job.cursors);
    job.starts = spri_scratch_take(&scratch, job.buckets + 1, sizeof *job.starts);
    job.kept = spri_scratch_take(&scratch, job.buckets, sizeof *job.kept);
    job.local_rows = spri_scratch_take(&scratch, coo->nnz, sizeof *job.local_rows);
    if (scratch.status == SPR_OK) {
        const size_t value_size = spr_type_size(coo->type);
        count_buckets(&job);
        SPRI_PARALLEL_FOR(job.parts)
        for (int part = 0; part < job.parts; part++)
            SPRI_SPECIALISE(coo->widths == SPR_64_64, value_size, deal_to_buckets, &job, part);
        scratch.status = finish_buckets(&job, error);
    }
    if (scratch.status == SPR_OK)
        close_gaps(&job);
    return spri_matrix_finish(spri_scratch_release(&scratch), csr);
}
