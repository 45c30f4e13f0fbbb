#include "support/model.h"

static spr_choice choice_for(const spr_matrix *a, spr_order order, int64_t calls) {
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.calls = calls;
    spr_choice choice = SPR_CHOICE_INIT;
    spr_ordering *ordering;
    OK(spr_choose_ordering(a, order, &options, NULL, &ordering, &choice, &error));
    ck_assert_mem_eq(map_of(keep_ordering(ordering), SPR_ROWS, SPR_OLD_OF_NEW),
                     map_of(reordered(a, choice.method, NULL), SPR_ROWS, SPR_OLD_OF_NEW),
                     (size_t)spr_matrix_get_view(a).rows * sizeof(int64_t));
    return choice;
}

static void assert_choice(spr_choice choice, const char *method, const char *reason) {
    ck_assert_msg(strcmp(choice.method, method) == 0 && strstr(choice.reason, reason), "%s: %s",
                  choice.method, choice.reason);
}

START_TEST(a_scattered_mesh_is_reordered_if_that_repays) {
    const spr_matrix *a = generated("star5", 500, true);
    assert_choice(choice_for(a, SPR_PERMUTED_ORDER, 0), "rcm", "cuts the reads");
    assert_choice(choice_for(a, SPR_PERMUTED_ORDER, 3), "none", "and 3 are expected");
}
END_TEST

START_TEST(a_local_order_is_kept) {
    assert_choice(choice_for(generated("box27", 40, false), SPR_PERMUTED_ORDER, 0), "none",
                  "local");
}
END_TEST

START_TEST(short_rows_do_not_repay_permuting_the_vectors) {
    enum { N = 300000 };
    seed_random(0);
    model a = empty_model(N, N, N);
    const int64_t *cols = random_permutation(N);
    for (int64_t i = 0; i < N; i++)
        add_entry(&a, i, cols[i], 1);
    assert_choice(choice_for(csr_of(a), SPR_ORIGINAL_ORDER, 0), "none", "permuting x and y");
}
END_TEST

START_TEST(a_power_law_is_sorted_by_degree) {
    assert_choice(choice_for(generated("rmat", 18, true), SPR_PERMUTED_ORDER, 0), "degree",
                  "cuts the reads");
}
END_TEST

START_TEST(any_shape_has_a_choice) {
    seed_random(_i);
    const model a = random_model(20 * (int64_t)(_i * 7 % 5), 30 * (int64_t)(_i % 3),
                                 _i % 3 && _i % 5 ? 200 : 0, SPR_F64);
    ck_assert_str_eq(choice_for(csr_of(a), SPR_PERMUTED_ORDER, 0).method, "none");
}
END_TEST

void add_auto_tests(void) {
    add_test(a_scattered_mesh_is_reordered_if_that_repays, EVERYWHERE, 1);
    add_test(a_local_order_is_kept, EVERYWHERE, 1);
    add_test(short_rows_do_not_repay_permuting_the_vectors, EVERYWHERE, 1);
    add_test(a_power_law_is_sorted_by_degree, ON_CPU | ON_GPU, 1);
    add_test(any_shape_has_a_choice, EVERYWHERE, 8);
}
