/* Stands in for png.c in a build without libpng. */
#include "picture.h"

spr_status encode_png(picture drawn, void **data, size_t *bytes, spr_error *error) {
    (void)drawn;
    *data = NULL;
    *bytes = 0;
    return FAIL(error, SPR_ERROR_UNSUPPORTED,
                "this build draws no PNG; install libpng-dev and build again");
}
