#include "support/model.h"

#include <math.h>

/* The pairs go to the context as arrays, since a matrix would sort them. */
static spr_matrix_view pairs_of(model a, spr_widths widths) {
    spr_matrix_view pairs = view_of(a, SPR_COO, widths, SPR_PATTERN);
    const void **lists[] = {&pairs.row_indices, &pairs.col_indices};
    for (int i = 0; i < 2; i++) {
        spr_array *list;
        OK(spr_array_import(
            here, spr_vector_view(widths == SPR_64_64 ? SPR_I64 : SPR_I32, a.count, *lists[i]),
            &list, &error));
        *lists[i] = spr_array_data(keep_array(list));
    }
    return pairs;
}

TEST(a_sample_is_the_dense_product_at_its_pairs, EVERYWHERE, 64) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4];
    const int64_t width = (int64_t[]){0, 1, 3, 4, 16, 64, 77, 200}[_i / 4 % 8];
    const model a = random_model(90, 70, _i == 5 ? 0 : random_below(900), SPR_PATTERN);
    const double complex *left = random_values(a.rows * width, type);
    const double complex *right = random_values(a.cols * width, type);
    double complex *expected = temporary(a.count, sizeof *expected);
    for (int64_t k = 0; k < a.count; k++)
        for (int64_t j = 0; j < width; j++)
            expected[k] +=
                left[j * a.rows + a.entries[k].row] * conj(right[j * a.cols + a.entries[k].col]);
    spr_array *values = array_of(type, SPR_COLUMN_MAJOR, a.count, 1, random_values(a.count, type));
    OK(spr_sample_product(
        pairs_of(a, random_below(2) ? SPR_32_32 : SPR_64_64),
        array_of(type, _i < 32 ? SPR_ROW_MAJOR : (spr_storage)random_below(2), a.rows, width, left),
        array_of(type, _i < 32 ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.cols, width, right), NULL,
        values, &error));
    assert_values(values, expected);
}

TEST(bad_samples_are_named, EVERYWHERE, 1) {
    const double complex ones[] = {1, 1, 1};
    const spr_array *left = array_of(SPR_F64, SPR_ROW_MAJOR, 3, 1, ones);
    spr_array *values = array_of(SPR_F64, SPR_ROW_MAJOR, 2, 1, ones);
    spr_matrix_view pairs = pairs_of(MODEL(3, 4, {0, 1, 1}, {2, 3, 1}), SPR_32_32);
    FAILS(SPR_ERROR_MISMATCH, "`right` is 3 x 1, not 4 x 1",
          spr_sample_product(pairs, left, left, NULL, values, &error));
    FAILS(SPR_ERROR_MISMATCH, "`left` is f32",
          spr_sample_product(pairs, array_of(SPR_F32, SPR_ROW_MAJOR, 3, 1, ones), left, NULL,
                             values, &error));
    pairs.cols = 3;
    const spr_status status = spr_sample_product(pairs, left, left, NULL, values, &error);
    if (!IS_REAL_GPU(here))
        FAILS(SPR_ERROR_DATA, "pair 1 is (2, 3)", status);
    else
        ck_assert(status == SPR_OK && isnan(creal(values_of(values)[1])));
}
