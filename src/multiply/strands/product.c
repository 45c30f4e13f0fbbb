#include "core/threads.h"
#include "multiply/host_operands.h"
#include "multiply/strands/strands.h"

#include <omp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { PREFETCH_DISTANCE = 512 }; /* entries: about the latency of memory */
enum { BATCH_STRANDS = 256 };     /* whose sums wait in L1 to be stored */
enum { ROOM_ALIGNMENT = 16 };     /* values, so that a row of x lies in one cache line */

typedef struct output {
    spri_dense y;
    const int32_t *rows; /* may be NULL */
    double alpha;
    double beta;
    bool is_plain;
    void *chunk_sums;
} output;

typedef struct job {
    const spri_strands *self;
    const void *x;      /* with rows of `width` */
    const int32_t *map; /* of those; may be NULL */
    char *rooms;        /* for each thread's copy of a patch's */
    output out;
    int width; /* of a patch's x: 1, or as fills 16 or 32 bytes */
    int parts;
} job;

/* Where a product stands in a patch. */
typedef struct walk {
    const void *codes;
    const void *values;
    const void *dictionary;
    const void *x; /* the patch's */
    const uint16_t *lengths;
    int64_t at; /* among the codes */
} walk;

/* What a kernel is compiled for. */
typedef struct shape {
    spri_value_coding coding;
    bool keeps_columns;
    int row_bytes; /* of x */
} shape;

/* Sums the strands from `first` to `end`, which a multiple of eight of them or the patch ends. */
typedef void kernel_fn(walk *from, int64_t first, int64_t end, void *sums);

/* Sums the `steps` that eight strands take together. */
typedef void step_fn(walk *from, int steps, void *sums, shape how);

SPRI_INLINE size_t code_bytes(shape how) {
    return how.keeps_columns ? sizeof(uint32_t) : sizeof(uint16_t);
}

SPRI_INLINE size_t column_at(const walk *from, int64_t k, shape how) {
    return how.keeps_columns ? ((const uint32_t *)from->codes)[k]
                             : ((const uint16_t *)from->codes)[k];
}

/* The processor's own prefetching starts anew in each page. The addresses are formed as integers,
 * since they may lie past the arrays. */
SPRI_INLINE void prefetch_entries(const walk *from, shape how) {
    const uintptr_t ahead = (uintptr_t)from->at + PREFETCH_DISTANCE;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)from->codes + ahead * code_bytes(how)));
    if (how.coding != SPRI_ONES)
        __builtin_prefetch(
            (const void *)((uintptr_t)from->values + ahead * spri_coded_bytes(how.coding)));
    // NOLINTEND(performance-no-int-to-ptr)
}

SPRI_INLINE int32_t mapped(const int32_t *map, int32_t index) {
    return map ? map[index] : index;
}

#ifdef __x86_64__
/* Eight unsigned numbers of `bytes` each, from number `at` on. */
SPRI_FOR_X86("avx2") SPRI_INLINE __m256i indices_at(const void *numbers, int64_t at, size_t bytes) {
    const void *first = (const char *)numbers + (size_t)at * bytes;
    return bytes == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(first))
           : bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(first))
                        : _mm256_loadu_si256(first);
}
#endif

/* Gathers gain up to a fifth on Intel's processors from Sapphire Rapids on, and lose a third on
 * AMD's. On Intel's older ones, microcode has slowed them. */
static int quickest_vector(void) {
#ifdef __x86_64__
    if (__builtin_cpu_is("intel") && __builtin_cpu_supports("avx512bf16") &&
        __builtin_cpu_supports("avx512vbmi2"))
        return 64;
#endif
    return (int)spri_min(spri_widest_vector(), 32);
}

#define TARGET_16
#define TARGET_32 SPRI_FOR_X86("avx2")
#define TARGET_64 SPRI_FOR_X86("avx512f")

#define GATHER(values, indices) _mm256_i32gather_ps(values, indices, sizeof(float))
#define TYPED(name) name##_f32
#define REAL float
#include "multiply/strands/kernel.inc"

#define GATHER(values, indices) _mm512_i32gather_pd(indices, values, sizeof(double))
#define TYPED(name) name##_f64
#define REAL double
#include "multiply/strands/kernel.inc"

static int64_t aligned(int64_t count) {
    return spri_ceil_div(count, ROOM_ALIGNMENT) * ROOM_ALIGNMENT;
}

static void run_patch(void *user, int worker, int64_t i) {
    const job *whole = user;
    const spri_strands *self = whole->self;
    char *room = whole->rooms + (size_t)(worker * aligned(self->most_columns) * whole->width) *
                                    spr_type_size(self->type);
    (self->type == SPR_F64 ? multiply_patch_f64 : multiply_patch_f32)(whole, self->patches + i,
                                                                      room);
}

static void join_part(void *user, int part) {
    const job *whole = user;
    const spri_strands *self = whole->self;
    (self->type == SPR_F64 ? join_chunks_f64 : join_chunks_f32)(
        whole, spri_share(self->patches[self->count].chunk, part, whole->parts));
}

/* The scratch has rows for the chunks' sums, for each thread's x, and for an x that must be padded.
 */
static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    const spri_strands *self = (const spri_strands *)base;
    const spri_patch *all = self->patches + self->count;
    const int64_t columns = product->y.cols, size = (int64_t)spr_type_size(self->type);
    const int64_t width = columns == 1 ? 1 : (columns * size <= 16 ? 16 : 32) / size;
    const double alpha = product->alpha.real, beta = product->beta.real;
    job whole = {self,
                 product->x,
                 product->cols.data,
                 (char *)product->scratch + aligned(all->chunk) * width * size,
                 {product->y, product->rows.data, alpha, beta,
                  alpha == 1 && beta == 0 && (columns == 1 || product->y.col_stride == 1),
                  product->scratch},
                 (int)width,
                 (int)spri_min(spri_threads_for(product->context, all->entry + all->strand),
                               self->most_threads)};
    if (width > columns) {
        const spri_dense padded = {whole.rooms + self->most_threads * aligned(self->most_columns) *
                                                     width * size,
                                   self->cols, columns, width, 1};
        SPRI_TRY(spri_formats(product->context)
                     ->gather(product->context, padded,
                              spri_row_major((void *)whole.x, self->cols, columns), spri_no_map(),
                              (size_t)size, error));
        whole.x = padded.data;
    }
    spri_run_tasks(product->context, whole.parts, self->count, run_patch, &whole);
    whole.parts =
        (int)spri_min(whole.parts, spri_threads_for(product->context, all->chunk * SPRI_LANES));
    spri_run_parts(product->context, whole.parts, join_part, &whole);
    return SPR_OK;
}

static void describe(spri_strands *self) {
    static const char *const CODINGS[] = {"no", "8-bit", "16-bit", "f32", "f64"};
    const spri_patch *all = self->patches + self->count;
    self->base.bytes = (size_t)(all->value_byte + all->code_byte + 6 * all->strand +
                                4 * (all->listed + all->chunk)) +
                       (size_t)(self->count + 1) * sizeof *all;
    int64_t counts[SPRI_VALUE_CODINGS] = {0};
    for (const spri_patch *patch = self->patches; patch < all; patch++)
        counts[patch->coding]++;
    char *text = self->base.encoding, *end = text + sizeof self->base.encoding;
    text += snprintf(text, (size_t)(end - text), "strands in %" PRId64 " patches", self->count);
    for (int coding = 0; coding < SPRI_VALUE_CODINGS; coding++)
        if (counts[coding] > 0)
            text += snprintf(text, (size_t)(end - text), ", %" PRId64 " with %s values",
                             counts[coding], CODINGS[coding]);
}

static spr_status open_values(spri_multiplier *base, const spr_matrix *positions,
                              spri_value_slots *slots, spr_error *error) {
    SPRI_TRY(spri_open_strands((spri_strands *)base, positions, slots, error));
    describe((spri_strands *)base);
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spri_strands *self = (spri_strands *)base;
    spri_buffer_release(&self->values);
    spri_scratch_release(&self->memory);
    free(self);
}

spr_status spri_make_strands(const spr_matrix *csr, const spri_request *request,
                             spri_multiplier **multiplier, spr_error *error) {
    spri_strands *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    const bool maps_x = request->is_reordered && request->order == SPR_ORIGINAL_ORDER;
    *self = (spri_strands){{run, open_values, destroy, .maps_x_from = maps_x},
                           request->types.operand,
                           request->types.storage,
                           quickest_vector(),
                           maps_x,
                           csr->cols,
                           .memory = spri_scratch_on(csr->context, error)};
    const spr_status status = spri_encode_strands(self, csr, error);
    if (status != SPR_OK) {
        destroy(&self->base);
        return status;
    }
    /* A limit on the threads may be lifted later. */
    self->most_threads = (int)spri_min(
        spri_max(spr_context_threads(csr->context), omp_get_num_procs()), self->count);
    self->base.columns = SPRI_STRAND_ROW_BYTES / (int64_t)spr_type_size(self->type);
    /* A padded row may have twice the columns of a product. */
    self->base.partial_rows =
        (size_t)(2 * (aligned(self->patches[self->count].chunk) +
                      self->most_threads * aligned(self->most_columns) + csr->cols));
    describe(self);
    *multiplier = &self->base;
    return SPR_OK;
}
