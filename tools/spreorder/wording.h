/* The library names an option by its field, between backquotes. Here it is a flag. */
#ifndef SPREORDER_TOOL_WORDING_H
#define SPREORDER_TOOL_WORDING_H

#include <spreorder/base.h>

/* Reading and writing have fields of one name, with different flags. */
typedef enum direction { READING, WRITING } direction;

/* A file's name may have backquotes too. `words` ends with NULL, and must last. */
void keep_as_typed(char *const *words);

void name_flags(char *text, size_t size, direction of);

/* The same for a failure's message. Returns `status`. */
spr_status with_flags_named(spr_status status, spr_error *error, direction of);

#endif
