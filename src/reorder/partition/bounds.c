/* Parts that fit a given room. Rows and entries add up, so the first cut nearly always keeps their
 * bounds. Distinct columns do not: a cut shows what each region needs, and the next allows for it.
 */
#include "reorder/partition/loops/bounds.h"

#include "formats/kernels.h"
#include "reorder/partition/problem.h"

/* It doubles with each cut, so that a few reach parts of one row, which always fit. */
static const double FIRST_CAUTION = 0.02;

static double bound(int64_t given) {
    return given > 0 ? (double)given : INFINITY;
}

static spr_status measure(const spri_partition_problem *p, const spri_graph *columns,
                          spri_bounding in, spri_totals *totals, spri_scratch *scratch) {
    const spri_graph rows = {p->rows.size, .constraints = SPRI_HOLDINGS, .weights = in.of_rows};
    spri_members members;
    int64_t volume;
    in.of_parts = spri_scratch_take(scratch, p->parts * SPRI_HOLDINGS, sizeof *in.of_parts);
    in.columns = spri_scratch_zeros(scratch, p->parts, sizeof *in.columns);
    SPRI_TRY(spri_list_members(p->part_of, rows.size, p->parts, scratch, &members));
    SPRI_TRY(spri_sum_by_part(p, &rows, members, in.of_parts));
    if (p->options.most_columns > 0)
        SPRI_TRY(spri_count_touches(p, columns, columns->size - p->a->cols, in.columns, &volume));
    return spri_raise_shares(scratch->context, rows.size, in, totals, scratch->error);
}

static spr_status search(spri_partition_problem *p, const spri_graph *columns) {
    const spr_partition_options *options = &p->options;
    spr_error *error = p->call->error;
    spri_bounding in = {spri_offsets(p->a), bound(options->most_rows), bound(options->most_entries),
                        bound(options->most_columns), .part_of = p->part_of};
    in.shares = spri_scratch_take(&p->memory, p->rows.size, sizeof *in.shares);
    in.of_rows = spri_scratch_take(&p->memory, p->rows.size * SPRI_HOLDINGS, sizeof *in.of_rows);
    SPRI_TRY(p->memory.status);
    spri_totals totals;
    SPRI_TRY(spri_start_shares(p->a->context, p->rows.size, in, &totals, error));
    if (spri_first(&totals, 0) >= 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "row %" PRId64
                         ", counting from 0, has more than the %.0f entries that fit a part",
                         spri_first(&totals, 0), fmin(in.most_entries, in.most_columns));
    for (int attempt = 0; attempt == 0 || totals.maxima[0] > 1; attempt++) {
        const double needed = ceil(totals.sums[0] / SPRI_FULL_SHARE * (1 + options->imbalance));
        p->parts = spri_max(p->parts, (int64_t)fmin(needed, (double)p->rows.size));
        SPRI_TRY(spri_cut_with_kway(p, in.shares));
        in.caution = 1 + ldexp(FIRST_CAUTION, attempt);
        spri_scratch scratch = spri_scratch_on(p->a->context, error);
        scratch.status = measure(p, columns, in, &totals, &scratch);
        SPRI_TRY(spri_scratch_release(&scratch));
    }
    return SPR_OK;
}

spr_status spri_cut_within_bounds(spri_partition_problem *p) {
    /* The graph of a rectangular matrix lists the columns, and so does a symmetric pattern. */
    if (p->options.most_columns == 0 || p->a->rows != p->a->cols || p->pattern->nnz == p->a->nnz)
        return search(p, &p->graph);
    spr_matrix *narrow = NULL, *transposed = NULL;
    spri_graph columns;
    spr_status status =
        spri_matrix_cast(p->a, SPR_PATTERN, SPR_WIDTHS_AUTO, false, &narrow, p->call->error);
    if (status == SPR_OK)
        status = spri_formats(p->a->context)->transpose(narrow, &transposed, p->call->error);
    if (status == SPR_OK)
        status = spri_view_graph(transposed, &columns, p->call->error);
    if (status == SPR_OK)
        status = search(p, &columns);
    spr_matrix_free(transposed);
    spr_matrix_free(narrow);
    return status;
}
