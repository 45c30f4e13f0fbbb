/* The host's product with several columns, in each size of vector that the processor has. */
#include "multiply/csr/host.h"
#include "multiply/formats.h"

/* Each width fills some count of vectors exactly, or overlaps the last, or takes several strips. */
TEST(every_width_and_vector_gives_the_product, ON_CPU, 60) {
    static const int WIDTHS[] = {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 64, 65, 130};
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4], stored = _i % 5 == 4 ? SPR_PATTERN : type;
    const model a = canonical(random_model(70, 50, 400, stored), stored);
    const spr_matrix *matrix = matrix_of(a, SPR_CSR, SPR_32_32, stored);
    const spr_ordering *ordering =
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols));
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = type;
    options.storage = type == SPR_F64 && _i % 8 == 5 ? SPR_F32 : type;
    options.columns = 130;
    spr_plan *plan;
    OK(spr_plan_create(matrix, random_below(2) ? ordering : NULL, &options, NULL, &plan, &error));
    spri_host_multiplier *host = (spri_host_multiplier *)keep_plan(plan)->first.multiplier;
    host->vector_bytes = (int)spri_min(host->vector_bytes, 16 << _i % 3);
    for (int i = 0; i < COUNT(WIDTHS); i++) {
        const double complex *values = random_values(a.cols * WIDTHS[i], type);
        const double complex *expected = product_of(a, values, WIDTHS[i]);
        const spr_array *x = array_of(type, SPR_ROW_MAJOR, a.cols, WIDTHS[i], values);
        spr_array *y = array_of(type, random_below(4) ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.rows,
                                WIDTHS[i], random_values(a.rows * WIDTHS[i], type));
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
        assert_values(y, expected);
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 3, x, -2, y, &error));
        assert_values(y, expected);
    }
}

/* An x that outgrows the cache takes longer strips, and a y that does is streamed where it is
 * aligned. Row i has a 2 on the diagonal and a -3 in a far column. */
TEST(long_strips_and_streams_give_the_product, ON_CPU, 12) {
    static const int WIDTHS[] = {17, 20, 24, 27, 28, 32, 37, 44, 47, 56, 64, 126};
    const int width = WIDTHS[_i], rows = (33 << 20) / 4 / width, offset = _i % 4 == 3;
    int32_t *offsets = temporary(rows + 1, sizeof *offsets);
    int32_t *cols = temporary(rows, 2 * sizeof *cols);
    float *values = temporary(rows, 2 * sizeof *values);
    float *x = temporary(rows, (size_t)width * sizeof *x);
    float *y = temporary(rows + 1, (size_t)width * sizeof *y);
    for (int i = 0, k = 0; i < rows; offsets[++i] = k) {
        cols[k] = i, values[k++] = 2;
        cols[k] = (i + rows / 3) % rows, values[k++] = -3;
    }
    for (int i = 0; i < rows * width; i++)
        x[i] = (float)(i % 1009);
    spr_matrix *matrix;
    spr_array *from, *to;
    spr_plan *plan;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = width;
    OK(spr_matrix_import(NULL,
                         (spr_matrix_view){SPR_CSR, SPR_32_32, SPR_F32, rows, rows, offsets[rows],
                                           offsets, NULL, cols, values},
                         &matrix, &error));
    OK(spr_array_borrow(NULL, (spr_array_view){SPR_F32, SPR_ROW_MAJOR, rows, width, 0, x}, &from,
                        &error));
    OK(spr_array_borrow_writable(
        NULL, (spr_array_view){SPR_F32, SPR_ROW_MAJOR, rows, width, 0, y + offset}, &to, &error));
    OK(spr_plan_create(keep_matrix(matrix), NULL, &options, NULL, &plan, &error));
    spri_host_multiplier *host = (spri_host_multiplier *)keep_plan(plan)->first.multiplier;
    host->vector_bytes = (int)spri_min(host->vector_bytes, _i < 6 ? 16 : 64);
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, keep_array(from), 0, keep_array(to), &error));
    int wrong = 0;
    for (int i = 0; i < rows * width; i++)
        wrong += y[offset + i] != 2 * x[i] - 3 * x[(i + rows / 3 * width) % (rows * width)];
    ck_assert_int_eq(wrong, 0);
}

/* With so many entries a column, the plan first copies an x whose rows straddle cache lines. */
TEST(an_x_anywhere_in_a_line_gives_the_product, ON_CPU, 16) {
    enum { ROWS = 200, COLS = 3, WIDTH = 16 };
    const spr_type type = SPR_F32;
    const model a = canonical(random_model(ROWS, COLS, 1000, type), type);
    const double complex *values = random_values((int64_t)COLS * WIDTH, type);
    _Alignas(64) float line[(COLS + 1) * WIDTH];
    for (int i = 0; i < COLS * WIDTH; i++)
        line[_i + i] = (float)creal(values[i % WIDTH * COLS + i / WIDTH]);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = WIDTH;
    spr_plan *plan;
    spr_array *x,
        *y = array_of(type, SPR_ROW_MAJOR, ROWS, WIDTH, random_values((int64_t)ROWS * WIDTH, type));
    OK(spr_plan_create(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, &options, NULL, &plan,
                       &error));
    ck_assert_uint_eq(keep_plan(plan)->first.multiplier->x_alignment, 64);
    ck_assert_uint_eq((uintptr_t)plan->workspace.data % 64, 0);
    OK(spr_array_borrow(here, (spr_array_view){type, SPR_ROW_MAJOR, COLS, WIDTH, 0, line + _i}, &x,
                        &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, keep_array(x), 0, y, &error));
    assert_values(y, product_of(a, values, WIDTH));
}
