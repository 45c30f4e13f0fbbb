#include "multiply/formats.h"

#include <math.h>

model of_lengths(int64_t rows, const int *lengths, int count, int run, spr_type type) {
    int64_t longest = 0;
    int64_t total = 0;
    for (int64_t row = 0; row < rows; row++) {
        longest = spri_max(longest, lengths[row % count]);
        total += lengths[row % count];
    }
    model a = empty_model(rows, (longest + 50) * (run + 1), total * run + 1);
    for (int64_t row = 0; row < rows; row++) {
        const int64_t first = random_below(50);
        for (int64_t i = 0; i < (int64_t)lengths[row % count] * run; i++)
            add_entry(&a, row, (first + i / run) * (run + 1) + i % run, random_value(type));
    }
    return a;
}

spr_plan *plan_in(const char *format, const spr_matrix *b, spr_type type) {
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = type;
    options.already_permuted = true;
    const spr_matrix_view shape = spr_matrix_get_view(b);
    const spr_ordering *ordering = ordering_of(shape.rows, random_permutation(shape.rows),
                                               shape.cols, random_permutation(shape.cols));
    spr_plan *plan;
    OK(spri_plan_create(b, ordering, &options, NULL,
                        (spri_plan_extras){true, .format = spri_find_format(format)}, &plan,
                        &error));
    return keep_plan(plan);
}

void assert_encoding(const spr_plan *plan, const char *words) {
    ck_assert_msg(strstr(spr_plan_encoding(plan), words), "chose %s", spr_plan_encoding(plan));
}

void check_products(spr_plan *plan, model b) {
    const spr_type type = plan->options.type;
    double complex *x = temporary(spri_max(b.rows, b.cols), sizeof *x);
    for (int64_t j = 0; j < spri_max(b.rows, b.cols); j++)
        x[j] = NAN;
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, b.rows, 1, x);
    spr_array *original_y = array_of(type, SPR_COLUMN_MAJOR, b.rows, 1, x);
    for (int64_t k = 0; k < b.count; k++)
        x[b.entries[k].col] = random_value(type);
    const spr_array *permuted_x = array_of(type, SPR_COLUMN_MAJOR, b.cols, 1, x);
    OK(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1, permuted_x, 0, y, &error));
    assert_values(y, product_of(b, x, 1));

    spr_array *moved;
    OK(spr_array_unpermute(permuted_x, spr_plan_ordering(plan), SPR_COLUMNS, &moved, &error));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, keep_array(moved), 0, original_y, &error));
    OK(spr_array_permute(original_y, spr_plan_ordering(plan), SPR_ROWS, &moved, &error));
    assert_values(keep_array(moved), values_of(y));
}

void check_update(spr_plan *plan, model b) {
    const spr_type type = plan->options.type;
    for (int64_t k = 0; k < b.count; k++)
        b.entries[k].value = random_value(type);
    OK(spr_plan_update(plan, matrix_of(b, SPR_CSR, SPR_32_32, type), NULL, &error));
    check_products(plan, b);
}
