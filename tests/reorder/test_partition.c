#include "support/shapes.h"

#include <math.h>

static const int64_t *parts_of(const spr_matrix *a, int64_t parts, spr_partition_options options,
                               spr_partition_quality *quality) {
    spr_array *part_of;
    spr_ordering *ordering;
    *quality = (spr_partition_quality)SPR_PARTITION_QUALITY_INIT;
    OK(spr_partition(a, parts, &options, NULL, &part_of, &ordering, quality, &error));
    const int64_t *found = spr_array_get_view(keep_array(part_of)).data;
    const int64_t *order = map_of(keep_ordering(ordering), SPR_ROWS, SPR_OLD_OF_NEW);
    for (int64_t i = 1; i < spr_matrix_get_view(a).rows; i++)
        ck_assert_int_le(found[order[i - 1]], found[order[i]]);
    return found;
}

/* Even loops take kway, and odd ones METIS if the build has it. */
static spr_partition_options either(int loop) {
    spr_partition_options options = SPR_PARTITION_OPTIONS_INIT;
    options.partitioner = loop % 2 && HAVE_METIS ? SPR_PARTITIONER_METIS : SPR_PARTITIONER_KWAY;
    return options;
}

TEST(the_cut_and_the_imbalance_are_those_of_the_parts, EVERYWHERE, 3) {
    enum { PARTS = 6 };
    const spr_matrix *a = generated("star5", 30, true);
    spr_reorder_options metis = SPR_REORDER_OPTIONS_INIT;
    metis.metis_recursive = true;
    spr_partition_options options = either(_i > 0);
    options.metis = _i == 2 && HAVE_METIS ? &metis : NULL;
    spr_partition_quality quality;
    const int64_t *part_of = parts_of(a, PARTS, options, &quality);
    const model m = model_of(a);
    double cut = 0, sizes[PARTS] = {0}, largest = 0;
    for (const entry *e = m.entries; e < m.entries + m.count; e++)
        cut += part_of[e->row] < part_of[e->col];
    for (int64_t v = 0; v < m.rows; v++)
        largest = fmax(largest, ++sizes[part_of[v]]);
    ck_assert(quality.edge_cut == cut && cut < 130 && quality.empty_parts == 0);
    ck_assert_double_eq_tol(quality.imbalance, largest * PARTS / 900, 1e-12);
    ck_assert_double_lt(quality.imbalance, 1.04);
}

/* A ladder is cheapest to cut across, unless its rails are heavy. Each edge is stored one way. */
TEST(edge_weights_steer_the_cut, EVERYWHERE, 6) {
    enum { RUNGS = 12, N = 2 * RUNGS };
    const double unit = (double[]){1, 1e-7, 1e200}[_i / 2];
    model a = empty_model(N, N, 3 * (int64_t)RUNGS);
    for (int64_t v = 0; v < N; v++) {
        if (v % 2)
            add_entry(&a, v, v - 1, unit);
        if (v + 2 < N)
            add_entry(&a, v, v + 2, -100 * unit);
    }
    spr_partition_options options = either(_i);
    spr_partition_quality quality;
    parts_of(csr_of(a), 2, options, &quality);
    ck_assert_double_le(quality.edge_cut, 4);
    options.edge_weights = true;
    parts_of(csr_of(a), 2, options, &quality);
    ck_assert_double_eq_tol(quality.edge_cut / unit, RUNGS, 1e-9);
}

TEST(each_column_of_vertex_weights_is_balanced, EVERYWHERE, 4) {
    enum { N = 900 };
    double complex *weights = temporary(2 * (int64_t)N, sizeof *weights);
    for (int v = 0; v < N; v++) {
        weights[v] = v < 300 ? 5 : 0;
        weights[N + v] = 1;
    }
    spr_partition_options options = either(_i);
    options.vertex_weights = array_of(SPR_F64, (spr_storage)(_i / 2), N, 2, weights);
    spr_partition_quality quality;
    const int64_t *part_of = parts_of(generated("star5", 30, false), 2, options, &quality);
    double heavy = 0;
    for (int v = 0; v < 300; v++)
        heavy += (double)part_of[v];
    ck_assert_double_eq_tol(heavy, 150, 10);
    ck_assert(quality.imbalance < 1.07 &&
              quality.imbalance >= fmax(heavy, 300 - heavy) / 150 - 1e-12);
}

TEST(no_part_is_empty_however_heavy_or_few_the_vertices, ON_CPU, 38) {
    enum { N = 20 };
    double complex weights[N];
    seed_random(_i);
    for (int v = 0; v < N; v++)
        weights[v] = v == 0 || random_below(8) < _i % 3 ? 200 : 1;
    spr_partition_options options = either(_i);
    options.vertex_weights = array_of(SPR_F64, SPR_ROW_MAJOR, N, 1, weights);
    spr_partition_quality quality;
    parts_of(csr_of(shaped(_i / 2 % 2 ? STAR : PATH, N)), 2 + _i / 2, options, &quality);
    ck_assert_int_eq(quality.empty_parts, 0);
}

TEST(isolated_vertices_fill_up_the_parts_and_go_first_in_a_dissection, ON_CPU | NEEDS_METIS, 2) {
    const int64_t n = large(800000);
    const spr_matrix *a = csr_of(MODEL(n, n, {5, 6, 1}, {6, 70, 1}));
    spr_partition_quality quality;
    parts_of(a, 8, either(_i), &quality);
    ck_assert(quality.edge_cut == 0 && quality.imbalance <= (_i ? 1 : 1.03));
    const int64_t *position = map_of(reordered(a, "metis-nd", NULL), SPR_ROWS, SPR_NEW_OF_OLD);
    ck_assert(position[5] >= n - 3 && position[6] >= n - 3 && position[70] >= n - 3);
}

TEST(one_part_and_bad_requests, EVERYWHERE, 2) {
    const spr_matrix *a = csr_of(MODEL(2, 2, {0, 1, NAN}));
    spr_partition_quality quality;
    const int64_t *part_of = parts_of(a, 1, either(_i), &quality);
    ck_assert(part_of[0] == 0 && part_of[1] == 0 && quality.edge_cut == 0 &&
              quality.imbalance == 1);
    FAILS(SPR_ERROR_ARGUMENT, "2 vertices into 3 parts",
          spr_partition(a, 3, NULL, NULL, NULL, NULL, NULL, &error));
    spr_partition_options options = either(_i);
    options.edge_weights = true;
    FAILS(SPR_ERROR_MISMATCH, "square",
          spr_partition(csr_of(empty_model(2, 3, 0)), 2, &options, NULL, NULL, NULL, NULL, &error));
    FAILS(SPR_ERROR_DATA, "(0, 1)", spr_partition(a, 2, &options, NULL, NULL, NULL, NULL, &error));
    options = either(_i);
    const struct {
        double complex weights[2];
        const char *words;
    } bad[] = {{{1, -1}, "vertex 1"},
               {{_i && HAVE_METIS ? 1e9 : 3e15, _i && HAVE_METIS ? 1e9 : 3e15}, "sum past"},
               {{0.5, 1}, "the vertex weights"}};
    for (int i = 0; i < COUNT(bad); i++) {
        options.vertex_weights = array_of(SPR_F64, SPR_ROW_MAJOR, 2, 1, bad[i].weights);
        FAILS(SPR_ERROR_RANGE, bad[i].words,
              spr_partition(a, 2, &options, NULL, NULL, NULL, NULL, &error));
    }
}
