/* Arrays of f16 and bf16. */
#include "support/model.h"

#include <math.h>

static const spr_type HALVES[] = {SPR_F16, SPR_BF16};

static spr_array *cast(const spr_array *array, spr_type type) {
    spr_array *result;
    OK(spr_array_cast(array, type, &result, &error));
    return keep_array(result);
}

/* Every finite value, the middles between neighbours, and the floats next to those middles. */
TEST(half_precision_rounds_to_the_nearest_and_ties_to_even, EVERYWHERE, 2) {
    const spr_type type = HALVES[_i];
    const int64_t count = type == SPR_F16 ? 0x7bff : 0x7f7f;
    double complex *given = temporary(4 * count, sizeof *given);
    double complex *expected = temporary(4 * count, sizeof *expected);
    for (int64_t bits = 0; bits < count; bits++) {
        const double sign = bits % 3 ? 1 : -1;
        const double low = sign * half_value(type, (uint16_t)bits);
        const double high = sign * half_value(type, (uint16_t)(bits + 1));
        const float middle = (float)((low + high) / 2);
        const double cases[4][2] = {{low, low},
                                    {nextafterf(middle, 0), low},
                                    {middle, bits % 2 ? high : low},
                                    {nextafterf(middle, (float)high), high}};
        for (int i = 0; i < 4; i++) {
            given[4 * bits + i] = cases[i][0];
            expected[4 * bits + i] = cases[i][1];
        }
    }
    const spr_array *narrow = cast(array_of(SPR_F32, SPR_COLUMN_MAJOR, 4 * count, 1, given), type);
    assert_values(narrow, expected);
    assert_values(cast(narrow, SPR_F64), expected);
}

TEST(half_precision_keeps_nan_and_infinity_but_makes_none, EVERYWHERE, 2) {
    const double complex given[] = {-INFINITY, NAN, _i ? 3.4e38 : 65520};
    const double complex *found =
        values_of(cast(cast(array_of(SPR_F32, SPR_ROW_MAJOR, 2, 1, given), HALVES[_i]), SPR_F32));
    ck_assert(creal(found[0]) == -INFINITY && isnan(creal(found[1])));
    spr_array *result;
    FAILS(
        SPR_ERROR_RANGE, "value 2",
        spr_array_cast(array_of(SPR_F32, SPR_ROW_MAJOR, 3, 1, given), HALVES[_i], &result, &error));
}

TEST(half_precision_serves_wherever_an_array_does, EVERYWHERE, 2) {
    const model a = MODEL(3, 3, {0, 1, 2}, {1, 0, -1}, {2, 2, 3});
    const double complex values[] = {0, -1, 0, 2, 0, 0, 0, 0, 3};
    const spr_array *array = array_of(HALVES[_i], SPR_COLUMN_MAJOR, 3, 3, values);
    spr_matrix *matrix;
    OK(spr_matrix_from_array(array, SPR_CSR, here, NULL, &matrix, &error));
    assert_same(model_of(keep_matrix(matrix)), a);

    spr_array *result;
    OK(spr_multiply(matrix, array, NULL, &result, &error));
    assert_values(keep_array(result), product_of(a, values, 3));
    const int64_t *order = (int64_t[]){2, 1, 0};
    OK(spr_array_permute(array, ordering_of(3, order, 3, order), SPR_ROWS, &result, &error));
    assert_values(keep_array(result), (double complex[]){0, -1, 0, 0, 0, 2, 3, 0, 0});
    OK(spr_array_write(array, spr_to_path(scratch_path("x.npy")), NULL, &error));
    OK(spr_array_read(here, spr_from_path(scratch_path("x.npy")), NULL, &result, &error));
    assert_values(keep_array(result), values);
    OK(spr_solve(matrix, array, NULL, NULL, &result, NULL, &error));
    ck_assert_double_eq_tol(creal(values_of(keep_array(result))[4]), 1, 1e-9);
}
