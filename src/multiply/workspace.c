#include "multiply/workspace.h"

spr_status spri_begin_work(spri_workspace *self, void *stream, bool *is_capturing,
                           spr_error *error) {
    const spri_multiply_kernels *kernels = spri_multipliers(self->context);
    *is_capturing = false;
    return kernels->begin ? kernels->begin(self->context, &self->queue, stream, is_capturing, error)
                          : SPR_OK;
}

spr_status spri_end_work(spri_workspace *self, void *stream, spr_error *error) {
    const spri_multiply_kernels *kernels = spri_multipliers(self->context);
    return kernels->end ? kernels->end(self->context, self->queue, stream, error) : SPR_OK;
}

spr_status spri_wait_for_work(spri_workspace *self, spr_error *error) {
    bool is_capturing;
    return spri_begin_work(self, self->context->stream, &is_capturing, error);
}

/* A graph goes on using the room that it captured, so that stays when more is needed. */
spr_status spri_reserve_workspace(spri_workspace *self, size_t bytes, spr_error *error) {
    if (bytes <= self->bytes && self->data)
        return SPR_OK;
    SPRI_TRY(spri_wait_for_work(self, error));
    spri_scratch larger = spri_scratch_on(self->context, error);
    larger.newest = self->is_captured ? self->memory.newest : NULL;
    char *data = spri_scratch_take(&larger, (int64_t)bytes, 1);
    SPRI_TRY(larger.status);
    if (!self->is_captured)
        spri_scratch_release(&self->memory);
    self->memory = larger;
    self->data = data;
    self->bytes = bytes;
    return SPR_OK;
}

void spri_release_workspace(spri_workspace *self) {
    if (self->queue)
        spri_multipliers(self->context)->free_queue(self->context, self->queue, NULL);
    spri_scratch_release(&self->memory);
}
