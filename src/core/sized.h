/* Options and results that start with their size, so that later releases can add fields. */
#ifndef SPRI_CORE_SIZED_H
#define SPRI_CORE_SIZED_H

#include "core/error.h"

/* Lays a caller's sized struct, if given, over `defaults`. One from an older release is shorter
 * and leaves the later fields at their defaults. */
spr_status spri_take_options(void *defaults, const void *given, const char *name, spr_error *error);

/* Fills as much of a caller's sized struct as its release knows of. */
spr_status spri_give_results(void *given, const void *results, const char *name, spr_error *error);

#endif
