/* Products on the host: CSR, with each thread taking rows that hold an equal share of entries. */
#include "formats/host/host.h"
#include "multiply/kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 64 };

#define SCALAR float
#define TYPED(name) name##_f32
#define FROM_COMPLEX(z) (float)(z).real
#include "multiply/host_rows.inc"

#define SCALAR double
#define TYPED(name) name##_f64
#define FROM_COMPLEX(z) (z).real
#include "multiply/host_rows.inc"

#define SCALAR float _Complex
#define TYPED(name) name##_cf32
#define FROM_COMPLEX(z) __builtin_complex((float)(z).real, (float)(z).imag)
#include "multiply/host_rows.inc"

#define SCALAR double _Complex
#define TYPED(name) name##_cf64
#define FROM_COMPLEX(z) __builtin_complex((z).real, (z).imag)
#include "multiply/host_rows.inc"

typedef struct host_multiplier {
    spri_multiplier base;
    spr_matrix *csr;
    spr_type type;
} host_multiplier;

static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    (void)error;
    const host_multiplier *self = (const host_multiplier *)base;
    const spr_matrix *a = self->csr;
    const int parts = spri_threads_for(a->context, (a->nnz + a->rows) * product->y.cols);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const spri_range rows = spri_balanced_rows(spri_offsets(a), a->rows, part, parts);
        switch (self->type) {
        case SPR_F32: multiply_rows_f32(a, product, rows); break;
        case SPR_F64: multiply_rows_f64(a, product, rows); break;
        case SPR_COMPLEX_F32: multiply_rows_cf32(a, product, rows); break;
        default: multiply_rows_cf64(a, product, rows); break;
        }
    }
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spr_matrix_free(((host_multiplier *)base)->csr);
    free(base);
}

static spr_status prepare(const spr_matrix *csr, const spr_plan_options *options,
                          spri_multiplier **multiplier, spr_error *error) {
    host_multiplier *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    const spr_status status = spri_matrix_create(csr, &self->csr, error);
    if (status != SPR_OK) {
        free(self);
        return status;
    }
    self->type = options->type;
    self->base = (spri_multiplier){run, destroy, spri_min(options->columns, MAX_COLUMNS),
                                   spr_matrix_bytes(csr), "CSR, rows shared out by entries"};
    *multiplier = &self->base;
    return SPR_OK;
}

const spri_multiply_kernels spri_host_multiply_kernels = {.prepare = prepare};
