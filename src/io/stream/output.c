#include "io/stream/output.h"

spr_sink spr_to_path(const char *path) {
    return (spr_sink){.name = path};
}

spr_sink spr_to_stream(FILE *stream, const char *name) {
    return (spr_sink){.name = !stream ? NULL : name ? name : "stream", .stream = stream};
}

spr_status spri_output_check(const char *name, bool as_zip, spr_error *error) {
    size_t unused;
    if (as_zip && spri_compression_of_name(name, &unused) != SPRI_UNCOMPRESSED)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "an .npz is a zip, and is not compressed again");
    return SPR_OK;
}

spr_status spri_output_open(spr_sink sink, bool as_zip, spri_output *output, spr_error *error) {
    size_t unused;
    const spri_compression compression = spri_compression_of_name(sink.name, &unused);
    SPRI_TRY(spri_output_check(sink.name, as_zip, error));
    SPRI_TRY(spri_file_open(sink, &output->file, error));
    if (as_zip || compression != SPRI_UNCOMPRESSED)
        return spri_packer_open(output->file.stream, compression, &output->packer, error);
    return SPR_OK;
}

spr_status spri_output_write(spri_output *output, const void *data, size_t bytes,
                             spr_error *error) {
    return output->packer ? spri_packer_write(output->packer, data, bytes, error)
                          : spri_file_write(&output->file, data, bytes, error);
}

spr_status spri_output_close(spri_output *output, spr_status status, spr_error *error) {
    if (output->packer)
        status = spri_packer_close(output->packer, status, error);
    return spri_file_close(&output->file, status, error);
}
