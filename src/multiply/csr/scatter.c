/* y = A^T x from A's CSR on the host, with no transposed copy.
 *
 * Where y is small beside A, the rows go in *parts*, each with a y of its own. Their number depends
 * on the shapes alone. Further threads are *owners*: each reads a whole part, and adds only to its
 * own range of y. So the threads change no sum. */
#include "formats/host/host.h"
#include "multiply/csr/host.h"

#include <stdlib.h>

enum {
    MOST_PARTS = 16,
    /* The entries for each value of y that repay a second part, and each further one. */
    SECOND_PART_ENTRIES = 4,
    FURTHER_PART_ENTRIES = 32,
    SAMPLES = 256, /* of the columns, by which owners get equal work */
    BATCH = 512,   /* entries that an owner picks before it adds them */
    Y_LEAD = 16,   /* entries by which it asks for y ahead */
    LINE_BYTES = 64
};

/* One thread's. */
typedef struct task {
    const spr_matrix *a;
    spri_range rows;
    spri_range owned;
    int64_t width;
    const void *x;
    void *y;
} task;

typedef struct batch {
    int count;
    int64_t row; /* of the next entry to look at */
    int64_t entry;
    int64_t entries[BATCH];
    int64_t rows[BATCH];
} batch;

/* With no branch for each entry, which an unsorted row would make unforeseeable. */
SPRI_INLINE bool pick_entries(const task *self, spri_indices cols, batch *picked) {
    const uint64_t first = (uint64_t)self->owned.begin, span = (uint64_t)self->owned.end - first;
    int64_t row = picked->row, k = picked->entry;
    int count = 0;
    while (row < self->rows.end && count < BATCH / 2) {
        const int64_t end = spri_get(spri_offsets(self->a), row + 1);
        for (const int64_t stop = spri_min(end, k + BATCH - count); k < stop; k++) {
            picked->entries[count] = k;
            picked->rows[count] = row;
            count += (uint64_t)spri_get(cols, k) - first < span;
        }
        row += k == end;
    }
    picked->row = row;
    picked->entry = k;
    picked->count = count;
    return count > 0;
}

/* Each returns the entries that it took. */
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE_SCATTER(name, T)                                                                    \
    SPRI_INLINE int64_t add_all_##name(task self, spri_indices cols, int64_t width) {              \
        const T *values = spri_values(self.a);                                                     \
        const spri_indices offsets = spri_offsets(self.a);                                         \
        for (int64_t row = self.rows.begin; row < self.rows.end; row++) {                          \
            const T *restrict from = (const T *)self.x + row * width;                              \
            for (int64_t k = spri_get(offsets, row), end = spri_get(offsets, row + 1); k < end;    \
                 k++) {                                                                            \
                if ((uint64_t)spri_get(cols, k) >= (uint64_t)self.owned.end)                       \
                    return 0;                                                                      \
                T *restrict to = (T *)self.y + spri_get(cols, k) * width;                          \
                for (int64_t c = 0; c < width; c++)                                                \
                    to[c] += values[k] * from[c];                                                  \
            }                                                                                      \
        }                                                                                          \
        return spri_get(offsets, self.rows.end) - spri_get(offsets, self.rows.begin);              \
    }                                                                                              \
                                                                                                   \
    SPRI_INLINE int64_t add_owned_##name(task self, spri_indices cols) {                           \
        const T *values = spri_values(self.a);                                                     \
        batch picked;                                                                              \
        picked.row = self.rows.begin;                                                              \
        picked.entry = spri_get(spri_offsets(self.a), picked.row);                                 \
        int64_t taken = 0;                                                                         \
        for (; pick_entries(&self, cols, &picked); taken += picked.count)                          \
            for (int i = 0; i < picked.count; i++) {                                               \
                const int64_t k = picked.entries[i];                                               \
                const int64_t later = picked.entries[spri_min(i + Y_LEAD, picked.count - 1)];      \
                const T *coming = (T *)self.y + spri_get(cols, later) * self.width;                \
                for (int64_t c = 0; c < self.width; c += LINE_BYTES / (int)sizeof(T))              \
                    __builtin_prefetch(coming + c, 1);                                             \
                const T *from = (const T *)self.x + picked.rows[i] * self.width,                   \
                        value = values[k];                                                         \
                T *to = (T *)self.y + spri_get(cols, k) * self.width;                              \
                SPRI_PRAGMA(omp simd)                                                              \
                for (int64_t c = 0; c < self.width; c++)                                           \
                    to[c] += value * from[c];                                                      \
            }                                                                                      \
        return taken;                                                                              \
    }                                                                                              \
                                                                                                   \
    SPRI_VECTORISED static int64_t add_##name(task self) {                                         \
        const spri_indices cols = spri_col_indices(self.a);                                        \
        const spri_indices narrow = spri_indices_of(cols.data, false);                             \
        const bool is_alone = self.owned.end - self.owned.begin == self.a->cols;                   \
        return cols.wide ? add_owned_##name(self, cols)                                            \
               : !is_alone || self.width * (int)sizeof(T) >= LINE_BYTES                            \
                   ? add_owned_##name(self, narrow)                                                \
               : self.width == 1 ? add_all_##name(self, narrow, 1)                                 \
                                 : add_all_##name(self, narrow, self.width);                       \
    }

// NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): a batch is filled up to its count
DEFINE_SCATTER(f32, float)
DEFINE_SCATTER(f64, double)
DEFINE_SCATTER(cf32, float _Complex)
DEFINE_SCATTER(cf64, double _Complex)
// NOLINTEND(clang-analyzer-core.uninitialized.Assign)
// NOLINTEND(bugprone-macro-parentheses)

static int64_t run_task(task self) {
    const size_t row_bytes = (size_t)self.width * spr_type_size(self.a->type);
    memset((char *)self.y + (size_t)self.owned.begin * row_bytes, 0,
           (size_t)(self.owned.end - self.owned.begin) * row_bytes);
    switch (self.a->type) {
    case SPR_F32: return add_f32(self);
    case SPR_F64: return add_f64(self);
    case SPR_COMPLEX_F32: return add_cf32(self);
    default: return add_cf64(self);
    }
}

static int64_t count_parts(const spr_matrix *a, int64_t width) {
    const int64_t entries = a->nnz / spri_max(a->cols * width, 1);
    int64_t parts = 1;
    while (parts < MOST_PARTS && parts * SPRI_ITEMS_ASIDE <= a->nnz &&
           entries >= (parts == 1 ? SECOND_PART_ENTRIES : 2 * parts * FURTHER_PART_ENTRIES))
        parts *= 2;
    return parts;
}

static int compare_columns(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Owner i starts at bounds[i]. */
static void divide_columns(const spr_matrix *a, int64_t owners, int64_t bounds[SAMPLES + 1]) {
    if (owners > 1) {
        for (int i = 0; i < SAMPLES; i++)
            bounds[i] = spri_get(spri_col_indices(a), spri_share(a->nnz, i, SAMPLES).begin);
        qsort(bounds, SAMPLES, sizeof *bounds, compare_columns);
    }
    for (int64_t i = 1; i < owners; i++)
        bounds[i] = spri_min(spri_max(bounds[i * SAMPLES / owners], 0), a->cols);
    bounds[0] = 0;
    bounds[owners] = a->cols;
}

typedef struct job {
    const spr_matrix *a;
    const spri_product *product;
    int64_t parts;
    int64_t owners;
    int64_t bounds[SAMPLES + 1];
    char *copies; /* of y, for each part but the first */
    int sections; /* in which those are added up */
    _Atomic int64_t taken;
} job;

static void *y_of_part(const job *self, int64_t part) {
    const spri_dense y = self->product->y;
    return part == 0 ? y.data
                     : self->copies +
                           (size_t)((part - 1) * y.rows * y.cols) * spr_type_size(self->a->type);
}

static void scatter_share(void *user, int number) {
    job *self = user;
    const spr_matrix *a = self->a;
    const int64_t part = number / self->owners, owner = number % self->owners;
    self->taken += run_task((task){a,
                                   spri_balanced_rows(spri_offsets(a), a->rows, part, self->parts),
                                   {self->bounds[owner], self->bounds[owner + 1]},
                                   self->product->y.cols,
                                   self->product->x,
                                   y_of_part(self, part)});
}

static void add_copies(void *user, int section) {
    const job *self = user;
    const spri_dense y = self->product->y;
    const spri_range own = spri_share(y.rows * y.cols * (spri_is_complex(self->a->type) ? 2 : 1),
                                      section, self->sections);
    for (int64_t part = 1; part < self->parts; part++) {
        const void *copy = y_of_part(self, part);
        if (spri_is_single(self->a->type))
            for (int64_t i = own.begin; i < own.end; i++)
                ((float *)y.data)[i] += ((const float *)copy)[i];
        else
            for (int64_t i = own.begin; i < own.end; i++)
                ((double *)y.data)[i] += ((const double *)copy)[i];
    }
}

spr_status spri_scatter_rows(const spr_matrix *a, const spri_product *product, spr_error *error) {
    const int64_t width = product->y.cols, parts = count_parts(a, width),
                  copied = (parts - 1) * a->cols * width;
    const int threads = spri_threads_for_view(a, width);
    /* Each owner reads all the indices, which takes as long as adding a few columns. */
    job self = {a, product, parts, spri_max(spri_min(threads / parts, width / 3), 1),
                .sections = (int)spri_min(threads, copied / SPRI_ITEMS_ASIDE / 4 + 1)};
    divide_columns(a, self.owners, self.bounds);
    spri_scratch scratch = spri_scratch_on(a->context, error);
    self.copies = spri_scratch_take(&scratch, copied, spr_type_size(a->type));
    SPRI_TRY(scratch.status);
    spri_run_parts_aside(threads, (int)(parts * self.owners), scatter_share, &self);
    spri_run_parts_aside(self.sections, self.sections, add_copies, &self);
    spri_scratch_release(&scratch);
    return self.taken == a->nnz ? SPR_OK : SPR_ERROR_DATA;
}
