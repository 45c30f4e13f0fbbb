#include "reorder/partition/loops/weights.h"

#include "formats/array.h"
#include "reorder/kway/kway.h"
#include "reorder/partition/problem.h"

#include <float.h>

enum { MOST_CONSTRAINTS = 1 << 10 };

static spr_status copy_weights(spri_partition_problem *p, const spr_array *given) {
    spr_error *error = p->call->error;
    spr_array *moved = NULL, *whole = NULL;
    p->rows.constraints = (int)given->cols;
    p->rows.weights =
        spri_scratch_take(&p->memory, given->rows * given->cols, sizeof *p->rows.weights);
    spr_status status = p->memory.status;
    if (status == SPR_OK)
        status = spr_array_copy(given, p->a->context, &moved, error);
    if (status == SPR_OK)
        status = spr_array_cast(moved, SPR_I64, &whole, error);
    if (status == SPR_OK)
        status =
            spri_gather(p->a->context, spri_row_major(p->rows.weights, given->rows, given->cols),
                        spri_dense_of(whole), spri_no_map(), sizeof *p->rows.weights, error);
    spr_array_free(whole);
    spr_array_free(moved);
    if (status != SPR_OK)
        spri_error_prefix(error, "the vertex weights");
    return status;
}

spr_status spri_take_vertex_weights(spri_partition_problem *p, int64_t limit) {
    const spr_array *given = p->options.vertex_weights;
    spr_error *error = p->call->error;
    if (given->rows != p->a->rows || given->cols < 1 || given->cols > MOST_CONSTRAINTS)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the vertex weights are %" PRId64 " x %" PRId64
                         ", but the graph has %" PRId64 " vertices, with 1 to %d weights each",
                         given->rows, given->cols, p->a->rows, MOST_CONSTRAINTS);
    SPRI_TRY(copy_weights(p, given));
    for (int c = 0; c < p->rows.constraints; c++) {
        spri_totals totals;
        SPRI_TRY(spri_check_vertex_weights(p->a->context, given->rows,
                                           (spri_weight_column){p->rows, c}, &totals, error));
        if (spri_first(&totals, 0) >= 0)
            return SPRI_FAIL(error, SPR_ERROR_RANGE,
                             "the weight of vertex %" PRId64 ", counting from 0, is negative",
                             spri_first(&totals, 0));
        if (totals.sums[0] > (double)limit)
            return SPRI_FAIL(error, SPR_ERROR_RANGE,
                             "the vertex weights of column %d, counting from 0, sum past %" PRId64,
                             c, limit);
        if (totals.sums[0] == 0 && given->rows > 0)
            return SPRI_FAIL(error, SPR_ERROR_DATA,
                             "column %d of the vertex weights, counting from 0, is all zero", c);
    }
    return SPR_OK;
}

/* Whole numbers stay as they are if they fit the budget. The sum is taken in a millionth of the
 * heaviest, which makes it exact. */
static spr_status weigh_by_values(const spri_partition_problem *p, spri_totals *totals) {
    spr_context *context = p->a->context;
    spr_error *error = p->call->error;
    spri_edge_weighing in = {p->graph, .a = spri_arrays_of(p->a)};
    SPRI_TRY(spri_measure_edges(p->pattern, in, totals, error));
    int64_t col = spri_first(totals, SPRI_BAD_EDGE);
    if (col >= 0) {
        SPRI_TRY(spri_read_index(context, spri_col_indices(p->pattern), col, &col, error));
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the entry at (%" PRId64 ", %" PRId64
                         "), counting from 0, is no finite weight",
                         spri_first(totals, SPRI_BAD_EDGES_ROW), col);
    }
    const bool are_whole = totals->maxima[SPRI_HAS_FRACTIONS] == 0;
    in.unit = fmax(totals->maxima[SPRI_HEAVIEST_EDGE] * 0x1p-20, DBL_TRUE_MIN);
    SPRI_TRY(spri_sum_edges(context, p->graph.edges, in, totals, error));
    in.unit = fmax(in.unit * ((totals->sums[0] + (double)p->graph.edges) / SPRI_EDGE_BUDGET),
                   are_whole ? 1 : DBL_TRUE_MIN);
    return spri_scale_edges(p->pattern, in, totals, error);
}

spr_status spri_weigh_edges(spri_partition_problem *p) {
    spri_graph *g = &p->graph;
    g->edge_weights = spri_scratch_take(&p->memory, g->edges, sizeof *g->edge_weights);
    SPRI_TRY(p->memory.status);
    spri_totals totals;
    const spri_edge_weighing of_columns = {*g, .unit = SPRI_EDGE_BUDGET / 4 /
                                                       (double)(g->size - p->rows.size + 1)};
    SPRI_TRY(p->options.edge_weights
                 ? weigh_by_values(p, &totals)
                 : spri_weigh_columns(p->pattern, of_columns, &totals, p->call->error));
    g->edge_weight = (int64_t)totals.sums[0];
    return SPR_OK;
}

spr_status spri_cut_with_kway(const spri_partition_problem *p, const int64_t *shares) {
    const spr_partition_options *options = &p->options;
    spri_kway_problem problem = {p->a->context,      p->graph,        p->rows.size, p->parts,
                                 options->imbalance, options->effort, options->seed};
    spri_graph *g = &problem.graph;
    spri_scratch scratch = spri_scratch_on(problem.context, p->call->error);
    if (p->rows.weights || shares || g->size > p->rows.size) {
        g->constraints = p->rows.constraints + (shares && p->rows.weights);
        g->weights = spri_scratch_take(&scratch, g->size * g->constraints, sizeof *g->weights);
    }
    if (scratch.status == SPR_OK && g->weights)
        scratch.status = spri_queue_weigh_vertices(
            problem.context, g->size, (spri_weighing){*g, p->rows, shares}, scratch.error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_kway(p->call, &problem, p->part_of);
    return spri_scratch_release(&scratch);
}
