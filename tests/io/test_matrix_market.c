#include "support/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define H "%%MatrixMarket matrix coordinate "

TEST(untidy_files_read_as_the_clean_one, EVERYWHERE, 5) {
    static const char *const FILES[] = {
        H "real general\n2 3 2\n1 3 1.5\n2 1 -2\n",
        "\xef\xbb\xbf" H "real general\r\n% note\r\n\r\n2 3 2\r\n1 3 1.5\r\n2 1 -2",
        "\n  %matrixmarket MATRIX Coordinate Real GENERAL\n\n%\n 2\t3\t2 \n\n% between\n\t1 3 +1.5 "
        "% why\n2 1 -2.\n\n%",
        H "double general\r2 3 2\r2 1 -.2D+01\r1 3 15e-1\r",
        "% made by hand\n" H "real general\n2 3 3\n1 3 1\n2 1 -2\n1 3 .5\n",
    };
    assert_same(model_of(read_text(FILES[_i], "any.name", NULL)),
                MODEL(2, 3, {0, 2, 1.5}, {1, 0, -2}));
}

TEST(numbers_are_rounded_correctly, ON_CPU, 1) {
    const model a = model_of(
        read_text(H "real general\n1 8 8\n1 1 0.30000000000000004\n1 2 4.9406564584124654e-324\n"
                    "1 3 -inf\n1 4 1e-999\n1 5 1.5D+02\n1 6 9007199254740993.0000001\n1 7 nan\n1 8 "
                    "2.2250738585072011e-308",
                  "a", NULL));
    const double expected[] = {0.1 + 0.2, 0x1p-1074, -INFINITY, 0, 150, 9007199254740994.0};
    for (int k = 0; k < COUNT(expected); k++)
        ck_assert(creal(a.entries[k].value) == expected[k]);
    ck_assert(isnan(creal(a.entries[6].value)) &&
              creal(a.entries[7].value) == 0x0.fffffffffffffp-1022);
    /* Rounding this to a double first would give the float next door. */
    spr_read_options single = SPR_READ_OPTIONS_INIT;
    single.type = SPR_F32;
    assert_same(model_of(read_text(H "real general\n1 1 1\n1 1 7.038531e-26", "a", &single)),
                MODEL(1, 1, {0, 0, 7.038531e-26F}));
}

/* Random digits, points and exponents, and exact ties, against the C library. */
TEST(random_numbers_match_strtod, ON_CPU, 2) {
    enum { LINES = 100000 };
    seed_random(_i);
    char *text = temporary(LINES + 2, 64);
    char *at = text + sprintf(text, "%sreal general\n1 %d %d\n", H, LINES, LINES);
    model expected = empty_model(1, LINES, LINES);
    for (int k = 0; k < LINES; k++) {
        const char *number = at += sprintf(at, "1 %d ", k + 1);
        if (k % 5 == 0) {
            const int64_t bits = _i ? 23 : 52;
            at += sprintf(at, "%" PRId64 ".5%s", (INT64_C(1) << bits) + random_below(1 << 22),
                          k % 2 ? "" : "01");
        } else {
            const int64_t digits = 1 + random_below(22);
            const int64_t point = random_below(digits + 2);
            at += sprintf(at, "%s", k % 2 ? "-" : "");
            for (int64_t i = 0; i < digits; i++)
                at += sprintf(at, "%s%d", i == point ? "." : "", (int)random_below(10));
            if (k % 3 == 0)
                at += sprintf(at, "e%+d", (int)random_below(45) - 30);
        }
        add_entry(&expected, 0, k, _i ? strtof(number, NULL) : strtod(number, NULL));
        *at++ = '\n';
    }
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = _i ? SPR_F32 : SPR_F64;
    assert_same(model_of(read_text(text, "a", &options)), expected);
}

static const char *const BAD_FILES[][2] = {
    {H "real general\n1 1 1\n1 1 1,5\n", "bad.mtx: line 3: '1,5' is not a number"},
    {H "integer general\n1 1 1\n1 1 1.5\n", "line 3: '1.5' is not a 64-bit integer"},
    {H "integer general\n1 1 1\n1 1 9223372036854775808\n", "is not a 64-bit integer"},
    {H "real general\n1 1 1\n1 1 1e999\n", "'1e999' is not a number that fits f64"},
    {H "real general\n1 1 1\n1 1 1 7\n", "line 3: one field too many: '7'"},
    {H "complex general\n1 1 1\n1 1 1\n",
     "line 3: the line ends where an imaginary part should be"},
    {H "real general\n2 2 2\n1 1 1\n", "2 entries promised, 1 found"},
    {H "real general\n2 2 1\n1 1 1\n%\n2 2 1\n", "line 5: 1 entries promised"},
    {H "real general\n2 2 1\n3 1 1\n", "line 3: 3 is a row index outside 1 to 2"},
    {H "real general\n2 2 1\n1 0 1\n", "line 3: 0 is a column index outside 1 to 2"},
    {H "real symmetric\n2 2 2\n2 1 3\n1 2 3\n", "both (2,1) and (1,2); `symmetry = SPR_GENERAL`"},
    {H "real symmetric\n2 3 0\n", "line 2: a symmetric matrix cannot be 2 x 3"},
    {H "real skew-symmetric\n2 2 1\n1 1 4\n", "line 3: a skew-symmetric matrix has only zeros"},
    {H "real general\n9 9 1000000000000000\n1 1 1\n", "1000000000000000 entries promised, 1 found"},
    {H "real general\n-2 2 0\n", "line 2: -2 cannot be the number of rows"},
    {H "quaternion general\n", "line 1: 'quaternion' is not real"},
    {H "real general\n% only\n", "ends before its line of sizes"},
    {"2 2 1\n1 1 1\n", "no %%MatrixMarket banner; `symmetry"},
    {"", "the file is empty"},
    {"\n<!DOCTYPE html>\n<title>404</title>", "HTML"},
};

TEST(faults_are_named_with_their_line, ON_CPU, COUNT(BAD_FILES)) {
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, BAD_FILES[_i][1],
          spr_matrix_read(here, text_source(BAD_FILES[_i][0], "bad.mtx"), NULL, &matrix, &error));
    ck_assert_ptr_null(matrix);
}

TEST(a_header_alone_buys_no_memory, ON_CPU, 1) {
    const char *text = H "real general\n2000000000 2 1\n1 1 1\n";
    spr_matrix *matrix;
    spr_context_reset_peak(here);
    FAILS(SPR_ERROR_RANGE, "`max_dimension",
          spr_matrix_read(here, text_source(text, "a"), NULL, &matrix, &error));
    char *endless = memset(temporary(4 << 20, 1), '7', 4 << 20);
    const char head[] = H "real general\n1 1 1\n";
    memcpy(endless, head, sizeof head - 1);
    FAILS(SPR_ERROR_PARSE, "line 3: no end within",
          spr_matrix_read(here, text_source(endless, "a"), NULL, &matrix, &error));
    ck_assert_uint_lt(spr_context_peak_bytes(here), 8 << 20);
}

TEST(symmetries_are_completed, ON_CPU, 1) {
    const model full = MODEL(2, 2, {0, 0, 5}, {0, 1, 3}, {1, 0, 3});
    assert_same(model_of(read_text(H "real symmetric\n2 2 2\n1 1 5\n2 1 3\n", "a", NULL)), full);
    assert_same(model_of(read_text(H "integer symmetric\n2 2 2\n1 1 5\n1 2 3\n", "a", NULL)), full);
    assert_same(model_of(read_text(H "complex hermitian\n2 2 1\n2 1 3 4\n", "a", NULL)),
                MODEL(2, 2, {0, 1, 3 - 4 * I}, {1, 0, 3 + 4 * I}));
    assert_same(model_of(read_text(
                    "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", "a", NULL)),
                MODEL(3, 3, {0, 1, -1}, {0, 2, -2}, {1, 0, 1}, {1, 2, -3}, {2, 0, 2}, {2, 1, 3}));
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.symmetry = SPR_GENERAL;
    assert_same(
        model_of(read_text(H "real symmetric\n2 2 3\n1 1 5\n2 1 3\n1 2 3\n", "a", &options)), full);
    options.symmetry = SPR_SYMMETRIC;
    assert_same(model_of(read_text("2 2 2\n1 1 5\n2 1 3\n", "a.mtx", &options)), full);
}

TEST(arrays_and_vectors_keep_their_shape, EVERYWHERE, 4) {
    static const char *const FILES[] = {
        "%%MatrixMarket vector array real general\n3\n4\n0\n6\n",
        "%%MatrixMarket vector coordinate integer\n3 2\n3 6\n1 4\n",
        H "real general\n1 3 2\n1 1 4\n1 3 6\n",
        "%%MatrixMarket matrix array real general\n3 2\n4\n0\n6\n7\n8\n9\n"};
    spr_array *array;
    OK(spr_array_read(here, text_source(FILES[_i], "x"), NULL, &array, &error));
    ck_assert_int_eq(spr_array_get_view(array).rows, _i == 2 ? 1 : 3);
    assert_values(keep_array(array), (double complex[]){4, 0, 6, 7, 8, 9});
}

static const char *written(const spr_matrix *matrix, spr_symmetry symmetry, const char *comments) {
    enum { ROOM = 400 };
    char *text = temporary(ROOM, 1);
    FILE *stream = fmemopen(text, ROOM, "w");
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    options.symmetry = symmetry;
    options.comments = comments;
    const spr_status status =
        spr_matrix_write(matrix, spr_to_stream(stream, "a.mtx"), &options, &error);
    fclose(stream);
    return status == SPR_OK ? text : error.message;
}

TEST(writing_is_lossless, EVERYWHERE, 1) {
    const char *real = H "real general\n% one\n%\n%two\n1 2 2\n1 1 0.30000000000000004\n1 2 -0\n";
    const char *integer = H "integer skew-symmetric\n2 2 1\n2 1 9007199254740993\n";
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    OK(spr_metadata_create(&options.metadata, &error));
    const spr_matrix *a = read_text(real, "a", &options);
    ck_assert_str_eq(written(a, SPR_GENERAL, spr_metadata_comments(options.metadata)), real);
    spr_metadata_free(options.metadata);
    ck_assert_str_eq(written(read_text(integer, "a", NULL), SPR_SYMMETRY_AUTO, NULL), integer);
    const spr_matrix *nearly_skew =
        csr_of(MODEL(2, 2, {0, 0, 1}, {0, 1, -2}, {1, 0, 2}, {1, 1, 1}));
    ck_assert_ptr_nonnull(strstr(written(nearly_skew, SPR_SYMMETRY_AUTO, NULL), "real general"));
    ck_assert_ptr_nonnull(
        strstr(written(nearly_skew, SPR_SYMMETRIC, NULL), "not symmetric: (1,2)"));
}

/* The file spans many pieces, which threads parse out of turn. */
TEST(the_first_fault_of_a_long_file_is_reported, ON_CPU, 2) {
    enum { LINES = 300000, BAD = 234567 };
    char *text = temporary(LINES + 10, 16);
    char *at = text + sprintf(text, "%sreal general\n9 9 %d\n", H, _i ? BAD - 3 : LINES);
    for (int line = 3; line < LINES + 3; line++)
        at += sprintf(at, "1 2 %s\n", line >= BAD && !_i ? "x" : "1.25");
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE,
          "line 234567: ", spr_matrix_read(here, text_source(text, "a"), NULL, &matrix, &error));
}
