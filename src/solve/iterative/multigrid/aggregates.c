/* Grouping a level's nodes into aggregates. */
#include "solve/iterative/multigrid/loops/aggregates.h"
#include "solve/iterative/multigrid/multigrid.h"

/* A tie is strong from this share of its node's strongest. Blocks keep their weak ties in the
 * prolongation, so only larger aggregates keep the coarse matrices thin. */
static const double STRONG_SHARE = 0.25, STRONG_BLOCK_SHARE = 0.02;

void spri_free_pattern(spri_pattern *pattern) {
    spr_array_free(pattern->cols);
    spr_array_free(pattern->offsets);
    *pattern = (spri_pattern){0};
}

static spr_status start_pattern(spr_context *context, int64_t rows, spr_widths widths,
                                spri_pattern *pattern, spr_error *error) {
    SPRI_TRY(spri_create_vector(context, widths == SPR_32_32 ? SPR_I32 : SPR_I64, rows + 1,
                                &pattern->offsets, error));
    pattern->view = (spr_matrix_view){SPR_CSR, widths, SPR_PATTERN,
                                      rows,    rows,   .offsets = spr_array_data(pattern->offsets)};
    return SPR_OK;
}

/* Its offsets are lengths until now. */
static spr_status size_pattern(spr_context *context, double entries, spri_pattern *pattern,
                               spr_error *error) {
    spr_matrix_view *view = &pattern->view;
    view->nnz = (int64_t)entries;
    SPRI_TRY(spri_solve_kernels_of(context)->lengths_to_offsets(context, spri_offsets_in(view),
                                                                view->rows, error));
    SPRI_TRY(spri_create_vector(context, SPR_I32, view->nnz, &pattern->cols, error));
    view->col_indices = spr_array_data(pattern->cols);
    return SPR_OK;
}

spr_status spri_transposed(const spr_matrix *a, spr_matrix **csr, spr_error *error) {
    spr_matrix *csc;
    SPRI_TRY(spr_matrix_transpose(a, &csc, error));
    const spr_status status =
        spr_matrix_convert(csc, SPR_CSR, spr_matrix_context(a), NULL, csr, error);
    spr_matrix_free(csc);
    return status;
}

spr_status spri_find_ties(const spri_level *level, const spr_matrix *a, const spr_array *near_null,
                          spri_pattern *strong, spr_array **ties, spr_error *error) {
    spr_context *context = level->space.context;
    const spr_array_view vectors = spr_array_get_view(near_null);
    const int64_t nodes = level->space.rows / level->node_rows;
    spri_ties_args in = {spr_matrix_get_view(a), level->node_rows,
                         vectors.cols == 1 ? vectors.data : NULL,
                         .least_share = vectors.cols == 1 ? STRONG_SHARE : STRONG_BLOCK_SHARE};
    spri_totals totals;
    SPRI_TRY(
        start_pattern(context, nodes, in.a.nnz > INT32_MAX ? SPR_64_32 : SPR_32_32, strong, error));
    in.offsets = spri_offsets_in(&strong->view);
    SPRI_TRY(spri_list_ties(context, nodes, in, &totals, error));
    SPRI_TRY(size_pattern(context, totals.sums[0], strong, error));
    SPRI_TRY(spri_create_vector(context, SPR_F32, strong->view.nnz, ties, error));
    in.cols = spr_array_data(strong->cols);
    in.ties = spr_array_data(*ties);
    return spri_list_ties(context, nodes, in, NULL, error);
}

static spr_status aggregate(spri_level *level, spri_roots_args in, spr_error *error) {
    spr_context *context = level->space.context;
    spri_pattern *aggregates = &level->aggregates;
    const int64_t nodes = in.strong.rows;
    spri_totals totals;
    SPRI_TRY(spri_queue_draw_lots(context, nodes, in, error));
    do {
        SPRI_TRY(spri_queue_pass_lots_on(context, nodes, in, error));
        SPRI_TRY(spri_choose_roots(context, nodes, in, &totals, error));
    } while (totals.sums[0] > 0);
    SPRI_TRY(start_pattern(context, nodes, SPR_32_32, aggregates, error));
    in.offsets = spr_array_data(aggregates->offsets);
    SPRI_TRY(spri_join_roots(context, nodes, in, &totals, error));
    aggregates->view.cols = (int64_t)totals.sums[0];
    SPRI_TRY(spri_solve_kernels_of(context)->lengths_to_offsets(
        context, spri_indices_of(in.numbers, false), level->space.rows, error));
    SPRI_TRY(spri_join_aggregates(context, nodes, in, &totals, error));
    SPRI_TRY(size_pattern(context, totals.sums[0], aggregates, error));
    in.cols = spr_array_data(aggregates->cols);
    SPRI_TRY(spri_queue_list_aggregates(context, nodes, in, error));
    spr_matrix *matrix;
    SPRI_TRY(spr_matrix_borrow(context, aggregates->view, &matrix, error));
    const spr_status status = spri_transposed(matrix, &level->members, error);
    spr_matrix_free(matrix);
    return status;
}

spr_status spri_find_aggregates(spri_level *level, const spr_array *ties, spr_error *error) {
    const spr_matrix_view strong = level->sides[0].strong.view;
    spr_array *room;
    SPRI_TRY(spri_create_vector(level->space.context, SPR_I32,
                                2 * strong.rows + level->space.rows + 1, &room, error));
    uint32_t *words = spr_array_data(room);
    const spri_roots_args in = {strong,
                                spr_array_get_view(ties).data,
                                level->node_rows,
                                spri_map_in(level->space.ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                                words,
                                words + strong.rows,
                                .numbers = (int32_t *)words + 2 * strong.rows};
    const spr_status status = aggregate(level, in, error);
    spr_array_free(room);
    return status;
}
