/* mmio's readers, on the library's own field parser. */
#include "io/text/fields.h"
#include "mmio/words.h"

#include <limits.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 12 };

typedef char line_room[MM_MAX_LINE_LENGTH + 1];

/* The next line that is not blank. A comment may be of any length, and comes back cut. */
static int read_line(FILE *file, line_room room, spri_text *line) {
    do {
        if (!fgets(room, sizeof(line_room), file))
            return ferror(file) ? MM_COULD_NOT_READ_FILE : MM_PREMATURE_EOF;
        *line = (spri_text){room, room + strcspn(room, "\n")};
        const bool is_cut = !*line->end && !feof(file);
        if (spri_text_starts(*line, "\xef\xbb\xbf", 3))
            line->at += 3;
        if (is_cut && (!spri_skip_blanks(line) || *line->at != '%'))
            return MM_LINE_TOO_LONG;
        for (int c = is_cut ? 0 : '\n'; c != '\n' && c != EOF;)
            c = getc(file);
    } while (!spri_skip_blanks(line));
    return 0;
}

static int read_data_line(FILE *file, line_room room, spri_text *line) {
    int status;
    do {
        status = read_line(file, room, line);
    } while (status == 0 && *line->at == '%');
    return status;
}

int mm_read_banner(FILE *file, MM_typecode *code) {
    line_room room;
    spri_text line;
    mm_clear_typecode(code);
    const int status = read_line(file, room, &line);
    if (status != 0)
        return status;
    const spri_text first = spri_take_word(&line);
    if (!spri_text_is(first, "%%matrixmarket") && !spri_text_is(first, "%matrixmarket"))
        return MM_NO_HEADER;
    for (int place = 0; place < 4; place++) {
        const spri_text text = spri_take_word(&line);
        const spri_mm_word *word = SPRI_MM_WORDS;
        while (word->text && (word->place != place || !spri_text_is(text, word->text)))
            word++;
        if (!word->text)
            return text.at == text.end ? MM_PREMATURE_EOF : MM_UNSUPPORTED_TYPE;
        (*code)[place] = word->letter;
    }
    return 0;
}

/* A line of `count` integers that are not negative, and then `parts` reals. */
static int read_numbers(FILE *file, int *const *integers, int count, int parts, spri_value *value) {
    line_room room;
    spri_text line;
    const int status = read_data_line(file, room, &line);
    if (status != 0)
        return status;
    for (int i = 0; i < count; i++) {
        int64_t number;
        if (spri_take_count(&line, "", &number, NULL) != SPR_OK)
            return MM_COULD_NOT_READ_FILE;
        if (number > INT_MAX)
            return MM_UNSUPPORTED_TYPE;
        *integers[i] = (int)number;
    }
    const spr_type type = parts == 0 ? SPR_PATTERN : parts == 1 ? SPR_F64 : SPR_COMPLEX_F64;
    if (spri_take_value(&line, type, false, value, NULL) != SPR_OK ||
        spri_expect_end(line, NULL) != SPR_OK)
        return MM_COULD_NOT_READ_FILE;
    return 0;
}

int mm_read_mtx_crd_size(FILE *file, int *rows, int *cols, int *entries) {
    *rows = *cols = *entries = 0;
    return read_numbers(file, (int *const[]){rows, cols, entries}, 3, 0, NULL);
}

int mm_read_mtx_array_size(FILE *file, int *rows, int *cols) {
    *rows = *cols = 0;
    return read_numbers(file, (int *const[]){rows, cols}, 2, 0, NULL);
}

int mm_read_mtx_crd_entry(FILE *file, int *row, int *col, double *real, double *imag,
                          MM_typecode code) {
    if (!mm_is_real(code) && !mm_is_integer(code) && spri_mm_parts(code) == 1)
        return MM_UNSUPPORTED_TYPE;
    spri_value value;
    const int status = read_numbers(file, (int *const[]){row, col}, 2, spri_mm_parts(code), &value);
    if (status == 0 && spri_mm_parts(code) > 0)
        *real = value.parts[0];
    if (status == 0 && spri_mm_parts(code) > 1)
        *imag = value.parts[1];
    return status;
}

int mm_read_mtx_crd_data(FILE *file, int rows, int cols, int entries, int row_indices[],
                         int col_indices[], double values[], MM_typecode code) {
    const int parts = spri_mm_parts(code);
    for (int k = 0; k < entries; k++) {
        double value[2] = {0, 0};
        const int status = mm_read_mtx_crd_entry(file, &row_indices[k], &col_indices[k], &value[0],
                                                 &value[1], code);
        if (status != 0)
            return status;
        if (row_indices[k] < 1 || row_indices[k] > rows || col_indices[k] < 1 ||
            col_indices[k] > cols)
            return MM_COULD_NOT_READ_FILE;
        for (int part = 0; part < parts; part++)
            values[(int64_t)k * parts + part] = value[part];
    }
    return 0;
}

static bool resize(void *array_address, size_t bytes) {
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = realloc(array, bytes + 1);
    if (array)
        memcpy(array_address, &array, sizeof array);
    return array != NULL;
}

/* The arrays double as entries arrive, so a false count costs no memory. */
static int read_growing(FILE *file, int rows, int cols, int entries, int **row_indices,
                        int **col_indices, double **values, MM_typecode code) {
    const size_t parts = (size_t)spri_mm_parts(code);
    int status = 0;
    int64_t done = 0;
    do {
        const size_t count = (size_t)spri_min(entries, 2 * done + FIRST_CAPACITY);
        if (!resize(row_indices, count * sizeof(int)) ||
            !resize(col_indices, count * sizeof(int)) ||
            (parts > 0 && !resize(values, count * parts * sizeof(double))))
            return MM_COULD_NOT_READ_FILE;
        status = mm_read_mtx_crd_data(file, rows, cols, (int)((int64_t)count - done),
                                      *row_indices + done, *col_indices + done,
                                      parts ? *values + (size_t)done * parts : NULL, code);
        done = (int64_t)count;
    } while (status == 0 && done < entries);
    return status;
}

static void discard(int **row_indices, int **col_indices, double **values) {
    free(*row_indices);
    free(*col_indices);
    free(*values);
    *row_indices = *col_indices = NULL;
    *values = NULL;
}

int mm_read_mtx_crd(const char *path, int *rows, int *cols, int *entries, int **row_indices,
                    int **col_indices, double **values, MM_typecode *code) {
    *row_indices = *col_indices = NULL;
    *values = NULL;
    FILE *opened = strcmp(path, "stdin") == 0 ? NULL : fopen(path, "re");
    FILE *file = strcmp(path, "stdin") == 0 ? stdin : opened;
    if (!file)
        return MM_COULD_NOT_READ_FILE;
    int status = mm_read_banner(file, code);
    if (status == 0 && (!mm_is_valid(*code) || !mm_is_sparse(*code)))
        status = MM_UNSUPPORTED_TYPE;
    if (status == 0)
        status = mm_read_mtx_crd_size(file, rows, cols, entries);
    if (status == 0)
        status =
            read_growing(file, *rows, *cols, *entries, row_indices, col_indices, values, *code);
    if (status != 0)
        discard(row_indices, col_indices, values);
    if (opened)
        fclose(opened);
    return status;
}

int mm_read_unsymmetric_sparse(const char *path, int *rows, int *cols, int *entries,
                               double **values, int **row_indices, int **col_indices) {
    MM_typecode code;
    if (mm_read_mtx_crd(path, rows, cols, entries, row_indices, col_indices, values, &code) != 0)
        return -1;
    /* Returning one triangle as if it were the matrix would be a silent misread. */
    if (spri_mm_parts(code) != 1 || !mm_is_general(code)) {
        discard(row_indices, col_indices, values);
        return -1;
    }
    for (int k = 0; k < *entries; k++) {
        (*row_indices)[k]--;
        (*col_indices)[k]--;
    }
    return 0;
}
