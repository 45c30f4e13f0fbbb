/* The caller only fills buffers that the library owns. So a failure leaks nothing, and no handle to
 * a matrix exists before its contents have been checked. */
#include "formats/draft.h"

typedef struct draft {
    spr_draft shown; /* first, so that a pointer to it leads to the rest */
    spr_matrix shape;
    spr_matrix *allocated;
} draft;

static spr_matrix shape_asked_for(const draft *self) {
    spr_matrix like = self->shape;
    like.widths = self->shown.widths;
    like.nnz = self->shown.nnz;
    if (like.layout == SPR_DENSE)
        like.nnz = spri_length_times(like.rows, like.cols);
    memcpy(like.parameters, self->shown.parameters, sizeof like.parameters);
    return like;
}

static bool is_allocated(const draft *self, const spr_matrix *like, int part) {
    return self->allocated &&
           spri_bytes_of_part(self->allocated, part) == spri_bytes_of_part(like, part);
}

spr_status spr_draft_allocate(spr_draft *shown, spr_error *error) {
    SPRI_REQUIRE(shown, error);
    draft *self = (draft *)shown;
    spr_matrix like = shape_asked_for(self);
    SPRI_TRY(spri_check_shape(&like, error));
    for (int part = 0; part < SPR_MAX_BUFFERS; part++)
        if (is_allocated(self, &like, part))
            like.parts[part] = self->allocated->parts[part];
    spr_matrix *made;
    SPRI_TRY(spri_matrix_create(&like, &made, error));
    spr_matrix_free(self->allocated);
    self->allocated = made;
    spr_status status = SPR_OK;
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        shown->buffers[part] = made->parts[part].data;
        if (status == SPR_OK && shown->buffers[part] && !like.parts[part].data)
            status = like.context->backend->zero(like.context, shown->buffers[part],
                                                 spri_bytes_of_part(made, part), error);
    }
    return status == SPR_OK ? spr_context_synchronize(like.context, error) : status;
}

static spr_status admit(const draft *self, const int64_t *settings, spr_matrix **result,
                        spr_error *error) {
    if (!self->allocated)
        return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "it did not call spr_draft_allocate");
    spr_matrix like = shape_asked_for(self);
    SPRI_TRY(spri_check_shape(&like, error));
    const spr_layout_descriptor *descriptor = spri_describe(like.layout);
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        like.parts[part] = self->allocated->parts[part];
        if (!is_allocated(self, &like, part) || self->shown.buffers[part] != like.parts[part].data)
            return SPRI_FAIL(error, SPR_ERROR_EXTERNAL,
                             "buffer %d is not the one, or not of the size, that "
                             "spr_draft_allocate gave",
                             part);
    }
    for (int i = 0; i < descriptor->setting_count; i++)
        if (settings[i] && settings[i] != like.parameters[i])
            return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "it made %s %" PRId64 ", not %" PRId64,
                             descriptor->parameters[i], like.parameters[i], settings[i]);
    return spri_matrix_admit(&like, 0, result, error);
}

spr_status spri_convert_by_own(const spr_conversion *conversion, const spr_matrix *a,
                               const int64_t *settings, spr_matrix **result, spr_error *error) {
    draft self = {{a->widths, a->nnz, {0}, {NULL}}, spri_shape_of(a, conversion->to), NULL};
    memcpy(self.shown.parameters, settings, sizeof self.shown.parameters);
    spr_error cause = {.message = "it failed, and gave no reason"};
    spr_status status = conversion->convert(a, &self.shown, conversion->user, &cause);
    if (status == SPR_OK)
        status = spr_context_synchronize(a->context, &cause);
    if (status == SPR_OK)
        status = admit(&self, settings, result, &cause);
    spr_matrix_free(self.allocated);
    if (status != SPR_OK)
        return SPRI_FAIL(error, status, "the registered conversion from %s to %s: %.900s",
                         spr_layout_name(a->layout), spr_layout_name(conversion->to),
                         cause.message);
    return SPR_OK;
}
