/* What the host sees of a Krylov method. methods.inc has the methods themselves. */
#ifndef SPRI_SOLVE_ITERATIVE_METHOD_H
#define SPRI_SOLVE_ITERATIVE_METHOD_H

#include "solve/iterative/krylov.h"
#include "solve/kernels.h"

enum { SPRI_MAX_KRYLOV_VECTORS = 9 };

struct spri_krylov {
    const struct spri_krylov_method *method;
    spri_operator *a;
    spri_operator *m;
    spr_array *vectors[SPRI_MAX_KRYLOV_VECTORS]; /* x, r, and the method's own */
    int restart;
    spr_array *basis;        /* `restart` vectors, for a method that asks for them */
    spr_array *small_matrix; /* spri_small_matrix_size(restart) complex doubles, likewise */
    spr_array *iteration;    /* an spri_iteration */
    spr_array *room;         /* an spri_reduction_room, on a device */
    const spri_effort *effort;
    spri_iteration last; /* as the last run left it */
};

static inline int64_t spri_small_matrix_size(int64_t restart) {
    return (restart + 1) * (restart + 4);
}

/* Each function only queues its work. */
typedef struct spri_krylov_method {
    int vectors;
    bool has_basis;
    spr_status (*start)(const spri_krylov *k, spr_error *error);
    spr_status (*iterate)(const spri_krylov *k, int64_t iteration, spr_error *error); /* from 0 */
    spr_status (*finish)(const spri_krylov *k, spr_error *error); /* may be NULL */
} spri_krylov_method;

/* What typed.inc compiles, once for each type of vector. */
typedef struct spri_typed_code {
    const spri_krylov_method *const *methods; /* by spr_solver_kind */
    void (*find_fsai_rows)(const spri_fsai_rows *rows, spri_range range);
} spri_typed_code;

extern const spri_typed_code spri_f32_code, spri_f64_code, spri_cf32_code, spri_cf64_code;

/* Integers and patterns count as f64. */
static inline const spri_typed_code *spri_code_for(spr_type type) {
    if (spri_is_complex(type))
        return spri_is_single(type) ? &spri_cf32_code : &spri_cf64_code;
    return spri_is_single(type) ? &spri_f32_code : &spri_f64_code;
}

#endif
