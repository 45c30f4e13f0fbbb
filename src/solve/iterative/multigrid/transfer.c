/* The prolongation from a level's aggregates to its rows. */
#include "solve/iterative/multigrid/loops/transfer.h"
#include "solve/iterative/multigrid/multigrid.h"

/* Of the step that smooths the prolongation. A block's sum of magnitudes overstates its
 * eigenvalues, and under convection a longer step would cost the coarse matrices their upwinding.
 */
static const double DAMPING = 4.0 / 3, BLOCK_DAMPING = 1.9, UNSYMMETRIC_DAMPING = 1;

static spr_status create_vectors(spr_context *context, int64_t rows, int count, spr_array **vectors,
                                 spr_error *error) {
    return spr_array_create(context, (spr_array_view){SPR_F64, SPR_ROW_MAJOR, rows, .cols = count},
                            vectors, error);
}

spr_status spri_start_near_null(spri_multigrid *self, const int32_t *shifts, spr_array **vectors,
                                spr_error *error) {
    const spri_hints *hints = &self->base.hints;
    const spri_space *space = &self->base.space;
    const spr_array_view given = spr_array_get_view(hints->near_null),
                         places = spr_array_get_view(hints->coordinates);
    const int size = hints->node_rows;
    const bool rotates = places.cols == size && (size == 2 || size == 3);
    self->vectors = given.data ? (int)given.cols : rotates ? size * (size + 1) / 2 : size;
    SPRI_TRY(create_vectors(space->context, space->rows, self->vectors, vectors, error));
    return spri_queue_list_near_null(space->context, space->rows,
                                     (spri_near_null_args){self->vectors, size, given.data,
                                                           places.data, shifts,
                                                           spr_array_data(*vectors)},
                                     error);
}

spr_status spri_multiply_on(spr_matrix **pattern, const spr_matrix *a, const spr_matrix *b,
                            spr_matrix **product, spr_error *error) {
    if (*pattern)
        return spr_matmul_refill(a, b, *pattern, NULL, product, error);
    SPRI_TRY(spr_matmul(a, b, NULL, product, error));
    return spr_matrix_cast(*product, SPR_PATTERN, SPR_WIDTHS_AUTO, pattern, error);
}

/* What one prolongation is made from. */
typedef struct factors {
    spr_array *coarse_vectors;
    spr_array *offsets, *cols, *values; /* of T */
    spr_array *smoothing_values;
    spr_matrix *tentative, *smoothing;
} factors;

static spr_status make_tentative(const spri_level *level, const spr_array *near_null, factors *made,
                                 spr_error *error) {
    spr_context *context = level->space.context;
    const spr_array_view fine = spr_array_get_view(near_null);
    const spr_matrix_view aggregates = level->aggregates.view;
    spr_matrix_view view = {SPR_CSR,
                            SPR_32_32,
                            spri_real_type(level->space.type),
                            fine.rows,
                            aggregates.cols * fine.cols,
                            .nnz = aggregates.nnz * level->node_rows * fine.cols};
    view.widths = view.nnz > INT32_MAX ? SPR_64_32 : SPR_32_32;
    SPRI_TRY(create_vectors(context, view.cols, (int)fine.cols, &made->coarse_vectors, error));
    SPRI_TRY(spri_create_vector(context, view.nnz > INT32_MAX ? SPR_I64 : SPR_I32, view.rows + 1,
                                &made->offsets, error));
    SPRI_TRY(spri_create_vector(context, SPR_I32, view.nnz, &made->cols, error));
    SPRI_TRY(spri_create_vector(context, view.type, view.nnz, &made->values, error));
    view.offsets = spr_array_data(made->offsets);
    view.col_indices = spr_array_data(made->cols);
    view.values = spr_array_data(made->values);
    const spri_tentative_args in = {(int)fine.cols,
                                    level->node_rows,
                                    aggregates,
                                    spr_matrix_get_view(level->members),
                                    fine.data,
                                    spr_array_data(made->coarse_vectors),
                                    spri_offsets_in(&view),
                                    spr_array_data(made->cols),
                                    spri_vector_of(made->values)};
    SPRI_TRY(spri_queue_factor_aggregates(context, aggregates.cols, in, error));
    SPRI_TRY(spri_queue_fill_tentative(context, view.rows + 1, in, error));
    return spr_matrix_borrow(context, view, &made->tentative, error);
}

/* Weak ties cannot be moved to the diagonal so that several vectors stay near the null space. */
static spr_status make_smoothing(const spri_level *level, const spri_side *side,
                                 const spr_matrix *a, bool is_hermitian, const spr_array *near_null,
                                 factors *made, spr_error *error) {
    spr_context *context = level->space.context;
    const spr_array_view vectors = spr_array_get_view(near_null);
    const bool filters = vectors.cols == 1 && level->node_rows == 1;
    spr_matrix_view view = filters ? side->strong.view : spr_matrix_get_view(a);
    view.type = spri_real_type(level->space.type);
    SPRI_TRY(spri_create_vector(context, view.type, view.nnz, &made->smoothing_values, error));
    view.values = spr_array_data(made->smoothing_values);
    const spri_smoothing_args in = {spr_matrix_get_view(a), view, filters ? vectors.data : NULL,
                                    !is_hermitian ? UNSYMMETRIC_DAMPING
                                    : filters     ? DAMPING
                                                  : BLOCK_DAMPING,
                                    spri_vector_of(made->smoothing_values)};
    SPRI_TRY(spri_queue_fill_smoothing(context, view.rows, in, error));
    return spr_matrix_borrow(context, view, &made->smoothing, error);
}

spr_status spri_make_prolongation(spri_level *level, spri_side *side, const spr_matrix *a,
                                  bool is_hermitian, spr_array **near_null,
                                  spr_matrix **prolongation, spr_error *error) {
    factors made = {0};
    spr_status status = make_tentative(level, *near_null, &made, error);
    if (status == SPR_OK)
        status = make_smoothing(level, side, a, is_hermitian, *near_null, &made, error);
    if (status == SPR_OK)
        status =
            spri_multiply_on(&side->pattern, made.smoothing, made.tentative, prolongation, error);
    spr_matrix_free(made.smoothing);
    spr_matrix_free(made.tentative);
    spr_array_free(made.smoothing_values);
    spr_array_free(made.values);
    spr_array_free(made.cols);
    spr_array_free(made.offsets);
    spr_array_free(*near_null);
    *near_null = made.coarse_vectors;
    return status;
}
