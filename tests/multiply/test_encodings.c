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

/* Each slice's columns lie in `windows` windows, the last of which ends with the matrix. */
static model in_windows(int64_t rows, int windows, spr_type type) {
    model a = empty_model(rows, 100 * (int64_t)windows - 92, 40 * rows);
    for (int64_t row = 0; row < rows; row++) {
        add_entry(&a, row, 100 * (row % 32 % windows), random_value(type));
        add_entry(&a, row, 100 * (int64_t)(windows - 1) + 3 + row % 5, random_value(type));
        for (int64_t i = 5 + random_below(6); i > 0; i--)
            add_entry(&a, row, 100 * random_below(windows - 1) + random_below(8),
                      random_value(type));
    }
    return canonical(a, type);
}

/* Rows in threes with the same columns, which straddle the slices. */
static model of_blocks(spr_type type) {
    const model nodes = rows_of_runs(45, 4, 3, 50, true, type);
    model a = empty_model(3 * nodes.rows, nodes.cols, 3 * nodes.count);
    for (int64_t k = 0; k < 3 * nodes.count; k++)
        add_entry(&a, 3 * nodes.entries[k / 3].row + k % 3, nodes.entries[k / 3].col,
                  random_value(type));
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
        "100% full diagonals", "% diagonals",        "100% 16-bit steps",
        "% 32-bit columns",    "100% runs of 2",     "100% runs of 3",
        "100% runs of 4",      "32-bit columns",     "chunks",
        "32-bit columns",      "diagonals",          "16-bit steps",
        "100% 8-bit windows",  "100% 8-bit windows", "16-bit steps",
        "100% runs of 3"};
    *encoding = ENCODINGS[kind];
    switch (kind) {
    case 0: return diagonals(96, 7, 0, type);
    case 1: return diagonals(101, 9, 20, type);
    case 2: return rows_of_runs(70, 3, 1, 65535, false, type);
    case 3: return rows_of_runs(96, 3, 1, 65536, false, type);
    case 4: return rows_of_runs(70, 5, 2, 9, true, type);
    case 5: return rows_of_runs(70, 4, 3, 65535, true, type);
    case 6: return rows_of_runs(70, 3, 4, 11, true, type);
    case 7: return rows_of_runs(70, 2, 3, 65538, false, type);
    case 8: return with_a_hub(1, type);
    case 9: return with_a_hub(2048, type);
    case 10: return diagonals(large(80000), large(40) < 40 ? 8 : 40, 2, type); /* over 32 steps */
    case 11: return rows_of_runs(large(20000), 9, 1, 7, true, type);
    case 12: return in_windows(90, 5, type);
    case 13: return in_windows(96, 32, type);
    case 14: return in_windows(96, 33, type);
    default: return of_blocks(type);
    }
}

/* Multiplies in both orders. Columns that no entry uses hold NaN, as does y. */
static void check_products(spr_plan *plan, model a) {
    const spr_type type = spr_plan_type(plan);
    double complex *x = temporary(a.cols, sizeof *x);
    for (int64_t j = 0; j < a.cols; j++)
        x[j] = NAN;
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, x);
    spr_array *original_y = array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, x);
    for (int64_t k = 0; k < a.count; k++)
        x[a.entries[k].col] = random_value(type);
    const spr_array *permuted_x = array_of(type, SPR_COLUMN_MAJOR, a.cols, 1, x);
    OK(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1, permuted_x, 0, y, &error));
    assert_values(y, product_of(a, x, 1));

    spr_array *moved;
    OK(spr_array_unpermute(permuted_x, spr_plan_ordering(plan), SPR_COLUMNS, &moved, &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, keep_array(moved), 0, original_y, &error));
    OK(spr_array_permute(original_y, spr_plan_ordering(plan), SPR_ROWS, &moved, &error));
    assert_values(keep_array(moved), values_of(y));
}

START_TEST(each_coding_gives_the_product) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = FLOATING_TYPES[_i % 5 % 4];
    options.already_permuted = true;
    const spr_type stored = _i % 5 == 4 ? SPR_PATTERN : options.type;
    const char *encoding;
    const model a = forcing(_i / 5, stored, &encoding);
    spr_plan *plan;
    OK(spr_plan_create(
        matrix_of(a, SPR_CSR, _i % 2 ? SPR_64_32 : SPR_32_32, stored),
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols)),
        &options, NULL, &plan, &error));
    ck_assert_msg(strstr(spr_plan_encoding(keep_plan(plan)), encoding), "chose %s",
                  spr_plan_encoding(plan));
    check_products(plan, a);

    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = random_value(options.type);
    OK(spr_plan_update(plan, matrix_of(a, SPR_CSR, SPR_32_32, options.type), NULL, &error));
    check_products(plan, a);
}
END_TEST

/* Some kernels serve only matrices that outgrow a cache. The CPU's product is the reference. */
START_TEST(large_matrices_take_their_own_kernels) {
    static const struct {
        const char *family;
        int64_t extent;
        const char *method;
        spr_generated_values values;
        const char *encoding;
    } CASES[] = {{"rmat", 18, "degree", SPR_VALUES_RANDOM, "hot x"},
                 {"box27", 64, "none", SPR_VALUES_LAPLACIAN, "8-bit values"},
                 {"star5", 1500, "rcm", SPR_VALUES_RANDOM, "diagonals"},
                 {"star5", 700, "rcm", SPR_VALUES_LAPLACIAN, "8-bit values"},
                 {"rgg2d", 600000, "rcm", SPR_VALUES_LAPLACIAN, "8-bit windows"},
                 {"fem3", 60000, "rcm", SPR_VALUES_RANDOM, "runs of 3"}};
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.scramble = CASES[_i / 2].family[0] == 's';
    how.values = CASES[_i / 2].values;
    how.type = _i % 2 ? SPR_F32 : SPR_F64;
    spr_matrix *on_host;
    OK(spr_generate(NULL, CASES[_i / 2].family, CASES[_i / 2].extent, &how, &on_host, &error));
    const spr_matrix *a = converted(keep_matrix(on_host), SPR_CSR, here);
    spr_plan *plan;
    OK(spr_plan_create(a, reordered(a, CASES[_i / 2].method, NULL), NULL, NULL, &plan, &error));
    ck_assert_msg(strstr(spr_plan_encoding(keep_plan(plan)), CASES[_i / 2].encoding), "chose %s",
                  spr_plan_encoding(plan));

    const int64_t n = spr_matrix_get_view(a).rows;
    const spr_array *x = array_of(how.type, SPR_COLUMN_MAJOR, n, 1, random_values(n, how.type));
    spr_array *y;
    OK(spr_multiply(on_host, x, NULL, &y, &error));
    const double complex *expected = values_of(keep_array(y));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    const double complex *first = values_of(y);
    int64_t wrong = 0;
    for (int64_t i = 0; i < n; i++)
        wrong +=
            !(cabs(first[i] - expected[i]) <= (_i % 2 ? 1e-2 : 1e-10) * (1 + cabs(expected[i])));
    ck_assert_int_eq(wrong, 0);
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, -1, x, 2, y, &error)); /* sweeps backwards */
    assert_values(y, first);
}
END_TEST

/* A byte names 256 values, and no more. */
START_TEST(few_distinct_values_are_named) {
    const int64_t distinct = 256 + _i;
    const model a = diagonals(40000, 32, 0, SPR_F64);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = (double)(k == 1001 ? 255 : k == 7 ? distinct - 1 : k % 255);
    spr_plan *plan;
    OK(spr_plan_create(csr_of(a), reordered(csr_of(a), "none", NULL), NULL, NULL, &plan, &error));
    ck_assert_int_eq(strstr(spr_plan_encoding(keep_plan(plan)), "8-bit values") != NULL,
                     distinct <= 256);
    check_products(plan, a);
}
END_TEST

void add_encoding_tests(void) {
    add_test(each_coding_gives_the_product, ON_GPU, 80);
    add_test(large_matrices_take_their_own_kernels, ON_GPU, 12);
    add_test(few_distinct_values_are_named, ON_GPU, 2);
}
