/* Several outputs that replace their targets together. */
#include "core/buffer.h"
#include "io/stream/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct staged {
    struct staged *next;
    spri_file file;
    char path[];
} staged;

struct spr_staging {
    staged *files;
};

spr_status spr_staging_create(spr_staging **staging, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(staging, error);
    *staging = spri_new(sizeof **staging, error);
    return *staging ? SPR_OK : SPR_ERROR_MEMORY;
}

spr_status spr_staging_add(spr_staging *staging, const char *path, spr_sink *sink,
                           spr_error *error) {
    SPRI_REQUIRE(sink, error);
    *sink = (spr_sink){0};
    SPRI_REQUIRE(staging, error);
    SPRI_REQUIRE(path, error);
    staged *added = spri_new(sizeof *added + strlen(path) + 1, error);
    if (!added)
        return SPR_ERROR_MEMORY;
    memcpy(added->path, path, strlen(path) + 1);
    /* Opening a pipe waits for its reader, who may be waiting for another output. */
    struct stat facts;
    const bool is_pipe = stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
    spr_status status = is_pipe ? SPR_OK : spri_file_open(spr_to_path(path), &added->file, error);
    staged **end = &staging->files;
    for (; *end; end = &(*end)->next)
        if (status == SPR_OK && spri_file_has_same_target(&(*end)->file, &added->file))
            status = SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "two outputs cannot go to one file");
    if (status != SPR_OK) {
        spri_error_prefix(error, "%s", path);
        spri_file_close(&added->file, status, NULL);
        free(added);
        return status;
    }
    *end = added;
    *sink = (spr_sink){added->path, added->file.stream};
    return SPR_OK;
}

static spr_status close_all(spr_staging *staging, spr_status status, spr_error *error) {
    while (staging->files) {
        staged *first = staging->files;
        const spr_status closed = spri_file_close(&first->file, status, error);
        if (closed != status)
            spri_error_prefix(error, "%s", first->path);
        status = closed;
        staging->files = first->next;
        free(first);
    }
    return status;
}

spr_status spr_staging_commit(spr_staging *staging, spr_error *error) {
    SPRI_REQUIRE(staging, error);
    spr_status status = SPR_OK;
    for (staged *each = staging->files; each && status == SPR_OK; each = each->next)
        if ((status = spri_file_finish(&each->file, error)) != SPR_OK)
            spri_error_prefix(error, "%s", each->path);
    return close_all(staging, status, error);
}

void spr_staging_free(spr_staging *staging) {
    if (staging)
        close_all(staging, SPR_ERROR_CANCELLED, NULL);
    free(staging);
}
