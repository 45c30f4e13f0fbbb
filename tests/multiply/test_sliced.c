/* Matrices that force each coding of the sliced format, and its edges. */
#include "multiply/formats.h"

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

TEST(each_coding_gives_the_product, ON_GPU, 80) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 5 % 4];
    const spr_type stored = _i % 5 == 4 ? SPR_PATTERN : type;
    const char *encoding;
    const model a = forcing(_i / 5, stored, &encoding);
    spr_plan *plan =
        plan_in("slices", matrix_of(a, SPR_CSR, _i % 2 ? SPR_64_32 : SPR_32_32, stored), type);
    assert_encoding(plan, encoding);
    check_products(plan, a);
    check_update(plan, a);
}

/* A byte names 256 values, and no more. */
TEST(few_distinct_values_are_named, ON_GPU, 2) {
    const int64_t distinct = 256 + _i;
    const model a = diagonals(40000, 32, 0, SPR_F64);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = (double)(k == 1001 ? 255 : k == 7 ? distinct - 1 : k % 255);
    spr_plan *plan = plan_in("slices", csr_of(a), SPR_F64);
    ck_assert_int_eq(strstr(spr_plan_encoding(plan), "8-bit values") != NULL, distinct <= 256);
    check_products(plan, a);
}
