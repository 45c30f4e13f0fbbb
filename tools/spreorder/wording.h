/* The library's advice names an option by its field. Here it is a flag. */
#ifndef SPREORDER_TOOL_WORDING_H
#define SPREORDER_TOOL_WORDING_H

#include <spreorder/base.h>

/* Reading and writing have fields of one name, with different flags. */
typedef enum direction { READING, WRITING } direction;

/* Puts a flag in the place of each option in the message, which then has no advice left. */
void name_flags(spr_error *error, direction of);

/* The same, if `status` is a failure. Returns it. */
spr_status with_flags_named(spr_status status, spr_error *error, direction of);

#endif
