/* Matrices that force the edges of the patch format. A small matrix gets patches of about 2,048
 * items, in shares of 8, which split a row only over 1,024 items from both its ends. */
#include "multiply/formats.h"

#include <math.h>

/* One group of columns, the last of which lies `gap` beyond its neighbour's successor. */
static model with_a_gap(int64_t gap, spr_type type) {
    model a = empty_model(3, 128 + gap, 256);
    for (int64_t i = 0; i < 256; i++)
        add_entry(&a, i / 128 * 2, i % 128 + (i % 128 == 127 ? gap : 0), random_value(type));
    return a;
}

/* The counts of entries stay multiples of 3, but one run is broken. */
static model nearly_runs(spr_type type) {
    model a = LENGTHS(200, 3, 5, 1, 0, 9);
    a.entries[3 * 301 + 2].col++;
    return a;
}

static model forcing(int kind, spr_type type, const char **encoding) {
    const bool has_runs = type < SPR_COMPLEX_F32;
    *encoding = kind >= 4 && kind <= 6 ? "long rows" : "patches";
    if (has_runs && kind >= 8 && kind <= 12)
        *encoding = kind % 2 ? "runs of 2" : "runs of 3";
    switch (kind) {
    case 0: return LENGTHS(5000, 1, 1);
    case 1: return LENGTHS(700, 1, 8);             /* each row ends with its share */
    case 2: return LENGTHS(90, 1, 256, 255, 1, 0); /* and with its warp's */
    case 3: return LENGTHS(9000, 1, 0, 0, 0, 0, 0, 0, 3, 0, 0);
    case 4: return LENGTHS(1, 1, 19000);
    case 5: return LENGTHS(6, 1, 13001, 12999); /* a patch ends one long row and starts another */
    case 6: return LENGTHS(7, 1, 0, 5, 70001, 0, 0, 2, 4500); /* over 32 chunks */
    case 7: return LENGTHS(400, 1, 1, 2, 700, 3, 0, 1, 40);
    case 8: return LENGTHS(900, 3, 14, 0, 9, 21, 1);
    case 9: return LENGTHS(900, 2, 14, 0, 9, 21, 1);
    case 10: return LENGTHS(300, 6, 4, 7);
    case 11: return LENGTHS(300, 4, 4, 7);
    case 12: return LENGTHS(4, 3, 2, 15000);
    case 13: return nearly_runs(type);
    case 14: return with_a_gap(0, type);
    case 15: return with_a_gap(255, type);
    case 16: return with_a_gap(256, type);
    case 17: return with_a_gap(65535, type);
    default: return with_a_gap(65536, type);
    }
}
enum { KINDS = 19 };

TEST(each_edge_gives_the_product, ON_GPU, 5 * KINDS) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 5 % 4];
    const spr_type stored = _i % 5 == 4 ? SPR_PATTERN : type;
    const char *encoding;
    const model a = forcing(_i / 5, stored, &encoding);
    spr_plan *plan = plan_in("patches", matrix_of(a, SPR_CSR, SPR_32_32, stored), type);
    assert_encoding(plan, encoding);
    check_products(plan, a);
    check_update(plan, a);
}

TEST(rows_of_random_lengths_give_the_product, ON_GPU, 52) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4];
    int lengths[61];
    for (int i = 0; i < COUNT(lengths); i++)
        lengths[i] = (int)random_below(INT64_C(1) << random_below(1 + _i % 13));
    const model a =
        of_lengths(1 + random_below(300), lengths, COUNT(lengths), 1 + (int)random_below(3), type);
    spr_plan *plan = plan_in("patches", matrix_of(a, SPR_CSR, SPR_32_32, type), type);
    check_products(plan, a);
    check_update(plan, a);
}

/* The first cut gives patches too many columns, or too many rows, for shared memory. */
TEST(overfull_patches_are_cut_again, ON_GPU, 4) {
    seed_random(_i);
    const spr_type type = _i % 2 ? SPR_COMPLEX_F64 : SPR_F64;
    const int64_t count = large(4000000);
    model a = empty_model(_i < 2 ? 3 : count, count, count);
    for (int64_t k = 0; k < count; k++)
        add_entry(&a, _i < 2 ? 1 : k < count / 2 ? k / 1000 : k, k, random_below(2) ? 1 : -1);
    check_products(plan_in("patches", matrix_of(a, SPR_CSR, SPR_32_32, type), type), a);
}

/* A dictionary always has zero, so a byte names 255 other values. */
TEST(values_take_the_fewest_bytes_that_lose_nothing, ON_GPU, 21) {
    static const struct {
        spr_type type;
        int distinct;
        double first;
        const char *encoding;
    } CASES[] = {{SPR_F64, 255, 0x1p30, "8-bit values"},
                 {SPR_F64, 256, 0x1p30, "16-bit values"},
                 {SPR_F32, 255, 1, "8-bit values"},
                 {SPR_F32, 256, 1, "16-bit values"},
                 {SPR_F64, 1800, 0x1p24 - 1799, "f32 values"},
                 {SPR_F64, 1800, 0x1p24 - 1798, "whole values"},
                 {SPR_F32, 1800, 1, "whole values"}};
    seed_random(_i);
    const spr_type type = CASES[_i / 3].type;
    const int run = 1 + _i % 3;
    const model a = LENGTHS(200, run, 18 / run, 0);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = CASES[_i / 3].first + (double)(k % CASES[_i / 3].distinct);
    spr_plan *plan = plan_in("patches", matrix_of(a, SPR_CSR, SPR_32_32, type), type);
    assert_encoding(plan, CASES[_i / 3].encoding);
    check_products(plan, a);
}

/* All bits set is a NaN, and is also what marks a vacant slot while values are counted. */
TEST(a_value_that_is_not_finite_stays_in_its_row, ON_GPU, 4) {
    seed_random(0);
    const spr_type type = SPR_F64;
    const model a = LENGTHS(300, 1, 4, 0, 0, 7);
    double odd = INFINITY;
    if (_i % 2)
        memset(&odd, 0xff, sizeof odd);
    if (_i < 2)
        a.entries[0].value = odd;
    spr_plan *plan = plan_in("patches", csr_of(a), type);
    a.entries[0].value = odd;
    if (_i >= 2)
        OK(spr_plan_update(plan, csr_of(a), NULL, &error));
    const double complex *x = random_values(a.cols, type);
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, a.rows, 1, random_values(a.rows, type));
    OK(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1,
                         array_of(type, SPR_COLUMN_MAJOR, a.cols, 1, x), 0, y, &error));
    const double complex *found = values_of(y);
    const double complex *expected = product_of(a, x, 1);
    ck_assert(!isfinite(creal(found[0])));
    for (int64_t row = 1; row < a.rows; row++)
        ck_assert(found[row] == expected[row]);
}
