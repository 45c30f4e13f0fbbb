/* Reference-counted memory on a context. */
#ifndef SPRI_CORE_BUFFER_H
#define SPRI_CORE_BUFFER_H

#include "core/context.h"

SPR_BEGIN_C

/* A zeroed buffer is empty. A borrowed one has data but no owner. */
typedef struct spri_buffer {
    void *data;
    struct spri_owner *owner;
} spri_buffer;

/* Uninitialised room for `count` items. Even with none, `data` is a valid pointer. */
spr_status spri_buffer_create(spr_context *context, int64_t count, size_t item_size,
                              spri_buffer *buffer, spr_error *error);

/* Gives borrowed memory an owner that does nothing until spri_buffer_arm, so that a hand-over
 * can fail at any step without releasing what the caller still owns. */
spr_status spri_buffer_own(spr_context *context, spri_buffer *buffer, spr_error *error);
void spri_buffer_arm(spri_buffer buffer, spr_release_fn release, void *user);

spri_buffer spri_buffer_share(spri_buffer buffer);

/* Drops a reference and empties `buffer`. */
void spri_buffer_release(spri_buffer *buffer);

/* Copies between any two contexts. */
spr_status spri_copy(spr_context *to_context, void *to, spr_context *from_context, const void *from,
                     size_t bytes, spr_error *error);

/* A copy on `context` of a caller's memory, which is on the host or on `context`. */
spr_status spri_buffer_import(spr_context *context, const void *data, int64_t count,
                              size_t item_size, spri_buffer *buffer, spr_error *error);

/* The contents of `buffer` on another context: shared where possible, else copied. */
spr_status spri_buffer_move(spri_buffer buffer, size_t bytes, spr_context *from, spr_context *to,
                            spri_buffer *result, spr_error *error);

/* Zeroed host memory for a handle or a small table, to be given to free(). */
void *spri_new(size_t bytes, spr_error *error);

/* Temporaries that are released together. The first failure sticks, so take them all and then
 * test `status` once. */
typedef struct spri_scratch {
    spr_context *context;
    spr_error *error;
    spr_status status;
    struct spri_owner *newest;
} spri_scratch;

spri_scratch spri_scratch_on(spr_context *context, spr_error *error);
void *spri_scratch_take(spri_scratch *scratch, int64_t count, size_t item_size);
void *spri_scratch_zeros(spri_scratch *scratch, int64_t count, size_t item_size);
spri_indices spri_scratch_indices(spri_scratch *scratch, int64_t count, bool wide);

/* Releases everything taken, and returns `status`. */
spr_status spri_scratch_release(spri_scratch *scratch);

SPR_END_C
#endif
