/* color, components, matching and btf, against brute force. */
#include "support/dense_graph.h"
#include "support/shapes.h"

#include <math.h>

static model random_square(int64_t n, int64_t count) {
    return canonical(random_model(n, n, n ? count : 0, SPR_PATTERN), SPR_PATTERN);
}

static void assert_independent(model a, const int64_t *colors) {
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        if (e->row != e->col && colors[e->row] == colors[e->col])
            ck_abort_msg("%d and %d share a colour", (int)e->row, (int)e->col);
}

/* The last are dense enough to need over 64 colours. */
TEST(colours_are_those_of_a_serial_greedy, EVERYWHERE, 14) {
    seed_random(_i);
    const int64_t n = _i < 3 ? _i : _i < 12 ? random_below(700) : 400;
    const model a = random_square(n, _i < 12 ? random_below(9 * n + 1) : n * n);
    const spr_ordering *ordering = reordered(csr_of(a), "color", NULL);
    const int64_t *colors = labels_of(ordering, SPR_ROWS);
    const bool *joined = adjacency_of(a);
    for (int64_t v = 0; v < n; v++) {
        bool *taken = temporary(n + 1, sizeof *taken);
        for (int64_t u = 0; u < v; u++)
            taken[colors[u]] |= joined[v * n + u];
        int64_t lowest = 0;
        while (taken[lowest])
            lowest++;
        ck_assert_int_eq(colors[v], lowest);
    }
    ck_assert(_i < 12 || count_groups(ordering) > 64);
}

TEST(a_large_mesh_is_coloured_as_on_one_thread, EVERYWHERE, 2) {
    const spr_matrix *a = generated("box27", _i ? large(800) / 20 + 8 : 24, _i);
    const int64_t *colors = labels_of(reordered(a, "color", NULL), SPR_ROWS);
    assert_independent(model_of(a), colors);
    const spr_ordering *alone =
        reordered(converted(a, SPR_CSR, cpu_with_threads(1)), "color", NULL);
    ck_assert_mem_eq(colors, labels_of(alone, SPR_ROWS),
                     (size_t)spr_matrix_get_view(a).rows * sizeof *colors);
    ck_assert(_i || count_groups(alone) == 8);
}

/* reaches[i * n + j], by Warshall's closure. */
static bool *closure_of(bool *reaches, int64_t n) {
    for (int64_t via = 0; via < n; via++) {
        reaches[via * n + via] = true;
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < n && reaches[i * n + via]; j++)
                reaches[i * n + j] |= reaches[via * n + j];
    }
    return reaches;
}

/* A rectangular matrix's columns are vertices of their own, after the rows. */
TEST(components_are_what_reaches_each_other, EVERYWHERE, 20) {
    seed_random(_i);
    const int64_t rows = _i < 2 ? 0 : 1 + random_below(90), cols = _i % 2 ? rows + 7 : rows;
    const int64_t first_col = _i % 2 ? rows : 0, n = first_col + cols;
    model a = empty_model(rows, cols, rows), graph = empty_model(n, n, rows);
    for (int64_t k = rows ? random_below(rows) : 0; k > 0; k--) {
        add_entry(&a, random_below(rows), random_below(cols), 1);
        add_entry(&graph, a.entries[a.count - 1].row, first_col + a.entries[a.count - 1].col, 1);
    }
    const spr_ordering *ordering = reordered(csr_of(a), "components", NULL);
    int64_t *labels = temporary(n, sizeof *labels);
    memcpy(labels, labels_of(ordering, SPR_ROWS), (size_t)rows * sizeof *labels);
    memcpy(labels + first_col, labels_of(ordering, SPR_COLUMNS), (size_t)cols * sizeof *labels);
    const bool *reaches = closure_of(adjacency_of(graph), n);
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++)
            if (reaches[i * n + j] != (labels[i] == labels[j]))
                ck_abort_msg("vertices %d and %d", (int)i, (int)j);
        ck_assert_int_le(labels[i], count);
        count += labels[i] == count;
    }
    ck_assert_int_eq(count_groups(ordering), count);
}

enum { MOST_ROWS = 11 }; /* for a table over the sets of columns */

/* The largest sum of scores[row * n + col] over all permutations. */
static double best_sum(const double *scores, int64_t n) {
    double *best = temporary(1 << n, sizeof *best);
    for (unsigned cols = 1; cols < 1U << n; cols++) {
        best[cols] = -INFINITY;
        const int64_t row = __builtin_popcount(cols) - 1;
        for (int col = 0; col < n; col++)
            if (cols >> col & 1)
                best[cols] = fmax(best[cols], best[cols ^ 1U << col] + scores[row * n + col]);
    }
    return best[(1 << n) - 1];
}

static void assert_scaled_to_one(model a, const spr_ordering *ordering) {
    const double *of_row = spr_array_get_view(spr_ordering_scaling(ordering, SPR_ROWS)).data;
    const double *of_col = spr_array_get_view(spr_ordering_scaling(ordering, SPR_COLUMNS)).data;
    const int64_t *rows = map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD);
    const int64_t *cols = map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD);
    int64_t ones = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        const double size = of_row[e->row] * cabs(e->value) * of_col[e->col];
        if (!(size < 1 + 1e-9))
            ck_abort_msg("(%d, %d) is scaled to %g", (int)e->row, (int)e->col, size);
        ones += rows[e->row] == cols[e->col] && size > 1 - 1e-9;
    }
    ck_assert_int_eq(ones, a.rows);
}

/* Stored zeros are no entries. Every third matrix has many ties. */
TEST(a_matching_has_the_largest_product_or_gives_the_rank, ON_CPU, 180) {
    seed_random(_i);
    const spr_type type = _i % 2 ? SPR_F64 : SPR_COMPLEX_F64;
    const int64_t n = _i % (MOST_ROWS + 1);
    double *logs = temporary(n * n, sizeof *logs), *present = temporary(n * n, sizeof *present);
    model a = empty_model(n, n, n * n);
    for (int64_t at = 0; at < n * n; at++) {
        const double complex value =
            random_below(n) < 4 ? random_value(type) * pow(10, _i % 3 * (double)random_below(9))
                                : 0;
        if (value != 0 || random_below(9) == 0)
            add_entry(&a, at / n, at % n, value);
        logs[at] = log(cabs(value));
        present[at] = value != 0;
    }
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.side = (spr_side)random_below(3);
    const spr_matrix *matrix = matrix_of(a, (spr_layout)random_below(3), SPR_32_32, type);
    if (best_sum(present, n) < (double)n) {
        char words[64];
        snprintf(words, sizeof words, "structural rank is %g, not", best_sum(present, n));
        FAILS(SPR_ERROR_SINGULAR, words,
              spr_reorder(matrix, "matching", &options, NULL, &(spr_ordering *){NULL}, &error));
        return;
    }
    const spr_ordering *ordering = reordered(matrix, "matching", &options);
    const int64_t *rows = map_of(ordering, SPR_ROWS, SPR_OLD_OF_NEW);
    const int64_t *cols = map_of(ordering, SPR_COLUMNS, SPR_OLD_OF_NEW);
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        ck_assert_int_eq((options.side == SPR_COLUMNS ? rows : cols)[i], i);
        sum += logs[rows[i] * n + cols[i]];
    }
    ck_assert_double_eq_tol(sum, best_sum(logs, n), 1e-9);
    assert_scaled_to_one(a, ordering);
}

/* A scaling that leaves no entry above the diagonal's ones proves the matching best. */
TEST(a_large_matching_carries_its_proof, EVERYWHERE, 2) {
    seed_random(_i);
    const int64_t n = large(20000), *hidden = random_permutation(n);
    model a = empty_model(n, n, 5 * n);
    for (int64_t k = 0; k < 5 * n; k++)
        add_entry(&a, k % n, k < n ? hidden[k] : random_below(n),
                  exp((double)random_below(_i ? 3 : 1000) / 100));
    a = canonical(a, SPR_F64);
    assert_scaled_to_one(a, reordered(csr_of(a), "matching", NULL));
}

static void assert_block_triangular(model a, const spr_ordering *ordering) {
    const int64_t *of_row = labels_of(ordering, SPR_ROWS);
    const int64_t *of_col = labels_of(ordering, SPR_COLUMNS);
    const int64_t *rows = map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD);
    const int64_t *cols = map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD);
    int64_t on_diagonal = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        if (of_row[e->row] > of_col[e->col])
            ck_abort_msg("(%d, %d) lies below the blocks", (int)e->row, (int)e->col);
        on_diagonal += rows[e->row] == cols[e->col];
    }
    ck_assert_int_eq(on_diagonal, a.rows);
}

/* With a full diagonal, the most blocks are the strongly connected components. */
static bool count_sweep(const char *stage, double fraction, void *user) {
    (void)stage, (void)fraction;
    ++*(int *)user;
    return true;
}

/* Progress is told after each sweep's worth of work, so its calls measure that work. */
TEST(a_shuffled_triangle_takes_few_sweeps, ON_CPU, 2) {
    seed_random(_i);
    const int64_t n = large(40000), block = 1 + _i;
    model a = empty_model(n, n, 4 * n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(&a, i, i, 1);
        add_entry(&a, i, i / block * block + (i + 1) % block, 1);
        add_entry(&a, i, random_below(i + 1), 1);
        add_entry(&a, i, random_below(i + 1), 1);
    }
    a = canonical(permuted(a, random_permutation(n), random_permutation(n)), SPR_F64);
    int sweeps = 0;
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = count_sweep;
    policy.progress_user = &sweeps;
    spr_ordering *ordering;
    OK(spr_reorder(csr_of(a), "btf", NULL, &policy, &ordering, &error));
    assert_block_triangular(a, keep_ordering(ordering));
    ck_assert_int_le(sweeps, 20);
}

/* Large enough for the searches to give way to auctions. */
TEST(a_random_matching_carries_its_proof, ON_CPU, 1) {
    seed_random(0);
    const int64_t n = large(40000);
    model a = empty_model(n, n, 7 * n);
    for (int64_t k = 0; k < 7 * n; k++)
        add_entry(&a, k % n, k < n ? k : random_below(n), (double)(1 + random_below(1000000)));
    a = canonical(a, SPR_F64);
    assert_scaled_to_one(a, reordered(csr_of(a), "matching", NULL));
}

TEST(btf_finds_the_most_blocks, EVERYWHERE, 20) {
    seed_random(_i);
    const int64_t n = _i < 2 ? _i : random_below(120), count = n + random_below(2 * n + 1);
    model a = empty_model(n, n, count);
    bool *reaches = temporary(n * n, sizeof *reaches);
    for (int64_t k = 0; k < count; k++) {
        add_entry(&a, k < n ? k : random_below(n), k < n ? k : random_below(n), 1);
        reaches[a.entries[k].row * n + a.entries[k].col] = true;
    }
    closure_of(reaches, n);
    int64_t blocks = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t first = 0;
        while (!(reaches[i * n + first] && reaches[first * n + i]))
            first++;
        blocks += first == i;
    }
    a = canonical(permuted(a, random_permutation(n), random_permutation(n)), SPR_F64);
    const spr_ordering *ordering = reordered(csr_of(a), "btf", NULL);
    assert_block_triangular(a, ordering);
    ck_assert_int_eq(count_groups(ordering), blocks);
}

/* A quadratic method, or one that recurses, would not finish. */
TEST(long_paths_stars_and_dense_rows_are_ordered, ON_CPU | ON_GPU, SHAPES) {
    const int64_t n = large(400000);
    const model a = canonical(shaped((shape)_i, n), SPR_F64);
    const spr_matrix *matrix = csr_of(a);
    const spr_ordering *colors = reordered(matrix, "color", NULL);
    assert_independent(a, labels_of(colors, SPR_ROWS));
    ck_assert_int_eq(count_groups(colors), _i == DIAGONAL ? 1 : 2);
    ck_assert_int_eq(count_groups(reordered(matrix, "components", NULL)),
                     ((int64_t[]){n, 1, 1, 1, n / 2, 1})[_i]);
    const spr_ordering *blocks = reordered(matrix, "btf", NULL);
    assert_block_triangular(a, blocks);
    ck_assert_int_eq(count_groups(blocks), ((int64_t[]){n, 1, 1, n, n / 2, n})[_i]);
    assert_scaled_to_one(a, reordered(matrix, "matching", NULL));
}

TEST(what_cannot_be_ordered_is_named, EVERYWHERE, 1) {
    spr_ordering *ordering;
    static const char *const SQUARE_ONLY[] = {"color", "matching", "btf"};
    for (int i = 0; i < COUNT(SQUARE_ONLY); i++)
        FAILS(SPR_ERROR_MISMATCH, "square",
              spr_reorder(csr_of(empty_model(2, 3, 0)), SQUARE_ONLY[i], NULL, NULL, &ordering,
                          &error));
    const spr_matrix *a = csr_of(MODEL(3, 3, {0, 0, 1}, {1, 0, NAN}, {2, 1, 1}, {2, 2, 1}));
    FAILS(SPR_ERROR_SINGULAR, "structural rank is 2, not 3",
          spr_reorder(a, "btf", NULL, NULL, &ordering, &error));
    FAILS(SPR_ERROR_DATA, "(1, 0)", spr_reorder(a, "matching", NULL, NULL, &ordering, &error));
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.side = SPR_ROWS;
    FAILS(SPR_ERROR_ARGUMENT, "both", spr_reorder(a, "btf", &options, NULL, &ordering, &error));
    spr_array *labels;
    FAILS(SPR_ERROR_ARGUMENT, "groups",
          spr_ordering_labels(reordered(a, "color", &options), SPR_COLUMNS, &labels, &error));
}

TEST(only_a_copy_keeps_what_was_found, EVERYWHERE, 1) {
    const spr_matrix *a = generated("star5", 5, false);
    const spr_ordering *found = reordered(a, "color", NULL), *plain = reordered(a, "rcm", NULL);
    spr_ordering *copy, *inverse;
    OK(spr_ordering_copy(found, NULL, &copy, &error));
    OK(spr_ordering_invert(found, &inverse, &error));
    ck_assert_int_eq(count_groups(keep_ordering(copy)), 2);
    ck_assert(!spr_ordering_groups(keep_ordering(inverse), SPR_ROWS) &&
              !spr_ordering_groups(plain, SPR_ROWS) && !spr_ordering_tree(found) &&
              !spr_ordering_scaling(found, SPR_ROWS));
}
