#include "formats/host/host.h"

const spri_format_kernels spri_host_format_kernels = {
    .inspect = spri_host_inspect,
    .assemble = spri_host_assemble,
    .transpose = spri_host_transpose,
    .expand = spri_host_expand,
    .compress = spri_host_compress,
    .scatter = spri_host_scatter,
    .sparsify = spri_host_sparsify,
    .is_symmetric = spri_host_is_symmetric,
    .unite = spri_host_unite,
    .shift = spri_host_shift,
    .cast = spri_host_cast,
    .gather = spri_host_gather,
    .invert = spri_host_invert,
    .sum_lengths = spri_host_sum_lengths,
};

int64_t spri_first_row_at(spri_indices offsets, int64_t rows, int64_t work) {
    int64_t low = 0;
    int64_t high = rows;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (middle + spri_get(offsets, middle) < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

spri_range spri_balanced_rows(spri_indices offsets, int64_t rows, int64_t part, int64_t parts) {
    const spri_range work = spri_share(rows + spri_get(offsets, rows), part, parts);
    return (spri_range){spri_first_row_at(offsets, rows, work.begin),
                        spri_first_row_at(offsets, rows, work.end)};
}

int64_t spri_lengths_to_offsets(spri_indices offsets, int64_t rows) {
    int64_t total = 0;
    spri_set(offsets, 0, 0);
    for (int64_t row = 1; row <= rows; row++) {
        total += spri_get(offsets, row);
        spri_set(offsets, row, total);
    }
    return total;
}

spr_status spri_host_sum_lengths(spr_context *context, spri_indices numbers, int64_t count,
                                 int64_t *sum, spr_error *error) {
    (void)context, (void)error;
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t length = spri_get(numbers, i);
        spri_set(numbers, i, total);
        total += length;
    }
    spri_set(numbers, count, *sum = total);
    return SPR_OK;
}
