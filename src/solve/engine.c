#include "solve/engine.h"

#include <stdlib.h>

spr_status spri_engine_create(size_t size, spri_engine base, spri_engine **engine,
                              spr_error *error) {
    *engine = calloc(1, size);
    if (!*engine)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    **engine = base;
    return SPR_OK;
}

void spri_engine_free(spri_engine *engine) {
    if (engine)
        engine->release(engine);
    free(engine);
}
