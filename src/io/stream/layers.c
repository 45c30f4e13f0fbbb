/* Recognising the layers of a file. */
#include "io/stream/layers.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

enum { MAX_NESTING = 4, TAR_MAGIC_AT = 257, TAR_BLOCK = 512 };

spri_compression spri_compression_of_name(const char *name, size_t *stem_length) {
    static const char *const ENDINGS[] = {
        [SPRI_GZIP] = ".gz", [SPRI_BZIP2] = ".bz2", [SPRI_XZ] = ".xz", [SPRI_ZSTD] = ".zst"};
    const char *dot = strrchr(name, '.');
    for (int kind = SPRI_GZIP; dot && kind <= SPRI_ZSTD; kind++) {
        if (strcasecmp(dot, ENDINGS[kind]) == 0) {
            *stem_length = (size_t)(dot - name);
            return (spri_compression)kind;
        }
    }
    *stem_length = strlen(name);
    return SPRI_UNCOMPRESSED;
}

static spri_compression compression_of(spri_text head) {
    if (spri_text_starts(head, "\x1f\x8b", 2))
        return SPRI_GZIP;
    if (spri_text_starts(head, "BZh", 3) && spri_text_length(head) > 4 &&
        (head.at[4] == '1' || head.at[4] == '\x17'))
        return SPRI_BZIP2;
    if (spri_text_starts(head, "\xfd\x37zXZ", 5))
        return SPRI_XZ;
    /* The second is a skippable frame, with which parallel zstd starts. */
    if (spri_text_starts(head, "\x28\xb5\x2f\xfd", 4) || spri_text_starts(head, "P*M\x18", 4))
        return SPRI_ZSTD;
    return SPRI_UNCOMPRESSED;
}

spr_status spri_push_decompressors(spri_input **top, bool *is_archive, spr_error *error) {
    for (int depth = 0; depth <= MAX_NESTING; depth++) {
        spri_text head;
        SPRI_TRY(spri_input_peek(*top, TAR_BLOCK, &head, error));
        const spri_compression kind = compression_of(head);
        if (kind == SPRI_UNCOMPRESSED) {
            *is_archive =
                spri_text_starts(head, "PK\x03\x04", 4) ||
                (spri_text_length(head) >= TAR_BLOCK &&
                 memcmp(head.at + TAR_MAGIC_AT, "ustar", 5) == 0 && memchr(head.at, 0, TAR_BLOCK));
            return SPR_OK;
        }
        SPRI_TRY(kind == SPRI_GZIP ? spri_push_gzip(top, error)
                                   : spri_push_libarchive(top, false, error));
    }
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "compressed more than %d times over", MAX_NESTING);
}

typedef struct utf16_input {
    spri_input base;
    iconv_t converter;
    char converted[1 << 12]; /* so that a caller may ask for less than a character */
    size_t begin;
    size_t end;
} utf16_input;

static spr_status pull_utf16(spri_input *input, char *to, size_t room, size_t *got,
                             spr_error *error) {
    utf16_input *self = (utf16_input *)input;
    if (self->begin == self->end) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(input->below, sizeof self->converted, &ahead, error));
        char *from = (char *)ahead.at;
        char *next = self->converted;
        size_t left =
            (size_t)spri_min((int64_t)spri_text_length(ahead), sizeof self->converted / 2);
        size_t free_bytes = sizeof self->converted;
        iconv(self->converter, &from, &left, &next, &free_bytes);
        if (next == self->converted && left > 0)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "the UTF-16 text is damaged or cut short");
        input->below->begin += (size_t)(from - ahead.at);
        self->begin = 0;
        self->end = (size_t)(next - self->converted);
    }
    *got = (size_t)spri_min((int64_t)room, (int64_t)(self->end - self->begin));
    memcpy(to, self->converted + self->begin, *got);
    self->begin += *got;
    return SPR_OK;
}

static void close_utf16(spri_input *input) {
    iconv_close(((utf16_input *)input)->converter);
}

static spr_status push_utf16(spri_input **top, spr_error *error) {
    SPRI_TRY(spri_input_push(top, sizeof(utf16_input), pull_utf16, error));
    utf16_input *self = (utf16_input *)*top;
    self->converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)self->converter == -1)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, "cannot decode UTF-16: %s", strerror(errno));
    self->base.close = close_utf16;
    return SPR_OK;
}

static spr_status pull_with_newlines(spri_input *input, char *to, size_t room, size_t *got,
                                     spr_error *error) {
    SPRI_TRY(spri_input_read(input->below, to, room, got, error));
    for (size_t i = 0; i < *got; i++)
        if (to[i] == '\r')
            to[i] = '\n';
    return SPR_OK;
}

spr_status spri_push_text_decoders(spri_input **top, spr_error *error) {
    spri_text head;
    SPRI_TRY(spri_input_peek(*top, SPRI_WINDOW, &head, error));
    if (spri_text_starts(head, "\xff\xfe", 2) || spri_text_starts(head, "\xfe\xff", 2))
        SPRI_TRY(push_utf16(top, error));
    else if (spri_text_starts(head, "\xef\xbb\xbf", 3))
        (*top)->begin += 3;
    SPRI_TRY(spri_input_peek(*top, SPRI_WINDOW, &head, error));
    const size_t length = spri_text_length(head);
    if (!memchr(head.at, '\n', length) && length > 1 && memchr(head.at, '\r', length - 1))
        return spri_input_push(top, sizeof **top, pull_with_newlines, error);
    return SPR_OK;
}
