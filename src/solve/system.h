/* A matrix on one context, with the means to run passes there.
 *
 * This library calls the core through its public functions alone, as a shared core exports no
 * others. Only the GPU's passes come through the context's table. */
#ifndef SPRI_SOLVE_SYSTEM_H
#define SPRI_SOLVE_SYSTEM_H

#include "core/error.h"
#include "solve/passes/list.h"
#include "spreorder/spreorder.h"

/* Zeroed before spri_system_open. */
typedef struct spri_system {
    spr_context *context; /* kept alive by `a` */
    spr_matrix *a;        /* a CSR */
    spr_matrix_view view;
    spr_type type; /* in which x is checked, and A factorised: f64, or complex f64 */
    const spri_solve_kernels *kernels;
    spr_array *reduction;
    spr_array *totals; /* the start of `reduction` */
} spri_system;

/* Close it even if this fails. */
spr_status spri_system_open(const spr_matrix *matrix, spr_context *context,
                            const spr_policy *policy, spri_system *system, spr_error *error);
void spri_system_close(spri_system *system);

bool spri_is_on_gpu(const spri_system *system);

/* The type of a plan for this matrix, and so of an iteration's vectors. */
spr_type spri_iteration_type(const spri_system *system);

/* Zeroed. */
spr_status spri_create_vector(const spri_system *system, spr_type type, int64_t length,
                              spr_array **vector, spr_error *error);
spri_vector spri_vector_of(const spr_array *array);

/* A map of an ordering, or none if the ordering is NULL. */
spri_indices spri_map_in(const spr_ordering *ordering, spr_side side, spr_direction direction);

/* Runs a pass over `count` indices. It waits for the totals, or with none only queues the work. */
#define SPRI_DECLARE_RUN(name, has_totals)                                                         \
    spr_status spri_run_##name(const spri_system *system, int64_t count, spri_##name##_pass pass,  \
                               spri_totals *totals, spr_error *error);
SPRI_PASSES(SPRI_DECLARE_RUN)

/* Whether two lists of `count` indices, on the system's context, hold the same. */
spr_status spri_are_equal(const spri_system *system, int64_t count, spri_indices one,
                          spri_indices other, bool *equal, spr_error *error);

#endif
