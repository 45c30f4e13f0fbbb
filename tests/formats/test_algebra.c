/* The small steps around a product. */
#include "support/model.h"

#include <math.h>

typedef struct sample {
    spr_type type;
    model a;
    spr_matrix *matrix;
} sample;

static sample draw(int64_t rows, int64_t cols) {
    const spr_type type = MATRIX_TYPES[random_below(6)];
    const model a = canonical(
        random_model(rows, cols, rows && cols ? random_below(5 * (rows + cols)) : 0, type), type);
    return (sample){
        type, a,
        matrix_of(a, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), type)};
}

static int64_t any_length(void) {
    return random_below(3) ? random_below(150) : random_below(3);
}

static bool is_single(spr_type type) {
    return type == SPR_F32 || type == SPR_COMPLEX_F32;
}

TEST(the_diagonal_and_triangles_are_taken, EVERYWHERE, 32) {
    seed_random(_i);
    const sample s = draw(any_length(), any_length());
    const int64_t offset =
        _i % 8 < 2 ? (_i % 16 < 8 ? INT64_MAX : INT64_MIN) : random_below(21) - 10;
    double complex *expected = temporary(s.a.rows, sizeof *expected);
    model part = empty_model(s.a.rows, s.a.cols, s.a.count);
    for (const entry *e = s.a.entries; e < s.a.entries + s.a.count; e++) {
        expected[e->row] += e->row == e->col ? e->value : 0;
        if (_i % 2 ? e->col - e->row >= offset : e->col - e->row <= offset)
            add_entry(&part, e->row, e->col, e->value);
    }
    spr_array *diagonal;
    spr_matrix *triangle;
    OK(spr_matrix_diagonal(s.matrix, NULL, &diagonal, &error));
    ck_assert_int_eq(spr_array_get_view(diagonal).rows, s.a.rows < s.a.cols ? s.a.rows : s.a.cols);
    assert_values(keep_array(diagonal), expected);
    OK(spr_matrix_triangle(s.matrix, _i % 2 ? SPR_UPPER : SPR_LOWER, offset, NULL, &triangle,
                           &error));
    ck_assert_ptr_eq(spr_matrix_context(triangle), here);
    assert_same(model_of(keep_matrix(triangle)), part);
}

TEST(rows_and_columns_are_scaled, EVERYWHERE, 32) {
    seed_random(_i);
    const sample s = draw(any_length(), any_length());
    const spr_type left = FLOATING_TYPES[random_below(4)],
                   right = random_below(2) ? SPR_I32 : SPR_F32;
    const double complex *rows = random_values(s.a.rows, left),
                         *cols = random_values(s.a.cols, right);
    for (entry *e = s.a.entries; e < s.a.entries + s.a.count; e++)
        e->value *= (_i & 1 ? rows[e->row] : 1) * (_i & 2 ? cols[e->col] : 1);
    spr_matrix *scaled;
    OK(spr_matrix_scale(s.matrix, _i & 1 ? array_of(left, SPR_ROW_MAJOR, s.a.rows, 1, rows) : NULL,
                        _i & 2 ? array_of(right, SPR_COLUMN_MAJOR, s.a.cols, 1, cols) : NULL, NULL,
                        &scaled, &error));
    ck_assert(is_single(spr_matrix_get_view(scaled).type) == is_single(s.type));
    assert_same(model_of(keep_matrix(scaled)), s.a);
}

TEST(matrices_are_added, EVERYWHERE, 48) {
    seed_random(_i);
    const int64_t rows = any_length();
    const sample a = draw(rows, _i % 3 ? any_length() : rows);
    const sample b = _i % 3 == 1 ? a : draw(rows, a.a.cols);
    const double complex sigma = random_value(_i % 2 ? SPR_F64 : SPR_COMPLEX_F64);
    model sum = empty_model(rows, a.a.cols, a.a.count + b.a.count + rows);
    for (const entry *e = a.a.entries; e < a.a.entries + a.a.count; e++)
        add_entry(&sum, e->row, e->col, e->value);
    for (int64_t k = 0; k < (_i % 3 ? b.a.count : rows); k++) {
        const entry e = _i % 3 ? b.a.entries[k] : (entry){k, k, 1};
        add_entry(&sum, e.row, e.col, sigma * e.value);
    }
    spr_matrix *found;
    OK(spr_matrix_add(a.matrix, (spr_complex){creal(sigma), cimag(sigma)}, _i % 3 ? b.matrix : NULL,
                      NULL, &found, &error));
    ck_assert(is_single(spr_matrix_get_view(found).type) ==
              (is_single(a.type) && (_i % 3 == 0 || is_single(b.type))));
    assert_same(model_of(keep_matrix(found)), canonical(sum, SPR_COMPLEX_F64));
}

TEST(submatrices_follow_their_lists, EVERYWHERE, 32) {
    seed_random(_i);
    const sample s = draw(1 + any_length(), 1 + any_length());
    const int64_t limits[] = {s.a.rows, s.a.cols};
    int64_t lengths[2];
    double complex *lists[2];
    const spr_array *arrays[2];
    for (int side = 0; side < 2; side++) {
        const bool is_listed = _i >> side & 1;
        lengths[side] = is_listed ? random_below(60) : limits[side];
        lists[side] = temporary(lengths[side], sizeof **lists);
        for (int64_t i = 0; i < lengths[side]; i++)
            lists[side][i] = (double)(is_listed ? random_below(limits[side]) : i);
        arrays[side] = is_listed ? array_of(random_below(2) ? SPR_I32 : SPR_I64, SPR_COLUMN_MAJOR,
                                            lengths[side], 1, lists[side])
                                 : NULL;
    }
    model part = empty_model(lengths[0], lengths[1], lengths[0] * lengths[1]);
    for (const entry *e = s.a.entries; e < s.a.entries + s.a.count; e++)
        for (int64_t i = 0; i < lengths[0]; i++)
            for (int64_t j = 0; lists[0][i] == (double)e->row && j < lengths[1]; j++)
                if (lists[1][j] == (double)e->col)
                    add_entry(&part, i, j, e->value);
    spr_matrix *found;
    OK(spr_matrix_submatrix(s.matrix, arrays[0], arrays[1], NULL, &found, &error));
    assert_same(model_of(keep_matrix(found)), canonical(part, s.type));
}

TEST(bad_operands_and_overflow_are_named, EVERYWHERE, 1) {
    const spr_matrix *a =
        matrix_of(MODEL(3, 2, {0, 0, 1}, {2, 1, 1e30}), SPR_CSR, SPR_32_32, SPR_F32);
    const spr_array *two =
        array_of(SPR_F64, SPR_COLUMN_MAJOR, 2, 1, (double complex[]){INFINITY, 1e30});
    const spr_array *list = array_of(SPR_I32, SPR_COLUMN_MAJOR, 2, 1, (double complex[]){1, 2});
    spr_matrix *b;
    FAILS(SPR_ERROR_RANGE, "entry (2, 1) of the result, counting from 0, overflows f32",
          spr_matrix_scale(a, NULL, two, NULL, &b, &error));
    FAILS(SPR_ERROR_MISMATCH, "must be a vector of 3",
          spr_matrix_scale(a, two, NULL, NULL, &b, &error));
    FAILS(SPR_ERROR_RANGE, "entry (2, 1)",
          spr_matrix_add(a, (spr_complex){1e30, 0}, a, NULL, &b, &error));
    FAILS(SPR_ERROR_MISMATCH, "adding the identity",
          spr_matrix_add(a, (spr_complex){1, 0}, NULL, NULL, &b, &error));
    FAILS(SPR_ERROR_MISMATCH, "but B is 1 x 1",
          spr_matrix_add(a, (spr_complex){1, 0}, csr_of(MODEL(1, 1, {0, 0, 1})), NULL, &b, &error));
    FAILS(SPR_ERROR_DATA, "list of columns has 2 at position 1",
          spr_matrix_submatrix(a, list, list, NULL, &b, &error));
    FAILS(SPR_ERROR_MISMATCH, "i32 or i64", spr_matrix_submatrix(a, two, NULL, NULL, &b, &error));
    ck_assert_ptr_null(b);
}
