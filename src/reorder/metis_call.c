#include "reorder/metis_call.h"

#include "formats/kernels.h"

#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

const bool spri_has_metis = true;

enum { IDX_IS_WIDE = sizeof(idx_t) == sizeof(int64_t) };

typedef struct metis_job {
    idx_t vertices;
    idx_t parts; /* 0: nested dissection */
    bool recursive;
    real_t *shares; /* of each part and constraint; NULL: even */
    idx_t *offsets;
    idx_t *neighbours;
    idx_t constraints;
    idx_t *vertex_weights;
    idx_t *edge_weights;
    idx_t *result;
    idx_t *inverse;
    idx_t options[METIS_NOPTIONS];
} metis_job;

/* METIS corrupts the heap on a self-loop, so the copy leaves out the diagonal. */
static void copy_graph(const spr_matrix *graph, spri_metis_weights weights, const metis_job *job) {
    const spri_indices offsets = spri_offsets(graph);
    idx_t count = 0;
    job->offsets[0] = 0;
    for (int64_t vertex = 0; vertex < graph->rows; vertex++) {
        for (int64_t k = spri_get(offsets, vertex); k < spri_get(offsets, vertex + 1); k++) {
            if (spri_get(spri_col_indices(graph), k) == vertex)
                continue;
            if (weights.of_edges)
                job->edge_weights[count] = (idx_t)weights.of_edges[k];
            job->neighbours[count++] = (idx_t)spri_get(spri_col_indices(graph), k);
        }
        job->offsets[vertex + 1] = count;
    }
    for (int64_t i = 0; weights.of_vertices && i < graph->rows * weights.constraints; i++)
        job->vertex_weights[i] = (idx_t)weights.of_vertices[i];
}

static void set_options(const spr_reorder_options *options, metis_job *job) {
    idx_t *set = job->options;
    METIS_SetDefaultOptions(set);
    set[METIS_OPTION_SEED] = (idx_t)(options->seed & INT32_MAX);
    if (job->parts > 0 && options->metis_objective == SPR_METIS_VOLUME)
        set[METIS_OPTION_OBJTYPE] = METIS_OBJTYPE_VOL;
    if (options->metis_random_matching)
        set[METIS_OPTION_CTYPE] = METIS_CTYPE_RM;
    if (options->metis_imbalance > 0)
        set[METIS_OPTION_UFACTOR] = options->metis_imbalance;
    if (options->metis_iterations > 0)
        set[METIS_OPTION_NITER] = options->metis_iterations;
    if (options->metis_tries > 0)
        set[job->parts > 0 ? METIS_OPTION_NCUTS : METIS_OPTION_NSEPS] = options->metis_tries;
}

static int call_metis(metis_job *job) {
    if (job->parts == 0)
        return METIS_NodeND(&job->vertices, job->offsets, job->neighbours, NULL, job->options,
                            job->result, job->inverse);

    idx_t objective;
    return (job->recursive ? METIS_PartGraphRecursive : METIS_PartGraphKway)(
        &job->vertices, &job->constraints, job->offsets, job->neighbours, job->vertex_weights, NULL,
        job->edge_weights, &job->parts, job->shares, NULL, job->options, &objective, job->result);
}

/* METIS is not thread-safe, reseeds rand(), and puts the handlers of SIGTERM and SIGABRT back
 * without their flags. This shields the caller from all three. */
static int call_metis_shielded(metis_job *job) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int32_t random_state[32];
    struct sigaction on_terminate;
    struct sigaction on_abort;
    pthread_mutex_lock(&lock);
    sigaction(SIGTERM, NULL, &on_terminate);
    sigaction(SIGABRT, NULL, &on_abort);
    char *callers_state = initstate(1, (char *)random_state, sizeof random_state);
    const int outcome = call_metis(job);
    setstate(callers_state);
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    pthread_mutex_unlock(&lock);
    return outcome;
}

static spr_status status_of(int outcome, spr_error *error) {
    switch (outcome) {
    case METIS_OK: return SPR_OK;
    case METIS_ERROR_MEMORY: return SPRI_FAIL(error, SPR_ERROR_MEMORY, "METIS ran out of memory");
    case METIS_ERROR_INPUT:
        return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "METIS refused its options");
    default: return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "METIS failed, or was sent SIGTERM");
    }
}

static spr_status run(const spr_matrix *graph, int64_t parts, double first_share,
                      spri_metis_weights weights, const spr_reorder_options *options,
                      spri_indices result, spr_error *error) {
    if (!IDX_IS_WIDE &&
        (graph->widths != SPR_32_32 || graph->rows * weights.constraints > INT32_MAX))
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "this METIS has 32-bit indices, too narrow for a graph of %" PRId64
                         " vertices and %" PRId64 " entries",
                         graph->rows, graph->nnz);
    spri_scratch scratch = spri_scratch_on(graph->context, error);
    metis_job job = {.vertices = (idx_t)graph->rows,
                     .parts = (idx_t)parts,
                     .constraints = (idx_t)weights.constraints,
                     .recursive = options->metis_recursive};
    job.offsets = spri_scratch_take(&scratch, graph->rows + 1, sizeof(idx_t));
    job.neighbours = spri_scratch_take(&scratch, graph->nnz + 1, sizeof(idx_t));
    job.result = spri_scratch_take(&scratch, graph->rows, sizeof(idx_t));
    job.inverse = spri_scratch_take(&scratch, graph->rows, sizeof(idx_t));
    if (weights.of_vertices)
        job.vertex_weights =
            spri_scratch_take(&scratch, graph->rows * weights.constraints, sizeof(idx_t));
    if (weights.of_edges)
        job.edge_weights = spri_scratch_take(&scratch, graph->nnz + 1, sizeof(idx_t));
    if (first_share > 0)
        job.shares = spri_scratch_take(&scratch, 2 * weights.constraints, sizeof *job.shares);
    for (int64_t i = 0; job.shares && i < 2 * weights.constraints; i++)
        job.shares[i] = (real_t)(i < weights.constraints ? first_share : 1 - first_share);
    if (scratch.status == SPR_OK) {
        copy_graph(graph, weights, &job);
        set_options(options, &job);
        scratch.status = status_of(call_metis_shielded(&job), error);
    }
    if (scratch.status == SPR_OK)
        scratch.status =
            spri_formats(graph->context)
                ->shift(graph->context, result, spri_indices_of(job.result, IDX_IS_WIDE),
                        graph->rows, 0, error);
    return spri_scratch_release(&scratch);
}

spr_status spri_metis_partition(const spr_matrix *graph, int64_t parts, double first_share,
                                spri_metis_weights weights, const spr_reorder_options *options,
                                spri_indices part_of, spr_error *error) {
    return run(graph, parts, first_share, weights, options, part_of, error);
}

spr_status spri_metis_dissect(const spr_matrix *graph, const spr_reorder_options *options,
                              spri_indices old_of_new, spr_error *error) {
    return run(graph, 0, 0, (spri_metis_weights){.constraints = 1}, options, old_of_new, error);
}
