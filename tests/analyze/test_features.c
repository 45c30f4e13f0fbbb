#include "support/dense_graph.h"

#include <math.h>
#include <stdlib.h>

static spr_features features_of(const spr_matrix *a, uint64_t wanted) {
    spr_features features = SPR_FEATURES_INIT;
    OK(spr_matrix_analyze(a, wanted, NULL, &features, &error));
    return features;
}

/* Sparse to nearly full, with some entries mirrored and some of those equal or conjugate. */
static model partly_symmetric(int seed, spr_type type) {
    seed_random(seed);
    const int64_t n = seed == 0 ? 0 : 1 + random_below(seed % 4 ? 60 : 400);
    const model half = random_model(n, n, n * (1 + random_below(seed % 4 ? 5 : 150)), type);
    model a = empty_model(n, n, 2 * half.count);
    for (const entry *e = half.entries; e < half.entries + half.count; e++) {
        add_entry(&a, e->row, e->col, e->value);
        if (random_below(3))
            add_entry(&a, e->col, e->row,
                      random_below(2) ? conj(e->value) : e->value + (double)random_below(2));
    }
    return canonical(a, type);
}

static spr_matrix *in_any_form(model a, int loop, spr_type type) {
    return matrix_of(a, (spr_layout)(loop % 3), (spr_widths)(1 + loop / 3 % 3), type);
}

TEST(symmetry_and_the_diagonal_are_counted, EVERYWHERE, 24) {
    const spr_type type = MATRIX_TYPES[_i % 6];
    const model a = partly_symmetric(_i, type);
    const entry **at = temporary(a.rows * a.rows, sizeof(const entry *));
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        at[e->row * a.rows + e->col] = e;
    double off = 0, mirrored = 0, equal = 0, conjugate = 0;
    int64_t lower = 0, upper = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        const entry *mirror = at[e->col * a.rows + e->row];
        off += e != mirror;
        mirrored += mirror && mirror != e;
        equal += mirror && mirror != e && mirror->value == e->value;
        conjugate += mirror && mirror->value == conj(e->value);
        lower = e->row - e->col > lower ? e->row - e->col : lower;
        upper = e->col - e->row > upper ? e->col - e->row : upper;
    }
    const spr_features found =
        features_of(in_any_form(a, _i, type), SPR_FEATURE_SYMMETRY | SPR_FEATURE_STRUCTURE);
    ck_assert_double_eq(found.pattern_symmetry, off > 0 ? mirrored / off : 1);
    ck_assert_double_eq(found.value_symmetry, off > 0 ? equal / off : 1);
    ck_assert_double_eq(found.hermitian_symmetry, a.count ? conjugate / (double)a.count : 1);
    ck_assert_int_eq(found.missing_diagonal, a.rows - (a.count - (int64_t)off));
    ck_assert(found.lower_bandwidth == lower && found.upper_bandwidth == upper);
    ck_assert(found.bandwidth == -1 && found.fill == -1 && found.row_degrees.max == -1);
}

static int compare_counts(const void *a, const void *b) {
    return (int)(*(const int64_t *)a - *(const int64_t *)b);
}

static void assert_degrees(const spr_matrix *matrix, spr_side side, model a, spr_degrees found) {
    const int64_t n = a.rows;
    int64_t *degrees = temporary(n, sizeof *degrees);
    for (int64_t k = 0; k < a.count; k++)
        degrees[a.entries[k].row]++;
    spr_array *listed;
    OK(spr_matrix_degrees(matrix, side, NULL, &listed, &error));
    ck_assert_mem_eq(spr_array_get_view(keep_array(listed)).data, degrees,
                     (size_t)n * sizeof *degrees);
    qsort(degrees, (size_t)n, sizeof *degrees, compare_counts);
    int64_t classes[SPR_DEGREE_CLASSES] = {0};
    double logs = 0, squares = 0;
    for (int64_t i = 0; i < n; i++) {
        classes[degrees[i] ? 1 + (int)log2((double)degrees[i]) : 0]++;
        logs += degrees[i] ? log((double)degrees[i]) : 0;
        squares += pow((double)degrees[i] - (double)a.count / (double)n, 2);
    }
    ck_assert(found.min == degrees[0] && found.max == degrees[n - 1] && found.empty == classes[0]);
    ck_assert_mem_eq(found.distribution, classes, sizeof classes);
    const int64_t middles = degrees[n / 2] + degrees[(n - 1) / 2];
    ck_assert_double_eq(found.median, (double)middles / 2);
    ck_assert_double_eq(found.mean, (double)a.count / (double)n);
    ck_assert_double_eq_tol(found.deviation, sqrt(squares / (double)n), 1e-9);
    ck_assert_double_eq_tol(found.geometric_mean, exp(logs / (double)(n - classes[0])), 1e-9);
}

TEST(degrees_are_summarised, EVERYWHERE, 6) {
    seed_random(_i);
    const model a = canonical(
        random_model(1 + random_below(900), 1 + random_below(900), _i % 2 ? 500 : 90000, SPR_F64),
        SPR_F64);
    const spr_matrix *matrix = in_any_form(a, _i, SPR_F64);
    const spr_features found = features_of(matrix, SPR_FEATURE_DEGREES);
    assert_degrees(matrix, SPR_ROWS, a, found.row_degrees);
    assert_degrees(matrix, SPR_COLUMNS, transposed(a), found.column_degrees);
}

TEST(structures_are_detected, ON_CPU, 7) {
    enum {
        NARROW = SPR_STRUCTURE_TRIDIAGONAL | SPR_STRUCTURE_BANDED,
        TRIANGULAR = SPR_STRUCTURE_LOWER_TRIANGULAR | SPR_STRUCTURE_UPPER_TRIANGULAR
    };
    const struct {
        model a;
        int structure;
        int block_size;
    } cases[] = {
        {MODEL(3, 3, {1, 1, 1}), SPR_STRUCTURE_DIAGONAL | NARROW | TRIANGULAR, 1},
        {MODEL(10, 10, {1, 0, 1}, {4, 5, 1}), NARROW, 1},
        {MODEL(20, 20, {2, 0, 1}), SPR_STRUCTURE_BANDED | SPR_STRUCTURE_LOWER_TRIANGULAR, 1},
        {MODEL(2, 4, {0, 2, 1}, {0, 3, 1}, {1, 2, 1}, {1, 3, 1}),
         SPR_STRUCTURE_UPPER_TRIANGULAR | SPR_STRUCTURE_DENSE_BLOCKS, 2},
        {MODEL(2, 4, {0, 1, 1}, {0, 2, 1}, {1, 1, 1}, {1, 2, 1}), SPR_STRUCTURE_UPPER_TRIANGULAR,
         1},
        {MODEL(2, 4, {0, 2, 1}, {0, 3, 1}, {1, 0, 1}, {1, 1, 1}), 0, 1},
        {model_of(generated("fem3", 300, false)), SPR_STRUCTURE_DENSE_BLOCKS, 3}};
    const spr_features found = features_of(csr_of(cases[_i].a), SPR_FEATURE_STRUCTURE);
    ck_assert_int_eq(found.structure, cases[_i].structure);
    ck_assert_int_eq(found.block_size, cases[_i].block_size);
}

TEST(fill_and_triangles_match_brute_force, ON_CPU | ON_GPU, 24) {
    const model a = partly_symmetric(_i, SPR_F64);
    const int64_t n = a.rows;
    const bool *joined = adjacency_of(a);
    int64_t triangles = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < i; j++)
            for (int64_t k = 0; k < j && joined[i * n + j]; k++)
                triangles += joined[i * n + k] && joined[j * n + k];
    const spr_features found =
        features_of(in_any_form(a, _i, SPR_F64), SPR_FEATURE_FILL | SPR_FEATURE_TRIANGLES);
    ck_assert_int_eq(found.triangles, triangles);
    ck_assert_int_eq(found.fill, fill_by_elimination(a));
}

/* A star with its hub first fills completely, which takes more than 32 bits to count. */
TEST(fill_is_counted_without_being_built, ON_CPU, 1) {
    const int64_t n = 100000;
    model a = empty_model(n, n, n);
    for (int64_t i = 0; i < n; i++)
        add_entry(&a, i, 0, 1);
    ck_assert_int_eq(features_of(csr_of(a), SPR_FEATURE_FILL).fill, n * (n + 1) / 2);
}

TEST(jaccard_weights_match_brute_force, EVERYWHERE, 12) {
    const model a = partly_symmetric(_i, SPR_F64);
    const bool *joined = adjacency_of(a);
    spr_matrix *weights;
    OK(spr_matrix_jaccard(in_any_form(a, _i, SPR_F64), NULL, &weights, &error));
    ck_assert_ptr_eq(spr_matrix_context(keep_matrix(weights)), here);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        double both = 0, either = 0;
        for (int64_t k = 0; k < a.rows; k++) {
            both += joined[e->row * a.rows + k] && joined[e->col * a.rows + k];
            either += joined[e->row * a.rows + k] || joined[e->col * a.rows + k];
        }
        e->value = either > 0 ? both / either : 0;
    }
    assert_same(model_of(weights), a);
    FAILS(SPR_ERROR_MISMATCH, "is 2 x 3",
          spr_matrix_jaccard(csr_of(empty_model(2, 3, 0)), NULL, &weights, &error));
}

TEST(grids_count_each_entry_once, EVERYWHERE, 6) {
    seed_random(_i);
    const model a = canonical(
        random_model(1 + random_below(700), 1 + random_below(700), 60000, SPR_F64), SPR_F64);
    const int64_t down = 1 + random_below(_i % 2 ? 9 : 900), across = 1 + random_below(90);
    const int64_t *rows = random_permutation(a.rows), *cols = random_permutation(a.cols);
    int64_t *expected = temporary(down * across, sizeof *expected);
    int64_t outside = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        expected[rows[e->row] * down / a.rows * across + cols[e->col] * across / a.cols]++;
        outside += e->row * down / a.rows != e->col * down / a.cols;
    }
    const spr_matrix *matrix = in_any_form(a, _i, SPR_F64);
    spr_array *counts;
    int64_t found;
    OK(spr_matrix_heatmap(matrix, ordering_of(a.rows, rows, a.cols, cols), down, across, NULL,
                          &counts, &error));
    ck_assert(memcmp(spr_array_get_view(keep_array(counts)).data, expected,
                     (size_t)(down * across) * sizeof *expected) == 0);
    OK(spr_matrix_count_off_blocks(matrix, down, NULL, &found, &error));
    ck_assert_int_eq(found, outside);
    FAILS(SPR_ERROR_ARGUMENT, "into 0 ranges",
          spr_matrix_count_off_blocks(matrix, 0, NULL, &found, &error));
}
