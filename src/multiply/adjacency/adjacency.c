#include "multiply/adjacency/adjacency.h"

#include "formats/import.h"
#include "formats/layouts/plain.h"
#include "formats/ordering.h"
#include "multiply/adjacency/loops/sorting.h"
#include "reorder/kernels.h"

#include <stdlib.h>

static spri_indices map_of(const spr_adjacency *self, bool transposed, spr_direction direction) {
    return self->ordering
               ? spri_map_of(self->ordering, transposed ? SPR_COLUMNS : SPR_ROWS, direction)
               : spri_no_map();
}

static void release(spri_direction *direction) {
    if (direction->multiplier)
        direction->multiplier->destroy(direction->multiplier);
    spr_matrix_free(direction->csr);
    spri_buffer_release(&direction->rows);
    spri_buffer_release(&direction->places);
    *direction = (spri_direction){0};
}

/* Edges that are in order already need no places, and their values are read in a stream. */
static spr_status sort(spri_edge_sorting in, spri_direction *made, spri_scratch *scratch) {
    spr_context *context = scratch->context;
    spr_error *error = scratch->error;
    const int64_t count = made->csr->nnz;
    in.keys = spri_scratch_take(scratch, count, sizeof *in.keys);
    SPRI_TRY(scratch->status);
    spri_totals found;
    SPRI_TRY(spri_key_edges(context, count, in, &found, error));
    if (found.sums[1] > 0)
        return SPR_ERROR_DATA; /* which spr_adjacency_create explains */
    if (found.sums[0] > 0) {
        in.order = spri_scratch_indices(scratch, count, false);
        SPRI_TRY(scratch->status);
        SPRI_TRY(spri_reorderers(context)->argsort(context, spri_indices_of(in.keys, false), count,
                                                   made->csr->rows, in.order, error));
    }
    SPRI_TRY(spri_buffer_create(context, count, sizeof(int32_t), &made->rows, error));
    if (in.order.data || in.places.data)
        SPRI_TRY(spri_buffer_create(context, count, sizeof(int32_t), &made->places, error));
    in.sorted_rows = made->rows.data;
    in.sorted_cols = spri_col_indices(made->csr).data;
    in.sorted_places = made->places.data;
    SPRI_TRY(spri_queue_arrange_edges(context, count, in, error));
    spr_matrix coo = spri_shape_of(made->csr, SPR_COO);
    coo.parts[SPR_ROW_INDICES] = made->rows;
    return spri_formats(context)->compress(&coo, spri_offsets(made->csr), error);
}

static spr_status fill(spr_adjacency *self, bool transposed, spri_edge_sorting in,
                       spri_scratch *scratch) {
    spri_direction *made = &self->directions[transposed];
    const spr_matrix like = {self->context,
                             SPR_CSR,
                             SPR_32_32,
                             SPR_PATTERN,
                             self->lengths[transposed],
                             self->lengths[!transposed],
                             .nnz = self->edges};
    SPRI_TRY(spri_matrix_create(&like, &made->csr, scratch->error));
    in.row_map = map_of(self, transposed, SPR_NEW_OF_OLD);
    in.height = like.rows;
    in.width = like.cols;
    SPRI_TRY(sort(in, made, scratch));
    made->edges =
        (spri_edge_list){self->edges, spri_indices_of(made->rows.data, false),
                         map_of(self, transposed, SPR_OLD_OF_NEW), spri_col_indices(made->csr),
                         spri_indices_of(made->places.data, false)};
    const spri_request request = {.types = *spri_find_arithmetic(SPR_F32, SPR_F32),
                                  .columns = 1,
                                  .row_map = made->edges.old_of_new};
    return spri_csr_format(spri_multipliers(self->context)->device)
        ->make(made->csr, &request, &made->multiplier, scratch->error);
}

static spr_status add_direction(spr_adjacency *self, bool transposed, spri_edge_sorting in,
                                spr_error *error) {
    spri_scratch scratch = spri_scratch_on(self->context, error);
    scratch.status = fill(self, transposed, in, &scratch);
    if (scratch.status != SPR_OK)
        release(&self->directions[transposed]);
    return spri_scratch_release(&scratch);
}

spr_status spri_transpose_adjacency(spr_adjacency *self, spr_error *error) {
    const spri_edge_list *edges = &self->directions[0].edges;
    const spri_edge_sorting in = {edges->cols, .cols = edges->rows, edges->old_of_new,
                                  edges->places};
    return add_direction(self, true, in, error);
}

static spr_status build(const spr_matrix *list, const spr_ordering *ordering,
                        spr_adjacency **adjacency, spr_error *error) {
    if (ordering)
        SPRI_TRY(spri_check_ordering_fits(list, ordering, SPR_BOTH_SIDES, error));
    spr_adjacency *self = *adjacency = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    spr_context *context = spri_context_retain(list->context);
    *self =
        (spr_adjacency){context, {list->rows, list->cols}, list->nnz, .workspace.context = context};
    if (ordering)
        SPRI_TRY(spr_ordering_copy(ordering, context, &self->ordering, error));
    const spri_edge_sorting in = {spri_row_indices(list), .cols = spri_col_indices(list)};
    return add_direction(self, false, in, error);
}

spr_status spr_adjacency_create(spr_context *context, spr_matrix_view edges,
                                const spr_ordering *ordering, spr_adjacency **adjacency,
                                spr_error *error) {
    SPRI_REQUIRE_OUTPUT(adjacency, error);
    if (edges.layout != SPR_COO)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "an adjacency takes its edges as COO, not %s",
                         spr_layout_name(edges.layout));
    if (spri_max(spri_max(edges.rows, edges.cols), edges.nnz) > INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "an adjacency has under 2^31 rows, columns and edges, not %" PRId64
                         ", %" PRId64 " and %" PRId64,
                         edges.rows, edges.cols, edges.nnz);
    edges.type = SPR_PATTERN;
    spr_matrix in_place, *copy = NULL;
    if (spri_view_unchecked(context, edges, &in_place, NULL) !=
        SPR_OK) /* as they are on the host */
        SPRI_TRY(spri_copy_unchecked(context, edges, 0, &copy, error));
    const spr_matrix *list = copy ? copy : &in_place;
    const spr_status status = build(list, ordering, adjacency, error);
    if (status == SPR_ERROR_DATA)
        spri_check_indices(list, 0, &(bool){false}, error);
    spr_matrix_free(copy);
    if (status != SPR_OK) {
        spr_adjacency_free(*adjacency);
        *adjacency = NULL;
    }
    return status;
}

void spr_adjacency_free(spr_adjacency *adjacency) {
    if (!adjacency)
        return;
    spri_release_workspace(&adjacency->workspace);
    release(&adjacency->directions[0]);
    release(&adjacency->directions[1]);
    spr_ordering_free(adjacency->ordering);
    spr_context_free(adjacency->context);
    free(adjacency);
}
