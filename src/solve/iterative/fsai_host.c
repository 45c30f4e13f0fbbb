/* The host's kernels for an approximate inverse. */
#include "solve/iterative/method.h"

/* A row takes some microseconds, as waking a thread does. */
enum { PART_SIZE = 256 };

static spr_status lengths_to_offsets(spr_context *context, spri_indices numbers, int64_t count,
                                     spr_error *error) {
    (void)context, (void)error;
    for (int64_t i = 0, sum = 0; i <= count; i++) {
        const int64_t length = i < count ? spri_get(numbers, i) : 0;
        spri_set(numbers, i, sum);
        sum += length;
    }
    return SPR_OK;
}

static spr_status find_fsai_rows(spr_context *context, const spri_fsai_rows *rows,
                                 spr_error *error) {
    (void)error;
    const spri_typed_code *code = spri_code_for(rows->lower.type);
    const int64_t parts = spri_ceil_div(rows->a.rows, PART_SIZE);
    const int threads = (int)spri_min(spr_context_threads(context), parts);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t part = 0; part < parts; part++)
        code->find_fsai_rows(rows, spri_share(rows->a.rows, part, parts));
    return SPR_OK;
}

const spri_solve_kernels spri_host_solve_kernels = {lengths_to_offsets, find_fsai_rows, NULL};
