/* Our own partitioner, judged by sums that share no code with it. */
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>

static const spr_partition_options DEFAULTS = SPR_PARTITION_OPTIONS_INIT;
static spr_partition_quality quality;

static const int64_t *cut(const spr_matrix *a, int64_t parts, spr_partition_options options) {
    spr_array *part_of;
    quality = (spr_partition_quality)SPR_PARTITION_QUALITY_INIT;
    OK(spr_partition(a, parts, &options, NULL, &part_of, NULL, &quality, &error));
    return spr_array_get_view(keep_array(part_of)).data;
}

/* The heaviest part, which it checks is not empty either. */
static int64_t heaviest(const int64_t *part_of, int64_t n, int64_t parts,
                        const double complex *weights) {
    int64_t *loads = temporary(parts, sizeof *loads), *sizes = temporary(parts, sizeof *sizes),
            most = 0;
    for (int64_t v = 0; v < n; v++) {
        if (part_of[v] < 0 || part_of[v] >= parts)
            ck_abort_msg("vertex %d has no part", (int)v);
        loads[part_of[v]] += weights ? (int64_t)creal(weights[v]) : 1;
        sizes[part_of[v]]++;
    }
    for (int64_t part = 0; part < parts; part++) {
        if (sizes[part] == 0)
            ck_abort_msg("part %d is empty", (int)part);
        most = loads[part] > most ? loads[part] : most;
    }
    return most;
}

static double limit(double total, int64_t parts, double imbalance) {
    return fmax(floor((1 + imbalance) * total / (double)parts), ceil(total / (double)parts));
}

enum { GRAPHS = SHAPES + 4 };

/* The awkward shapes, two meshes, a power law whose coarse graphs are sampled, and a rectangle. */
static const spr_matrix *graph(int which) {
    seed_random(which);
    switch (which - SHAPES) {
    case 0: return generated("star5", 90, true);
    case 1: return generated("fem3", 1200, false);
    case 2: return generated("rmat", large(20) > 1 ? 14 : 10, false);
    case 3: return csr_of(random_model(3000, 1700, 9000, SPR_F64));
    default: return csr_of(shaped((shape)which, 6000));
    }
}

TEST(kway_gives_the_same_balanced_parts_everywhere, EVERYWHERE, 3 * GRAPHS) {
    const spr_matrix *a = graph(_i / 3);
    const int64_t n = spr_matrix_get_view(a).rows, parts = (int64_t[]){2, 37, n / 3}[_i % 3];
    spr_partition_options options = DEFAULTS;
    options.effort = _i % 7 == 0   ? SPR_EFFORT_HIGH
                     : _i % 4 == 1 ? SPR_EFFORT_QUICK
                                   : SPR_EFFORT_NORMAL;
    options.edge_weights = _i % 5 == 0 && n == spr_matrix_get_view(a).cols;
    const int64_t *found = cut(a, parts, options);
    ck_assert_double_le((double)heaviest(found, n, parts, NULL), limit((double)n, parts, 0.03));
    const int64_t *other =
        cut(converted(a, SPR_CSR, cpu_with_threads(1 + 2 * (_i % 2))), parts, options);
    ck_assert_mem_eq(found, other, (size_t)n * sizeof *found);
}

TEST(kway_balances_exactly_into_any_number_of_parts, EVERYWHERE, 24) {
    seed_random(_i);
    const int64_t n = 1 + random_below(_i % 2 ? 40 : 900),
                  parts = _i % 8 == 0 ? n : 1 + random_below(n);
    spr_partition_options options = DEFAULTS;
    options.imbalance = 0;
    const int64_t *found =
        cut(csr_of(random_model(n, n, random_below(5 * n), SPR_F64)), parts, options);
    ck_assert_int_eq(heaviest(found, n, parts, NULL), (n + parts - 1) / parts);
}

/* Each column of weights is made by breaking up equal parts, so a perfect balance exists. */
TEST(kway_balances_weights_that_allow_it, EVERYWHERE, 24) {
    enum { EXTENT = 24, N = EXTENT * EXTENT, LOAD = 10000 };
    seed_random(_i);
    const int64_t parts = (int64_t[]){2, 9, 32, 64}[_i % 4], columns = 1 + _i / 4 % 3;
    const int64_t *order = random_permutation(N);
    double complex *weights = temporary(columns * N, sizeof *weights);
    for (int64_t i = 0; i < columns * parts; i++)
        for (int64_t left = LOAD; left > 0;) {
            const int64_t piece = 1 + random_below(_i < 12 ? left : left / 20 + 1);
            weights[i / parts * N + order[i % parts + parts * random_below(N / parts)]] +=
                (double)piece;
            left -= piece;
        }
    spr_partition_options options = DEFAULTS;
    options.vertex_weights = array_of(SPR_I64, SPR_COLUMN_MAJOR, N, columns, weights);
    options.imbalance = columns > 1 && parts > 9 ? 0.1 : 0.03;
    const int64_t *found = cut(generated("star5", EXTENT, true), parts, options);
    for (int64_t c = 0; c < columns; c++)
        ck_assert_double_le((double)heaviest(found, N, parts, weights + c * N),
                            LOAD * (1 + options.imbalance));
}

/* Each column of weights lies in its own stripes, so every part must reach across several. */
TEST(several_weights_still_leave_a_small_cut, EVERYWHERE, 2) {
    enum { SIDE = 120, N = SIDE * SIDE, PARTS = 8 };
    const int columns = 2 + _i;
    double complex *weights = temporary((int64_t)columns * N, sizeof *weights);
    for (int v = 0; v < columns * N; v++)
        weights[v] = v % N / SIDE * columns / SIDE == v / N ? 9 : 2;
    spr_partition_options options = DEFAULTS;
    options.vertex_weights = array_of(SPR_I64, SPR_COLUMN_MAJOR, N, columns, weights);
    cut(generated("star5", SIDE, false), PARTS, options);
    ck_assert_double_le(quality.imbalance, 1.03);
    ck_assert_double_le(quality.edge_cut, 1.4 * SIDE * (PARTS - 1));
}

TEST(a_vertex_too_heavy_for_any_part_is_alone_and_the_rest_are_even, EVERYWHERE, 1) {
    enum { N = 900, PARTS = 10 };
    double complex weights[N];
    for (int v = 0; v < N; v++)
        weights[v] = v == 17 ? 1e15 : 1;
    spr_partition_options options = DEFAULTS;
    options.vertex_weights = array_of(SPR_F64, SPR_ROW_MAJOR, N, 1, weights);
    const int64_t *found = cut(generated("star5", 30, false), PARTS, options);
    ck_assert_int_eq(heaviest(found, N, PARTS, weights), (int64_t)1e15);
    ck_assert_int_le(heaviest(found, N, PARTS, NULL), 103);
}

/* Straight lines cut a square of side s into q by q parts with 2 s (q - 1) edges. */
TEST(kway_cuts_a_grid_nearly_as_straight_lines_do, EVERYWHERE, 3) {
    enum { SIDE = 128, ACROSS = 8 };
    spr_partition_options options = DEFAULTS;
    options.effort = (spr_effort)_i;
    cut(generated("star5", SIDE, true), (int64_t)ACROSS * ACROSS, options);
    const double excess[] = {1.25, 1.17, 1.35};
    ck_assert_double_le(quality.edge_cut, excess[_i] * 2 * SIDE * (ACROSS - 1));
}

TEST(kway_cuts_no_component_that_fits_a_part, EVERYWHERE, 1) {
    cut(csr_of(shaped(PAIRS, 20000)), 50, DEFAULTS);
    ck_assert_double_eq(quality.edge_cut, 0);
}

/* The distinct columns of each part, and from them the volume. */
static int64_t *columns_of_parts(model a, const int64_t *part_of, int64_t parts, int64_t *volume) {
    int64_t *counts = temporary(parts, sizeof *counts);
    bool *is_touched = temporary((parts + 1) * a.cols, sizeof *is_touched);
    *volume = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        bool *by_part = is_touched + part_of[e->row] * a.cols + e->col,
             *at_all = is_touched + parts * a.cols + e->col;
        counts[part_of[e->row]] += !*by_part;
        *volume += !*by_part && *at_all;
        *by_part = *at_all = true;
    }
    return counts;
}

/* Eight shuffled blocks, with five columns that all of them share. */
TEST(a_rectangular_matrix_is_cut_where_few_columns_cross, EVERYWHERE, 2) {
    enum { BLOCKS = 8, HEIGHT = 150, SHARED = 5, LENGTH = 6 };
    const int64_t width = _i ? 400 : 60, rows = (int64_t)BLOCKS * HEIGHT;
    seed_random(_i);
    const int64_t *order = random_permutation(rows);
    model a = empty_model(rows, BLOCKS * width + SHARED, rows * (LENGTH + 1));
    for (int64_t row = 0; row < rows; row++) {
        add_entry(&a, order[row], BLOCKS * width + row % SHARED, 1);
        for (int i = 0; i < LENGTH; i++)
            add_entry(&a, order[row], row / HEIGHT * width + random_below(width), 1);
    }
    int64_t volume;
    columns_of_parts(a, cut(csr_of(a), BLOCKS, DEFAULTS), BLOCKS, &volume);
    ck_assert_int_eq(quality.volume, volume);
    ck_assert_int_eq(volume, (int64_t)SHARED * (BLOCKS - 1));
}

TEST(no_part_holds_more_than_its_bounds, EVERYWHERE, 12) {
    seed_random(_i);
    const spr_matrix *a = _i % 3 ? csr_of(random_model(700, 500 + 100 * (_i % 3), 2500, SPR_F64))
                                 : generated("star5", 50, true);
    const model m = model_of(a);
    spr_partition_options options = DEFAULTS;
    options.most_rows = _i / 3 % 3 == 0 ? 90 : 0;
    options.most_entries = _i / 3 % 2 ? 700 : 0;
    options.most_columns = _i / 3 >= 2 ? 400 : 0;
    const int64_t *found = cut(a, 2, options), parts = quality.parts;
    int64_t volume, *entries = temporary(parts, sizeof *entries);
    const int64_t *columns = columns_of_parts(m, found, parts, &volume);
    for (const entry *e = m.entries; e < m.entries + m.count; e++)
        entries[found[e->row]]++;
    double fullest = options.most_rows ? (double)heaviest(found, m.rows, parts, NULL) / 90 : 0;
    for (int64_t part = 0; part < parts; part++) {
        fullest = fmax(fullest, options.most_entries ? (double)entries[part] / 700 : 0);
        fullest = fmax(fullest, options.most_columns ? (double)columns[part] / 400 : 0);
    }
    ck_assert_msg(fullest <= 1 && fullest > 0.7, "the fullest part is at %g of its bound", fullest);
}

TEST(the_kway_ordering_has_a_group_for_each_part, EVERYWHERE, 1) {
    const spr_matrix *a = generated("star5", 40, true);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.kway_parts = 7;
    const spr_ordering *ordering = reordered(a, "kway", &options);
    ck_assert_int_eq(count_groups(ordering), 7);
    ck_assert_mem_eq(labels_of(ordering, SPR_ROWS), cut(a, 7, DEFAULTS), 1600 * sizeof(int64_t));
}

static bool count_down(const char *stage, double fraction, void *left) {
    (void)stage, (void)fraction;
    return --*(int *)left > 0;
}

TEST(kway_can_be_stopped_at_every_level, EVERYWHERE, 6) {
    int left = 1 + 4 * _i;
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = count_down;
    policy.progress_user = &left;
    spr_array *part_of;
    FAILS(SPR_ERROR_CANCELLED, "partitioning",
          spr_partition(generated("star5", 90, true), 16, NULL, &policy, &part_of, NULL, NULL,
                        &error));
    ck_assert(!part_of && left == 0);
}

TEST(kway_names_what_is_wrong_with_its_options, ON_CPU, 1) {
    const spr_matrix *a = csr_of(shaped(STAR, 9));
    const spr_reorder_options metis = SPR_REORDER_OPTIONS_INIT;
    const size_t size = sizeof DEFAULTS;
    const struct {
        spr_partition_options options;
        const char *words;
    } bad[] = {{{size, .imbalance = NAN}, "imbalance"},
               {{size, .effort = (spr_effort)3}, "3 is not an effort"},
               {{size, .most_rows = -1}, "negative"},
               {{size, .most_columns = 8}, "row 0, counting from 0, has more than the 8 entries"},
               {{size, .metis = &metis, .partitioner = SPR_PARTITIONER_KWAY}, "METIS's options"},
               {{size, .metis = &metis, .most_rows = 5}, "no bounds"}};
    for (int i = 0; i < COUNT(bad); i++)
        FAILS(SPR_ERROR_ARGUMENT, bad[i].words,
              spr_partition(a, 2, &bad[i].options, NULL, NULL, NULL, NULL, &error));
}
