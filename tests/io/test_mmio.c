#include "support/harness.h"

#include <mmio.h>
#include <stdlib.h>

static FILE *open_text(const char *text) {
    return fmemopen((char *)text, strlen(text), "r");
}

TEST(the_caller_can_read_on, ON_CPU, 1) {
    FILE *file = open_text("%%MatrixMarket Matrix Coordinate Integer Symmetric\r\n\n% late "
                           "comment\n3 3 2\n2 1 7\n3 3 9\n");
    MM_typecode code;
    int rows, cols, entries, row, col;
    double value;
    ck_assert_int_eq(mm_read_banner(file, &code), 0);
    ck_assert(mm_is_matrix(code) && mm_is_sparse(code) && mm_is_integer(code) &&
              mm_is_symmetric(code));
    ck_assert_int_eq(mm_read_mtx_crd_size(file, &rows, &cols, &entries), 0);
    ck_assert_int_eq(mm_read_mtx_crd_entry(file, &row, &col, &value, NULL, code), 0);
    ck_assert(rows == 3 && entries == 2 && row == 2 && col == 1 && value == 7);
    char line[16];
    ck_assert_pstr_eq(fgets(line, sizeof line, file), "3 3 9\n");
    ck_assert_int_eq(mm_read_mtx_crd_entry(file, &row, &col, &value, NULL, code), MM_PREMATURE_EOF);
    fclose(file);
    char *words = mm_typecode_to_str(code);
    ck_assert_str_eq(words, "matrix coordinate integer symmetric");
    free(words);
}

TEST(bad_banners_have_their_codes, ON_CPU, 3) {
    char overlong[2000] = "%%MatrixMarket ";
    memset(overlong + strlen(overlong), 'x', 900);
    const char *const texts[] = {"3 3 1\n", "%%MatrixMarket matrix array\n", overlong};
    const int codes[] = {MM_NO_HEADER, MM_PREMATURE_EOF, MM_UNSUPPORTED_TYPE};
    FILE *file = open_text(texts[_i]);
    MM_typecode code;
    ck_assert_int_eq(mm_read_banner(file, &code), codes[_i]);
    fclose(file);
}

TEST(whole_files_keep_every_bit, ON_CPU, 1) {
    MM_typecode code;
    mm_initialize_typecode(&code);
    mm_set_matrix(&code);
    mm_set_coordinate(&code);
    mm_set_real(&code);
    const char *path = scratch_path("a.mtx");
    ck_assert_int_eq(mm_write_mtx_crd(path, 2, 3, 2, (int[]){1, 2}, (int[]){3, 1},
                                      (double[]){0.1 + 0.2, -4}, code),
                     0);
    int rows, cols, entries;
    int *row_indices;
    int *col_indices;
    double *values;
    ck_assert_int_eq(mm_read_unsymmetric_sparse(path, &rows, &cols, &entries, &values, &row_indices,
                                                &col_indices),
                     0);
    ck_assert(cols == 3 && entries == 2 && row_indices[1] == 1 && col_indices[0] == 2 &&
              values[0] == 0.1 + 0.2);
    free(values);
    free(row_indices);
    free(col_indices);
    ck_assert_int_eq(mm_write_mtx_crd(path, 1, 1, 1, (int[]){2}, (int[]){1}, (double[]){1}, code),
                     0);
    ck_assert_int_eq(
        mm_read_mtx_crd(path, &rows, &cols, &entries, &row_indices, &col_indices, &values, &code),
        MM_COULD_NOT_READ_FILE);
    ck_assert_ptr_null(values);
}
