#include "formats/route.h"

#include <stdlib.h>

struct spr_route {
    bool keeps_intermediates;
    int length;
    spr_route_step *steps;
};

spr_status spr_route_create(bool keep_intermediates, spr_route **route, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(route, error);
    *route = spri_new(sizeof **route, error);
    if (!*route)
        return SPR_ERROR_MEMORY;
    (*route)->keeps_intermediates = keep_intermediates;
    return SPR_OK;
}

spr_status spri_route_append(spr_route *route, spri_node from, spri_node to,
                             const spr_matrix *result, spr_error *error) {
    if (!route)
        return SPR_OK;
    spr_route_step *steps = realloc(route->steps, (size_t)(route->length + 1) * sizeof *steps);
    if (!steps)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a route");
    route->steps = steps;
    spr_matrix *kept = NULL;
    if (result && route->keeps_intermediates)
        SPRI_TRY(spri_matrix_create(result, &kept, error));
    steps[route->length++] =
        (spr_route_step){from.layout, to.layout, spri_context_retain(from.context),
                         spri_context_retain(to.context), kept};
    return SPR_OK;
}

void spr_route_free(spr_route *route) {
    if (!route)
        return;
    for (int i = 0; i < route->length; i++) {
        spr_matrix_free((spr_matrix *)route->steps[i].result);
        spr_context_free((spr_context *)route->steps[i].from_context);
        spr_context_free((spr_context *)route->steps[i].to_context);
    }
    free(route->steps);
    free(route);
}

int spr_route_length(const spr_route *route) {
    return route ? route->length : 0;
}

spr_route_step spr_route_get_step(const spr_route *route, int index) {
    if (index < 0 || index >= spr_route_length(route))
        return (spr_route_step){0};
    return route->steps[index];
}
