/* A device whose memory is the host's, so that routing can be tested on any machine. */
#include "analyze/kernels.h"
#include "matmul/kernels.h"
#include "multiply/kernels.h"
#include "reorder/kernels.h"
#include "solve/direct/lapack.h"
#include "solve/kernels.h"
#include "support/cards.h"
#include "support/harness.h"

#include <stdlib.h>

static void *allocate_poisoned(spr_context *context, size_t bytes) {
    void *data = spri_host_backend.allocate(context, bytes);
    return data ? memset(data, 0xa5, bytes) : NULL;
}

static spr_status copy_counted(spr_context *context, spri_copy_kind kind, void *to,
                               const void *from, size_t bytes, spr_error *failure) {
    if (kind == SPRI_TO_HOST)
        context->bytes_downloaded += bytes;
    return spri_host_backend.copy(context, kind, to, from, bytes, failure);
}

static spr_status solve_tridiagonal(spr_context *context, spr_type type, int rows,
                                    const void *bands, void *x, spr_error *failure) {
    (void)context;
    const size_t band = (size_t)rows * spr_type_size(type);
    void *factors = memcpy(temporary(5, band), bands, 3 * band);
    SPRI_TRY(spri_lapack_factorise(type, rows, factors, failure));
    spri_lapack_solve(type, rows, factors, x);
    return SPR_OK;
}

spr_context *create_test_device(void) {
    static spri_backend backend;
    backend = spri_host_backend;
    backend.kind = SPR_CUDA;
    backend.allocate = allocate_poisoned;
    backend.copy = copy_counted;
    backend.formats = &spri_host_format_kernels;
    backend.analyze = &spri_host_analyze_kernels;
    backend.reorder = &spri_host_reorder_kernels;
    backend.multiply = &spri_host_multiply_kernels;
    backend.matmul = &spri_host_matmul_kernels;
    static spri_solve_kernels solve;
    solve = spri_host_solve_kernels;
    solve.solve_tridiagonal = solve_tridiagonal;
    backend.solve = &solve;
    spr_context *context;
    if (spri_context_create(&backend, &context, NULL) != SPR_OK)
        abort();
    context->card = CARDS[COUNT(CARDS) - 1];
    snprintf(context->name, sizeof context->name, "test");
    return context;
}

size_t bytes_downloaded(const spr_context *context) {
    return context->bytes_downloaded;
}
