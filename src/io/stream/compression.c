/* Recognising compression and archives. */
#include "io/stream/layers.h"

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
