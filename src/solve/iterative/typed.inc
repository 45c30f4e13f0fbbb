/* Compiles the typed code for the host. The includer defines the types `element` and `scalar`,
 * TYPE_NAME, and CODE as the name of the result. */
#include "solve/iterative/method.h"

#include <assert.h>
#include <complex.h>
#include <stddef.h>

#define TYPED SPRI_INLINE
#define SYNC_LANES() ((void)0)
#define IF_COMPLEX(then, otherwise) _Generic((scalar)0, double : (otherwise), default : (then))

TYPED double real_part(scalar a) {
    return creal(a);
}

TYPED scalar conjugate(scalar a) {
    return IF_COMPLEX(conj(a), a);
}

TYPED double squared(scalar a) {
    return IF_COMPLEX(creal(a) * creal(a) + cimag(a) * cimag(a), a * a);
}

TYPED scalar scalar_of(spr_complex a) {
    return IF_COMPLEX(__builtin_complex(a.real, a.imag), a.real);
}

TYPED spr_complex complex_of(scalar a) {
    return spri_complex_of(creal(a), cimag(a));
}

static element *vector(const spri_krylov *k, int index) {
    return spr_array_data(k->vectors[index]);
}

static spr_array *array_at(const spri_krylov *k, const element *data) {
    int index = 0;
    while (vector(k, index) != data)
        index++;
    return k->vectors[index];
}

static spr_status queue(const spri_krylov *k, const spri_loop *loop, int64_t count,
                        const void *arguments, spr_error *error) {
    spr_context *context = k->a->space.context;
    const spri_loop_call call = {loop, arguments, count, .room = spr_array_data(k->room)};
    return context->backend->loop(context, &call, error);
}

/* For a method's host half, which has the run `k`, its vectors `v` and an `error` in scope. */
#define QUEUE_OVER(count, always, method, name)                                                    \
    queue(k, &method##_##name##_loop, count,                                                       \
          &(method##_args){.v = v, spr_array_data(k->iteration), always}, error)
#define QUEUE(method, name) QUEUE_OVER(k->a->space.rows, false, method, name)
#define QUEUE_ALWAYS(method, name) QUEUE_OVER(k->a->space.rows, true, method, name)
#define APPLY(op, x, y) (op)->class->apply(op, array_at(k, x), array_at(k, y), error)

#include "solve/iterative/fsai_rows.inc"
#include "solve/iterative/methods.inc"

static void find_fsai_rows(const spri_fsai_rows *rows, spri_range range) {
    int64_t cols[SPRI_FSAI_MAX_ROW];
    scalar room[FSAI_ROOM(SPRI_FSAI_MAX_ROW)];
    for (int64_t row = range.begin; row < range.end; row++)
        fsai_find_row(rows, row, 0, 1, cols, room);
}

static const spri_krylov_method *const METHODS[] = {[SPR_SOLVER_CG] = &cg_method,
                                                    [SPR_SOLVER_BICGSTAB] = &bicgstab_method,
                                                    [SPR_SOLVER_GMRES] = &gmres_method,
                                                    [SPR_SOLVER_MINRES] = &minres_method};

const spri_typed_code CODE = {METHODS, find_fsai_rows};
