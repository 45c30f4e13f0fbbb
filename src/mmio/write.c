/* mmio's typecodes and writers. */
#include "io/stream/file.h"
#include "io/text/number.h"
#include "mmio/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *word_at(const char *code, int place) {
    const spri_mm_word *word = SPRI_MM_WORDS;
    while (word->text && (word->place != place || word->letter != code[place]))
        word++;
    return word->text;
}

static bool has_words(const char *code) {
    return word_at(code, 0) && word_at(code, 1) && word_at(code, 2) && word_at(code, 3);
}

int mm_is_valid(MM_typecode code) {
    return has_words(code) && !(mm_is_hermitian(code) && !mm_is_complex(code)) &&
           !(mm_is_pattern(code) && (mm_is_dense(code) || mm_is_skew(code)));
}

char *mm_typecode_to_str(MM_typecode code) {
    char *text;
    if (!has_words(code) || asprintf(&text, "%s %s %s %s", word_at(code, 0), word_at(code, 1),
                                     word_at(code, 2), word_at(code, 3)) < 0)
        return NULL;
    return text;
}

static int outcome(int printed) {
    return printed < 0 ? MM_COULD_NOT_WRITE_FILE : 0;
}

int mm_write_banner(FILE *file, MM_typecode code) {
    if (!has_words(code))
        return MM_UNSUPPORTED_TYPE;
    return outcome(fprintf(file, "%s %s %s %s %s\n", MatrixMarketBanner, word_at(code, 0),
                           word_at(code, 1), word_at(code, 2), word_at(code, 3)));
}

int mm_write_mtx_crd_size(FILE *file, int rows, int cols, int entries) {
    return outcome(fprintf(file, "%d %d %d\n", rows, cols, entries));
}

int mm_write_mtx_array_size(FILE *file, int rows, int cols) {
    return outcome(fprintf(file, "%d %d\n", rows, cols));
}

static int write_entry(FILE *file, int row, int col, const double *values, int64_t k,
                       const char *code) {
    char text[2 * (SPRI_NUMBER_CHARS + 1) + 1];
    char *end = text;
    for (int part = 0; part < spri_mm_parts(code); part++) {
        const double value = values[k * spri_mm_parts(code) + part];
        *end++ = ' ';
        end = mm_is_integer(code) ? spri_format_integer(end, (int64_t)value)
                                  : spri_format_real(end, value, false);
    }
    *end = 0;
    return outcome(fprintf(file, "%d %d%s\n", row, col, text));
}

int mm_write_mtx_crd(const char *path, int rows, int cols, int entries, int row_indices[],
                     int col_indices[], double values[], MM_typecode code) {
    if (!mm_is_valid(code) || !mm_is_sparse(code))
        return MM_UNSUPPORTED_TYPE;
    for (int k = 0; k < entries && mm_is_integer(code); k++)
        if (values[k] != trunc(values[k]) || fabs(values[k]) >= 0x1p63)
            return MM_UNSUPPORTED_TYPE;
    spri_file output = {0};
    const spr_sink sink = {path, strcmp(path, "stdout") == 0 ? stdout : NULL};
    int status = spri_file_open(sink, &output, NULL) == SPR_OK ? 0 : MM_COULD_NOT_WRITE_FILE;
    if (status == 0)
        status = mm_write_banner(output.stream, code);
    if (status == 0)
        status = mm_write_mtx_crd_size(output.stream, rows, cols, entries);
    for (int k = 0; k < entries && status == 0; k++)
        status = write_entry(output.stream, row_indices[k], col_indices[k], values, k, code);
    if (spri_file_close(&output, status == 0 ? SPR_OK : SPR_ERROR_IO, NULL) != SPR_OK)
        return MM_COULD_NOT_WRITE_FILE;
    return 0;
}
