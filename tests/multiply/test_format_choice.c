/* Matrices large enough for the choice of a format, and of its shape, to matter. */
#include "multiply/formats.h"

/* Each goes to the format that suits it, and some make x or y take a pass of its own. The CPU's
 * product is the reference. */
START_TEST(large_matrices_take_their_own_formats) {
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
END_TEST

void add_format_choice_tests(void) {
    add_test(large_matrices_take_their_own_formats, ON_GPU, 16);
}
