#include "support/failing_malloc.h"
#include "support/shapes.h"

/* No entry may join two groups unless one is an ancestor of the other. */
static void assert_separates(model a, const spr_ordering *ordering) {
    const spr_array_view tree = spr_array_get_view(spr_ordering_tree(ordering));
    const int64_t *parents = tree.data;
    ck_assert_int_eq(tree.rows, count_groups(ordering));
    for (int64_t node = 0; node < tree.rows; node++)
        if (node + 1 < tree.rows ? parents[node] <= node : parents[node] != -1)
            ck_abort_msg("node %d does not come before its parent", (int)node);
    const int64_t *of_row = labels_of(ordering, SPR_ROWS);
    const int64_t *of_col = labels_of(ordering, SPR_COLUMNS);
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        const int64_t from = of_row[e->row], to = of_col[e->col];
        int64_t lower = from < to ? from : to;
        while (lower < (from < to ? to : from))
            lower = parents[lower];
        if (lower != (from < to ? to : from))
            ck_abort_msg("(%d, %d) crosses a separator", (int)e->row, (int)e->col);
    }
}

static spr_features factor_under(const spr_matrix *a, const spr_ordering *ordering) {
    spr_matrix *b;
    spr_features features = SPR_FEATURES_INIT;
    OK(spr_matrix_permute(a, ordering, SPR_BOTH_SIDES, NULL, &b, &error));
    OK(spr_matrix_analyze(keep_matrix(b), SPR_FEATURE_FILL, NULL, &features, &error));
    return features;
}

TEST(the_tree_separates_any_pattern, EVERYWHERE, 24) {
    seed_random(_i);
    const int64_t rows = _i < 3 ? _i : random_below(3000);
    const int64_t cols = _i % 3 ? rows : random_below(3000);
    const model a = canonical(
        random_model(rows, cols, rows && cols ? random_below(3 * rows) : 0, SPR_F64), SPR_F64);
    assert_separates(a, reordered(csr_of(a), "nd", NULL));
}

TEST(any_thread_count_gives_one_result, ON_CPU, 2) {
    const spr_matrix *a = generated(_i ? "box27" : "star5", _i ? 20 : 150, true);
    const size_t bytes = (size_t)spr_matrix_get_view(a).rows * sizeof(int64_t);
    const spr_ordering *alone = reordered(converted(a, SPR_CSR, cpu_with_threads(1)), "nd", NULL);
    assert_separates(model_of(a), alone);
    ck_assert_int_gt(count_groups(alone), 30);
    for (int threads = 2; threads < 10; threads += 3) {
        const spr_ordering *shared =
            reordered(converted(a, SPR_CSR, cpu_with_threads(threads)), "nd", NULL);
        ck_assert_mem_eq(map_of(shared, SPR_ROWS, SPR_OLD_OF_NEW),
                         map_of(alone, SPR_ROWS, SPR_OLD_OF_NEW), bytes);
        ck_assert_mem_eq(labels_of(shared, SPR_ROWS), labels_of(alone, SPR_ROWS), bytes);
    }
}

TEST(a_mesh_fills_about_as_under_metis, ON_CPU | NEEDS_METIS, 3) {
    const spr_matrix *a = generated((const char *[]){"star5", "star7", "box27"}[_i],
                                    (int64_t[]){150, 24, 20}[_i], true);
    ck_assert_double_lt((double)factor_under(a, reordered(a, "nd", NULL)).fill,
                        1.15 * (double)factor_under(a, reordered(a, "metis-nd", NULL)).fill);
}

/* All but the ring are chordal, and the dissection of a path at most triples its entries. */
TEST(awkward_shapes_hardly_fill, ON_CPU, SHAPES) {
    const model a = canonical(shaped((shape)_i, large(200000)), SPR_F64);
    const spr_matrix *matrix = csr_of(a);
    const spr_ordering *ordering = reordered(matrix, "nd", NULL);
    assert_separates(a, ordering);
    ck_assert_double_le((double)factor_under(matrix, ordering).fill,
                        ((double[]){1, 3, 2, 4, 1.5, 3})[_i] * (double)a.rows);
}

TEST(the_unknowns_of_a_node_stay_together, ON_CPU, 1) {
    enum { UNKNOWNS = 3 };
    const model nodes = model_of(generated("star5", 40, true));
    model a = empty_model(UNKNOWNS * nodes.rows, UNKNOWNS * nodes.rows,
                          nodes.count * UNKNOWNS * UNKNOWNS);
    for (const entry *e = nodes.entries; e < nodes.entries + nodes.count; e++)
        for (int cell = 0; cell < UNKNOWNS * UNKNOWNS; cell++)
            add_entry(&a, e->row + cell / UNKNOWNS * nodes.rows,
                      e->col + cell % UNKNOWNS * nodes.rows, 1);
    const spr_ordering *ordering = reordered(csr_of(canonical(a, SPR_F64)), "nd", NULL);
    assert_separates(a, ordering);
    const int64_t *order = map_of(ordering, SPR_ROWS, SPR_OLD_OF_NEW);
    for (int64_t i = 0; i < a.rows; i++)
        if (order[i] % nodes.rows != order[i - i % UNKNOWNS] % nodes.rows)
            ck_abort_msg("place %d parts a node", (int)i);
}

TEST(the_tree_of_blocks_is_given_in_unknowns, EVERYWHERE, 1) {
    const spr_matrix *mesh = generated("star5", 60, false);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.block_size = 4;
    assert_separates(model_of(mesh), reordered(mesh, "nd", &options));
}

/* An arrow that points up and left fills completely: columns of 1 to N entries. */
TEST(flops_are_the_squared_column_lengths, EVERYWHERE, 1) {
    enum { N = 9 };
    const spr_matrix *a = csr_of(canonical(shaped(STAR, N), SPR_F64));
    ck_assert_double_eq(factor_under(a, reordered(a, "none", NULL)).flops,
                        N * (N + 1) * (2 * N + 1) / 6.0);
    ck_assert_double_eq(factor_under(a, reordered(a, "nd", NULL)).flops, 4 * (N - 1) + 1);
}

static bool stop_half_way(const char *stage, double fraction, void *user) {
    *(double *)user = fraction;
    return strcmp(stage, "dissecting") != 0 || fraction < 0.5;
}

TEST(a_dissection_can_be_cancelled, ON_CPU, 1) {
    double reached = 0;
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = stop_half_way;
    policy.progress_user = &reached;
    spr_ordering *ordering;
    FAILS(SPR_ERROR_CANCELLED, "cancelled",
          spr_reorder(generated("star5", 150, true), "nd", NULL, &policy, &ordering, &error));
    ck_assert(!ordering && reached >= 0.5 && reached < 0.6);
}

/* Handles that leak show under AddressSanitizer, and arrays in any build. */
TEST(a_dissection_survives_a_lack_of_memory, ON_CPU, 1) {
    const spr_matrix *a = converted(generated("star5", 40, true), SPR_CSR, cpu_with_threads(1));
    const size_t held = spr_context_bytes_in_use(spr_matrix_context(a));
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        spr_ordering *ordering;
        fail_allocation_after(failures);
        const spr_status status = spr_reorder(a, "nd", NULL, NULL, &ordering, &error);
        failed = stop_failing();
        ck_assert_int_eq(status, failed ? SPR_ERROR_MEMORY : SPR_OK);
        spr_ordering_free(ordering);
        ck_assert_uint_eq(spr_context_bytes_in_use(spr_matrix_context(a)), held);
    }
    ck_assert_int_gt(failures, 50);
}
