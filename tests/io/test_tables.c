/* Edge lists and plain-text arrays. */
#include "support/model.h"

static const char *const WEIGHTED[] = {
    "0 2 1.5\n2 1 -2\n",
    "# SNAP\n% other\n0\t2\t1.5\n\n2 \t1 -2 # why",
    "\xef\xbb\xbfsource,target,weight\r\n0,2,1.5\r\n,,\r\n2,1,-2\r\n",
    "\"My graph, 2nd try\";;\n;;\n\"a\";\"b\";\"c\"\n\"0\";\"2\";\"1,5\"\n2;1;-2\n",
    "sep=,\n0,2,\"1,5\"\n2,1,-2,\n",
    "Weight,Label,Target,Source\n1.5,\"x, y\",2,0\n-2,z,1,2\n",
    ",u,v,w\n0,0,2,1.5\n1,2,1,-2\n",
    "0.000e+00 2.000e+00 1.500e+00\n2.0 1.0 -2.0\n",
    ";0;2;1.5\n;2;1;-2\n",
};

START_TEST(edge_lists_read_however_they_were_saved) {
    assert_same(model_of(read_text(WEIGHTED[_i], "a.csv", NULL)),
                MODEL(3, 3, {0, 2, 1.5}, {2, 1, -2}));
}
END_TEST

START_TEST(utf16_is_decoded) {
    static const char TEXT[] = "\xff\xfe"
                               "0\0\t\0"
                               "1\0\r\0\n\0";
    spr_matrix *matrix;
    OK(spr_matrix_read(here, spr_from_memory(TEXT, sizeof TEXT - 1, "a.txt"), NULL, &matrix,
                       &error));
    assert_same(model_of(keep_matrix(matrix)), MODEL(2, 2, {0, 1, 1}));
}
END_TEST

static const char *const BAD_LISTS[][2] = {
    {"0 1\n1 x\n", "line 2: 'x' is not a vertex id"},
    {"1 x\n0 1\n", "line 1: '1 x' does not start with two integer ids"},
    {"0 1\n-1 2\n", "line 2: the id -1 is below the base"},
    {"0 1 2\n1 2\n", "line 2: field 3, the weight, is missing"},
    {"0 1 2 1700000000\n", "line 1: more fields than"},
    {"0\t1\t1,234\n", "--decimal comma"},
    {"0;1;1,5\n1;2;1.234\n", "line 2: '1.234' is not a number with a decimal comma"},
    {"ann bob\nbob eve\n", "vertex ids must be integers"},
    {"# nothing\n", "lists no edges"},
};

START_TEST(doubtful_edge_lists_are_refused) {
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, BAD_LISTS[_i][1],
          spr_matrix_read(here, text_source(BAD_LISTS[_i][0], "a.txt"), NULL, &matrix, &error));
}
END_TEST

START_TEST(edge_list_options_apply) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.index_base = 1;
    options.symmetrize = true;
    assert_same(model_of(read_text("1 2 5\n2 1 5\n3 1 7\n3 3 2\n", "a.txt", &options)),
                MODEL(3, 3, {0, 1, 5}, {0, 2, 7}, {1, 0, 5}, {2, 0, 7}, {2, 2, 2}));

    const char *sparse_ids = "0,1,9\n7,9000000000,1\n40,7,2\n";
    spr_matrix *matrix;
    FAILS(SPR_ERROR_RANGE, "--compact",
          spr_matrix_read(here, text_source(sparse_ids, "a.csv"), NULL, &matrix, &error));
    options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    options.compact = true;
    options.header = SPR_HEADER_PRESENT;
    options.source_field = 2;
    options.target_field = 1;
    OK(spr_metadata_create(&options.metadata, &error));
    assert_same(model_of(read_text(sparse_ids, "a.csv", &options)),
                MODEL(3, 3, {0, 1, 1}, {2, 0, 1}));
    assert_values(spr_metadata_ids(options.metadata), (double complex[]){7, 40, 9e9});
    spr_metadata_free(options.metadata);
}
END_TEST

START_TEST(plain_vectors_are_read) {
    static const char *const FILES[] = {"1.5\n-2\n", "# x\nvalue\r\n1.5\r\n\r\n-2", "1,5;\n-2;\n",
                                        "1.5,-2\n", " (1.5+0j)\n (-2-0j)\n"};
    spr_array *array;
    OK(spr_array_read(here, text_source(FILES[_i], "x"), NULL, &array, &error));
    ck_assert_int_eq(spr_array_get_view(array).rows * spr_array_get_view(array).cols, 2);
    assert_values(keep_array(array), (double complex[]){1.5, -2});
}
END_TEST

START_TEST(doubtful_vectors_are_refused) {
    spr_array *array;
    FAILS(SPR_ERROR_PARSE, "one number or two",
          spr_array_read(here, text_source("1,5\n2,25\n", "x"), NULL, &array, &error));
    FAILS(SPR_ERROR_PARSE, "line 2: 1 numbers, where",
          spr_array_read(here, text_source("1 2\n3\n", "x"), NULL, &array, &error));
    FAILS(SPR_ERROR_PARSE, "line 1: '1x'",
          spr_array_read(here, text_source("1x\n3\n", "x"), NULL, &array, &error));
}
END_TEST

void add_table_tests(void) {
    add_test(edge_lists_read_however_they_were_saved, ON_CPU, COUNT(WEIGHTED));
    add_test(utf16_is_decoded, ON_CPU, 1);
    add_test(doubtful_edge_lists_are_refused, ON_CPU, COUNT(BAD_LISTS));
    add_test(edge_list_options_apply, ON_CPU, 1);
    add_test(plain_vectors_are_read, ON_CPU, 5);
    add_test(doubtful_vectors_are_refused, ON_CPU, 1);
}
