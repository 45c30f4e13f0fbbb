/* Matrices that force the edges of pairs and of short exponents. The card has one multiprocessor
 * and next to no cache, so that a few thousand rows fill its patches as a large matrix would. */
#include "multiply/formats.h"

#include <cuda_runtime_api.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void shrink_card(void) {
    here = context_like_here(0, (spr_allocator){0});
    here->card.multiprocessors = 1;
    here->card.cache_bytes = KIB;
}

static double complex image_of(double complex value, spri_mirroring how) {
    return (how.negates ? -1 : 1) * (how.conjugates ? conj(value) : value);
}

typedef enum shape {
    MESH,
    NO_DIAGONAL,
    GAPS,
    HUBS,
    CLIQUES,
    LONG_ROW,
    LOOSE_PATTERN,
    SHAPES
} shape;

/* The row that a row's ith pair is with. */
static int64_t neighbour(shape kind, int64_t rows, int64_t row, int i) {
    if (kind == HUBS && i < 2)
        return row / (i ? 40 : 1500) * (i ? 40 : 1500);
    if (kind == CLIQUES && row % 1000 < 12)
        return row / 1000 * 1000 + (row + 1 + i) % 1000 % 12;
    return kind == LONG_ROW && i == 0 ? rows / 2 : (row + 1 + random_below(90)) % rows;
}

static bool is_gap(shape kind, int64_t row) {
    return kind == GAPS && (row % 7 < 2 || row / 300 % 9 == 4);
}

static void add_pair(model *a, int64_t row, int64_t col, spr_type type, spri_mirroring how) {
    const double complex value = random_value(type);
    add_entry(a, row, col, value);
    add_entry(a, col, row, image_of(value, how));
}

static model mirrored(shape kind, spr_type type, spri_mirroring how) {
    const int64_t rows = kind == LONG_ROW ? 30000 : 6000 + random_below(6000);
    model a = empty_model(rows, rows, 16 * rows);
    for (int64_t row = 0; row < rows; row++) {
        for (int i = (int)random_below(4) + 3; i-- > 0 && !is_gap(kind, row);) {
            const int64_t col = neighbour(kind, rows, row, i);
            if (col != row && !is_gap(kind, col))
                add_pair(&a, row, col, type, how);
        }
        if (kind != NO_DIAGONAL && kind != GAPS)
            add_entry(&a, row, row, random_value(type));
        if (kind == LOOSE_PATTERN && row % 3 == 0)
            add_entry(&a, row, random_below(rows), random_value(type));
    }
    return canonical(a, type);
}

static spr_plan *paired_plan(model a, spr_type type) {
    return plan_in("pairs", matrix_of(a, SPR_CSR, SPR_32_32, type), type);
}

static long percent_paired(const spr_plan *plan) {
    assert_encoding(plan, "% in pairs");
    return strtol(strchr(spr_plan_encoding(plan), ',') + 1, NULL, 10);
}

static void scale(model a, double factor) {
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value *= factor;
}

static void update(spr_plan *plan, model a) {
    OK(spr_plan_update(plan, matrix_of(a, SPR_CSR, SPR_32_32, plan->options.type), NULL, &error));
}

TEST(each_shape_of_pairs_gives_the_product, ON_GPU, 4 * SHAPES) {
    seed_random(_i);
    shrink_card();
    const spr_type type = FLOATING_TYPES[_i % 4];
    const shape kind = (shape)(_i / 4);
    const spri_mirroring how = {random_below(2), spri_is_complex(type) && random_below(3)};
    const model a = mirrored(kind, type, how);
    spr_plan *plan = paired_plan(a, type);
    const long percent = percent_paired(plan);
    ck_assert_int_gt(percent, kind == LONG_ROW ? 30 : 50);
    check_products(plan, a);
    scale(a, 2);
    update(plan, a);
    ck_assert_int_eq(percent_paired(plan), percent);
    check_products(plan, a);
    check_update(plan, a);
    ck_assert_int_lt(percent_paired(plan), 25);
}

TEST(pairs_fit_every_card, ON_GPU, COUNT(CARDS) * 4) {
    seed_random(_i);
    shrink_card();
    const spri_card *other = &CARDS[_i / 4];
    spri_card *own = &here->card;
    own->shared_bytes_per_block =
        (int)spri_min(own->shared_bytes_per_block, other->shared_bytes_per_block);
    own->shared_bytes_per_multiprocessor =
        (int)spri_min(own->shared_bytes_per_multiprocessor, other->shared_bytes_per_multiprocessor);
    const spr_type type = FLOATING_TYPES[_i % 4];
    const model a = mirrored(MESH, type, (spri_mirroring){0});
    spr_plan *plan = paired_plan(a, type);
    check_products(plan, a);
    check_update(plan, a);
}

TEST(tiny_matrices_may_take_pairs, ON_GPU, 12) {
    seed_random(_i);
    const int64_t rows = 1 + _i * _i;
    const model a = canonical(random_model(rows, rows, _i % 3 * rows * 4, SPR_F64), SPR_F64);
    spr_plan *plan = paired_plan(a, SPR_F64);
    check_products(plan, a);
    check_update(plan, a);
}

/* As after boundary conditions, which replace some rows, and after sums in another order. */
TEST(the_rest_pairs_where_some_entries_differ, ON_GPU, 2) {
    seed_random(_i);
    shrink_card();
    const model a = mirrored(MESH, SPR_F64, (spri_mirroring){0});
    spr_plan *plan = paired_plan(a, SPR_F64);
    const long whole = percent_paired(plan);
    for (int64_t k = 0; k < a.count; k++)
        if (_i ? k % 20 == 0 : a.entries[k].row % 20 == 0)
            a.entries[k].value = _i ? a.entries[k].value + 0x1p-30 : 9;
    update(plan, a);
    spr_plan *both[] = {plan, paired_plan(a, SPR_F64)};
    for (int i = 0; i < 2; i++) {
        ck_assert_int_lt(percent_paired(both[i]), whole - 3);
        ck_assert_int_gt(percent_paired(both[i]), whole - 15);
        check_products(both[i], a);
    }
}

/* Multiplies by an x of ones, but for `odd` in one place, in the order that `a` has. */
static const double complex *times_ones(spr_plan *plan, model a, int64_t at, double odd) {
    double complex *x = temporary(a.rows, sizeof *x);
    for (int64_t j = 0; j < a.rows; j++)
        x[j] = j == at ? odd : 1;
    spr_array *y = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, x);
    OK(spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1,
                         array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, x), 0, y, &error));
    return values_of(y);
}

TEST(nan_and_infinity_reach_only_their_rows, ON_GPU, 8) {
    seed_random(_i);
    shrink_card();
    const model a = mirrored(_i % 2 ? GAPS : HUBS, SPR_F64, (spri_mirroring){.negates = _i % 2});
    const double odd = _i & 2 ? NAN : INFINITY;
    const int64_t at = _i & 4 ? 0 : a.entries[a.count / 3].row;
    for (int64_t k = 0; k < a.count; k++)
        if ((a.entries[k].row + a.entries[k].col) % 997 == 0)
            a.entries[k].value = creal(a.entries[k].value) * odd;
    double *expected = temporary(a.rows, sizeof *expected);
    for (int64_t k = 0; k < a.count; k++)
        expected[a.entries[k].row] +=
            creal(a.entries[k].value) * (a.entries[k].col == at ? odd : 1);
    const double complex *found = times_ones(paired_plan(a, SPR_F64), a, at, odd);
    for (int64_t row = 0; row < a.rows; row++)
        ck_assert(isnan(expected[row]) ? isnan(creal(found[row]))
                                       : creal(found[row]) == expected[row]);
}

/* Doubles of 15 exponents from `lowest`, all 53 bits used, and a few outliers. */
static double awkward_value(int lowest) {
    static const double OUTLIERS[] = {0.0,     -0.0,     DBL_TRUE_MIN, -DBL_MIN / 4,
                                      DBL_MIN, -DBL_MAX, INFINITY,     0x1p300};
    const double digits =
        (double)(random_below(INT64_C(1) << 26) << 26 | random_below(INT64_C(1) << 26));
    const int64_t lot = random_below(2000);
    const int exponent = lowest + (lot == 8 ? -1 : lot == 9 ? 15 : (int)random_below(15));
    return lot < COUNT(OUTLIERS) ? OUTLIERS[lot]
                                 : ldexp(1 + 0x1p-52 * digits, exponent) * (lot % 2 ? -1 : 1);
}

/* Each row has one entry, so that y shows the stored value itself. */
TEST(short_exponents_lose_no_bit, ON_GPU, 6) {
    static const int LOWEST[] = {-7, DBL_MIN_EXP - 1, DBL_MAX_EXP - 15};
    seed_random(_i);
    shrink_card();
    const int64_t rows = 30000;
    model a = empty_model(rows, rows, rows);
    for (int64_t row = 0; row < rows; row++)
        add_entry(&a, row, row ^ 1,
                  row % 4 == 1 ? a.entries[row - 1].value : awkward_value(LOWEST[_i / 2]));
    spr_plan *plan = plan_in(_i % 2 ? "pairs" : "patches", csr_of(a), SPR_F64);
    assert_encoding(plan, "short exponents");
    const double complex *found = times_ones(plan, a, 0, 1);
    int64_t wrong = 0;
    for (int64_t row = 0; row < rows; row++)
        wrong += creal(found[row]) != creal(a.entries[row].value);
    ck_assert_int_eq(wrong, 0);
}

static spr_plan *chosen_plan(model a, spr_type type) {
    spr_plan *plan;
    OK(spri_plan_create(matrix_of(a, SPR_CSR, SPR_32_32, type), NULL, NULL, NULL,
                        (spri_plan_extras){true, .format = spri_find_format("pairs")}, &plan,
                        &error));
    return keep_plan(plan);
}

static void check_operation(spr_plan *plan, spr_operation operation, model a, int64_t columns) {
    const spr_type type = plan->options.type;
    const double complex *x = random_values(a.rows * columns, type);
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, a.rows, columns, x);
    const spr_product product = {sizeof product, operation, .alpha = {1, 0}};
    OK(spr_plan_apply(plan, &product, array_of(type, SPR_COLUMN_MAJOR, a.rows, columns, x), y,
                      &error));
    assert_values(y, product_of(operation == SPR_TRANSPOSE ? transposed(a) : a, x, columns));
}

/* The first two rounds keep the pairs, and each later one breaks another. */
TEST(bare_values_and_other_encodings_follow_the_pairs, ON_GPU, 8) {
    seed_random(_i);
    shrink_card();
    const spr_type type = _i % 2 ? SPR_COMPLEX_F64 : SPR_F64;
    const spr_layout layout = _i & 4 ? SPR_CSC : SPR_CSR;
    const model a = mirrored(MESH, type, (spri_mirroring){(_i & 2) != 0, _i % 2});
    spr_plan *plan = chosen_plan(a, type);
    check_operation(plan, SPR_TRANSPOSE, a, 1);
    check_operation(plan, SPR_NO_TRANSPOSE, a, 3);
    OK(spr_plan_bind(plan, matrix_of(a, layout, SPR_32_32, type), NULL, &error));
    for (int round = 0; round < 7; round++) {
        scale(a, -1);
        for (int64_t k = INT64_C(1000) * round; round >= 2 && k < INT64_C(1000) * round + 30; k++)
            a.entries[k].value += 1;
        const spr_matrix_view view = view_of(a, layout, SPR_32_32, type);
        spr_array *values;
        OK(spr_array_import(here, spr_vector_view(type, a.count, view.values), &values, &error));
        OK(spr_plan_update_values(plan, keep_array(values), &error));
        ck_assert(round > 3 ? percent_paired(plan) == 0 : percent_paired(plan) > 50);
        check_operation(plan, SPR_NO_TRANSPOSE, a, 1);
        check_operation(plan, SPR_TRANSPOSE, a, 1);
        check_operation(plan, SPR_NO_TRANSPOSE, a, 3);
        if (round > 0)
            continue;
        spr_matrix *held;
        OK(spr_plan_matrix(plan, &held, &error));
        assert_same(model_of(keep_matrix(held)), a);
        spr_plan_trim(plan);
    }
}

TEST(a_graph_outlives_the_pairs, ON_GPU, 1) {
    seed_random(0);
    shrink_card();
    const model a = mirrored(MESH, SPR_F64, (spri_mirroring){0});
    scale(a, 1 + 0x1p-30);
    spr_plan *plan = chosen_plan(a, SPR_F64);
    assert_encoding(plan, "short exponents");
    const double complex *values = random_values(a.rows, SPR_F64);
    const spr_array *x = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, values);
    spr_array *y = array_of(SPR_F64, SPR_COLUMN_MAJOR, a.rows, 1, values);
    cudaStream_t stream = spr_context_stream(here);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    ck_assert(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    ck_assert(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&replay, graph, 0));
    for (int round = 0; round < 4; round++) {
        ck_assert(!cudaGraphLaunch(replay, stream));
        assert_values(y, product_of(a, values, 1));
        scale(a, 0x1p40);
        for (int64_t k = 0; round == 2 && k < a.count; k++)
            a.entries[k].value = random_value(SPR_F64);
        update(plan, a);
    }
    ck_assert(!cudaGraphExecDestroy(replay) && !cudaGraphDestroy(graph));
}

TEST(auto_cuts_a_symmetric_mesh_into_parts, ON_GPU, 2) {
    seed_random(_i);
    shrink_card();
    here->card.multiprocessors = 16;
    const spr_type type = FLOATING_TYPES[_i];
    model a = model_of(generated("fem3", 12000, true));
    for (int64_t k = 0; k < a.count; k++) {
        const int64_t row = a.entries[k].row, col = a.entries[k].col;
        a.entries[k].value =
            (double)(spri_mix((uint64_t)((row + 1) * (col + 1) + row + col)) % 20000);
    }
    spr_plan *plan;
    spr_choice choice = SPR_CHOICE_INIT;
    OK(spr_choose_plan(matrix_of(a, SPR_CSR, SPR_32_32, type), SPR_ORIGINAL_ORDER, NULL, NULL,
                       &plan, &choice, &error));
    ck_assert_str_eq(choice.method, "kway");
    ck_assert_int_gt(percent_paired(keep_plan(plan)), 60);
    check_operation(plan, SPR_NO_TRANSPOSE, a, 1);
}
