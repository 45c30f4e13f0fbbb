/* A plain product in double precision, to check others against. */
#include "core/sized.h"
#include "formats/array.h"
#include "spreorder/compare.h"
#include "spreorder/convert.h"

typedef struct exact {
    spr_complex sum;
    double bound; /* the row of |A| |x| */
} exact;

static spr_complex cell_of(const spr_array *array, int64_t row, int64_t col) {
    const spri_dense dense = spri_dense_of(array);
    return spri_load_value(array->type, dense.data,
                           row * dense.row_stride + col * dense.col_stride);
}

/* A real operand has no imaginary part, so that infinity times it is not NaN. */
static double times(double a, double b, bool is_present) {
    return is_present ? a * b : 0;
}

/* Sums a row of y in all its columns at once, so that a wide x is read in whole cache lines. A
 * transposed product takes `a` as a CSC. */
static void multiply_row(const spr_matrix *a, spr_operation operation, const spr_array *x,
                         int64_t row, exact *y) {
    const spri_indices indices = a->layout == SPR_CSR ? spri_col_indices(a) : spri_row_indices(a);
    const bool complex_a = spri_is_complex(a->type);
    const bool complex_x = spri_is_complex(x->type);
    for (int64_t col = 0; col < x->cols; col++)
        y[col] = (exact){0};
    for (int64_t k = spri_get(spri_offsets(a), row); k < spri_get(spri_offsets(a), row + 1); k++) {
        spr_complex value = spri_load_value(a->type, spri_values(a), k);
        value.imag *= operation == SPR_CONJUGATE_TRANSPOSE ? -1 : 1;
        for (int64_t col = 0; col < x->cols; col++) {
            const spr_complex factor = cell_of(x, spri_get(indices, k), col);
            y[col].sum.real +=
                value.real * factor.real - times(value.imag, factor.imag, complex_a && complex_x);
            y[col].sum.imag += times(value.real, factor.imag, complex_x) +
                               times(value.imag, factor.real, complex_a);
            y[col].bound +=
                (fabs(value.real) + fabs(value.imag)) * (fabs(factor.real) + fabs(factor.imag));
        }
    }
}

/* The wider exponent keeps squares of 1e200 finite. */
static long double squared(long double real, long double imag) {
    return real * real + imag * imag;
}

static spr_status check_on_host(const spr_matrix *a, spr_operation operation, const spr_array *x,
                                const spr_array *y, spr_product_check *check, spr_error *error) {
    spri_scratch scratch = spri_scratch_on(a->context, error);
    exact *right = spri_scratch_take(&scratch, y->cols, sizeof *right);
    SPRI_TRY(scratch.status);
    long double norm = 0, distance = 0, bound = 0;
    for (int64_t row = 0; row < y->rows; row++) {
        multiply_row(a, operation, x, row, right);
        for (int64_t col = 0; col < y->cols; col++) {
            const spr_complex found = cell_of(y, row, col);
            const spr_complex sum = right[col].sum;
            norm += squared(found.real, found.imag);
            if (isfinite(sum.real) && isfinite(sum.imag))
                distance += squared(found.real - sum.real, found.imag - sum.imag);
            bound += isfinite(right[col].bound) ? squared(right[col].bound, 0) : 0;
        }
    }
    const spr_product_check found = {sizeof found, (double)sqrtl(norm),
                                     (double)sqrtl(distance / (bound > 0 ? bound : 1))};
    scratch.status = spri_give_results(check, &found, "spr_product_check", error);
    return spri_scratch_release(&scratch);
}

spr_status spr_check_product(const spr_matrix *matrix, spr_operation operation, const spr_array *x,
                             const spr_array *y, spr_product_check *check, spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    SPRI_REQUIRE(check, error);
    if ((unsigned)operation > SPR_CONJUGATE_TRANSPOSE)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the operation is unknown");
    const bool transposed = operation != SPR_NO_TRANSPOSE;
    if (x->rows != (transposed ? matrix->rows : matrix->cols) ||
        y->rows != (transposed ? matrix->cols : matrix->rows) || x->cols != y->cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "x is %" PRId64 " x %" PRId64 " and y is %" PRId64 " x %" PRId64
                         ", which do not fit a matrix of %" PRId64 " x %" PRId64,
                         x->rows, x->cols, y->rows, y->cols, matrix->rows, matrix->cols);
    spr_context *host = spri_host_of(matrix->context);
    spr_matrix *a = NULL;
    spr_array *host_x = NULL;
    spr_array *host_y = NULL;
    spr_status status =
        spr_matrix_convert(matrix, transposed ? SPR_CSC : SPR_CSR, host, NULL, &a, error);
    if (status == SPR_OK && !spri_is_host(x->context))
        status = spr_array_copy(x, host, &host_x, error);
    if (status == SPR_OK && !spri_is_host(y->context))
        status = spr_array_copy(y, host, &host_y, error);
    if (status == SPR_OK)
        status =
            check_on_host(a, operation, host_x ? host_x : x, host_y ? host_y : y, check, error);
    spr_array_free(host_y);
    spr_array_free(host_x);
    spr_matrix_free(a);
    return status;
}
