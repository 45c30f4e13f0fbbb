/* Recording the conversions that a call takes. */
#ifndef SPRI_FORMATS_ROUTE_H
#define SPRI_FORMATS_ROUTE_H

#include "formats/path.h"

/* Does nothing without a route. `result` may be NULL. */
spr_status spri_route_append(spr_route *route, spri_node from, spri_node to,
                             const spr_matrix *result, spr_error *error);

#endif
