/* Reading bzip2, xz, zstd, tar and zip with libarchive. */
#include "io/stream/layers.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive_input {
    spri_input base;
    struct archive *archive;
    bool is_archive;
    spr_error from_below; /* libarchive cannot carry our errors through its callback */
} archive_input;

static la_ssize_t supply(struct archive *archive, void *user, const void **data) {
    (void)archive;
    archive_input *self = user;
    spri_input *below = self->base.below;
    spri_text ahead;
    if (spri_input_peek(below, 1, &ahead, &self->from_below) != SPR_OK)
        return ARCHIVE_FATAL;
    below->begin = below->end;
    *data = ahead.at;
    return (la_ssize_t)spri_text_length(ahead);
}

static spr_status fail(const archive_input *self, spr_error *error) {
    if (self->from_below.status != SPR_OK)
        return spri_error_copy(error, &self->from_below);
    const char *reason = archive_error_string(self->archive);
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "the %s is damaged or cut short: %s",
                     self->is_archive ? "archive" : "compressed data",
                     reason ? reason : "no reason given");
}

static spr_status pull_data(spri_input *input, char *to, size_t room, size_t *got,
                            spr_error *error) {
    const archive_input *self = (archive_input *)input;
    const la_ssize_t count = archive_read_data(self->archive, to, room);
    if (count < 0)
        return fail(self, error);
    *got = (size_t)count;
    return SPR_OK;
}

static void close_archive(spri_input *input) {
    archive_read_free(((archive_input *)input)->archive);
}

spr_status spri_next_member(spri_input *archive, const char **name, spr_error *error) {
    archive_input *self = (archive_input *)archive;
    archive->begin = archive->end = 0;
    archive->pulled = archive->lines_taken = 0;
    archive->ended = true;
    for (*name = NULL; !*name;) {
        struct archive_entry *entry;
        const int outcome = archive_read_next_header(self->archive, &entry);
        if (outcome == ARCHIVE_EOF)
            return SPR_OK;
        if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN)
            return fail(self, error);
        if (archive_entry_filetype(entry) == AE_IFREG)
            *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
    }
    archive->ended = false;
    return SPR_OK;
}

spr_status spri_push_libarchive(spri_input **top, bool is_archive, spr_error *error) {
    SPRI_TRY(spri_input_push(top, sizeof(archive_input), pull_data, error));
    archive_input *self = (archive_input *)*top;
    self->is_archive = is_archive;
    self->archive = archive_read_new();
    if (!self->archive)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for libarchive");
    self->base.close = close_archive;
    if (is_archive) {
        archive_read_support_format_tar(self->archive);
        archive_read_support_format_zip_streamable(self->archive);
    } else {
        archive_read_support_filter_bzip2(self->archive);
        archive_read_support_filter_xz(self->archive);
        archive_read_support_filter_zstd(self->archive);
        archive_read_support_format_raw(self->archive);
        archive_read_support_format_empty(self->archive);
    }
    if (archive_read_open(self->archive, self, NULL, supply, NULL) != ARCHIVE_OK)
        return fail(self, error);
    const char *unused;
    return is_archive ? SPR_OK : spri_next_member(*top, &unused, error);
}
