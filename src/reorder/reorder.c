/* The table of methods, and the steps that all of them share. */
#include "reorder/reorder.h"

#include "formats/graph.h"
#include "formats/ordering.h"

static const spri_method METHODS[] = {
    {"none", "keeps the order", .gpu_vertices = INT64_MAX},
    {"rcm", "narrows the band, by reverse Cuthill-McKee", .order_graph = spri_order_rcm,
     .aim = SPR_AIM_BANDWIDTH, .gpu_vertices = INT32_MAX},
    {"sloan", "makes the profile small, by Sloan's method", .order_graph = spri_order_sloan,
     .aim = SPR_AIM_PROFILE},
    {"gray", "groups rows of like length and pattern", .order_matrix = spri_order_gray,
     .gpu_vertices = INT64_MAX},
    {"degree", "sorts by the number of neighbours", .order_graph = spri_order_degree,
     .gpu_vertices = INT64_MAX},
    {"boba", "numbers columns as the rows first use them", .order_matrix = spri_order_boba,
     .gpu_vertices = INT64_MAX},
    {"kway", "puts each part of our own partition together", .group = spri_order_kway,
     .aim = SPR_AIM_OFF_BLOCKS, .gpu_vertices = INT32_MAX},
    {"metis", "puts each part of a METIS partition together", .order_graph = spri_order_metis,
     .has_library = &spri_has_metis, .aim = SPR_AIM_OFF_BLOCKS},
    {"metis-nd", "reduces fill, by METIS's nested dissection", .order_graph = spri_order_metis_nd,
     .has_library = &spri_has_metis, .aim = SPR_AIM_FILL},
    {"amd", "reduces fill, by approximate minimum degree", .order_graph = spri_order_amd,
     .has_library = &spri_has_amd, .aim = SPR_AIM_FILL},
    {"colamd", "orders columns to reduce the fill of LU and QR", .order_matrix = spri_order_colamd,
     .has_library = &spri_has_amd, .aim = SPR_AIM_COLUMN_FILL},
    {"rabbit", "puts nested communities together", .order_graph = spri_order_rabbit},
    {"slashburn", "puts hubs first, and what they cut off last",
     .order_graph = spri_order_slashburn},
    {"random", "shuffles, as a worst case", .order_matrix = spri_order_random,
     .is_compared_on_request = true},
    {"auto", "chooses another method for the fastest products", .gpu_vertices = INT64_MAX,
     .chooses = true, .is_compared_on_request = true},
    {"cluster", "puts rows that share columns together, in a few passes",
     .order_matrix = spri_order_cluster, .gpu_vertices = INT64_MAX},
    {"nd", "reduces fill, by a nested dissection on all cores", .group = spri_order_nd,
     .aim = SPR_AIM_FILL},
    {"color", "puts independent sets together, for parallel Gauss-Seidel and ILU",
     .group = spri_order_color, .needs_square = true, .gpu_vertices = INT32_MAX,
     .is_compared_on_request = true},
    {"matching", "moves rows to make the diagonal's product largest", .pivot = spri_order_matching,
     .needs_square = true, .needs_values = true, .is_compared_on_request = true},
    {"btf", "gives block upper triangular form, with the most blocks", .pivot = spri_order_btf,
     .needs_square = true, .is_compared_on_request = true},
    {"components", "puts each connected component together", .group = spri_order_components,
     .gpu_vertices = INT64_MAX, .is_compared_on_request = true},
};

const spri_method *spri_built_in_method(int index) {
    return index >= 0 && index < SPRI_COUNT(METHODS) ? &METHODS[index] : NULL;
}

const spri_method *spri_find_built_in(const char *name) {
    for (int i = 0; i < SPRI_COUNT(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0)
            return &METHODS[i];
    return NULL;
}

/* One run of a method. */
typedef struct job {
    const spri_call *call;
    const spri_method *method;
    const spr_reorder_options *options;
    const spr_matrix *csr;
    spri_buffer orders[2]; /* of the rows and the columns */
    spri_findings *found;
} job;

static spri_indices order_of(const job *self, int side) {
    return spri_indices_of(self->orders[side].data,
                           spri_ordering_is_wide(self->csr->rows, self->csr->cols));
}

static spr_status order_graph(const job *self, const spr_matrix *graph, spri_indices order) {
    return self->method->group
               ? self->method->group(self->call, graph, self->options, order, self->found)
               : self->method->order_graph(self->call, graph, self->options, order);
}

/* Turns groups of the bipartite graph's vertices into groups of rows and of columns. */
static spr_status part_groups(const job *self, spri_indices order, int64_t count) {
    spr_context *context = self->csr->context;
    spr_array **groups = self->found->groups;
    spri_scratch scratch = spri_scratch_on(spri_host_of(context), self->call->error);
    const spri_indices on_host = spri_scratch_indices(&scratch, count, order.wide);
    if (scratch.status == SPR_OK)
        scratch.status = spri_copy(scratch.context, on_host.data, context, order.data,
                                   (size_t)count * spri_index_size(order.wide), scratch.error);
    if (scratch.status == SPR_OK)
        scratch.status = spr_array_copy(groups[0], scratch.context, &groups[1], scratch.error);
    int64_t *row_starts = spr_array_data(groups[0]), *col_starts = spr_array_data(groups[1]);
    for (int64_t group = 0, at = 0, rows = 0;
         scratch.status == SPR_OK && group < spr_array_get_view(groups[0]).rows; group++) {
        for (; at < col_starts[group]; at++)
            rows += spri_get(on_host, at) < self->csr->rows;
        row_starts[group] = rows;
        col_starts[group] -= rows;
    }
    return spri_scratch_release(&scratch);
}

/* Rows and columns each keep the order that they have among the bipartite graph's vertices. */
static spr_status order_bipartite(const job *self, const spr_matrix *graph) {
    const spr_matrix *csr = self->csr;
    spr_context *context = csr->context;
    spr_error *error = self->call->error;
    const spri_reorder_kernels *kernels = spri_reorderers(context);
    spri_scratch scratch = spri_scratch_on(context, error);
    const spri_indices order =
        spri_scratch_indices(&scratch, graph->rows, graph->widths == SPR_64_64);
    const spri_indices position = spri_scratch_indices(&scratch, graph->rows, order.wide);
    int64_t unused;
    if (scratch.status == SPR_OK)
        scratch.status = order_graph(self, graph, order);
    if (scratch.status == SPR_OK && self->method->group)
        scratch.status = part_groups(self, order, graph->rows);
    if (scratch.status == SPR_OK)
        scratch.status =
            spri_formats(context)->invert(context, order, graph->rows, position, &unused, error);
    if (scratch.status == SPR_OK)
        scratch.status =
            kernels->argsort(context, position, csr->rows, graph->rows, order_of(self, 0), error);
    if (scratch.status == SPR_OK)
        scratch.status = kernels->argsort(context, spri_indices_from(position, csr->rows),
                                          csr->cols, graph->rows, order_of(self, 1), error);
    return spri_scratch_release(&scratch);
}

static spr_status fill_orders(const job *self) {
    const spr_matrix *csr = self->csr;
    if (self->method->order_matrix)
        return self->method->order_matrix(self->call, csr, self->options, order_of(self, 0),
                                          order_of(self, 1));
    spr_matrix *graph;
    SPRI_TRY(spri_graph_of(csr, &graph, self->call->error));
    const spr_status status = csr->rows == csr->cols ? order_graph(self, graph, order_of(self, 0))
                                                     : order_bipartite(self, graph);
    spr_matrix_free(graph);
    return status;
}

/* For a method that orders a square matrix's sides alike. */
static spr_status find_orders(job *self) {
    const spr_matrix *csr = self->csr;
    spr_error *error = self->call->error;
    const size_t size = spri_index_size(spri_ordering_is_wide(csr->rows, csr->cols));
    spr_array **groups = self->found->groups;
    SPRI_TRY(spri_buffer_create(csr->context, csr->rows, size, &self->orders[0], error));
    if (csr->rows != csr->cols)
        SPRI_TRY(spri_buffer_create(csr->context, csr->cols, size, &self->orders[1], error));
    SPRI_TRY(fill_orders(self));
    if (csr->rows == csr->cols)
        self->orders[1] = spri_buffer_share(self->orders[0]);
    if (groups[0] && !groups[1])
        SPRI_TRY(spr_array_copy(groups[0], spr_array_context(groups[0]), &groups[1], error));
    if (self->options->side != SPR_BOTH_SIDES) {
        const int in_place = self->options->side == SPR_ROWS;
        spri_buffer_release(&self->orders[in_place]);
        spr_array_free(groups[in_place]);
        groups[in_place] = NULL;
    }
    return SPR_OK;
}

static spr_status run(const spri_call *call, const spri_method *chosen, const spr_matrix *csr,
                      const spr_reorder_options *options, spr_ordering **ordering) {
    job self = {call, chosen, options, .csr = csr};
    SPRI_TRY(spri_findings_create(&self.found, call->error));
    spr_status status = chosen->pivot ? chosen->pivot(call, csr, options, self.orders, self.found)
                                      : find_orders(&self);
    if (status == SPR_OK)
        status = spri_ordering_create(csr->context, csr->rows, self.orders[0], csr->cols,
                                      self.orders[1], ordering, call->error);
    if (status == SPR_OK)
        (*ordering)->found = spri_findings_share(self.found);
    if (status == SPR_OK && chosen->order_graph == spri_order_rcm &&
        options->rcm_effort == SPR_EFFORT_HIGH)
        status = spri_keep_narrower(csr, ordering, call->error);
    spri_findings_release(self.found);
    spri_buffer_release(&self.orders[1]);
    spri_buffer_release(&self.orders[0]);
    return status;
}

spr_status spri_reorder(const spri_call *call, const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options, spr_ordering **ordering) {
    const spri_method *chosen = spri_find_built_in(method);
    SPRI_TRY(spri_progress_tell(call->progress, "reordering", 0, call->error));
    if (chosen->needs_square)
        SPRI_TRY(spri_check_square(matrix, chosen->name, call->error));
    if (!chosen->order_graph && !chosen->order_matrix && !chosen->group && !chosen->pivot)
        return spri_ordering_identity(call->policy.context_count > 0
                                          ? spri_context_or_default(call->policy.contexts[0])
                                          : matrix->context,
                                      matrix, ordering, call->error);

    const int64_t vertices = matrix->rows + (matrix->rows == matrix->cols ? 0 : matrix->cols);
    const spri_implementations available = {chosen->name, SPRI_TAKES_CSR,
                                            vertices < chosen->gpu_vertices ? SPRI_TAKES_CSR : 0};
    spr_matrix *csr;
    SPRI_TRY(
        (chosen->needs_values ? spri_match : spri_match_pattern)(call, matrix, available, &csr));
    const spr_status status = run(call, chosen, csr, options, ordering);
    spr_matrix_free(csr);
    return status;
}
