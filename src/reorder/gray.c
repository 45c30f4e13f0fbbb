/* The Gray ordering moves rows. A rectangular matrix keeps its columns in place. */
#include "formats/kernels.h"
#include "reorder/method.h"

spr_status spri_order_gray(const spri_call *call, const spr_matrix *csr,
                           const spr_reorder_options *options, spri_indices row_order,
                           spri_indices col_order) {
    const int bits = options->gray_resolution;
    if (bits != 16 && bits != 32 && bits != 64)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT,
                         "Gray's resolution must be 16, 32 or 64, not %d", bits);
    if (options->gray_threshold < 0 || options->gray_group_size < 1)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT,
                         "Gray needs a threshold of at least 0 and a group size of at least 1, not "
                         "%" PRId64 " and %" PRId64,
                         options->gray_threshold, options->gray_group_size);
    spr_reorder_options settings = *options;
    settings.gray_threshold = spri_min(options->gray_threshold, csr->cols);
    if (col_order.data)
        SPRI_TRY(spri_formats(csr->context)
                     ->shift(csr->context, col_order, spri_no_map(), csr->cols, 0, call->error));
    return spri_reorderers(csr->context)->gray(csr, &settings, row_order, call->error);
}
