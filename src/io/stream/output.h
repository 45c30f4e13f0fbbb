/* A sink's file, compressed if its name asks for that. The functions are those of file.h. */
#ifndef SPRI_IO_STREAM_OUTPUT_H
#define SPRI_IO_STREAM_OUTPUT_H

#include "io/stream/file.h"
#include "io/stream/layers.h"

typedef struct spri_output {
    spri_file file;
    spri_packer *packer;
} spri_output;

spr_status spri_output_check(const char *name, bool as_zip, spr_error *error);
spr_status spri_output_open(spr_sink sink, bool as_zip, spri_output *output, spr_error *error);
spr_status spri_output_write(spri_output *output, const void *data, size_t bytes, spr_error *error);
spr_status spri_output_close(spri_output *output, spr_status status, spr_error *error);

#endif
