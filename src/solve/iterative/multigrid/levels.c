/* Making a multigrid's levels, from the finest down. The first load finds the aggregates and the
 * patterns, and later ones only fill them. */
#include "solve/iterative/multigrid/loops/levels.h"
#include "solve/iterative/multigrid/multigrid.h"

/* Up to this size, inverting a matrix is quicker than making another level. */
enum { DENSE_ROWS = 120 };

/* Ties that leave over this share of the rows are too few for multigrid. */
static const double LEAST_COARSENING = 0.75;

/* A mesh's prolongation has up to half of A's entries, for each vector of a node's rows. A fuller
 * one shows an expander, whose coarse matrices would be dense, and which converges well without
 * them. */
static const double FULLEST_PROLONGATION = 0.7;

/* Of the smoother. From 2 on it could diverge. */
static const double DAMPING = 1.6;

/* Of the finest matrix's size: what rounding may leave of a vector in its null space. */
static const double NEGLIGIBLE_DOUBLE = 1e-13, NEGLIGIBLE_SINGLE = 5e-7;

/* A level's matrix and vectors while it is being made. The second of each is for the restriction.
 */
typedef struct draft {
    spr_matrix *a[2];
    spr_array *near_null[2];
    spr_matrix *prolongations[2];
    spr_matrix *restriction;
    spr_matrix *product;
    spr_matrix *coarse;
} draft;

static double negligible(const spri_multigrid *self) {
    return self->largest_row *
           (spri_is_single(self->base.space.type) ? NEGLIGIBLE_SINGLE : NEGLIGIBLE_DOUBLE);
}

/* The aggregates' bases are orthonormal, so a level's small eigenvalues are about those of A. */
static void note_gain(spri_multigrid *self, double gain) {
    self->base.condition = fmax(self->base.condition, self->largest_row * gain);
}

static spr_status weigh(spri_multigrid *self, spri_level *level, const spr_matrix *a,
                        spr_error *error) {
    const spri_space *space = &level->space;
    if (!level->weights) {
        SPRI_TRY(spri_create_vector(space->context, spri_real_type(space->type),
                                    space->rows * (spri_is_complex(space->type) ? 2 : 1),
                                    &level->weights, error));
        SPRI_TRY(spri_create_vector(space->context, space->type, space->rows, &level->work, error));
    }
    const spri_weights_args in = {spr_matrix_get_view(a),
                                  spri_map_in(space->ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                                  self->base.is_definite,
                                  DAMPING,
                                  self->largest_row,
                                  negligible(self),
                                  spri_vector_of(level->weights),
                                  spri_vector_of(level->work)};
    spri_totals totals;
    SPRI_TRY(spri_queue_find_scales(space->context, space->rows, in, error));
    SPRI_TRY(spri_weigh_rows(space->context, space->rows, in, &totals, error));
    if (level == self->levels)
        self->largest_row = totals.maxima[SPRI_LARGEST_ROW];
    note_gain(self, totals.maxima[SPRI_LARGEST_GAIN]);
    return SPR_OK;
}

static spr_status invert(spri_multigrid *self, spri_level *level, const spr_matrix *a,
                         spr_error *error) {
    const spri_space *space = &level->space;
    const int64_t cells = space->rows * space->rows;
    if (!level->inverse)
        SPRI_TRY(
            spri_create_vector(space->context, SPR_COMPLEX_F64, 2 * cells, &level->inverse, error));
    spr_complex *halves =
        spr_array_data(level->inverse); /* which take turns, and end in the first */
    spri_inverse_args in = {
        spr_matrix_get_view(a), spri_map_in(space->ordering, SPR_ROWS, SPR_NEW_OF_OLD),
        self->largest_row, negligible(self), .inverse = halves + space->rows % 2 * cells};
    SPRI_TRY(spri_queue_spread_densely(space->context, cells, in, error));
    for (; in.pivot < space->rows; in.pivot++) {
        in.before = in.inverse;
        in.inverse = in.before == halves ? halves + cells : halves;
        SPRI_TRY(spri_queue_eliminate(space->context, cells, in, error));
    }
    spri_totals totals;
    SPRI_TRY(spri_measure_inverse(space->context, space->rows, in, &totals, error));
    note_gain(self, totals.maxima[0]);
    return SPR_OK;
}

/* Adds a coarser level, if there are aggregates for one. */
static spr_status add_level(spri_multigrid *self, spri_level *level, const draft *made,
                            spr_error *error) {
    spr_array *ties = NULL;
    spr_status status = spri_find_ties(level, made->a[0], made->near_null[0],
                                       &level->sides[0].strong, &ties, error);
    if (status == SPR_OK)
        status = spri_find_aggregates(level, ties, error);
    spr_array_free(ties);
    SPRI_TRY(status);
    const int64_t rows = level->aggregates.view.cols * self->vectors;
    if (rows == 0 || (double)rows > LEAST_COARSENING * (double)level->space.rows)
        return SPR_OK;
    spri_level *coarser = &self->levels[self->count++];
    *coarser = (spri_level){{level->space.context, level->space.type, .rows = rows},
                            .node_rows = self->vectors};
    SPRI_TRY(spri_create_vector(level->space.context, level->space.type, rows, &coarser->r, error));
    return spri_create_vector(level->space.context, level->space.type, rows, &coarser->x, error);
}

static void drop_coarsest(spri_multigrid *self) {
    spri_level *coarsest = &self->levels[--self->count];
    spr_array_free(coarsest->r);
    spr_array_free(coarsest->x);
}

static spr_status make_side(const spri_multigrid *self, spri_level *level, int side, draft *made,
                            spr_error *error) {
    spri_side *own = &level->sides[side];
    if (side > 0)
        SPRI_TRY(spri_transposed(made->a[0], &made->a[side], error));
    if (!own->strong.offsets) {
        spr_array *ties = NULL;
        const spr_status status =
            spri_find_ties(level, made->a[side], made->near_null[side], &own->strong, &ties, error);
        spr_array_free(ties);
        SPRI_TRY(status);
    }
    return spri_make_prolongation(level, own, made->a[side], self->base.is_definite,
                                  &made->near_null[side], &made->prolongations[side], error);
}

/* A solve takes some tens of products, which repay only a large plan's set-up on a GPU. */
static spr_status load_plan(spri_space space, const spr_matrix *matrix, spr_operation operation,
                            bool rounds, spr_plan **plan, spr_error *error) {
    enum { CALLS = 100, FEWEST_TUNED_GPU_ENTRIES = 1 << 17 };
    space.calls =
        spri_is_host(space.context) || spr_matrix_get_view(matrix).nnz >= FEWEST_TUNED_GPU_ENTRIES
            ? CALLS
            : 1;
    return spri_load_plan(&space, matrix, operation,
                          rounds && space.type == SPR_F64 ? SPR_F32 : SPR_TYPE_AUTO, plan, error);
}

/* The ordering of the finest level's prolongation. */
static spr_status order_fine_rows(spri_multigrid *self, spr_error *error) {
    spr_ordering_view view = spr_ordering_get_view(self->base.space.ordering, SPR_OLD_OF_NEW);
    view.cols = self->levels[1].space.rows;
    view.col_map = NULL;
    return spr_ordering_import(self->base.space.context, view, &self->of_fine_rows, error);
}

static void drop(spr_matrix **matrix) {
    spr_matrix_free(*matrix);
    *matrix = NULL;
}

/* Leaves the coarser matrix in `made->coarse`, unless it gives that level up. Each temporary goes
 * as soon as it can. */
static spr_status coarsen(spri_multigrid *self, spri_level *level, draft *made, spr_error *error) {
    const int last = self->base.is_definite ? 0 : 1;
    for (int side = 0; side <= last; side++)
        SPRI_TRY(make_side(self, level, side, made, error));
    drop(&made->a[1]);
    if ((double)spr_matrix_get_view(made->prolongations[0]).nnz * level->node_rows >
        FULLEST_PROLONGATION * (double)spr_matrix_get_view(made->a[0]).nnz * self->vectors) {
        drop_coarsest(self);
        return SPR_OK;
    }
    SPRI_TRY(spri_multiply_on(&level->product_patterns[0], made->a[0], made->prolongations[0],
                              &made->product, error));
    SPRI_TRY(spri_transposed(made->prolongations[last], &made->restriction, error));
    SPRI_TRY(spri_multiply_on(&level->product_patterns[1], made->restriction, made->product,
                              &made->coarse, error));
    drop(&made->product);
    spri_space space = level->space;
    if (space.ordering && !self->of_fine_rows)
        SPRI_TRY(order_fine_rows(self, error));
    space.ordering = space.ordering ? self->of_fine_rows : NULL;
    SPRI_TRY(space.ordering ? load_plan(space, made->prolongations[last], SPR_TRANSPOSE, true,
                                        &level->restriction, error)
                            : load_plan(space, made->restriction, SPR_NO_TRANSPOSE, true,
                                        &level->restriction, error));
    drop(&made->restriction);
    drop(&made->prolongations[1]);
    SPRI_TRY(load_plan(space, made->prolongations[0], SPR_NO_TRANSPOSE, true, &level->prolongation,
                       error));
    drop(&made->prolongations[0]);
    return SPR_OK;
}

static spr_status descend(spri_multigrid *self, draft *made, spr_error *error) {
    const spri_hints *hints = &self->base.hints;
    const bool is_first = self->count == 0;
    if (is_first)
        self->levels[self->count++] = (spri_level){self->base.space, .node_rows = hints->node_rows};
    self->largest_row = self->base.condition = 0;
    SPRI_TRY(spri_start_near_null(self, hints->col_shifts, &made->near_null[0], error));
    if (!self->base.is_definite)
        SPRI_TRY(spri_start_near_null(self, hints->row_shifts, &made->near_null[1], error));
    for (spri_level *level = self->levels;; level++) {
        SPRI_TRY(weigh(self, level, made->a[0], error));
        if (level->space.rows <= DENSE_ROWS)
            return invert(self, level, made->a[0], error);
        if (level > self->levels)
            SPRI_TRY(
                load_plan(level->space, made->a[0], SPR_NO_TRANSPOSE, false, &level->a, error));
        if (is_first && self->count < SPRI_MOST_LEVELS)
            SPRI_TRY(add_level(self, level, made, error));
        if (level + 1 < self->levels + self->count)
            SPRI_TRY(coarsen(self, level, made, error));
        if (!made->coarse)
            return SPR_OK;
        spr_matrix_free(made->a[0]);
        made->a[0] = made->coarse;
        made->coarse = NULL;
    }
}

spr_status spri_load_levels(spri_operator *base, const spr_matrix *a, spr_error *error) {
    if (base->space.rows >= INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "amg takes under 2^31 - 1 rows, not %" PRId64,
                         base->space.rows);
    draft made = {0};
    spr_status status = spr_matrix_cast(a, base->space.type, SPR_WIDTHS_AUTO, &made.a[0], error);
    if (status == SPR_OK)
        status = descend((spri_multigrid *)base, &made, error);
    for (int side = 0; side < 2; side++) {
        spr_matrix_free(made.a[side]);
        spr_array_free(made.near_null[side]);
        spr_matrix_free(made.prolongations[side]);
    }
    spr_matrix_free(made.restriction);
    spr_matrix_free(made.product);
    spr_matrix_free(made.coarse);
    return status;
}
