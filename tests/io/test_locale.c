/* Files are the same in a program whose locale writes one half as 0,5. */
#include "support/model.h"

#include <locale.h>
#include <mmio.h>
#include <stdlib.h>

static const char *const NAMES[] = {"a.mtx", "a.edges", "a.csv", "a.tsv"};
static const double VALUES[] = {0.5, 1234.25, 1e-300, 0.12345678901234568};

static char *text_in(const char *locale, const spr_matrix *matrix, const spr_array *array,
                     const char *name) {
    enum { ROOM = 512 };
    char *text = temporary(ROOM, 1);
    FILE *stream = fmemopen(text, ROOM, "w");
    ck_assert_ptr_nonnull(setlocale(LC_ALL, locale));
    const spr_sink sink = spr_to_stream(stream, name);
    OK(matrix ? spr_matrix_write(matrix, sink, NULL, &error)
              : spr_array_write(array, sink, NULL, &error));
    fclose(stream);
    return text;
}

static spr_array *square(void) {
    spr_array *array;
    OK(spr_array_borrow(NULL, (spr_array_view){SPR_F64, SPR_ROW_MAJOR, 2, 2, 0, VALUES}, &array,
                        &error));
    return keep_array(array);
}

TEST(a_decimal_comma_changes_no_file, ON_CPU | NEEDS_COMMA_LOCALE, COUNT(NAMES) + 1) {
    const bool is_sparse = _i < COUNT(NAMES);
    const char *name = is_sparse ? NAMES[_i] : "a.txt";
    spr_matrix *matrix = NULL, *found;
    if (is_sparse)
        OK(spr_matrix_from_array(square(), SPR_CSR, NULL, NULL, &matrix, &error));
    const char *usual = text_in("C", matrix, square(), name);
    const char *text = text_in(COMMA_LOCALE, matrix, square(), name);
    spr_matrix_free(matrix);
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.format = is_sparse ? SPR_FORMAT_AUTO : SPR_FORMAT_TEXT;
    const spr_status status =
        spr_matrix_read(NULL, spr_from_memory(text, strlen(text), name), &options, &found, &error);
    const char mark = *localeconv()->decimal_point;
    setlocale(LC_ALL, "C");
    OK(status);
    ck_assert_int_eq(mark, ',');
    ck_assert_str_eq(text, usual);
    ck_assert_mem_eq(spr_matrix_get_view(keep_matrix(found)).values, VALUES, sizeof VALUES);
}

TEST(a_decimal_comma_does_not_change_mmio, ON_CPU | NEEDS_COMMA_LOCALE, 2) {
    int rows[] = {1, 1, 2, 2}, cols[] = {1, 2, 1, 2}, size, entries, *is, *js;
    double values[COUNT(VALUES)], *found;
    MM_typecode code = {'M', 'C', 'R', 'G'};
    const char *path = scratch_path("a.mtx");
    memcpy(values, VALUES, sizeof values);
    setlocale(LC_ALL, _i ? COMMA_LOCALE : "C");
    const int written = mm_write_mtx_crd(path, 2, 2, COUNT(VALUES), rows, cols, values, code);
    setlocale(LC_ALL, _i ? "C" : COMMA_LOCALE);
    const int read = mm_read_mtx_crd(path, &size, &size, &entries, &is, &js, &found, &code);
    setlocale(LC_ALL, "C");
    ck_assert(written == 0 && read == 0);
    ck_assert_mem_eq(found, VALUES, sizeof VALUES);
    free(is), free(js), free(found);
}
