#include "analyze/kernels.h"

static spr_status band(const spr_matrix *csr, spri_band *result, spr_error *error) {
    (void)error;
    int64_t bandwidth = 0;
    int64_t profile = 0;
#pragma omp parallel for reduction(max : bandwidth) reduction(+ : profile)                         \
    num_threads(spri_threads_for(csr->context, csr->rows))
    for (int64_t row = 0; row < csr->rows; row++) {
        const spri_band mine = spri_band_of_row(spri_offsets(csr), spri_col_indices(csr), row);
        bandwidth = spri_max(bandwidth, mine.bandwidth);
        profile += mine.profile;
    }
    *result = (spri_band){bandwidth, profile};
    return SPR_OK;
}

/* A union-find that threads share. Parents only ever fall, so a stale read is still an ancestor,
 * and only the link of a root needs to be atomic. */
static int64_t find_root(int64_t *parents, int64_t vertex) {
    for (;;) {
        const int64_t parent = __atomic_load_n(&parents[vertex], __ATOMIC_RELAXED);
        const int64_t above = __atomic_load_n(&parents[parent], __ATOMIC_RELAXED);
        if (above == parent)
            return parent;
        __atomic_store_n(&parents[vertex], above, __ATOMIC_RELAXED);
        vertex = above;
    }
}

/* True if the vertices were apart. */
static bool join(int64_t *parents, int64_t a, int64_t b) {
    for (;;) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a == b)
            return false;
        int64_t higher = spri_max(a, b);
        if (__atomic_compare_exchange_n(&parents[higher], &higher, spri_min(a, b), false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    }
}

static spr_status components(const spr_matrix *csr, int64_t *count, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    int64_t *parents = spri_scratch_take(&scratch, csr->rows, sizeof *parents);
    SPRI_TRY(scratch.status);
    for (int64_t row = 0; row < csr->rows; row++)
        parents[row] = row;
    const spri_indices offsets = spri_offsets(csr);
    int64_t joins = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : joins)                              \
    num_threads(spri_threads_for(csr->context, csr->nnz))
    for (int64_t row = 0; row < csr->rows; row++)
        for (int64_t k = spri_get(offsets, row); k < spri_get(offsets, row + 1); k++)
            joins += join(parents, row, spri_get(spri_col_indices(csr), k));
    *count = csr->rows - joins;
    return spri_scratch_release(&scratch);
}

static spr_status fingerprint(const spr_matrix *csr, uint64_t *result, spr_error *error) {
    (void)error;
    const spri_indices offsets = spri_offsets(csr);
    const spri_indices cols = spri_col_indices(csr);
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(spri_threads_for(csr->context, csr->nnz))
    for (int64_t at = 0; at < csr->rows + csr->nnz; at++)
        sum += spri_fingerprint_term(offsets, cols, csr->rows, at);
    *result = sum;
    return SPR_OK;
}

const spri_analyze_kernels spri_host_analyze_kernels = {
    .band = band, .components = components, .fingerprint = fingerprint};
