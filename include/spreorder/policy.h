/* Policies steer where an operation runs; routes record what it did to get there.
 *
 * An operation accepts any layout on any context. It runs on the first allowed context that has
 * an implementation, converting its input by the cheapest route, and leaves its result there. */
#ifndef SPREORDER_POLICY_H
#define SPREORDER_POLICY_H

#include "spreorder/matrix.h"

SPR_BEGIN_C

#define SPR_MAX_POLICY_CONTEXTS 16

typedef struct spr_route spr_route;

typedef struct spr_policy {
    size_t size;
    /* Where work may run, in order of preference. None: the input's context, then the host. */
    spr_context *const *contexts;
    int context_count;
    bool forbid_conversion; /* fail with SPR_ERROR_NO_ROUTE sooner than convert or move a matrix */
    spr_route *route;       /* if set, each conversion is appended to it */
    spr_progress_fn progress;
    void *progress_user;
} spr_policy;
#define SPR_POLICY_INIT                                                                            \
    { sizeof(spr_policy), NULL, 0, false, NULL, NULL, NULL }

/* The pointers last as long as the route. */
typedef struct spr_route_step {
    spr_layout from_layout;
    spr_layout to_layout;
    const spr_context *from_context;
    const spr_context *to_context;
    const spr_matrix *result; /* NULL unless the route keeps intermediates */
} spr_route_step;

/* A route serves one call at a time. */
SPR_API spr_status spr_route_create(bool keep_intermediates, spr_route **route, spr_error *error);
SPR_API void spr_route_free(spr_route *route);
SPR_API int spr_route_length(const spr_route *route);
SPR_API spr_route_step spr_route_get_step(const spr_route *route, int index);

SPR_END_C
#endif
