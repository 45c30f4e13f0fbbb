/* Matrices and operands that force the edges of the kernel for a wide x. Its lanes take entries
 * 8 at a time, and a small matrix has its rows cut into chunks of 128. */
#include "multiply/formats.h"

#include <math.h>

static model forcing(int kind, spr_type type) {
    switch (kind) {
    case 0: return LENGTHS(1, 1, 1);
    case 1: return LENGTHS(3, 1, 0);
    case 2: return LENGTHS(700, 1, 0, 1, 3, 4, 5, 7, 8, 9, 16, 17);
    case 3: return LENGTHS(9000, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0); /* a warp takes many turns */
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

static spr_plan *segments_of(const spr_matrix *a, const spr_ordering *ordering,
                             spr_plan_options options) {
    spr_plan *plan;
    OK(spri_plan_create(a, ordering, &options, NULL,
                        (spri_plan_extras){true, .format = spri_find_format("segments")}, &plan,
                        &error));
    assert_encoding(keep_plan(plan), "segments");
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
    spr_plan *plan = segments_of(matrix_of(a, SPR_CSR, _i % 2 ? SPR_32_32 : SPR_64_32, stored),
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

TEST(many_long_rows_go_in_large_tiles, ON_GPU, 2) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    const spr_type type = options.type = _i ? SPR_COMPLEX_F64 : SPR_F32;
    options.columns = _i ? 16 : 32;
    const model a = LENGTHS(large(70000), 1, 150, 0, 256, 257, 31, 700, 9);
    spr_plan *plan = segments_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, options);
    check_wide_product(plan, SPR_ORIGINAL_ORDER, a, options.columns, 1, 0);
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
    spr_plan *plan = segments_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, options);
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
