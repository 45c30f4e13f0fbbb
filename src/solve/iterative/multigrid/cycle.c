/* The V-cycle, as an operator. It is Hermitian positive definite if A is. */
#include "solve/iterative/multigrid/loops/levels.h"
#include "solve/iterative/multigrid/multigrid.h"

/* The products, and the vectors, that a level has. */
typedef struct visit {
    const spri_level *level;
    spr_plan *a;
    const spr_array *r;
    spr_array *x;
} visit;

static spr_status multiply(spr_plan *plan, double alpha, const spr_array *x, double beta,
                           spr_array *y, spr_error *error) {
    return spr_plan_multiply(plan, SPR_PERMUTED_ORDER, alpha, x, beta, y, error);
}

static spr_status relax(visit at, bool is_first, spr_error *error) {
    const spr_array_view weights = spr_array_get_view(at.level->weights);
    void *work = spr_array_data(at.level->work);
    if (!is_first)
        SPRI_TRY(multiply(at.a, 1, at.x, 0, at.level->work, error));
    const spri_relax_args in = {weights.type == SPR_F32,       weights.data,
                                spr_array_get_view(at.r).data, is_first ? NULL : work,
                                spr_array_data(at.x),          work};
    return spri_queue_relax(at.level->space.context, weights.rows, in, error);
}

static spr_status go_down(visit at, spr_error *error) {
    const spri_level *level = at.level;
    if (level->inverse) {
        const spri_inverse_args in = {.a.rows = level->space.rows,
                                      .inverse = spr_array_data(level->inverse),
                                      spri_vector_of(at.r),
                                      spri_vector_of(at.x)};
        return spri_queue_apply_inverse(level->space.context, level->space.rows, in, error);
    }
    SPRI_TRY(relax(at, true, error));
    if (!level->restriction)
        return SPR_OK;
    SPRI_TRY(multiply(at.a, -1, at.x, 1, level->work, error));
    return multiply(level->restriction, 1, level->work, 0, level[1].r, error);
}

static spr_status go_up(visit at, spr_error *error) {
    if (at.level->prolongation)
        SPRI_TRY(multiply(at.level->prolongation, 1, at.level[1].x, 1, at.x, error));
    return at.level->inverse ? SPR_OK : relax(at, false, error);
}

static spr_status apply(spri_operator *base, const spr_array *r, spr_array *x, spr_error *error) {
    const spri_multigrid *self = (const spri_multigrid *)base;
    visit visits[SPRI_MOST_LEVELS];
    for (int i = 0; i < self->count; i++) {
        const spri_level *level = self->levels + i;
        visits[i] = i == 0 ? (visit){level, base->hints.plan, r, x}
                           : (visit){level, level->a, level->r, level->x};
        SPRI_TRY(go_down(visits[i], error));
    }
    for (int i = self->count - 1; i >= 0; i--)
        SPRI_TRY(go_up(visits[i], error));
    return SPR_OK;
}

static void unload(spri_operator *base) {
    spri_multigrid *self = (spri_multigrid *)base;
    for (spri_level *level = self->levels; level < self->levels + self->count; level++) {
        spr_plan_free(level->a);
        spr_plan_free(level->prolongation);
        spr_plan_free(level->restriction);
        level->a = level->prolongation = level->restriction = NULL;
    }
}

static void release(spri_operator *base) {
    spri_multigrid *self = (spri_multigrid *)base;
    unload(base);
    for (spri_level *level = self->levels; level < self->levels + self->count; level++) {
        for (int i = 0; i < 2; i++) {
            spr_matrix_free(level->product_patterns[i]);
            spr_matrix_free(level->sides[i].pattern);
            spri_free_pattern(&level->sides[i].strong);
        }
        spr_matrix_free(level->members);
        spri_free_pattern(&level->aggregates);
        spr_array_free(level->weights);
        spr_array_free(level->inverse);
        spr_array_free(level->r);
        spr_array_free(level->x);
        spr_array_free(level->work);
    }
    spr_ordering_free(self->of_fine_rows);
}

const spri_operator_class spri_multigrid_class = {sizeof(spri_multigrid), spri_load_levels, apply,
                                                  release, unload};
