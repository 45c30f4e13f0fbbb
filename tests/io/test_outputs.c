/* Staged outputs, and tables that are permuted as bytes. */
#include "support/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *content_of(const char *name) {
    char *text = temporary(256, 1);
    FILE *file = fopen(scratch_path(name), "rb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_lt(fread(text, 1, 256, file), 256);
    fclose(file);
    return text;
}

TEST(staged_files_replace_their_targets_together, ON_CPU, 2) {
    OK(spr_bytes_write("old", 3, spr_to_path(scratch_path("a")), &error));
    spr_staging *staging;
    spr_sink first, second;
    OK(spr_staging_create(&staging, &error));
    OK(spr_staging_add(staging, scratch_path("a"), &first, &error));
    FAILS(SPR_ERROR_IO, "nowhere/b: cannot write",
          spr_staging_add(staging, scratch_path("nowhere/b"), &second, &error));
    OK(spr_staging_add(staging, scratch_path("b"), &second, &error));
    OK(spr_bytes_write("one", 3, first, &error));
    OK(spr_bytes_write("two", 3, second, &error));
    ck_assert_str_eq(content_of("a"), "old");
    if (_i)
        OK(spr_staging_commit(staging, &error));
    spr_staging_free(staging);
    ck_assert_str_eq(content_of("a"), _i ? "one" : "old");
    ck_assert_int_eq(count_scratch_files(), 1 + _i);
}

TEST(two_paths_to_one_file_are_refused, ON_CPU, 1) {
    ck_assert_int_eq(symlink("later", scratch_path("link")), 0);
    spr_staging *staging;
    spr_sink sink;
    OK(spr_staging_create(&staging, &error));
    OK(spr_staging_add(staging, scratch_path("link"), &sink, &error));
    FAILS(SPR_ERROR_ARGUMENT, "two outputs",
          spr_staging_add(staging, scratch_path("./later"), &sink, &error));
    spr_staging_free(staging);
}

static const char *watched; /* a path, while a test watches the syncs */
static off_t synced_bytes, target_bytes;

/* Takes the place of the C library's, as the tests link the library statically. */
int fsync(int descriptor) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    struct stat synced, target;
    if (watched && fstat(descriptor, &synced) == 0 && stat(watched, &target) == 0) {
        synced_bytes = synced.st_size;
        target_bytes = target.st_size;
    }
    return 0;
}

TEST(a_file_is_synced_whole_before_it_replaces_another, ON_CPU, 1) {
    OK(spr_bytes_write("old", 3, spr_to_path(scratch_path("a")), &error));
    watched = scratch_path("a");
    OK(spr_bytes_write("newer", 5, spr_to_path(watched), &error));
    watched = NULL;
    ck_assert_int_eq(synced_bytes, 5);
    ck_assert_int_eq(target_bytes, 3);
}

TEST(a_write_is_checked_without_a_file, ON_CPU, 1) {
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    OK(spr_write_check(scratch_path("a.mtx"), &options, false, &error));
    FAILS(SPR_ERROR_ARGUMENT, "give `format`",
          spr_write_check("a.unknown", &options, false, &error));
    FAILS(SPR_ERROR_UNSUPPORTED, "only read", spr_write_check("a.gr", &options, false, &error));
    options.as_graph = true;
    FAILS(SPR_ERROR_ARGUMENT, "`as_graph` is for METIS",
          spr_write_check("a.mtx", &options, false, &error));
    ck_assert_int_eq(count_scratch_files(), 0);
}

static const struct {
    const char *before;
    const char *after; /* the rows reversed, and the columns too if there are two */
    int64_t cols;
} TABLES[] = {
    {"100000\n1234567890123456789\n1.50\n", "1.50\n1234567890123456789\n100000\n", 1},
    {"\xef\xbb\xbf# units\r\nid\r\n1\r\n\r\n2,5\r\n3",
     "\xef\xbb\xbf# units\r\nid\r\n3\r\n\r\n2,5\r\n1", 1},
    {",a,\"b\"\nx,1.0,\"2\"\ny,3,4\nz,5,6\n", ",\"b\",a\nz,6,5\ny,4,3\nx,\"2\",1.0\n", 2},
    {"  1   2 # first\n  3   4\n  5   6\n", "  6   5\n  4   3\n  2   1 # first\n", 2},
};

TEST(permuting_a_table_changes_only_the_order, ON_CPU, COUNT(TABLES)) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    OK(spr_metadata_create(&options.metadata, &error));
    const int64_t cols = TABLES[_i].cols;
    const spr_ordering *reverse =
        ordering_of(3, (int64_t[]){2, 1, 0}, cols, (int64_t[]){cols - 1, 0});
    const spr_sink sink = spr_to_path(scratch_path("b"));
    FAILS(SPR_ERROR_ARGUMENT, "`keep_bytes`",
          spr_metadata_write_permuted(options.metadata, reverse, sink, &error));
    options.keep_bytes = true;
    options.decimal_mark = _i == 1 ? ',' : 0;
    spr_array *array;
    OK(spr_array_read(here, text_source(TABLES[_i].before, "a"), &options, &array, &error));
    spr_array_free(array);
    OK(spr_metadata_write_permuted(options.metadata, reverse, sink, &error));
    ck_assert_str_eq(content_of("b"), TABLES[_i].after);
    spr_metadata_free(options.metadata);
}

TEST(petsc_files_hold_every_type, EVERYWHERE, 2 * COUNT(MATRIX_TYPES)) {
    const spr_type type = MATRIX_TYPES[_i / 2];
    const model a = canonical(random_model(30, 20, 100, type), type);
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    options.wide_indices = _i % 2;
    OK(spr_matrix_write(matrix_of(a, SPR_COO, SPR_32_32, type),
                        spr_to_path(scratch_path("a.petsc")), &options, &error));
    spr_matrix *matrix;
    OK(spr_matrix_read(here, spr_from_path(scratch_path("a.petsc")), NULL, &matrix, &error));
    assert_same(model_of(keep_matrix(matrix)), a);
}
