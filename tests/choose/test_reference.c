/* The check of a product. */
#include "support/model.h"

#include <math.h>

TEST(a_check_measures_the_error_in_any_column, EVERYWHERE, 6) {
    const spr_operation operation = (spr_operation)(_i / 2);
    const spr_storage storage = _i % 2 ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR;
    /* Under its operation, each is [2i 0 1; 0 3 0]. */
    const model wide = MODEL(2, 3, {0, 0, operation == SPR_CONJUGATE_TRANSPOSE ? -2 * I : 2 * I},
                             {0, 2, 1}, {1, 1, 3});
    const spr_matrix *a = matrix_of(operation == SPR_NO_TRANSPOSE ? wide : transposed(wide),
                                    SPR_COO, SPR_32_32, SPR_COMPLEX_F64);
    const spr_array *x = array_of(SPR_F64, storage, 3, 2, (double complex[]){1, 2, 3, 0, 1, -4});
    double complex y[] = {3 + 2 * I, 6, -4, 3};

    spr_product_check check = SPR_PRODUCT_CHECK_INIT;
    OK(spr_check_product(a, operation, x, array_of(SPR_COMPLEX_F64, storage, 2, 2, y), &check,
                         &error));
    ck_assert_double_eq(check.relative_error, 0);
    ck_assert_double_eq_tol(check.norm_y, sqrt(13 + 36 + 16 + 9), 1e-14);

    y[3] += 1;
    OK(spr_check_product(a, operation, x, array_of(SPR_COMPLEX_F64, storage, 2, 2, y), &check,
                         &error));
    ck_assert_double_eq_tol(check.relative_error, 1 / sqrt(25 + 36 + 16 + 9), 1e-14);
}
