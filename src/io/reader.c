/* Steps that the readers of several formats share. */
#include "io/reader.h"
#include "io/text/fields.h"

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
                     " entries; %s--max-dimension %.0f accepts it",
                     size, entries, advice, size);
}

spr_status spri_keep_comment(spri_reader *reader, spri_text comment) {
    const size_t length = spri_text_length(comment);
    if (reader->found.comments_length + length >= MAX_COMMENT_BYTES)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "line %" PRId64 ": the header's comments pass %zu bytes",
                         reader->input->lines_taken, MAX_COMMENT_BYTES);
    return spri_metadata_add_comment(&reader->found, comment.at, length, reader->error);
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
