/* Compression, archives and text encodings, as layers over an input or under an output. */
#ifndef SPRI_IO_STREAM_LAYERS_H
#define SPRI_IO_STREAM_LAYERS_H

#include "io/stream/input.h"

typedef enum spri_compression {
    SPRI_UNCOMPRESSED,
    SPRI_GZIP,
    SPRI_BZIP2,
    SPRI_XZ,
    SPRI_ZSTD
} spri_compression;

/* The compression that a name's ending asks for, and the length of the name without it. */
spri_compression spri_compression_of_name(const char *name, size_t *stem_length);

/* Pushes a decoder for each compression that the content shows. Says if an archive is next. */
spr_status spri_push_decompressors(spri_input **top, bool *is_archive, spr_error *error);

/* Drops a byte-order mark, and turns UTF-16 and lone carriage returns into plain text. */
spr_status spri_push_text_decoders(spri_input **top, spr_error *error);

spr_status spri_push_gzip(spri_input **top, spr_error *error);
spr_status spri_push_zlib(spri_input **top, spr_error *error); /* ends with its one stream */
spr_status spri_push_libarchive(spri_input **top, bool is_archive, spr_error *error);

/* Moves an archive's input to its next file. `name` is NULL after the last. */
spr_status spri_next_member(spri_input *archive, const char **name, spr_error *error);

/* Compresses into `stream`, or with SPRI_UNCOMPRESSED makes a zip of stored members. */
typedef struct spri_packer spri_packer;
spr_status spri_packer_open(FILE *stream, spri_compression compression, spri_packer **packer,
                            spr_error *error);
spr_status spri_packer_begin_member(spri_packer *packer, const char *name, int64_t bytes,
                                    spr_error *error);
spr_status spri_packer_write(spri_packer *packer, const void *data, size_t bytes, spr_error *error);

/* Frees the packer, having written its end if `status` is SPR_OK. Returns the outcome. */
spr_status spri_packer_close(spri_packer *packer, spr_status status, spr_error *error);

#endif
