/* Products straight from a caller's arrays. */
#include "support/model.h"

#include <math.h>

static spr_array *packed(spr_type type, int64_t rows, int64_t cols) {
    return array_of(type, SPR_ROW_MAJOR, rows, cols, random_values(rows * cols, type));
}

/* The shapes give a CSC from one part to four, with and without several owners. */
TEST(a_view_multiplies_unsorted_and_repeated_entries, ON_CPU, 48) {
    static const int64_t SHAPES[][3] = {
        {0, 3, 0},         {4, 0, 0}, {7, 5, 20}, {9000, 700, 30000}, {40000, 900, 270000},
        {20, 3000, 540000}};
    static const int64_t WIDTHS[] = {1, 1, 2, 7, 19};
    seed_random(_i);
    here = cpu_with_threads(1 + (int)random_below(6));
    const int64_t *shape = SHAPES[_i % 6], width = WIDTHS[random_below(COUNT(WIDTHS))];
    const spr_type type = FLOATING_TYPES[_i / 6 % 4];
    const model a = random_model(shape[0], shape[1], shape[2], type);
    const spr_array *x = packed(type, a.cols, width);
    spr_array *y = packed(type, a.rows, width);
    const spr_widths widths = (spr_widths)(SPR_32_32 + random_below(3));
    OK(spr_multiply_view(view_of(a, _i % 5 < 2 ? SPR_CSR : SPR_CSC, widths, type), x, y, &error));
    assert_values(y, product_of(a, values_of(x), width));
}

TEST(a_view_gives_the_same_bits_on_any_threads, ON_CPU, 4) {
    seed_random(_i);
    const model a = random_model(1500, 2000, 400000, SPR_F64);
    const int64_t width = _i % 2 ? 9 : 1;
    double complex *x = temporary(a.cols * width, sizeof *x), *first = NULL;
    for (int64_t i = 0; i < a.cols * width; i++)
        x[i] = sin((double)i);
    for (int threads = 1; threads <= 9; threads += 2) {
        here = cpu_with_threads(threads);
        spr_array *y = packed(SPR_F64, a.rows, width);
        OK(spr_multiply_view(view_of(a, _i < 2 ? SPR_CSR : SPR_CSC, SPR_32_32, SPR_F64),
                             array_of(SPR_F64, SPR_ROW_MAJOR, a.cols, width, x), y, &error));
        first = first ? first : values_of(y);
        assert_values(y, first);
    }
}

TEST(a_view_names_a_wrong_index_or_offset, ON_CPU, 8) {
    seed_random(_i);
    here = cpu_with_threads(3);
    const int64_t n = 900, width = _i / 2 % 2 ? 5 : 1;
    const spr_matrix_view a =
        view_of(random_model(n, n, 50000, SPR_F32), _i % 2 ? SPR_CSC : SPR_CSR, SPR_32_32, SPR_F32);
    int32_t *indices = (int32_t *)(_i % 2 ? a.row_indices : a.col_indices);
    const spr_array *x = packed(SPR_F32, n, width);
    spr_array *y = packed(SPR_F32, n, width);
    indices[41234] = _i < 4 ? (int32_t)n : -1;
    FAILS(SPR_ERROR_DATA, "41234", spr_multiply_view(a, x, y, &error));
    indices[41234] = 0;
    ((int32_t *)a.offsets)[77] = 1 << 30;
    FAILS(SPR_ERROR_DATA, "offset", spr_multiply_view(a, x, y, &error));
}

TEST(a_view_refuses_operands_that_do_not_fit, ON_CPU, 1) {
    const model given = MODEL(2, 2, {0, 1, 3});
    const spr_matrix_view a = view_of(given, SPR_CSR, SPR_32_32, SPR_F64);
    spr_array *x = packed(SPR_F64, 2, 2), *y = packed(SPR_F64, 2, 2);
    FAILS(SPR_ERROR_ARGUMENT, "CSR or a CSC",
          spr_multiply_view(view_of(given, SPR_COO, SPR_32_32, SPR_F64), x, y, &error));
    FAILS(SPR_ERROR_ARGUMENT, "overlap", spr_multiply_view(a, x, x, &error));
    FAILS(SPR_ERROR_MISMATCH, "x is 3 x 2", spr_multiply_view(a, packed(SPR_F64, 3, 2), y, &error));
    FAILS(SPR_ERROR_MISMATCH, "of f32", spr_multiply_view(a, x, packed(SPR_F32, 2, 2), &error));
    FAILS(SPR_ERROR_MISMATCH, "by row",
          spr_multiply_view(a, array_of(SPR_F64, SPR_COLUMN_MAJOR, 2, 2, values_of(x)), y, &error));
}
