#include "support/model.h"

static const int64_t SHAPES[][3] = {{0, 0, 0},      {2, 0, 0},        {0, 2, 0},
                                    {2, 3, 0},      {1, 1, 3},        {32, 64, 300},
                                    {64, 32, 300},  {3, 5000, 14000}, {900, 700, 30000},
                                    {70000, 3, 50}, {37, 37, 2000}};

TEST(every_conversion_keeps_the_matrix, EVERYWHERE, 6 * COUNT(SHAPES)) {
    seed_random(_i);
    const int64_t *shape = SHAPES[_i % COUNT(SHAPES)];
    const spr_type type = MATRIX_TYPES[_i % 6];
    const spr_widths widths = (spr_widths)(SPR_32_32 + random_below(3));
    const model a = random_model(shape[0], shape[1], shape[2], type);
    const model expected = canonical(a, type);
    const spr_matrix *from = matrix_of(a, (spr_layout)random_below(3), widths, type);
    for (int layout = SPR_CSR; layout <= SPR_COO; layout++) {
        const spr_matrix *to = converted(from, (spr_layout)layout, here);
        ck_assert(spr_matrix_get_view(to).layout == (spr_layout)layout &&
                  spr_matrix_get_view(to).widths == widths);
        assert_same(model_of(to), expected);
        spr_matrix *other;
        OK(spr_matrix_transpose(to, &other, &error));
        assert_same(model_of(keep_matrix(other)), canonical(transposed(a), type));
        OK(spr_matrix_cast(to, SPR_COMPLEX_F64, (spr_widths)random_below(4), &other, &error));
        assert_same(model_of(keep_matrix(other)), expected);
    }
}

TEST(dense_goes_there_and_back, EVERYWHERE, 16) {
    seed_random(_i);
    const int64_t *shape = SHAPES[_i % 8];
    const spr_type type = MATRIX_TYPES[_i / 8 + _i % 3 * 2];
    const model a = canonical(random_model(shape[0], shape[1], shape[2], type), type);
    double complex *cells = temporary(a.rows * a.cols, sizeof *cells);
    model nonzeros = empty_model(a.rows, a.cols, a.count);
    for (const entry *at = a.entries; at < a.entries + a.count; at++) {
        cells[at->col * a.rows + at->row] = at->value;
        if (at->value != 0)
            add_entry(&nonzeros, at->row, at->col, at->value);
    }
    spr_array *array;
    OK(spr_matrix_to_array(matrix_of(a, SPR_CSC, SPR_32_32, type), (spr_storage)(_i % 2), here,
                           NULL, &array, &error));
    assert_values(keep_array(array), cells);
    spr_matrix *back;
    OK(spr_matrix_from_array(array, (spr_layout)(_i % 4), here, NULL, &back, &error));
    assert_same(model_of(converted(keep_matrix(back), SPR_CSR, here)), nonzeros);
    OK(spr_matrix_transpose(back, &back, &error));
    assert_same(model_of(converted(keep_matrix(back), SPR_CSR, here)),
                canonical(transposed(nonzeros), type));
}

TEST(columns_may_pass_32_bits, EVERYWHERE, 1) {
    const int64_t far = (INT64_C(1) << 40) + 5;
    const model a = MODEL(2, far + 1, {1, far, 2}, {0, 7, 1}, {1, 3, 4}, {1, far, 1});
    const spr_matrix *csr = converted(matrix_of(a, SPR_COO, SPR_64_64, SPR_F64), SPR_CSR, here);
    assert_same(model_of(csr), canonical(a, SPR_F64));
    spr_matrix *narrow;
    FAILS(SPR_ERROR_RANGE, "32-bit indices",
          spr_matrix_cast(csr, SPR_TYPE_AUTO, SPR_64_32, &narrow, &error));
}

TEST(lossy_casts_are_refused, EVERYWHERE, 1) {
    const spr_matrix *a = matrix_of(MODEL(1, 3, {0, 0, 2}, {0, 1, 1e300}, {0, 2, 1 + I}), SPR_CSR,
                                    SPR_32_32, SPR_COMPLEX_F64);
    spr_matrix *cast;
    FAILS(SPR_ERROR_RANGE, "value 2, 1+1i",
          spr_matrix_cast(a, SPR_F64, SPR_WIDTHS_AUTO, &cast, &error));
    FAILS(SPR_ERROR_RANGE, "value 1",
          spr_matrix_cast(a, SPR_COMPLEX_F32, SPR_WIDTHS_AUTO, &cast, &error));
    FAILS(
        SPR_ERROR_RANGE, "value 0, 1.5, does not fit i64",
        spr_matrix_cast(csr_of(MODEL(1, 1, {0, 0, 1.5})), SPR_I64, SPR_WIDTHS_AUTO, &cast, &error));
}

TEST(features_match_a_plain_count, EVERYWHERE, 6) {
    seed_random(_i);
    const int64_t n = 1 + 400 * _i;
    const model a = canonical(random_model(n, n, n * _i / 3, SPR_F64), SPR_F64);
    int64_t profile = 0;
    int64_t components = n;
    int64_t *label = random_permutation(n);
    for (int64_t k = 0; k < a.count; k++) {
        const entry item = a.entries[k];
        if ((k == 0 || a.entries[k - 1].row != item.row) && item.col < item.row)
            profile += item.row - item.col;
        const int64_t old = label[item.col];
        components -= old != label[item.row];
        for (int64_t i = 0; i < n; i++)
            label[i] = label[i] == old ? label[item.row] : label[i];
    }
    spr_features found = SPR_FEATURES_INIT;
    OK(spr_matrix_analyze(
        matrix_of(a, (spr_layout)(_i % 3), _i % 2 ? SPR_64_64 : SPR_32_32, SPR_F64),
        SPR_FEATURE_BAND | SPR_FEATURE_COMPONENTS, NULL, &found, &error));
    ck_assert_int_eq(found.bandwidth, bandwidth_of(a));
    ck_assert_int_eq(found.profile, profile);
    ck_assert_int_eq(found.components, components);
}

TEST(generators_make_what_they_say, ON_CPU, 6) {
    static const struct {
        const char *family;
        int64_t extent;
        int64_t rows;
        int64_t least;
        int64_t most;
    } CASES[] = {{"star5", 10, 100, 460, 460},         {"star7", 4, 64, 352, 352},
                 {"box27", 5, 125, 2197, 2197},        {"rgg2d", 5000, 5000, 66000, 71000},
                 {"fem3", 3000, 9000, 370000, 432000}, {"rmat", 10, 1024, 18000, 32768}};
    const model a = model_of(generated(CASES[_i].family, CASES[_i].extent, true));
    ck_assert(a.rows == CASES[_i].rows && a.count >= CASES[_i].least && a.count <= CASES[_i].most);
    assert_same(canonical(transposed(a), SPR_PATTERN), canonical(a, SPR_PATTERN));
    spr_generate_options options = SPR_GENERATE_OPTIONS_INIT;
    options.scramble = true;
    spr_matrix *serial;
    OK(spr_generate(cpu_with_threads(1), CASES[_i].family, CASES[_i].extent, &options, &serial,
                    &error));
    assert_same(model_of(keep_matrix(serial)), a);
}
