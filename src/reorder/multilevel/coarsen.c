#include "reorder/multilevel/coarsen.h"

#include "formats/kernels.h"
#include "reorder/kernels.h"
#include "reorder/loops/groups.h"
#include "reorder/multilevel/loops/clusters.h"
#include "reorder/multilevel/loops/contract.h"

/* The edges of a network hardly shrink with its vertices. A large coarse graph with over half the
 * fine one's edges, and over this many for each vertex, is therefore sampled down to that. Time and
 * memory then stay linear, and cuts grow by about 1%. */
enum { SAMPLED_DEGREE = 32, FEWEST_SAMPLED_EDGES = 100000 };

/* A draft has room for this many times a fine vertex's edges, which nearly all of a mesh's clusters
 * fit. Yet the drafts have no more cells than the fine graph has edges. */
enum { DRAFTED_DEGREES = 4 };

static spr_status measure(spr_context *context, spri_graph *graph, spr_error *error) {
    spri_totals totals;
    SPRI_TRY(spri_measure_degrees(context, graph->size, *graph, &totals, error));
    graph->edge_weight = (int64_t)totals.sums[0];
    graph->most_degree = (int64_t)totals.maxima[0];
    return SPR_OK;
}

spr_status spri_view_graph(const spr_matrix *pattern, spri_graph *graph, spr_error *error) {
    if (pattern->rows >= INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "the graph must have under 2^31 vertices, but it has %" PRId64,
                         pattern->rows);
    *graph = (spri_graph){pattern->rows, pattern->nnz, .offsets = spri_offsets(pattern),
                          .neighbours = spri_col_indices(pattern).data, .constraints = 1};
    return measure(pattern->context, graph, error);
}

spr_status spri_list_members(const int32_t *labels, int64_t vertices, int64_t count,
                             spri_scratch *memory, spri_members *members) {
    spr_context *context = memory->context;
    members->starts = spri_scratch_take(memory, count + 1, sizeof *members->starts);
    members->vertices = spri_scratch_take(memory, vertices, sizeof *members->vertices);
    SPRI_TRY(memory->status);
    const spri_labelling in = {spri_indices_of((void *)labels, false),
                               spri_indices_of(members->vertices, false), vertices, count,
                               spri_indices_of(members->starts, false)};
    SPRI_TRY(spri_reorderers(context)->argsort(context, in.labels, vertices, count, in.order,
                                               memory->error));
    return spri_queue_find_starts(context, vertices + 1, in, memory->error);
}

static spr_status count_clusters(spr_context *context, const spri_propagation *in, int64_t *count,
                                 spr_error *error) {
    SPRI_TRY(spri_queue_mark_clusters(context, in->g.size, *in, error));
    return spri_formats(context)->sum_lengths(context, spri_indices_of(in->numbers, false),
                                              in->g.size, count, error);
}

static spr_status join_the_lonely(spri_propagation *in, spri_scratch *scratch) {
    spr_context *context = scratch->context;
    spr_error *error = scratch->error;
    const int64_t size = in->g.size;
    in->ballots = spri_scratch_zeros(scratch, size, sizeof *in->ballots);
    in->guests = spri_scratch_zeros(scratch, size + 1, sizeof *in->guests);
    SPRI_TRY(scratch->status);
    SPRI_TRY(spri_queue_find_hosts(context, spri_over_vertices(&in->g, 0), *in, error));
    SPRI_TRY(spri_queue_elect_leaders(context, size, *in, error));
    return spri_queue_follow_leaders(context, size, *in, error);
}

static spr_status find_clusters(const spri_graph *graph, spri_coarsening how, int32_t *clusters,
                                int64_t *count, spri_scratch *scratch) {
    spr_context *context = scratch->context;
    spr_error *error = scratch->error;
    const int64_t size = graph->size;
    spri_propagation in = {*graph,
                           SPRI_MEAN_SIZE * (double)size / SPRI_WHOLE_BULK,
                           SPRI_MEAN_SIZE * how.members,
                           how.seed,
                           .parts_fringe = how.parts_fringe,
                           .wishes = clusters};
    in.members = spri_scratch_take(scratch, size, sizeof *in.members);
    in.seen = spri_scratch_take(scratch, spri_ceil_div(size, SPRI_ROUNDS), sizeof *in.seen);
    in.numbers = spri_scratch_take(scratch, size + 1, sizeof *in.numbers);
    SPRI_TRY(scratch->status);
    SPRI_TRY(spri_queue_start_propagation(context, size, in, error));
    spri_workload load = spri_over_vertices(graph, size);
    load.items = spri_ceil_div(size, SPRI_ROUNDS);
    load.excess = SPRI_ROUNDS;
    for (int step = 0; step < how.passes * SPRI_ROUNDS; step++) {
        in.round = step % SPRI_ROUNDS;
        SPRI_TRY(spri_queue_choose_cluster(context, load, in, error));
        SPRI_TRY(spri_queue_join_clusters(context, load.items, in, error));
    }
    SPRI_TRY(count_clusters(context, &in, count, error));
    if (2 * *count > size) {
        SPRI_TRY(join_the_lonely(&in, scratch));
        SPRI_TRY(count_clusters(context, &in, count, error));
    }
    return spri_queue_number_clusters(context, size, in, error);
}

static spr_status count_edges(spr_context *context, spri_workload load, spri_contraction *in,
                              spr_error *error) {
    spri_graph *coarse = &in->coarse;
    SPRI_TRY(spri_queue_list_edges(context, load, *in, error));
    SPRI_TRY(spri_formats(context)->sum_lengths(context, coarse->offsets, coarse->size,
                                                &coarse->edges, error));
    return measure(context, coarse, error);
}

static spr_status contract(spri_contraction *in, bool may_sample, spri_scratch *memory,
                           spri_scratch *scratch) {
    spr_context *context = scratch->context;
    spr_error *error = scratch->error;
    const spri_graph *fine = &in->fine;
    spri_graph *coarse = &in->coarse;
    const int64_t size = in->clusters.count;
    *coarse = (spri_graph){size, .constraints = fine->constraints, .scales = fine->scales};
    coarse->offsets = spri_scratch_indices(memory, size + 1, fine->edges > INT32_MAX);
    coarse->strengths = spri_scratch_take(memory, size, sizeof *coarse->strengths);
    coarse->weights = spri_scratch_take(memory, size * fine->constraints, sizeof *coarse->weights);
    SPRI_TRY(memory->status);
    in->shift = spri_bits_below((int64_t)((double)fine->edge_weight / SPRI_EDGE_BUDGET) + 1);
    in->threshold = 1;
    in->draft_size =
        (int32_t)spri_min(fine->edges / (spri_max(size, fine->size / DRAFTED_DEGREES) + 1), size);
    in->drafts = spri_scratch_take(scratch, size * in->draft_size, sizeof *in->drafts);
    SPRI_TRY(scratch->status);
    spri_totals totals;
    SPRI_TRY(spri_weigh_clusters(context, size, *in, &totals, error));
    const spri_workload load = {size, fine->size + fine->edges, (int64_t)totals.maxima[0],
                                .most_keys = size};
    SPRI_TRY(count_edges(context, load, in, error));
    const int64_t budget = spri_max(fine->edges / 2, SAMPLED_DEGREE * size);
    coarse->is_sampled = may_sample && coarse->edges > budget && budget >= FEWEST_SAMPLED_EDGES;
    if (coarse->is_sampled) {
        in->threshold = (uint32_t)spri_ceil_div(coarse->edge_weight, budget);
        SPRI_TRY(count_edges(context, load, in, error));
    }
    coarse->neighbours = spri_scratch_take(memory, coarse->edges, sizeof *coarse->neighbours);
    coarse->edge_weights = spri_scratch_take(memory, coarse->edges, sizeof *coarse->edge_weights);
    SPRI_TRY(memory->status);
    return spri_queue_list_edges(context, load, *in, error);
}

spr_status spri_contract(const spri_graph *graph, spri_clusters clusters, spri_scratch *memory,
                         spri_graph *coarse) {
    spri_contraction in = {*graph, .clusters = clusters};
    spri_scratch scratch = spri_scratch_on(memory->context, memory->error);
    scratch.status = contract(&in, false, memory, &scratch);
    *coarse = in.coarse;
    return spri_scratch_release(&scratch);
}

spr_status spri_coarsen(const spri_graph *graph, spri_coarsening how, spri_scratch *memory,
                        int32_t **clusters, spri_graph *coarse) {
    *clusters = spri_scratch_take(memory, graph->size, sizeof **clusters);
    SPRI_TRY(memory->status);
    spri_contraction in = {*graph, .clusters.of = *clusters, .seed = how.seed};
    spri_scratch scratch = spri_scratch_on(memory->context, memory->error);
    scratch.status = find_clusters(graph, how, *clusters, &in.clusters.count, &scratch);
    SPRI_TRY(spri_scratch_release(&scratch));
    scratch.status = spri_list_members(*clusters, graph->size, in.clusters.count, &scratch,
                                       &in.clusters.members);
    if (scratch.status == SPR_OK)
        scratch.status = contract(&in, true, memory, &scratch);
    *coarse = in.coarse;
    return spri_scratch_release(&scratch);
}
