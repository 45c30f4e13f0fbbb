/* Matrices that force each kind of the CPU's runs, with each size of vector. */
#include "multiply/formats.h"
#include "multiply/runs/runs.h"

/* Runs of up to `most_rows`, which lie at both ends of x too. */
static model of_runs(int64_t rows, int64_t most_rows, spr_type type) {
    enum { MOST_LENGTH = 9 };
    model a = empty_model(rows, most_rows + INT64_C(3) * MOST_LENGTH, rows * MOST_LENGTH);
    for (int64_t row = 0, count; row < rows; row += count) {
        count = spri_min(1 + random_below(most_rows), rows - row);
        const int64_t length = random_below(MOST_LENGTH + 1), gap = 1 + random_below(3);
        const int64_t shift = random_below(3) > 0,
                      span = shift * (count - 1) + (length - 1) * gap + 1;
        const int64_t first = random_below(2) ? 0 : a.cols - span;
        const bool is_even = random_below(2);
        for (int64_t i = 0; i < count * length; i++)
            add_entry(&a, row + i / length, first + shift * (i / length) + gap * (i % length),
                      is_even && i >= length ? a.entries[a.count - length].value
                                             : random_value(type));
    }
    return a;
}

TEST(each_kind_of_run_gives_the_product, ON_CPU, 72) {
    seed_random(_i);
    here = cpu_with_threads(1 + (int)random_below(3));
    const spr_type type = _i % 2 ? SPR_F32 : SPR_F64, stored = _i % 3 ? type : SPR_PATTERN;
    const model a = of_runs((int64_t[]){1, 40, 9000}[_i / 6 % 3],
                            (int64_t[]){5, 18, 70, 3000}[_i / 18], stored);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = type;
    options.order = SPR_PERMUTED_ORDER;
    options.already_permuted = true;
    spr_plan *plan;
    OK(spri_plan_create(
        matrix_of(a, SPR_CSR, _i % 5 ? SPR_32_32 : SPR_64_32, stored),
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols)),
        &options, NULL, (spri_plan_extras){true, .format = spri_find_format("runs")}, &plan,
        &error));
    assert_encoding(keep_plan(plan), "runs");
    spri_runs *runs = (spri_runs *)plan->first.multiplier;
    runs->vector_bytes = (int)spri_min(runs->vector_bytes, 16 << random_below(2));
    check_products(plan, a);
    check_update(plan, a);
}

TEST(a_stencil_keeps_its_order_and_few_values, ON_CPU, 1) {
    const model a = model_of(generated("box27", 40, false));
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = a.entries[k].row == a.entries[k].col ? 26 : -1;
    const spr_matrix *stencil = matrix_of(a, SPR_CSR, SPR_32_32, SPR_F64);
    spr_plan *plan;
    spr_choice choice = SPR_CHOICE_INIT;
    OK(spr_choose_plan(stencil, SPR_ORIGINAL_ORDER, NULL, NULL, &plan, &choice, &error));
    assert_encoding(keep_plan(plan), "runs");
    ck_assert_str_eq(choice.method, "none");
    ck_assert_uint_lt(spr_plan_get_memory(plan).encodings, spr_matrix_bytes(stencil) / 8);
    spr_product product = SPR_PRODUCT_INIT;
    for (int64_t width = 1; width <= 3; width += 2) { /* the second adds strands */
        const double complex *x = random_values(a.cols * width, SPR_F64),
                             *expected = product_of(a, x, width);
        spr_array *y = array_of(SPR_F64, SPR_ROW_MAJOR, a.rows, width, expected);
        product.alpha.real = 3;
        product.beta.real = -2;
        OK(spr_plan_apply(plan, &product, array_of(SPR_F64, SPR_ROW_MAJOR, a.cols, width, x), y,
                          &error));
        assert_values(y, expected);
        ck_assert(!plan->first.next == (width == 1));
    }
}
