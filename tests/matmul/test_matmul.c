/* Sparse times sparse, against a sum over all pairs of entries. Values are small whole numbers. */
#include "multiply/formats.h"

#include <math.h>

static model product_of_models(model a, model b, spr_type type) {
    int64_t *starts = temporary(b.rows + 1, sizeof *starts), terms = 0;
    for (int64_t k = 0; k < b.count; k++)
        starts[b.entries[k].row + 1]++;
    for (int64_t k = 0; k < a.count; k++)
        terms += starts[a.entries[k].col + 1];
    for (int64_t row = 0; row < b.rows; row++)
        starts[row + 1] += starts[row];
    model c = empty_model(a.rows, b.cols, terms);
    for (const entry *left = a.entries; left < a.entries + a.count; left++)
        for (int64_t k = starts[left->col]; k < starts[left->col + 1]; k++)
            add_entry(&c, left->row, b.entries[k].col, left->value * b.entries[k].value);
    return canonical(c, type);
}

static spr_matrix *matmul(const spr_matrix *a, const spr_matrix *b, const spr_matrix *like) {
    spr_matrix *c;
    OK(like ? spr_matmul_refill(a, b, like, NULL, &c, &error) : spr_matmul(a, b, NULL, &c, &error));
    return keep_matrix(c);
}

static model with_new_values(model a, spr_type type) {
    for (int64_t k = 0; k < a.count; k++)
        a.entries[k].value = random_value(type);
    return a;
}

/* Rows and entries of A, and then rows, columns and entries of B. The rows of C fit a GPU's small
 * table, its large one, one window of its bitmap, or several; with each width of team. In the last
 * ones the rows of A are hubs', and those of C are short, in pieces, or summed by sorting. */
static const int64_t SIZES[][5] = {{0, 0, 3, 4, 5},
                                   {3, 0, 0, 4, 0},
                                   {5, 9, 4, 0, 0},
                                   {1, 1, 1, 1, 1},
                                   {300, 900, 200, 250, 500},
                                   {200, 2000, 150, 900, 1100},
                                   {90, 1500, 100, 3000, 1500},
                                   {40, 500, 60, 200000, 4000},
                                   {9, 60, 20, 30000, 20000},
                                   {9, 60, 20, 2000000000, 9000},
                                   {4, 9000, 7000, 5, 9000},
                                   {5, 3000, 1500, 1800, 9000},
                                   {2, 40000, 30000, 300, 30000},
                                   {6, 12000, 3000, 3000000, 27000}};

TEST(sparse_products_are_right_and_can_be_refilled, EVERYWHERE, 5 * COUNT(SIZES)) {
    seed_random(_i);
    const int64_t *size = SIZES[_i / 5];
    const spr_type type = _i % 5 < 4 ? FLOATING_TYPES[_i % 5] : SPR_PATTERN;
    model a = canonical(random_model(size[0], size[2], size[1], type), type);
    model b = canonical(random_model(size[2], size[3], size[4], type), type);
    const spr_widths widths = (spr_widths)(SPR_32_32 + random_below(3));
    const spr_matrix *c = matmul(matrix_of(a, _i % 3 ? SPR_CSR : SPR_CSC, widths, type),
                                 matrix_of(b, _i % 4 ? SPR_CSR : SPR_COO, widths, type), NULL);
    ck_assert(spr_matrix_context(c) == here && spr_matrix_get_view(c).type == type);
    assert_same(model_of(c), product_of_models(a, b, type));

    a = with_new_values(a, type);
    b = with_new_values(b, type);
    const spr_matrix *again =
        matmul(matrix_of(a, SPR_CSR, widths, type), matrix_of(b, SPR_CSR, widths, type), c);
    ck_assert_ptr_eq(spr_matrix_get_view(again).col_indices, spr_matrix_get_view(c).col_indices);
    assert_same(model_of(again), product_of_models(a, b, type));
}

TEST(a_sparse_product_takes_the_type_that_holds_both, EVERYWHERE, 36) {
    const spr_type of_a = MATRIX_TYPES[_i / 6], of_b = MATRIX_TYPES[_i % 6];
    const spr_matrix *c =
        matmul(matrix_of(MODEL(1, 2, {0, 0, 1}, {0, 1, 1}), SPR_CSR, SPR_32_32, of_a),
               matrix_of(MODEL(2, 1, {0, 0, 1}, {1, 0, 1}), SPR_CSR, SPR_32_32, of_b), NULL);
    const spr_type type = spr_matrix_get_view(c).type;
    const bool has_doubles = of_a == SPR_I64 || of_b == SPR_I64 || of_a == SPR_F64 ||
                             of_b == SPR_F64 || of_a == SPR_COMPLEX_F64 || of_b == SPR_COMPLEX_F64;
    ck_assert((type == SPR_PATTERN) == (of_a == SPR_PATTERN && of_b == SPR_PATTERN));
    ck_assert(spri_is_complex(type) == (spri_is_complex(of_a) || spri_is_complex(of_b)));
    ck_assert(has_doubles == (type == SPR_F64 || type == SPR_COMPLEX_F64));
    assert_same(model_of(c), MODEL(1, 1, {0, 0, type == SPR_PATTERN ? 1 : 2}));
}

/* Every row of B has column 0 and some of its own, so that one sum of each row of C is long. With
 * many of its own, a GPU sorts the terms. */
static model wide_and_sharing(int64_t rows, int64_t own) {
    model b = empty_model(rows, 1 + rows * own, rows * (1 + own));
    for (int64_t k = 0; k < b.cols + rows - 1; k++)
        add_entry(&b, k / (1 + own), k % (1 + own) ? k - k / (1 + own) : 0, 1);
    return b;
}

TEST(a_sparse_product_repeats_its_bits, EVERYWHERE, 4) {
    const int64_t n = _i ? 3000 : 100, own = (int64_t[]){1, 0, 1, 9}[_i];
    model a = empty_model(3, n, 3 * n);
    double sum = 0;
    for (int64_t k = 0; k < 3 * n; k++) {
        add_entry(&a, k / n, k % n, exp((double)(k % 40)) * sin((double)k));
        sum += k < n ? creal(a.entries[k].value) : 0;
    }
    const spr_matrix *left = matrix_of(a, SPR_CSR, SPR_32_32, SPR_F64),
                     *right = matrix_of(wide_and_sharing(n, own), SPR_CSR, SPR_32_32, SPR_F64),
                     *c = matmul(left, right, NULL);
    ck_assert_double_eq_tol(creal(model_of(c).entries[0].value), sum, 1e-13 * exp(40));
    for (int again = 0; again < 4; again++)
        assert_same(model_of(matmul(left, right, again % 2 ? c : NULL)), model_of(c));
}

TEST(a_refill_finds_what_a_hub_lacks, EVERYWHERE, 4) {
    enum { N = 2000 };
    const spr_type type = _i % 2 ? SPR_F32 : SPR_PATTERN;
    model a = empty_model(2, N, N);
    for (int k = 0; k < N; k++)
        add_entry(&a, 1, k, 1);
    const model b = wide_and_sharing(N, _i / 2 ? 9 : 1);
    model like = product_of_models(a, b, type);
    like.count--;
    spr_matrix *c;
    FAILS(SPR_ERROR_MISMATCH, "row 1",
          spr_matmul_refill(matrix_of(a, SPR_CSR, SPR_32_32, type),
                            matrix_of(b, SPR_CSR, SPR_32_32, type), csr_of(like), NULL, &c,
                            &error));
}

/* The entry that is missing lies in a short row, or at an edge of a long one's pieces. */
TEST(a_refill_names_the_row_that_lacks_an_entry, EVERYWHERE, 10) {
    seed_random(_i);
    const spr_type type = _i % 2 ? SPR_F32 : SPR_PATTERN;
    const model b = LENGTHS(3, 1, 5, 1500, 1);
    const spr_matrix *identity =
        matrix_of(MODEL(3, 3, {0, 0, 1}, {1, 1, 1}, {2, 2, 1}), SPR_CSR, SPR_32_32, type);
    const int64_t missing = (int64_t[]){2, 5, 517, 1504, 1505}[_i / 2];
    model like = empty_model(b.rows, b.cols, b.count);
    for (int64_t k = 0; k < b.count; k++)
        if (k != missing)
            add_entry(&like, b.entries[k].row, b.entries[k].col, 1);
    const spr_matrix *right = matrix_of(b, SPR_CSR, SPR_32_32, type);
    spr_matrix *c;
    FAILS(SPR_ERROR_MISMATCH, ((const char *[]){"row 0", "row 1", "row 2"}[b.entries[missing].row]),
          spr_matmul_refill(identity, right, csr_of(like), NULL, &c, &error));
    FAILS(SPR_ERROR_MISMATCH, "the product is 3 x",
          spr_matmul_refill(identity, right, identity, NULL, &c, &error));
    FAILS(SPR_ERROR_MISMATCH, "but B has 3 rows", spr_matmul(right, right, NULL, &c, &error));
}

/* A column times a row has many entries, and with a row between them many more terms. */
TEST(a_sparse_product_needs_room_for_its_result_alone, EVERYWHERE, 1) {
    enum { N = 300, LIMIT = 6 << 20 };
    const spr_type type = SPR_F64;
    here = context_like_here(LIMIT, (spr_allocator){0});
    model column = empty_model(5000, 1, 5000), square = empty_model(N, N, (int64_t)N * N);
    for (int64_t i = 0; i < column.rows; i++)
        add_entry(&column, i, 0, 1);
    spr_matrix *c;
    FAILS(spr_context_host(here) == here ? SPR_ERROR_MEMORY : SPR_ERROR_DEVICE_MEMORY,
          "25000000 entries, and needs 286.1 MiB, which is over the memory limit",
          spr_matmul(matrix_of(column, SPR_CSR, SPR_32_32, type),
                     matrix_of(transposed(column), SPR_CSR, SPR_32_32, type), NULL, &c, &error));
    ck_assert_uint_lt(spr_context_peak_bytes(here), LIMIT / 4);
    for (int64_t k = 0; k < (int64_t)N * N; k++)
        add_entry(&square, k / N, k % N, 1);
    const spr_matrix *full = matrix_of(square, SPR_CSR, SPR_32_32, type);
    ck_assert(model_of(matmul(full, full, NULL)).entries[N].value == N);
}

static bool stop(const char *stage, double fraction, void *user) {
    (void)stage, (void)fraction, (void)user;
    return false;
}

TEST(a_sparse_product_can_be_stopped, EVERYWHERE, 1) {
    spr_policy policy = SPR_POLICY_INIT;
    policy.progress = stop;
    const spr_matrix *a = generated("star5", 9, false);
    spr_matrix *c;
    FAILS(SPR_ERROR_CANCELLED, "cancelled", spr_matmul(a, a, &policy, &c, &error));
}
