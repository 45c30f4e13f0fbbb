#include "io/stream/file.h"

#include "core/error.h"
#include "core/index.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MAX_LINKS = 40, NEW_FILE_MODE = 0666 };

static spr_status fail(spr_error *error) {
    if (errno == ENOMEM)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for writing");
    return SPRI_FAIL_SYSTEM(error, errno, "cannot write");
}

/* `name` in the folder of `path`, or NULL. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    char *joined;
    return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

/* A symbolic link stays, and the file that it names is replaced. */
static char *follow_links(const char *path) {
    char *current = strdup(path);
    char link[PATH_MAX];
    for (int depth = 0; current && depth < MAX_LINKS; depth++) {
        const ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = 0;
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

static char *temporary_beside(const char *target, const void *salt) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t bits = spri_mix(spri_mix((uintptr_t)salt + (uint64_t)getpid()) +
                                   (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
    char name[40];
    snprintf(name, sizeof name, ".spreorder-%016" PRIx64, bits);
    return beside(target, name);
}

/* A file with no name vanishes even if the process is killed. Not every file system has them. */
static int open_temporary(spri_file *file) {
    char *folder = beside(file->target, ".");
    int descriptor = -1;
    if (folder && access("/proc/self/fd", X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    free(folder);
    if (descriptor < 0) {
        descriptor = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
        file->is_named = descriptor >= 0;
    }
    return descriptor;
}

/* Only root may keep the owner, and only a member the group. If that is lost, the rights that were
 * the old group's must not pass to the writer's. */
static void inherit_rights(int descriptor, const struct stat *old) {
    const bool keeps_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                             fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    const mode_t as_others = (old->st_mode & S_IRWXO) << 3;
    fchmod(descriptor, old->st_mode & (S_IRWXU | S_IRWXO | (keeps_group ? S_IRWXG : as_others)));
}

/* Finds the folder, and fails now where the rename would fail after the work. */
static spr_status find_folder(spri_file *file, const struct stat *old, spr_error *error) {
    char *path = beside(file->target, ".");
    const bool is_found = path && stat(path, &file->folder) == 0;
    free(path);
    if (!is_found)
        return fail(error);
    const uid_t user = geteuid();
    if (old && (file->folder.st_mode & S_ISVTX) && user != 0 && user != old->st_uid &&
        user != file->folder.st_uid)
        return SPRI_FAIL_SYSTEM(error, EPERM,
                                "cannot write: in this folder, only a file's owner may replace it");
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx facts;
    if (old && statx(AT_FDCWD, file->target, 0, 0, &facts) == 0 &&
        (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT))
        return SPRI_FAIL(error, SPR_ERROR_IO,
                         "cannot write: a mounted file cannot be replaced; mount its folder");
#endif
    return SPR_OK;
}

static const char *name_in_folder(const spri_file *file) {
    const char *slash = strrchr(file->target, '/');
    return slash ? slash + 1 : file->target;
}

bool spri_file_has_same_target(const spri_file *a, const spri_file *b) {
    return a->target && b->target && a->folder.st_dev == b->folder.st_dev &&
           a->folder.st_ino == b->folder.st_ino && !strcmp(name_in_folder(a), name_in_folder(b));
}

static spr_status open_path(const char *path, spri_file *file, spr_error *error) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail(error);
    /* A device or a pipe cannot be replaced, nor the file behind a descriptor such as stdout. */
    if (exists && (!S_ISREG(old.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
                   strncmp(path, "/dev/fd/", 8) == 0)) {
        file->stream = fopen(path, "abe");
    } else {
        file->target = follow_links(path);
        file->temporary = file->target ? temporary_beside(file->target, file) : NULL;
        SPRI_TRY(file->temporary ? find_folder(file, exists ? &old : NULL, error) : fail(error));
        const int descriptor = open_temporary(file);
        if (descriptor < 0)
            return fail(error);
        if (exists)
            inherit_rights(descriptor, &old);
        file->stream = fdopen(descriptor, "wb");
        if (!file->stream)
            close(descriptor);
    }
    file->owns_stream = file->stream != NULL;
    return file->stream ? SPR_OK : fail(error);
}

spr_status spri_file_open(spr_sink sink, spri_file *file, spr_error *error) {
    file->stream = sink.stream;
    return sink.stream ? SPR_OK : open_path(sink.name, file, error);
}

spr_status spri_file_write(const spri_file *file, const void *data, size_t bytes,
                           spr_error *error) {
    return bytes == 0 || fwrite(data, 1, bytes, file->stream) == bytes ? SPR_OK : fail(error);
}

static bool give_name(spri_file *file) {
    char descriptor[40];
    snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", fileno(file->stream));
    file->is_named =
        linkat(AT_FDCWD, descriptor, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
    return file->is_named;
}

spr_status spri_file_finish(spri_file *file, spr_error *error) {
    if (!file->stream)
        return SPR_OK;
    if (fflush(file->stream) != 0)
        return fail(error);
    /* Unsynced, the new name could reach the disk before the bytes. EINVAL: this one cannot sync.
     */
    if (file->target && ((fsync(fileno(file->stream)) != 0 && errno != EINVAL) ||
                         (!file->is_named && !give_name(file))))
        return fail(error);
    FILE *stream = file->stream;
    file->stream = NULL;
    return file->owns_stream && fclose(stream) != 0 ? fail(error) : SPR_OK;
}

spr_status spri_file_close(spri_file *file, spr_status status, spr_error *error) {
    if (status == SPR_OK)
        status = spri_file_finish(file, error);
    if (file->owns_stream && file->stream)
        fclose(file->stream);
    if (status == SPR_OK && file->target && rename(file->temporary, file->target) != 0)
        status = fail(error);
    if (status != SPR_OK && file->is_named)
        unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    return status;
}
