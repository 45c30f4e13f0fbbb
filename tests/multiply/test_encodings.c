/* Matrices that force each coding of the sliced format, and its edges. */
#include "support/model.h"

#include <math.h>

/* Rows of `runs` runs of `run` adjacent columns, each run `step` after the one before. */
static model rows_of_runs(int64_t rows, int runs, int run, int64_t step, bool ragged,
                          spr_type type) {
    model a = empty_model(rows, 3 * rows + runs * step + run, rows * runs * run);
    for (int64_t row = 0; row < rows; row++) {
        const int64_t first = random_below(3 * rows);
        for (int64_t i = ragged ? random_below(runs + 1) : runs; i-- > 0;)
            for (int j = 0; j < run; j++)
                add_entry(&a, row, first + i * step + j, random_value(type));
    }
    return a;
}

static model diagonals(int64_t rows, int count, int holes_in_100, spr_type type) {
    model a = empty_model(rows, rows + 5 * (int64_t)count, rows * count);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t i = 0; i < count; i++)
            if (random_below(100) >= holes_in_100)
                add_entry(&a, row, row + 5 * i, random_value(type));
    return a;
}

/* One huge row, a run of empty slices, and a last partial slice. */
static model with_a_hub(int64_t step, spr_type type) {
    model a = empty_model(200, 40 * step + 9000, 9100);
    for (int64_t j = 0; j < (step > 1 ? 40 : 9000); j++)
        add_entry(&a, 7, j * step, random_value(type));
    for (int64_t row = 190; row < 200; row++)
        add_entry(&a, row, row % 3, random_value(type));
    return a;
}

static model forcing(int kind, spr_type type, const char **encoding) {
    static const char *const ENCODINGS[] = {
        "100% full diagonals", "% diagonals",    "100% 16-bit steps",
        "100% 32-bit columns", "100% runs of 2", "100% runs of 3",
        "100% runs of 4",      "32-bit columns", "chunks",
        "32-bit columns",      "diagonals",      "16-bit steps"};
    *encoding = ENCODINGS[kind];
    switch (kind) {
    case 0: return diagonals(96, 7, 0, type);
    case 1: return diagonals(101, 9, 20, type);
    case 2: return rows_of_runs(70, 3, 1, 65535, false, type);
    case 3: return rows_of_runs(70, 3, 1, 65536, false, type);
    case 4: return rows_of_runs(70, 5, 2, 9, true, type);
    case 5: return rows_of_runs(70, 4, 3, 65535, true, type);
    case 6: return rows_of_runs(70, 3, 4, 11, true, type);
    case 7: return rows_of_runs(70, 2, 3, 65538, false, type);
    case 8: return with_a_hub(1, type);
    case 9: return with_a_hub(2048, type);
    case 10: return diagonals(large(80000), large(40) < 40 ? 8 : 40, 2, type); /* over 32 steps */
    default: return rows_of_runs(large(20000), 9, 1, 7, true, type);
    }
}

START_TEST(each_coding_gives_the_product) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = FLOATING_TYPES[_i % 5 % 4];
    const spr_type stored = _i % 5 == 4 ? SPR_PATTERN : options.type;
    const char *encoding;
    const model a = forcing(_i / 5, stored, &encoding);
    const spr_matrix *matrix = matrix_of(a, SPR_CSR, _i % 2 ? SPR_64_32 : SPR_32_32, stored);
    spr_plan *plan;
    OK(spr_plan_create(matrix, NULL, &options, NULL, &plan, &error));
    ck_assert_msg(strstr(spr_plan_encoding(keep_plan(plan)), encoding), "chose %s",
                  spr_plan_encoding(plan));

    /* Columns that no entry uses hold NaN, as does y. */
    double complex *x = temporary(a.cols, sizeof *x);
    for (int64_t j = 0; j < a.cols; j++)
        x[j] = NAN;
    const spr_array *poison = array_of(options.type, SPR_COLUMN_MAJOR, a.rows, 1, x);
    for (int64_t k = 0; k < a.count; k++)
        x[a.entries[k].col] = random_value(options.type);
    for (int call = 0; call < 2; call++) {
        spr_array *y;
        OK(spr_array_copy(poison, here, &y, &error));
        OK(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1,
                             array_of(options.type, SPR_COLUMN_MAJOR, a.cols, 1, x), 0,
                             keep_array(y), &error));
        assert_values(y, product_of(a, x, 1));
    }
}
END_TEST

void add_encoding_tests(void) {
    add_test(each_coding_gives_the_product, ON_GPU, 60);
}
