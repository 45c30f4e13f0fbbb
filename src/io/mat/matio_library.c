#include "io/mat/matio_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards these too */
static spri_matio loaded;
static char complaint[200];

static void keep_complaint(int level, char *message) { // NOLINT(readability-non-const-parameter)
    if (level <= (MATIO_LOG_LEVEL_CRITICAL) && !complaint[0])
        snprintf(complaint, sizeof complaint, ": %.*s", (int)strcspn(message, "\n"), message);
}

static spr_status load(spr_error *error) {
    void *module = dlopen(strrchr(SPRI_MATIO_PATH, '/') + 1, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        module = dlopen(SPRI_MATIO_PATH, RTLD_NOW | RTLD_LOCAL);
    spri_matio found;
    bool is_whole = module != NULL;
#define FIND(name) is_whole = is_whole && (*(void **)&found.name = dlsym(module, #name)) != NULL;
    SPRI_MATIO_FUNCTIONS(FIND)
#undef FIND
    if (!is_whole)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, ".mat files need matio; install it (%s)",
                         dlerror());
    loaded = found;
    loaded.Mat_LogInitFunc("spreorder", keep_complaint);
    return SPR_OK;
}

spr_status spri_matio_enter(const spri_matio **matio, spr_error *error) {
    pthread_mutex_lock(&lock);
    const spr_status status = loaded.Mat_Open ? SPR_OK : load(error);
    if (status != SPR_OK)
        pthread_mutex_unlock(&lock);
    else
        complaint[0] = 0;
    *matio = &loaded;
    return status;
}

void spri_matio_leave(void) {
    pthread_mutex_unlock(&lock);
}

spr_status spri_matio_check(bool succeeded, spr_status failure, const char *what,
                            spr_error *error) {
    if (succeeded && !complaint[0])
        return SPR_OK;
    return SPRI_FAIL(error, failure, "matio cannot %s%s", what, complaint);
}

spr_status spri_spool_open(spri_spool *spool, spr_error *error) {
    const char *folder = secure_getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    snprintf(spool->path, sizeof spool->path, "%s/spreorder-XXXXXX", folder);
    const int descriptor = mkostemp(spool->path, O_CLOEXEC);
    spool->stream = descriptor < 0 ? NULL : fdopen(descriptor, "r+b");
    if (spool->stream)
        return SPR_OK;
    const int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(spool->path);
    }
    return SPRI_FAIL(error, SPR_ERROR_IO, "cannot make a temporary file in %s: %s", folder,
                     strerror(cause));
}

void spri_spool_remove(spri_spool *spool) {
    if (!spool->stream)
        return;
    fclose(spool->stream);
    unlink(spool->path);
}

spr_status spri_check_mat_length(const char *path, int64_t *bytes, spr_error *error) {
    enum { VERSION_AT = 124, HEADER = 128, TAG = 8 };
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return SPRI_FAIL(error, SPR_ERROR_IO, "cannot open: %s", strerror(errno));
    *bytes = lseek(file, 0, SEEK_END);
    char version[4] = "";
    const bool has_version = pread(file, version, sizeof version, VERSION_AT) == sizeof version;
    const bool is_big_endian = !memcmp(version, "\1\0MI", sizeof version);
    int64_t end = has_version && (is_big_endian || !memcmp(version, "\0\1IM", sizeof version))
                      ? HEADER
                      : *bytes;
    while (end < *bytes) {
        uint32_t tag[2] = {0, 0};
        const bool is_there = pread(file, tag, TAG, end) == TAG;
        end += TAG + (int64_t)(!is_there ? 0 : is_big_endian ? __builtin_bswap32(tag[1]) : tag[1]);
    }
    close(file);
    if (end > *bytes)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "the file is cut short: %" PRId64 " bytes promised, %" PRId64 " found",
                         end, *bytes);
    return SPR_OK;
}
