/* The Krylov methods, for one type of vector. typed.inc and the GPU's krylov.cu include this,
 * having defined:
 *
 *   element, scalar    what a vector holds, and the same in double precision, for all arithmetic
 *   TYPE_NAME          a string that tells this element's loops from the others'
 *   conjugate, real_part, squared, scalar_of, complex_of
 *   TYPED              how a function is declared
 *
 * A method `m` is cut into loops at its inner products. It has a struct m_vectors, which the host
 * fills, and a struct m_scalars, which lives where the loops run. Its parts are:
 *
 *   METHOD(m)            follows those structs
 *   FOR_EACH(m, name)    for each i: reads the scalars `s`, and works on the vectors `v`
 *   SUM(m, name, count)  the same, and adds to that many `sums`
 *   THEN(m, name)        once, after a SUM: updates `s`, and the iteration's state `it`
 *
 * Its host half queues the loops between the operators' products. The host runs ahead of a GPU, so
 * once the iteration has an outcome, only the loops that are queued as ALWAYS do anything. */

#define SCALARS(method) ((method##_scalars *)(void *)in->it->scalars)

#define METHOD(method)                                                                             \
    typedef struct method##_args {                                                                 \
        alignas(16) method##_scalars s; /* as CUDA aligns complex numbers */                       \
        method##_vectors v;                                                                        \
        spri_iteration *it;                                                                        \
        bool runs_always;                                                                          \
    } method##_args;                                                                               \
    static_assert(sizeof(method##_scalars) <= SPRI_SCALAR_WORDS * sizeof(double), "too large");    \
    TYPED bool method##_load(method##_args *in) {                                                  \
        in->s = *SCALARS(method);                                                                  \
        return in->runs_always || in->it->outcome == SPRI_RUNNING;                                 \
    }

#define AT(method, id)                                                                             \
    TYPED void id##_at(SPRI_UNUSED const method##_vectors *v,                                      \
                       SPRI_UNUSED const method##_scalars *s, SPRI_UNUSED int64_t i,               \
                       SPRI_UNUSED scalar *sums)

#define LOOP(method, id, count, finish)                                                            \
    AT(method, id);                                                                                \
    TYPED void id##_body(const method##_args *in, SPRI_UNUSED int64_t row, int64_t i,              \
                         spri_totals *totals) {                                                    \
        id##_at(&in->v, &in->s, i, (scalar *)totals->sums);                                        \
    }                                                                                              \
    SPRI_DEFINE_LOOP(id, #id TYPE_NAME, method##_args, false,                                      \
                     (count) * sizeof(scalar) / sizeof(double), 0, method##_load, id##_body,       \
                     finish)                                                                       \
    AT(method, id)

#define FOR_EACH(method, name) LOOP(method, method##_##name, 0, SPRI_FINISH_NOTHING)

#define THEN(method, name)                                                                         \
    TYPED void method##_##name##_then(                                                             \
        SPRI_UNUSED const method##_vectors *v, SPRI_UNUSED method##_scalars *s,                    \
        SPRI_UNUSED const scalar *sums, SPRI_UNUSED spri_iteration *it)

#define SUM(method, name, count)                                                                   \
    THEN(method, name);                                                                            \
    TYPED void method##_##name##_store(method##_args *in, const spri_totals *totals) {             \
        method##_##name##_then(&in->v, &in->s, (const scalar *)totals->sums, in->it);              \
        *SCALARS(method) = in->s;                                                                  \
    }                                                                                              \
    LOOP(method, method##_##name, count, method##_##name##_store)

TYPED scalar dot(scalar a, scalar b) {
    return conjugate(a) * b;
}

/* Whether a method can go on with this as a coefficient. */
TYPED bool is_usable(scalar coefficient) {
    const spr_complex parts = complex_of(coefficient);
    return spri_is_finite(parts) && spri_magnitude(parts) > 0;
}

/* The first reason to stop is the one that stands. */
TYPED void stop_if(bool holds, spri_outcome outcome, spri_iteration *it) {
    if (holds && it->outcome == SPRI_RUNNING)
        it->outcome = outcome;
}

TYPED bool is_small_enough(double squared_residual, const spri_iteration *it) {
    return squared_residual <= it->squared_reduction * it->squared_start;
}

TYPED void begin(double squared_residual, spri_iteration *it) {
    it->squared_start = it->squared_residual = squared_residual;
    stop_if(squared_residual == 0, SPRI_CONVERGED, it);
}

TYPED void end_iteration(double squared_residual, spri_iteration *it) {
    it->history[it->count++ % SPRI_HISTORY] = it->squared_residual = squared_residual;
    stop_if(!isfinite(squared_residual), SPRI_BROKE_DOWN, it);
    stop_if(is_small_enough(squared_residual, it), SPRI_CONVERGED, it);
    stop_if(it->count >= it->limit, SPRI_AT_LIMIT, it);
}

#include "solve/iterative/bicgstab.inc"
#include "solve/iterative/cg.inc"
#include "solve/iterative/gmres.inc"
#include "solve/iterative/minres.inc"
