/* Products on the host: CSR, with each thread taking rows that hold an equal share of entries. */
#include "formats/host/host.h"
#include "core/threads.h"
#include "multiply/kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 64, PREFETCH_DISTANCE = 256 };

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

#define SCALAR float
#define VALUE SCALAR
#define TYPED(name) name##_f32
#define FROM_COMPLEX(z) (float)(z).real
#include "multiply/host_rows.inc"

#define SCALAR double
#define VALUE float
#define TYPED(name) name##_f64_of_f32
#define FROM_COMPLEX(z) (z).real
#include "multiply/host_rows.inc"

#define SCALAR double
#define VALUE SCALAR
#define TYPED(name) name##_f64
#define FROM_COMPLEX(z) (z).real
#include "multiply/host_rows.inc"

#define SCALAR float _Complex
#define VALUE SCALAR
#define TYPED(name) name##_cf32
#define FROM_COMPLEX(z) __builtin_complex((float)(z).real, (float)(z).imag)
#include "multiply/host_rows.inc"

#define SCALAR double _Complex
#define VALUE SCALAR
#define TYPED(name) name##_cf64
#define FROM_COMPLEX(z) __builtin_complex((z).real, (z).imag)
#include "multiply/host_rows.inc"

typedef struct host_multiplier {
    spri_multiplier base;
    spr_matrix *csr;
    spr_type type;
} host_multiplier;

typedef struct job {
    const host_multiplier *self;
    const spri_product *product;
    int parts;
} job;
static void run_part(void *user, int part) {
    const job *j = user;
    const spr_matrix *a = j->self->csr;
    const spri_product *product = j->product;
    const spri_range rows = spri_balanced_rows(spri_offsets(a), a->rows, part, j->parts);
    switch (j->self->type) {
    case SPR_F32: multiply_rows_f32(a, product, rows); break;
    case SPR_F64:
        (a->type == SPR_F32 ? multiply_rows_f64_of_f32 : multiply_rows_f64)(a, product, rows);
        break;
    case SPR_COMPLEX_F32: multiply_rows_cf32(a, product, rows); break;
    default: multiply_rows_cf64(a, product, rows); break;
    }
}

static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    (void)error;
    const host_multiplier *self = (const host_multiplier *)base;
    const spr_matrix *a = self->csr;
    job j = {self, product, spri_threads_for(a->context, (a->nnz + a->rows) * product->y.cols)};
    spri_run_parts(j.parts, j.parts, run_part, &j);
    return SPR_OK;
}

static spr_status open_values(spri_multiplier *base, const spr_matrix *positions,
                              spri_value_slots *slots, spr_error *error) {
    host_multiplier *self = (host_multiplier *)base;
    SPRI_TRY(spri_open_csr_values(self->csr, base->storage, positions, slots, error));
    base->bytes = spr_matrix_bytes(self->csr);
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spr_matrix_free(((host_multiplier *)base)->csr);
    free(base);
}

static spr_status prepare(const spr_matrix *csr, const spri_multiply_request *request,
                          spri_multiplier **multiplier, spr_error *error) {
    host_multiplier *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    const spr_status status = spri_matrix_create(csr, &self->csr, error);
    if (status != SPR_OK) {
        free(self);
        return status;
    }
    self->type = request->type;
    self->base = (spri_multiplier){.run = run,
                                   .open = open_values,
                                   .destroy = destroy,
                                   .columns = spri_min(request->columns, MAX_COLUMNS),
                                   .storage = request->storage,
                                   .bytes = spr_matrix_bytes(csr),
                                   .encoding = "CSR, rows shared out by entries"};
    *multiplier = &self->base;
    return SPR_OK;
}

const spri_multiply_kernels spri_host_multiply_kernels = {prepare, spri_host_sample};
