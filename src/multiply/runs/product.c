#include "core/threads.h"
#include "multiply/host_operands.h"
#include "multiply/runs/runs.h"

#include <stdio.h>
#include <stdlib.h>

/* The processor's own prefetching starts anew in each page. The address is formed as an integer,
 * since it may lie past the array. */
SPRI_INLINE void prefetch_values(const void *values) {
    enum { LEAD_BYTES = 4096 };
    __builtin_prefetch(
        (const void *)((uintptr_t)values + LEAD_BYTES)); // NOLINT(performance-no-int-to-ptr)
}

#define VECTOR_BYTES 16
#define TARGET
#define TYPED(name) name##_f32
#define REAL float
#include "multiply/runs/kernel.inc"
#define TYPED(name) name##_f64
#define REAL double
#include "multiply/runs/kernel.inc"
#undef TARGET
#undef VECTOR_BYTES

#define VECTOR_BYTES 32
#define TARGET SPRI_FOR_X86("avx2")
#define TYPED(name) name##_f32_by_avx2
#define REAL float
#include "multiply/runs/kernel.inc"
#define TYPED(name) name##_f64_by_avx2
#define REAL double
#include "multiply/runs/kernel.inc"

typedef struct job {
    const spri_runs *self;
    const spri_product *product;
    int64_t parts;
} job;

static void run_part(void *user, int worker, int64_t part) {
    (void)worker;
    const job *whole = user;
    const spri_runs *self = whole->self;
    const bool is_double = self->type == SPR_F64;
    (self->vector_bytes >= 32 ? (is_double ? multiply_f64_by_avx2 : multiply_f32_by_avx2)
                              : (is_double ? multiply_f64 : multiply_f32))(
        self, whole->product, spri_share(self->count, part, whole->parts));
}

static spr_status run(spri_multiplier *base, const spri_product *product, spr_error *error) {
    (void)error;
    const spri_runs *self = (const spri_runs *)base;
    const int64_t items = self->entries / 2 + product->y.rows;
    const int workers = spri_threads_for(product->context, items);
    job whole = {self, product, spri_tasks_for(workers, items)};
    spri_run_tasks(product->context, workers, whole.parts, run_part, &whole);
    return SPR_OK;
}

static void describe(spri_runs *self) {
    const spri_stretch *all = self->stretches + self->count;
    self->base.bytes = (size_t)all->run * sizeof *self->runs +
                       (size_t)all->col * sizeof *self->cols +
                       (size_t)(all->value + SPRI_TILE_ROWS) * spr_type_size(self->type) +
                       (size_t)(self->count + 1) * sizeof *all;
    snprintf(self->base.encoding, sizeof self->base.encoding,
             "%" PRId64 " runs of rows, with %" PRId64 " values", all->run, all->value);
}

/* New values need not be even, so from now on all are stored. */
static spr_status open_values(spri_multiplier *base, const spr_matrix *positions,
                              spri_value_slots *slots, spr_error *error) {
    spri_runs *self = (spri_runs *)base, opened = *self;
    SPRI_TRY(spri_buffer_create(positions->context, positions->nnz, spr_type_size(positions->type),
                                &slots->sources, error));
    const spr_status status = spri_encode_runs(&opened, positions, slots->sources.data, error);
    spri_scratch_release(status == SPR_OK ? &self->memory : &opened.memory);
    SPRI_TRY(status);
    *self = opened;
    slots->values = self->values;
    slots->count = self->entries;
    describe(self);
    return SPR_OK;
}

static void destroy(spri_multiplier *base) {
    spri_scratch_release(&((spri_runs *)base)->memory);
    free(base);
}

spr_status spri_make_runs(const spr_matrix *csr, const spri_request *request,
                          spri_multiplier **multiplier, spr_error *error) {
    spri_runs *self = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    *self = (spri_runs){{run, open_values, destroy, .columns = 1},
                        request->types.operand,
                        .vector_bytes = spri_widest_vector()};
    const spr_status status = spri_encode_runs(self, csr, NULL, error);
    if (status != SPR_OK) {
        destroy(&self->base);
        return status;
    }
    describe(self);
    *multiplier = &self->base;
    return SPR_OK;
}
