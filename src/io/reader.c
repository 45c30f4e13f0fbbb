/* Steps that the readers of several formats share. */
#include "io/reader.h"

#include "io/format_names.h"
#include "io/symmetry.h"
#include "io/text/fields.h"

#include <stdarg.h>
#include <stdlib.h>

static const double FREE_DIMENSION = 1 << 27;
static const double DIMENSION_PER_ENTRY = 64;
static const size_t MAX_COMMENT_BYTES = (size_t)1 << 26;

spr_status spri_check_dimension(const spri_reader *reader, double size, int64_t entries,
                                const char *advice) {
    if (size <= FREE_DIMENSION + DIMENSION_PER_ENTRY * (double)entries ||
        size <= (double)reader->options.max_dimension)
        return SPR_OK;
    return SPRI_FAIL(reader->error, SPR_ERROR_RANGE,
                     "a size of %.0f is out of all proportion to the file's %" PRId64
                     " entries; %s" SPRI_SET("max_dimension", "%.0f") " accepts it",
                     size, entries, advice, size);
}

spr_status spri_keep_comment(spri_reader *reader, spri_text comment) {
    const size_t length = spri_text_length(comment);
    if (reader->found.comments.length + length >= MAX_COMMENT_BYTES)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "line %" PRId64 ": the header's comments pass %zu bytes",
                         reader->input->lines_taken, MAX_COMMENT_BYTES);
    return spri_lines_append(&reader->found.comments, comment.at, length, reader->error);
}

spr_status spri_note(spri_reader *reader, const char *format, ...) {
    spr_metadata *found = &reader->found;
    spr_error *notes = realloc(found->each_note, (size_t)(found->note_count + 1) * sizeof *notes);
    if (!notes)
        return SPRI_FAIL(reader->error, SPR_ERROR_MEMORY, "out of memory for notes");
    found->each_note = notes;
    char text[sizeof notes->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    spr_error *note = &notes[found->note_count++];
    spri_error_set(note, SPR_OK, "%s", text);
    return spri_lines_append(&found->notes, note->message, strlen(note->message), reader->error);
}

spr_status spri_check_given_format(const spri_reader *reader, spr_format format) {
    const spr_format given = reader->options.format;
    if (given != SPR_FORMAT_AUTO && given != format)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         SPRI_OPTION("format") " says %s, but this file is %s",
                         spr_format_name(given), spr_format_name(format));
    return SPR_OK;
}

spr_status spri_begin_format(spri_reader *reader, spr_format format) {
    enum {
        EDGES = SPRI_IN_EDGE_LISTS,
        WITH_MEMBERS = SPRI_IN(MAT) | SPRI_IN(PETSC) | SPRI_IN(HARWELL_BOEING),
        NO_TRIANGLES = SPRI_IN(METIS) | SPRI_IN(DIMACS) | SPRI_IN(NPY) | SPRI_IN(TEXT)
    };
    const spr_read_options *given = &reader->options;
    const spri_option_scope scopes[] = {
        {SPRI_OPTION("symmetry"), given->symmetry != SPR_SYMMETRY_AUTO, ~(unsigned)NO_TRIANGLES,
         "sparse matrices that may hold one triangle"},
        {SPRI_OPTION("index_base"), spri_has_base(given), EDGES | SPRI_IN(MATRIX_MARKET),
         "edge lists and Matrix Market"},
        {SPRI_OPTION("compact"), given->compact, EDGES, "edge lists"},
        {SPRI_OPTION("symmetrize"), given->symmetrize, EDGES, "edge lists"},
        {SPRI_OPTION("fields"), given->source_field != 0, EDGES, "edge lists"},
        {SPRI_OPTION("shape"), given->shape[0] != 0, EDGES, "edge lists"},
        {SPRI_OPTION("count_repeats"), given->count_repeats, EDGES, "edge lists"},
        {SPRI_OPTION("header"), given->header != SPR_HEADER_AUTO, EDGES | SPRI_IN(TEXT),
         "tables in text"}};
    reader->found.format = format;
    if (given->member && !(WITH_MEMBERS >> format & 1))
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         "not an archive, so it has no member '%s'", given->member);
    return spri_check_scopes(scopes, SPRI_COUNT(scopes), format, reader->error);
}

spr_status spri_take_header_line(spri_reader *reader, const char *what, spri_text *line) {
    for (;;) {
        SPRI_TRY(spri_input_take_line(reader->input, line, reader->error));
        if (!line->at)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the file ends before %s", what);
        if (!spri_skip_blanks(line))
            continue;
        if (!spri_take_comment_mark(line))
            return SPR_OK;
        SPRI_TRY(spri_keep_comment(reader, *line));
    }
}

void spri_discard_result(spri_reader *reader) {
    spr_matrix_free(reader->matrix);
    spr_array_free(reader->array);
    reader->matrix = NULL;
    reader->array = NULL;
    spri_metadata_clear(&reader->found);
    reader->found.symmetry = SPR_GENERAL;
}

spr_status spri_complete_triangle(spri_reader *reader) {
    const spr_symmetry symmetry = reader->options.symmetry;
    if (symmetry <= SPR_GENERAL)
        return SPR_OK;
    if (!reader->matrix)
        return SPRI_FAIL(
            reader->error, SPR_ERROR_ARGUMENT,
            SPRI_OPTION("symmetry") " is for sparse matrices, but this is a dense array");
    reader->found.symmetry = symmetry;
    spri_entries entries = {0};
    spr_status status = spri_entries_from(reader->matrix, &entries, reader->error);
    /* PETSc stores the blocks on the diagonal whole. */
    if (status == SPR_OK && reader->found.format == SPR_FORMAT_PETSC)
        spri_drop_mirrors(reader->matrix, symmetry, &entries);
    spr_matrix_free(reader->matrix);
    reader->matrix = NULL;
    if (status == SPR_OK)
        status = spri_entries_to_csr(&entries, symmetry, &reader->matrix, reader->error);
    spri_entries_release(&entries);
    return status;
}
