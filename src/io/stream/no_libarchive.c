/* Stands in for gzip.c, unpack.c and pack.c in a build without libarchive. */
#include "io/stream/layers.h"

static spr_status not_built(spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "this build cannot handle compressed files, archives or .npz; install "
                     "libarchive-dev and zlib1g-dev, and build again");
}

spr_status spri_push_gzip(spri_input **top, spr_error *error) {
    (void)top;
    return not_built(error);
}

spr_status spri_push_zlib(spri_input **top, spr_error *error) {
    return spri_push_gzip(top, error);
}

spr_status spri_push_libarchive(spri_input **top, bool is_archive, spr_error *error) {
    (void)top, (void)is_archive;
    return not_built(error);
}

spr_status spri_next_member(spri_input *archive, const char **name, spr_error *error) {
    (void)archive, (void)name;
    return not_built(error);
}

spr_status spri_packer_open(FILE *stream, spri_compression compression, spri_packer **packer,
                            spr_error *error) {
    (void)stream, (void)compression, (void)packer;
    return not_built(error);
}

spr_status spri_packer_begin_member(spri_packer *packer, const char *name, int64_t bytes,
                                    spr_error *error) {
    (void)packer, (void)name, (void)bytes;
    return not_built(error);
}

spr_status spri_packer_write(spri_packer *packer, const void *data, size_t bytes,
                             spr_error *error) {
    (void)packer, (void)data, (void)bytes;
    return not_built(error);
}

spr_status spri_packer_close(spri_packer *packer, spr_status status, spr_error *error) {
    (void)packer, (void)status;
    return not_built(error);
}
