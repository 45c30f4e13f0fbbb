/* Reading gzip and bare zlib streams with zlib itself, as libarchive checks no gzip's sum. */
#include "io/stream/layers.h"

#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MAX_STEP = 1 << 30 };

typedef struct gzip_input {
    spri_input base;
    z_stream zlib;
    bool is_gzip;
    bool between_members;
} gzip_input;

static spr_status pull_gzip(spri_input *input, char *to, size_t room, size_t *got,
                            spr_error *error) {
    gzip_input *self = (gzip_input *)input;
    z_stream *zlib = &self->zlib;
    const char *kind = self->is_gzip ? "gzip" : "compressed";
    zlib->next_out = (Bytef *)to;
    zlib->avail_out = (uInt)spri_min((int64_t)room, MAX_STEP);
    while (zlib->next_out == (Bytef *)to) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(input->below, 1, &ahead, error));
        /* Tapes and some servers pad the end with zeros. */
        if (self->between_members && (!self->is_gzip || ahead.at == ahead.end || *ahead.at == 0))
            break;
        if (self->between_members)
            inflateReset(zlib);
        zlib->next_in = (Bytef *)ahead.at;
        zlib->avail_in = (uInt)spri_text_length(ahead);
        const int outcome = inflate(zlib, Z_NO_FLUSH);
        input->below->begin += spri_text_length(ahead) - zlib->avail_in;
        self->between_members = outcome == Z_STREAM_END;
        if (outcome == Z_BUF_ERROR)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "the %s data is cut short", kind);
        if (outcome == Z_MEM_ERROR)
            return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for zlib");
        if (outcome != Z_OK && outcome != Z_STREAM_END)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "the %s data is damaged: %s", kind,
                             zlib->msg ? zlib->msg : "no reason given");
    }
    *got = (size_t)((char *)zlib->next_out - to);
    return SPR_OK;
}

static void close_gzip(spri_input *input) {
    inflateEnd(&((gzip_input *)input)->zlib);
}

static spr_status push(spri_input **top, bool is_gzip, spr_error *error) {
    SPRI_TRY(spri_input_push(top, sizeof(gzip_input), pull_gzip, error));
    gzip_input *self = (gzip_input *)*top;
    self->is_gzip = is_gzip;
    if (inflateInit2(&self->zlib, is_gzip ? GZIP_WINDOW_BITS : MAX_WBITS) != Z_OK)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for zlib");
    (*top)->close = close_gzip;
    return SPR_OK;
}

spr_status spri_push_gzip(spri_input **top, spr_error *error) {
    return push(top, true, error);
}

spr_status spri_push_zlib(spri_input **top, spr_error *error) {
    return push(top, false, error);
}
