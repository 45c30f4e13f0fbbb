#include "support/model.h"

#include <stdlib.h>

/* A copy of host data in the memory of the context under test. */
static void *placed(const void *data, spr_type type, int64_t count) {
    spr_array *array;
    OK(spr_array_import(here, spr_vector_view(type, count, data), &array, &error));
    return spr_array_data(keep_array(array));
}

static spr_matrix_view placed_csr(const int32_t *offsets, const int32_t *cols) {
    static const double VALUES[] = {1, 2, 3, 4};
    return (spr_matrix_view){SPR_CSR,
                             SPR_32_32,
                             SPR_F64,
                             3,
                             4,
                             4,
                             placed(offsets, SPR_I32, 4),
                             NULL,
                             placed(cols, SPR_I32, 4),
                             placed(VALUES, SPR_F64, 4)};
}

TEST(bad_structure_is_named, EVERYWHERE, 6) {
    static const struct {
        int32_t offsets[4];
        int32_t cols[4];
        const char *message;
    } CASES[] = {
        {{1, 2, 3, 4}, {0, 1, 2, 3}, "offsets[0] is 1"},
        {{0, 3, 2, 4}, {0, 1, 2, 3}, "offsets[2] falls to 2 from 3"},
        {{0, 1, 2, 3}, {0, 1, 2, 3}, "offsets[3] is 3, but nnz is 4"},
        {{0, 900000000, 2, 4}, {0, 1, 2, 3}, "offsets[1] is 900000000"},
        {{0, 1, 2, 4}, {0, 1, 4, 9}, "col_indices[2] is 4, outside the matrix's 4 columns"},
        {{0, 1, 2, 4}, {0, -1, 2, 3}, "col_indices[1] is -1"},
    };
    spr_matrix *matrix;
    FAILS(SPR_ERROR_DATA, CASES[_i].message,
          spr_matrix_borrow(here, placed_csr(CASES[_i].offsets, CASES[_i].cols), &matrix, &error));
    ck_assert_ptr_null(matrix);
}

TEST(bad_rows_are_named_in_every_layout, EVERYWHERE, 2) {
    const model a = MODEL(2, 3, {0, 0, 1}, {2, 1, 1});
    spr_matrix *matrix;
    FAILS(SPR_ERROR_DATA, "row_indices[1] is 2, outside the matrix's 2 rows",
          spr_matrix_import(here, view_of(a, _i ? SPR_COO : SPR_CSC, SPR_64_64, SPR_F32), &matrix,
                            &error));
}

TEST(impossible_views_are_refused, ON_CPU, 1) {
    const spr_matrix_view good = view_of(MODEL(2, 2, {0, 0, 1}), SPR_COO, SPR_32_32, SPR_F64);
    spr_matrix *matrix;
    spr_matrix_view view = good;
    view.values = NULL;
    FAILS(SPR_ERROR_ARGUMENT, "`values`", spr_matrix_import(here, view, &matrix, &error));
    view = good;
    view.rows = INT64_C(1) << 31;
    FAILS(SPR_ERROR_RANGE, "32-bit indices", spr_matrix_import(here, view, &matrix, &error));
    view = good;
    view.nnz = -1;
    FAILS(SPR_ERROR_ARGUMENT, "-1 entries", spr_matrix_import(here, view, &matrix, &error));
}

TEST(borrowing_shares_and_never_writes, EVERYWHERE, 1) {
    const int32_t offsets[] = {0, 3, 3, 4};
    spr_matrix *matrix;
    const spr_matrix_view sorted = placed_csr(offsets, (int32_t[]){0, 1, 3, 2});
    OK(spr_matrix_borrow(here, sorted, &matrix, &error));
    ck_assert_ptr_eq(spr_matrix_get_view(keep_matrix(matrix)).values, sorted.values);

    const spr_matrix_view unsorted = placed_csr(offsets, (int32_t[]){3, 0, 3, 2});
    OK(spr_matrix_borrow(here, unsorted, &matrix, &error));
    assert_same(model_of(keep_matrix(matrix)), MODEL(3, 4, {0, 0, 2}, {0, 3, 4}, {2, 2, 4}));
    spr_array *cols;
    OK(spr_array_borrow(here, spr_vector_view(SPR_I32, 4, unsorted.col_indices), &cols, &error));
    assert_values(keep_array(cols), (double complex[]){3, 0, 3, 2});
    ck_assert_ptr_null(spr_array_data(cols));
}

static void count_release(void *data, void *released) {
    (void)data;
    ++*(int *)released;
}

TEST(adopted_arrays_are_released_once_and_last, EVERYWHERE, 1) {
    const int32_t offsets[] = {0, 3, 3, 4};
    int released = 0;
    spr_matrix *matrix;
    spr_matrix *transpose;
    FAILS(SPR_ERROR_DATA, "col_indices",
          spr_matrix_adopt(here, placed_csr(offsets, (int32_t[]){0, 1, 7, 2}), count_release,
                           &released, &matrix, &error));
    OK(spr_matrix_adopt(here, placed_csr(offsets, (int32_t[]){0, 1, 3, 2}), count_release,
                        &released, &matrix, &error));
    OK(spr_matrix_transpose(matrix, &transpose, &error));
    spr_matrix_free(matrix);
    ck_assert_int_eq(released, 0);
    spr_matrix_free(transpose);
    ck_assert_int_eq(released, 3);
}

TEST(integer_sums_do_not_wrap, EVERYWHERE, 1) {
    const int32_t zeros[] = {0, 0};
    const int64_t values[] = {INT64_MAX, 1};
    const spr_matrix_view view = {SPR_COO, SPR_32_32, SPR_I64, 1, 1, 2, NULL, zeros, zeros, values};
    spr_matrix *matrix;
    FAILS(SPR_ERROR_RANGE, "(0, 0)", spr_matrix_import(here, view, &matrix, &error));
    assert_same(model_of(csr_of(MODEL(1, 1, {0, 0, 1}, {0, 0, 2}))), MODEL(1, 1, {0, 0, 3}));
}

/* Inexact values make the order of each sum matter. */
TEST(repeats_sum_to_the_same_bits_everywhere, EVERYWHERE, 2) {
    seed_random(_i);
    const model a = random_model(_i ? 3000 : 40, _i ? 2000 : 9000, large(200000), SPR_F64);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value /= (double)(3 + random_below(1000));
    spr_matrix *serial;
    OK(spr_matrix_import(cpu_with_threads(1), view_of(a, SPR_COO, SPR_32_32, SPR_F32), &serial,
                         &error));
    assert_same(model_of(matrix_of(a, SPR_COO, SPR_32_32, SPR_F32)), model_of(keep_matrix(serial)));
}
