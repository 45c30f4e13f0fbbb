#ifndef SPRI_CORE_PROGRESS_H
#define SPRI_CORE_PROGRESS_H

#include "core/error.h"

typedef struct spri_progress {
    spr_progress_fn report; /* may be NULL */
    void *user;
} spri_progress;

/* Fails with SPR_ERROR_CANCELLED if the caller wants to stop. */
static inline spr_status spri_progress_tell(spri_progress progress, const char *stage,
                                            double fraction, spr_error *error) {
    if (!progress.report || progress.report(stage, fraction, progress.user))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_CANCELLED, "cancelled while %s", stage);
}

#endif
