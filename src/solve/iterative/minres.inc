/* Paige and Saunders's MINRES, for Hermitian A and Hermitian positive definite M. Lanczos's process
 * gives a tridiagonal matrix, of diagonal delta and off-diagonal gamma:
 *
 *     z = M u      gamma = sqrt((u, z))      q = A z      delta = (z, q) / gamma^2
 *     next u = (q - delta u) / gamma - (gamma / last gamma) last u
 *
 * Givens rotations (c, s) reduce its newest column to (far, near, pivot), and then
 *
 *     next w = (z / gamma - near w - far last w) / pivot      x += c eta next w      eta = -s eta
 *
 * |eta| is the residual's norm in M's inner product. The tolerance is for the 2-norm, so r follows
 * by its own recurrence. u and z are stored without being normalised. */

/* Each `other` holds the last one until the next is written over it. */
typedef struct minres_vectors {
    element *x, *r, *q, *u, *other_u, *z, *other_z, *w, *other_w;
} minres_vectors;

typedef struct minres_scalars {
    double gamma, delta, eta;
    double last_gamma;
    double c, s, last_c, last_s;
    double far, near, pivot;
} minres_scalars;

METHOD(minres)

TYPED double minres_gamma(double squared_gamma, spri_iteration *it) {
    stop_if(!isfinite(squared_gamma), SPRI_BROKE_DOWN, it);
    stop_if(squared_gamma < 0, SPRI_PRECONDITIONER_NOT_POSITIVE, it);
    return sqrt(squared_gamma);
}

SUM(minres, first_residual, 2) {
    const element r = v->r[i];
    sums[0] += squared(r);
    sums[1] += dot(r, v->z[i]);
    v->u[i] = r;
    v->x[i] = v->other_u[i] = v->w[i] = v->other_w[i] = (element)0;
}
THEN(minres, first_residual) {
    begin(real_part(sums[0]), it);
    s->eta = s->last_gamma = s->gamma = minres_gamma(real_part(sums[1]), it);
    stop_if(s->gamma == 0, SPRI_PRECONDITIONER_NOT_POSITIVE, it);
    s->c = s->last_c = 1;
}

SUM(minres, delta, 1) {
    sums[0] += dot(v->z[i], v->q[i]);
}
THEN(minres, delta) {
    s->delta = real_part(sums[0]) / (s->gamma * s->gamma);
}

FOR_EACH(minres, lanczos) {
    const scalar q = v->q[i], u = v->u[i], last_u = v->other_u[i];
    v->other_u[i] =
        (element)((1 / s->gamma) * (q - s->delta * u) - (s->gamma / s->last_gamma) * last_u);
}

SUM(minres, rotation, 1) {
    sums[0] += dot(v->other_u[i], v->other_z[i]);
}
THEN(minres, rotation) {
    const double next_gamma = minres_gamma(real_part(sums[0]), it);
    const double diagonal = s->c * s->delta - s->last_c * s->s * s->gamma;
    s->far = s->last_s * s->gamma;
    s->near = s->s * s->delta + s->last_c * s->c * s->gamma;
    s->pivot = hypot(diagonal, next_gamma);
    stop_if(!is_usable(s->pivot), SPRI_BROKE_DOWN, it);
    s->last_c = s->c;
    s->last_s = s->s;
    s->c = diagonal / s->pivot;
    s->s = next_gamma / s->pivot;
    s->last_gamma = s->gamma;
    s->gamma = next_gamma;
}

SUM(minres, step, 1) {
    const scalar z = v->z[i], w = v->w[i], last_w = v->other_w[i], next_u = v->other_u[i];
    const scalar x = v->x[i], last_r = v->r[i];
    const scalar next_w =
        (1 / s->pivot) * ((1 / s->last_gamma) * z - s->near * w - s->far * last_w);
    const scalar r = (s->s * s->s) * last_r - (s->c * s->eta / s->pivot) * next_u;
    v->other_w[i] = (element)next_w;
    v->x[i] = (element)(x + (s->c * s->eta) * next_w);
    v->r[i] = (element)r;
    sums[0] += squared(r);
}
THEN(minres, step) {
    s->eta *= -s->s;
    end_iteration(real_part(sums[0]), it);
    stop_if(s->gamma == 0, SPRI_STALLED, it);
}

#ifndef __CUDACC__
/* The pairs change places in every iteration. */
static minres_vectors minres_vectors_of(const spri_krylov *k, int64_t iteration) {
    const int odd = (int)(iteration % 2);
    return (minres_vectors){vector(k, 0),       vector(k, 1),       vector(k, 2),
                            vector(k, 3 + odd), vector(k, 4 - odd), vector(k, 5 + odd),
                            vector(k, 6 - odd), vector(k, 7 + odd), vector(k, 8 - odd)};
}

static spr_status minres_start(const spri_krylov *k, spr_error *error) {
    const minres_vectors v = minres_vectors_of(k, 0);
    SPRI_TRY(APPLY(k->m, v.r, v.z));
    return QUEUE(minres, first_residual);
}

static spr_status minres_iterate(const spri_krylov *k, int64_t iteration, spr_error *error) {
    const minres_vectors v = minres_vectors_of(k, iteration);
    SPRI_TRY(APPLY(k->a, v.z, v.q));
    SPRI_TRY(QUEUE(minres, delta));
    SPRI_TRY(QUEUE(minres, lanczos));
    SPRI_TRY(APPLY(k->m, v.other_u, v.other_z));
    SPRI_TRY(QUEUE(minres, rotation));
    return QUEUE(minres, step);
}

static const spri_krylov_method minres_method = {
    .vectors = 9, .start = minres_start, .iterate = minres_iterate};
#endif
