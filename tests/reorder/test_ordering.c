#include "support/model.h"

static spr_matrix *apply(const spr_matrix *a, const spr_ordering *ordering, spr_side side) {
    spr_matrix *b;
    OK(spr_matrix_permute(a, ordering, side, NULL, &b, &error));
    return keep_matrix(b);
}

TEST(permuting_moves_entries_to_their_new_places, EVERYWHERE, 30) {
    static const int64_t SHAPES[][3] = {
        {0, 0, 0}, {3, 0, 0}, {50, 70, 600}, {2500, 11000, 90000}, {700, 30, 9000}};
    seed_random(_i);
    const int64_t *shape = SHAPES[_i % 5];
    const spr_type type = MATRIX_TYPES[_i % 6];
    const spr_side side = (spr_side)(_i / 10);
    const spr_layout layout = (spr_layout)random_below(3);
    const model a = random_model(shape[0], shape[1], shape[2], type);
    const int64_t *rows = random_permutation(a.rows);
    const int64_t *cols = random_permutation(a.cols);
    const spr_ordering *ordering = ordering_of(a.rows, rows, a.cols, cols);
    const spr_matrix *b =
        apply(matrix_of(a, layout, (spr_widths)(1 + random_below(3)), type), ordering, side);
    ck_assert_int_eq(spr_matrix_get_view(b).layout, layout);
    assert_same(model_of(b), canonical(permuted(a, side == SPR_COLUMNS ? NULL : rows,
                                                side == SPR_ROWS ? NULL : cols),
                                       type));
    spr_ordering *inverse;
    OK(spr_ordering_invert(ordering, &inverse, &error));
    assert_same(model_of(apply(b, keep_ordering(inverse), side)), canonical(a, type));
}

TEST(the_two_directions_are_what_they_say, EVERYWHERE, 2) {
    const spr_ordering *ordering = ordering_of(3, (int64_t[]){1, 2, 0}, 2, NULL);
    ck_assert_mem_eq(map_of(ordering, SPR_ROWS, SPR_OLD_OF_NEW), ((int64_t[]){2, 0, 1}),
                     3 * sizeof(int64_t));
    const double complex values[] = {10, 20, 30, 1, 2, 3};
    spr_array *moved;
    spr_array *back;
    const spr_array *array = array_of(SPR_COMPLEX_F32, (spr_storage)_i, 3, 2, values);
    OK(spr_array_permute(array, ordering, SPR_ROWS, &moved, &error));
    assert_values(keep_array(moved), (double complex[]){30, 10, 20, 3, 1, 2});
    OK(spr_array_unpermute(moved, ordering, SPR_ROWS, &back, &error));
    assert_values(keep_array(back), values);
    FAILS(SPR_ERROR_MISMATCH, "has length 2, but the array has 3 rows",
          spr_array_permute(array, ordering, SPR_COLUMNS, &moved, &error));
    FAILS(SPR_ERROR_ARGUMENT, "choose",
          spr_array_permute(array, ordering, SPR_BOTH_SIDES, &moved, &error));
}

TEST(composing_does_first_then_second, EVERYWHERE, 1) {
    seed_random(5);
    const spr_matrix *a = csr_of(random_model(20, 31, 150, SPR_F64));
    const spr_ordering *first = ordering_of(20, random_permutation(20), 31, random_permutation(31));
    const spr_ordering *second =
        ordering_of(20, random_permutation(20), 31, random_permutation(31));
    spr_ordering *on_host;
    spr_ordering *both;
    OK(spr_ordering_copy(second, NULL, &on_host, &error));
    OK(spr_ordering_compose(first, keep_ordering(on_host), &both, &error));
    assert_same(model_of(apply(a, keep_ordering(both), SPR_BOTH_SIDES)),
                model_of(apply(apply(a, first, SPR_BOTH_SIDES), second, SPR_BOTH_SIDES)));
}

TEST(bad_permutations_are_named, EVERYWHERE, 1) {
    spr_ordering *ordering;
    spr_ordering_view view = {SPR_OLD_OF_NEW, SPR_I32, 4, 4, (int32_t[]){2, 0, 2, 0}, NULL};
    FAILS(SPR_ERROR_DATA, "row permutation repeats 2 at position 2",
          spr_ordering_import(here, view, &ordering, &error));
    view =
        (spr_ordering_view){SPR_NEW_OF_OLD, SPR_I64, 2, 2, NULL, (int64_t[]){1, INT64_C(1) << 32}};
    FAILS(SPR_ERROR_DATA, "column permutation has 4294967296 at position 1",
          spr_ordering_import(here, view, &ordering, &error));
    spr_matrix *b;
    FAILS(SPR_ERROR_MISMATCH, "has length 2, but the matrix has 3 rows",
          spr_matrix_permute(csr_of(MODEL(3, 3, {0, 0, 1})), ordering_of(2, NULL, 3, NULL),
                             SPR_BOTH_SIDES, NULL, &b, &error));
}

TEST(a_reversal_needs_linear_memory, EVERYWHERE, 1) {
    enum { N = 70000 };
    int64_t *reversal = temporary(N, sizeof *reversal);
    for (int64_t i = 0; i < N; i++)
        reversal[i] = N - 1 - i;
    spr_context_reset_peak(here);
    const spr_matrix *b = apply(csr_of(MODEL(N, N, {N - 1, N - 2, 5})),
                                ordering_of(N, reversal, N, reversal), SPR_BOTH_SIDES);
    assert_same(model_of(b), MODEL(N, N, {0, 1, 5}));
    ck_assert_uint_lt(spr_context_peak_bytes(here), (size_t)100 * N);
}
