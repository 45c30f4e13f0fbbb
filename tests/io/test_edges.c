/* What edge lists declare, what they leave in doubt, and vertices with names. */
#include "support/model.h"

#include <errno.h>
#include <stdio.h>

static spr_read_options options;

static void begin(void) {
    options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    OK(spr_metadata_create(&options.metadata, &error));
}

static model read_list(const char *text, const char *name) {
    return model_of(read_text(text, name, &options));
}

static const char *notes(void) {
    return spr_metadata_notes(options.metadata);
}

TEST(declarations_are_honoured, ON_CPU, 1) {
    begin();
    assert_same(
        read_list("% bip posweighted\n% 2 2 4\n1 3 5 1700000000\n2 1 7 1700000001\n", "out.x"),
        MODEL(2, 4, {0, 2, 5}, {1, 0, 7}));
    assert_same(read_list("% bip unweighted\n1 3\n", "out.x"), MODEL(1, 3, {0, 2, 1}));
    assert_same(read_list("% sym unweighted\n% 2 3 3\n1 2\n3 2\n", "out.x"),
                MODEL(3, 3, {0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}));
    ck_assert_int_eq(spr_metadata_symmetry(options.metadata), SPR_SYMMETRIC);
    assert_same(read_list("# name: S\n# type: sparse matrix\n# nnz: 2\n# rows: 2\n# columns: 5\n"
                          "2 1 3\n1 4 6\n\n\n",
                          "S.mat"),
                MODEL(2, 5, {0, 3, 6}, {1, 0, 3}));
    assert_same(read_list("c roads\np sp 4 2\na 1 2 9\nc more\na 4 1 3\n", "x"),
                MODEL(4, 4, {0, 1, 9}, {3, 0, 3}));
    assert_same(read_list("p edge 3 2\ne 1 2\ne 2 1\n", "x.col"),
                MODEL(3, 3, {0, 1, 1}, {1, 0, 1}));
    assert_same(read_list("edge_id,from_node,to_node\n7,0,1\n8,1,2\n", "a.csv"),
                MODEL(3, 3, {0, 1, 1}, {1, 2, 1}));
    ck_assert_str_eq(notes(), "");
    spr_metadata_free(options.metadata);
}

/* The first release handed a file's comments down to the lists that it wrote. */
TEST(inherited_comments_declare_nothing, ON_CPU, 1) {
    begin();
    assert_same(read_list("# sym unweighted\n# 1 2 2\n0 2\n", "a.txt"), MODEL(3, 3, {0, 2, 1}));
    assert_same(
        read_list("# type: sparse matrix\n# nnz: 2\n# rows: 2\n# columns: 2\n1 2 3\n2 1 4\n",
                  "a.txt"),
        MODEL(3, 3, {1, 2, 3}, {2, 1, 4}));
    spr_metadata_free(options.metadata);
}

static const struct {
    const char *text;
    int64_t rows, entries;
    const char *note;
} DOUBTFUL[] = {
    {"1,1,2\n2,3,0.5\n3,6,0\n", 7, 3, "`shape = {3,6}`"},
    {"source,target,flow\n0,1,3\n", 2, 1, "'flow', was read as the weight"},
    {"1 2\n2 3\n", 4, 2, "`index_base = 1`"},
    {"0 1\n1 2\n0 1\n", 3, 2, "`count_repeats`"},
    {"ann,bob\n0,1\n", 2, 1, "was skipped as a header"},
    {"% asym unweighted\n% 5 2 2\n1 2\n", 2, 1, "gives 5 edges, but 1 follow"},
};

TEST(an_ambiguity_gets_one_note, ON_CPU, COUNT(DOUBTFUL)) {
    begin();
    const model found = read_list(DOUBTFUL[_i].text, "a.txt");
    ck_assert_int_eq(found.rows, DOUBTFUL[_i].rows);
    ck_assert_int_eq(found.count, DOUBTFUL[_i].entries);
    ck_assert_msg(strstr(notes(), DOUBTFUL[_i].note), "%s", notes());
    ck_assert(strstr(spr_metadata_note(options.metadata, 0)->message, DOUBTFUL[_i].note));
    ck_assert_msg(!spr_metadata_note(options.metadata, 1), "%s", notes());
    spr_metadata_free(options.metadata);
}

static const char *const CLEAN[] = {
    "0 1\n1 2\n",
    "0 1 1.5\n1 2 2.5\n2 0 3.5\n",
    "source,target,weight\n0,1,2\n0,1,3\n",
    "u,v\n0,1\n",
    "node1\tnode2\tscore\n0\t1\t0.5\n",
    "# Directed graph\n# FromNodeId\tToNodeId\n0\t1\n",
    "# Undirected graph\n0 1\n1 0\n",
    "# shape: 5 5\n1 2\n",
    "My graph, second try\nfrom to\n0 1\n",
};

TEST(a_clean_list_gets_none, ON_CPU, COUNT(CLEAN)) {
    begin();
    read_list(CLEAN[_i], "a.txt");
    ck_assert_str_eq(notes(), "");
    spr_metadata_free(options.metadata);
}

static const char *const WITH_LOST_LINES[][2] = {
    {"source,target\nab,cd\n0,1\n", "line 2: 'ab,cd'"},
    {"ab cd\ncd ef\n0 1\n", "line 1: 'ab cd'"},
    {"ab,7\n0,1\n", "line 1: 'ab,7'"},
    {"ab,cd,0.5\n0,1,2\n", "line 1: 'ab,cd,0.5'"},
    {"0 1\n1 99999999999999999999\n", "line 2: '99999999999999999999'"},
};

TEST(no_line_of_data_is_dropped, ON_CPU, COUNT(WITH_LOST_LINES)) {
    spr_matrix *matrix;
    const spr_source source = text_source(WITH_LOST_LINES[_i][0], "a.txt");
    FAILS(SPR_ERROR_PARSE, WITH_LOST_LINES[_i][1],
          spr_matrix_read(here, source, NULL, &matrix, &error));
    FAILS(SPR_ERROR_PARSE, "`compact`", spr_matrix_read(here, source, NULL, &matrix, &error));
    begin();
    options.compact = true;
    ck_assert_int_eq(read_list(WITH_LOST_LINES[_i][0], "a.txt").count, _i == 1 ? 3 : 2);
    spr_metadata_free(options.metadata);
}

static void assert_names(const char *const *expected, int count) {
    spr_names *names;
    OK(spr_names_from_metadata(options.metadata, &names, &error));
    ck_assert_int_eq(spr_names_count(names), count);
    for (int i = 0; i < count; i++)
        ck_assert_str_eq(spr_names_get(names, i), expected[i]);
    ck_assert_ptr_null(spr_names_get(names, count));
    spr_names_free(names);
}

TEST(numbers_sort_before_names, ON_CPU, 1) {
    begin();
    options.compact = true;
    assert_same(read_list("from,to\nb,10\n9,\"a, \"\"x\"\"\"\n007,b\n", "a.csv"),
                MODEL(5, 5, {0, 3, 1}, {2, 4, 1}, {4, 1, 1}));
    assert_names((const char *[]){"9", "10", "007", "a, \"x\"", "b"}, 5);

    assert_same(read_list("7.0 5.0\n7 1e+1\n", "a.txt"), MODEL(3, 3, {1, 0, 1}, {1, 2, 1}));
    assert_names((const char *[]){"5", "7", "10"}, 3);

    read_list("from,to\n\"02134\",\"2134\"\n00601,2134\n", "a.csv");
    assert_names((const char *[]){"2134", "00601", "02134"}, 3);
    read_list("100000 1E5\n", "a.txt");
    assert_names((const char *[]){"100000", "1E5"}, 2);

    read_list("18446744073709551617 18446744073709551616\n3 18446744073709551616\n", "a.txt");
    assert_names((const char *[]){"3", "18446744073709551616", "18446744073709551617"}, 3);
    ck_assert_str_eq(notes(), "");

    read_list("a b\nb NA\n", "a.txt");
    ck_assert_ptr_nonnull(strstr(notes(), "'NA', in edge 2"));
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, "edge 2: '1.5' is not a vertex id",
          spr_matrix_read(here, text_source("0 1\n1.5 2\n", "a.txt"), &options, &matrix, &error));
    FAILS(SPR_ERROR_PARSE, "line 2: this may be a comment or an edge",
          spr_matrix_read(here, text_source("a,b\n#c,b\n", "a.csv"), &options, &matrix, &error));
    spr_metadata_free(options.metadata);
}

/* In the order of their bytes, as a read numbers them. */
static const char *const AWKWARD[] = {" pad",      "\"q\"",    "#tag",    "%p",  "'=x",
                                      "+1",        "=SUM(A1)", "a b",     "a,b", "a;b",
                                      "tab\there", "{x}",      "\xc3\xa9"};

TEST(names_survive_every_separator, ON_CPU, 3) {
    static const char *const FILES[] = {"a.txt", "a.csv", "a.tsv"};
    const int count = COUNT(AWKWARD);
    model ring = empty_model(count, count, count);
    for (int i = 0; i < count; i++)
        add_entry(&ring, i, (i + 1) % count, i + 1);
    spr_names *names;
    OK(spr_names_create(here, AWKWARD, count, &names, &error));
    spr_write_options written = SPR_WRITE_OPTIONS_INIT;
    written.row_names = names;
    OK(spr_matrix_write(csr_of(ring), spr_to_path(scratch_path(FILES[_i])), &written, &error));
    begin();
    options.compact = true;
    spr_matrix *matrix;
    OK(spr_matrix_read(here, spr_from_path(scratch_path(FILES[_i])), &options, &matrix, &error));
    assert_same(model_of(keep_matrix(matrix)), ring);
    assert_names(AWKWARD, count);

    OK(spr_names_write(names, spr_to_path(scratch_path(FILES[_i])), &error));
    spr_names_free(names);
    OK(spr_names_read(here, spr_from_path(scratch_path(FILES[_i])), &names, &error));
    const int64_t *new_of_old = random_permutation(count);
    spr_names *moved;
    OK(spr_names_permute(names, ordering_of(count, new_of_old, count, new_of_old), SPR_ROWS, &moved,
                         &error));
    for (int i = 0; i < count; i++)
        ck_assert_str_eq(spr_names_get(moved, new_of_old[i]), AWKWARD[i]);
    spr_names_free(moved);
    spr_names_free(names);
    spr_metadata_free(options.metadata);
}

TEST(names_do_not_depend_on_the_threads, ON_CPU, 2) {
    const int64_t count = large(200000);
    char *text = temporary(count, 32);
    char *end = text;
    for (int64_t i = 0; i < count; i++)
        end +=
            sprintf(end, "v%07d v%07d\n", (int)(i * 7919 % count), (int)((i * 7919 + 1) % count));
    options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    options.compact = true;
    spr_matrix *matrix;
    OK(spr_matrix_read(cpu_with_threads(1 + 3 * _i), text_source(text, "a.txt"), &options, &matrix,
                       &error));
    const model found = model_of(keep_matrix(matrix));
    int64_t wrong = 0;
    for (int64_t i = 0; i < found.count; i++)
        wrong += found.entries[i].row != i || found.entries[i].col != (i + 1) % count;
    ck_assert_int_eq(found.count, count);
    ck_assert_int_eq(wrong, 0);
}

TEST(advice_comes_as_data, ON_CPU, 1) {
    static const char TEXT[] = "3 3 2\n2 1 5\n1 3 7\n";
    spr_matrix *a;
    const spr_source source = spr_from_memory(TEXT, strlen(TEXT), "`type`.txt");
    ck_assert_int_eq(spr_matrix_read(NULL, source, NULL, &a, &error), SPR_ERROR_PARSE);
    static const char *const EXPECTED[][3] = {{"header", "yes", "`header = SPR_HEADER_PRESENT`"},
                                              {"shape", "3,3", "`shape = {3,3}`"},
                                              {"index_base", "1", "`index_base = 1`"},
                                              {"header", "no", "`header = SPR_HEADER_ABSENT`"}};
    ck_assert_int_eq(error.advice_count, COUNT(EXPECTED));
    for (int i = 0; i < error.advice_count; i++) {
        const spr_advice *advice = &error.advice[i];
        ck_assert_str_eq(advice->option, EXPECTED[i][0]);
        ck_assert_str_eq(advice->value, EXPECTED[i][1]);
        ck_assert_uint_eq(advice->end - advice->begin, strlen(EXPECTED[i][2]));
        ck_assert_mem_eq(error.message + advice->begin, EXPECTED[i][2], strlen(EXPECTED[i][2]));
    }
    ck_assert_int_eq(spr_matrix_read(NULL, spr_from_path(scratch_path("absent")), NULL, &a, &error),
                     SPR_ERROR_IO);
    ck_assert_int_eq(error.system_error, ENOENT);
    ck_assert_int_eq(error.advice_count, 0);
}
