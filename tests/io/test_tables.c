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
    "from to weight\n0 2 1.5 1700000000\n2 1 -2 1700000001\n",
    "\"from\" \"to\" \"w\"\n\"1\" 0 2 1.5\n\"2\" 2 1 -2\n",
    "\"\",\"V1\",\"V2\",\"V3\"\r\n\"1\",0,2,1.5\r\n\"2\",2,1,-2\r\n",
    "0 2 {'weight': 1.5}\n2 1 {'colour': 'red', 'weight': -2, 'age': 3}\n",
};

TEST(edge_lists_read_however_they_were_saved, ON_CPU, COUNT(WEIGHTED)) {
    assert_same(model_of(read_text(WEIGHTED[_i], "a.csv", NULL)),
                MODEL(3, 3, {0, 2, 1.5}, {2, 1, -2}));
}

TEST(lists_without_weights_are_patterns, ON_CPU, 3) {
    static const char *const FILES[] = {"0 2 {}\n2 1 {}\n", "\"V1\" \"V2\"\n\"1\" 0 2\n\"2\" 2 1\n",
                                        "source,target,weight\n0,2,\n2,1,\n"};
    const spr_matrix *matrix = read_text(FILES[_i], "a.txt", NULL);
    ck_assert_int_eq(spr_matrix_get_view(matrix).type, SPR_PATTERN);
    assert_same(model_of(matrix), MODEL(3, 3, {0, 2, 1}, {2, 1, 1}));
}

TEST(utf16_is_decoded, ON_CPU, 1) {
    static const char TEXT[] = "\xff\xfe"
                               "0\0\t\0"
                               "1\0\r\0\n\0";
    spr_matrix *matrix;
    OK(spr_matrix_read(here, spr_from_memory(TEXT, sizeof TEXT - 1, "a.txt"), NULL, &matrix,
                       &error));
    assert_same(model_of(keep_matrix(matrix)), MODEL(2, 2, {0, 1, 1}));
}

static const char *const BAD_LISTS[][2] = {
    {"0 1\n1 x\n", "line 2: 'x' is not a vertex id"},
    {"1 x\n0 1\n", "line 1: '1 x' does not start with two integer ids"},
    {"0 1\n-1 2\n", "line 2: the id -1 is below the base"},
    {"0 1 2\n1 2\n", "line 2: field 3, the weight, is missing"},
    {"0 1 2 1700000000\n", "line 1: more fields than"},
    {"0\t1\t1,234\n", "`decimal_mark = ','`"},
    {"0;1;1,5\n1;2;1.234\n", "line 2: '1.234' is not a number with a decimal comma"},
    {"ann bob\nbob eve\n", "vertex ids must be integers"},
    {"# nothing\n", "lists no edges"},
    {"0,1,2\n#N/A,1,2\n", "line 2: '#N/A' is not a vertex id"},
    {"NA 1\n0 1\n", "line 1: 'NA 1' does not start with two integer ids"},
    {"from to weight\n1 0 1 2.5\n", "line 2: more fields than"},
    {"0 1 {'capacity': 3}\n", "line 1: more fields than"},
    {"0 1 {'weight': 3}\n1 0 {}\n", "line 2: field 3, the weight, is missing"},
};

TEST(doubtful_edge_lists_are_refused, ON_CPU, COUNT(BAD_LISTS)) {
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, BAD_LISTS[_i][1],
          spr_matrix_read(here, text_source(BAD_LISTS[_i][0], "a.txt"), NULL, &matrix, &error));
}

TEST(edge_list_options_apply, ON_CPU, 1) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.index_base = 1;
    options.symmetrize = true;
    assert_same(model_of(read_text("1 2 5\n2 1 5\n3 1 7\n3 3 2\n", "a.txt", &options)),
                MODEL(3, 3, {0, 1, 5}, {0, 2, 7}, {1, 0, 5}, {2, 0, 7}, {2, 2, 2}));

    const char *sparse_ids = "0,1,9\n7,9000000000,1\n40,7,2\n";
    spr_matrix *matrix;
    FAILS(SPR_ERROR_RANGE, "`compact`",
          spr_matrix_read(here, text_source(sparse_ids, "a.csv"), NULL, &matrix, &error));
    options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    options.compact = true;
    options.header = SPR_HEADER_PRESENT;
    options.source_field = 2;
    options.target_field = 1;
    OK(spr_metadata_create(&options.metadata, &error));
    assert_same(model_of(read_text(sparse_ids, "a.csv", &options)),
                MODEL(3, 3, {0, 1, 1}, {2, 0, 1}));
    spr_names *ids;
    spr_array *written;
    OK(spr_names_from_metadata(options.metadata, &ids, &error));
    OK(spr_names_write(ids, spr_to_path(scratch_path("ids.npy")), &error));
    spr_names_free(ids);
    OK(spr_array_read(NULL, spr_from_path(scratch_path("ids.npy")), NULL, &written, &error));
    assert_values(keep_array(written), (double complex[]){7, 40, 9e9});
    ck_assert(!spr_metadata_is_dense(options.metadata));
    spr_read_options plain = SPR_READ_OPTIONS_INIT;
    plain.metadata = options.metadata;
    read_text("1\n2\n", "x.txt", &plain);
    ck_assert(spr_metadata_is_dense(options.metadata));
    spr_metadata_free(options.metadata);
}

TEST(a_chosen_weight_must_be_there, ON_CPU, 1) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.source_field = 1;
    options.target_field = 2;
    options.weight_field = 5;
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, "line 1: field 5, the weight, is missing",
          spr_matrix_read(here, text_source("0 1 2.5\n", "a.txt"), &options, &matrix, &error));
    options.weight_field = 2;
    FAILS(SPR_ERROR_ARGUMENT, "different fields",
          spr_matrix_read(here, text_source("0 1 2.5\n", "a.txt"), &options, &matrix, &error));
}

static const char *const VECTORS[] = {
    "1.5\n-2\n",
    "# x\nvalue\r\n1.5\r\n\r\n-2",
    "1,5;\n-2;\n",
    "1.5,-2\n",
    " (1.5+0j)\n (-2-0j)\n",
    ",0\n0,1.5\n1,-2\n",
    "\t0\n0\t1.5\n1\t-2\n",
    "\t1.5\n\t-2\n",
    "\ta\tb\n1.5\t-2\n",
    "\tvalue\n1.5\n-2\n",
    ",a,b\nJohn j.,1.5,-2\n",
    "\"\",\"x\"\r\n\"1\",1.5\r\n\"2\",-2\r\n",
    "\"\";\"x\"\n\"1\";1,5\n\"2\";-2\n",
    "\"x\"\n\"1\" 1.5\n\"2\" -2\n",
    "title\n\"1.5\",\"-2\"\n",
};

TEST(plain_vectors_are_read, ON_CPU, COUNT(VECTORS)) {
    spr_array *array;
    OK(spr_array_read(here, text_source(VECTORS[_i], "x"), NULL, &array, &error));
    ck_assert_int_eq(spr_array_get_view(array).rows * spr_array_get_view(array).cols, 2);
    assert_values(keep_array(array), (double complex[]){1.5, -2});
}

TEST(an_indented_zero_is_no_header, ON_CPU, 1) {
    spr_array *array;
    OK(spr_array_read(here, text_source("\t0\n\t1\n", "x"), NULL, &array, &error));
    ck_assert_int_eq(spr_array_get_view(array).rows, 2);
    assert_values(keep_array(array), (double complex[]){0, 1});
}

static const char *const BAD_VECTORS[][2] = {
    {"1,5\n2,25\n", "one number or two"},
    {"1 2\n3\n", "line 2: 1 numbers, where"},
    {"1x\n3\n", "line 1: '1x'"},
    {"NA\n3\n", "line 1: 'NA'"},
    {"\xe2\x88\x92"
     "1.5\n3\n",
     "line 1:"},
    {"[1.5, 3]\n", "line 1: '[1.5'"},
    {",1.5\n2.5,3\n", "line 1: field 1 is empty"},
    {"1\n#DIV/0!\n3\n", "line 2: '#DIV/0!'"},
    {"x\n1\n\"\"\n3\n", "line 3: the value is missing"},
    {"x\r\n\"\"\r\n3\r\n", "line 2: the value is missing"},
};

TEST(doubtful_vectors_are_refused, ON_CPU, COUNT(BAD_VECTORS)) {
    spr_array *array;
    FAILS(SPR_ERROR_PARSE, BAD_VECTORS[_i][1],
          spr_array_read(here, text_source(BAD_VECTORS[_i][0], "x"), NULL, &array, &error));
}
