#include "reference.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

static int64_t index_at(const void *array, bool wide, int64_t at) {
    return wide ? ((const int64_t *)array)[at] : ((const int32_t *)array)[at];
}

static double complex value_at(spr_type type, const void *values, int64_t at) {
    switch (type) {
    case SPR_I32:
    case SPR_I64: return (double)index_at(values, type == SPR_I64, at);
    case SPR_F32: return ((const float *)values)[at];
    case SPR_F64: return ((const double *)values)[at];
    case SPR_COMPLEX_F32: return ((const float complex *)values)[at];
    case SPR_COMPLEX_F64: return ((const double complex *)values)[at];
    default: return 1;
    }
}

static double complex cell(spr_array_view array, int64_t row, int64_t col) {
    return value_at(array.type, array.data,
                    array.storage == SPR_ROW_MAJOR ? row * array.leading_dimension + col
                                                   : col * array.leading_dimension + row);
}

static void multiply_column(spr_matrix_view a, spr_operation operation, spr_array_view x,
                            int64_t column, double complex *sums) {
    const bool transposed = operation != SPR_NO_TRANSPOSE;
    for (int64_t row = 0; row < a.rows; row++) {
        const int64_t end = index_at(a.offsets, a.widths != SPR_32_32, row + 1);
        for (int64_t k = index_at(a.offsets, a.widths != SPR_32_32, row); k < end; k++) {
            const int64_t col = index_at(a.col_indices, a.widths == SPR_64_64, k);
            const double complex value = value_at(a.type, a.values, k);
            sums[transposed ? col : row] +=
                (operation == SPR_CONJUGATE_TRANSPOSE ? conj(value) : value) *
                cell(x, transposed ? row : col, column);
        }
    }
}

/* The wider exponent keeps squares of 1e200 finite. */
static long double squared(double complex z) {
    return (long double)creal(z) * creal(z) + (long double)cimag(z) * cimag(z);
}

spr_status check_product(const spr_matrix *csr, spr_operation operation, const spr_array *x,
                         const spr_array *y, product_check *check, spr_error *error) {
    spr_array *on_host;
    TRY(spr_array_copy(y, spr_array_context(x), &on_host, error));
    const spr_array_view found = spr_array_get_view(on_host);
    double complex *sums = calloc((size_t)found.rows + 1, sizeof *sums);
    long double norm_y = 0, norm_expected = 0, norm_difference = 0;
    for (int64_t col = 0; sums && col < found.cols; col++) {
        multiply_column(spr_matrix_get_view(csr), operation, spr_array_get_view(x), col, sums);
        for (int64_t row = 0; row < found.rows; row++) {
            norm_y += squared(cell(found, row, col));
            norm_expected += squared(sums[row]);
            norm_difference += squared(cell(found, row, col) - sums[row]);
            sums[row] = 0;
        }
    }
    *check =
        (product_check){(double)sqrtl(norm_y),
                        (double)sqrtl(norm_difference / (norm_expected > 0 ? norm_expected : 1))};
    const spr_status status =
        sums ? SPR_OK : FAIL(error, SPR_ERROR_MEMORY, "out of memory for the check");
    free(sums);
    spr_array_free(on_host);
    return status;
}
