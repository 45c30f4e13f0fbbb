/* Writing Matrix Market. */
#include "formats/host/host.h"
#include "io/symmetry.h"
#include "io/text/write_lines.h"
#include "spreorder/convert.h"

typedef struct stored {
    const spr_matrix *csr;
    const spr_array *array;
    spr_symmetry symmetry;
} stored;

static spr_status write_banner(spri_writer *writer, const char *form, spr_type type,
                               spr_symmetry symmetry, const spr_matrix *csr) {
    const char *field = type == SPR_PATTERN     ? "pattern"
                        : spri_is_integer(type) ? "integer"
                        : spri_is_complex(type) ? "complex"
                                                : "real";
    SPRI_TRY(spri_write_text(writer, "%%%%MatrixMarket matrix %s %s %s\n", form, field,
                             spr_symmetry_name(symmetry)));
    return spri_write_comments(writer, '%', csr);
}

/* A skew-symmetric file lists no diagonal, so it would lose a stored zero there. */
static bool has_diagonal_entry(const spr_matrix *csr) {
    for (int64_t row = 0; row < csr->rows; row++)
        if (spri_find_entry(csr, row, row) >= 0)
            return true;
    return false;
}

static spr_status choose_symmetry(const spri_writer *writer, const spr_matrix *csr,
                                  spr_symmetry *symmetry) {
    const spr_symmetry asked = writer->options.symmetry;
    const bool square = csr->rows == csr->cols;
    int64_t row, col;
    if (asked == SPR_SYMMETRY_AUTO) {
        const spr_symmetry last = spri_is_complex(csr->type) ? SPR_HERMITIAN : SPR_SKEW_SYMMETRIC;
        for (*symmetry = SPR_SYMMETRIC; square && *symmetry <= last; ++*symmetry)
            if (!spri_find_asymmetry(csr, *symmetry, &row, &col) &&
                (*symmetry != SPR_SKEW_SYMMETRIC || !has_diagonal_entry(csr)))
                return SPR_OK;
        *symmetry = SPR_GENERAL;
        return SPR_OK;
    }
    *symmetry = asked == SPR_HERMITIAN && !spri_is_complex(csr->type) ? SPR_SYMMETRIC : asked;
    if (asked == SPR_GENERAL)
        return SPR_OK;
    if (!square || (asked == SPR_SKEW_SYMMETRIC && csr->type == SPR_PATTERN))
        return SPRI_FAIL(writer->error, SPR_ERROR_DATA, "a %s cannot be stored as %s",
                         square ? "pattern" : "rectangular matrix", spr_symmetry_name(asked));
    if (spri_find_asymmetry(csr, asked, &row, &col))
        return SPRI_FAIL(writer->error, SPR_ERROR_DATA,
                         "the matrix is not %s: (%" PRId64 ",%" PRId64
                         "), counting from 1, does not match its mirror",
                         spr_symmetry_name(asked), row + 1, col + 1);
    return SPR_OK;
}

/* One past the last column that the file lists of a row. */
static int64_t end_of_row(const stored *file, int64_t row) {
    return file->symmetry == SPR_GENERAL ? INT64_MAX : row + (file->symmetry != SPR_SKEW_SYMMETRIC);
}

static char *format_entry(const void *format, int64_t row, int64_t k, char *to) {
    const stored *file = format;
    if (k < 0 || spri_get(spri_col_indices(file->csr), k) >= end_of_row(file, row))
        return to;
    to = spri_format_integer(to, row + 1);
    *to++ = ' ';
    to = spri_format_integer(to, spri_get(spri_col_indices(file->csr), k) + 1);
    if (file->csr->type != SPR_PATTERN) {
        *to++ = ' ';
        to = spri_format_value(to, file->csr->type, spri_values(file->csr), k);
    }
    *to++ = '\n';
    return to;
}

static int64_t count_lower_triangle(const stored *file) {
    const spr_matrix *csr = file->csr;
    int64_t count = 0;
    for (int64_t row = 0; row < csr->rows; row++) {
        const spri_range entries = spri_row_entries(csr, row);
        count += spri_lower_bound(spri_col_indices(csr), entries.begin, entries.end,
                                  end_of_row(file, row)) -
                 entries.begin;
    }
    return count;
}

spr_status spri_write_matrix_market(spri_writer *writer, const spr_matrix *csr) {
    stored file = {.csr = csr};
    SPRI_TRY(choose_symmetry(writer, csr, &file.symmetry));
    SPRI_TRY(write_banner(writer, "coordinate", csr->type, file.symmetry, csr));
    SPRI_TRY(
        spri_write_text(writer, "%" PRId64 " %" PRId64 " %" PRId64 "\n", csr->rows, csr->cols,
                        file.symmetry == SPR_GENERAL ? csr->nnz : count_lower_triangle(&file)));
    return spri_write_entries(writer, csr, SPRI_ENTRY_CHARS, format_entry, &file);
}

static char *format_cells(const void *format, spri_range cells, char *to) {
    const stored *file = format;
    const spri_dense dense = spri_dense_of(file->array);
    for (int64_t cell = cells.begin; cell < cells.end; cell++) {
        const int64_t row = cell % dense.rows;
        const int64_t col = cell / dense.rows;
        if (col >= end_of_row(file, row))
            continue;
        to = spri_format_value(to, file->array->type, dense.data,
                               row * dense.row_stride + col * dense.col_stride);
        *to++ = '\n';
    }
    return to;
}

spr_status spri_write_matrix_market_array(spri_writer *writer, const spr_array *array) {
    stored file = {.array = array, .symmetry = SPR_GENERAL};
    if (writer->options.symmetry != SPR_GENERAL) {
        spr_matrix *csr;
        SPRI_TRY(spr_matrix_from_array(array, SPR_CSR, writer->context, NULL, &csr, writer->error));
        const spr_status status = choose_symmetry(writer, csr, &file.symmetry);
        spr_matrix_free(csr);
        SPRI_TRY(status);
    }
    SPRI_TRY(write_banner(writer, "array", array->type, file.symmetry, NULL));
    SPRI_TRY(spri_write_text(writer, "%" PRId64 " %" PRId64 "\n", array->rows, array->cols));
    return spri_write_items(writer, array->rows * array->cols, SPRI_ENTRY_CHARS, format_cells,
                            &file);
}
