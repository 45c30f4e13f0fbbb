/* Round trips through every format, METIS and Harwell-Boeing files, and safe replacement. */
#include "support/model.h"

#include <sys/stat.h>
#include <unistd.h>

static spr_matrix *read_path(const char *path, spr_type type) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = type;
    spr_matrix *matrix;
    OK(spr_matrix_read(here, spr_from_path(path), &options, &matrix, &error));
    return keep_matrix(matrix);
}

static void round_trip(const char *name, int loop, int types) {
    seed_random(loop);
    const spr_type type = MATRIX_TYPES[loop % types];
    const model a =
        canonical(random_model(loop % 5 ? 300 : 2, 200, loop % 5 ? 30000 : 0, type), type);
    for (int64_t k = 0; k < a.count && type > SPR_I64; k++)
        a.entries[k].value /= 7;
    const spr_matrix *matrix =
        matrix_of(a, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), type);
    OK(spr_matrix_write(matrix, spr_to_path(scratch_path(name)), NULL, &error));
    const bool is_single = type == SPR_F32 || type == SPR_COMPLEX_F32;
    const spr_matrix *back =
        read_path(scratch_path(name), is_single || a.count == 0 ? type : SPR_TYPE_AUTO);
    ck_assert_int_eq(spr_matrix_get_view(back).type, type);
    assert_same(model_of(back), model_of(matrix));
}

TEST(text_formats_round_trip, ON_CPU, 24) {
    static const char *const NAMES[] = {"a.mtx", "a.edges", "a.csv", "a.tsv"};
    round_trip(NAMES[_i / 6], _i, _i < 6 ? 6 : 4);
}

TEST(packed_formats_round_trip, ON_CPU | NEEDS_LIBARCHIVE, 16) {
    static const char *const NAMES[] = {"a.mtx.gz", "a.mtx.bz2", "a.mtx.xz", "a.mtx.zst"};
    round_trip(_i < 12 ? "a.npz" : NAMES[_i - 12], _i, 6);
}

TEST(arrays_round_trip, EVERYWHERE, 24) {
    static const char *const NAMES[] = {"x.mtx", "x.npy", "x.txt", "x.tsv"};
    seed_random(_i);
    const spr_type type = (spr_type)(SPR_I32 + _i % 6);
    const int64_t cols = 1 + 2 * random_below(2);
    const double complex *values = random_values(50 * cols, type);
    const char *path = scratch_path(NAMES[_i / 6]);
    OK(spr_array_write(array_of(type, (spr_storage)random_below(2), 50, cols, values),
                       spr_to_path(path), NULL, &error));
    spr_array *back;
    OK(spr_array_read(here, spr_from_path(path), NULL, &back, &error));
    ck_assert(spr_array_get_view(back).rows == 50 && spr_array_get_view(back).cols == cols);
    assert_values(keep_array(back), values);
}

TEST(damaged_packing_is_noticed, ON_CPU | NEEDS_LIBARCHIVE, 9) {
    static const char *const NAMES[] = {"a.mtx.gz", "a.mtx.bz2", "a.mtx.xz", "a.npz", "a.mtx.zst"};
    const char *path = scratch_path(NAMES[_i / 2]);
    OK(spr_matrix_write(generated("star5", 30, true), spr_to_path(path), NULL, &error));
    enum { ROOM = 1 << 20 };
    char *bytes = temporary(ROOM, 1);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    size_t size = fread(bytes, 1, ROOM, file);
    fclose(file);
    const bool cuts = _i % 2 == 0; /* zstd is only cut: its checksum is optional */
    if (cuts)
        size = size * 2 / 3;
    else
        bytes[_i == 1 ? size - 6 : size * 2 / 3] ^= 1; /* for gzip, its checksum */
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, cuts ? "cut short" : "damaged",
          spr_matrix_read(here, spr_from_memory(bytes, size, path), NULL, &matrix, &error));
}

TEST(metis_graphs_keep_their_weights, ON_CPU, 1) {
    const char *text = "%note\n4 2 011 2\n1 2 2 7 3 9\n3 4 1 7\n5 6 1 9\n7 8\n";
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    OK(spr_metadata_create(&options.metadata, &error));
    const spr_matrix *a = read_text(text, "a.graph", &options);
    assert_same(model_of(a), MODEL(4, 4, {0, 1, 7}, {0, 2, 9}, {1, 0, 7}, {2, 0, 9}));
    spr_write_options writing = SPR_WRITE_OPTIONS_INIT;
    writing.vertex_weights = spr_metadata_vertex_weights(options.metadata);
    writing.comments = spr_metadata_comments(options.metadata);
    char back[100] = "";
    FILE *stream = fmemopen(back, sizeof back, "w");
    OK(spr_matrix_write(a, spr_to_stream(stream, "b.graph"), &writing, &error));
    fclose(stream);
    spr_metadata_free(options.metadata);
    ck_assert_str_eq(back, text);
}

TEST(metis_graphs_are_checked, ON_CPU, 1) {
    assert_same(model_of(read_text("4 1\n\n3\n% c\n2\n\n\n\n", "a.graph", NULL)),
                MODEL(4, 4, {1, 2, 1}, {2, 1, 1}));
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, "vertex 1 lists 2, which",
          spr_matrix_read(here, text_source("3 1\n2\n3\n\n", "a.graph"), NULL, &matrix, &error));
    FAILS(SPR_ERROR_PARSE, "2 edges promised",
          spr_matrix_read(here, text_source("2 2\n2\n1\n", "a.graph"), NULL, &matrix, &error));
    FAILS(SPR_ERROR_PARSE, "line 3: 5 is a neighbour outside",
          spr_matrix_read(here, text_source("2 1\n2\n5\n", "a.graph"), NULL, &matrix, &error));
    const spr_matrix *a = csr_of(MODEL(2, 2, {0, 0, 1}, {0, 1, 0.5}));
    FAILS(SPR_ERROR_RANGE, "`as_graph`",
          spr_matrix_write(a, spr_to_path(scratch_path("a.graph")), NULL, &error));
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    options.as_graph = true;
    OK(spr_matrix_write(a, spr_to_path(scratch_path("a.graph")), &options, &error));
    assert_same(model_of(read_path(scratch_path("a.graph"), SPR_TYPE_AUTO)),
                MODEL(2, 2, {0, 1, 1}, {1, 0, 1}));
}

TEST(a_hub_may_have_a_very_long_line, ON_CPU, 1) {
    const int64_t n = 400000;
    model star = empty_model(n, n, 2 * n);
    for (int64_t i = 1; i < n; i++) {
        add_entry(&star, 0, i, 1);
        add_entry(&star, i, 0, 1);
    }
    OK(spr_matrix_write(matrix_of(star, SPR_COO, SPR_32_32, SPR_PATTERN),
                        spr_to_path(scratch_path("a.graph")), NULL, &error));
    assert_same(model_of(read_path(scratch_path("a.graph"), SPR_TYPE_AUTO)),
                canonical(star, SPR_PATTERN));
}

TEST(fortran_fields_are_read_by_width, ON_CPU, 2) {
    static const char *const FILES[] = {
        "title\n 3 1 1 1\nrua 2 2 3 0\n(3I1) (3I1) (3e8.1e3)\n134\n122\n1.5E+000-2.5D 01 1.0-002\n",
        "title\n 5 1 1 2 1\nRUA 2 2 3 0\n16I2 (2(1X,I1)) (1P,2D6.1) (1P3D24.15)\nF 1 0\n 1 3 4\n 1 "
        "2\n 2\n   150-2.5+1\n   0.1 99\n7\n",
    };
    assert_same(model_of(read_text(FILES[_i], "a", NULL)),
                MODEL(2, 2, {0, 0, 1.5}, {1, 0, -25}, {1, 1, 0.01}));
    spr_matrix *matrix;
    FAILS(SPR_ERROR_PARSE, "line 6: 3 among the row indices",
          spr_matrix_read(here, text_source("t\n2 1 1 0\npua 2 2 2 0\n(3I1) (3I1)\n123\n13\n", "a"),
                          NULL, &matrix, &error));
}

static bool cancel_at_once(const char *stage, double fraction, void *user) {
    (void)stage, (void)fraction, (void)user;
    return false;
}

TEST(a_failed_write_leaves_the_old_file, ON_CPU, 1) {
    const char *path = scratch_path("a.mtx");
    const char *link = scratch_path("link.mtx");
    const model old = MODEL(1, 1, {0, 0, 4});
    ck_assert_int_eq(symlink("a.mtx", link), 0);
    OK(spr_matrix_write(csr_of(old), spr_to_path(link), NULL, &error));
    ck_assert_int_eq(chmod(path, 0640), 0);
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    options.progress = cancel_at_once;
    const spr_matrix *larger = generated("star5", 100, false);
    FAILS(SPR_ERROR_CANCELLED, "writing",
          spr_matrix_write(larger, spr_to_path(link), &options, &error));
    assert_same(model_of(read_path(path, SPR_TYPE_AUTO)), old);
    OK(spr_matrix_write(larger, spr_to_path(link), NULL, &error));
    struct stat facts;
    ck_assert(lstat(path, &facts) == 0 && (facts.st_mode & 0777) == 0640 && facts.st_size > 1000);
    ck_assert_int_eq(count_scratch_files(), 2);

    options = (spr_write_options){.size = sizeof options, .format = SPR_FORMAT_MATRIX_MARKET};
    FAILS(SPR_ERROR_IO, "No space left",
          spr_matrix_write(larger, spr_to_path("/dev/full"), &options, &error));
    FAILS(SPR_ERROR_IO, "No such file",
          spr_matrix_write(larger, spr_to_path(scratch_path("no/a.mtx")), NULL, &error));
    spr_matrix *matrix;
    FAILS(SPR_ERROR_IO, "folder",
          spr_matrix_read(here, spr_from_path(scratch_path("")), NULL, &matrix, &error));
}
