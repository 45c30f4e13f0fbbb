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

TEST(a_scattered_mesh_is_reordered_if_that_repays, EVERYWHERE, 1) {
    const spr_matrix *a = generated("star5", 450, true);
    assert_choice(choice_for(a, SPR_PERMUTED_ORDER, 0),
                  spr_context_host(here) != here ? "cluster" : "rcm", "miss the cache");
    assert_choice(choice_for(a, SPR_PERMUTED_ORDER, 3), "none", "and 3 are expected");
}

TEST(a_large_scattered_grid_is_lined_up_for_slices, ON_DEVICES, 1) {
    assert_choice(choice_for(generated("box27", 50, true), SPR_PERMUTED_ORDER, 0), "rcm",
                  "compact codes");
}

/* Its rows are of one length and its columns of many, so that each side alone would differ. */
TEST(a_matrix_and_its_transpose_get_one_permuted_order, ON_CPU | ON_GPU, 2) {
    seed_random(0);
    const int64_t n = large(60000);
    model a = empty_model(n, n, 6 * n);
    for (int64_t k = 0; k < 6 * n; k++)
        add_entry(&a, k / 6, random_below(1 + random_below(n)) * 7919 % n, 1);
    const spr_matrix *matrix = csr_of(_i ? transposed(a) : a);
    const int64_t *maps[2];
    for (int i = 0; i < 2; i++) {
        spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
        options.operation = i ? SPR_TRANSPOSE : SPR_NO_TRANSPOSE;
        spr_plan *plan;
        OK(spr_choose_plan(matrix, SPR_PERMUTED_ORDER, &options, NULL, &plan, NULL, &error));
        maps[i] = map_of(spr_plan_ordering(keep_plan(plan)), SPR_ROWS, SPR_OLD_OF_NEW);
    }
    ck_assert_mem_eq(maps[0], maps[1], (size_t)n * sizeof **maps);
}

TEST(one_call_makes_the_plan_that_two_do, EVERYWHERE, 4) {
    seed_random(_i);
    const spr_order order = (spr_order)(_i % 2);
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.operation = (spr_operation)(_i / 2);
    const spr_matrix *a = converted(generated("rgg2d", large(200000), false), SPR_COO, here);
    spr_choice choices[] = {SPR_CHOICE_INIT, SPR_CHOICE_INIT};
    spr_ordering *ordering;
    spr_plan *plans[2];
    OK(spr_choose_plan(a, order, &options, NULL, &plans[0], &choices[0], &error));
    OK(spr_choose_ordering(a, order, &options, NULL, &ordering, &choices[1], &error));
    OK(spr_plan_create(a, keep_ordering(ordering), &options, NULL, &plans[1], &error));
    assert_choice(choices[0], choices[1].method, choices[1].reason);
    ck_assert_ptr_nonnull(spr_plan_ordering(plans[0]));

    const int64_t n = spr_matrix_get_view(a).rows;
    const double complex *values = random_values(n, SPR_F64);
    const spr_array *x = array_of(SPR_F64, SPR_COLUMN_MAJOR, n, 1, values);
    spr_array *ys[2];
    for (int i = 0; i < 2; i++) {
        ys[i] = array_of(SPR_F64, SPR_COLUMN_MAJOR, n, 1, random_values(n, SPR_F64));
        OK(spr_plan_multiply(keep_plan(plans[i]), order, 1, x, 0, ys[i], &error));
    }
    assert_values(ys[0], values_of(ys[1]));

    options.already_permuted = true;
    FAILS(SPR_ERROR_ARGUMENT, "already permuted",
          spr_choose_plan(a, order, &options, NULL, &plans[0], NULL, &error));
}

TEST(a_local_order_is_kept, EVERYWHERE, 1) {
    assert_choice(choice_for(generated("box27", 40, false), SPR_PERMUTED_ORDER, 0), "none",
                  "local");
}

TEST(short_rows_do_not_repay_permuting_the_vectors, EVERYWHERE, 1) {
    enum { N = 300000 };
    seed_random(0);
    model a = empty_model(N, N, N);
    const int64_t *cols = random_permutation(N);
    for (int64_t i = 0; i < N; i++)
        add_entry(&a, i, cols[i], 1);
    assert_choice(choice_for(csr_of(a), SPR_ORIGINAL_ORDER, 0), "none", "permuting x and y");
}

TEST(a_power_law_is_sorted_by_degree, ON_CPU | ON_GPU, 1) {
    assert_choice(choice_for(generated("rmat", 18, true), SPR_PERMUTED_ORDER, 0), "degree",
                  "miss the cache");
}

/* The band is narrow already, so all that is left to gain is in the CPU's branches. */
TEST(short_rows_of_changing_length_are_sorted_for_a_cpu, ON_CPU, 1) {
    enum { N = 20000 };
    seed_random(0);
    model a = empty_model(N, N, INT64_C(8) * N);
    for (int64_t i = 0; i < N; i++)
        for (int64_t j = i + 1; j < i + 5 && j < N; j++)
            if (random_below(2)) {
                add_entry(&a, i, j, 1);
                add_entry(&a, j, i, 1);
            }
    const spr_matrix *complex_a = matrix_of(a, SPR_CSR, SPR_32_32, SPR_COMPLEX_F32);
    assert_choice(choice_for(complex_a, SPR_PERMUTED_ORDER, 0), "degree", "one length together");
    assert_choice(choice_for(csr_of(a), SPR_PERMUTED_ORDER, 0), "none", "local"); /* in strands */
    ck_assert_str_eq(choice_for(csr_of(a), SPR_ORIGINAL_ORDER, 0).method, "none");
}

TEST(any_shape_has_a_choice, EVERYWHERE, 8) {
    seed_random(_i);
    const model a = random_model(20 * (int64_t)(_i * 7 % 5), 30 * (int64_t)(_i % 3),
                                 _i % 3 && _i % 5 ? 200 : 0, SPR_F64);
    ck_assert_str_eq(choice_for(csr_of(a), SPR_PERMUTED_ORDER, 0).method, "none");
}
