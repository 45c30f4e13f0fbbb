#ifndef SPRI_CHOOSE_METHODS_H
#define SPRI_CHOOSE_METHODS_H

#include "spreorder/base.h"

/* `known` is the same name in memory that lasts. The failure lists the methods. */
spr_status spri_find_method(const char *name, const char **known, spr_error *error);

#endif
