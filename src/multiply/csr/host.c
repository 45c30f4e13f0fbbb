/* Products on the host: CSR, in parts whose rows hold an equal share of entries. */
#include "multiply/csr/host.h"

#include "core/threads.h"
#include "formats/host/host.h"
#include "multiply/host_operands.h"

#include <stdlib.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* A wider x goes in panels, which bounds the workspace. */
enum { MAX_COLUMNS = 256, PREFETCH_DISTANCE = 256 };

/* A row is summed in strips of columns. A strip fills half of AVX2's registers, where a complex
 * value takes two. From the cache, short ones are quicker for real values too. */
enum { SHORT_STRIP_VECTORS = 4, MOST_VECTORS = 8, ROWS_IN_A_TURN = 32, LINE_BYTES = 64 };

/* Entries by which a strip asks for x ahead. The processor's own lead ends with each row, whose
 * length it mispredicts. */
enum { X_LEAD = 32 };

typedef struct strip {
    int64_t first;
    int width;
} strip;

/* Where vector `i` of a strip starts, if the last starts at `last`. Over four, counts are even. */
SPRI_INLINE size_t vector_start(int i, int count, size_t bytes, size_t last) {
    const size_t start = (size_t)i * bytes;
    return i + 1 == count || (i + 2 == count && count > SHORT_STRIP_VECTORS && start > last)
               ? last
               : start;
}

/* Rows of x that fill this many bytes are as well read where they lie. */
enum { SCATTERED_ROW_BYTES = 64 };

/* From so many entries a column, a copy of x pays if it keeps the rows from straddling lines. */
enum { ALIGNING_READS = 64 };

/* Misses on x crowd out the processor's own prefetching of the matrix. The addresses are formed as
 * integers, since they may lie past the arrays. */
SPRI_INLINE void prefetch_entries(spri_indices cols, const void *values, size_t value_size,
                                  int64_t k) {
    const uintptr_t ahead = (uintptr_t)k + PREFETCH_DISTANCE;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)cols.data + ahead * spri_index_size(cols.wide)));
    if (values)
        __builtin_prefetch((const void *)((uintptr_t)values + ahead * value_size));
    // NOLINTEND(performance-no-int-to-ptr)
}

/* The first two are for f32 and f64 values with 32-bit columns and no map, and test nothing for
 * each entry. */
typedef enum x_access { FROM_CACHE, FROM_MEMORY, ANYHOW } x_access;
enum { CACHED_X_BYTES = 4 << 20 }; /* under which asking ahead costs more than it saves */

static bool x_is_cached(const spr_matrix *a, const spri_product *product, int64_t value_size) {
    return a->cols * product->y.cols * value_size <= CACHED_X_BYTES;
}

static x_access access_for(const spr_matrix *a, const spri_product *product, int64_t value_size) {
    if (a->widths == SPR_64_64 || !spri_values(a) || product->cols.data || product->places.data)
        return ANYHOW;
    return x_is_cached(a, product, value_size) ? FROM_CACHE : FROM_MEMORY;
}

SPRI_INLINE bool stores_sums(const spri_product *product) {
    return product->alpha.real == 1 && product->alpha.imag == 0 && product->beta.real == 0 &&
           product->beta.imag == 0 && product->y.col_stride == 1;
}

/* A y that no cache holds need not be read before it is written. That takes whole, aligned rows in
 * their order, so that the processor can join the stores into lines. */
enum { STREAMED_Y_BYTES = 32 << 20, STREAM_BYTES = 16 };

static bool streams_y(const spr_matrix *a, const spri_product *product, strip part, int64_t size) {
    const spri_dense y = product->y;
    return stores_sums(product) && !product->rows.data && part.width == y.row_stride &&
           ((uintptr_t)y.data | (uintptr_t)(part.width * size)) % STREAM_BYTES == 0 &&
           a->rows * part.width * size > STREAMED_Y_BYTES;
}

SPRI_INLINE void stream(char *to, const void *from, size_t bytes) {
#ifdef __SSE__
    for (size_t at = 0; at < bytes; at += STREAM_BYTES)
        _mm_stream_ps((float *)(to + at), _mm_loadu_ps((const float *)((const char *)from + at)));
#else /* Arm's processors notice whole lines by themselves */
    memcpy(to, from, bytes);
#endif
}

SPRI_INLINE void end_stream(void) {
#ifdef __SSE__
    _mm_sfence();
#endif
}

#define JOINED(name, bytes) name##_##bytes
#define SIZED(name, bytes) JOINED(name, bytes)

#define TYPED(name) name##_f32
#define VALUE float
#define OPERAND float
#define SUM float
#define REAL float
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_f64
#define VALUE double
#define OPERAND double
#define SUM double
#define REAL double
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_f64_of_f32
#define VALUE float
#define OPERAND double
#define SUM double
#define REAL double
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_cf32
#define VALUE float _Complex
#define OPERAND float _Complex
#define SUM float _Complex
#define REAL float
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_cf64
#define VALUE double _Complex
#define OPERAND double _Complex
#define SUM double _Complex
#define REAL double
#include "multiply/csr/rows.inc"

typedef struct job {
    spr_matrix a; /* with the product's values */
    spri_product product;
    int vector_bytes;
    int64_t parts;
} job;

#define RUN_IN(name, storage, operand, sum)                                                        \
    case spri_##name##_arithmetic: multiply_rows_##name(a, product, rows, vector_bytes); break;

void spri_multiply_rows(const spr_matrix *a, const spri_product *product, spri_range rows,
                        int vector_bytes) {
    const spri_edge_values values = product->values;
    const spri_arithmetic *types =
        spri_find_arithmetic(values.data ? values.type : product->type, product->type);
    if (!types || values.heads > 1 || values.winners || product->reduction != SPR_REDUCE_SUM)
        spri_aggregate_rows(a, product, rows);
    else
        switch (types->index) { SPRI_ARITHMETICS(RUN_IN) }
}

static void run_part(void *user, int worker, int64_t part) {
    (void)worker;
    const job *self = user;
    spri_multiply_rows(&self->a, &self->product,
                       spri_balanced_rows(spri_offsets(&self->a), self->a.rows, part, self->parts),
                       self->vector_bytes);
}

static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    (void)error;
    const spri_host_multiplier *self = (const spri_host_multiplier *)base;
    const spr_matrix *a = self->csr;
    const int64_t terms = (a->nnz + a->rows) * product->y.cols;
    const int workers = spri_threads_for(a->context, terms);
    job whole = {*a, *product, self->vector_bytes, spri_tasks_for(workers, terms)};
    whole.product.values = spri_values_for(a, product);
    whole.a.parts[SPR_VALUES].data = whole.product.values.data;
    spri_run_tasks(a->context, workers, whole.parts, run_part, &whole);
    return SPR_OK;
}

static spr_status open_values(spri_multiplier *base, const spr_matrix *positions,
                              spri_value_slots *slots, spr_error *error) {
    spri_host_multiplier *self = (spri_host_multiplier *)base;
    SPRI_TRY(spri_open_csr_values(self->csr, self->storage, positions, slots, error));
    base->bytes = spr_matrix_bytes(self->csr);
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spr_matrix_free(((spri_host_multiplier *)base)->csr);
    free(base);
}

spr_status spri_make_host_csr(const spr_matrix *csr, const spri_request *request,
                              spri_multiplier **multiplier, spr_error *error) {
    spri_host_multiplier *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    const spr_status status = spri_matrix_create(csr, &self->csr, error);
    if (status != SPR_OK) {
        free(self);
        return status;
    }
    const bool aligns_x = csr->nnz / ALIGNING_READS >= csr->cols && !csr->context->memory_limit;
    self->storage = request->types.storage;
    self->vector_bytes = spri_widest_vector();
    self->base = (spri_multiplier){.run = run,
                                   .open = open_values,
                                   .destroy = destroy,
                                   .columns = MAX_COLUMNS,
                                   .maps_x_from = SCATTERED_ROW_BYTES /
                                                  (int64_t)spr_type_size(request->types.operand),
                                   .x_alignment = aligns_x ? LINE_BYTES : 0,
                                   .csr = self->csr,
                                   .bytes = spr_matrix_bytes(csr),
                                   .encoding = "CSR, rows shared out by entries"};
    *multiplier = &self->base;
    return SPR_OK;
}
