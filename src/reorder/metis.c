/* The two orderings from METIS: parts with RCM inside each, and nested dissection. */
#include "formats/host/host.h"
#include "reorder/method.h"
#include "reorder/metis_guards.h"

spr_status spri_check_metis_options(const spr_reorder_options *options, int64_t parts,
                                    int64_t vertices, spr_error *error) {
    if (parts > spri_max(vertices, 1))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "cannot cut %" PRId64 " vertices into %" PRId64 " parts", vertices, parts);
    if (options->metis_parts < 0 || options->metis_imbalance < 0 || options->metis_iterations < 0 ||
        options->metis_tries < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "METIS's parts, imbalance, iterations and tries cannot be negative");
    if ((unsigned)options->metis_objective > SPR_METIS_VOLUME)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a METIS objective",
                         (int)options->metis_objective);
    if (options->metis_recursive && options->metis_objective == SPR_METIS_VOLUME)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "METIS's recursive bisection minimises the cut, not the volume");
    return SPR_OK;
}

static spr_status drop_cut_edges(const spr_matrix *graph, spri_indices part_of, spr_matrix **inside,
                                 spr_error *error) {
    const spr_matrix like = spri_shape_of(graph, SPR_CSR);
    SPRI_TRY(spri_matrix_create(&like, inside, error));
    const spri_indices offsets = spri_offsets(graph);
    int64_t count = 0;
    for (int64_t vertex = 0; vertex < graph->rows; vertex++) {
        spri_set(spri_offsets(*inside), vertex, count);
        for (int64_t k = spri_get(offsets, vertex); k < spri_get(offsets, vertex + 1); k++) {
            const int64_t neighbour = spri_get(spri_col_indices(graph), k);
            if (spri_get(part_of, neighbour) == spri_get(part_of, vertex))
                spri_set(spri_col_indices(*inside), count++, neighbour);
        }
    }
    spri_set(spri_offsets(*inside), graph->rows, count);
    (*inside)->nnz = count;
    return SPR_OK;
}

/* Sorts `order` by part, stably. */
static spr_status group_by_part(spr_context *context, spri_indices part_of, int64_t parts,
                                int64_t vertices, spri_indices order, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(context, error);
    const spri_indices before = spri_scratch_indices(&scratch, vertices, order.wide);
    int64_t *next = spri_scratch_take(&scratch, parts + 1, sizeof *next);
    if (scratch.status == SPR_OK) {
        memcpy(before.data, order.data, (size_t)vertices * spri_index_size(order.wide));
        memset(next, 0, (size_t)(parts + 1) * sizeof *next);
        for (int64_t vertex = 0; vertex < vertices; vertex++)
            next[spri_get(part_of, vertex) + 1]++;
        spri_lengths_to_offsets(spri_indices_of(next, true), parts);
        for (int64_t i = 0; i < vertices; i++)
            spri_set(order, next[spri_get(part_of, spri_get(before, i))]++, spri_get(before, i));
    }
    return spri_scratch_release(&scratch);
}

spr_status spri_order_metis(const spri_call *call, const spr_matrix *graph,
                            const spr_reorder_options *options, spri_indices order) {
    const int64_t parts =
        options->metis_parts ? options->metis_parts : spri_usual_parts(graph->rows);
    SPRI_TRY(spri_check_metis_options(options, parts, graph->rows, call->error));
    if (parts <= 1)
        return spri_order_rcm(call, graph, options, order);
    spr_matrix *inside = NULL;
    spri_scratch scratch = spri_scratch_on(graph->context, call->error);
    const spri_indices part_of = spri_scratch_indices(&scratch, graph->rows, order.wide);
    if (scratch.status == SPR_OK)
        scratch.status = spri_partition_graph(graph, parts, (spri_metis_weights){.constraints = 1},
                                              options, part_of, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = drop_cut_edges(graph, part_of, &inside, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_order_rcm(call, inside, options, order);
    if (scratch.status == SPR_OK)
        scratch.status =
            group_by_part(graph->context, part_of, parts, graph->rows, order, call->error);
    spr_matrix_free(inside);
    return spri_scratch_release(&scratch);
}

spr_status spri_order_metis_nd(const spri_call *call, const spr_matrix *graph,
                               const spr_reorder_options *options, spri_indices order) {
    SPRI_TRY(spri_check_metis_options(options, 0, graph->rows, call->error));
    return spri_dissect_graph(graph, options, order, call->error);
}
