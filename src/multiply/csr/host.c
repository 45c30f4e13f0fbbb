/* Products on the host: CSR, with each thread taking rows that hold an equal share of entries. */
#include "formats/host/host.h"
#include "core/threads.h"
#include "multiply/format.h"

#include <stdlib.h>

/* A row is summed in strips of columns, which fill at most half of AVX2's registers. A wider x goes
 * in panels, which bounds the workspace. */
enum { STRIP_BYTES = 256, MAX_COLUMNS = 256, PREFETCH_DISTANCE = 256 };

/* Rows of x that fill this many bytes are as well read where they lie. */
enum { SCATTERED_ROW_BYTES = 64 };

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

#define FROM_COMPLEX(z)                                                                            \
    _Generic((SUM)0, float                                                                         \
             : (SUM)(z).real, double                                                               \
             : (SUM)(z).real, default                                                              \
             : (SUM)__builtin_complex((z).real, (z).imag))

#define TYPED(name) name##_f32
#define VALUE float
#define OPERAND float
#define SUM float
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_f64
#define VALUE double
#define OPERAND double
#define SUM double
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_f64_of_f32
#define VALUE float
#define OPERAND double
#define SUM double
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_cf32
#define VALUE float _Complex
#define OPERAND float _Complex
#define SUM float _Complex
#include "multiply/csr/rows.inc"

#define TYPED(name) name##_cf64
#define VALUE double _Complex
#define OPERAND double _Complex
#define SUM double _Complex
#include "multiply/csr/rows.inc"

typedef struct host_multiplier {
    spri_multiplier base;
    spr_matrix *csr;
    spri_arithmetic types;
} host_multiplier;

typedef struct job {
    const host_multiplier *self;
    const spri_product *product;
    int parts;
} job;

#define RUN_IN(name, storage, operand, sum)                                                        \
    case spri_##name##_arithmetic: multiply_rows_##name(a, given->product, rows); break;

static void run_part(void *user, int part) {
    const job *given = user;
    const spr_matrix *a = given->self->csr;
    const spri_range rows = spri_balanced_rows(spri_offsets(a), a->rows, part, given->parts);
    switch (given->self->types.index) { SPRI_ARITHMETICS(RUN_IN) }
}

static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    (void)error;
    const host_multiplier *self = (const host_multiplier *)base;
    const spr_matrix *a = self->csr;
    job whole = {self, product, spri_threads_for(a->context, (a->nnz + a->rows) * product->y.cols)};
    spri_run_parts(whole.parts, whole.parts, run_part, &whole);
    return SPR_OK;
}

static spr_status open_values(spri_multiplier *base, const spr_matrix *positions,
                              spri_value_slots *slots, spr_error *error) {
    host_multiplier *self = (host_multiplier *)base;
    SPRI_TRY(spri_open_csr_values(self->csr, self->types.storage, positions, slots, error));
    base->bytes = spr_matrix_bytes(self->csr);
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spr_matrix_free(((host_multiplier *)base)->csr);
    free(base);
}

spr_status spri_make_host_csr(const spr_matrix *csr, const spri_request *request,
                              spri_multiplier **multiplier, spr_error *error) {
    host_multiplier *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    const spr_status status = spri_matrix_create(csr, &self->csr, error);
    if (status != SPR_OK) {
        free(self);
        return status;
    }
    self->types = request->types;
    self->base = (spri_multiplier){.run = run,
                                   .open = open_values,
                                   .destroy = destroy,
                                   .columns = MAX_COLUMNS,
                                   .maps_x_from = SCATTERED_ROW_BYTES /
                                                  (int64_t)spr_type_size(request->types.operand),
                                   .csr = self->csr,
                                   .bytes = spr_matrix_bytes(csr),
                                   .encoding = "CSR, rows shared out by entries"};
    *multiplier = &self->base;
    return SPR_OK;
}
