/* Jacobi-preconditioned CG and BiCGSTAB, cut at their inner products. Between the passes come the
 * products q = A p for CG, and q = A z and t = A z for BiCGSTAB. x starts at 0. */
#ifndef SPRI_SOLVE_KRYLOV_PASSES_H
#define SPRI_SOLVE_KRYLOV_PASSES_H

#include "solve/kernels.h"

SPRI_PORTABLE double spri_at(const void *vector, int64_t i, bool single) {
    return single ? ((const float *)vector)[i] : ((const double *)vector)[i];
}

/* Returns the value as stored. */
SPRI_PORTABLE double spri_put(void *vector, int64_t i, bool single, double value) {
    return single ? (((float *)vector)[i] = (float)value) : (((double *)vector)[i] = value);
}

SPRI_PORTABLE void spri_cg_at(spri_pass_kind kind, bool single, const spri_pass *v,
                              const spri_pass_state *state, int64_t i, double *sums) {
    if (kind == SPRI_CG_CURVATURE) {
        sums[0] += spri_at(v->p, i, single) * spri_at(v->q, i, single);
        return;
    }
    const double scale = spri_at(v->inverse_diagonal, i, single);
    double r = spri_at(v->r, i, single);
    if (kind == SPRI_CG_DIRECTION) {
        const double p = spri_at(v->p, i, single);
        spri_put(v->x, i, single, spri_at(v->x, i, single) + state->alpha * p);
        spri_put(v->p, i, single, scale * r + state->beta * p);
        return;
    }
    if (kind == SPRI_CG_START)
        spri_put(v->p, i, single, scale * r);
    else
        r = spri_put(v->r, i, single, r - state->alpha * spri_at(v->q, i, single));
    sums[0] += r * scale * r;
    sums[1] += r * r;
}

SPRI_PORTABLE void spri_bicgstab_at(spri_pass_kind kind, bool single, const spri_pass *v,
                                    const spri_pass_state *state, int64_t i, double *sums) {
    if (kind == SPRI_BICGSTAB_ALPHA) {
        sums[0] += spri_at(v->shadow, i, single) * spri_at(v->q, i, single);
        return;
    }
    double r = spri_at(v->r, i, single);
    if (kind == SPRI_BICGSTAB_OMEGA) {
        const double t = spri_at(v->t, i, single);
        sums[0] += t * r;
        sums[1] += t * t;
    } else if (kind == SPRI_BICGSTAB_FULL_STEP) {
        const double shadow = spri_at(v->shadow, i, single);
        const double x = spri_at(v->x, i, single) + state->omega * spri_at(v->z, i, single);
        r = spri_put(v->r, i, single, r - state->omega * spri_at(v->t, i, single));
        spri_put(v->x, i, single, x);
        sums[0] += shadow * r;
        sums[1] += r * r;
    } else { /* the rest end by preconditioning a vector into z */
        const double scale = spri_at(v->inverse_diagonal, i, single);
        if (kind == SPRI_BICGSTAB_START) {
            spri_put(v->shadow, i, single, spri_put(v->p, i, single, r));
        } else if (kind == SPRI_BICGSTAB_HALF_STEP) {
            const double x = spri_at(v->x, i, single) + state->alpha * spri_at(v->z, i, single);
            r = spri_put(v->r, i, single, r - state->alpha * spri_at(v->q, i, single));
            spri_put(v->x, i, single, x);
        } else {
            r = spri_put(v->p, i, single,
                         r + state->beta * (spri_at(v->p, i, single) -
                                            state->omega * spri_at(v->q, i, single)));
        }
        spri_put(v->z, i, single, scale * r);
        sums[0] += r * r;
        sums[1] += r * r;
    }
}

SPRI_PORTABLE void spri_krylov_at(spri_pass_kind kind, bool single, const spri_pass *v,
                                  const spri_pass_state *state, int64_t i, double *sums) {
    if (kind <= SPRI_CG_DIRECTION)
        spri_cg_at(kind, single, v, state, i, sums);
    else
        spri_bicgstab_at(kind, single, v, state, i, sums);
}

SPRI_PORTABLE bool spri_has_totals(spri_pass_kind kind) {
    return kind != SPRI_CG_DIRECTION && kind != SPRI_BICGSTAB_DIRECTION;
}

/* Once an iteration has an outcome, the passes that were queued behind it do nothing. */
SPRI_PORTABLE bool spri_is_skipped(spri_pass_kind kind, const spri_pass_state *state) {
    return kind != SPRI_SYSTEM_PASS && kind != SPRI_CG_START && kind != SPRI_BICGSTAB_START &&
           state->outcome != SPRI_RUNNING;
}

SPRI_PORTABLE spri_outcome spri_outcome_of_alpha(spri_pass_kind kind, const spri_pass *v,
                                                 const spri_pass_state *state, double denominator) {
    if (state->squared_residual <= state->squared_target)
        return SPRI_CONVERGED;
    if (state->iterations >= v->iteration_limit)
        return SPRI_AT_LIMIT;
    if (kind == SPRI_CG_CURVATURE && denominator <= 0)
        return SPRI_NOT_POSITIVE;
    return isfinite(state->alpha) && state->alpha != 0 ? SPRI_RUNNING : SPRI_BROKE_DOWN;
}

SPRI_PORTABLE void spri_finish_pass(spri_pass_kind kind, const spri_pass *v,
                                    const spri_totals *totals) {
    spri_pass_state *state = v->state;
    const double *sums = totals->sums;
    switch (kind) {
    case SPRI_CG_START:
    case SPRI_BICGSTAB_START:
        state->rho = sums[0];
        state->squared_residual = sums[1];
        state->squared_target = v->reduction * v->reduction * sums[1];
        state->iterations = 0;
        state->outcome = SPRI_RUNNING;
        break;
    case SPRI_CG_CURVATURE:
    case SPRI_BICGSTAB_ALPHA:
        state->alpha = state->rho / sums[0];
        state->outcome = spri_outcome_of_alpha(kind, v, state, sums[0]);
        break;
    case SPRI_BICGSTAB_HALF_STEP:
        state->iterations++;
        state->outcome = sums[1] <= state->squared_target ? SPRI_CONVERGED : SPRI_RUNNING;
        break;
    case SPRI_BICGSTAB_OMEGA:
        state->omega = sums[0] / sums[1];
        state->outcome =
            isfinite(state->omega) && state->omega != 0 ? SPRI_RUNNING : SPRI_BROKE_DOWN;
        break;
    case SPRI_CG_RESIDUAL:
    case SPRI_BICGSTAB_FULL_STEP:
        state->beta =
            sums[0] / state->rho * (kind == SPRI_CG_RESIDUAL ? 1 : state->alpha / state->omega);
        state->rho = sums[0];
        state->squared_residual = sums[1];
        state->iterations += kind == SPRI_CG_RESIDUAL;
        break;
    case SPRI_SYSTEM_PASS: state->totals = *totals; break;
    default: break;
    }
}

#endif
