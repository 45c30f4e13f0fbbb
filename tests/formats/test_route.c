#include "support/model.h"

static spr_policy recording(bool keeps) {
    spr_policy policy = SPR_POLICY_INIT;
    OK(spr_route_create(keeps, &policy.route, &error));
    keep_route(policy.route);
    return policy;
}

/* The route's stops, with d for the device and h for the host. */
static const char *stops(const spr_route *route) {
    enum { ROOM = 200 };
    char *text = temporary(ROOM, 1);
    for (int i = 0, length = 0; i < spr_route_length(route); i++) {
        const spr_route_step step = spr_route_get_step(route, i);
        length += snprintf(text + length, (size_t)(ROOM - length), "%s%s@%c", i ? " " : "",
                           spr_layout_name(step.to_layout), step.to_context == here ? 'd' : 'h');
    }
    return text;
}

static model sample(void) {
    seed_random(3);
    return canonical(random_model(30, 30, 200, SPR_F64), SPR_F64);
}

TEST(routes_are_the_cheapest_allowed, ON_DEVICES, 1) {
    const spr_matrix *coo = converted(csr_of(sample()), SPR_COO, NULL);
    spr_policy policy = recording(false);
    OK(spr_matrix_explain(coo, SPR_CSC, here, NULL, policy.route, &error));
    ck_assert_str_eq(stops(policy.route), "CSR@h CSR@d CSC@d");

    policy = recording(true);
    policy.contexts = (spr_context *[]){NULL};
    policy.context_count = 1;
    spr_matrix *result;
    OK(spr_matrix_convert(coo, SPR_CSC, here, &policy, &result, &error));
    assert_same(model_of(keep_matrix(result)), sample());
    ck_assert_str_eq(stops(policy.route), "CSR@h CSC@h CSC@d");
    assert_same(model_of(spr_route_get_step(policy.route, 1).result), sample());
}

TEST(conversion_can_be_forbidden, EVERYWHERE, 1) {
    const spr_matrix *csc = matrix_of(sample(), SPR_CSC, SPR_32_32, SPR_F64);
    spr_policy policy = recording(false);
    policy.forbid_conversion = true;
    spr_ordering *ordering;
    FAILS(SPR_ERROR_NO_ROUTE, "forbids conversion",
          spr_reorder(csc, "rcm", NULL, &policy, &ordering, &error));
    OK(spr_reorder(csr_of(sample()), "rcm", NULL, &policy, &ordering, &error));
    spr_matrix *result;
    OK(spr_matrix_permute(csc, keep_ordering(ordering), SPR_BOTH_SIDES, &policy, &result, &error));
    ck_assert_ptr_eq(spr_matrix_context(keep_matrix(result)), here);
    ck_assert_int_eq(spr_route_length(policy.route), 0);
}

TEST(metis_takes_a_device_matrix_through_the_host, ON_DEVICES | NEEDS_METIS, 1) {
    const spr_matrix *csc = matrix_of(sample(), SPR_CSC, SPR_32_32, SPR_F64);
    spr_policy policy = recording(false);
    const size_t before = bytes_downloaded(here);
    spr_ordering *ordering;
    OK(spr_reorder(csc, "metis-nd", NULL, &policy, &ordering, &error));
    keep_ordering(ordering);
    ck_assert_str_eq(stops(policy.route), "CSR@d CSR@h");
    ck_assert_uint_eq(bytes_downloaded(here) - before,
                      (size_t)(31 + sample().count) * sizeof(int32_t));
    ck_assert_ptr_null(spr_route_get_step(policy.route, 0).result);
    policy.contexts = &here;
    policy.context_count = 1;
    FAILS(SPR_ERROR_NO_ROUTE, "only on a CPU",
          spr_reorder(csc, "metis", NULL, &policy, &ordering, &error));
}

TEST(the_pipeline_moves_no_matrix_data_to_the_host, ON_DEVICES, 8) {
    static const char *const METHODS[] = {"rcm", "gray", "degree", "boba"};
    seed_random(_i);
    const model a = random_model(20000, _i < 4 ? 20000 : 15000, 60000, SPR_F64);
    const spr_matrix_view view = view_of(a, SPR_COO, SPR_32_32, SPR_F64);
    const double complex *x = random_values(a.cols, SPR_F64);
    const size_t before = bytes_downloaded(here);
    spr_matrix *coo;
    OK(spr_matrix_import(here, view, &coo, &error));
    const spr_matrix *csr = converted(converted(keep_matrix(coo), SPR_CSC, here), SPR_CSR, here);
    spr_plan *plan;
    OK(spr_plan_create(csr, reordered(csr, METHODS[_i % 4], NULL), NULL, NULL, &plan, &error));
    spr_array *y = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, random_values(a.rows, SPR_F64));
    OK(spr_plan_multiply(keep_plan(plan), SPR_ORIGINAL_ORDER, 1,
                         array_of(SPR_F64, SPR_COLUMN_MAJOR, a.cols, 1, x), 0, y, &error));
    ck_assert_uint_lt(bytes_downloaded(here) - before, 4096); /* counts, flags and patch sizes */
    assert_values(y, product_of(a, x, 1));
}

TEST(a_policy_can_pull_work_to_the_device, ON_DEVICES, 1) {
    spr_policy policy = SPR_POLICY_INIT;
    policy.contexts = (spr_context *[]){here, NULL};
    policy.context_count = 2;
    spr_plan *plan;
    OK(spr_plan_create(converted(csr_of(sample()), SPR_DENSE, NULL), NULL, NULL, &policy, &plan,
                       &error));
    ck_assert_ptr_eq(spr_plan_context(keep_plan(plan)), here);
    const spr_matrix *other =
        converted(csr_of(sample()), SPR_CSC, context_like_here(0, (spr_allocator){0}));
    assert_same(model_of(other), sample());
}
