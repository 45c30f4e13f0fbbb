/* The sampled dense product: its checks, and the host's loop. */
#include "core/threads.h"
#include "formats/array.h"
#include "formats/host/host.h"
#include "multiply/host_operands.h"
#include "multiply/kernels.h"

#include <complex.h>

enum { RIGHT_LEAD = 8 }; /* edges by which a row of `right` is asked for ahead */

#define CONJUGATE(Sum, z) (sizeof(Sum) == sizeof(__real__(z)) ? (z) : (Sum)conj(z))

#define DEFINE_SAMPLE(name, tag, Operand, Sum, widen, narrow)                                      \
    SPRI_INLINE Sum dot_of_##name(const spri_sampling *job, int64_t place, const Operand *left,    \
                                  const Operand *right, spri_range cols) {                         \
        const int64_t left_step = job->left.col_stride, right_step = job->right.col_stride;        \
        Sum sum = 0;                                                                               \
        if (job->values.winners || left_step != 1 || right_step != 1)                              \
            for (int64_t c = cols.begin; c < cols.end; c++) {                                      \
                const Sum term =                                                                   \
                    widen(left[c * left_step]) * CONJUGATE(Sum, widen(right[c * right_step]));     \
                sum +=                                                                             \
                    job->values.winners                                                            \
                        ? term *                                                                   \
                              (Sum)(spri_winners_from(&job->values, place, job->left.cols, c) & 1) \
                        : term;                                                                    \
            }                                                                                      \
        else                                                                                       \
            _Pragma("omp simd reduction(+ : sum)") for (int64_t c = cols.begin; c < cols.end; c++) \
                sum += widen(left[c]) * CONJUGATE(Sum, widen(right[c]));                           \
        return sum;                                                                                \
    }                                                                                              \
                                                                                                   \
    SPRI_VECTORISED static void sample_##name(spri_sampling job, spri_range edges) {               \
        const Operand *left = job.left.data, *right = job.right.data;                              \
        const int64_t width = job.left.cols / job.values.heads;                                    \
        for (int64_t k = edges.begin; k < edges.end; k++) {                                        \
            const int64_t place = spri_mapped(job.edges.places, k);                                \
            const int64_t coming =                                                                 \
                spri_get(job.edges.cols, spri_min(k + RIGHT_LEAD, edges.end - 1));                 \
            __builtin_prefetch(right + coming * job.right.row_stride);                             \
            for (int head = 0; head < job.values.heads; head++) {                                  \
                const double _Complex sum = dot_of_##name(                                         \
                    &job, place, left + spri_row_of_edge(&job.edges, k) * job.left.row_stride,     \
                    right + spri_get(job.edges.cols, k) * job.right.row_stride,                    \
                    (spri_range){head * width, (head + 1) * width});                               \
                spri_store_value(job.values.type, job.values.data,                                 \
                                 place *job.values_stride + head,                                  \
                                 (spr_complex){creal(sum), cimag(sum)});                           \
            }                                                                                      \
        }                                                                                          \
    }
SPRI_HOST_OPERANDS(DEFINE_SAMPLE)

typedef struct shared_out {
    const spri_sampling *sampling;
    int parts;
} shared_out;

static void sample_part(void *user, int part) {
    const shared_out *self = user;
    const spri_range edges = spri_share(self->sampling->edges.count, part, self->parts);
#define RUN_IN(name, tag, ...)                                                                     \
    if (self->sampling->type == (tag))                                                             \
        sample_##name(*self->sampling, edges);
    SPRI_HOST_OPERANDS(RUN_IN)
}

static spr_status sample_on_host(spr_context *context, const spri_sampling *sampling,
                                 spr_error *error) {
    (void)error;
    shared_out whole = {sampling,
                        spri_threads_for(context, sampling->edges.count * sampling->left.cols)};
    spri_run_parts(context, whole.parts, sample_part, &whole);
    return SPR_OK;
}

const spri_multiply_kernels spri_host_multiply_kernels = {SPR_CPU, .sample = sample_on_host};

static spr_status check_array(const spr_array *array, const char *name, int64_t rows, int64_t cols,
                              const spr_array *values, spr_error *error) {
    if (!spri_shares_memory(array->context, values->context) || array->type != values->type)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "`%s` is %s on %s, but `values` is %s on %s",
                         name, spr_type_name(array->type), array->context->name,
                         spr_type_name(values->type), values->context->name);
    if (array->rows != rows || array->cols != cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "`%s` is %" PRId64 " x %" PRId64 ", not %" PRId64 " x %" PRId64, name,
                         array->rows, array->cols, rows, cols);
    if (array != values && spri_arrays_overlap(array, values))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "`%s` and `values` overlap", name);
    return SPR_OK;
}

static spr_status check_pairs(const spri_sampling *job, spr_error *error) {
    for (int64_t k = 0; k < job->edges.count; k++) {
        const int64_t row = spri_get(job->edges.rows, k), col = spri_get(job->edges.cols, k);
        if (row < 0 || row >= job->left.rows || col < 0 || col >= job->right.rows)
            return SPRI_FAIL(error, SPR_ERROR_DATA,
                             "pair %" PRId64 " is (%" PRId64 ", %" PRId64 "), outside %" PRId64
                             " x %" PRId64,
                             k, row, col, job->left.rows, job->right.rows);
    }
    return SPR_OK;
}

spr_status spr_sample_product(spr_matrix_view pairs, const spr_array *left, const spr_array *right,
                              void *stream, spr_array *values, spr_error *error) {
    SPRI_REQUIRE(left, error);
    SPRI_REQUIRE(right, error);
    SPRI_REQUIRE(values, error);
    if (pairs.layout != SPR_COO || pairs.widths < SPR_32_32 || pairs.widths > SPR_64_64)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the pairs must be a COO view with its widths");
    if (spri_is_integer(values->type) || !values->writable)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "`values` must be writable, and of a floating-point type");
    SPRI_TRY(check_array(left, "left", pairs.rows, left->cols, values, error));
    SPRI_TRY(check_array(right, "right", pairs.cols, left->cols, values, error));
    SPRI_TRY(check_array(values, "values", pairs.nnz, 1, values, error));
    if (pairs.nnz == 0)
        return SPR_OK;
    SPRI_REQUIRE(pairs.row_indices, error);
    SPRI_REQUIRE(pairs.col_indices, error);
    const bool wide = pairs.widths == SPR_64_64;
    spr_context lent = spri_context_on(values->context, stream);
    SPRI_TRY(spri_check_pointer(&lent, pairs.row_indices, wide ? SPR_I64 : SPR_I32, "row_indices",
                                error));
    SPRI_TRY(spri_check_pointer(&lent, pairs.col_indices, wide ? SPR_I64 : SPR_I32, "col_indices",
                                error));
    const spri_sampling job = {values->type,
                               {pairs.nnz, spri_indices_of((void *)pairs.row_indices, wide),
                                .cols = spri_indices_of((void *)pairs.col_indices, wide)},
                               spri_dense_of(left),
                               spri_dense_of(right),
                               {values->buffer.data, values->type, .heads = 1},
                               spri_dense_of(values).row_stride};
    if (spri_multipliers(&lent)->device == SPR_CPU)
        SPRI_TRY(check_pairs(&job, error));
    return spri_multipliers(&lent)->sample(&lent, &job, error);
}
