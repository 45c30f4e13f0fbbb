/* matio, loaded at its first use: with HDF5 behind it, linking it would slow every start. */
#ifndef SPRI_IO_MAT_MATIO_LIBRARY_H
#define SPRI_IO_MAT_MATIO_LIBRARY_H

#include "core/error.h"

#include <limits.h>
#include <matio.h>

// clang-format off
#define SPRI_MATIO_FUNCTIONS(X)                                                                    \
    X(Mat_LogInitFunc) X(Mat_Open) X(Mat_CreateVer) X(Mat_Close)                                   \
    X(Mat_VarReadNextInfo) X(Mat_VarReadDataAll) X(Mat_VarGetNumberOfFields)                       \
    X(Mat_VarGetStructFieldByIndex) X(Mat_VarGetStructFieldnames) X(Mat_VarCreate)                 \
    X(Mat_VarWrite) X(Mat_VarFree)
// clang-format on

typedef struct spri_matio {
#define SPRI_DECLARE(name) __typeof__(name) *(name);
    SPRI_MATIO_FUNCTIONS(SPRI_DECLARE)
#undef SPRI_DECLARE
} spri_matio;

/* One thread at a time may use matio. If this succeeds, call spri_matio_leave. */
spr_status spri_matio_enter(const spri_matio **matio, spr_error *error);
void spri_matio_leave(void);

/* Fails with `failure` if a call did not succeed, or if matio has logged an error. Some of its
 * calls report one in no other way. */
spr_status spri_matio_check(bool succeeded, spr_status failure, const char *what, spr_error *error);

/* matio takes only paths, so a stream goes through a temporary file. */
typedef struct spri_spool {
    char path[PATH_MAX];
    FILE *stream;
} spri_spool;

spr_status spri_spool_open(spri_spool *spool, spr_error *error);
void spri_spool_remove(spri_spool *spool); /* may be zeroed */

/* Finds the file's size. Fails if it is of version 5 and ends within a variable, as matio would
 * make up the rest. */
spr_status spri_check_mat_length(const char *path, int64_t *bytes, spr_error *error);

#endif
