/* Writing a file beside its target and renaming it into place, so that a failure leaves the old
 * file whole. */
#ifndef SPRI_IO_STREAM_FILE_H
#define SPRI_IO_STREAM_FILE_H

#include "spreorder/io.h"

#include <sys/stat.h>

/* Zeroed before spri_file_open. */
typedef struct spri_file {
    FILE *stream;
    bool owns_stream;
    bool is_named;   /* the temporary file has its name yet */
    char *target;    /* NULL unless a file is being replaced */
    char *temporary; /* beside the target */
    struct stat folder;
} spri_file;

/* Close the file even if this fails. */
spr_status spri_file_open(spr_sink sink, spri_file *file, spr_error *error);

bool spri_file_has_same_target(const spri_file *a, const spri_file *b);

spr_status spri_file_write(const spri_file *file, const void *data, size_t bytes, spr_error *error);

/* Does all that closing may fail at, short of replacing the target. */
spr_status spri_file_finish(spri_file *file, spr_error *error);

/* Puts the file in place if `status` is SPR_OK, else discards it. Returns the outcome. */
spr_status spri_file_close(spri_file *file, spr_status status, spr_error *error);

#endif
