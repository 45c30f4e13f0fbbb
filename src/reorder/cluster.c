/* Nested clusters of rows that share columns. It takes a fixed, small number of passes over the
 * rows, and needs no symmetric graph. */
#include "reorder/loops/cluster.h"
#include "formats/kernels.h"
#include "reorder/method.h"

enum { WIDEST_KEY = 62 }; /* so that the limit of the keys is an int64_t */

static spr_status find_keys(const spr_matrix *csr, spri_clustering *state, spr_error *error) {
    spr_context *context = csr->context;
    if (state->owners) {
        SPRI_TRY(context->backend->zero(context, state->owners,
                                        (size_t)csr->cols * sizeof *state->owners, error));
        SPRI_TRY(spri_queue_claim_columns(context, csr->nnz, *state, error));
        SPRI_TRY(spri_queue_settle_columns(context, csr->cols, *state, error));
    }
    SPRI_TRY(spri_queue_start_clusters(context, csr->rows, *state, error));
    for (; state->level <= SPRI_CLUSTER_LEVELS; state->level++) {
        SPRI_TRY(spri_queue_bid_near(context, csr->rows, *state, error));
        SPRI_TRY(spri_queue_bid_far(context, csr->rows, *state, error));
        SPRI_TRY(spri_queue_join_seeds(context, csr->rows, *state, error));
    }
    return state->owners ? spri_queue_key_columns(context, csr->cols, *state, error) : SPR_OK;
}

spr_status spri_order_cluster(const spri_call *call, const spr_matrix *csr,
                              const spr_reorder_options *options, spri_indices row_order,
                              spri_indices col_order) {
    (void)options;
    spr_context *context = csr->context;
    if (csr->rows == 0)
        return spri_formats(context)->shift(context, col_order, spri_no_map(), csr->cols, 0,
                                            call->error);
    const int tag_bits = SPRI_CLUSTER_LEVELS * SPRI_CLUSTER_KEY_BITS;
    spri_scratch scratch = spri_scratch_on(context, call->error);
    spri_clustering state = {.offsets = spri_offsets(csr),
                             .cols = spri_col_indices(csr),
                             .rows = csr->rows,
                             .name_bits = spri_bits_below(spri_max(csr->rows, csr->nnz)),
                             .key_bits =
                                 (int)spri_min(spri_bits_below(csr->rows) + tag_bits, WIDEST_KEY),
                             .level = 1};
    if (csr->rows != csr->cols)
        state.owners = spri_scratch_take(&scratch, csr->cols, sizeof *state.owners);
    state.clusters = spri_scratch_indices(&scratch, csr->rows, row_order.wide);
    state.near_bids = spri_scratch_take(&scratch, csr->rows, sizeof *state.near_bids);
    state.far_bids = spri_scratch_take(&scratch, csr->rows, sizeof *state.far_bids);
    state.keys = spri_scratch_take(&scratch, csr->rows, sizeof *state.keys);
    if (scratch.status == SPR_OK)
        scratch.status = find_keys(csr, &state, call->error);

    const spri_reorder_kernels *kernels = spri_reorderers(context);
    const int64_t limit = INT64_C(1) << state.key_bits;
    if (scratch.status == SPR_OK)
        scratch.status = kernels->argsort(context, spri_indices_of(state.keys, true), csr->rows,
                                          limit, row_order, call->error);
    if (scratch.status == SPR_OK && state.owners)
        scratch.status = kernels->argsort(context, spri_indices_of(state.owners, true), csr->cols,
                                          limit, col_order, call->error);
    return spri_scratch_release(&scratch);
}
