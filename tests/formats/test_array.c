#include "support/model.h"

TEST(padding_is_skipped, EVERYWHERE, 2) {
    const float data[] = {1, 2, -1, 3, 4, -1, 5, 6};
    spr_array *array;
    spr_array *other;
    const spr_array_view view = {SPR_F32, (spr_storage)_i, _i ? 3 : 2, _i ? 2 : 3, 3, data};
    const double complex *expected =
        _i ? (double complex[]){1, 3, 5, 2, 4, 6} : (double complex[]){1, 2, 3, 4, 5, 6};
    OK(spr_array_import(here, view, &array, &error));
    assert_values(keep_array(array), expected);
    OK(spr_array_cast(array, SPR_I32, &other, &error));
    assert_values(keep_array(other), expected);
    OK(spr_array_copy(array, NULL, &other, &error));
    ck_assert_int_eq(spr_array_get_view(keep_array(other)).leading_dimension, 2);
    assert_values(other, expected);
}

TEST(assigning_converts_and_keeps_the_padding, EVERYWHERE, 1) {
    float data[] = {0, 0, -1, 0, 0, -1, 0, 0};
    spr_array *to;
    OK(spr_array_borrow_writable(spr_context_host(here),
                                 (spr_array_view){SPR_F32, SPR_ROW_MAJOR, 3, 2, 3, data}, &to,
                                 &error));
    const double complex values[] = {1, 2, 3, 4, 5, 6}, too_large[] = {1, 2, 3, 4, 5, 1e300};
    OK(spr_array_assign(array_of(SPR_F64, SPR_COLUMN_MAJOR, 3, 2, values), keep_array(to), &error));
    FAILS(SPR_ERROR_RANGE, "f32",
          spr_array_assign(array_of(SPR_F64, SPR_COLUMN_MAJOR, 3, 2, too_large), to, &error));
    FAILS(SPR_ERROR_MISMATCH, "2 x 3",
          spr_array_assign(array_of(SPR_F64, SPR_COLUMN_MAJOR, 2, 3, values), to, &error));
    assert_values(to, values);
    ck_assert(data[2] == -1 && data[5] == -1);
}

TEST(bad_arrays_are_refused, EVERYWHERE, 1) {
    double data[4] = {0};
    spr_array *array;
    FAILS(SPR_ERROR_ARGUMENT, "leading dimension is 1",
          spr_array_import(here, (spr_array_view){SPR_F64, SPR_COLUMN_MAJOR, 2, 2, 1, data}, &array,
                           &error));
    FAILS(SPR_ERROR_ARGUMENT, "pattern",
          spr_array_create(here, spr_vector_view(SPR_PATTERN, 2, NULL), &array, &error));
    FAILS(SPR_ERROR_ARGUMENT, "NULL",
          spr_array_import(here, spr_vector_view(SPR_F64, 2, NULL), &array, &error));
    OK(spr_array_create(here, spr_vector_view(SPR_F64, 3, NULL), &array, &error));
    assert_values(keep_array(array), (double complex[]){0, 0, 0});
    FAILS(SPR_ERROR_MISMATCH, "24 bytes, not 32",
          spr_array_export(array, data, sizeof data, &error));
}

/* Long enough to pass through the pinned buffers several times, and to end inside one. */
TEST(large_transfers_arrive_whole, EVERYWHERE, 1) {
    const int64_t count = 11000003;
    int32_t *sent = temporary(count, sizeof *sent);
    int32_t *returned = temporary(count, sizeof *returned);
    for (int64_t i = 0; i < count; i++)
        sent[i] = (int32_t)i;
    spr_array *array;
    OK(spr_array_import(here, spr_vector_view(SPR_I32, count, sent), &array, &error));
    OK(spr_array_export(keep_array(array), returned, (size_t)count * sizeof *sent, &error));
    ck_assert(memcmp(sent, returned, (size_t)count * sizeof *sent) == 0);
}
