/* Matrices and operands that force the edges of the kernel for several columns. Its lanes take
 * entries 4 at a time, in shares of 4 to 64. */
#include "multiply/formats.h"

#include <math.h>

static model forcing(int kind, spr_type type) {
    switch (kind) {
    case 0: return LENGTHS(1, 1, 1);
    case 1: return LENGTHS(3, 1, 0);
    case 2: return LENGTHS(700, 1, 0, 1, 3, 4, 5, 7, 8, 9, 16, 17);
    case 3: return LENGTHS(9000, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0); /* most rows are empty */
    case 4: return LENGTHS(50, 1, 127, 128, 129, 256, 257, 0);
    case 5: return LENGTHS(5, 1, 0, 20001, 2); /* a row spans several tiles */
    default: {
        int lengths[37];
        for (int i = 0; i < COUNT(lengths); i++)
            lengths[i] = (int)random_below(INT64_C(1) << random_below(10));
        return of_lengths(1 + random_below(400), lengths, COUNT(lengths), 1, type);
    }
    }
}
enum { KINDS = 9 };

static spr_plan *shares_of(const spr_matrix *a, const spr_ordering *ordering,
                           spr_plan_options options) {
    spr_plan *plan;
    OK(spr_plan_create(a, ordering, &options, NULL, &plan, &error));
    assert_encoding(keep_plan(plan), "shares");
    return plan;
}

/* Columns that no entry uses hold NaN, as does a y that must not be read. */
static void check_wide_product(spr_plan *plan, spr_order order, model a, int64_t width,
                               double alpha, double beta) {
    const spr_type type = plan->options.type;
    double complex *x = temporary(a.cols * width, sizeof *x);
    for (int64_t i = 0; i < a.cols * width; i++)
        x[i] = NAN;
    for (int64_t k = 0; k < a.count; k++)
        for (int64_t i = a.entries[k].col; i < a.cols * width && isnan(creal(x[i])); i += a.cols)
            x[i] = random_value(type);
    double complex *before = random_values(a.rows * width, type);
    double complex *expected = product_of(a, x, width);
    for (int64_t i = 0; i < a.rows * width; i++) {
        expected[i] = alpha * expected[i] + beta * before[i];
        before[i] = beta == 0 ? NAN : before[i];
    }
    spr_array *y = array_of(type, SPR_ROW_MAJOR, a.rows, width, before);
    OK(spr_plan_multiply(plan, order, alpha, array_of(type, SPR_ROW_MAJOR, a.cols, width, x), beta,
                         y, &error));
    assert_values(y, expected);
}

TEST(each_edge_gives_the_product, ON_GPU, 5 * KINDS) {
    static const int PACKS[] = {8, 9, 16, 23, 33};
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = FLOATING_TYPES[_i % 5 % 4];
    options.columns = PACKS[(_i + _i / 5) % 5] * (int64_t)(16 / spr_type_size(options.type));
    const spr_type stored = _i % 5 == 4 ? SPR_PATTERN : options.type;
    const model a = forcing(_i / 5, stored);
    const int64_t *rows = random_permutation(a.rows);
    const int64_t *cols = random_permutation(a.cols);
    spr_plan *plan = shares_of(matrix_of(a, SPR_CSR, _i % 2 ? SPR_32_32 : SPR_64_32, stored),
                               ordering_of(a.rows, rows, a.cols, cols), options);
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, options.columns, 1, 0);
    check_wide_product(plan, SPR_PERMUTED_ORDER, permuted(a, rows, cols), options.columns, 2, 0);
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, (int64_t)(64 / spr_type_size(options.type)), 1,
                       0);

    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = random_value(options.type);
    OK(spr_plan_update(plan, matrix_of(a, SPR_CSR, SPR_32_32, options.type), NULL, &error));
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, options.columns, -1, 3);
}

TEST(many_rows_go_in_long_shares, ON_GPU, 4) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    const spr_type type = options.type = _i == 1 ? SPR_COMPLEX_F64 : SPR_F32;
    options.columns = (int64_t[]){64, 16, 47, 3}[_i];
    const model a = _i < 2 ? LENGTHS(large(20000), 1, 150, 0, 256, 257, 31, 700, 9)
                           : LENGTHS(large(200000), 1, 1, 0, 5, 33, 2);
    spr_plan *plan = shares_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, options);
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, options.columns, 1, 0);
}

/* Narrow groups merge a hub's tails by the warp. The other widths read a padded x. */
TEST(hubs_and_odd_widths_give_the_product, ON_GPU, 14) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    const spr_type type = options.type = SPR_F32;
    options.columns = (int64_t[]){2, 4, 8, 3, 7, 10, 47}[_i / 2];
    const model a =
        _i % 2 ? LENGTHS(40, 1, 30000, 5, 0, 300, 700) : LENGTHS(3000, 1, 9, 500, 0, 1, 130);
    const int64_t *rows = random_permutation(a.rows), *cols = random_permutation(a.cols);
    spr_plan *plan = shares_of(matrix_of(a, SPR_CSR, SPR_32_32, type),
                               ordering_of(a.rows, rows, a.cols, cols), options);
    plan->first.multiplier->pads_x_from = 1;
    OK(spr_plan_prepare(plan, NULL, type, options.columns, &error));
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, options.columns, 1, 0);
    check_wide_product(plan, SPR_PERMUTED_ORDER, permuted(a, rows, cols), options.columns, 2, -3);
}

TEST(a_plan_multiplies_half_precision, EVERYWHERE, 24) {
    seed_random(_i);
    const spr_type type = _i % 2 ? SPR_F16 : SPR_BF16, stored = MATRIX_TYPES[_i / 2 % 4];
    const int64_t width = (int64_t[]){1, 3, 6, 20, 64, 264}[_i / 4];
    model a = canonical(random_model(60, 40, 200, SPR_F32), stored);
    for (int64_t k = 0; k < a.count; k++) /* so that bf16 holds every sum */
        a.entries[k].value = stored == SPR_PATTERN ? 1 : (double)(random_below(3) - 1);
    spr_plan *plan;
    OK(spr_plan_create(
        matrix_of(a, SPR_CSR, SPR_32_32, stored),
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols)), NULL,
        NULL, &plan, &error));
    const double complex *x = random_values(a.cols * width, type),
                         *expected = product_of(a, x, width);
    const spr_array *operand =
        array_of(type, random_below(2) ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.cols, width, x);
    spr_array *y = array_of(type, random_below(2) ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.rows, width,
                            random_values(a.rows * width, type));
    spr_product product = SPR_PRODUCT_INIT;
    for (int again = 0; again < 2; again++) {
        OK(spr_plan_apply(plan, &product, operand, y, &error));
        assert_values(y, expected);
        product.alpha.real = 3;
        product.beta.real = -2;
        for (spri_encoding *each = plan->first.next; each && IS_REAL_GPU(here); each = each->next)
            each->multiplier->pads_x_from = 1;
    }
    spr_plan_free(plan);
}

TEST(a_borrowed_csr_may_have_any_alignment, ON_GPU, 2) {
    seed_random(_i);
    const spr_type type = SPR_F32;
    const model a = LENGTHS(90, 1, 3, 0, 200, 11);
    spr_matrix_view view = spr_matrix_get_view(matrix_of(a, SPR_CSR, SPR_32_32, type));
    double complex *shifted = temporary(a.count + 1, sizeof *shifted);
    for (int64_t k = 0; k < a.count; k++)
        shifted[k + 1] = _i ? a.entries[k].value : (double)a.entries[k].col;
    *(_i ? &view.values : &view.col_indices) =
        (int32_t *)spr_array_data(
            array_of(_i ? type : SPR_I32, SPR_ROW_MAJOR, a.count + 1, 1, shifted)) +
        1;
    spr_matrix *matrix;
    OK(spr_matrix_borrow(here, view, &matrix, &error));
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = 64;
    check_wide_product(shares_of(keep_matrix(matrix), NULL, options), SPR_ORIGINAL_ORDER, a, 64, 1,
                       0);
}

/* y is a block of a wider array, whose other columns must stay as they are. */
TEST(y_may_have_any_alignment_and_stride, ON_GPU, 4) {
    enum { WIDTH = 32 };
    seed_random(_i);
    const spr_type type = SPR_F32;
    const int64_t first = (int64_t[]){0, 4, 1, 0}[_i];
    const int64_t stride = WIDTH + (int64_t[]){4, 8, 4, 3}[_i];
    const model a = LENGTHS(90, 1, 3, 0, 200, 11);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = WIDTH;
    spr_plan *plan = shares_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, options);
    const double complex *x = random_values(a.cols * WIDTH, type);
    double complex *expected = random_values(a.rows * stride, type);
    spr_array *parent = array_of(type, SPR_ROW_MAJOR, a.rows, stride, expected);
    const spr_array_view block = {type,  SPR_ROW_MAJOR, a.rows,
                                  WIDTH, stride,        (float *)spr_array_data(parent) + first};
    spr_array *y;
    OK(spr_array_borrow_writable(here, block, &y, &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                         array_of(type, SPR_ROW_MAJOR, a.cols, WIDTH, x), 0, keep_array(y),
                         &error));
    memcpy(expected + first * a.rows, product_of(a, x, WIDTH), WIDTH * (size_t)a.rows * sizeof *x);
    assert_values(parent, expected);
}
