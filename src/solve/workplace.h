/* A matrix on one context, with the means to run passes there.
 *
 * This library calls the core through its public functions alone, as a shared core exports no
 * others. Only the GPU's passes come through the context's table. */
#ifndef SPRI_SOLVE_WORKPLACE_H
#define SPRI_SOLVE_WORKPLACE_H

#include "core/error.h"
#include "solve/system_passes.h"
#include "spreorder/spreorder.h"

/* Zeroed before spri_workplace_open. */
typedef struct spri_workplace {
    spr_context *context; /* kept alive by `a` */
    spr_matrix *a;        /* a CSR */
    spr_matrix_view view;
    spr_type type; /* of vectors: f64, or complex f64 */
    spr_array *room;
    spr_array *state; /* the start of `room` */
} spri_workplace;

/* Close it even if this fails. */
spr_status spri_workplace_open(const spr_matrix *matrix, spr_context *context,
                               const spr_policy *policy, spri_workplace *place, spr_error *error);
void spri_workplace_close(spri_workplace *place);

bool spri_is_on_gpu(const spri_workplace *place);
const spri_solve_kernels *spri_solve_kernels_of(const spri_workplace *place);

spr_status spri_create_vector(const spri_workplace *place, spr_type type, int64_t length,
                              spr_array **vector, spr_error *error);

/* A system pass over `count` indices, for the caller to give its vectors. */
spri_pass spri_task(const spri_workplace *place, spri_system_task task, int64_t count);

spr_status spri_queue_pass(const spri_workplace *place, spri_pass pass, spr_error *error);
spr_status spri_read_state(const spri_workplace *place, spri_pass_state *state, spr_error *error);

/* Queues a system pass, and waits for its totals. */
spr_status spri_run_task(const spri_workplace *place, spri_pass pass, spri_totals *totals,
                         spr_error *error);

/* The index that one of the SPRI_FIRST_ maxima names, or -1. */
static inline int64_t spri_first(const spri_totals *totals, int which, int64_t count) {
    return totals->maxima[which] > 0 ? count - (int64_t)totals->maxima[which] : -1;
}

extern const spri_solve_kernels spri_host_solve_kernels;

#endif
