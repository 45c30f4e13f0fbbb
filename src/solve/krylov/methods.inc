/* The Krylov methods, for one type of vector. host.inc and the GPU's krylov.cu include this, having
 * defined:
 *
 *   element, scalar    what a vector holds, and the same in double precision, for all arithmetic
 *   conjugate, real_part, squared, scalar_of, complex_of
 *   TYPED              how a function is declared
 *   DEFINE_PASSES      which compiles a method's list of passes
 *
 * A method `m` is cut into passes at its inner products. It has a struct m_vectors, which the host
 * fills, and a struct m_scalars, which lives where the passes run. A pass is
 *
 *   FOR_EACH(m, name)  for each i: reads the scalars `s`, works on the vectors `v`, adds to `sums`
 *   THEN(m, name)      once, if it has sums: updates `s`, and the iteration's state `it`
 *
 * The method lists them as SUMMING(m, name, sums, when) or PLAIN(m, name, when), and its host half
 * queues them between the operators' products. The host runs ahead of a GPU, so once the iteration
 * has an outcome, only the passes marked ALWAYS do anything. */

#define UNUSED __attribute__((unused))

#define FOR_EACH(method, name)                                                                     \
    TYPED void method##_##name##_at(const method##_vectors *v UNUSED,                              \
                                    const method##_scalars *s UNUSED, int64_t i UNUSED,            \
                                    scalar *sums UNUSED)

#define THEN(method, name)                                                                         \
    TYPED void method##_##name##_step(const method##_vectors *v UNUSED,                            \
                                      method##_scalars *s UNUSED, const scalar *sums UNUSED,       \
                                      spri_iteration *it UNUSED)

enum { WHILE_RUNNING, ALWAYS };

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

#include "solve/krylov/bicgstab.inc"
#include "solve/krylov/cg.inc"
#include "solve/krylov/gmres.inc"
#include "solve/krylov/minres.inc"

#define KRYLOV_METHODS(X)                                                                          \
    X(cg, SPR_SOLVER_CG)                                                                           \
    X(bicgstab, SPR_SOLVER_BICGSTAB)                                                               \
    X(gmres, SPR_SOLVER_GMRES)                                                                     \
    X(minres, SPR_SOLVER_MINRES)
