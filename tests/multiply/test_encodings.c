/* One plan for every operation, type and width. */
#include "multiply/plan.h"
#include "support/model.h"

static const int64_t WIDTHS[] = {1, 3, 16, 70};

static void check(spr_plan *plan, model a, spr_product product, spr_type type, int64_t columns) {
    const spr_ordering *ordering = spr_plan_ordering(plan);
    if (product.order == SPR_PERMUTED_ORDER && ordering)
        a = permuted(a, map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                     map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD));
    a = product.operation == SPR_NO_TRANSPOSE ? a : transposed(a);
    for (int64_t k = 0; k < a.count && product.operation == SPR_CONJUGATE_TRANSPOSE; k++)
        a.entries[k].value = conj(a.entries[k].value);
    const double complex *x = random_values(a.cols * columns, type);
    spr_array *y = array_of(type, (spr_storage)random_below(2), a.rows, columns,
                            random_values(a.rows * columns, type));
    OK(spr_plan_apply(plan, &product,
                      array_of(type, (spr_storage)random_below(2), a.cols, columns, x), y, &error));
    assert_values(y, product_of(a, x, columns));
}

static void check_any(spr_plan *plan, model a) {
    spr_product product = SPR_PRODUCT_INIT;
    product.operation = (spr_operation)random_below(3);
    product.order = (spr_order)random_below(2);
    const spr_type own = plan->options.type, other = FLOATING_TYPES[random_below(4)];
    const bool fits = own < SPR_COMPLEX_F32 || other >= SPR_COMPLEX_F32;
    check(plan, a, product, fits && random_below(3) == 0 ? other : own, WIDTHS[random_below(4)]);
}

static model symmetric_model(int64_t n, spr_type type) {
    const model half = random_model(n, n, 4 * n, type);
    model a = empty_model(n, n, 2 * half.count);
    for (const entry *each = half.entries; each < half.entries + half.count; each++) {
        add_entry(&a, each->row, each->col, each->value);
        add_entry(&a, each->col, each->row, each->value);
    }
    return canonical(a, type);
}

/* Products of every kind, between updates of every kind that also break a symmetry. */
TEST(any_sequence_of_products_and_updates_is_right, EVERYWHERE, 96) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4];
    const bool is_square = _i / 4 % 2;
    const model a =
        is_square ? symmetric_model(90, type) : canonical(random_model(120, 70, 900, type), type);
    const spr_matrix *matrix = matrix_of(a, SPR_CSR, SPR_32_32, type);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.operation = (spr_operation)random_below(3);
    options.columns = WIDTHS[random_below(4)];
    options.storage = type == SPR_F64 && random_below(2) ? SPR_F32 : type;
    spr_plan *plan;
    OK(spr_plan_create(matrix, _i / 8 % 3 ? reordered(matrix, "random", NULL) : NULL, &options,
                       NULL, &plan, &error));
    keep_plan(plan);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 10; i++)
            check_any(plan, a);
        spr_matrix *held;
        OK(spr_plan_matrix(plan, &held, &error));
        assert_same(model_of(keep_matrix(held)), a);
        const double complex *values = random_values(a.count, type);
        for (int64_t k = 0; k < a.count; k++)
            a.entries[k].value = values[k];
        if (round == 0)
            OK(spr_plan_bind(plan, matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, &error));
        else
            OK(spr_plan_update_values(plan, array_of(type, SPR_COLUMN_MAJOR, a.count, 1, values),
                                      &error));
    }
}

static size_t multiply_at_four_widths(spr_plan *plan, int64_t n) {
    static const int64_t FOUR[] = {1, 4, 16, 64};
    for (int i = 0; i < 2 * COUNT(FOUR); i++) {
        const spr_array_view shape = {SPR_F64, SPR_ROW_MAJOR, n, FOUR[i / 2], 0, NULL};
        spr_product product = SPR_PRODUCT_INIT;
        product.operation = (spr_operation)(i % 2);
        spr_array *x, *y;
        OK(spr_array_create(here, shape, &x, &error));
        OK(spr_array_create(here, shape, &y, &error));
        OK(spr_plan_apply(plan, &product, x, y, &error));
        spr_array_free(y);
        spr_array_free(x);
    }
    return spr_context_bytes_in_use(here);
}

TEST(a_plan_stays_within_three_csrs, EVERYWHERE, 4) {
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.values = _i % 2 ? SPR_VALUES_LAPLACIAN : SPR_VALUES_RANDOM;
    spr_matrix *a;
    spr_ordering *ordering;
    spr_plan *plan;
    const size_t before = spr_context_bytes_in_use(here);
    OK(spr_generate(here, "rgg2d", large(100000), &how, &a, &error));
    OK(spr_reorder(a, _i / 2 ? "cluster" : "none", NULL, NULL, &ordering, &error));
    OK(spr_plan_create(a, ordering, NULL, NULL, &plan, &error));
    const int64_t n = spr_matrix_get_view(a).rows;
    const size_t csr = spr_matrix_bytes(a);
    spr_ordering_free(ordering);
    spr_matrix_free(a);
    const size_t held = multiply_at_four_widths(keep_plan(plan), n) - before;
    ck_assert_uint_le(held, 3 * csr);
    if (_i % 2 && !IS_REAL_GPU(here)) /* its transpose needs no encodings */
        ck_assert_uint_lt(held, 9 * csr / 4);
}

/* This x fits the cache at one column, but not at 32. */
TEST(several_columns_may_get_an_ordering_where_one_has_none, ON_DEVICES, 1) {
    seed_random(_i);
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.scramble = true;
    spr_matrix *matrix;
    spr_plan *plan;
    spr_choice choice = SPR_CHOICE_INIT;
    OK(spr_generate(here, "star5", 250, &how, &matrix, &error));
    const model a = model_of(keep_matrix(matrix));
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = random_value(SPR_F64);
    OK(spr_choose_plan(csr_of(a), SPR_ORIGINAL_ORDER, NULL, NULL, &plan, &choice, &error));
    ck_assert_str_eq(choice.method, "none");
    keep_plan(plan);
    for (int i = 0; i < 4; i++)
        check(plan, a, (spr_product){sizeof(spr_product), (spr_operation)(i % 2), .alpha = {1, 0}},
              SPR_F64, i < 3 ? 32 : 1);
    ck_assert_ptr_nonnull(plan->ordering_for_many);
}

/* The update breaks a symmetry that the transpose has relied on. */
TEST(a_trimmed_plan_serves_what_it_has, EVERYWHERE, 2) {
    seed_random(_i);
    const model a =
        _i ? symmetric_model(40, SPR_F64) : canonical(random_model(40, 30, 200, SPR_F64), SPR_F64);
    const spr_product plain = SPR_PRODUCT_INIT;
    const spr_product transpose = {sizeof transpose, SPR_TRANSPOSE, .alpha = {1, 0}};
    spr_plan *plan;
    OK(spr_plan_create(csr_of(a), NULL, NULL, NULL, &plan, &error));
    OK(spr_plan_prepare(keep_plan(plan), &transpose, SPR_F64, 1, &error));
    spr_plan_trim(plan);
    for (int round = 0; round < 3; round++) {
        check(plan, a, plain, SPR_F64, 1);
        check(plan, a, transpose, SPR_F64, 1);
        FAILS(SPR_ERROR_UNSUPPORTED, "spr_plan_trim",
              spr_plan_prepare(plan, &plain, SPR_F32, 1, &error));
        for (int64_t k = 0; k < a.count; k++)
            a.entries[k].value = random_value(SPR_F64);
        OK(spr_plan_update(plan, csr_of(a), NULL, &error));
    }
}

TEST(a_plan_says_whether_it_shares_the_values, ON_CPU, 2) {
    const int32_t offsets[] = {0, 2, 3}, cols[] = {0, 1, 0};
    double values[] = {1, 2, _i ? 2 : 3};
    const spr_matrix_view view = {SPR_CSR, SPR_32_32, SPR_F64, 2,    2,
                                  3,       offsets,   NULL,    cols, values};
    spr_matrix *a;
    spr_plan *plan;
    OK(spr_matrix_borrow(here, view, &a, &error));
    OK(spr_plan_create(keep_matrix(a), NULL, NULL, NULL, &plan, &error));
    ck_assert(!spr_plan_get_memory(keep_plan(plan)).shares_values);
    spr_plan_options few = SPR_PLAN_OPTIONS_INIT;
    few.calls = 5;
    OK(spr_plan_create(a, NULL, &few, NULL, &plan, &error));
    ck_assert(spr_plan_get_memory(keep_plan(plan)).shares_values);
    ck_assert_uint_eq(spr_plan_get_memory(plan).shared,
                      sizeof offsets + sizeof cols + sizeof values);
    /* A copy of the transpose would miss a change, and so would the belief that A is symmetric. */
    OK(spr_plan_prepare(plan, &(spr_product){sizeof(spr_product), .operation = SPR_TRANSPOSE},
                        SPR_F64, 1, &error));
    ck_assert(!spr_plan_get_memory(plan).shares_values);
}
