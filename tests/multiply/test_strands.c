/* Matrices that force each code and coding of the CPU's strands, with each size of vector. */
#include "multiply/formats.h"
#include "multiply/host_operands.h"
#include "multiply/strands/strands.h"

#include <math.h>

/* Strands go eight at a time, and a row over 512 entries is in chunks. */
static model forcing(int kind, spr_type type) {
    switch (kind) {
    case 0: return LENGTHS(3, 1, 0);
    case 1: return LENGTHS(7, 1, 5, 0, 2);
    case 2: return LENGTHS(3000, 1, 0, 1, 3, 4, 5, 7, 8, 9, 16, 17, 0, 0, 90);
    case 3: return LENGTHS(60, 1, 511, 512, 513, 1024, 1025, 0);
    case 4: return LENGTHS(5, 1, 0, 70001, 2); /* a row spans patches */
    default:
        return canonical(random_model(500, 100000, 9000, type), type); /* too wide for 16 bits */
    }
}

static spr_plan *strands_of(const spr_matrix *a, const spr_ordering *ordering,
                            spr_plan_options options, int seed) {
    spr_plan *plan;
    OK(spri_plan_create(a, ordering, &options, NULL,
                        (spri_plan_extras){true, .format = spri_find_format("strands")}, &plan,
                        &error));
    assert_encoding(keep_plan(plan), "strands");
    spri_strands *strands = (spri_strands *)plan->first.multiplier;
    strands->vector_bytes = (int)spri_min(spri_widest_vector(), 16 << seed % 3);
    return plan;
}

static void check_width(spr_plan *plan, model a, int64_t width) {
    const spr_type type = plan->options.type;
    const double complex *values = random_values(a.cols * width, type);
    const double complex *expected = product_of(a, values, width);
    const spr_array *x = array_of(type, SPR_ROW_MAJOR, a.cols, width, values);
    spr_array *y = array_of(type, random_below(3) ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.rows, width,
                            random_values(a.rows * width, type));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    assert_values(y, expected);
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 3, x, -2, y, &error));
    assert_values(y, expected);
}

TEST(each_edge_of_strands_gives_the_product, ON_CPU, 72) {
    seed_random(_i);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = _i / 6 % 2 ? SPR_F32 : SPR_F64;
    options.storage = _i % 5 == 0 ? SPR_F32 : options.type;
    options.columns = SPRI_STRAND_ROW_BYTES / (int64_t)spr_type_size(options.type);
    const spr_type stored = _i / 12 % 3 == 0 ? SPR_PATTERN : options.type;
    const model a = forcing(_i % 6, stored);
    if (options.storage == SPR_F64 && stored == SPR_F64 && a.count > 0)
        a.entries[0].value = 1 + 0x1p-25; /* which no float holds */
    const spr_ordering *ordering =
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols));
    spr_plan *plan = strands_of(matrix_of(a, SPR_CSR, _i % 7 ? SPR_32_32 : SPR_64_32, stored),
                                _i < 36 ? NULL : ordering, options, (int)random_below(3));
    for (int64_t width = 1; width <= options.columns; width++)
        check_width(plan, a, width);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = random_value(options.type);
    OK(spr_plan_update(plan, matrix_of(a, SPR_CSR, SPR_32_32, options.type), NULL, &error));
    check_width(plan, a, 1 + random_below(options.columns));
}

TEST(a_large_matrix_indexes_its_values, ON_CPU, 2) {
    const spr_type type = _i ? SPR_F32 : SPR_F64;
    const int rows = _i ? 220000 : 110000;
    const model a = LENGTHS(large(rows), 1, 39);
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = (double)random_below(k < a.count / 2 ? 256 : 2048) - 9;
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = 4;
    for (int seed = 0; seed < 3; seed++) {
        spr_plan *plan = strands_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, options, seed);
        if (a.rows == rows) {
            assert_encoding(plan, "8-bit");
            assert_encoding(plan, "16-bit");
        }
        for (int64_t width = 1; width <= 4; width *= 2)
            check_width(plan, a, width);
    }
}

TEST(strands_have_the_same_bits_on_any_threads_and_vectors, ON_CPU, 2) {
    const spr_type type = _i ? SPR_F32 : SPR_F64;
    const model a = LENGTHS(2000, 1, 700, 3, 0, 41, 9);
    double complex *x = temporary(a.cols, sizeof *x), *first = NULL;
    for (int64_t i = 0; i < a.cols; i++)
        x[i] = sin((double)i);
    for (int threads = 1; threads <= 5; threads++) {
        here = cpu_with_threads(threads);
        spr_plan *plan = strands_of(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL,
                                    (spr_plan_options)SPR_PLAN_OPTIONS_INIT, threads);
        spr_array *y = array_of(type, SPR_ROW_MAJOR, a.rows, 1, random_values(a.rows, type));
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                             array_of(type, SPR_ROW_MAJOR, a.cols, 1, x), 0, y, &error));
        first = first ? first : values_of(y);
        assert_values(y, first);
    }
}

TEST(a_plan_with_no_room_for_strands_shares_the_matrix, ON_CPU, 1) {
    const spr_type type = SPR_F64;
    const model a = LENGTHS(20000, 1, 30);
    const spr_matrix *lent = matrix_of(a, SPR_CSR, SPR_32_32, type);
    spr_context *tight = context_like_here(spr_matrix_bytes(lent) / 8, (spr_allocator){0});
    spr_matrix *borrowed;
    spr_plan *plan;
    OK(spr_matrix_borrow(tight, spr_matrix_get_view(lent), &borrowed, &error));
    OK(spr_plan_create(keep_matrix(borrowed), NULL, NULL, NULL, &plan, &error));
    ck_assert(spr_plan_get_memory(keep_plan(plan)).shares_values);
    check_width(plan, a, 1);
}
