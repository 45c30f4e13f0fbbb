/* .mat files of version 7.3, through matio. It is loaded at its first use: with HDF5 behind it,
 * linking it would slow every start. */
#include "io/mat/mat.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <matio.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
#define MATIO_FUNCTIONS(X)                                                                         \
    X(Mat_Open) X(Mat_CreateVer) X(Mat_Close) X(Mat_VarReadNextInfo) X(Mat_VarReadDataAll)         \
    X(Mat_VarGetNumberOfFields) X(Mat_VarGetStructFieldByIndex) X(Mat_VarGetStructFieldnames)      \
    X(Mat_VarCreate) X(Mat_VarWrite) X(Mat_VarFree)
// clang-format on

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards matio, and these */
static char complaint[200];
static struct {
    /* Declared here, as the message is const only from matio 1.5.27 on. */
    int (*Mat_LogInitFunc)(const char *program, void (*log)(int level, const char *message));
#define DECLARE(name) __typeof__(name) *(name);
    MATIO_FUNCTIONS(DECLARE)
#undef DECLARE
} matio;

static void keep_complaint(int level, const char *message) {
    if (level <= (MATIO_LOG_LEVEL_CRITICAL) && !complaint[0])
        snprintf(complaint, sizeof complaint, ": %.*s", (int)strcspn(message, "\n"), message);
}

static spr_status load(spr_error *error) {
    void *module = dlopen(strrchr(SPRI_MATIO_PATH, '/') + 1, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        module = dlopen(SPRI_MATIO_PATH, RTLD_NOW | RTLD_LOCAL);
    bool is_whole = module != NULL;
#define FIND(name) is_whole = is_whole && (*(void **)&matio.name = dlsym(module, #name)) != NULL;
    MATIO_FUNCTIONS(FIND)
    FIND(Mat_LogInitFunc)
#undef FIND
    if (!is_whole)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         ".mat files of version 7.3 need matio; install it (%s)", dlerror());
    matio.Mat_LogInitFunc("spreorder", keep_complaint);
    return SPR_OK;
}

spr_status spri_check_mat_7_3_support(spr_error *error) {
    pthread_mutex_lock(&lock);
    const spr_status status = matio.Mat_LogInitFunc ? SPR_OK : load(error);
    pthread_mutex_unlock(&lock);
    return status;
}

/* Some of matio's calls report a failure only to its log. */
static spr_status check(bool succeeded, spr_status failure, const char *what, spr_error *error) {
    if (succeeded && !complaint[0])
        return SPR_OK;
    const spr_status status = SPRI_FAIL(error, failure, "matio cannot %s%s", what, complaint);
    complaint[0] = 0;
    return status;
}

/* matio takes only paths, so a stream goes through a temporary file. */
typedef struct spool {
    char path[PATH_MAX];
    FILE *stream;
} spool;

static spr_status fail_on_spool(const spool *file, spr_error *error) {
    return SPRI_FAIL_SYSTEM(
        error, errno, "cannot use the temporary file %s, whose folder TMPDIR sets", file->path);
}

static spr_status open_spool(spool *file, spr_error *error) {
    const char *folder = secure_getenv("TMPDIR");
    snprintf(file->path, sizeof file->path, "%s/spreorder-XXXXXX",
             folder && *folder ? folder : "/tmp");
    const int descriptor = mkostemp(file->path, O_CLOEXEC);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "r+b");
    const spr_status status = file->stream ? SPR_OK : fail_on_spool(file, error);
    if (descriptor >= 0 && !file->stream) {
        close(descriptor);
        unlink(file->path);
    }
    return status;
}

static void remove_spool(spool *file) {
    if (!file->stream)
        return;
    fclose(file->stream);
    unlink(file->path);
}

static spr_status fill_spool(spri_reader *reader, spool *file) {
    SPRI_TRY(open_spool(file, reader->error));
    for (;;) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &ahead, reader->error));
        const size_t length = spri_text_length(ahead);
        if (length == 0)
            return SPR_OK;
        if (fwrite(ahead.at, 1, length, file->stream) != length || fflush(file->stream) != 0)
            return fail_on_spool(file, reader->error);
        reader->input->begin += length;
        SPRI_TRY(spri_progress_tell(reader->progress, "reading", spri_input_fraction(reader->input),
                                    reader->error));
    }
}

/* Offers a variable, or each field of a struct. Sets `best` to one that takes the lead. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as SPRI_MAT_DEPTH
static void offer(spri_mat_choice *choice, matvar_t *given, const char *parent, const char *name,
                  int depth, matvar_t **best) {
    spri_mat_variable variable = {0};
    if (given && name && given->rank == 2 && given->dims && given->dims[0] <= INT64_MAX / 64 &&
        given->dims[1] <= INT64_MAX / 64) {
        variable = (spri_mat_variable){.kind = given->class_type,
                                       .flags = (given->isComplex ? SPRI_MAT_COMPLEX : 0U) |
                                                (given->isLogical ? SPRI_MAT_LOGICAL : 0U),
                                       .rows = (int64_t)given->dims[0],
                                       .cols = (int64_t)given->dims[1]};
        spri_mat_name(&variable, parent, name, SPRI_MAT_NAME);
    }
    if (variable.kind == SPRI_MX_STRUCT && given->data && variable.rows == 1 &&
        variable.cols == 1 && depth < SPRI_MAT_DEPTH)
        for (size_t i = 0; i < matio.Mat_VarGetNumberOfFields(given); i++)
            offer(choice, matio.Mat_VarGetStructFieldByIndex(given, i, 0), variable.name,
                  matio.Mat_VarGetStructFieldnames(given)[i], depth + 1, best);
    else if (spri_mat_offer(choice, &variable))
        *best = given;
}

static spr_status copy_part(spri_reader *reader, uint32_t storage, const void *data, int64_t count,
                            spri_mat_part *part) {
    if (!data || spri_mat_size_of(storage) == 0)
        return SPR_OK; /* it stays empty, and is refused if the sizes need it */
    *part = (spri_mat_part){.storage = storage, .count = count};
    return spri_buffer_import(reader->context, data, count, (size_t)spri_mat_size_of(storage),
                              &part->buffer, reader->error);
}

static spr_status load_parts(spri_reader *reader, mat_t *file, matvar_t *given, int64_t bytes,
                             spri_mat_variable *variable) {
    /* Deflate packs about 1,000 numbers into a byte, and a size may be 64 times its entries. */
    enum { ENTRIES_PER_BYTE = 16 };
    const bool is_sparse = variable->kind == SPRI_MX_SPARSE;
    const double cells = is_sparse ? 0 : (double)variable->rows * (double)variable->cols;
    SPRI_TRY(spri_check_dimension(reader, cells, ENTRIES_PER_BYTE * bytes, ""));
    SPRI_TRY(check(given->data || matio.Mat_VarReadDataAll(file, given) == 0, SPR_ERROR_PARSE,
                   "read the variable", reader->error));
    spri_mat_part *parts = variable->parts;
    const mat_sparse_t *sparse = is_sparse ? given->data : NULL;
    if (sparse) {
        SPRI_TRY(copy_part(reader, SPRI_MI_UINT32, sparse->ir, sparse->nir, parts++));
        SPRI_TRY(copy_part(reader, SPRI_MI_UINT32, sparse->jc, sparse->njc, parts));
    }
    const void *data = sparse ? sparse->data : given->data;
    const mat_complex_split_t *split = given->isComplex ? data : NULL;
    const int64_t count = sparse ? sparse->ndata : (int64_t)cells;
    SPRI_TRY(copy_part(reader, given->data_type, split ? split->Re : data, count,
                       &variable->parts[SPRI_MAT_REAL]));
    return copy_part(reader, given->data_type, split ? split->Im : NULL, count,
                     &variable->parts[SPRI_MAT_IMAG]);
}

static spr_status load_path(spri_mat_choice *choice, const char *path, int64_t bytes) {
    spri_reader *reader = choice->reader;
    mat_t *file = matio.Mat_Open(path, MAT_ACC_RDONLY);
    matvar_t *owner = NULL;
    matvar_t *best = NULL;
    for (matvar_t *next; file && (next = matio.Mat_VarReadNextInfo(file));) {
        const int rank = choice->rank;
        offer(choice, next, "", next->name, 0, &best);
        matio.Mat_VarFree(choice->rank > rank ? owner : next);
        owner = choice->rank > rank ? next : owner;
    }
    spr_status status = check(file != NULL, SPR_ERROR_PARSE,
                              "open it, so it may be damaged or cut short", reader->error);
    if (status == SPR_OK && best && choice->rivals == 0)
        status = load_parts(reader, file, best, bytes, &choice->best);
    matio.Mat_VarFree(owner);
    if (file)
        matio.Mat_Close(file);
    return status;
}

spr_status spri_mat_load_7_3(spri_mat_choice *choice) {
    spri_reader *reader = choice->reader;
    SPRI_TRY(spri_check_mat_7_3_support(reader->error));
    const bool is_in_place = reader->path && !reader->input->below;
    spool copy = {0};
    spr_status status = is_in_place ? SPR_OK : fill_spool(reader, &copy);
    pthread_mutex_lock(&lock);
    if (status == SPR_OK)
        status = is_in_place ? load_path(choice, reader->path, reader->input->size)
                             : load_path(choice, copy.path, reader->input->pulled);
    pthread_mutex_unlock(&lock);
    remove_spool(&copy);
    return status;
}

static spr_status save_path(const spri_mat_variable *variable, const char *path, spr_error *error) {
    const spri_mat_part *parts = variable->parts;
    mat_complex_split_t split = {parts[SPRI_MAT_REAL].buffer.data,
                                 parts[SPRI_MAT_IMAG].buffer.data};
    void *values = variable->flags & SPRI_MAT_COMPLEX ? &split : split.Re;
    const mat_uint32_t nnz = (mat_uint32_t)parts[SPRI_MAT_ROWS].count;
    mat_sparse_t sparse = {.nzmax = nnz ? nnz : 1,
                           .ir = parts[SPRI_MAT_ROWS].buffer.data,
                           .nir = nnz,
                           .jc = parts[SPRI_MAT_OFFSETS].buffer.data,
                           .njc = (mat_uint32_t)parts[SPRI_MAT_OFFSETS].count,
                           .ndata = nnz,
                           .data = values};
    size_t shape[2] = {(size_t)variable->rows, (size_t)variable->cols};
    /* matio's own header has the time, so that no two files would be alike. */
    mat_t *file = matio.Mat_CreateVer(
        path, "MATLAB 7.3 MAT-file, written by spreorder, HDF5 schema 1.00 .", MAT_FT_MAT73);
    matvar_t *made = matio.Mat_VarCreate(variable->name, (enum matio_classes)variable->kind,
                                         (enum matio_types)parts[SPRI_MAT_REAL].storage, 2, shape,
                                         variable->kind == SPRI_MX_SPARSE ? &sparse : values,
                                         (int)variable->flags | MAT_F_DONT_COPY_DATA);
    bool is_saved = file && made && matio.Mat_VarWrite(file, made, MAT_COMPRESSION_NONE) == 0;
    matio.Mat_VarFree(made);
    is_saved &= file && matio.Mat_Close(file) == 0;
    return check(is_saved, SPR_ERROR_IO, "write it", error);
}

static spr_status save_through(spri_writer *writer, const spri_mat_variable *variable,
                               spool *copy) {
    enum { HDF5_OVERHEAD = 1 << 16, INDEX_BYTES = 8 };
    int64_t room = HDF5_OVERHEAD;
    for (int i = 0; i < SPRI_MAT_PARTS; i++)
        room += variable->parts[i].count *
                (i < SPRI_MAT_REAL ? INDEX_BYTES : spri_mat_size_of(variable->parts[i].storage));
    SPRI_TRY(open_spool(copy, writer->error));
    /* After a failed write, HDF5 crashes when the process exits. So the room is proved first. */
    if ((errno = posix_fallocate(fileno(copy->stream), 0, room)) != 0)
        return fail_on_spool(copy, writer->error);
    pthread_mutex_lock(&lock);
    const spr_status status = save_path(variable, copy->path, writer->error);
    pthread_mutex_unlock(&lock);
    SPRI_TRY(status);
    char block[1 << 16];
    for (size_t got, done = 0; (got = fread(block, 1, sizeof block, copy->stream)); done += got)
        SPRI_TRY(spri_writer_put(writer, block, got, fmin((double)done / (double)room, 1)));
    return ferror(copy->stream) ? fail_on_spool(copy, writer->error) : SPR_OK;
}

spr_status spri_mat_save_7_3(spri_writer *writer, const spri_mat_variable *variable) {
    SPRI_TRY(spri_check_mat_7_3_support(writer->error));
    spool copy = {0};
    const spr_status status = save_through(writer, variable, &copy);
    remove_spool(&copy);
    return status;
}
