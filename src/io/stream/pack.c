/* Writing compressed files and zips with libarchive. Its zstd has no checksum, so that is left to
 * libzstd. */
#include "io/stream/layers.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

/* libarchive brings libzstd but not its header, so this is the stable part that is needed. */
typedef struct ZSTD_CCtx ZSTD_CCtx;
typedef struct {
    const void *src;
    size_t size, pos;
} ZSTD_inBuffer;
typedef struct {
    void *dst;
    size_t size, pos;
} ZSTD_outBuffer;
enum { ZSTD_e_continue = 0, ZSTD_e_end = 2, ZSTD_c_checksumFlag = 201 };
ZSTD_CCtx *ZSTD_createCCtx(void);
size_t ZSTD_freeCCtx(ZSTD_CCtx *context);
size_t ZSTD_CCtx_setParameter(ZSTD_CCtx *context, int parameter, int value);
size_t ZSTD_compressStream2(ZSTD_CCtx *context, ZSTD_outBuffer *out, ZSTD_inBuffer *in, int mode);
unsigned ZSTD_isError(size_t code);

/* A fixed date keeps a zip's bytes the same from run to run. It is early in 1980, their epoch. */
enum { MEMBER_DATE = 315705600, MAX_STEP = 1 << 26 };

struct spri_packer {
    struct archive *archive;
    ZSTD_CCtx *zstd; /* NULL for any other compression */
    FILE *stream;
    int write_errno;
};

/* After a failure the rest is dropped, so that libarchive can still close in good order. */
static void put(spri_packer *packer, const void *data, size_t bytes) {
    if (!packer->write_errno && fwrite(data, 1, bytes, packer->stream) != bytes)
        packer->write_errno = errno;
}

static void put_through_zstd(spri_packer *packer, ZSTD_inBuffer in, int mode) {
    char block[1 << 16];
    for (bool has_more = true; has_more && !packer->write_errno;) {
        ZSTD_outBuffer out = {block, sizeof block, 0};
        const size_t held_back = ZSTD_compressStream2(packer->zstd, &out, &in, mode);
        if (ZSTD_isError(held_back))
            packer->write_errno = ENOMEM; /* its one way to fail on sound arguments */
        put(packer, block, out.pos);
        has_more = mode == ZSTD_e_end ? held_back > 0 : in.pos < in.size;
    }
}

static la_ssize_t deliver(struct archive *archive, void *user, const void *data, size_t bytes) {
    (void)archive;
    spri_packer *packer = user;
    if (packer->zstd)
        put_through_zstd(packer, (ZSTD_inBuffer){data, bytes, 0}, ZSTD_e_continue);
    else
        put(packer, data, bytes);
    return (la_ssize_t)bytes;
}

static spr_status check(const spri_packer *packer, bool succeeded, spr_error *error) {
    if (packer->write_errno)
        return SPRI_FAIL_SYSTEM(error, packer->write_errno, "cannot write");
    if (succeeded)
        return SPR_OK;
    const char *reason = archive_error_string(packer->archive);
    return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "libarchive failed: %s",
                     reason ? reason : "no reason given");
}

static bool configure(struct archive *archive, spri_compression compression) {
    static const int FILTERS[] = {[SPRI_UNCOMPRESSED] = ARCHIVE_FILTER_NONE,
                                  [SPRI_GZIP] = ARCHIVE_FILTER_GZIP,
                                  [SPRI_BZIP2] = ARCHIVE_FILTER_BZIP2,
                                  [SPRI_XZ] = ARCHIVE_FILTER_XZ,
                                  [SPRI_ZSTD] = ARCHIVE_FILTER_NONE};
    if (archive_write_add_filter(archive, FILTERS[compression]) != ARCHIVE_OK ||
        archive_write_set_bytes_per_block(archive, 0) != ARCHIVE_OK)
        return false;
    if (compression == SPRI_GZIP)
        archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
    if (compression != SPRI_UNCOMPRESSED)
        return archive_write_set_format_raw(archive) == ARCHIVE_OK;
    return archive_write_set_format_zip(archive) == ARCHIVE_OK &&
           archive_write_zip_set_compression_store(archive) == ARCHIVE_OK;
}

spr_status spri_packer_open(FILE *stream, spri_compression compression, spri_packer **packer,
                            spr_error *error) {
    spri_packer *self = *packer = spri_new(sizeof *self, error);
    if (!self)
        return SPR_ERROR_MEMORY;
    self->stream = stream;
    self->archive = archive_write_new();
    self->zstd = compression == SPRI_ZSTD ? ZSTD_createCCtx() : NULL;
    if (!self->archive || (compression == SPRI_ZSTD && !self->zstd))
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for libarchive");
    if (self->zstd)
        ZSTD_CCtx_setParameter(self->zstd, ZSTD_c_checksumFlag, 1);
    SPRI_TRY(check(self,
                   configure(self->archive, compression) &&
                       archive_write_open(self->archive, self, NULL, deliver, NULL) == ARCHIVE_OK,
                   error));
    return compression == SPRI_UNCOMPRESSED ? SPR_OK
                                            : spri_packer_begin_member(self, "data", 0, error);
}

spr_status spri_packer_begin_member(spri_packer *packer, const char *name, int64_t bytes,
                                    spr_error *error) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for libarchive");
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, MEMBER_DATE, 0);
    archive_entry_set_size(entry, bytes);
    const int outcome = archive_write_header(packer->archive, entry);
    archive_entry_free(entry);
    return check(packer, outcome == ARCHIVE_OK, error);
}

spr_status spri_packer_write(spri_packer *packer, const void *data, size_t bytes,
                             spr_error *error) {
    for (size_t at = 0; at < bytes; at += MAX_STEP) {
        const la_ssize_t step = spri_min((int64_t)(bytes - at), MAX_STEP);
        SPRI_TRY(check(packer,
                       archive_write_data(packer->archive, (const char *)data + at, (size_t)step) ==
                           step,
                       error));
    }
    return SPR_OK;
}

spr_status spri_packer_close(spri_packer *packer, spr_status status, spr_error *error) {
    if (status == SPR_OK) {
        const bool is_closed = archive_write_close(packer->archive) == ARCHIVE_OK;
        if (packer->zstd)
            put_through_zstd(packer, (ZSTD_inBuffer){"", 0, 0}, ZSTD_e_end);
        status = check(packer, is_closed, error);
    } else {
        packer->write_errno = ECANCELED;
    }
    archive_write_free(packer->archive);
    ZSTD_freeCCtx(packer->zstd);
    free(packer);
    return status;
}
