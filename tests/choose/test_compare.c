/* Methods of the caller's own, and comparing. */
#include "support/model.h"

#include <sys/wait.h>
#include <unistd.h>

#include <math.h>

typedef enum behaviour { ROTATES, REFUSES, GIVES_NOTHING, MISFITS } behaviour;
static behaviour behaves;

static spr_status rotate(const spr_matrix *matrix, const spr_reorder_options *options, void *user,
                         spr_ordering **ordering, spr_error *failure) {
    const spr_matrix_view a = spr_matrix_get_view(matrix);
    ck_assert(a.layout == SPR_CSC && a.type == SPR_PATTERN && user == &behaves &&
              options->seed == 1);
    ck_assert_str_eq(spr_context_name(spr_matrix_context(matrix)), "cpu");
    if (behaves == REFUSES) {
        snprintf(failure->message, sizeof failure->message, "not today");
        return SPR_ERROR_UNSUPPORTED;
    }
    const int64_t n = a.rows + (behaves == MISFITS);
    int64_t *map = temporary(n, sizeof *map);
    for (int64_t i = 0; i < n; i++)
        map[i] = (i + 1) % n;
    return behaves == GIVES_NOTHING
               ? SPR_OK
               : spr_ordering_import(NULL,
                                     (spr_ordering_view){SPR_OLD_OF_NEW, SPR_I64, n, n, map, map},
                                     ordering, failure);
}

static spr_method rotation(void) {
    static bool is_registered;
    spr_method method = SPR_METHOD_INIT;
    method.name = "rotate";
    method.order = rotate;
    method.user = &behaves;
    method.cpu_layouts = SPR_TAKES(SPR_CSC);
    if (!is_registered)
        OK(spr_method_register(&method, &error));
    is_registered = true;
    behaves = ROTATES;
    return method;
}

TEST(an_own_method_gets_the_layout_it_lists, EVERYWHERE, 1) {
    spr_method method = rotation();
    const spr_matrix *a = csr_of(MODEL(3, 3, {0, 1, 5}));
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.side = SPR_ROWS;
    const spr_ordering *found = reordered(a, "rotate", &options);
    ck_assert(map_of(found, SPR_ROWS, SPR_OLD_OF_NEW)[0] == 1 &&
              map_of(found, SPR_COLUMNS, SPR_OLD_OF_NEW)[0] == 0);
    spr_ordering *ordering;
    behaves = GIVES_NOTHING;
    FAILS(SPR_ERROR_EXTERNAL, "'rotate': it gave no",
          spr_reorder(a, "rotate", NULL, NULL, &ordering, &error));
    behaves = MISFITS;
    FAILS(SPR_ERROR_MISMATCH, "has length 4",
          spr_reorder(a, "rotate", NULL, NULL, &ordering, &error));
    FAILS(SPR_ERROR_ARGUMENT, ", rotate", spr_reorder(a, "turn", NULL, NULL, &ordering, &error));
    FAILS(SPR_ERROR_ARGUMENT, "already", spr_method_register(&method, &error));
    method.name = "<b>";
    FAILS(SPR_ERROR_ARGUMENT, "letters", spr_method_register(&method, &error));
}

static int count_methods(void) {
    int count = 0;
    while (spr_method_name(count))
        count++;
    return count;
}

/* In a child, since registering lasts for the whole process. */
TEST(an_own_method_takes_the_place_of_ours, ON_CPU, 1) {
    spr_method method = rotation();
    method.name = "rcm";
    const spr_matrix *a = csr_of(MODEL(3, 3, {0, 1, 5}));
    const int count = count_methods();
    const pid_t child = fork();
    if (child == 0) {
        spr_ordering *ordering;
        behaves = GIVES_NOTHING;
        _exit(spr_method_register(&method, NULL) != SPR_OK || count_methods() != count ||
              spr_reorder(a, "rcm", NULL, NULL, &ordering, NULL) != SPR_ERROR_EXTERNAL);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

TEST(a_methods_facts_say_where_it_runs, ON_DEVICES, 1) {
    rotation();
    const spr_matrix *a = generated("star5", 6, true);
    spr_policy only_here = SPR_POLICY_INIT;
    only_here.contexts = &here;
    only_here.context_count = 1;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    for (int i = 0; spr_method_name(i); i++) {
        OK(spr_method_describe(spr_method_name(i), &facts, &error));
        ck_assert_str_eq(facts.name, spr_method_name(i));
        ck_assert(facts.runs_on_cpu && facts.is_own == (facts.summary[0] == 0));
        ck_assert_int_eq(facts.chooses, strcmp(facts.name, "auto") == 0);
        spr_ordering *ordering;
        const spr_status status = spr_reorder(a, facts.name, NULL, &only_here, &ordering, &error);
        spr_ordering_free(ordering);
        ck_assert_msg((status == SPR_OK) == facts.runs_on_cuda, "%s", facts.name);
    }
    FAILS(SPR_ERROR_ARGUMENT, "the methods are none, rcm",
          spr_method_describe("turn", &facts, &error));
}

static void assert_trial(const spr_matrix *a, const spr_trial *trial, const spr_trial *baseline) {
    const int64_t *position = map_of(reordered(a, trial->method, NULL), SPR_ROWS, SPR_NEW_OF_OLD);
    ck_assert_int_eq(trial->bandwidth, bandwidth_of(permuted(model_of(a), position, position)));
    ck_assert(trial->product_seconds > 0 && trial->relative_error < 1e-15 && trial->fill > 400);
    ck_assert_int_eq(trial->cusparse_seconds > 0, IS_REAL_GPU(here));
    ck_assert_int_eq(spr_array_get_view(trial->heatmap).rows, 8);
    const double gain = baseline->product_seconds - trial->product_seconds;
    if (trial != baseline)
        ck_assert(trial->payback_calls ==
                  (gain > 0.03 * baseline->product_seconds
                       ? ceil((trial->reorder_seconds + trial->permute_seconds) / gain)
                       : INFINITY));
}

TEST(a_comparison_is_ranked_with_failures_last, EVERYWHERE, 4) {
    rotation();
    behaves = _i % 2 ? REFUSES : ROTATES;
    const spr_matrix *a = generated("star5", 20, true);
    spr_plan_options plan = SPR_PLAN_OPTIONS_INIT;
    plan.operation = _i / 2 ? SPR_TRANSPOSE : SPR_NO_TRANSPOSE;
    plan.columns = 1 + _i / 2;
    const spr_compare_options options = {sizeof options,
                                         (const char *[]){"rotate", "rcm", "rcm"},
                                         3,
                                         1,
                                         (spr_order)(_i % 2),
                                         NULL,
                                         &plan,
                                         .heatmap_side = 8};
    spr_comparison *comparison;
    OK(spr_compare(a, &options, NULL, &comparison, &error));
    const spr_trial *baseline = spr_comparison_baseline(comparison);
    ck_assert_str_eq(baseline->method, "none");
    ck_assert_ptr_null(spr_comparison_trial(comparison, 3));
    double before = 0;
    for (int rank = 0; rank < 3 - _i % 2; rank++) {
        const spr_trial *trial = spr_comparison_trial(comparison, rank);
        assert_trial(a, trial, baseline);
        ck_assert_double_ge(trial->product_seconds, before * (1 - 1e-9));
        before = trial->product_seconds;
    }
    if (behaves == REFUSES)
        ck_assert_str_eq(spr_comparison_trial(comparison, 2)->failure,
                         "method 'rotate': not today");
    ck_assert(isfinite(spr_comparison_recommended(comparison)->payback_calls));
    spr_comparison_free(comparison);
}

static bool stop_at_rcm(const char *stage, double fraction, void *user) {
    (void)fraction, (void)user;
    return strcmp(stage, "trying rcm") != 0;
}

TEST(a_comparison_can_be_cancelled, EVERYWHERE, 1) {
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = stop_at_rcm;
    spr_comparison *comparison;
    FAILS(SPR_ERROR_CANCELLED, "cancelled",
          spr_compare(generated("star5", 5, true), NULL, &policy, &comparison, &error));
}
