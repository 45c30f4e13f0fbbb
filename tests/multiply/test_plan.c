#include "support/model.h"

#include <math.h>

/* Loops run over the kernels where there is a choice. */
static spr_plan *plan_of(const spr_matrix *a, const spr_ordering *ordering, int loop,
                         spr_plan_options options) {
    options.kernel = IS_REAL_GPU(here) ? (spr_kernel)(loop % 3) : SPR_KERNEL_TUNED;
    spr_plan *plan;
    OK(spr_plan_create(a, ordering, &options, NULL, &plan, &error));
    return keep_plan(plan);
}

static const spr_plan_options DEFAULTS = SPR_PLAN_OPTIONS_INIT;

static spr_array *vector_of(spr_type type, int64_t length, const double complex *values) {
    return array_of(type, SPR_COLUMN_MAJOR, length, 1, values);
}

TEST(a_small_product_by_hand, EVERYWHERE, 1) {
    const spr_matrix *a =
        matrix_of(MODEL(2, 2, {1, 0, 3}, {0, 1, 2}, {1, 1, 4}), SPR_COO, SPR_32_32, SPR_I64);
    spr_array *y;
    OK(spr_multiply(a, vector_of(SPR_I32, 2, (double complex[]){1, 10}), NULL, &y, &error));
    assert_values(keep_array(y), (double complex[]){20, 43});
}

TEST(products_match_the_reference, EVERYWHERE, 168) {
    static const int64_t SHAPES[][3] = {{0, 0, 0},      {3, 0, 0},     {0, 3, 0},
                                        {5, 4, 0},      {33, 65, 400}, {1500, 1100, 30000},
                                        {257, 257, 900}};
    seed_random(_i);
    const int64_t *shape = SHAPES[_i % 7];
    spr_plan_options options = DEFAULTS;
    options.type = FLOATING_TYPES[_i % 4];
    options.operation = (spr_operation)random_below(3);
    options.columns = random_below(2) ? 1 : 1 + random_below(40);
    options.calls = random_below(3) ? 0 : 1;
    const int64_t k = random_below(2) ? 1 : 1 + random_below(45);
    const spr_type stored = random_below(3) ? options.type : MATRIX_TYPES[random_below(3)];
    const model a = canonical(random_model(shape[0], shape[1], shape[2], stored), stored);
    const int64_t *rows = random_below(4) ? random_permutation(a.rows) : NULL;
    const int64_t *cols = random_below(4) ? random_permutation(a.cols) : NULL;
    const spr_matrix *matrix =
        matrix_of(a, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), stored);
    spr_plan *plan =
        plan_of(matrix, rows || cols ? ordering_of(a.rows, rows, a.cols, cols) : NULL, _i, options);

    for (int order = SPR_ORIGINAL_ORDER; order <= SPR_PERMUTED_ORDER; order++) {
        model op = order == SPR_PERMUTED_ORDER ? permuted(a, rows, cols) : a;
        if (options.operation != SPR_NO_TRANSPOSE)
            op = transposed(op);
        for (int64_t i = 0; i < op.count && options.operation == SPR_CONJUGATE_TRANSPOSE; i++)
            op.entries[i].value = conj(op.entries[i].value);
        const double complex alpha = random_below(2) ? 1 : random_value(options.type);
        const double complex beta = random_below(2) ? 0 : random_value(options.type);
        const double complex *x = random_values(op.cols * k, options.type);
        const double complex *before = random_values(op.rows * k, options.type);
        double complex *expected = product_of(op, x, k);
        for (int64_t i = 0; i < op.rows * k; i++)
            expected[i] = alpha * expected[i] + beta * before[i];
        spr_array *y = array_of(options.type, (spr_storage)random_below(2), op.rows, k, before);
        OK(spr_plan_multiply_on(plan, (spr_order)order, (spr_complex){creal(alpha), cimag(alpha)},
                                array_of(options.type, (spr_storage)random_below(2), op.cols, k, x),
                                (spr_complex){creal(beta), cimag(beta)}, NULL, y, &error));
        assert_values(y, expected);
    }
}

/* Widths that do and do not divide into packs, up to several panels, with rows long enough to cut.
 */
TEST(dense_operands_of_any_width, EVERYWHERE, 36) {
    static const int64_t WIDTHS[] = {2, 3, 4, 6, 16, 32, 37, 150, 260};
    seed_random(_i);
    const int64_t k = WIDTHS[_i % 9];
    spr_plan_options options = DEFAULTS;
    options.type = FLOATING_TYPES[_i % 4];
    options.columns = k;
    model a = empty_model(70, 700, 2000);
    for (int64_t j = 0; j < 2000; j++)
        add_entry(&a,
                  j < 700   ? 3
                  : j < 829 ? 69
                            : random_below(60),
                  j % 700, random_value(options.type));
    const spr_matrix *matrix = matrix_of(a, (spr_layout)(_i % 3), SPR_32_32, options.type);
    spr_plan *plan = plan_of(matrix, reordered(matrix, "rcm", NULL), 0, options);
    const double complex *x = random_values(a.cols * k, options.type);
    for (int storage = 0; storage < 2; storage++) {
        spr_array *y = array_of(options.type, (spr_storage)storage, a.rows, k, x);
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                             array_of(options.type, (spr_storage)storage, a.cols, k, x), 0, y,
                             &error));
        assert_values(y, product_of(a, x, k));
    }
}

TEST(new_values_go_into_a_plan, EVERYWHERE, 36) {
    seed_random(_i);
    spr_plan_options options = DEFAULTS;
    options.type = FLOATING_TYPES[_i % 4];
    options.operation = (spr_operation)random_below(3);
    options.calls = random_below(2);
    const spr_type first_type = _i % 5 ? options.type : SPR_PATTERN;
    const model a = canonical(random_model(300, 200, _i % 7 ? 4000 : 0, first_type), first_type);
    const spr_matrix *first = matrix_of(a, SPR_CSR, SPR_32_32, first_type);
    const model first_model = model_of(first);
    spr_plan *plan = plan_of(first, _i % 2 ? reordered(first, "rcm", NULL) : NULL, _i, options);
    for (int round = 0; round < 3; round++) {
        for (int64_t k = 0; k < a.count; k++)
            a.entries[k].value = random_value(options.type);
        OK(spr_plan_update(
            plan,
            converted(matrix_of(a, SPR_COO, SPR_64_64, options.type), (spr_layout)round, NULL),
            NULL, &error));
        const model op = options.operation == SPR_NO_TRANSPOSE ? a : transposed(a);
        for (int64_t k = 0; k < op.count && options.operation == SPR_CONJUGATE_TRANSPOSE; k++)
            op.entries[k].value = conj(op.entries[k].value);
        const double complex *x = random_values(300, options.type);
        spr_array *y = vector_of(options.type, op.rows, x);
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, vector_of(options.type, op.cols, x), 0, y,
                             &error));
        assert_values(y, product_of(op, x, 1));
    }
    assert_same(model_of(first), first_model);
}

TEST(a_refused_update_keeps_the_old_values, EVERYWHERE, 3) {
    spr_plan *plan = plan_of(csr_of(MODEL(2, 2, {0, 0, 2}, {1, 1, 3})), NULL, _i, DEFAULTS);
    FAILS(SPR_ERROR_MISMATCH, "other places",
          spr_plan_update(plan, csr_of(MODEL(2, 2, {0, 1, 5}, {1, 0, 5})), NULL, &error));
    FAILS(SPR_ERROR_MISMATCH, "other places",
          spr_plan_update(plan, csr_of(MODEL(2, 2, {0, 0, 5}, {0, 1, 5})), NULL, &error));
    FAILS(SPR_ERROR_MISMATCH, "with 2 entries",
          spr_plan_update(plan, csr_of(MODEL(2, 2, {0, 0, 5})), NULL, &error));
    FAILS(SPR_ERROR_RANGE, "does not fit f64",
          spr_plan_update(
              plan,
              matrix_of(MODEL(2, 2, {0, 0, 5}, {1, 1, I}), SPR_CSR, SPR_32_32, SPR_COMPLEX_F64),
              NULL, &error));
    spr_array *y = vector_of(SPR_F64, 2, (double complex[]){0, 0});
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                         vector_of(SPR_F64, 2, (double complex[]){1, 10}), 0, y, &error));
    assert_values(y, (double complex[]){2, 30});
}

/* 2^24 + 1 is the first whole number that f32 rounds, and x and y are far beyond it. */
TEST(storage_in_f32_rounds_the_values_and_nothing_else, EVERYWHERE, 6) {
    spr_plan_options options = DEFAULTS;
    options.storage = SPR_F32;
    options.columns = 1 + _i / 3;
    const double big = 0x1p24;
    spr_plan *plan =
        plan_of(csr_of(MODEL(3, 2, {0, 0, big + 1}, {0, 1, 1}, {2, 1, 3})), NULL, _i, options);
    const spr_array *x = vector_of(SPR_F64, 2, (double complex[]){1, big + 3});
    spr_array *y = vector_of(SPR_F64, 3, (double complex[]){NAN, NAN, NAN});
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    assert_values(y, (double complex[]){2 * big + 3, 0, 3 * big + 9});

    OK(spr_plan_update(plan, csr_of(MODEL(3, 2, {0, 0, 5}, {0, 1, 1}, {2, 1, big + 1})), NULL,
                       &error));
    FAILS(SPR_ERROR_RANGE, "does not fit f32",
          spr_plan_update(plan, csr_of(MODEL(3, 2, {0, 0, 1}, {0, 1, 1e300}, {2, 1, 1})), NULL,
                          &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    assert_values(y, (double complex[]){big + 8, 0, big * (big + 3)});

    options.type = SPR_COMPLEX_F64;
    FAILS(SPR_ERROR_ARGUMENT, "cannot store its values in f32",
          spr_plan_create(csr_of(MODEL(1, 1, {0, 0, 1})), NULL, &options, NULL, &plan, &error));
}

/* The cusparse kernel was seen to lose the last row of such a matrix; see cusparse.cu. */
TEST(the_last_of_32_rows_is_not_lost, ON_GPU, 3) {
    seed_random(0);
    for (int64_t trial = 0; trial < large(600); trial++) {
        const int64_t rows = 32 + 33 * (trial % 2) + trial % 3 / 2;
        model a = empty_model(rows, 70, 400);
        while (a.count < 200 + trial % 200)
            add_entry(&a, a.count < rows ? a.count : random_below(rows), random_below(65),
                      random_value(SPR_F64));
        const double complex *x = random_values(70, SPR_F64);
        spr_array *y = vector_of(SPR_F64, rows, x);
        OK(spr_plan_multiply(plan_of(csr_of(a), NULL, _i, DEFAULTS), SPR_ORIGINAL_ORDER, 1,
                             vector_of(SPR_F64, 70, x), 0, y, &error));
        assert_values(y, product_of(a, x, 1));
    }
}

TEST(beta_zero_does_not_read_y, EVERYWHERE, 3) {
    spr_plan *plan = plan_of(csr_of(MODEL(2, 2, {0, 0, 2})), NULL, _i, DEFAULTS);
    for (int call = 0; call < 3; call++) {
        spr_array *y = vector_of(SPR_F64, 2, (double complex[]){NAN, NAN});
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                             vector_of(SPR_F64, 2, (double complex[]){1, 1}), 0, y, &error));
        assert_values(y, (double complex[]){2, 0});
    }
}

TEST(a_nan_reaches_only_the_rows_that_use_it, EVERYWHERE, 3) {
    seed_random(4);
    const model a = random_model(500, 60, 3000, SPR_F64);
    double complex *x = random_values(a.cols, SPR_F64);
    x[0] = NAN;
    spr_array *y = vector_of(SPR_F64, a.rows, random_values(a.rows, SPR_F64));
    OK(spr_plan_multiply(plan_of(csr_of(a), NULL, _i, DEFAULTS), SPR_ORIGINAL_ORDER, 1,
                         vector_of(SPR_F64, a.cols, x), 0, y, &error));
    const double complex *expected = product_of(a, x, 1);
    const double complex *found = values_of(y);
    for (int64_t row = 0; row < a.rows; row++)
        ck_assert(isnan(creal(expected[row])) ? isnan(creal(found[row]))
                                              : found[row] == expected[row]);
}

/* A copy of `values` that starts 8 bytes into an allocation. */
static spr_array *misaligned(spr_type type, int64_t length, const double complex *values) {
    const int64_t parts = type == SPR_F64 ? 1 : 2;
    double complex *shifted = temporary(parts * length + 1, sizeof *shifted);
    for (int64_t i = 0; i < parts * length; i++)
        shifted[i + 1] = i % parts ? cimag(values[i / parts]) : creal(values[i / parts]);
    double *data = spr_array_data(vector_of(SPR_F64, parts * length + 1, shifted));
    spr_array *array;
    OK(spr_array_borrow_writable(here, spr_vector_view(type, length, data + 1), &array, &error));
    return keep_array(array);
}

TEST(vectors_need_only_8_byte_alignment, EVERYWHERE, 6) {
    seed_random(_i);
    const spr_type type = _i < 3 ? SPR_F64 : SPR_COMPLEX_F64;
    const model a = random_model(301, 201, 3000, type);
    const double complex *x = random_values(a.cols, type);
    spr_array *y = misaligned(type, a.rows, random_values(a.rows, type));
    OK(spr_plan_multiply(plan_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, _i, DEFAULTS),
                         SPR_ORIGINAL_ORDER, 1, misaligned(type, a.cols, x), 0, y, &error));
    assert_values(y, product_of(a, x, 1));
}

TEST(a_cancelling_row_gives_the_same_bits_each_time, EVERYWHERE, 3) {
    enum { N = 100000 };
    model a = empty_model(1, N, N);
    double complex *ones = temporary(N, sizeof *ones);
    for (int64_t j = 0; j < N; j++) {
        add_entry(&a, 0, j, (double[]){1e8, 1, -1e8, 0.1}[j % 4]);
        ones[j] = 1;
    }
    spr_plan *plan = plan_of(matrix_of(a, SPR_CSR, SPR_32_32, SPR_F32), NULL, _i, DEFAULTS);
    const spr_array *x = vector_of(SPR_F32, N, ones);
    const double complex *first = NULL;
    for (int call = 0; call < 50; call++) {
        spr_array *y = vector_of(SPR_F32, 1, (double complex[]){NAN});
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
        first = first ? first : values_of(y);
        assert_values(y, first);
    }
}

TEST(an_unsorted_csc_times_a_dense_matrix, EVERYWHERE, 2) {
    seed_random(6);
    const int64_t k = large(150);
    model a = empty_model(19871, 1000, 101000);
    while (a.count < 101000)
        add_entry(&a, random_below(a.rows), a.count / 101, random_value(SPR_F32));
    const double complex *x = random_values(a.cols * k, SPR_F32);
    spr_array *y;
    OK(spr_multiply(matrix_of(a, SPR_CSC, SPR_32_32, SPR_F32),
                    array_of(SPR_F32, (spr_storage)_i, a.cols, k, x), NULL, &y, &error));
    assert_values(keep_array(y), product_of(a, x, k));
}

TEST(mismatches_leave_y_untouched, EVERYWHERE, 1) {
    const double complex values[] = {1, 2, 3, 4, 5, 6};
    spr_plan *plan = plan_of(csr_of(MODEL(3, 3, {0, 1, 2})), NULL, 0, DEFAULTS);
    spr_array *x = vector_of(SPR_F64, 3, values);
    spr_array *y = vector_of(SPR_F64, 3, values);
    const spr_order order = SPR_ORIGINAL_ORDER;
    FAILS(SPR_ERROR_MISMATCH, "x has 2 rows",
          spr_plan_multiply(plan, order, 1, vector_of(SPR_F64, 2, values), 0, y, &error));
    FAILS(SPR_ERROR_MISMATCH, "x is f32",
          spr_plan_multiply(plan, order, 1, vector_of(SPR_F32, 3, values), 0, y, &error));
    FAILS(SPR_ERROR_MISMATCH, "x has 2 columns",
          spr_plan_multiply(plan, order, 1, array_of(SPR_F64, SPR_ROW_MAJOR, 3, 2, values), 0, y,
                            &error));
    FAILS(SPR_ERROR_MISMATCH, "real alpha",
          spr_plan_multiply_on(plan, order, (spr_complex){1, 1}, x, (spr_complex){0, 0}, NULL, y,
                               &error));
    FAILS(SPR_ERROR_ARGUMENT, "overlap", spr_plan_multiply(plan, order, 1, y, 0, y, &error));
    spr_array *other;
    OK(spr_array_borrow(here, spr_array_get_view(y), &other, &error));
    FAILS(SPR_ERROR_ARGUMENT, "read-only",
          spr_plan_multiply(plan, order, 1, x, 0, keep_array(other), &error));
    OK(spr_array_create(keep_context(create_test_device()), spr_array_get_view(x), &other, &error));
    FAILS(SPR_ERROR_MISMATCH, "x is on test",
          spr_plan_multiply(plan, order, 1, keep_array(other), 0, y, &error));
    assert_values(y, values);
}

TEST(columns_of_one_array_can_be_x_and_y, EVERYWHERE, 3) {
    spr_array *both = array_of(SPR_F64, SPR_ROW_MAJOR, 2, 2, (double complex[]){1, 10, 0, 0});
    double *data = spr_array_data(both);
    spr_array *x;
    spr_array *y;
    OK(spr_array_borrow(here, (spr_array_view){SPR_F64, SPR_ROW_MAJOR, 2, 1, 2, data}, &x, &error));
    OK(spr_array_borrow_writable(here, (spr_array_view){SPR_F64, SPR_ROW_MAJOR, 2, 1, 2, data + 1},
                                 &y, &error));
    OK(spr_plan_multiply(plan_of(csr_of(MODEL(2, 2, {1, 0, 3}, {0, 1, 2})), NULL, _i, DEFAULTS),
                         SPR_ORIGINAL_ORDER, 1, keep_array(x), 0, keep_array(y), &error));
    assert_values(both, (double complex[]){1, 10, 20, 3});
}

TEST(a_plan_accounts_for_its_memory, EVERYWHERE, 1) {
    spr_matrix *a;
    spr_ordering *ordering;
    spr_plan *plan;
    const size_t before = spr_context_bytes_in_use(here);
    OK(spr_generate(here, "star5", 100, NULL, &a, &error));
    OK(spr_reorder(a, "rcm", NULL, NULL, &ordering, &error));
    OK(spr_plan_create(a, ordering, NULL, NULL, &plan, &error));
    spr_ordering_free(ordering);
    spr_matrix_free(a);
    keep_plan(plan);
    const double held = (double)(spr_context_bytes_in_use(here) - before);
    const spr_plan_memory memory = spr_plan_get_memory(plan);
    ck_assert_double_eq_tol((double)(memory.encodings + memory.workspace) / held, 1, 0.01);
}
