/* The sampled dense product: its checks, and the host's loop. */
#include "formats/array.h"
#include "formats/host/host.h"
#include "multiply/plan.h"

#include <complex.h>

#define DEFINE_DOT(name, SCALAR, conjugate)                                                        \
    SPRI_VECTORISED static void name(const spri_sampling *job, spri_range pairs) {                 \
        typedef SCALAR scalar;                                                                     \
        const spri_dense left = job->left, right = job->right;                                     \
        for (int64_t k = pairs.begin; k < pairs.end; k++) {                                        \
            const scalar *a =                                                                      \
                (const scalar *)left.data + spri_get(job->rows, k) * left.row_stride;              \
            const scalar *b =                                                                      \
                (const scalar *)right.data + spri_get(job->cols, k) * right.row_stride;            \
            scalar sum = 0;                                                                        \
            _Pragma("omp simd reduction(+ : sum)") for (int64_t j = 0; j < left.cols; j++) sum +=  \
                a[j * left.col_stride] * conjugate(b[j * right.col_stride]);                       \
            ((scalar *)job->values.data)[k * job->values.row_stride] = sum;                        \
        }                                                                                          \
    }
DEFINE_DOT(sample_f32, float, )
DEFINE_DOT(sample_f64, double, )
DEFINE_DOT(sample_cf32, float _Complex, conjf)
DEFINE_DOT(sample_cf64, double _Complex, conj)

static spr_status sample_on_host(spr_context *context, const spri_sampling *job, spr_error *error) {
    const int64_t count = job->values.rows;
    for (int64_t k = 0; k < count; k++) {
        const int64_t row = spri_get(job->rows, k), col = spri_get(job->cols, k);
        if (row < 0 || row >= job->left.rows || col < 0 || col >= job->right.rows)
            return SPRI_FAIL(error, SPR_ERROR_DATA,
                             "pair %" PRId64 " is (%" PRId64 ", %" PRId64 "), outside %" PRId64
                             " x %" PRId64,
                             k, row, col, job->left.rows, job->right.rows);
    }
    const int parts = spri_threads_for(context, count * job->left.cols);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        (job->type == SPR_F32           ? sample_f32
         : job->type == SPR_F64         ? sample_f64
         : job->type == SPR_COMPLEX_F32 ? sample_cf32
                                        : sample_cf64)(job, spri_share(count, part, parts));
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

spr_status spr_sample_product(spr_matrix_view pairs, const spr_array *left, const spr_array *right,
                              void *stream, spr_array *values, spr_error *error) {
    SPRI_REQUIRE(left, error);
    SPRI_REQUIRE(right, error);
    SPRI_REQUIRE(values, error);
    if (pairs.layout != SPR_COO || pairs.widths < SPR_32_32 || pairs.widths > SPR_64_64)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the pairs must be a COO view with its widths");
    if (!spri_is_floating(values->type) || !values->writable)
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
                               spri_indices_of((void *)pairs.row_indices, wide),
                               spri_indices_of((void *)pairs.col_indices, wide),
                               spri_dense_of(left),
                               spri_dense_of(right),
                               spri_dense_of(values)};
    return spri_multipliers(&lent)->sample(&lent, &job, error);
}
