/* Saad and Schultz's restarted GMRES, preconditioned on the right, for any square A. A cycle starts
 * from w = b - A x, and its iteration j is a step of Arnoldi's process:
 *
 *     V(:,j) = w / |w|      w = A M V(:,j)      H(0:j,j) = V^H w      w -= V H(0:j,j)
 *
 * Givens rotations keep H triangular, and turn g = |first w| e_0 along, so that the residual's norm
 * is |g(j+1)|. The cycle ends with x += M V inverse(H) g.
 *
 * Gram-Schmidt is the classical kind, whose inner products need not wait for each other. Done
 * twice, it keeps the basis orthogonal to rounding. */

/* The basis vectors that one loop takes inner products with. */
enum { GMRES_GROUP = SPRI_SUMS * sizeof(double) / sizeof(scalar) };

typedef struct gmres_vectors {
    element *x, *b, *w, *u, *z; /* u is what M is applied to, giving z */
    element *basis;
    int64_t rows;
    scalar *hessenberg; /* by column, each of restart + 1 */
    scalar *cosines, *sines, *g;
    scalar *coefficients; /* of the basis, in the next combination of it */
    int restart;
    int j;
    int first;      /* of the group */
    bool is_repeat; /* of Gram-Schmidt; or, of the residual, for a later cycle */
} gmres_vectors;

typedef struct gmres_scalars {
    double norm;          /* of w */
    double squared_cycle; /* the residual's norm when this cycle began */
    int columns;          /* of H, that are ready */
    int solved;           /* the coefficients that the cycle's end has found */
} gmres_scalars;

METHOD(gmres)

TYPED scalar *gmres_column(const gmres_vectors *v, int j) {
    return v->hessenberg + (int64_t)j * (v->restart + 1);
}

TYPED scalar gmres_combination(const gmres_vectors *v, int count, int64_t i) {
    scalar sum = 0;
    for (int l = 0; l < count; l++)
        sum += v->coefficients[l] * (scalar)v->basis[l * v->rows + i];
    return sum;
}

/* For a later cycle, w holds A x. */
SUM(gmres, residual, 1) {
    const element w = v->is_repeat ? v->b[i] - v->w[i] : v->b[i];
    if (!v->is_repeat)
        v->x[i] = (element)0;
    v->w[i] = w;
    sums[0] += squared(w);
}
THEN(gmres, residual) {
    const double least_gain = 1e-5; /* a cycle that gains less would only repeat itself */
    const double squared_norm = real_part(sums[0]);
    if (!v->is_repeat)
        begin(squared_norm, it);
    it->squared_residual = squared_norm;
    stop_if(is_small_enough(squared_norm, it), SPRI_CONVERGED, it);
    stop_if(v->is_repeat && !(squared_norm < (1 - least_gain) * s->squared_cycle), SPRI_STALLED,
            it);
    s->squared_cycle = squared_norm;
    v->g[0] = s->norm = sqrt(squared_norm);
}

FOR_EACH(gmres, extend) {
    v->u[i] = v->basis[v->j * v->rows + i] = (element)((1 / s->norm) * (scalar)v->w[i]);
}

SUM(gmres, project, GMRES_GROUP) {
    const scalar w = v->w[i];
    for (int l = 0; l < GMRES_GROUP; l++)
        if (v->first + l <= v->j)
            sums[l] += dot(v->basis[(v->first + l) * v->rows + i], w);
}
THEN(gmres, project) {
    scalar *h = gmres_column(v, v->j);
    for (int l = 0; l < GMRES_GROUP; l++) {
        const int row = v->first + l;
        if (row > v->j)
            continue;
        v->coefficients[row] = sums[l];
        h[row] = v->is_repeat ? h[row] + sums[l] : sums[l];
    }
}

/* Takes the column that Gram-Schmidt has finished into the triangle. */
TYPED void gmres_rotate(const gmres_vectors *v, gmres_scalars *s, spri_iteration *it) {
    const double dependent = 1e-14; /* the share of a column that is no more than rounding */
    const int j = v->j;
    scalar *h = gmres_column(v, j);
    scalar lower = h[0];
    double above = 0;
    for (int l = 0; l < j; l++) {
        const scalar c = v->cosines[l], sine = v->sines[l], next = h[l + 1];
        const scalar upper = conjugate(c) * lower + sine * next;
        lower = c * next - sine * lower;
        h[l] = upper;
        above += squared(upper);
    }
    const double pivot = sqrt(squared(lower) + s->norm * s->norm);
    stop_if(!isfinite(pivot), SPRI_BROKE_DOWN, it);
    stop_if(pivot <= dependent * sqrt(above), SPRI_STALLED, it);
    if (it->outcome != SPRI_RUNNING)
        return;
    const scalar c = lower / pivot, g = v->g[j];
    h[j] = pivot;
    v->cosines[j] = c;
    v->sines[j] = s->norm / pivot;
    v->g[j] = conjugate(c) * g;
    v->g[j + 1] = -(s->norm / pivot) * g;
    s->columns = j + 1;
    end_iteration(squared(v->g[j + 1]), it);
}

SUM(gmres, subtract, 1) {
    const element w = (element)((scalar)v->w[i] - gmres_combination(v, v->j + 1, i));
    v->w[i] = w;
    sums[0] += squared(w);
}
THEN(gmres, subtract) {
    s->norm = sqrt(real_part(sums[0]));
    if (v->is_repeat)
        gmres_rotate(v, s, it);
}

/* A loop over no indices, for its THEN alone. A second one finds nothing left to solve. */
SUM(gmres, substitute, 1) {}
THEN(gmres, substitute) {
    for (int j = s->columns - 1; j >= 0; j--) {
        scalar rest = v->g[j];
        for (int l = j + 1; l < s->columns; l++)
            rest -= gmres_column(v, l)[j] * v->coefficients[l];
        v->coefficients[j] = rest / real_part(gmres_column(v, j)[j]);
    }
    s->solved = s->columns;
    s->columns = 0;
}

FOR_EACH(gmres, combine) {
    v->u[i] = (element)gmres_combination(v, s->solved, i);
}

FOR_EACH(gmres, step) {
    v->x[i] += v->z[i];
}

#ifndef __CUDACC__
static gmres_vectors gmres_vectors_of(const spri_krylov *k) {
    gmres_vectors v = {vector(k, 0),
                       vector(k, 1),
                       vector(k, 2),
                       vector(k, 3),
                       vector(k, 4),
                       .basis = spr_array_data(k->basis),
                       .rows = k->a->space.rows,
                       .hessenberg = spr_array_data(k->small_matrix),
                       .restart = k->restart};
    v.cosines = gmres_column(&v, k->restart);
    v.sines = gmres_column(&v, k->restart + 1);
    v.g = gmres_column(&v, k->restart + 2);
    v.coefficients = gmres_column(&v, k->restart + 3);
    return v;
}

static spr_status gmres_start(const spri_krylov *k, spr_error *error) {
    const gmres_vectors v = gmres_vectors_of(k);
    return QUEUE(gmres, residual);
}

static spr_status gmres_end_cycle(const spri_krylov *k, spr_error *error) {
    const gmres_vectors v = gmres_vectors_of(k);
    SPRI_TRY(QUEUE_OVER(0, true, gmres, substitute));
    SPRI_TRY(QUEUE_ALWAYS(gmres, combine));
    SPRI_TRY(APPLY(k->m, v.u, v.z));
    return QUEUE_ALWAYS(gmres, step);
}

static spr_status gmres_restart(const spri_krylov *k, spr_error *error) {
    gmres_vectors v = gmres_vectors_of(k);
    v.is_repeat = true;
    SPRI_TRY(gmres_end_cycle(k, error));
    SPRI_TRY(APPLY(k->a, v.x, v.w));
    return QUEUE(gmres, residual);
}

static spr_status gmres_iterate(const spri_krylov *k, int64_t iteration, spr_error *error) {
    gmres_vectors v = gmres_vectors_of(k);
    v.j = (int)(iteration % k->restart);
    if (v.j == 0 && iteration > 0)
        SPRI_TRY(gmres_restart(k, error));
    SPRI_TRY(QUEUE(gmres, extend));
    SPRI_TRY(APPLY(k->m, v.u, v.z));
    SPRI_TRY(APPLY(k->a, v.z, v.w));
    for (int round = 0; round < 2; round++) {
        v.is_repeat = round > 0;
        for (v.first = 0; v.first <= v.j; v.first += GMRES_GROUP)
            SPRI_TRY(QUEUE(gmres, project));
        SPRI_TRY(QUEUE(gmres, subtract));
    }
    return SPR_OK;
}

static const spri_krylov_method gmres_method = {.vectors = 5,
                                                .has_basis = true,
                                                .start = gmres_start,
                                                .iterate = gmres_iterate,
                                                .finish = gmres_end_cycle};
#endif
