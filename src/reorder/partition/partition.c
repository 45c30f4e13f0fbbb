#include "core/sized.h"
#include "formats/array.h"
#include "formats/graph.h"
#include "formats/ordering.h"
#include "reorder/kway/kway.h"
#include "reorder/method.h"
#include "reorder/metis_guards.h"
#include "reorder/partition/problem.h"

#include <math.h>

/* Sums of weights then stay exact in a double. */
static const int64_t KWAY_WEIGHT_LIMIT = INT64_C(1) << 52;

static bool has_bounds(const spr_partition_options *options) {
    return options->most_rows || options->most_entries || options->most_columns;
}

static spr_status check(const spr_matrix *a, int64_t parts, const spr_partition_options *options,
                        spr_error *error) {
    const bool is_metis = options->partitioner == SPR_PARTITIONER_METIS;
    if ((unsigned)options->partitioner > SPR_PARTITIONER_METIS)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a partitioner",
                         (int)options->partitioner);
    if (is_metis || options->edge_weights)
        SPRI_TRY(spri_check_square(a, is_metis ? "METIS" : "weighing edges", error));
    if (!is_metis && options->metis)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "kway takes none of METIS's options");
    if (is_metis && (has_bounds(options) || options->effort != SPR_EFFORT_NORMAL))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "METIS takes no effort and no bounds on a part; " SPRI_SET(
                             "partitioner", "kway") " does");
    if (!(options->imbalance >= 0 && isfinite(options->imbalance)))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("imbalance") " must be a number from 0, not %g",
                         options->imbalance);
    if (options->most_rows < 0 || options->most_entries < 0 || options->most_columns < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the most rows, entries and columns of a part cannot be negative");
    return spri_check_kway(parts, a->rows, options->effort, error);
}

static spr_status cut_with_metis(const spri_partition_problem *p) {
    spr_error *error = p->call->error;
    spr_reorder_options metis = SPR_REORDER_OPTIONS_INIT;
    metis.seed = p->options.seed;
    metis.metis_imbalance = (int)fmin(fmax(round(1000 * p->options.imbalance), 1), INT32_MAX);
    SPRI_TRY(spri_take_options(&metis, p->options.metis, "spr_reorder_options", error));
    SPRI_TRY(spri_check_metis_options(&metis, p->parts, p->a->rows, error));
    const spri_metis_weights weights = {p->rows.weights, p->rows.constraints,
                                        p->graph.edge_weights};
    return spri_partition_graph(p->pattern, p->parts, weights, &metis,
                                spri_indices_of(p->part_of, false), error);
}

static spr_status cut(spri_partition_problem *p) {
    spr_error *error = p->call->error;
    const bool is_metis = p->options.partitioner == SPR_PARTITIONER_METIS;
    SPRI_TRY(spri_graph_of(p->a, &p->pattern, error));
    SPRI_TRY(spri_view_graph(p->pattern, &p->graph, error));
    p->rows = (spri_graph){p->a->rows, .constraints = 1};
    if (p->options.vertex_weights)
        SPRI_TRY(
            spri_take_vertex_weights(p, is_metis ? SPRI_METIS_WEIGHT_LIMIT : KWAY_WEIGHT_LIMIT));
    if (p->options.edge_weights || p->a->rows != p->a->cols)
        SPRI_TRY(spri_weigh_edges(p));
    p->part_of = spri_scratch_zeros(&p->memory, p->graph.size, sizeof *p->part_of);
    SPRI_TRY(p->memory.status);
    SPRI_TRY(spri_progress_tell(p->call->progress, "partitioning", -1, error));
    if (has_bounds(&p->options) && p->a->rows > 0)
        return spri_cut_within_bounds(p);
    return p->parts == 1 ? SPR_OK : is_metis ? cut_with_metis(p) : spri_cut_with_kway(p, NULL);
}

/* Copies 32-bit numbers to an array of any width on the results' context. */
static spr_status deliver(const spri_partition_problem *p, int32_t *numbers, int64_t count,
                          spr_context *to, spri_indices result) {
    spr_error *error = p->call->error;
    spri_buffer there;
    SPRI_TRY(spri_buffer_move((spri_buffer){numbers, NULL}, (size_t)count * sizeof *numbers,
                              p->a->context, to, &there, error));
    const spr_status status =
        spri_formats(to)->shift(to, result, spri_indices_of(there.data, false), count, 0, error);
    spri_buffer_release(&there);
    return status;
}

static spr_status deliver_map(const spri_partition_problem *p, spri_members members, int64_t count,
                              spr_context *to, spri_buffer *map) {
    const bool wide = spri_ordering_is_wide(p->a->rows, p->a->cols);
    SPRI_TRY(spri_buffer_create(to, count, spri_index_size(wide), map, p->call->error));
    return deliver(p, members.vertices, count, to, spri_indices_of(map->data, wide));
}

static spr_status order_by_part(spri_partition_problem *p, spri_members rows, spr_context *to,
                                spr_ordering **ordering) {
    const spr_matrix *a = p->a;
    spri_buffer row_map = {0}, col_map = {0};
    spri_members cols;
    spr_status status = deliver_map(p, rows, a->rows, to, &row_map);
    if (a->rows == a->cols)
        col_map = spri_buffer_share(row_map);
    else if (status == SPR_OK)
        status = spri_list_members(p->part_of + a->rows, a->cols, p->parts, &p->memory, &cols);
    if (status == SPR_OK && a->rows != a->cols)
        status = deliver_map(p, cols, a->cols, to, &col_map);
    if (status == SPR_OK)
        status =
            spri_ordering_create(to, a->rows, row_map, a->cols, col_map, ordering, p->call->error);
    spri_buffer_release(&col_map);
    spri_buffer_release(&row_map);
    return status;
}

static spr_status report(spri_partition_problem *p, spr_array **part_of, spr_ordering **ordering,
                         spr_partition_quality *quality) {
    spr_error *error = p->call->error;
    spr_context *to = p->options.stays_on_device ? p->a->context : spri_host_of(p->a->context);
    spr_partition_quality found = SPR_PARTITION_QUALITY_INIT;
    spri_members members = {0};
    if (quality || ordering)
        SPRI_TRY(spri_list_members(p->part_of, p->a->rows, p->parts, &p->memory, &members));
    if (quality) {
        SPRI_TRY(spri_judge_partition(p, members, &found));
        SPRI_TRY(spri_give_results(quality, &found, "spr_partition_quality", error));
    }
    if (part_of) {
        SPRI_TRY(spri_array_create(to, spr_vector_view(SPR_I64, p->a->rows, NULL), part_of, error));
        SPRI_TRY(
            deliver(p, p->part_of, p->a->rows, to, spri_indices_of((*part_of)->buffer.data, true)));
    }
    return ordering ? order_by_part(p, members, to, ordering) : SPR_OK;
}

spr_status spr_partition(const spr_matrix *matrix, int64_t parts,
                         const spr_partition_options *options, const spr_policy *policy,
                         spr_array **part_of, spr_ordering **ordering,
                         spr_partition_quality *quality, spr_error *error) {
    if (part_of)
        *part_of = NULL;
    if (ordering)
        *ordering = NULL;
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    spri_partition_problem p = {&call, SPR_PARTITION_OPTIONS_INIT, .parts = parts};
    SPRI_TRY(spri_take_options(&p.options, options, "spr_partition_options", error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    if (p.options.partitioner == SPR_PARTITIONER_AUTO)
        p.options.partitioner = p.options.metis ? SPR_PARTITIONER_METIS : SPR_PARTITIONER_KWAY;
    SPRI_TRY(check(matrix, parts, &p.options, error));
    const spri_implementations available = {
        "partitioning", SPRI_TAKES_CSR,
        p.options.partitioner == SPR_PARTITIONER_KWAY ? SPRI_TAKES_CSR : 0};
    SPRI_TRY(
        (p.options.edge_weights ? spri_match : spri_match_pattern)(&call, matrix, available, &p.a));
    p.memory = spri_scratch_on(p.a->context, error);
    spr_status status = cut(&p);
    if (status == SPR_OK)
        status = report(&p, part_of, ordering, quality);
    spri_scratch_release(&p.memory);
    spr_matrix_free(p.pattern);
    spr_matrix_free(p.a);
    return part_of ? spri_array_finish(status, part_of) : status;
}
