/* Which format a matrix gets. */
#include "multiply/formats.h"

#define ONE(rows_, length, ...)                                                                    \
    {                                                                                              \
        .columns = 1, .rows = (rows_), .cols = (rows_), .nnz = (int64_t)(rows_) * (length),        \
        __VA_ARGS__                                                                                \
    }
#define MANY(rows_, length, ...)                                                                   \
    {                                                                                              \
        .columns = 64, .rows = (rows_), .cols = (rows_), .nnz = (int64_t)(rows_) * (length),       \
        __VA_ARGS__                                                                                \
    }
#define EVERY(format)                                                                              \
    { format, format, format, format }

static const struct {
    spri_request request; /* in f64, and for many calls unless it says */
    const char *formats[COUNT(CARDS)];
} CHOICES[] = {
    {ONE(2000000, 27, .sliced_code_bytes = 0.2), EVERY("slices")},
    {ONE(2000000, 14, .sliced_code_bytes = 2), EVERY("patches")},
    {ONE(1000, 5, .sliced_code_bytes = 0.2), EVERY("patches")},
    /* A small card is filled sooner, and its cache holds a shorter x. */
    {ONE(100000, 5, .sliced_code_bytes = 0.2), {"slices", "patches", "slices", "patches"}},
    {ONE(450000, 43, .sliced_code_bytes = 0.3, .share_of_runs = 1),
     {"slices", "patches", "patches", "patches"}},
    {ONE(700000, 5, .sliced_code_bytes = 0.3, .is_reordered = true),
     {"slices", "patches", "patches", "patches"}},
    {ONE(700000, 5, .sliced_code_bytes = 0.3, .is_reordered = true, .order = SPR_PERMUTED_ORDER),
     EVERY("slices")},
    {ONE(2000000, 14, .sliced_code_bytes = 2, .calls = 9), EVERY("shares")},
    {ONE(2000000, 14, .sliced_code_bytes = 2, .calls = 10), EVERY("patches")},
    {ONE(2000000, 27, .types.storage = SPR_F32, .has_many_values = true), EVERY("patches")},
    {ONE(2000000, 27, .types.storage = SPR_F32), EVERY("slices")},
    {ONE(2000000, 14, .may_pair = true, .unpaired_share = 0.2), EVERY("pairs")},
    {ONE(2000000, 14, .may_pair = true, .unpaired_share = 0.45, .sliced_code_bytes = 2),
     EVERY("patches")},
    {ONE(2000000, 14, .may_pair = true, .repeats_values = true, .sliced_code_bytes = 2),
     EVERY("patches")},
    {ONE(2000000, 14, .may_pair = true, .unpaired_share = 0.2, .sliced_code_bytes = 2, .calls = 20),
     EVERY("patches")},
    {ONE(150000, 150, .may_pair = true, .sliced_code_bytes = 2),
     {"pairs", "patches", "pairs", "patches"}},
    {ONE(4000000, 3, .may_pair = true, .sliced_code_bytes = 2), EVERY("patches")},
    {ONE(250000, 11, .may_pair = true, .sliced_code_bytes = 2),
     {"pairs", "patches", "patches", "patches"}},
    {ONE(4000000, 600, .sliced_code_bytes = 4), EVERY("slices")}, /* past 2^31 entries */
    {MANY(2000000, 14, .calls = 0), EVERY("shares")},
    {ONE(1000, 5, .has_wide_indices = true), EVERY("cuSPARSE")},
    {ONE(SPRI_CUSPARSE_ROWS, 3, .has_wide_indices = true), EVERY("warp")},
    {MANY(1000, 5, .kernel = SPR_KERNEL_CUSPARSE), EVERY("cuSPARSE")},
    {ONE(1000, 5, .kernel = SPR_KERNEL_WARP), EVERY("warp")}};

TEST(each_card_gets_its_format, ON_CPU, COUNT(CHOICES)) {
    spri_request request = CHOICES[_i].request;
    request.calls = request.calls ? request.calls : INT64_MAX;
    request.types =
        *spri_find_arithmetic(request.types.storage ? request.types.storage : SPR_F64, SPR_F64);
    for (int card = 0; card < COUNT(CARDS); card++)
        ck_assert_str_eq(spri_choose_format(SPR_CUDA, &request, &CARDS[card])->name,
                         CHOICES[_i].formats[card]);
    request.share_outside_runs = 1;
    const spri_format *on_host = spri_choose_format(SPR_CPU, &request, &(spri_card){0});
    const bool suits_strands =
        request.columns <= 4 && request.calls >= 30 && !request.has_wide_indices;
    ck_assert_ptr_eq(on_host, request.kernel == SPR_KERNEL_TUNED
                                  ? spri_find_format(suits_strands ? "strands" : "host CSR")
                                  : NULL);
}

/* Each goes to the format that suits it, and some make x or y take a pass of its own. The CPU's
 * product is the reference. */
TEST(large_matrices_take_their_own_formats, ON_GPU, 16) {
    static const struct {
        const char *family;
        int64_t extent;
        const char *method;
        spr_generated_values values;
        const char *encoding;
    } CASES[] = {{"rmat", 18, "degree", SPR_VALUES_RANDOM, "patches"},
                 {"box27", 64, "none", SPR_VALUES_LAPLACIAN, "sliced, 8-bit values"},
                 {"star5", 1500, "rcm", SPR_VALUES_RANDOM, "diagonals"},
                 {"star5", 700, "rcm", SPR_VALUES_LAPLACIAN, "sliced, 8-bit values"},
                 {"star5", 1600, "cluster", SPR_VALUES_LAPLACIAN, "patches"},
                 {"rgg2d", 600000, "rcm", SPR_VALUES_LAPLACIAN, "8-bit windows"},
                 {"rgg2d", 600000, "none", SPR_VALUES_RANDOM, "patches"},
                 {"fem3", 80000, "cluster", SPR_VALUES_RANDOM, "patches, runs of 3"}};
    spr_generate_options how = SPR_GENERATE_OPTIONS_INIT;
    how.scramble = CASES[_i / 2].family[0] == 's';
    how.values = CASES[_i / 2].values;
    how.type = _i % 2 ? SPR_F32 : SPR_F64;
    spr_matrix *on_host;
    OK(spr_generate(NULL, CASES[_i / 2].family, CASES[_i / 2].extent, &how, &on_host, &error));
    const spr_matrix *a = converted(keep_matrix(on_host), SPR_CSR, here);
    spr_plan *plan;
    OK(spr_plan_create(a, reordered(a, CASES[_i / 2].method, NULL), NULL, NULL, &plan, &error));
    assert_encoding(keep_plan(plan), CASES[_i / 2].encoding);

    const int64_t n = spr_matrix_get_view(a).rows;
    const spr_array *x = array_of(how.type, SPR_COLUMN_MAJOR, n, 1, random_values(n, how.type));
    spr_array *y;
    OK(spr_multiply(on_host, x, NULL, &y, &error));
    const double complex *expected = values_of(keep_array(y));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
    const double complex *first = values_of(y);
    int64_t wrong = 0;
    for (int64_t i = 0; i < n; i++)
        wrong +=
            !(cabs(first[i] - expected[i]) <= (_i % 2 ? 1e-2 : 1e-10) * (1 + cabs(expected[i])));
    ck_assert_int_eq(wrong, 0);
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, -1, x, 2, y, &error)); /* sweeps backwards */
    assert_values(y, first);
}
