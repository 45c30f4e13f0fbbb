/* Gustavson's product on the host. A thread gathers each row of C in a hash table that is sized for
 * that row, and so mostly stays in L1 however wide C is. */
#include "core/threads.h"
#include "formats/host/sort.h"
#include "matmul/kernels.h"

#include <stdatomic.h>

enum {
    SPARE_KEYS = 1024, /* collisions cost more than a sparse table does */
    ROWS_IN_A_TURN = 64,
    B_LEAD = 8, /* entries of A by which B's rows are asked for ahead */
    /* Progress is told between slabs of rows, which have at least this many entries of A. */
    SLAB_ENTRIES = 1 << 16,
    MOST_SLABS = 256
};

typedef enum step { COUNT, FILL, REFILL } step;

/* One thread's. */
typedef struct table {
    int64_t capacity; /* in keys */
    uint32_t *keys;   /* a column, plus 1 */
    void *sums;
    uint32_t *used; /* places, in the order that they were taken */
    int32_t *cols;  /* these three are for sorting a row */
    void *values;
    spri_keyed *keyed;
    spri_scratch memory;
} table;

/* The part of a table that one row uses. */
typedef struct row_table {
    uint32_t *restrict keys;
    void *restrict sums;
    uint32_t *restrict used;
    uint32_t factor;
    int shift;
    int64_t count;
} row_table;

typedef struct job {
    spr_matrix a, b, c;
    step step;
    int64_t *lengths;
    _Atomic int64_t next;
    int64_t end;
    _Atomic int64_t stray;
    _Atomic spr_status status;
    spr_error *error;
} job;

static int bits_for(int64_t keys, int64_t cols) {
    return (int)spri_max(
        spri_bits_below(spri_min(2 * keys + spri_min(6 * keys, SPARE_KEYS), cols) + 1), 1);
}

static bool grow(table *self, const job *whole, int64_t keys) {
    spri_scratch *memory = &self->memory;
    const size_t size = spr_type_size(whole->c.type);
    spri_scratch_release(memory);
    self->capacity = spri_min(2 * keys + SPARE_KEYS, 2 * whole->b.cols);
    const int64_t places = INT64_C(1) << bits_for(self->capacity, whole->b.cols);
    self->keys = spri_scratch_zeros(memory, places, sizeof *self->keys);
    self->sums = spri_scratch_zeros(memory, places * (int64_t)size, 1);
    self->used = spri_scratch_take(memory, self->capacity + 1, sizeof *self->used);
    const int64_t sorted = whole->step == FILL ? self->capacity + 1 : 0;
    self->cols = spri_scratch_take(memory, sorted, sizeof *self->cols);
    self->values = spri_scratch_take(memory, sorted * (int64_t)size, 1);
    self->keyed = spri_scratch_take(memory, 2 * sorted, sizeof *self->keyed);
    return memory->status == SPR_OK;
}

/* Only a collision branches. */
SPRI_INLINE uint32_t take_place(row_table *self, int32_t col) {
    const uint32_t key = (uint32_t)col + 1;
    uint32_t at = key * self->factor >> self->shift, seen;
    while (seen = self->keys[at], (uint64_t)seen * (seen ^ key) != 0)
        at = (at + 1) & ~0U >> self->shift;
    self->used[self->count] = at;
    self->count += seen == 0;
    self->keys[at] = key;
    return at;
}

#define ADD_PRODUCT(Real)                                                                          \
    do {                                                                                           \
        typedef Real real;                                                                         \
        real *sum = (real *)sums + parts * at;                                                     \
        const real *x = (const real *)scale, *y = (const real *)values + parts * k;                \
        sum[0] += parts == 1 ? x[0] * y[0] : x[0] * y[0] - x[1] * y[1];                            \
        if (parts == 2)                                                                            \
            sum[1] += x[0] * y[1] + x[1] * y[0];                                                   \
    } while (0)

SPRI_INLINE void add_product(spr_type type, void *sums, int64_t at, const void *scale,
                             const void *values, int64_t k) {
    const int64_t parts = spri_is_complex(type) ? 2 : 1;
    if (spri_is_single(type))
        ADD_PRODUCT(float);
    else if (type != SPR_PATTERN)
        ADD_PRODUCT(double);
}

SPRI_INLINE void prefetch_rows(const spr_matrix *a, const spr_matrix *b, int64_t k, size_t size) {
    const int32_t *rows = spri_col_indices(a).data;
    __builtin_prefetch(
        spri_indices_from(spri_offsets(b), rows[spri_min(k + 2 * (int64_t)B_LEAD, a->nnz - 1)])
            .data);
    const spri_range later = spri_row_entries(b, rows[spri_min(k + B_LEAD, a->nnz - 1)]);
    __builtin_prefetch((const int32_t *)spri_col_indices(b).data + later.begin);
    __builtin_prefetch((const int32_t *)spri_col_indices(b).data + later.end);
    if (size > 0) {
        __builtin_prefetch((const char *)spri_values(b) + (size_t)later.begin * size);
        __builtin_prefetch((const char *)spri_values(b) +
                           (size_t)(later.begin + later.end) / 2 * size);
        __builtin_prefetch((const char *)spri_values(b) + (size_t)later.end * size);
    }
}

/* False once the row must have more than `most` entries. The table has room for twice as many. */
SPRI_INLINE bool gather_row(const job *self, int64_t row, int64_t most, row_table *sums,
                            spr_type type, size_t size) {
    const spr_matrix *a = &self->a, *b = &self->b;
    const int32_t *rows = spri_col_indices(a).data, *cols = spri_col_indices(b).data;
    const void *values = spri_values(b);
    for (spri_range own = spri_row_entries(a, row); own.begin < own.end; own.begin++) {
        const spri_range terms = spri_row_entries(b, rows[own.begin]);
        if (self->step == REFILL && (terms.end - terms.begin > most || sums->count > most))
            return false;
        union {
            float singles[2];
            double doubles[2];
        } scale;
        spri_move_value(&scale, 0, spri_values(a), own.begin, size);
        prefetch_rows(a, b, own.begin, size);
        for (int64_t k = terms.begin; k < terms.end; k++)
            add_product(type, sums->sums, take_place(sums, cols[k]), &scale, values, k);
    }
    return sums->count <= most;
}

static int64_t count_terms(const job *self, int64_t row) {
    int64_t terms = 0;
    for (spri_range own = spri_row_entries(&self->a, row);
         own.begin < own.end && terms < self->b.cols; own.begin++) {
        const spri_range those =
            spri_row_entries(&self->b, spri_get(spri_col_indices(&self->a), own.begin));
        terms += those.end - those.begin;
    }
    return spri_min(terms, self->b.cols);
}

SPRI_INLINE void compute_row(job *self, int64_t row, table *room, spr_type type, size_t size) {
    const spri_range own = self->step == COUNT ? (spri_range){0, count_terms(self, row)}
                                               : spri_row_entries(&self->c, row);
    const int64_t most = own.end - own.begin;
    if ((2 * most > room->capacity || !room->keys) && !grow(room, self, most))
        return;
    const int bits = bits_for(most, self->b.cols);
    const bool holds_all = INT64_C(1) << bits > self->b.cols; /* so that no keys collide */
    row_table sums = {room->keys, room->sums,
                      room->used, holds_all ? 1U << (32 - bits) : 0x9e3779b9U,
                      32 - bits,  0};
    int32_t *cols = spri_col_indices(&self->c).data;
    for (int64_t k = own.begin; self->step == REFILL && k < own.end; k++)
        take_place(&sums, cols[k]);
    if (!gather_row(self, row, most, &sums, type, size))
        for (int64_t seen = self->stray;
             row < seen && !atomic_compare_exchange_weak(&self->stray, &seen, row);) {
        }
    for (int64_t i = 0; i < sums.count; i++) {
        const uint32_t at = sums.used[i];
        if (self->step == FILL) {
            room->cols[i] = (int32_t)(sums.keys[at] - 1);
            spri_move_value(room->values, i, sums.sums, at, size);
        } else if (i < most) {
            spri_move_value(spri_values(&self->c), own.begin + i, sums.sums, at, size);
        }
        sums.keys[at] = 0;
        memset((char *)sums.sums + at * size, 0, size);
    }
    if (self->step == COUNT)
        self->lengths[row] = sums.count;
    else if (self->step == FILL)
        spri_sort_row(room->cols, room->values, sums.count, cols, spri_values(&self->c), own.begin,
                      room->keyed, false, size);
}

static void take_rows(void *user, int thread) {
    (void)thread;
    job *self = user;
    spr_error error;
    table room = {.memory = spri_scratch_on(self->a.context, &error)};
    for (int64_t row; (row = atomic_fetch_add(&self->next, ROWS_IN_A_TURN)) < self->end;)
        for (const int64_t end = spri_min(row + ROWS_IN_A_TURN, self->end);
             row < end && room.memory.status == SPR_OK; row++)
            switch (self->c.type) {
            case SPR_F32: compute_row(self, row, &room, SPR_F32, sizeof(float)); break;
            case SPR_F64: compute_row(self, row, &room, SPR_F64, sizeof(double)); break;
            case SPR_COMPLEX_F32:
                compute_row(self, row, &room, SPR_COMPLEX_F32, 2 * sizeof(float));
                break;
            case SPR_COMPLEX_F64:
                compute_row(self, row, &room, SPR_COMPLEX_F64, 2 * sizeof(double));
                break;
            default: compute_row(self, row, &room, SPR_PATTERN, 0);
            }
    const spr_status status = spri_scratch_release(&room.memory);
    if (status != SPR_OK && atomic_exchange(&self->status, status) == SPR_OK)
        spri_error_copy(self->error, &error);
}

static spr_status run(job *self, spri_progress progress) {
    const spr_matrix *a = &self->a;
    const int threads =
        spri_threads_for(a->context, a->rows + a->nnz * (self->b.nnz / (self->b.rows + 1) + 1));
    const int64_t slabs = spri_min(a->nnz / SLAB_ENTRIES + 1, MOST_SLABS);
    for (int64_t slab = 0; slab < slabs && self->status == SPR_OK; slab++) {
        const spri_range rows = spri_balanced_rows(spri_offsets(a), a->rows, slab, slabs);
        SPRI_TRY(spri_progress_tell(progress,
                                    self->step == COUNT ? "counting entries" : "multiplying",
                                    (double)slab / (double)slabs, self->error));
        self->next = rows.begin;
        self->end = rows.end;
        spri_run_parts(a->context, threads, take_rows, self);
    }
    return self->status;
}

static spr_status count(const spr_matrix *a, const spr_matrix *b, int64_t *lengths,
                        spri_progress progress, spr_error *error) {
    return run(&(job){*a, *b, {.type = SPR_PATTERN}, COUNT, lengths, .error = error}, progress);
}

static spr_status fill(const spr_matrix *a, const spr_matrix *b, const spr_matrix *c,
                       bool has_columns, int64_t *stray, spri_progress progress, spr_error *error) {
    job self = {*a, *b, *c, has_columns ? REFILL : FILL, .stray = INT64_MAX, .error = error};
    SPRI_TRY(run(&self, progress));
    *stray = self.stray < INT64_MAX ? self.stray : -1;
    return SPR_OK;
}

const spri_matmul_kernels spri_host_matmul_kernels = {count, fill};
