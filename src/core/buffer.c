#include "core/buffer.h"

#include <stdlib.h>

typedef enum owner_kind { OWNER_ALLOCATED, OWNER_UNARMED, OWNER_ADOPTED } owner_kind;

typedef struct spri_owner {
    int64_t references;
    owner_kind kind;
    spr_context *context;
    void *data;
    size_t bytes;
    spr_release_fn release;
    void *user;
    struct spri_owner *older; /* in a scratch list */
} spri_owner;

static const double MEBIBYTE = 1 << 20;

void *spri_new(size_t bytes, spr_error *error) {
    void *data = calloc(1, bytes ? bytes : 1);
    if (!data)
        spri_error_set(error, SPR_ERROR_MEMORY, "out of memory: %zu bytes needed", bytes);
    return data;
}

static spr_status out_of_memory(const spr_context *context, double bytes, spr_error *error) {
    const spr_status status = spri_is_host(context) ? SPR_ERROR_MEMORY : SPR_ERROR_DEVICE_MEMORY;
    const double held = (double)spr_context_bytes_in_use(context);
    spri_error_set(error, status,
                   "out of memory on %s: at least %.1f MiB needed (%.0f bytes on top of %.1f MiB "
                   "in use)%s",
                   context->name, (held + bytes) / MEBIBYTE, bytes, held / MEBIBYTE,
                   context->memory_limit && held + bytes > (double)context->memory_limit
                       ? ", which is over the memory limit"
                       : "");
    return status;
}

static void note_peak(spr_context *context, size_t held) {
    size_t peak = spr_context_peak_bytes(context);
    while (held > peak && !__atomic_compare_exchange_n(&context->peak_bytes, &peak, held, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

static void *allocate(spr_context *context, size_t bytes) {
    const size_t held = __atomic_add_fetch(&context->bytes_in_use, bytes, __ATOMIC_RELAXED);
    void *data = NULL;
    if (!context->memory_limit || held <= context->memory_limit)
        data = context->allocator.allocate
                   ? context->allocator.allocate(bytes, context->allocator.user)
                   : context->backend->allocate(context, bytes);
    if (data)
        note_peak(context, held);
    else
        __atomic_sub_fetch(&context->bytes_in_use, bytes, __ATOMIC_RELAXED);
    return data;
}

static void release_data(const spri_owner *owner) {
    spr_context *context = owner->context;
    /* A caller's function knows nothing of the stream, so queued work must finish first. */
    if (owner->kind == OWNER_ALLOCATED) {
        if (context->allocator.release) {
            if (!context->allocator_is_stream_ordered)
                context->backend->synchronize(context, NULL);
            context->allocator.release(owner->data, owner->bytes, context->allocator.user);
        } else {
            context->backend->release(context, owner->data, owner->bytes);
        }
        __atomic_sub_fetch(&context->bytes_in_use, owner->bytes, __ATOMIC_RELAXED);
    } else if (owner->kind == OWNER_ADOPTED) {
        context->backend->synchronize(context, NULL);
        if (owner->release)
            owner->release(owner->data, owner->user);
        else
            context->backend->release_adopted(context, owner->data);
    }
}

spr_status spri_buffer_own(spr_context *context, spri_buffer *buffer, spr_error *error) {
    buffer->owner = spri_new(sizeof *buffer->owner, error);
    if (!buffer->owner)
        return SPR_ERROR_MEMORY;
    *buffer->owner = (spri_owner){.references = 1,
                                  .kind = OWNER_UNARMED,
                                  .context = spri_context_retain(context),
                                  .data = buffer->data};
    return SPR_OK;
}

void spri_buffer_arm(spri_buffer buffer, spr_release_fn release, void *user) {
    buffer.owner->kind = OWNER_ADOPTED;
    buffer.owner->release = release;
    buffer.owner->user = user;
}

spr_status spri_buffer_create(spr_context *context, int64_t count, size_t item_size,
                              spri_buffer *buffer, spr_error *error) {
    *buffer = (spri_buffer){0};
    int64_t wanted;
    if (count < 0 || __builtin_mul_overflow(count, item_size, &wanted) || wanted > INT64_MAX / 4)
        return out_of_memory(context, (double)count * (double)item_size, error);
    const size_t bytes = (size_t)spri_max(wanted, 1);
    SPRI_TRY(spri_buffer_own(context, buffer, error));
    void *data = allocate(context, bytes);
    if (!data) {
        spri_buffer_release(buffer);
        SPRI_TRY(spr_context_synchronize(context, error)); /* a failed device refuses memory too */
        return out_of_memory(context, (double)bytes, error);
    }
    buffer->data = buffer->owner->data = data;
    buffer->owner->bytes = bytes;
    buffer->owner->kind = OWNER_ALLOCATED;
    return SPR_OK;
}

spri_buffer spri_buffer_share(spri_buffer buffer) {
    if (buffer.owner)
        __atomic_add_fetch(&buffer.owner->references, 1, __ATOMIC_RELAXED);
    return buffer;
}

void spri_buffer_release(spri_buffer *buffer) {
    spri_owner *owner = buffer->owner;
    *buffer = (spri_buffer){0};
    if (!owner || __atomic_sub_fetch(&owner->references, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    release_data(owner);
    spr_context_free(owner->context);
    free(owner);
}

spr_status spri_copy(spr_context *to_context, void *to, spr_context *from_context, const void *from,
                     size_t bytes, spr_error *error) {
    if (bytes == 0)
        return SPR_OK;
    if (spri_shares_memory(to_context, from_context))
        return to_context->backend->copy(to_context, SPRI_WITHIN_DEVICE, to, from, bytes, error);
    if (spri_is_host(to_context))
        return from_context->backend->copy(from_context, SPRI_TO_HOST, to, from, bytes, error);
    SPRI_TRY(spr_context_synchronize(from_context, error));
    return to_context->backend->copy(to_context, SPRI_TO_DEVICE, to, from, bytes, error);
}

static spr_status duplicate(spr_context *from, const void *data, int64_t count, size_t item_size,
                            spr_context *to, spri_buffer *result, spr_error *error) {
    SPRI_TRY(spri_buffer_create(to, count, item_size, result, error));
    const spr_status status =
        spri_copy(to, result->data, from, data, (size_t)count * item_size, error);
    if (status != SPR_OK)
        spri_buffer_release(result);
    return status;
}

spr_status spri_buffer_import(spr_context *context, const void *data, int64_t count,
                              size_t item_size, spri_buffer *buffer, spr_error *error) {
    return duplicate(spri_host_of(context), data, count, item_size, context, buffer, error);
}

spr_status spri_buffer_move(spri_buffer buffer, size_t bytes, spr_context *from, spr_context *to,
                            spri_buffer *result, spr_error *error) {
    if (!spri_shares_memory(from, to))
        return duplicate(from, buffer.data, (int64_t)bytes, 1, to, result, error);
    *result = spri_buffer_share(buffer);
    return SPR_OK;
}

spri_scratch spri_scratch_on(spr_context *context, spr_error *error) {
    return (spri_scratch){.context = context, .error = error};
}

void *spri_scratch_take(spri_scratch *scratch, int64_t count, size_t item_size) {
    spri_buffer buffer;
    if (scratch->status == SPR_OK)
        scratch->status =
            spri_buffer_create(scratch->context, count, item_size, &buffer, scratch->error);
    if (scratch->status != SPR_OK)
        return NULL;
    buffer.owner->older = scratch->newest;
    scratch->newest = buffer.owner;
    return buffer.data;
}

void *spri_scratch_zeros(spri_scratch *scratch, int64_t count, size_t item_size) {
    void *data = spri_scratch_take(scratch, count, item_size);
    if (data)
        scratch->status = scratch->context->backend->zero(
            scratch->context, data, (size_t)count * item_size, scratch->error);
    return data;
}

spri_indices spri_scratch_indices(spri_scratch *scratch, int64_t count, bool wide) {
    return spri_indices_of(spri_scratch_take(scratch, count, spri_index_size(wide)), wide);
}

spr_status spri_scratch_release(spri_scratch *scratch) {
    while (scratch->newest) {
        spri_buffer buffer = {.owner = scratch->newest};
        scratch->newest = scratch->newest->older;
        spri_buffer_release(&buffer);
    }
    return scratch->status;
}
