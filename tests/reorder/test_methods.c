#include "support/model.h"

#include <stdlib.h>

static int64_t band_after(model a, const spr_ordering *ordering) {
    return bandwidth_of(permuted(a, map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                                 map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD)));
}

static void assert_order(const spr_ordering *ordering, spr_side side, const int64_t *expected) {
    const spr_ordering_view view = spr_ordering_get_view(ordering, SPR_OLD_OF_NEW);
    const int64_t *found = map_of(ordering, side, SPR_OLD_OF_NEW);
    for (int64_t i = 0; i < (side == SPR_ROWS ? view.rows : view.cols); i++)
        if (found[i] != expected[i])
            ck_abort_msg("position %d holds %d, not %d", (int)i, (int)found[i], (int)expected[i]);
}

TEST(rcm_straightens_paths, EVERYWHERE, 4) {
    const model cases[] = {
        MODEL(5, 5, {2, 0, 1}, {0, 2, 1}, {0, 4, 1}, {4, 0, 1}, {4, 1, 1}, {1, 4, 1}, {1, 3, 1},
              {3, 1, 1}),
        MODEL(6, 6, {0, 3, 1}, {3, 5, 1}, {1, 4, 1}), MODEL(3, 3, {0, 2, 1}, {2, 1, 1}),
        MODEL(3, 4, {0, 3, 1}, {0, 1, 1}, {2, 1, 1}, {2, 0, 1}, {1, 0, 1}, {1, 2, 1})};
    ck_assert_int_eq(band_after(cases[_i], reordered(csr_of(cases[_i]), "rcm", NULL)), 1);
}

TEST(rcm_recovers_a_scrambled_grid, EVERYWHERE, 1) {
    const spr_matrix *a = generated("star5", 40, true);
    ck_assert_int_le(band_after(model_of(a), reordered(a, "rcm", NULL)), 41);
}

TEST(high_effort_never_widens, EVERYWHERE, 2) {
    spr_reorder_options high = SPR_REORDER_OPTIONS_INIT;
    high.rcm_effort = SPR_EFFORT_HIGH;
    const spr_matrix *a = generated("box27", 8, _i);
    const int64_t band = band_after(model_of(a), reordered(a, "rcm", &high));
    ck_assert_int_le(band, bandwidth_of(model_of(a)));
    ck_assert_int_le(band, band_after(model_of(a), reordered(a, "rcm", NULL)));
}

/* Isolated vertices, pairs, a path and a star. Anything quadratic would not finish. */
TEST(rcm_stays_near_linear, ON_CPU | ON_GPU, 4) {
    const int64_t n = large(large(1000000));
    seed_random(_i);
    const int64_t *name = random_permutation(n);
    model a = empty_model(n, n, n);
    for (int64_t i = 1; i < n && _i > 0; i += _i == 1 ? 2 : 1)
        add_entry(&a, name[i], name[_i == 3 ? 0 : i - 1], 1);
    const int64_t expected[] = {0, 1, 1, n - 2};
    ck_assert_int_eq(band_after(a, reordered(csr_of(a), "rcm", NULL)), expected[_i]);
}

static spr_matrix *awkward_matrix(int kind) {
    seed_random(kind);
    switch (kind) {
    case 0: return csr_of(empty_model(0, 0, 0));
    case 1: return csr_of(empty_model(9, 9, 0));
    case 2: return csr_of(empty_model(4, 0, 0));
    case 3: return csr_of(MODEL(1, 1, {0, 0, 1}));
    case 4: return csr_of(random_model(3, 70, 100, SPR_F64));
    case 5: return matrix_of(random_model(70, 3, 100, SPR_F64), SPR_CSC, SPR_64_64, SPR_F32);
    case 6: return matrix_of(random_model(9000, 9000, 6000, SPR_F64), SPR_COO, SPR_64_32, SPR_I64);
    case 7: return csr_of(random_model(100, 100, 4000, SPR_F64));
    case 8: return generated("rgg2d", large(30000), false);
    case 9: return generated("rmat", 12, true);
    case 10: return generated("box27", 14, false);
    default: return csr_of(random_model(large(300000), large(300000), large(900000), SPR_F64));
    }
}
enum { AWKWARD_KINDS = 12 };

TEST(every_place_gives_the_serial_answer, ON_CPU | ON_GPU, 7 * AWKWARD_KINDS) {
    static const char *const METHODS[] = {"rcm",    "rcm",  "gray",   "gray",
                                          "degree", "boba", "cluster"};
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    if (_i % 7 % 2 == 1) {
        options.rcm_effort = _i / 7 < 8 + large(3) ? SPR_EFFORT_HIGH : SPR_EFFORT_NORMAL;
        options.gray_resolution = 64;
        options.gray_threshold = 14;
        options.gray_group_size = 2;
    }
    const spr_matrix *a = awkward_matrix(_i / 7);
    const spr_ordering *found = reordered(a, METHODS[_i % 7], &options);
    const spr_ordering *serial =
        reordered(converted(a, SPR_CSR, cpu_with_threads(1)), METHODS[_i % 7], &options);
    ck_assert_ptr_eq(spr_ordering_context(found), here);
    assert_order(found, SPR_ROWS, map_of(serial, SPR_ROWS, SPR_OLD_OF_NEW));
    assert_order(found, SPR_COLUMNS, map_of(serial, SPR_COLUMNS, SPR_OLD_OF_NEW));
}

TEST(host_methods_take_any_pattern_and_repeat, ON_CPU, (HAVE_AMD ? 6 : 4) * (AWKWARD_KINDS - 1)) {
    static const char *const METHODS[] = {"sloan",  "rabbit", "slashburn",
                                          "random", "amd",    "colamd"};
    const char *method = METHODS[_i / (AWKWARD_KINDS - 1)];
    const spr_matrix *a = awkward_matrix(_i % (AWKWARD_KINDS - 1));
    const spr_ordering *found = reordered(a, method, NULL);
    const spr_ordering *serial =
        reordered(converted(a, SPR_CSR, cpu_with_threads(1)), method, NULL);
    assert_order(found, SPR_ROWS, map_of(serial, SPR_ROWS, SPR_OLD_OF_NEW));
    assert_order(found, SPR_COLUMNS, map_of(serial, SPR_COLUMNS, SPR_OLD_OF_NEW));
}

/* Of the rows' columns, those that no earlier row of the same 1,000 had. */
static int64_t first_reads(model a) {
    int64_t *last_reader = temporary(a.cols, sizeof *last_reader);
    int64_t reads = 0;
    for (int64_t k = 0; k < a.count; k++) {
        reads += last_reader[a.entries[k].col] != 1 + a.entries[k].row / 1000;
        last_reader[a.entries[k].col] = 1 + a.entries[k].row / 1000;
    }
    return reads;
}

TEST(clusters_share_their_columns, EVERYWHERE, 2) {
    model a = model_of(generated("star5", 200, true));
    a.cols += _i; /* a rectangular matrix takes another way */
    const spr_ordering *found = reordered(csr_of(a), "cluster", NULL);
    const model b = permuted(a, map_of(found, SPR_ROWS, SPR_NEW_OF_OLD),
                             map_of(found, SPR_COLUMNS, SPR_NEW_OF_OLD));
    ck_assert_int_gt(first_reads(a), 4 * a.rows);
    ck_assert_int_lt(first_reads(canonical(b, SPR_F64)), 3 * a.rows / 2);
}

TEST(clusters_keep_the_unknowns_of_a_node_together, EVERYWHERE, 1) {
    const spr_matrix *a = generated("fem3", 2000, false);
    const int64_t *order = map_of(reordered(a, "cluster", NULL), SPR_ROWS, SPR_OLD_OF_NEW);
    for (int64_t i = 0; i < spr_matrix_get_view(a).rows; i++)
        ck_assert(order[i] == order[i - i % 3] / 3 * 3 + i % 3);
}

TEST(degree_and_boba_follow_their_definitions, EVERYWHERE, 1) {
    const spr_matrix *a =
        csr_of(MODEL(5, 5, {0, 3, 1}, {1, 1, 1}, {1, 3, 1}, {3, 0, 1}, {4, 1, 1}, {4, 3, 1}));
    assert_order(reordered(a, "degree", NULL), SPR_ROWS, (int64_t[]){3, 1, 4, 0, 2});
    assert_order(reordered(a, "boba", NULL), SPR_COLUMNS, (int64_t[]){0, 3, 1, 4, 2});
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.degree_rising = true;
    options.side = SPR_ROWS;
    assert_order(reordered(a, "degree", &options), SPR_ROWS, (int64_t[]){2, 0, 1, 4, 3});
    assert_order(reordered(a, "degree", &options), SPR_COLUMNS, (int64_t[]){0, 1, 2, 3, 4});
}

/* With 1,600 columns at 16 bits, column j sets bit j / 100. The Gray ranks of the bitmaps 2, 4
 * and 8 are 3, 7 and 15; of 6 and 12, 4 and 8; of 14 and 28, 11 and 23. */
TEST(gray_sorts_groups_in_turn, EVERYWHERE, 1) {
    const model a = MODEL(7, 1600, {0, 200, 1}, {0, 300, 1}, {0, 400, 1}, {1, 100, 1}, {1, 200, 1},
                          {2, 300, 1}, {3, 100, 1}, {3, 200, 1}, {3, 300, 1}, {4, 100, 1},
                          {5, 200, 1}, {5, 300, 1}, {6, 250, 1});
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.gray_resolution = 16;
    options.gray_threshold = 2;
    options.gray_group_size = 1;
    assert_order(reordered(csr_of(a), "gray", &options), SPR_ROWS,
                 (int64_t[]){4, 6, 2, 5, 1, 3, 0});
    options.gray_group_size = 2;
    assert_order(reordered(csr_of(a), "gray", &options), SPR_ROWS,
                 (int64_t[]){4, 1, 6, 5, 2, 3, 0});
    /* Near the diagonal, the sort by key is skipped. */
    const model banded = MODEL(3, 1600, {0, 1, 1}, {0, 900, 1}, {1, 1, 1}, {1, 2, 1}, {2, 2, 1});
    assert_order(reordered(csr_of(banded), "gray", &options), SPR_ROWS, (int64_t[]){2, 0, 1});
    options.gray_resolution = 20;
    spr_ordering *ordering;
    FAILS(SPR_ERROR_ARGUMENT, "16, 32 or 64",
          spr_reorder(csr_of(a), "gray", &options, NULL, &ordering, &error));
    FAILS(SPR_ERROR_ARGUMENT, "the methods are none, rcm",
          spr_reorder(csr_of(a), "grey", NULL, NULL, &ordering, &error));
}

TEST(metis_takes_any_pattern, ON_CPU | ON_GPU | NEEDS_METIS, 2 * (AWKWARD_KINDS - 1)) {
    const spr_matrix *a = awkward_matrix(_i / 2);
    const spr_matrix_view view = spr_matrix_get_view(a);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.metis_parts = view.rows > 2 ? 3 : 0;
    options.metis_recursive = _i % 4 == 0;
    const spr_ordering *first = reordered(a, _i % 2 ? "metis-nd" : "metis", &options);
    assert_order(reordered(a, _i % 2 ? "metis-nd" : "metis", &options), SPR_ROWS,
                 map_of(first, SPR_ROWS, SPR_OLD_OF_NEW));
}

/* Four cliques in a ring, given as a lower triangle with its diagonal. */
TEST(metis_keeps_parts_together, EVERYWHERE | NEEDS_METIS, 1) {
    seed_random(2);
    const int64_t *name = random_permutation(80);
    model a = empty_model(80, 80, 1000);
    for (int64_t i = 0; i < 80; i++)
        for (int64_t j = i - i % 20 - (i % 20 == 0 && i > 0); j <= i; j++)
            add_entry(&a, name[i], name[j], 1);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.metis_parts = 4;
    options.metis_recursive = true;
    srandom(7);
    const long expected_draw = random();
    srandom(7);
    const int64_t *position =
        map_of(reordered(csr_of(a), "metis", &options), SPR_ROWS, SPR_NEW_OF_OLD);
    ck_assert_int_eq(random(), expected_draw);
    for (int64_t i = 0; i < 80; i++)
        ck_assert_int_eq(position[name[i]] / 20, position[name[i - i % 20]] / 20);
    options.metis_parts = 1;
    assert_order(reordered(csr_of(a), "metis", &options), SPR_ROWS,
                 map_of(reordered(csr_of(a), "rcm", NULL), SPR_ROWS, SPR_OLD_OF_NEW));
    options.metis_parts = 81;
    spr_ordering *ordering;
    FAILS(SPR_ERROR_ARGUMENT, "80 vertices into 81 parts",
          spr_reorder(csr_of(a), "metis", &options, NULL, &ordering, &error));
}

/* Nested dissection numbers a separator last; the inverse permutation would not. */
TEST(nested_dissection_puts_the_hub_last, ON_CPU | NEEDS_METIS, 1) {
    model a = empty_model(301, 301, 600);
    for (int64_t i = 0; i < 301; i++)
        add_entry(&a, i, 17, 1);
    ck_assert_int_eq(map_of(reordered(csr_of(a), "metis-nd", NULL), SPR_ROWS, SPR_OLD_OF_NEW)[300],
                     17);
}
