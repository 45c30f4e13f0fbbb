/* The numbers of entries in rows and columns. */
#include "analyze/host/host.h"
#include "core/threads.h"

static spr_status count_columns(const spr_matrix *csr, int64_t *degrees, spr_error *error) {
    /* Each thread counts in a table of its own, and the tables stay smaller than the matrix. */
    const int parts =
        (int)spri_min(spri_threads_for(csr->context, csr->nnz), 1 + csr->nnz / (2 * csr->cols + 1));
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    int64_t *others = spri_scratch_take(&scratch, (parts - 1) * csr->cols, sizeof *others);
    SPRI_TRY(scratch.status);
    const spri_indices cols = spri_col_indices(csr);
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        int64_t *counts = part == 0 ? degrees : others + (part - 1) * csr->cols;
        const spri_range entries = spri_share(csr->nnz, part, parts);
        memset(counts, 0, (size_t)csr->cols * sizeof *counts);
        for (int64_t k = entries.begin; k < entries.end; k++)
            counts[spri_get(cols, k)]++;
    }
    SPRI_PARALLEL_FOR(parts)
    for (int64_t col = 0; col < csr->cols; col++)
        for (int part = 1; part < parts; part++)
            degrees[col] += others[(part - 1) * csr->cols + col];
    return spri_scratch_release(&scratch);
}

spr_status spri_list_degrees(const spr_matrix *csr, spr_side side, int64_t *degrees,
                             spr_error *error) {
    if (side == SPR_COLUMNS)
        return count_columns(csr, degrees, error);
    SPRI_PARALLEL_FOR(spri_threads_for(csr->context, csr->rows))
    for (int64_t row = 0; row < csr->rows; row++)
        degrees[row] = spri_get(spri_offsets(csr), row + 1) - spri_get(spri_offsets(csr), row);
    return SPR_OK;
}

/* having[d] of the `count` lines have degree d. Summing in that order makes the result repeat. */
static void summarise(const int64_t *having, int64_t count, spr_degrees *summary) {
    double logs = 0, squares = 0;
    int64_t before = 0;
    for (int64_t degree = summary->max; degree >= 0; degree--) {
        if (having[degree] == 0)
            continue;
        const int64_t after = before + having[degree];
        const int middles = (before <= count / 2 && count / 2 < after) +
                            (before <= (count - 1) / 2 && (count - 1) / 2 < after);
        const double distance = (double)degree - summary->mean;
        summary->median += middles * (double)degree / 2;
        summary->min = degree;
        summary->distribution[spri_bits_below(degree + 1)] += having[degree];
        squares += (double)having[degree] * distance * distance;
        logs += degree > 0 ? (double)having[degree] * log((double)degree) : 0;
        before = after;
    }
    summary->empty = having[0];
    summary->deviation = sqrt(squares / (double)count);
    summary->geometric_mean = count > having[0] ? exp(logs / (double)(count - having[0])) : 0;
}

spr_status spri_summarise_degrees(const spr_matrix *csr, spr_side side, spr_degrees *summary,
                                  spr_error *error) {
    const int64_t count = side == SPR_ROWS ? csr->rows : csr->cols;
    *summary = (spr_degrees){0};
    if (count == 0)
        return SPR_OK;
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    int64_t *degrees = spri_scratch_take(&scratch, count, sizeof *degrees);
    if (scratch.status == SPR_OK)
        scratch.status = spri_list_degrees(csr, side, degrees, error);
    for (int64_t i = 0; i < count && scratch.status == SPR_OK; i++)
        summary->max = spri_max(summary->max, degrees[i]);
    int64_t *having = spri_scratch_take(&scratch, summary->max + 1, sizeof *having);
    if (scratch.status == SPR_OK) {
        memset(having, 0, (size_t)(summary->max + 1) * sizeof *having);
        for (int64_t i = 0; i < count; i++)
            having[degrees[i]]++;
        summary->mean = (double)csr->nnz / (double)count;
        summarise(having, count, summary);
    }
    return spri_scratch_release(&scratch);
}
