/* Bringing two matrices to one context and type, and making room for their product. */
#include "spreorder/matmul.h"

#include "formats/layouts/plain.h"
#include "formats/match.h"
#include "matmul/kernels.h"

#include <unistd.h>

static const spri_matmul_kernels *kernels_of(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_matmul_kernels : context->backend->matmul;
}

static spr_type type_of_product(spr_type a, spr_type b) {
    if (a == SPR_PATTERN && b == SPR_PATTERN)
        return SPR_PATTERN;
    const bool single =
        (a == SPR_PATTERN || spri_is_single(a)) && (b == SPR_PATTERN || spri_is_single(b));
    if (spri_is_complex(a) || spri_is_complex(b))
        return single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64;
    return single ? SPR_F32 : SPR_F64;
}

static spr_status check_shapes(const spr_matrix *a, const spr_matrix *b, const spr_matrix *like,
                               spr_error *error) {
    if (a->cols != b->rows)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "A has %" PRId64 " columns, but B has %" PRId64 " rows", a->cols, b->rows);
    if (like && (like->rows != a->rows || like->cols != b->cols))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the product is %" PRId64 " x %" PRId64
                         ", but " SPRI_OPTION("like") " is %" PRId64 " x %" PRId64,
                         a->rows, b->cols, like->rows, like->cols);
    const int64_t longest = spri_max(spri_max(a->rows, a->cols), b->cols);
    if (longest >= INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "a product's operands have under 2^31 - 1 rows and columns, not %" PRId64,
                         longest);
    return SPR_OK;
}

/* As a CSR with narrow columns. A NULL `context` leaves that to the policy. */
static spr_status prepare(const spri_call *call, const spr_matrix *given, spr_context *context,
                          spr_type type, spr_matrix **csr) {
    const spri_implementations available = {"multiplying", SPRI_TAKES_CSR, SPRI_TAKES_CSR};
    spr_matrix *placed;
    SPRI_TRY(context ? spri_convert(call, given, SPR_CSR, context, &placed)
                     : spri_match(call, given, available, &placed));
    const spr_status status = spri_matrix_cast(
        placed, type, placed->widths == SPR_64_64 ? SPR_WIDTHS_AUTO : placed->widths, false, csr,
        call->error);
    spr_matrix_free(placed);
    return status;
}

/* The host would map more than it has, and then kill the program that touches it. */
static double room_on(const spr_context *context) {
    if (context->memory_limit)
        return (double)context->memory_limit - (double)spr_context_bytes_in_use(context);
    return spri_is_host(context) ? (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)
                                 : INFINITY;
}

static spr_status create_result(spr_matrix *shape, int64_t *lengths, spr_matrix **c,
                                spr_error *error) {
    spr_context *context = shape->context;
    const spri_indices offsets = spri_indices_of(lengths, true);
    SPRI_TRY(spri_formats(context)->sum_lengths(context, offsets, shape->rows, &shape->nnz, error));
    shape->widths = spri_widths_needed(shape);
    const double bytes =
        (double)shape->nnz * (double)(sizeof(int32_t) + spr_type_size(shape->type)) +
        (double)spri_bytes_of_part(shape, SPR_OFFSETS);
    if (bytes > room_on(context) || spri_matrix_create(shape, c, NULL) != SPR_OK)
        return SPRI_FAIL(
            error, spri_is_host(context) ? SPR_ERROR_MEMORY : SPR_ERROR_DEVICE_MEMORY,
            "out of memory on %s: the product has %" PRId64 " entries, and needs %.1f MiB%s",
            context->name, shape->nnz, bytes / (1 << 20),
            context->memory_limit && bytes > room_on(context) ? ", which is over the memory limit"
                                                              : "");
    return spri_formats(context)->shift(context, spri_offsets(*c), offsets, shape->rows + 1, 0,
                                        error);
}

static spr_status find_offsets(const spri_call *call, const spr_matrix *a, const spr_matrix *b,
                               spr_matrix **c) {
    spr_matrix shape = {a->context, SPR_CSR, SPR_32_32, a->type, a->rows, .cols = b->cols};
    spri_scratch scratch = spri_scratch_on(a->context, call->error);
    int64_t *lengths = spri_scratch_take(&scratch, a->rows + 1, sizeof *lengths);
    if (lengths)
        scratch.status = kernels_of(a->context)->count(a, b, lengths, call->progress, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = create_result(&shape, lengths, c, call->error);
    return spri_scratch_release(&scratch);
}

static spr_status share_pattern(const spri_call *call, const spr_matrix *like, const spr_matrix *a,
                                spr_matrix **c) {
    spr_matrix *pattern;
    SPRI_TRY(prepare(call, like, a->context, SPR_PATTERN, &pattern));
    spr_matrix shape = *pattern;
    shape.type = a->type;
    const spr_status status = spri_matrix_create(&shape, c, call->error);
    spr_matrix_free(pattern);
    return status;
}

static spr_status multiply(const spr_matrix *a, const spr_matrix *b, const spr_matrix *like,
                           const spr_policy *policy, spr_matrix **c, spr_error *error) {
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    SPRI_TRY(check_shapes(a, b, like, error));
    const spr_type type = type_of_product(a->type, b->type);
    spr_matrix *left, *right = NULL;
    int64_t stray = -1;
    SPRI_TRY(prepare(&call, a, NULL, type, &left));
    spr_status status = prepare(&call, b, left->context, type, &right);
    if (status == SPR_OK)
        status = like ? share_pattern(&call, like, left, c) : find_offsets(&call, left, right, c);
    if (status == SPR_OK)
        status =
            kernels_of(left->context)->fill(left, right, *c, like, &stray, call.progress, error);
    if (status == SPR_OK && stray >= 0)
        status = SPRI_FAIL(
            error, SPR_ERROR_MISMATCH,
            "row %" PRId64
            " of the product, counting from 0, has an entry that " SPRI_OPTION("like") " lacks",
            stray);
    spr_matrix_free(right);
    spr_matrix_free(left);
    return spri_matrix_finish(status, c);
}

spr_status spr_matmul(const spr_matrix *a, const spr_matrix *b, const spr_policy *policy,
                      spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(a, error);
    SPRI_REQUIRE(b, error);
    return multiply(a, b, NULL, policy, result, error);
}

spr_status spr_matmul_refill(const spr_matrix *a, const spr_matrix *b, const spr_matrix *like,
                             const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(a, error);
    SPRI_REQUIRE(b, error);
    SPRI_REQUIRE(like, error);
    return multiply(a, b, like, policy, result, error);
}
