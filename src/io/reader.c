/* Steps that the readers of several formats share, and the metadata that they collect. */
#include "io/reader.h"
#include "io/text/fields.h"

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
                     " entries; %s--max-dimension %.0f accepts it",
                     size, entries, advice, size);
}

spr_status spri_keep_comment(spri_reader *reader, spri_text comment) {
    spr_metadata *found = &reader->found;
    const size_t length = spri_text_length(comment);
    const size_t needed = found->comments_length + length + sizeof "\n";
    if (needed > MAX_COMMENT_BYTES)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "line %" PRId64 ": the header's comments pass %zu bytes",
                         reader->input->lines_taken, MAX_COMMENT_BYTES);
    if (needed > found->comments_capacity) {
        char *larger = realloc(found->comments, 2 * needed);
        if (!larger)
            return SPRI_FAIL(reader->error, SPR_ERROR_MEMORY, "out of memory for comments");
        found->comments = larger;
        found->comments_capacity = 2 * needed;
    }
    memcpy(found->comments + found->comments_length, comment.at, length);
    memcpy(found->comments + found->comments_length + length, "\n", sizeof "\n");
    found->comments_length += length + 1;
    return SPR_OK;
}

spr_status spri_take_header_line(spri_reader *reader, const char *what, spri_text *line) {
    for (;;) {
        SPRI_TRY(spri_input_take_line(reader->input, line, reader->error));
        if (!line->at)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the file ends before %s", what);
        if (!spri_skip_blanks(line))
            continue;
        if (*line->at != '%' && *line->at != '#')
            return SPR_OK;
        SPRI_TRY(spri_keep_comment(reader, (spri_text){line->at + 1, line->end}));
    }
}

void spri_metadata_clear(spr_metadata *metadata) {
    free(metadata->comments);
    spr_array_free(metadata->vertex_weights);
    spr_array_free(metadata->ids);
    *metadata = (spr_metadata){0};
}

spr_status spr_metadata_create(spr_metadata **metadata, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(metadata, error);
    *metadata = spri_new(sizeof **metadata, error);
    return *metadata ? SPR_OK : SPR_ERROR_MEMORY;
}

void spr_metadata_free(spr_metadata *metadata) {
    if (metadata)
        spri_metadata_clear(metadata);
    free(metadata);
}

spr_format spr_metadata_format(const spr_metadata *metadata) {
    return metadata ? metadata->format : SPR_FORMAT_AUTO;
}

spr_symmetry spr_metadata_symmetry(const spr_metadata *metadata) {
    return metadata ? metadata->symmetry : SPR_SYMMETRY_AUTO;
}

bool spr_metadata_is_dense(const spr_metadata *metadata) {
    return metadata && metadata->is_dense;
}

const char *spr_metadata_comments(const spr_metadata *metadata) {
    return metadata && metadata->comments ? metadata->comments : "";
}

const spr_array *spr_metadata_vertex_weights(const spr_metadata *metadata) {
    return metadata ? metadata->vertex_weights : NULL;
}

const spr_array *spr_metadata_ids(const spr_metadata *metadata) {
    return metadata ? metadata->ids : NULL;
}
