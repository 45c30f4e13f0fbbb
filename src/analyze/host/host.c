/* The host's kernels for this layer. See analyze/kernels.h. */
#include "analyze/host/host.h"
#include "analyze/jaccard.h"
#include "analyze/kernels.h"
#include "core/threads.h"
#include "formats/sets.h"

static spr_status band(const spr_matrix *csr, spri_band *result, spr_error *error) {
    (void)error;
    int64_t bandwidth = 0;
    int64_t profile = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->rows), reduction(max : bandwidth) reduction(+ : profile))
    for (int64_t row = 0; row < csr->rows; row++) {
        const spri_band mine = spri_band_of_row(spri_offsets(csr), spri_col_indices(csr), row);
        bandwidth = spri_max(bandwidth, mine.bandwidth);
        profile += mine.profile;
    }
    *result = (spri_band){bandwidth, profile};
    return SPR_OK;
}

static spr_status components(const spr_matrix *csr, spri_indices labels, int64_t *count,
                             spr_error *error) {
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    int64_t *parents = spri_scratch_take(&scratch, csr->rows, sizeof *parents);
    SPRI_TRY(scratch.status);
    for (int64_t row = 0; row < csr->rows; row++)
        parents[row] = row;
    const spri_indices offsets = spri_offsets(csr);
    int64_t joins = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->nnz), schedule(dynamic, 1024) reduction(+ : joins))
    for (int64_t row = 0; row < csr->rows; row++)
        for (int64_t k = spri_get(offsets, row); k < spri_get(offsets, row + 1); k++)
            joins += spri_join(parents, row, spri_get(spri_col_indices(csr), k));
    *count = csr->rows - joins;
    for (int64_t row = 0, next = 0; labels.data && row < csr->rows; row++)
        spri_set(labels, row, parents[row] == row ? next++ : spri_get(labels, parents[row]));
    return spri_scratch_release(&scratch);
}

static spr_status fingerprint(const spr_matrix *csr, uint64_t *result, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    const spri_indices cols = spri_col_indices(csr);
    uint64_t sum = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->nnz), reduction(+ : sum))
    for (int64_t at = 0; at < csr->rows + csr->nnz; at++)
        sum += spri_fingerprint_term(offsets, cols, csr->rows, at);
    *result = sum;
    return SPR_OK;
}

static spr_status jaccard(const spr_matrix *graph, const spr_matrix *weights, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(graph);
    const spri_indices neighbours = spri_col_indices(graph);
    double *values = spri_values(weights);
    SPRI_PARALLEL_FOR(spri_threads_for(graph->context, 16 * graph->nnz), schedule(dynamic, 64))
    for (int64_t row = 0; row < weights->rows; row++) {
        for (int64_t k = spri_get(spri_offsets(weights), row);
             k < spri_get(spri_offsets(weights), row + 1); k++) {
            const int64_t col = spri_get(spri_col_indices(weights), k);
            values[k] = spri_jaccard(offsets, neighbours, row, col,
                                     spri_count_shared(offsets, neighbours, row, col, 0, 1));
        }
    }
    return SPR_OK;
}

const spri_analyze_kernels spri_host_analyze_kernels = {.band = band,
                                                        .components = components,
                                                        .fingerprint = fingerprint,
                                                        .jaccard = jaccard,
                                                        .survey = spri_host_survey};
