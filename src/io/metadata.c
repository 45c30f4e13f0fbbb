#include "io/metadata.h"

#include "core/buffer.h"
#include "spreorder/names.h"

#include <stdlib.h>

spr_status spri_lines_append(spri_lines *lines, const char *line, size_t length, spr_error *error) {
    const size_t needed = lines->length + length + sizeof "\n";
    if (needed > lines->capacity) {
        char *larger = realloc(lines->text, 2 * needed);
        if (!larger)
            return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for comments and notes");
        lines->text = larger;
        lines->capacity = 2 * needed;
    }
    memcpy(lines->text + lines->length, line, length);
    memcpy(lines->text + lines->length + length, "\n", sizeof "\n");
    lines->length += length + 1;
    return SPR_OK;
}

void spri_metadata_clear(spr_metadata *metadata) {
    free(metadata->comments.text);
    free(metadata->notes.text);
    free(metadata->each_note);
    spr_array_free(metadata->vertex_weights);
    spr_array_free(metadata->ids);
    spr_names_free(metadata->names);
    spri_buffer_release(&metadata->verbatim.bytes.buffer);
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

bool spr_metadata_is_partial(const spr_metadata *metadata) {
    return metadata && metadata->is_partial;
}

int64_t spr_metadata_block_size(const spr_metadata *metadata, spr_side side) {
    return metadata ? metadata->block_size[side == SPR_COLUMNS] : 0;
}

const char *spr_metadata_comments(const spr_metadata *metadata) {
    return metadata && metadata->comments.text ? metadata->comments.text : "";
}

const char *spr_metadata_notes(const spr_metadata *metadata) {
    return metadata && metadata->notes.text ? metadata->notes.text : "";
}

const spr_error *spr_metadata_note(const spr_metadata *metadata, int index) {
    return metadata && index >= 0 && index < metadata->note_count ? &metadata->each_note[index]
                                                                  : NULL;
}

const spr_array *spr_metadata_vertex_weights(const spr_metadata *metadata) {
    return metadata ? metadata->vertex_weights : NULL;
}
