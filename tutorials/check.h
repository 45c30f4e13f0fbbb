/* The tutorials stop at the first failure. Your own program may prefer to recover. */
#ifndef TUTORIALS_CHECK_H
#define TUTORIALS_CHECK_H

#include <spreorder/spreorder.h>

#include <stdio.h>
#include <stdlib.h>

static spr_error error;

static inline void check(spr_status status) {
    if (status != SPR_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

#endif
