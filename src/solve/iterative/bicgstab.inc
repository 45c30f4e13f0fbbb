/* Van der Vorst's BiCGSTAB, preconditioned on the right, for any square A:
 *
 *     rho = (shadow, r)      p = r + (rho / last rho) (alpha / omega) (p - omega q)
 *     z = M p      q = A z      alpha = rho / (shadow, q)      x += alpha z      r -= alpha q
 *     z = M r      t = A z      omega = (t, r) / (t, t)        x += omega z      r -= omega t
 *
 * A diagonal M is applied within the loops. The shadow is the first residual. If that is sparse it
 * can become orthogonal to r, so a run that follows a breakdown takes a scattered one. */

typedef struct bicgstab_vectors {
    element *x, *r, *shadow, *p, *q, *t, *z;
    const element *diagonal;
    int attempt;
} bicgstab_vectors;

typedef struct bicgstab_scalars {
    scalar rho, alpha, omega, beta;
} bicgstab_scalars;

METHOD(bicgstab)

SUM(bicgstab, first_residual, 2) {
    const element r = v->r[i];
    const element shadow =
        v->attempt > 0 ? (element)scalar_of(spri_complex_of(spri_scattered(i, v->attempt), 0)) : r;
    v->shadow[i] = shadow;
    v->x[i] = v->p[i] = v->q[i] = (element)0;
    sums[0] += squared(r);
    sums[1] += dot(shadow, r);
}
THEN(bicgstab, first_residual) {
    begin(real_part(sums[0]), it);
    s->rho = sums[1];
}

FOR_EACH(bicgstab, direction) {
    const scalar r = v->r[i], q = v->q[i];
    const element p = (element)(r + s->beta * ((scalar)v->p[i] - s->omega * q));
    if (v->diagonal)
        v->z[i] = v->diagonal[i] * p;
    v->p[i] = p;
}

SUM(bicgstab, alpha, 1) {
    sums[0] += dot(v->shadow[i], v->q[i]);
}
THEN(bicgstab, alpha) {
    s->alpha = s->rho / sums[0];
    stop_if(!is_usable(s->alpha), SPRI_BROKE_DOWN, it);
}

SUM(bicgstab, half_step, 1) {
    const element x = (element)((scalar)v->x[i] + s->alpha * (scalar)v->z[i]);
    const element r = (element)((scalar)v->r[i] - s->alpha * (scalar)v->q[i]);
    if (v->diagonal)
        v->z[i] = v->diagonal[i] * r;
    v->x[i] = x;
    v->r[i] = r;
    sums[0] += squared(r);
}
THEN(bicgstab, half_step) {
    it->squared_residual = real_part(sums[0]);
    if (is_small_enough(it->squared_residual, it))
        end_iteration(it->squared_residual, it);
}

SUM(bicgstab, omega, 2) {
    sums[0] += dot(v->t[i], v->r[i]);
    sums[1] += squared(v->t[i]);
}
THEN(bicgstab, omega) {
    s->omega = sums[0] / real_part(sums[1]);
    stop_if(!is_usable(s->omega), SPRI_BROKE_DOWN, it);
}

SUM(bicgstab, full_step, 2) {
    const element x = (element)((scalar)v->x[i] + s->omega * (scalar)v->z[i]);
    const element r = (element)((scalar)v->r[i] - s->omega * (scalar)v->t[i]);
    sums[0] += squared(r);
    sums[1] += dot(v->shadow[i], r);
    v->x[i] = x;
    v->r[i] = r;
}
THEN(bicgstab, full_step) {
    const double hopeless = 1e16; /* rounding at such a peak is as large as the first residual */
    end_iteration(real_part(sums[0]), it);
    stop_if(it->squared_residual > hopeless * hopeless * it->squared_start, SPRI_BROKE_DOWN, it);
    s->beta = (sums[1] / s->rho) * (s->alpha / s->omega);
    s->rho = sums[1];
}

#ifndef __CUDACC__
static bicgstab_vectors bicgstab_vectors_of(const spri_krylov *k) {
    return (bicgstab_vectors){vector(k, 0), vector(k, 1),   vector(k, 2),
                              vector(k, 3), vector(k, 4),   vector(k, 5),
                              vector(k, 6), k->m->diagonal, k->effort->breakdowns};
}

static spr_status bicgstab_start(const spri_krylov *k, spr_error *error) {
    const bicgstab_vectors v = bicgstab_vectors_of(k);
    return QUEUE(bicgstab, first_residual);
}

static spr_status bicgstab_iterate(const spri_krylov *k, int64_t iteration SPRI_UNUSED,
                                   spr_error *error) {
    const bicgstab_vectors v = bicgstab_vectors_of(k);
    SPRI_TRY(QUEUE(bicgstab, direction));
    if (!v.diagonal)
        SPRI_TRY(APPLY(k->m, v.p, v.z));
    SPRI_TRY(APPLY(k->a, v.z, v.q));
    SPRI_TRY(QUEUE(bicgstab, alpha));
    SPRI_TRY(QUEUE(bicgstab, half_step));
    if (!v.diagonal)
        SPRI_TRY(APPLY(k->m, v.r, v.z));
    SPRI_TRY(APPLY(k->a, v.z, v.t));
    SPRI_TRY(QUEUE(bicgstab, omega));
    return QUEUE(bicgstab, full_step);
}

static const spri_krylov_method bicgstab_method = {
    .vectors = 7, .start = bicgstab_start, .iterate = bicgstab_iterate};
#endif
