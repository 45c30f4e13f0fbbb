/* Preconditioned conjugate gradients, for Hermitian positive definite A and M:
 *
 *     z = M r      rho = (r, z)      p = z + (rho / last rho) p
 *     q = A p      alpha = rho / (p, q)      x += alpha p      r -= alpha q
 *
 * x takes its step in the next iteration, when p is being read anyway. A diagonal M is applied
 * within the loops, and z is then never stored. Otherwise z and q take turns in one vector,
 * which leaves more of the others in the cache.
 *
 * A run that resumes the last one keeps p, and only replaces r. */

typedef struct cg_vectors {
    element *x, *r, *p, *q, *z;
    const element *diagonal;
    double resumed_scale;
} cg_vectors;

typedef struct cg_scalars {
    double rho, last_rho, alpha, beta;
} cg_scalars;

METHOD(cg)

TYPED void cg_take_rho(double rho, cg_scalars *s, spri_iteration *it) {
    stop_if(!isfinite(rho), SPRI_BROKE_DOWN, it);
    stop_if(rho <= 0, SPRI_PRECONDITIONER_NOT_POSITIVE, it);
    s->beta = s->last_rho > 0 ? rho / s->last_rho : 0;
    s->rho = rho;
}

TYPED void cg_sum_residual(const cg_vectors *v, int64_t i, scalar r, scalar *sums) {
    sums[0] += squared(r);
    if (v->diagonal)
        sums[1] += squared(r) * real_part(v->diagonal[i]);
}

SUM(cg, first_residual, 2) {
    cg_sum_residual(v, i, v->r[i], sums);
    v->x[i] = (element)0;
    if (v->resumed_scale == 0)
        v->p[i] = (element)0;
}
THEN(cg, first_residual) {
    begin(real_part(sums[0]), it);
    s->last_rho *= v->resumed_scale;
    s->alpha = 0;
    if (v->diagonal)
        cg_take_rho(real_part(sums[1]), s, it);
}

SUM(cg, rho, 1) {
    sums[0] += dot(v->r[i], v->z[i]);
}
THEN(cg, rho) {
    cg_take_rho(real_part(sums[0]), s, it);
}

FOR_EACH(cg, direction) {
    const scalar x = v->x[i], p = v->p[i];
    const scalar z = v->diagonal ? real_part(v->diagonal[i]) * (scalar)v->r[i] : (scalar)v->z[i];
    v->x[i] = (element)(x + s->alpha * p);
    v->p[i] = (element)(z + s->beta * p);
}

SUM(cg, alpha, 1) {
    sums[0] += dot(v->p[i], v->q[i]);
}
THEN(cg, alpha) {
    const double curvature = real_part(sums[0]);
    stop_if(curvature <= 0, SPRI_MATRIX_NOT_POSITIVE, it);
    stop_if(!is_usable(s->rho / curvature), SPRI_BROKE_DOWN, it);
    s->alpha = it->outcome == SPRI_RUNNING ? s->rho / curvature : 0;
    s->last_rho = s->rho;
}

SUM(cg, residual, 2) {
    const element r = (element)((scalar)v->r[i] - s->alpha * (scalar)v->q[i]);
    cg_sum_residual(v, i, r, sums);
    v->r[i] = r;
}
THEN(cg, residual) {
    end_iteration(real_part(sums[0]), it);
    if (v->diagonal)
        cg_take_rho(real_part(sums[1]), s, it);
}

FOR_EACH(cg, last_step) {
    v->x[i] = (element)((scalar)v->x[i] + s->alpha * (scalar)v->p[i]);
}

#ifndef __CUDACC__
static cg_vectors cg_vectors_of(const spri_krylov *k) {
    return (cg_vectors){vector(k, 0),
                        vector(k, 1),
                        vector(k, 2),
                        vector(k, 3),
                        vector(k, 3),
                        k->m->diagonal,
                        k->effort->resumed_scale};
}

static spr_status cg_start(const spri_krylov *k, spr_error *error) {
    const cg_vectors v = cg_vectors_of(k);
    return QUEUE(cg, first_residual);
}

static spr_status cg_iterate(const spri_krylov *k, int64_t iteration SPRI_UNUSED,
                             spr_error *error) {
    const cg_vectors v = cg_vectors_of(k);
    if (!v.diagonal) {
        SPRI_TRY(APPLY(k->m, v.r, v.z));
        SPRI_TRY(QUEUE(cg, rho));
    }
    SPRI_TRY(QUEUE(cg, direction));
    SPRI_TRY(APPLY(k->a, v.p, v.q));
    SPRI_TRY(QUEUE(cg, alpha));
    return QUEUE(cg, residual);
}

static spr_status cg_finish(const spri_krylov *k, spr_error *error) {
    const cg_vectors v = cg_vectors_of(k);
    return QUEUE_ALWAYS(cg, last_step);
}

static const spri_krylov_method cg_method = {
    .vectors = 4, .start = cg_start, .iterate = cg_iterate, .finish = cg_finish};
#endif
