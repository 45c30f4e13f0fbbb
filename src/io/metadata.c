#include "io/metadata.h"

#include "core/buffer.h"

#include <stdlib.h>

spr_status spri_metadata_add_comment(spr_metadata *metadata, const char *line, size_t length,
                                     spr_error *error) {
    const size_t needed = metadata->comments_length + length + sizeof "\n";
    if (needed > metadata->comments_capacity) {
        char *larger = realloc(metadata->comments, 2 * needed);
        if (!larger)
            return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for comments");
        metadata->comments = larger;
        metadata->comments_capacity = 2 * needed;
    }
    memcpy(metadata->comments + metadata->comments_length, line, length);
    memcpy(metadata->comments + metadata->comments_length + length, "\n", sizeof "\n");
    metadata->comments_length += length + 1;
    return SPR_OK;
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
