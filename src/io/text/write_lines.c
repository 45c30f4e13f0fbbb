#include "io/text/write_lines.h"

#include "formats/host/host.h"
#include "io/declarations.h"
#include "io/symmetry.h"
#include "io/text/fields.h"

#include <omp.h>
#include <stdarg.h>

enum { PIECE_CHARS = 1 << 20 };

spr_status spri_write_items(spri_writer *writer, int64_t count, size_t chars_per_item,
                            spri_items_fn format_items, const void *format) {
    const int64_t per_piece = PIECE_CHARS / (int64_t)chars_per_item + 1;
    const int64_t pieces = spri_ceil_div(count, per_piece);
    const int threads = (int)spri_min(spr_context_threads(writer->context), spri_max(pieces, 1));
    const size_t room = (size_t)per_piece * chars_per_item;
    spri_scratch scratch = spri_scratch_on(writer->context, writer->error);
    char *rooms = spri_scratch_take(&scratch, threads, room);
    SPRI_TRY(scratch.status);
    spr_status status = SPR_OK;
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
    for (int64_t piece = 0; piece < pieces; piece++) {
        if (__atomic_load_n(&status, __ATOMIC_RELAXED) != SPR_OK)
            continue;
        char *text = rooms + (size_t)omp_get_thread_num() * room;
        const spri_range items = {piece * per_piece, spri_min((piece + 1) * per_piece, count)};
        const char *end = format_items(format, items, text);
#pragma omp ordered
        if (status == SPR_OK)
            __atomic_store_n(&status,
                             spri_writer_put(writer, text, (size_t)(end - text),
                                             (double)items.end / (double)count),
                             __ATOMIC_RELAXED);
    }
    spri_scratch_release(&scratch);
    return status;
}

typedef struct entry_walk {
    const spr_matrix *csr;
    spri_entry_fn format_entry;
    const void *format;
} entry_walk;

/* Rows and entries are items alike: row r is item r + offsets[r], and its entries follow. */
static char *format_entries(const void *user, spri_range items, char *to) {
    const entry_walk *walk = user;
    const spri_indices offsets = spri_offsets(walk->csr);
    int64_t announced = spri_first_row_at(offsets, walk->csr->rows, items.begin);
    for (int64_t item = items.begin; item < items.end; item++) {
        const int64_t k = item - announced;
        if (k == spri_get(offsets, announced))
            to = walk->format_entry(walk->format, announced++, -1, to);
        else
            to = walk->format_entry(walk->format, announced - 1, k, to);
    }
    return to;
}

spr_status spri_write_entries(spri_writer *writer, const spr_matrix *csr, size_t chars_per_item,
                              spri_entry_fn format_entry, const void *format) {
    const entry_walk walk = {csr, format_entry, format};
    return spri_write_items(writer, csr->rows + csr->nnz, chars_per_item, format_entries, &walk);
}

spr_status spri_write_text(spri_writer *writer, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return spri_output_write(&writer->output, text, strlen(text), writer->error);
}

static bool is_undirected(const spr_matrix *csr) {
    int64_t row, col;
    const spr_matrix pattern = spri_pattern_of(csr);
    return csr->rows == csr->cols && !spri_find_asymmetry(&pattern, SPR_SYMMETRIC, &row, &col);
}

spr_status spri_write_comments(spri_writer *writer, char marker, const spr_matrix *csr) {
    for (const char *at = writer->options.comments; at && *at;) {
        const spri_text line = {at, at + strcspn(at, "\r\n")};
        at = line.end + (*line.end == '\r');
        at += *at == '\n';
        if (csr && spri_says_undirected(line) && !is_undirected(csr))
            continue;
        /* Among names, "#two words" could be an edge. */
        const bool needs_blank = writer->options.row_names && !spri_is_blank(*line.at);
        SPRI_TRY(spri_write_text(writer, "%c%s", marker, needs_blank ? " " : ""));
        SPRI_TRY(
            spri_output_write(&writer->output, line.at, spri_text_length(line), writer->error));
        SPRI_TRY(spri_write_text(writer, "\n"));
    }
    return SPR_OK;
}

char *spri_format_value(char *to, spr_type type, const void *values, int64_t at) {
    if (spri_is_integer(type))
        return spri_format_integer(to,
                                   spri_get(spri_indices_of((void *)values, type == SPR_I64), at));
    const spr_complex value = spri_load_value(type, values, at);
    to = spri_format_real(to, value.real, spri_is_single(type));
    if (!spri_is_complex(type))
        return to;
    *to++ = ' ';
    return spri_format_real(to, value.imag, spri_is_single(type));
}

char *spri_format_cell(char *to, spr_type type, const void *values, int64_t at) {
    if (!spri_is_complex(type))
        return spri_format_value(to, type, values, at);
    const spr_complex value = spri_load_value(type, values, at);
    to = spri_format_real(to, value.real, spri_is_single(type));
    if (!signbit(value.imag))
        *to++ = '+';
    to = spri_format_real(to, value.imag, spri_is_single(type));
    *to = 'j';
    return to + 1;
}
